package flow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/private"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// privateOf gives the methods of a Browser that its public API leaves out.
var privateOf = private.Of[browser.Browser, browser.Step, browser.StorageState]

// Replay is one run of a flow, from its preparation to its end. Its browser needs Options.Describe.
type Replay struct {
	// Plan is what its steps could do.
	Plan []Planned
	// Screen is the page as Play last left it, or nil.
	Screen *browser.Observation

	b       *browser.Browser
	source  *Source
	options Options
	// inputs are the values that the run was given, and the defaults.
	inputs map[string]string
	steps  []flowfile.Bound
	// scope is that of the step under way, and scopes has that of each flow that has begun.
	*scope
	scopes map[*inclusion]*scope
	// concealed are the values of sensitive vars, which secrets hides however they are escaped.
	concealed []string
	secrets   policy.Secrets

	run Run
	// began is when the first call played it.
	began time.Time
	// next is the step to go on with.
	next  int
	login loginUse
	// tab is the one that the run is in.
	tab string
	// typedPlain are the steps that have been seen to type into a field that is not secret.
	typedPlain map[int]bool
	healed     map[int]flowfile.Step
	// renamed has the present name of each target that was healed, by its recorded one.
	renamed map[string]string
	// arrived is the first step on the present page, and caughtUp are the optional steps that were done out of turn.
	arrived  int
	caughtUp []int
}

func newReplay(b *browser.Browser, source *Source, options Options, values map[string]string) *Replay {
	r := &Replay{b: b, source: source, options: options, inputs: values, typedPlain: map[int]bool{}, healed: map[int]flowfile.Step{}, renamed: map[string]string{}}
	r.resetScopes()
	return r
}

// Before a deadline, an action needs actionRoom to be seen through, a wait waitRoom, and the reply closingRoom.
const (
	actionRoom  = 15 * time.Second
	waitRoom    = 5 * time.Second
	closingRoom = time.Second
)

// roomFor is the least time with which a step is begun.
func roomFor(step browser.Step) time.Duration {
	if kind.Of(step.Kind).Waits {
		return waitRoom + time.Duration(step.MS)*time.Millisecond
	}
	return actionRoom + min(actionRoom, time.Duration(step.TimeoutMS)*time.Millisecond) + time.Duration(step.MS)*time.Millisecond
}

// errPaused ends a call between two steps.
var errPaused = errors.New("paused")

// Play runs the steps up to the first that fails, and keeps the run. If ctx has a deadline that
// comes too soon, the run is Paused, and another call goes on with it. The error means that nothing was done.
func (r *Replay) Play(ctx context.Context) (*Run, error) {
	if err := r.b.AwaitGrid(ctx); err != nil {
		return nil, err
	}
	began := time.Now()
	if r.run.ID == "" {
		r.began = began
		r.run = Run{ID: newRunID(began), Flow: r.source.Name, Row: r.options.Row, Began: began.UTC().Truncate(time.Millisecond), Total: len(r.steps), Steps: []StepRun{}, Notes: r.defaultsUsed()}
	}
	done := func(error) {}
	if r.options.Span != nil {
		ctx, done = r.options.Span(ctx)
	}
	release := func() {}
	defer func() { release() }()
	err := r.b.Exclusively(ctx, func(ctx context.Context) error {
		if err := r.takeLogin(ctx); err != nil {
			return err
		}
		r.run.Status, r.run.Error = Unknown, nil
		unlock, err := r.source.History.lock(r.run.ID).Hold()
		if err == nil {
			release, err = unlock, r.saveRun()
		}
		if err != nil {
			return fmt.Errorf("the run cannot be kept, so it was not started: %w", err)
		}
		r.end(ctx, r.playSteps(ctx))
		return nil
	})
	if err == nil && r.run.Error != nil {
		done(r.run.Error)
	} else {
		done(err)
	}
	if err != nil {
		return nil, err
	}
	r.run.MS += time.Since(began).Milliseconds()
	if err := r.saveRun(); err != nil {
		r.run.Notes = append(r.run.Notes, "the run could not be kept: "+err.Error())
	}
	if !r.options.EachRow {
		r.source.History.prune()
	}
	return &r.run, nil
}

