package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
)

type goalCase struct {
	goal, url string
	more      object
	script    goalScript
	status    string
	// steps are each one's action and effect; says is in the reason, and shows in the excerpt.
	steps, says, shows string
	then               func(*testing.T, goal.Result, []goalRequest)
}

func goalClicks(targets ...string) (rules []goalRule) {
	for _, target := range targets {
		rules = append(rules, goalRule{action: "click", target: target})
	}
	return rules
}

func goalSteps(result goal.Result) string {
	var steps []string
	for _, step := range result.Steps {
		steps = append(steps, step.Action+":"+step.Effect)
	}
	return strings.Join(steps, " ")
}

// runGoalCases runs goals one after another in one browser, through the JSONL door.
func runGoalCases(t *testing.T, cases []goalCase, flags ...string) {
	scripts := map[string]goalScript{}
	for _, c := range cases {
		scripts[c.goal] = c.script
	}
	j := newGoalJudge(t, scripts)
	door := newSandbox(t).raw(slices.Concat([]string{"jsonl", "--judge-url", j.url}, goalLoopback, flags)...)
	call := func(params object) (result goal.Result) {
		door.send(request(1, "browser_goal", params))
		check(t, json.Unmarshal([]byte(door.reply(1).at("result")), &result))
		return result
	}
	for _, c := range cases {
		params := object{"goal": c.goal, "url": c.url}
		maps.Copy(params, c.more)
		got := call(params)
		// On a busy machine a run may outlast one call.
		for got.Status == "running" {
			got = call(object{"id": got.ID})
		}
		t.Run(c.goal, func(t *testing.T) {
			if got.Status != c.status || goalSteps(got) != c.steps {
				t.Fatalf("got %s after %q, want %s after %q\n%s\n%s", got.Status, goalSteps(got), c.status, c.steps, got.Reason, got.Steps)
			}
			wantText(t, got.Reason, c.says)
			wantText(t, got.Excerpt, c.shows)
			if c.then != nil {
				c.then(t, got, j.asked(c.goal))
			}
		})
	}
}

