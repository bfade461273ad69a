package flow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// playStep does the next step and its check. The error is a *code.Error.
func (r *Replay) playStep(ctx context.Context, tab string) error {
	r.noteWrites()
	began := time.Now()
	r.run.Steps = append(r.run.Steps[:r.next], newStepRun(r.source.Steps[r.next]))
	kept := &r.run.Steps[r.next]
	r.progress(*kept)
	// Saved now, so that a run that is killed shows how far it came. Play reports a failure to save.
	kept.Status = Unknown
	_ = r.saveRun()

	skipped, err := r.admit(ctx, tab, kept)
	if skipped == 0 && err == nil {
		if err = r.sendAndCheck(ctx, tab, kept); errors.Is(err, errUnneeded) {
			skipped = 1
		}
	}
	if skipped > 0 {
		kept.MS = time.Since(began).Milliseconds()
		r.skip(skipped)
		return nil
	}
	kept.MS, kept.Status = time.Since(began).Milliseconds(), statusOf(withoutSkipped(r.run.Steps), err, ctx.Err() != nil)
	if r.options.Pictures {
		kept.Picture = r.screenshot(ctx)
	}
	r.progress(*kept)
	return err
}

func newStepRun(step flowfile.Step) StepRun {
	return StepRun{Step: step.String(), Line: step.Line, Appeared: []string{}, Notices: []browser.Notice{}}
}

// statusOf judges the last of some steps. stopped means that the run's context has ended.
func statusOf(steps []StepRun, err error, stopped bool) string {
	failure, failed := errors.AsType[*code.Error](err)
	step := steps[len(steps)-1]
	switch receipt := step.Receipt; {
	case !failed:
		return Passed
	case receipt != nil && kind.Of(receipt.Kind).Waits && len(steps) > 1 && steps[len(steps)-2].unanswered():
		return Unknown
	case receipt == nil || receipt.Outcome == receipts.Rejected:
		return Failed
	case receipt.Outcome == receipts.Unknown || stopped || step.unanswered():
		return Unknown
	case receipt.ErrorCode == "" && failure.Code != code.ExpectationFailed:
		// It was done, and its check could not be made.
		return Unknown
	}
	return Failed
}

// unanswered tells that the page was still loading after the step's input, so a missing result proves nothing.
func (s StepRun) unanswered() bool {
	input := s.Receipt != nil && !kind.Of(s.Receipt.Kind).Loads && !kind.Of(s.Receipt.Kind).Waits
	return input && slices.ContainsFunc(s.Notices, func(n browser.Notice) bool { return n.Kind == "loading" })
}

func (r *Replay) progress(step StepRun) {
	if r.options.Progress != nil {
		r.options.Progress(r.next, len(r.steps), step)
	}
}

// tabOf is the step's own tab, or else the given one, which is empty for the current one.
func (r *Replay) tabOf(step flowfile.Step, tab string) (string, error) {
	if step.Tab > len(r.tabs) {
		return "", code.Fail(code.TabNotFound, "it is for tab %d, and the run has been in %d", step.Tab, len(r.tabs))
	} else if step.Tab > 0 {
		return r.tabs[step.Tab-1], nil
	}
	return tab, nil
}

func (r *Replay) sendAndCheck(ctx context.Context, tab string, kept *StepRun) error {
	tab, err := r.tabOf(r.source.Steps[r.next], tab)
	if err != nil {
		return err
	}
	need := needed
	if r.source.Steps[r.next].Optional {
		if need, err = r.needOf(ctx, tab); err != nil {
			return err
		} else if need == unneeded {
			return r.skipOptional(ctx, tab)
		}
	}
	// Text that is there already cannot show that the step did something. A page that cannot be read has none.
	before := 0
	if want := r.steps[r.next].Check; want.Changed && want.Text != "" {
		before, _ = r.count(ctx, tab, want.Text)
	}
	attempt, err := r.sendPastObstacles(ctx, tab, kept)
	if need == perhaps && rejected(attempt) && code.Of(err) == code.NotFound {
		kept.Notices = append(kept.Notices, browser.Notice{Kind: "unverified", Text: r.hide("it was skipped as optional, since " + code.Message(err))})
		return r.skipOptional(ctx, tab)
	} else if err != nil {
		return err
	}
	return r.check(ctx, attempt, before, kept)
}

