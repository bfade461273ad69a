package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// A call begins no move after pauseAfter, which leaves the last one its time within callLimit.
	pauseAfter = 28 * time.Second
	callLimit  = 47 * time.Second
	// maxLiveRuns is how many of a server's latest runs can be continued.
	maxLiveRuns = 16
)

// Service is browser_goal: the runs of one server.
type Service struct {
	judge   func() (*judge.Judge, error)
	journal Journal
	// pauseAfter is a seam for tests.
	pauseAfter func(context.Context) (context.Context, context.CancelFunc)

	// mu is held for the whole of a call's turn.
	mu   sync.Mutex
	runs []*Run
}

// NewService calls judge for each run, since a local model may have been started or changed meanwhile.
func NewService(judge func() (*judge.Judge, error), journal Journal) *Service {
	return &Service{judge: judge, journal: journal,
		pauseAfter: func(ctx context.Context) (context.Context, context.CancelFunc) {
			return context.WithTimeout(ctx, pauseAfter)
		}}
}

// Close gives up the paused runs, and the requests that they have on their way.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.runs {
		r.Close()
		r.release()
	}
}

type toolRequest struct {
	Goal      string         `json:"goal"`
	URL       string         `json:"url"`
	Inputs    ordered.Object `json:"inputs"`
	Secrets   []string       `json:"secrets"`
	Expect    string         `json:"expect"`
	ID        string         `json:"id"`
	MaxSteps  *int           `json:"max_steps"`
	BudgetUSD *float64       `json:"budget_usd"`
	MaxTime   string         `json:"max_time"`
	Pictures  bool           `json:"pictures"`
}

// Tool has no argument that could choose the judge.
func (s *Service) Tool() tools.Tool {
	return tools.Define(tools.Tool{
		Name: "browser_goal", Group: tools.Goal, Destructive: true, OpenWorld: true,
		Description: "Hand over a whole goal: a small judge picks each step, and you read no page. It types only inputs, secrets and strings quoted in the goal. " +
			"On status running or needs_user, call again with id (and any more inputs).",
		Params: []tools.Param{{Name: "goal"}, {Name: "url", About: "default: the current page"}, {Name: "inputs", About: "name: value"},
			{Name: "secrets", About: "stored ones' names"}, {Name: "expect", About: "text on the page that alone is success"}, {Name: "id"},
			{Name: "max_steps"}, {Name: "budget_usd"}, {Name: "max_time", About: "5m"}, {Name: "pictures", Unlisted: true}},
	}, s.call)
}

// toolResult knows which steps an earlier reply has told of.
type toolResult struct {
	Result
	told int
}

func (s *Service) call(ctx context.Context, env tools.Env, request toolRequest) (*toolResult, error) {
	ctx, cancel := countdown.WithTimeout(ctx, callLimit)
	defer cancel()
	pause, release := s.pauseAfter(context.WithoutCancel(ctx))
	defer release()
	var result *toolResult
	err := env.Browser.Exclusively(ctx, func(ctx context.Context) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		r, err := s.runFor(env, request)
		if err != nil {
			return err
		}
		told := len(r.result.Steps)
		r.advance(ctx, pause)
		if result = (&toolResult{r.Result(), told}); result.Status == Failed || result.Status == Stopped {
			return code.Fail(result.ErrorCode, "%s", result.Reason)
		}
		return nil
	})
	return result, err
}

func (s *Service) runFor(env tools.Env, request toolRequest) (*Run, error) {
	task, err := request.task()
	if err != nil {
		return nil, err
	}
	if id := strings.TrimSpace(request.ID); id != "" {
		return s.continued(id, task)
	}
	j, err := s.judge()
	if errors.Is(err, judge.ErrNone) {
		return nil, code.Fail(code.NoJudge, "%v. Only the server's operator can do that", err)
	} else if err != nil {
		return nil, code.Fail(code.NoJudge, "%v", err)
	}
	r, err := Runner{Browser: env.Browser, Judge: j, Journal: s.journal}.NewRun(task)
	if err != nil {
		return nil, code.Invalid("%v", err)
	}
	if s.runs = append(s.runs, r); len(s.runs) > maxLiveRuns {
		s.runs[0].Close()
		s.runs[0].release()
		s.runs = slices.Delete(s.runs, 0, 1)
	}
	return r, nil
}

// continued keeps a run's goal and budgets, whatever the call repeats of them. One that has ended only tells its result again.
func (s *Service) continued(id string, task Task) (*Run, error) {
	at := slices.IndexFunc(s.runs, func(r *Run) bool { return r.result.ID == id })
	if at < 0 {
		return nil, code.Fail(code.NotFound, "this server has no run of that id; it keeps its latest %d until it ends. Give the goal again, with no url to go on from the current page", maxLiveRuns)
	}
	r := s.runs[at]
	if task.Goal != "" && task.Goal != r.task.Goal {
		return nil, code.Invalid("id continues a run, whose goal cannot change; for another goal leave id out")
	}
	if r.result.Status != Running && r.result.Status != NeedsUser {
		return r, nil
	}
	inputs := slices.DeleteFunc(task.Inputs, func(input Input) bool { return slices.Contains(r.task.Inputs, input) })
	secrets := slices.DeleteFunc(task.Secrets, func(name string) bool { return slices.Contains(r.task.Secrets, name) })
	if err := r.provide(inputs, secrets); err != nil {
		return nil, code.Invalid("%v", err)
	}
	return r, nil
}

func (request toolRequest) task() (Task, error) {
	task := Task{Goal: request.Goal, URL: request.URL, Secrets: request.Secrets, Expect: request.Expect, Pictures: request.Pictures,
		MaxSteps: *cmp.Or(request.MaxSteps, new(defaultMaxSteps)), BudgetUSD: *cmp.Or(request.BudgetUSD, new(defaultBudgetUSD)), MaxTime: defaultMaxTime}
	values, err := request.Inputs.Strings("inputs")
	if err != nil {
		return task, err
	}
	for _, field := range request.Inputs {
		task.Inputs = append(task.Inputs, Input{field.Name, values[field.Name]})
	}
	if request.MaxTime != "" {
		if task.MaxTime, err = ParseTime(request.MaxTime); err != nil {
			return task, code.Invalid("max_time: %v", err)
		}
	}
	return task, nil
}

// toldSteps is how many of a call's last steps its reply lists.
const toldSteps = 8

// Word keeps the pages out of the reply, but for a little of the last.
func (t *toolResult) Word(r *reply.Builder) {
	switch t.Status {
	case Running:
		r.Line("running after %s; call again with id=%s", figures.Counted(len(t.Steps), "step"), t.ID)
	case NeedsUser:
		r.Line("%s\nonce that is seen to, call again with id=%s", t.Headline(), t.ID)
	case Failed:
		r.Line("%s after %s", t.Status, figures.Counted(len(t.Steps), "step"))
	default:
		r.Line("%s", t.Headline())
	}
	r.Line("%s", t.Spending())
	if t.Warning != "" {
		r.Line("warning: %s", t.Warning)
	}
	var lines []string
	for _, step := range t.Steps[max(t.told, len(t.Steps)-toldSteps):] {
		lines = append(lines, fmt.Sprintf("%d %s", step.N, step))
	}
	if t.FinalURL != "" {
		lines = append(lines, snapshot.Shorten(t.FinalURL, 200)+" "+snapshot.Quote(t.Title))
	}
	if t.Excerpt != "" {
		lines = append(lines, t.Excerpt)
	}
	if lines != nil {
		r.Untrusted(strings.Join(lines, "\n"))
	}
}
