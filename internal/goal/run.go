package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// closingTime is how long before a deadline the core may give a step up.
	closingTime = 3 * time.Second
	// excerptTokens bounds what a result shows of the last page.
	excerptTokens = 300
)

// Runner is what runs need.
type Runner struct {
	Browser *browser.Browser
	// Judge may be nil for FirstRequest.
	Judge   *judge.Judge
	Journal Journal
	// Progress, if set, is told of the run as it begins, once the effect of each step is known, and at its end.
	Progress func(Result)
}

// Run is one task on its way. It is used by one goroutine at a time.
type Run struct {
	Runner
	task   Task
	result Result
	values values
	terms  []string
	memory memory
	limits judge.Limits

	// unlock is set while the journal has the run as running.
	unlock func()
	// begun means that the first page has been opened.
	begun bool
	// page is the latest look, and tab the one to look at next.
	page *page
	tab  string
	// unseen is a move whose page has not been looked at yet.
	unseen           *pastMove
	notices, history []string
	// refusal is the latest failure of a move, which may explain a run that is stuck.
	refusal string
	// pending is a request that has been sent, and not acted on.
	pending *question
	// awaited holds the states in which the expected text has been waited for.
	awaited map[string]bool
	path    []pathStep
}

// NewRun checks a task. It opens no page and asks nothing.
func (runner Runner) NewRun(task Task) (*Run, error) {
	r := &Run{Runner: runner, task: task, memory: newMemory(), awaited: map[string]bool{}, limits: runner.Judge.Limits()}
	r.task.Inputs, r.task.Secrets = nil, nil
	r.result.Record = Record{ID: newID(time.Now()), Status: Running, StartedAt: time.Now().UTC().Truncate(time.Millisecond), Steps: []Step{}}
	r.result.Untrusted = true
	r.values.hideQuery(task.URL)
	if err := r.provide(task.Inputs, task.Secrets); err != nil {
		return nil, err
	}
	r.values.addQuoted(task.Goal)
	r.describe()
	return r, nil
}

// provide adds inputs and secrets, or replaces those of the same names, and lets a run that needs its user go on.
func (r *Run) provide(inputs []Input, secrets []string) error {
	task := r.task
	task.Inputs = append(slices.DeleteFunc(slices.Clone(task.Inputs), func(old Input) bool {
		return slices.ContainsFunc(inputs, func(input Input) bool { return input.Name == old.Name })
	}), inputs...)
	task.Secrets = slices.Compact(slices.Sorted(slices.Values(slices.Concat(task.Secrets, secrets))))
	if err := task.Check(); err != nil {
		return err
	}
	if err := r.checkStored(secrets); err != nil {
		return err
	}
	for _, input := range inputs {
		r.values.add(fromInput, input.Name, input.Value)
	}
	for _, name := range secrets {
		r.values.add(fromSecret, name, "")
	}
	if r.result.Status == NeedsUser || len(inputs)+len(secrets) > 0 {
		r.Close()
		r.memory.resume()
		r.result.Status, r.result.Reason, r.result.Blocker, r.result.LastLook = Running, "", "", nil
	}
	r.task = task
	r.describe()
	return nil
}

func (r *Run) checkStored(secrets []string) error {
	if len(secrets) == 0 {
		return nil
	}
	can := r.Browser.Capabilities()
	for _, name := range secrets {
		if !slices.ContainsFunc(can.Secrets, func(stored browser.SecretName) bool { return stored.Name == name }) {
			// The name is left out, as it may be the value by mistake.
			return errors.New(cmp.Or(can.SecretsError, "no stored secret has that name; 'leanbrowser-mcp secret list' shows the names, and 'secret set NAME --origin ORIGIN' adds one"))
		}
	}
	return nil
}

// describe words the task with all that is concealed by now left out.
func (r *Run) describe() {
	record := &r.result.Record
	record.Goal, record.Expect = r.values.scrub(strings.TrimSpace(r.task.Goal)), r.values.scrub(r.task.Expect)
	record.StartURL = r.values.scrub(policy.RedactURL(r.task.URL))
	record.Inputs, record.Secrets = []string{}, append([]string{}, r.task.Secrets...)
	for _, input := range r.task.Inputs {
		record.Inputs = append(record.Inputs, input.Name)
	}
	for i := range record.Steps {
		record.Steps[i].Options = r.values.fitToKeep(record.Steps[i].Options)
	}
	r.terms = terms(record.Goal)
}