func (r *Replay) send(ctx context.Context, tab string, kept *StepRun) (browser.Attempt, error) {
	bound := r.steps[r.next]
	bound.Step.Until = r.until()
	result, attempt, err := r.runAlone(ctx, tab, bound.Step)
	failure, _ := errors.AsType[*code.Error](err)
	if step := bound.Step; failure != nil && failure.Code == code.NotFound && bound.Fallback && attempt.Receipt != nil && attempt.Receipt.Outcome == receipts.Rejected {
		step.CSS, step.Name, step.Role, step.Near, step.Intent = "", "", "", "", ""
		step.Pick = r.options.Finder.Picker(*bound.Target)
		result, attempt, err = r.runAlone(ctx, tab, step)
		attempt.Healed = true
	} else if failure != nil && failure.Code == code.TabNotFound && r.next == 0 {
		failure.Message = "no page is open; begin the flow with a navigate step"
	}
	if err == nil {
		err = r.keepResult(result)
	}
	r.note(kept, result, attempt)
	if attempt.Healed && attempt.Target != nil && attempt.Receipt.Outcome != receipts.Rejected {
		r.noteHealing(kept, attempt)
	}
	r.login.status = attempt.Status
	r.typedPlain[r.next] = attempt.Receipt != nil && !attempt.Concealed
	return attempt, err
}

// runAlone runs a batch of one step. The Attempt is zero if the step only reads, or was not tried.
func (r *Replay) runAlone(ctx context.Context, tab string, step browser.Step) (result *browser.BatchResult, attempt browser.Attempt, err error) {
	result, err = r.b.Batch(ctx, browser.BatchRequest{Steps: []browser.Step{step}, TabID: tab})
	if result != nil && len(result.Steps) > 0 && result.Steps[0].Attempt != nil {
		attempt = *result.Steps[0].Attempt
	}
	return result, attempt, err
}

// noteHealing reports what was taken, and holds the healed step until the run has passed.
func (r *Replay) noteHealing(kept *StepRun, attempt browser.Attempt) {
	step, vars := r.source.Steps[r.next], flowfile.Templater{Values: r.values}.Known(r.played)
	// What the recording left out as this run's own must not come back in.
	steady := func(e *browser.Element, was *heal.Fingerprint) browser.Element {
		return flowfile.WithoutSerials(*e, vars, func(text string) bool { return !slices.Contains(was.Texts(), text) })
	}
	healed := step.WithTarget(steady(attempt.Target, step.Fingerprint), vars)
	if attempt.To != nil && r.steps[r.next].To != nil {
		healed = healed.WithDropTarget(steady(attempt.To, step.ToFingerprint), vars)
	}
	kept.Healed = r.hide(fmt.Sprintf("took %s %s", attempt.Target.Role, quote(attempt.Target.Name)))
	// A healed step that has lost a var would tie the flow to this run's element, and is not stored.
	lost := slices.ContainsFunc(step.Vars("name", "near", "to"), func(name string) bool { return !slices.Contains(healed.Vars(), name) })
	if target := r.steps[r.next].Target; target != nil && !lost {
		r.healed[r.next], r.renamed[target.Name] = healed, attempt.Target.Name
	}
}

// note copies into the run what a step's result tells.
func (r *Replay) note(kept *StepRun, result *browser.BatchResult, attempt browser.Attempt) {
	if result == nil {
		return
	}
	for _, step := range result.Steps {
		kept.Receipt = step.Receipt
		switch read := step.Result.(type) {
		case *browser.Observation:
			kept.Content = r.hide(withoutRefs(read))
		case *browser.Extraction:
			kept.Content = r.hide(reply.Content(read))
		case *browser.Screenshot:
			kept.Notices = append(kept.Notices, browser.Notice{Kind: "download", Text: r.hide(fmt.Sprintf("saved %s (%d bytes)", snapshot.Escape(read.Path), read.Bytes))})
		}
	}
	kept.Wrote = attempt.Wrote
	appeared := checks.Appeared(attempt)
	for _, phrase := range appeared[:min(len(appeared), 5)] {
		kept.Appeared = append(kept.Appeared, r.hide(phrase.Text))
	}
	if r.tab = ""; result.Observation == nil {
		return
	}
	kept.URL, r.tab = r.hide(result.Observation.URL), result.Observation.TabID
	r.visit(r.tab)
	for _, notice := range result.Observation.Notices {
		if notice.Kind != "hint" && notice.Kind != "healed" {
			kept.Notices = append(kept.Notices, browser.Notice{Kind: notice.Kind, Text: r.hide(notice.Text)})
		}
	}
}

// withoutRefs is an observation's text as two runs can compare it.
func withoutRefs(o *browser.Observation) string {
	return snapshot.Render(o.Lines, snapshot.Position{}, math.MaxInt32, func(*snapshot.Control) string { return "" }).Text
}
