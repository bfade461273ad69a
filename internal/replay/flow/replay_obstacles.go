package flow

import (
	"context"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// sendPastObstacles sends the next step, and deals with what the recording did not meet: a late dialog, a cover, or a panel left open.
func (r *Replay) sendPastObstacles(ctx context.Context, tab string, kept *StepRun) (browser.Attempt, error) {
	step := r.source.Steps[r.next]
	if r.sendsKeys(r.next) || (r.next > 0 && r.sendsKeys(r.next-1)) {
		if _, err := r.catchUp(ctx, tab, kept); err != nil {
			return browser.Attempt{}, err
		}
	}
	attempt, err := r.send(ctx, tab, kept)
	switch {
	case rejected(attempt) && !step.Optional && hasRoom(ctx):
		cleared, _ := r.catchUp(ctx, tab, kept)
		if !cleared && attempt.Covered && r.escape(ctx, tab, kept) {
			// The dialog that the flow knows may have been waiting its turn.
			_, _ = r.catchUp(ctx, tab, kept)
			cleared = true
		}
		if cleared {
			attempt, err = r.send(ctx, tab, kept)
		}
	case err != nil:
	case r.next == 0 && step.Kind().Loads && attempt.Receipt.Effect != receipts.Navigated:
		attempt, err = r.acceptUnload(ctx, attempt, kept)
	case checks.Hid(attempt, flowfile.Fill(step.Opens, r.values)):
		// The site remembered that it was open. How the target looked then is no reason to heal the flow.
		delete(r.healed, r.next)
		kept.Healed = ""
		attempt, err = r.send(ctx, tab, kept)
	}
	if err == nil && attempt.Receipt != nil && (attempt.Receipt.Effect == receipts.Navigated || step.Kind().Loads) {
		r.arrived = r.next + 1
	}
	return attempt, err
}

func rejected(attempt browser.Attempt) bool {
	return attempt.Receipt != nil && attempt.Receipt.Outcome == receipts.Rejected
}

func hasRoom(ctx context.Context) bool {
	deadline, bounded := ctx.Deadline()
	return !bounded || time.Until(deadline) > waitRoom
}

// escape tries Escape on what is in a target's way, if that came with the page. What answers a step is left for the caller to read.
func (r *Replay) escape(ctx context.Context, tab string, kept *StepRun) bool {
	if r.arrived == 0 {
		return false
	}
	if before := r.arrived - 1; r.run.Steps[before].Wrote && !r.source.Steps[before].Optional {
		return false
	}
	acted := slices.ContainsFunc(r.source.Steps[r.arrived:r.next], func(s flowfile.Step) bool { return !s.Optional && !s.Kind().Waits && !s.Kind().Reads })
	return !acted && r.runExtraStep(ctx, tab, browser.Step{Kind: "press", Key: "Escape"}, kept, "Escape was pressed, as the page came with something in the way")
}

// acceptUnload answers the beforeunload dialog of the page that was open before the run, since the flow has no step for it.
func (r *Replay) acceptUnload(ctx context.Context, load browser.Attempt, kept *StepRun) (browser.Attempt, error) {
	if len(r.steps) > 1 && r.source.Steps[1].Kind().Answers && !r.source.Steps[1].Optional {
		return load, nil
	}
	seen, err := r.b.Observe(ctx, browser.ObserveRequest{TabID: load.EndTabID})
	if err != nil || seen.Dialog == nil || seen.Dialog.Type != "beforeunload" {
		return load, nil //nolint:nilerr // the step is done, and its check will meet a page that cannot be read
	}
	result, left, err := r.runAlone(ctx, load.EndTabID, browser.Step{Kind: "dialog"})
	kept.Notices = []browser.Notice{{Kind: "cleared", Text: "the page before the run warned of unsaved changes, and was left"}}
	r.note(kept, result, left)
	// It is judged as the load that it completes.
	left.Step, left.Appeared = load.Step, nil
	return left, err
}

// runExtraStep does a step that is not the flow's next, and says so.
func (r *Replay) runExtraStep(ctx context.Context, tab string, step browser.Step, kept *StepRun, notice string) bool {
	_, attempt, err := r.runAlone(ctx, tab, step)
	if err != nil || attempt.Receipt.Effect == receipts.None {
		return false
	}
	kept.Notices = append(kept.Notices, browser.Notice{Kind: "cleared", Text: r.hide(notice)})
	return true
}

// closeTabs closes the tabs that a run has opened beside its first, unless they have been put to another use. It returns the first, if that is still open.
func (r *Replay) closeTabs(ctx context.Context) (first string) {
	list, err := r.b.Tabs(ctx)
	tabs := r.scopes[nil].tabs
	if err != nil || len(tabs) < 2 {
		return ""
	}
	for _, tab := range list.Tabs {
		if at := slices.Index(tabs, tab.TabID); at == 0 {
			first = tab.TabID
		} else if at > 0 && slices.ContainsFunc(r.run.Steps, func(s StepRun) bool { return s.URL == r.hide(tab.URL) }) {
			// One that will not close does no more harm than before.
			_, _, _ = r.runAlone(ctx, tab.TabID, browser.Step{Kind: "close_tab"})
		}
	}
	return first
}
