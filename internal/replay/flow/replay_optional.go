package flow

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// lateness is how long an optional step may still be wanted once the page seems ready for the steps after it.
// A page that was slower than that to load gets as long again.
const lateness = 3 * time.Second

// errUnneeded skips an optional step.
var errUnneeded = errors.New("unneeded")

// need is what the page says of an optional step.
type need int

const (
	unneeded need = iota
	needed
	// perhaps means that it is on the step's own page, where the target may have changed.
	perhaps
)

// needOf asks the page about the next step, an optional one.
func (r *Replay) needOf(ctx context.Context, tab string) (need, error) {
	step := r.source.Steps[r.next]
	afterSkip := r.next > 0 && r.run.Steps[r.next-1].Status == Skipped
	if !r.hasSign(r.next) {
		if afterSkip {
			return unneeded, nil
		}
		return needed, nil
	}
	patience := r.timeoutOf(r.next)
	switch {
	case step.Kind().Answers, afterSkip && !step.Kind().Waits:
		patience = 0
	case r.nextRequired() < 0:
		patience = min(patience, r.late())
	}
	if deadline, bounded := ctx.Deadline(); bounded {
		patience = min(patience, time.Until(deadline)-waitRoom)
	}
	switch there, ready, err := r.watchFor(ctx, tab, patience); {
	case there || err != nil:
		return needed, err
	case !ready && !afterSkip && r.isOnPageOf(step) && (step.Kind().Fills || r.source.Steps[r.next-1].Optional):
		return perhaps, nil
	}
	return unneeded, nil
}

// nextRequired is the index of the first step ahead that is not optional, or -1 if this page cannot show that it is ready for one.
func (r *Replay) nextRequired() int {
	ahead := r.next + slices.IndexFunc(r.source.Steps[r.next:], func(s flowfile.Step) bool { return !s.Optional })
	if ahead > r.next && r.hasSign(ahead) && r.source.Steps[ahead].Tab == 0 {
		return ahead
	}
	return -1
}

// late is lateness for the next step.
func (r *Replay) late() time.Duration {
	if r.arrived > 0 && r.source.Steps[r.next].Kind().Waits {
		return max(lateness, time.Duration(r.run.Steps[r.arrived-1].MS)*time.Millisecond)
	}
	return lateness
}

// watchFor waits until the page shows what the next step needs, or is ready for the next required step.
func (r *Replay) watchFor(ctx context.Context, tab string, patience time.Duration) (there, ready bool, err error) {
	began, required := time.Now(), r.nextRequired()
	for ends := began.Add(patience); ; {
		if there, err = r.finds(ctx, tab, r.next); there || err != nil {
			return there, ready, err
		}
		if required >= 0 && !ready {
			var grace time.Duration
			if r.source.Steps[r.next].Kind().Waits {
				grace = r.late() + time.Since(began)
			}
			if ready, _ = r.finds(ctx, tab, required); ready && time.Until(ends) > grace {
				ends = time.Now().Add(grace)
			}
		}
		if !time.Now().Before(ends) {
			return false, ready, nil
		}
		select {
		case <-ctx.Done():
			return false, ready, code.Fail(code.Timeout, "the run was stopped while the step's target was looked for")
		case <-time.After(recheckEvery):
		}
	}
}

// hasSign tells whether the page can show that it is a step's turn.
func (r *Replay) hasSign(index int) bool {
	written, step := r.source.Steps[index], r.steps[index].Step
	if row := written.Kind(); row.Waits {
		return step.MS == 0 && !step.Gone
	} else if row.Answers || written.If != "" {
		return true
	}
	return step.Pick != nil || step.Name+step.Role+step.CSS != ""
}

func (r *Replay) finds(ctx context.Context, tab string, index int) (bool, error) {
	if text := r.source.Steps[index].If; text != "" {
		if shown, err := privateOf(r.b).Finds(ctx, tab, browser.Step{Kind: "wait", Text: flowfile.Fill(text, r.values)}); !shown {
			return false, err
		}
	}
	return privateOf(r.b).Finds(ctx, tab, r.steps[index].Step)
}

func (r *Replay) timeoutOf(index int) time.Duration {
	return time.Duration(cmp.Or(r.steps[index].Step.TimeoutMS, checkTimeoutMS)) * time.Millisecond
}

func (r *Replay) isOnPageOf(step flowfile.Step) bool {
	done := withoutSkipped(r.run.Steps[:r.next])
	if len(done) == 0 || step.Fingerprint == nil {
		return false
	}
	address, err := url.Parse(done[len(done)-1].URL)
	return err == nil && address.Path == step.Fingerprint.Page
}

// skipOptional skips the next step, unless that would lose a value that the run was given: another user's name is no use to a browser that is signed in.
func (r *Replay) skipOptional(ctx context.Context, tab string) error {
	for _, name := range r.source.Steps[r.next].Vars("text", "values", "files") {
		v, _ := r.flow.Var(name)
		if value := r.values[name]; v.Default != nil && !v.Sensitive() && value != *v.Default {
			if shown, _ := privateOf(r.b).Finds(ctx, tab, browser.Step{Kind: "wait", Text: value}); !shown {
				return code.Fail(code.NotFound, "its target is not there. It is optional, but %s is not the recorded one, and the page does not show it; if this is a sign-in, sign out or use a new browser", name)
			}
		}
	}
	return errUnneeded
}

// catchUp does the dismissals that were skipped on this page, if what they are for has come since.
func (r *Replay) catchUp(ctx context.Context, tab string, kept *StepRun) (done bool, err error) {
	for index := r.arrived; index < r.next; index++ {
		step := r.source.Steps[index]
		dismisses := step.Optional && step.Kind().Triggers && !step.Kind().Answers && step.Unless == "" && r.hasSign(index) && step.In == r.source.Steps[r.next].In
		if !dismisses || r.run.Steps[index].Status != Skipped || slices.Contains(r.caughtUp, index) {
			continue
		}
		if there, _ := r.finds(ctx, tab, index); !there {
			continue
		}
		if last := r.next - 1; r.sendsKeys(last) && r.run.Steps[last].Status != Skipped {
			return false, code.Fail(code.NotActionable, "what %s is for came late, and may have taken the keys of the step before; see what they did", step)
		}
		if r.runExtraStep(ctx, tab, r.steps[index].Step, kept, step.String()+" was done now, as what it is for came late") {
			r.caughtUp, done = append(r.caughtUp, index), true
		}
	}
	return done, nil
}

// sendsKeys tells a step whose input goes to whatever has the focus, and so is never refused.
func (r *Replay) sendsKeys(index int) bool {
	row := r.source.Steps[index].Kind()
	return (row.Triggers || row.Fills) && !r.hasSign(index)
}