// Result is the run as it stands.
func (r *Run) Result() Result {
	result := r.result
	if result.Steps = slices.Clone(result.Steps); r.page != nil && result.Status != Running {
		result.Excerpt = r.page.excerpt(terms(result.Goal+" "+result.Expect), excerptTokens, withoutRefs)
	}
	return result
}

// Finish runs to the end.
func (r *Run) Finish(ctx context.Context) Result {
	defer r.Close()
	if err := r.Browser.Exclusively(ctx, func(ctx context.Context) error { r.advance(ctx, context.Background()); return nil }); err != nil {
		r.fail(ctx, err)
	}
	return r.Result()
}

// errPaused ends a turn that the next call takes up again.
var errPaused = errors.New("paused")

// advance takes turns until the run ends, or until pause ends and no move is under way.
// It also pauses if ctx reaches a deadline that is not the run's own.
func (r *Run) advance(call, pause context.Context) {
	ctx, cancel := countdown.WithTimeout(call, r.task.MaxTime-time.Duration(r.result.ElapsedMS)*time.Millisecond)
	defer cancel()
	for r.result.Status == Running {
		err := r.turn(ctx, pause)
		left := countdown.Left(ctx)
		r.result.ElapsedMS = (r.task.MaxTime - left).Milliseconds()
		switch {
		case err == nil:
		case left <= 0 || (code.Is(err, code.Timeout) && left < min(closingTime, r.task.MaxTime/5)):
			r.end(Timeout, fmt.Sprintf("the run's %s are used up", r.task.MaxTime))
		case errors.Is(err, errPaused) || (pause.Done() != nil && r.begun && errors.Is(call.Err(), context.DeadlineExceeded)):
			r.save()
			return
		default:
			r.fail(call, err)
		}
		if r.result.Status != Running {
			r.Close()
		}
		r.save()
	}
	r.report()
}

func (r *Run) end(status, reason string) {
	if (status == Stuck || status == NeedsUser) && r.refusal != "" {
		reason += ". The latest failure: " + r.refusal
	}
	r.result.Status, r.result.Reason = status, reason
}

func (r *Run) fail(call context.Context, err error) {
	if underway.IsStopped(call) {
		r.result.ErrorCode = code.Interrupted
		r.end(Stopped, "it was stopped before its end")
		return
	}
	r.result.ErrorCode = cmp.Or(code.Of(err), code.Internal)
	r.end(Failed, r.values.scrub(code.Message(err)))
}

// save writes the journal. If it cannot, the run goes on, since its work may be half done.
func (r *Run) save() { r.warn(r.keep()) }

// keep writes the run, and holds its lock for as long as it is running.
func (r *Run) keep() (err error) {
	if r.result.Status != Running {
		defer r.release()
	} else if r.unlock == nil {
		if r.unlock, err = r.Journal.lock(r.result.ID).Hold(); err != nil {
			return fmt.Errorf("the state folder cannot be written (%w); set LEANBROWSER_HOME to one that can", err)
		}
	}
	return r.Journal.save(r.result.Record)
}

func (r *Run) release() {
	if r.unlock != nil {
		r.unlock()
		r.unlock = nil
	}
}

func (r *Run) report() {
	if r.Progress != nil {
		r.Progress(r.Result())
	}
}

func (r *Run) warn(err error) {
	if err != nil {
		r.result.Warning = "the journal is incomplete: " + snapshot.Shorten(r.values.scrub(err.Error()), 300)
	}
}

// FirstRequest opens the page, and returns the first request without sending it.
func (r *Run) FirstRequest(ctx context.Context) (body any, err error) {
	err = r.Browser.Exclusively(ctx, func(ctx context.Context) error {
		if err := r.open(ctx); err != nil {
			return err
		}
		if err := r.look(ctx); err != nil {
			return err
		}
		body = r.Judge.Body(r.request(r.situation()))
		return nil
	})
	return body, err
}
