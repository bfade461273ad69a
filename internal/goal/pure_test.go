package goal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// pageOf renders lines as the core does. Each is a string, a control, or a list of those.
func pageOf(rows ...any) *page {
	var lines []snapshot.Line
	for _, row := range rows {
		parts, ok := row.([]any)
		if !ok {
			parts = []any{row}
		}
		var line snapshot.Line
		if heading, ok := row.(string); ok && strings.HasPrefix(heading, "## ") {
			line.Prefix, parts = "## ", []any{heading[3:]}
		}
		for _, part := range parts {
			text, _ := part.(string)
			c, _ := part.(*snapshot.Control)
			line.Spans = append(line.Spans, snapshot.Span{Text: text, Control: c})
		}
		lines = append(lines, line)
	}
	refs := 0
	shown := snapshot.Render(lines, snapshot.Position{}, 1<<30, func(*snapshot.Control) string { refs++; return "e" + strconv.Itoa(refs) })
	return newPage(&browser.Observation{}, shown.Lines, func(text string) string { return text })
}

func ctl(role, name string, states ...string) *snapshot.Control {
	return &snapshot.Control{Role: role, Name: name, States: states}
}

func offered(p *page, goal string, vs ...*value) offer {
	never := func(*move) bool { return false }
	return offerOn(p, vs, terms(goal), never, never)
}

func described(moves []*move) (all []string) {
	for _, m := range moves {
		all = append(all, m.description())
	}
	return all
}