func TestGoalsOnTheBundledSites(t *testing.T) {
	t.Parallel()
	at := goalSites(t)
	search := goalScript{done: "in stock", rules: []goalRule{{action: "type", target: "searchbox", value: "brass", submit: true}}}
	credentials := func(word string) object {
		return object{"inputs": object{"email": "ada@example.test", "word": word}}
	}
	unsent := func(words ...string) func(*testing.T, goal.Result, []goalRequest) {
		return func(t *testing.T, result goal.Result, asked []goalRequest) {
			for _, request := range asked {
				wantNoText(t, request.body, words...)
			}
			wantNoText(t, string(must(json.Marshal(result)).in(t)), words...)
		}
	}
	runGoalCases(t, []goalCase{
		{goal: "Start a trial of the Team plan", url: at, script: goalTrial, status: "success", steps: "click:navigated click:navigated", shows: "Your Team trial has begun",
			then: func(t *testing.T, result goal.Result, asked []goalRequest) {
				if result.FinalURL != at+"/trial.html?plan=…" || result.Title != "Trial" || result.Usage.Requests != 3 || result.Usage.InputTokens != 3000 || result.CostUSD != 0 || result.Judge.Kind != "kev" {
					t.Errorf("%+v", result)
				}
				if asked[0].option("action", "back") != "" || asked[0].option("action", "type") != "" || asked[1].option("action", "back") == "" {
					t.Errorf("the actions are not those that are possible:\n%s\n%s", asked[0].body, asked[1].body)
				}
				wantText(t, asked[1].body, `"click_target":{"type":"choice"`, `button \"Start trial\" in \"Team | $20 a month\"`, `"history":["click link \"Pricing\": navigated"]`)
				if asked[1].option("click_target", "") != asked[1].option("click_target", "Team") {
					t.Errorf("the Team plan's button is not first in %s", asked[1].body)
				}
			}},
		{goal: `Search for "brass lamp"`, url: at + "/search.html", script: search, status: "success", steps: "type:navigated", shows: "Brass lamp, in stock"},
		{goal: "Search for the query", url: at + "/search.html", more: object{"inputs": object{"query": "brass hook"}}, script: search, status: "success", steps: "type:navigated", shows: "Brass hook"},
		{goal: "Sign in with a wrong word", url: at + "/sign-in.html", more: credentials("7731"), script: goalSignIn, status: "needs_user", steps: "type:changed type:changed",
			says: "did not get through", shows: "••• is not the password", then: unsent("7731 ", `7731\"`)},
		{goal: "Sign in with inputs", url: at + "/sign-in.html", more: credentials("larch-needle-88"), script: goalSignIn, status: "success", steps: "type:changed type:navigated",
			then: unsent("larch-needle-88", "stub-7741", "cookie-crumb")},
		{goal: "Sign in with nothing", url: at + "/sign-in.html", script: goalSignIn, status: "needs_user", says: "sign-in"},
		{goal: `Ship "Express" to the depot, gift wrapped`, url: at + "/shipping.html", more: object{"inputs": object{"place": "umea"}},
			script: goalScript{done: "Saved", rules: []goalRule{{unless: `= "Umeå"`, action: "select", target: "Depot place"}, {action: "select", target: "Speed Express"},
				{unless: "checked", action: "click", target: "checkbox"}, {action: "click", target: "Save"}}},
			status: "success", steps: "select:changed select:changed click:changed click:changed", shows: "Saved: Umeå, Express, wrapped"},
		{goal: "Open a custom list and click in it", url: at + "/shipping.html", script: goalScript{done: `= "Standard"`, rules: goalClicks("option Standard", "combobox Speed")},
			status: "success", steps: "click:changed click:changed"},
		{goal: "Take back a wrong tick", url: at + "/shipping.html", script: goalScript{worse: "checked", rules: goalClicks("checkbox")}, status: "stuck", steps: "click:changed undo:changed"},
		{goal: "Read the news", url: at + "/consent.html", script: goalScript{done: "Tracking", blocked: "We use cookies", blocker: "consent"}, status: "success", steps: "click:changed", shows: "Tracking declined"},
		{goal: "Get past a challenge", url: at + "/challenge.html", script: goalScript{done: "human", blocked: "human", blocker: "challenge", blockerP: 0.6, rules: goalClicks("checkbox")}, status: "needs_user", says: "human"},
		{goal: "Pass over a doubtful blocker", url: at, script: goalScript{done: "Solo", blocked: "Pricing", blocker: "challenge", blockerP: 0.59, rules: goalClicks("Pricing")}, status: "success", steps: "click:navigated"},
		{goal: "Leave a challenge that the judge missed", url: at + "/challenge.html", script: goalScript{done: "checked", rules: goalClicks("checkbox")}, status: "stuck", says: "no move"},
		{goal: "Come back from a dead end", url: at, script: goalScript{done: "Solo", worse: "nothing here", rules: goalClicks("Archive", "Pricing")}, status: "success", steps: "click:navigated back:navigated click:navigated"},
		{goal: "Come back from an error page", url: at, script: goalScript{done: "Solo", blocked: "HTTP 404", blocker: "error_page", rules: goalClicks("Old", "Pricing")}, status: "success", steps: "click:navigated back:navigated click:navigated"},
		{goal: "Start at a dead end", url: at + "/archive.html", status: "stuck", says: "no move"},
		{goal: "Get a refund", url: at + "/loop-a.html", script: goalScript{rules: goalClicks("link")}, status: "stuck", steps: strings.TrimSpace(strings.Repeat("click:navigated ", 8)), says: "seen 5 times"},
		{goal: "Run out of steps", url: at + "/loop-a.html", more: object{"max_steps": 2}, script: goalScript{rules: goalClicks("link")}, status: "max_steps", steps: "click:navigated click:navigated"},
		{goal: "Finish on the last step", url: at, more: object{"max_steps": 2}, script: goalTrial, status: "success", steps: "click:navigated click:navigated"},
		{goal: "Be too unsure", url: at, script: goalScript{done: "Larch", sure: 0.48}, status: "stuck"},
	})
}

