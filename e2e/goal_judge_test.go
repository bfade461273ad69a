package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

// goalScript is how the scripted judge treats one goal. Each text is looked for in the request's page_text and notices.
type goalScript struct {
	done, worse string
	// sure is goal_done where done shows. It defaults to 0.95.
	sure float64
	// blocker is the answer where blocked shows, with the probability blockerP, or else 0.9.
	blocked, blocker string
	blockerP         float64
	// The first rule that applies gives the move. With none, the judge stops.
	rules []goalRule
}

// goalRule applies where the page shows when and lacks unless, and an option's description matches target.
type goalRule struct {
	when, unless          string
	action, target, value string
	submit                bool
}

// goalJudge is a System One server that answers from the request alone.
type goalJudge struct {
	url string

	mu       sync.Mutex
	requests []goalRequest
}

type goalRequest struct {
	body, authorization string
	judge.Request
	state struct {
		Goal, URL, Title, Claim string
		Text                    string `json:"page_text"`
		Notices, History        []string
	}
}

func newGoalJudge(t testing.TB, scripts map[string]goalScript) *goalJudge {
	j := &goalJudge{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			io.WriteString(w, `{"models":[{"name":"scripted","run":"1"}]}`)
			return
		}
		body, _ := io.ReadAll(r.Body)
		request := goalRequest{body: string(body), authorization: r.Header.Get("Authorization")}
		var err error
		if request.Request, err = judge.ParseRequest(request.body); err != nil {
			t.Errorf("the request breaks the contract: %v\n%s", err, body)
			http.Error(w, `{"detail":"bad request"}`, http.StatusUnprocessableEntity)
			return
		}
		state, _ := json.Marshal(request.State)
		_ = json.Unmarshal(state, &request.state)
		j.mu.Lock()
		j.requests = append(j.requests, request)
		j.mu.Unlock()
		_ = json.NewEncoder(w).Encode(object{"model": "scripted", "answers": scripts[request.state.Goal].answer(request), "usage": object{"input_tokens": 1000, "output_tokens": 9}})
	}))
	t.Cleanup(server.Close)
	j.url = server.URL
	return j
}

// asked returns the requests whose goal starts so.
func (j *goalJudge) asked(goal string) []goalRequest {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(j.requests), func(r goalRequest) bool { return !strings.HasPrefix(r.state.Goal, goal) })
}

// option is the key of a question's first option that holds all of the words.
func (r goalRequest) option(id, words string) string {
	for _, q := range r.Questions {
		for _, option := range q.Options {
			text, _ := option.Value.(string)
			if q.ID == id && !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !strings.Contains(option.Name+" "+text, word) }) {
				return option.Name
			}
		}
	}
	return ""
}

func (s goalScript) answer(r goalRequest) object {
	shows := func(text string) bool {
		return text != "" && strings.Contains(r.state.Text+strings.Join(r.state.Notices, "\n"), text)
	}
	choices, numbers := map[string]string{"action": "stop"}, map[string]float64{"progress": 2, "answer": 0.75}
	if shows(s.done) {
		if numbers["goal_done"] = s.sure; s.sure == 0 {
			numbers["goal_done"] = 0.95
		}
	}
	if shows(s.worse) {
		numbers["progress"] = 0
	}
	if shows(s.blocked) {
		choices["blocker"], numbers["blocker"] = s.blocker, s.blockerP
	}
	for _, rule := range s.rules {
		target := r.option(rule.action+"_target", rule.target)
		if (rule.when == "" || shows(rule.when)) && !shows(rule.unless) && r.option("action", rule.action) != "" && (rule.target == "" || target != "") {
			choices["action"], choices[rule.action+"_target"], choices["type_value"] = rule.action, target, r.option("type_value", rule.value)
			if rule.submit {
				numbers["submit_after_type"] = 0.9
			}
			break
		}
	}
	if choices["verdict"] = "insufficient"; shows(r.state.Claim) {
		choices["verdict"] = "supports"
	}
	answers := object{}
	for _, q := range r.Questions {
		switch q.Type {
		case "noul":
			answers[q.ID] = object{"type": "noul", "noul": numbers[q.ID]}
		case "score":
			answers[q.ID] = object{"type": "score", "score": numbers[q.ID], "legend": q.Levels, "probabilities": object{"1": 1}, "confidence": 0.5}
		default:
			choice, p := choices[q.ID], numbers[q.ID]
			if choice == "" {
				choice = q.Options[len(q.Options)-1].Name
				if q.ID == "blocker" {
					choice = "none"
				}
			}
			if p == 0 {
				p = 0.9
			}
			answers[q.ID] = object{"type": "choice", "choice": choice, "probabilities": object{choice: p}, "confidence": p}
		}
	}
	return answers
}

// goalSites serves testdata/sites/goal.
func goalSites(t testing.TB) string {
	server := httptest.NewServer(http.FileServer(http.Dir("../testdata/sites/goal")))
	t.Cleanup(server.Close)
	return server.URL
}

// goalLoopback are the flags that let a browser reach this machine's test servers, and nothing else.
var goalLoopback = []string{"--authority", "local", "--only", "127.0.0.1"}

var (
	goalTrial = goalScript{done: "Your Team trial", rules: []goalRule{{action: "click", target: "button Start Team"}, {action: "click", target: "link Pricing"}}}

	goalSignIn = goalScript{done: "Welcome, Ada", blocked: "Sign in to go on", blocker: "login", rules: []goalRule{
		{action: "type", target: "Email empty", value: "email"}, {action: "type", target: "Password empty", value: "word", submit: true}}}
)
