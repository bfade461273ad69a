package dashboard

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// running is the status of a run, or of a flow's step, that is under way.
const running = underway.Running

// runHead is a run of a flow or of a goal in a list.
type runHead struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Title is the flow's name, or the goal.
	Title     string    `json:"title"`
	Status    string    `json:"status"`
	Reason    string    `json:"reason"`
	Began     time.Time `json:"began"`
	MS        int64     `json:"ms"`
	StepCount int       `json:"step_count"`
	CostUSD   float64   `json:"cost_usd"`
}

// runView is a run as the page shows it.
type runView struct {
	runHead
	Facts [][2]string `json:"facts"`
	// TotalSteps is 0 when it is not known beforehand.
	TotalSteps int        `json:"total_steps"`
	Steps      []stepView `json:"steps"`
}

// ending is the Text of what follows the steps.
const ending = "The page at the end"

type stepView struct {
	Text string `json:"text"`
	// Status is empty for the ending.
	Status  string   `json:"status"`
	URL     string   `json:"url"`
	Notes   []string `json:"notes"`
	Content string   `json:"content"`
	// Picture is a path under /api/.
	Picture string       `json:"picture"`
	Answers []answerView `json:"answers"`
}

func newRunView(head runHead) *runView {
	return &runView{runHead: head, Facts: [][2]string{}, Steps: []stepView{}}
}

func (v *runView) fact(name, value string) {
	if value != "" {
		v.Facts = append(v.Facts, [2]string{name, redacted(value)})
	}
}

// runList is the runs that can be read, the newest first, and why the others cannot.
type runList struct {
	Runs     []runHead `json:"runs"`
	Problems []string  `json:"problems"`
}

func newRunList() runList { return runList{[]runHead{}, []string{}} }

func (l *runList) problem(err error) {
	if err != nil {
		l.Problems = append(l.Problems, redacted(code.Message(err)))
	}
}

// redacted is for what a person wrote, in a flow's file or a setting, where an address may have a key in it.
func redacted(text string) string {
	return policy.RedactText(snapshot.Clean(text), config.RedactServer)
}

func apiPath(parts ...string) string {
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return strings.Join(parts, "/")
}

func (s *server) failedRuns(r *http.Request) (any, error) {
	since, err := sinceOf(r)
	if err != nil {
		return nil, err
	}
	list := s.goalRuns()
	flows, err := s.App.Flows().List()
	list.problem(err)
	for _, summary := range flows {
		if source, err := s.App.Flows().Named(summary.Name); err == nil {
			addFlowRuns(&list, source)
		}
	}
	list.Runs = slices.DeleteFunc(list.Runs, func(run runHead) bool {
		return slices.Contains([]string{flow.Passed, goal.Success, running, underway.Stopped}, run.Status) || run.Began.Before(since)
	})
	slices.SortFunc(list.Runs, func(a, b runHead) int { return b.Began.Compare(a.Began) })
	return list, nil
}
