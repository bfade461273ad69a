package flow

import (
	"context"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// admit readies the next step, or tells how many steps if and unless leave out: one, or all those of an inner flow.
func (r *Replay) admit(ctx context.Context, tab string, kept *StepRun) (skipped int, err error) {
	holds := func(step flowfile.Step) (bool, error) { return r.holds(ctx, tab, step, kept) }
	if left, err := r.enter(r.next, holds); err != nil {
		return 0, err
	} else if left != nil {
		return len(left.flow.Steps), nil
	}
	step := r.source.Steps[r.next]
	if held, err := holds(step); err != nil {
		return 0, err
	} else if !held {
		return 1, nil
	}
	if r.played = append(r.played, step); !r.anyFromPage(step.Vars()) {
		return 0, nil
	} else if err := r.checkRead(step.Vars()); err != nil {
		return 0, err
	}
	if r.steps[r.next], err = r.bind(step); err != nil {
		return 0, code.Invalid("%v", err)
	}
	return 0, nil
}

// holds asks the page about a step's condition. A page that is still loading never lets the step run by what it lacks.
func (r *Replay) holds(ctx context.Context, tab string, step flowfile.Step, kept *StepRun) (bool, error) {
	if step.Condition == (flowfile.Condition{}) {
		return true, nil
	} else if err := r.checkRead(flowfile.VarsIn(step.If, step.Unless)); err != nil {
		return false, err
	}
	want, err := step.Wanted(r.values)
	if err != nil {
		return false, code.Invalid("%v", err)
	}
	if tab, err = r.tabOf(step, tab); err != nil {
		return false, err
	}
	shows := func(text string) (bool, error) {
		return privateOf(r.b).Shows(ctx, tab, text, r.steps[r.next].Step.TimeoutMS)
	}
	if want.If != "" {
		shown, err := shows(want.If)
		if code.Of(err) == code.Timeout && ctx.Err() == nil {
			kept.Notices, err = append(kept.Notices, browser.Notice{Kind: "unverified", Text: r.hide("skipped, but " + code.Message(err))}), nil
		}
		if !shown || err != nil {
			return false, err
		}
	}
	if want.Unless == "" {
		return true, nil
	}
	shown, err := shows(want.Unless)
	return !shown, err
}

// skip marks the next steps as left out, and stops at the last of them.
func (r *Replay) skip(count int) {
	for last := r.next + count - 1; ; r.next++ {
		if r.next == len(r.run.Steps) {
			r.run.Steps = append(r.run.Steps, newStepRun(r.source.Steps[r.next]))
		}
		r.run.Steps[r.next].Status = Skipped
		if r.progress(r.run.Steps[r.next]); r.next == last {
			return
		}
	}
}

func withoutSkipped(steps []StepRun) []StepRun {
	return slices.DeleteFunc(slices.Clone(steps), func(step StepRun) bool { return step.Status == Skipped })
}