func (r *Replay) playSteps(ctx context.Context) error {
	deadline, bounded := ctx.Deadline()
	if bounded {
		var cancel context.CancelFunc
		ctx, cancel = countdown.WithDeadline(ctx, deadline.Add(-closingRoom))
		defer cancel()
	}
	left := func() time.Duration { return countdown.Left(ctx) + closingRoom }
	// Other calls may have chosen another tab during a pause.
	tab := r.tab
	for first := true; ; first, tab = false, "" {
		if err := r.awaitDownloads(ctx); err != nil {
			return err
		}
		if err := r.checkStoppedWrites(); err != nil || r.next == len(r.steps) {
			return err
		}
		step, mayPause := r.steps[r.next].Step, bounded && !first
		if mayPause && left() < roomFor(step) {
			return errPaused
		}
		err := r.playStep(ctx, tab)
		receipt := r.run.Steps[r.next].Receipt
		if err != nil && mayPause && left() < waitRoom && receipt != nil && receipt.Outcome == receipts.Rejected {
			// The call's end cut short a wait, or the search for a target. Nothing was sent.
			r.run.Steps = r.run.Steps[:r.next]
			return errPaused
		}
		if restarted, err := r.afterLapse(ctx, err); err != nil {
			return err
		} else if !restarted {
			r.next++
		}
	}
}

// end gives the run its status, and what shows why.
func (r *Replay) end(ctx context.Context, err error) {
	at := r.next
	switch failure, _ := errors.AsType[*code.Error](err); {
	case err == nil:
		r.run.Status = Passed
		r.storeHealedTargets()
		if r.login.state != nil {
			r.options.Login.notePassed(r.login.state)
		}
	case failure == nil:
		r.run.Status = Paused
		r.run.Error = code.Fail(code.Timeout, "the call ran out of time, with %d of %d steps done. Go on with op resume, which repeats none", at, len(r.steps))
		r.run.Error.Step = &at
	default:
		step := &r.run.Steps[at]
		r.run.Status = step.Status
		// An interrupted run is not finished, and is not safe to repeat either.
		if at > 0 && errors.Is(ctx.Err(), context.Canceled) {
			r.run.Status = Unknown
		}
		r.run.Error = &code.Error{Code: failure.Code, Step: &at, Message: r.hide(fmt.Sprintf("%s (line %d): %s", step.Step, step.Line, failure.Message))}
		if underway.IsStopped(ctx) {
			r.run.Error.Code, r.run.Error.Message = code.Interrupted, r.hide(fmt.Sprintf("%s (line %d): the run was stopped", step.Step, step.Line))
		}
		if step.Picture == "" {
			step.Picture = r.screenshot(ctx)
		}
		r.run.Screenshot = step.Picture
	}
	r.readScreen(ctx)
	r.noteWrites()
}

// noteWrites marks the latest step if a write has left the browser since that step began.
func (r *Replay) noteWrites() {
	if steps := r.run.Steps; r.b.TakeWrites() && len(steps) > 0 {
		steps[len(steps)-1].Wrote = true
	}
}

// checkStoppedWrites fails the step that was done last if a write has been stopped that the browser took for no step's.
// What came before the run does not count, nor what its first page sends as it loads, unless a var chose that page.
func (r *Replay) checkStoppedWrites() error {
	err := privateOf(r.b).TakeStoppedWrite()
	if err == nil || r.next == 0 {
		return nil
	}
	if r.next == 1 && r.source.Steps[0].Kind().Loads && len(r.source.varsOf(0)) == 0 {
		return nil
	}
	r.next--
	r.run.Steps[r.next].Status = Failed
	r.progress(r.run.Steps[r.next])
	return err
}