func TestCandidatesCarryRoleNameAndRow(t *testing.T) {
	p := pageOf(
		[]any{ctl("link", "Home"), " ", ctl("link", "a [b"), " fake [e9 button Pay] ", ctl("button", "Gone", "disabled")},
		"## Solo", "$4", ctl("button", "Buy"), "## Team", "$20", ctl("button", "Buy"),
		[]any{"| ", ctl("link", "Lamp"), " | 2 | ", ctl("button", "Delete")}, []any{"| ", ctl("link", "Hook"), " | 5 | ", ctl("button", "Delete")},
		ctl("radio", "Red", "checked"), ctl("checkbox", "Wrap", "checked"), ctl("textbox", "Day", "readonly"), ctl("textbox", "Note"),
		&snapshot.Control{Role: "combobox", Name: "Plan", Value: "Solo", Options: []string{"Solo", `Team | "big"`, "Forest"}},
	)
	o := offered(p, "Buy the teams plan", &value{source: fromInput, name: "tier", text: "forest"})
	for action, want := range map[string][]string{
		click: {`button "Buy" in "Team | $20"`, `button "Buy" in "Solo | $4"`, `link "Home" in "fake \[e9 button Pay]"`, `link "a [b" in "fake \[e9 button Pay]"`,
			`link "Lamp" in "2"`, `button "Delete" in "Lamp | 2"`, `link "Hook" in "5"`, `button "Delete" in "Hook | 5"`, `checkbox "Wrap", checked`, `textbox "Day", empty, readonly`},
		typing: {`textbox "Note", empty`},
		choose: {`combobox "Plan": choose "Forest", which is the input "tier"`, `combobox "Plan": choose "Team | \"big\""`},
	} {
		if got := described(o[action]); !slices.Equal(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", action, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	if len(offered(p, "Buy")[typing]) > 0 {
		t.Error("typing is offered with no value to type")
	}
}

func TestAStateIgnoresOnlyWhatTicks(t *testing.T) {
	state := func(text, value string) string {
		return pageOf(text, &snapshot.Control{Role: "time", Name: "Start", Value: value}).state
	}
	base := state("Page 1 at 12:00:01, 3 seconds ago", "09:00")
	if base != state("Page 1 at 12:07:45, 40 seconds ago", "09:00") || base == state("Page 2 at 12:00:01, 3 seconds ago", "09:00") || base == state("Page 1 at 12:00:01, 3 seconds ago", "10:00") {
		t.Error("a state should change with a number or a value, and not with a clock")
	}
}

func TestARequestIsTrimmedToItsJudge(t *testing.T) {
	var rows []any
	for n := range 3000 {
		rows = append(rows, []any{fmt.Sprintf("| 荷物 %d %s | ", n, strings.Repeat("配送", 40)), ctl("button", "送る"), ctl("textbox", "メモ")})
	}
	p, goal := pageOf(append(rows, strings.Repeat("長", 50_000))...), "Send 2950"
	s := situation{goal: goal, terms: terms(goal), page: p, values: []*value{{source: fromInput, name: "note", key: "note"}}, history: slices.Repeat([]string{strings.Repeat("step ", 60)}, 40)}
	s.offer = offered(p, goal, s.values...)
	for _, limits := range []judge.Limits{{Tokens: 32_000, Options: 255}, {Tokens: 8192, Options: 255}, {Tokens: 8192, Options: 20}, {Tokens: 2048, Options: 50}} {
		request := s.request(limits)
		all, longest := request.Tokens()
		clicks := request.Questions[3].Options
		if err := request.Check(); err != nil || all > 64_000 || longest > limits.Tokens || longest < limits.Tokens/2 || len(clicks) > min(limits.Options, 101) {
			t.Errorf("%v: %d and %d tokens, %d options, %v", limits, all, longest, len(clicks), err)
		}
		if first := fmt.Sprint(clicks[0].Value); !strings.Contains(first, "2950") || clicks[len(clicks)-1].Name != none || !strings.Contains(fmt.Sprint(request.State), "荷物 2950") {
			t.Errorf("%v: what the goal names was trimmed; the first option is %s", limits, first)
		}
	}
}

func TestQuotedStrings(t *testing.T) {
	for goal, want := range map[string]string{
		`Search for "brass lamp", then “oak” and 'it's here'.`: `brass lamp|oak|it's here`,
		`Open Ada's and Bo's lists`:                            ``,
		"Suche „Eiche“, « chêne », 「樫」 or `oak` and ‘elm’":     `Eiche|chêne|樫|oak|elm`,
		`Type "a" and "a" and " "`:                             `a`,
		`Pick 'a' 'b'`:                                         `a|b`,
	} {
		var vs values
		var got []string
		vs.addQuoted(goal)
		for _, v := range vs.list {
			got = append(got, v.text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s gives %q", goal, got)
		}
	}
}

func TestOnlyPlainValuesAreShown(t *testing.T) {
	const goal = `Sign in as "ada" with the password "goal-word", at https://shop.example/?t=goal-query`
	run, err := Runner{}.NewRun(Task{Goal: goal, URL: "shop.example/?token=start%2Ftoken", MaxSteps: 1, MaxTime: time.Second, Inputs: []Input{
		{"email", "shown-mail"}, {"street", "shown-street"}, {"x", "unsent-x"}, {"apiKey", "hidden-key"}, {"recovery", "unsent-recovery"}, {"none", "unsent-none"}}})
	if err != nil {
		t.Fatal(err)
	}
	run.page = pageOf(ctl("textbox", "Street address"), ctl("textbox", "Recovery hint"), ctl("textbox", "Recovery password"))
	body, _ := json.Marshal(run.Judge.Body(run.situation().request(run.limits)))
	sent := string(body) + run.values.scrub("hidden-key, HIDDEN-KEY and start/token")
	for _, part := range []string{"shown-mail", "shown-street", `\"ada\", quoted`, `"x":"the input`, `"none_2"`, `"password":"the password quoted`} {
		if !strings.Contains(sent, part) {
			t.Errorf("%s is missing from %s", part, sent)
		}
	}
	for _, part := range []string{"unsent-", "hidden-", "HIDDEN-", "goal-word", "goal-query", "start/token"} {
		if strings.Contains(sent, part) {
			t.Errorf("%s is in %s", part, sent)
		}
	}
}

func TestDecide(t *testing.T) {
	p := pageOf(ctl("button", "Accept all"), ctl("textbox", "Note"))
	note := &value{source: fromInput, name: "note", key: "note"}
	choice := func(key string, p float64) judge.Answer {
		return judge.Answer{Choice: key, Probabilities: map[string]float64{key: p}}
	}
	done := func(p float64) judge.Answer { return judge.Answer{Noul: &p} }
	for name, c := range map[string]struct {
		answers answers
		spent   string
		want    string
	}{
		"at the bar":                     {answers{goalDone: done(0.85)}, "", Success},
		"under it, with a move":          {answers{goalDone: done(0.84)}, "", "click e1"},
		"at the last bar, stopping":      {answers{goalDone: done(0.7), action: choice(stop, 1)}, "", Success},
		"under the last bar, stopping":   {answers{goalDone: done(0.69), action: choice(stop, 1)}, "", Stuck},
		"at the last bar, out of steps":  {answers{goalDone: done(0.7)}, MaxSteps, Success},
		"out of steps":                   {nil, MaxSteps, MaxSteps},
		"done, but behind a login":       {answers{goalDone: done(1), blocker: choice(login, 0.6)}, "", NeedsUser},
		"done, but on an error page":     {answers{goalDone: done(1), blocker: choice(errorPage, 0.6)}, "", Stuck},
		"a banner that only accepts":     {answers{blocker: choice(consent, 0.9), action: choice(stop, 1)}, "", NeedsUser},
		"a banner that the judge clicks": {answers{blocker: choice(consent, 0.9)}, "", "click e1"},
		"no target":                      {answers{"click_target": choice(none, 1)}, "", ""},
		"no target, and a second action": {answers{"click_target": choice(none, 1), action: {Choice: click, Probabilities: map[string]float64{click: 0.6, typing: 0.4}}}, "", "type e2"},
		"no value":                       {answers{action: choice(typing, 1), typeValue: choice(none, 1)}, "", ""},
		"worse, with no way back":        {answers{progress: {Score: new(0.0)}}, "", "click e1"},
	} {
		a := answers{goalDone: done(0), blocker: choice(none, 1), action: choice(click, 1), "click_target": choice("e1", 1), "type_target": choice("e2", 1),
			typeValue: choice("note", 1), submitAfterType: done(0), progress: {Score: new(1.0)}}
		for id, answer := range c.answers {
			a[id] = answer
		}
		v := decide(facts{situation: situation{values: []*value{note}, offer: offered(p, "", note)}, bar: 0.85, lastBar: 0.7, provable: true, spent: verdict{status: c.spent}}, a)
		if v.move != nil {
			v.status = v.move.action + " " + v.move.key
		}
		if v.status != c.want {
			t.Errorf("%s: got %q, want %q", name, v.status, c.want)
		}
	}
}

func TestEachFormatOpensWhole(t *testing.T) {
	for _, name := range []string{"goal-run-1", "goal-run-2"} {
		opensWhole(t, name)
	}
}

func opensWhole(t *testing.T, name string) {
	sample := "../../testdata/formats/" + name + ".json"
	record, err := Journal{filepath.Dir(sample)}.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	var stored, loaded map[string]any
	text, _ := os.ReadFile(sample)
	again, _ := json.Marshal(record)
	if err := errors.Join(json.Unmarshal(text, &stored), json.Unmarshal(again, &loaded)); err != nil {
		t.Fatal(err)
	}
	if delete(stored, "schema"); !reflect.DeepEqual(stored, loaded) || len(record.Steps) != 2 {
		t.Errorf("the sample was read as %s", again)
	}
}

func TestTheJournalKeepsTheLatestRuns(t *testing.T) {
	j := NewJournal(t.TempDir())
	var ids []string
	for n := range keptRuns + 2 {
		ids = append(ids, newID(time.Unix(int64(n), 0)))
	}
	_, err := j.savePicture(ids[1], 1, "image/png", []byte("picture"))
	for i, id := range ids {
		// The oldest is a newer program's.
		err = errors.Join(err, os.WriteFile(j.path(id), fmt.Appendf(nil, `{"schema":"leanbrowser-goal-run/%d"}`, max(format.Version+1-i, 1)), 0o600))
	}
	if err = errors.Join(err, j.prune()); err != nil {
		t.Fatal(err)
	}
	kept, _ := j.IDs()
	_, newer := j.Load(ids[0])
	_, gone := j.Picture(ids[1], "1.png")
	if len(kept) != keptRuns+1 || kept[0] != ids[len(ids)-1] || slices.Contains(kept, ids[1]) || !errors.Is(newer, store.ErrNewer) || !errors.Is(gone, os.ErrNotExist) {
		t.Errorf("%d runs are kept; %v; %v", len(kept), newer, gone)
	}
	if _, err := j.Picture(ids[2], "../"+ids[2]+".json"); err == nil || errors.Is(err, os.ErrNotExist) {
		t.Errorf("a picture's name may be a path: %v", err)
	}
}

func TestKeptOptionsHoldNoInput(t *testing.T) {
	var vs values
	vs.add(fromInput, "phone", "5551234567")
	vs.add(fromInput, "note", "Leave it with the neighbour")
	late := vs.add(fromGoal, fromGoal, "larch-88")
	kept := vs.fitToKeep(Options{"q": {"a": `textbox "Phone", showing "(555) 123-4567"`, "b": `"Leave it w…" in "Leave"`, "c": `"larch-88", quoted`}})
	vs.conceal(late)
	want := Options{"q": {"a": `textbox "Phone", showing ${phone}`, "b": `${note} in "Leave"`, "c": `"•••", quoted`}}
	if got := vs.fitToKeep(kept); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
