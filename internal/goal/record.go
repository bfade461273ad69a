package goal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

// The statuses of a run.
const (
	// Running means that it goes on, or waits to be continued.
	Running = underway.Running
	Stopped = underway.Stopped
	// Interrupted is never stored: it is how a running one reads once its process has gone.
	Interrupted     = underway.Interrupted
	Success         = "success"
	NeedsUser       = "needs_user"
	Stuck           = "stuck"
	MaxSteps        = "max_steps"
	BudgetExhausted = "budget_exhausted"
	Timeout         = "timeout"
	Failed          = "error"
)

// Record is a run as its journal keeps it. It holds no input's value and no page's body.
type Record struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Reason string `json:"reason"`
	// ErrorCode is set for the statuses error and stopped, and Blocker when one ended the run.
	ErrorCode string `json:"error_code,omitempty"`
	Blocker   string `json:"blocker,omitempty"`
	Goal      string `json:"goal"`
	StartURL  string `json:"start_url"`
	Expect    string `json:"expect,omitempty"`
	// Inputs and Secrets are names.
	Inputs    []string      `json:"inputs"`
	Secrets   []string      `json:"secrets"`
	Judge     judge.Profile `json:"judge"`
	Model     string        `json:"model"`
	StartedAt time.Time     `json:"started_at"`
	// ElapsedMS leaves out the time for which the run waited to be continued.
	ElapsedMS int64  `json:"elapsed_ms"`
	Steps     []Step `json:"steps"`
	// LastLook is the page on which the run ended, and what the judge made of it.
	LastLook *Look   `json:"last_look,omitempty"`
	FinalURL string  `json:"final_url"`
	Title    string  `json:"title"`
	Usage    Usage   `json:"usage"`
	CostUSD  float64 `json:"cost_usd"`
}

// Usage is that of all of a run's requests.
type Usage struct {
	Requests int `json:"requests"`
	judge.Usage
}

// Look is a page, and the judge's answers about it if it was asked.
type Look struct {
	// State is a hash of what the page says and holds.
	State string `json:"state"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Answers keep the likeliest few of their probabilities.
	Answers map[string]judge.Answer `json:"answers,omitempty"`
	// Options word the answers' keys. A run of version 1 has none.
	Options Options     `json:"options,omitempty"`
	Usage   judge.Usage `json:"usage"`
	CostUSD float64     `json:"cost_usd"`
	// Picture names a file for Journal.Picture.
	Picture string `json:"picture,omitempty"`
}

// Step is a look and the move that followed.
type Step struct {
	// N counts from 1.
	N int `json:"n"`
	Look
	// Action is click, type, select, scroll, back, wait or undo.
	Action string `json:"action"`
	Target string `json:"target,omitempty"`
	// Value names what was typed.
	Value  string `json:"value,omitempty"`
	Submit bool   `json:"submit,omitempty"`
	// Why is set when code chose the move, or made none.
	Why string `json:"why,omitempty"`
	// Effect is navigated, changed, none, rejected or unknown.
	Effect    string `json:"effect"`
	ErrorCode string `json:"error_code,omitempty"`
	ReceiptID string `json:"receipt_id,omitempty"`
}

// String is the step in a line. A page's words in it are quoted.
func (s Step) String() string {
	text := s.Action
	if s.Value != "" {
		text += " " + s.Value + " into"
	}
	if text = strings.TrimSpace(text + " " + s.Target); s.Submit {
		text += " and press Enter"
	}
	if s.Why != "" {
		text += " (" + s.Why + ")"
	}
	text += ": " + cmp.Or(map[string]string{"none": "changed nothing", "rejected": "not done", "unknown": "sent, outcome unknown"}[s.Effect], s.Effect)
	if s.ErrorCode != "" {
		text += ", " + s.ErrorCode
	}
	return text
}

// Result is a record, and a little of the last page.
type Result struct {
	Record
	// Excerpt, like Title and each step's Target, is a page's text.
	Excerpt   string `json:"excerpt"`
	Untrusted bool   `json:"untrusted"`
	// Flow is the file that the run was saved as.
	Flow string `json:"flow,omitempty"`
	// Warning tells of a journal that could not be written.
	Warning string `json:"warning,omitempty"`
}

// Headline is the status and its reason.
func (r Record) Headline() string {
	return fmt.Sprintf("%s after %s: %s", r.Status, figures.Counted(len(r.Steps), "step"), r.Reason)
}

// Spending is what the run has used.
func (r Record) Spending() string {
	return fmt.Sprintf("%s, %d input tokens, $%.6f", figures.Counted(r.Usage.Requests, "request"), r.Usage.InputTokens, r.CostUSD)
}

const keptProbabilities = 6

func abridged(all answers) map[string]judge.Answer {
	short := map[string]judge.Answer{}
	for id, a := range all {
		p := a.Probabilities
		keys := slices.SortedFunc(maps.Keys(p), func(x, y string) int { return cmp.Or(cmp.Compare(p[y], p[x]), cmp.Compare(x, y)) })
		a.Probabilities = maps.Clone(p)
		for _, key := range keys[min(len(keys), keptProbabilities):] {
			delete(a.Probabilities, key)
		}
		short[id] = a
	}
	return short
}