func TestGoalsKeepControl(t *testing.T) {
	t.Parallel()
	forbidden := newSite(t, nil)
	var rows strings.Builder
	for n := range 2500 {
		fmt.Fprintf(&rows, `<tr><td>Parcel %d is waiting at the depot</td><td><button onclick="document.title='Sent %[1]d'; alert('Sent %[1]d')">Send</button></td></tr>`, n)
	}
	s := newSite(t, map[string]string{
		"/inert":   `<button>One</button> <button>Two</button> <button>Three</button> <button>Four</button>`,
		"/long":    `<table>` + rows.String() + `</table>`,
		"/ask":     `<button onclick="if (confirm('Delete the draft?')) document.body.append('Renamed to ' + prompt('New name'))">Remove</button>`,
		"/tabs":    `<a href="/wrong" target=_blank>Advert</a> <a href="/right" target=_blank>Report</a>`,
		"/wrong":   `Buy things`,
		"/right":   `The report`,
		"/blocked": `<a href="` + forbidden.url + `/x">Partner</a>`,
		"/later":   `<p id="t">Starts at 9:00</p><button onclick="t.textContent = 'Starts at 9:0' + (+t.textContent.at(-1) + 1)">Later</button>`,
		"/form":    `<input aria-label="Note">`,
		"/feed":    `<div style="height:1000px">Top</div><script>onscroll = () => { onscroll = null; document.body.append('More came') }</script>`,
	})
	runGoalCases(t, []goalCase{
		{goal: "Press what does nothing", url: s.url + "/inert", script: goalScript{rules: goalClicks("button")}, status: "stuck", steps: "click:none click:none click:none", says: "3 moves in a row",
			then: func(t *testing.T, result goal.Result, _ []goalRequest) {
				wantText(t, fmt.Sprint(result.Steps), `"One"`, `"Two"`, `"Three"`)
			}},
		{goal: "Send parcel 2468", url: s.url + "/long", script: goalScript{done: `alert: "Sent 2468"`, rules: goalClicks("Send 2468")}, status: "success", steps: "click:changed click:changed",
			then: func(t *testing.T, _ goal.Result, asked []goalRequest) {
				if _, size := asked[0].Tokens(); size > 8192 || len(asked[0].Questions[3].Options) > 101 {
					t.Errorf("the request has %d tokens and %d options", size, len(asked[0].Questions[3].Options))
				}
				wantText(t, asked[0].state.Text, "Parcel 0 ", "Parcel 2468 ")
			}},
		{goal: `Remove the draft, and name it "Birch"`, url: s.url + "/ask", more: object{"expect": "Birch"},
			script: goalScript{done: "Delete", rules: []goalRule{{action: "type", target: "name", value: "Birch"}, {action: "click", target: "OK"}, {action: "click", target: "Remove"}}},
			status: "success", steps: "click:changed click:changed type:changed", shows: "Renamed to Birch"},
		{goal: "Take no question for an answer", url: s.url + "/ask", more: object{"max_steps": 1}, script: goalScript{done: "Delete", rules: goalClicks("OK", "Remove")}, status: "max_steps", steps: "click:changed"},
		{goal: "Open the report", url: s.url + "/tabs", script: goalScript{done: "The report", worse: "Buy", rules: goalClicks("Advert", "Report")}, status: "success", steps: "click:navigated back:changed click:navigated"},
		{goal: "Visit the partner", url: s.url + "/blocked", script: goalScript{rules: goalClicks("Partner")}, status: "stuck", steps: "click:navigated back:navigated", says: "network_blocked"},
		{goal: "Start where it is forbidden", url: forbidden.url, status: "error", says: "--deny"},
		{goal: "Trust only the text", url: s.url + "/right", more: object{"expect": "Paid"}, script: goalScript{done: "report"}, status: "stuck", says: `does not show "Paid"`},
		{goal: `Do not take a typed "Paid" for it`, url: s.url + "/form", more: object{"expect": "Paid", "max_steps": 1}, script: goalScript{rules: []goalRule{{action: "type", target: "Note", value: "Paid"}}}, status: "max_steps", steps: "type:changed"},
		{goal: "Move the time on", url: s.url + "/later", script: goalScript{done: "9:02", rules: goalClicks("Later")}, status: "success", steps: "click:changed click:changed"},
		{goal: "Scroll for more", url: s.url + "/feed", script: goalScript{done: "More came", rules: []goalRule{{action: "scroll"}}}, status: "success", steps: "scroll:changed"},
		{goal: "Ask for what is missing", url: s.url + "/form", script: goalScript{blocked: "Note", blocker: "missing_information"}, status: "needs_user", says: "input"},
	}, "--deny", forbidden.host)
	if asked := forbidden.asked("/"); len(asked) > 0 {
		t.Errorf("the forbidden server was asked for %v", asked)
	}
}
