package goal

import (
	"cmp"
	"context"
	"errors"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// A wait pauses for firstWaitMS, and then for twice as long each time until the page changes.
const (
	firstWaitMS = 500
	lastWaitMS  = 4000
)

// act makes a move, or with one that cannot be made only counts the step.
func (r *Run) act(ctx context.Context, look Look, v verdict) error {
	m, p := v.move, r.page
	r.result.Steps = append(r.result.Steps, Step{N: len(r.result.Steps) + 1, Look: look, Action: m.action, Target: m.target, Submit: m.step.Submit, Why: v.reason})
	step := &r.result.Steps[len(r.result.Steps)-1]
	if m.id == "" || r.memory.banned(p, m) {
		step.Value = m.typed()
		step.Effect, step.Why = string(receipts.Rejected), cmp.Or(step.Why, "it has been tried here")
		r.history = append(r.history, step.String())
		r.memory.skip()
		r.report()
		return nil
	}
	if v.retreat {
		r.memory.banLast()
	}
	if p.dialog == nil {
		r.notices = nil
	} else if p.dialog.kind == "alert" {
		r.notices = append(r.notices, "alert: "+p.dialog.message)
	}

	receipt, err := r.dispatch(ctx, m)
	if receipt == nil {
		receipt = &receipts.Receipt{Outcome: receipts.Rejected}
	}
	// Only now is it known whether the value went to a password field.
	step.Value = m.typed()
	step.Effect, step.ErrorCode, step.ReceiptID = cmp.Or(string(receipt.Effect), string(receipt.Outcome)), receipt.ErrorCode, receipt.ID
	r.unseen = &pastMove{move: m, from: p, receipt: *receipt, retreat: v.retreat}
	if failure, ok := errors.AsType[*code.Error](err); ok {
		if step.ErrorCode = failure.Code; underway.IsStopped(ctx) {
			step.ErrorCode = code.Interrupted
		}
		// A message may quote the value.
		if r.refusal = failure.Code; m.value == nil || m.value.shown || m.value.source == fromSecret {
			r.refusal += ": " + snapshot.Shorten(r.values.scrub(failure.Message), 300)
		}
	}
	if code.Is(err, code.BrowserClosed, code.BrowserCrashed, code.LaunchFailed) {
		return err
	}
	return nil
}

func (r *Run) dispatch(ctx context.Context, m *move) (*receipts.Receipt, error) {
	if m.action != wait {
		return r.perform(ctx, m.step, m.value)
	}
	for ms := firstWaitMS; ; ms *= 2 {
		receipt, err := r.perform(ctx, browser.Step{Kind: "wait", MS: ms}, nil)
		if err != nil || ms >= lastWaitMS {
			return receipt, err
		}
		if now, err := r.read(ctx); err != nil || now.state != r.page.state {
			return receipt, nil
		}
	}
}

// perform gives one step to the core, and learns from it whether a value went to a password field.
func (r *Run) perform(ctx context.Context, step browser.Step, v *value) (*receipts.Receipt, error) {
	request := browser.ActRequest{Step: step, TabID: r.tab}
	if step.Ref != "" {
		request.SnapshotID = r.page.snapshot
	}
	result, err := r.Browser.Act(ctx, request)
	if result == nil || result.Receipt == nil {
		return nil, err
	}
	done := result.Receipt.Outcome != receipts.Rejected
	if done && v != nil && result.Attempt.Concealed {
		r.values.conceal(v)
		r.describe()
	}
	if r.follow(result.Observation); done {
		r.addToPath(result.Attempt, v)
	}
	return result.Receipt, err
}

// recordEffect finishes the record of a move, now that the page after it is known.
func (r *Run) recordEffect(did *pastMove) {
	r.memory.arrive(did, r.page)
	step := &r.result.Steps[len(r.result.Steps)-1]
	if did.receipt.Outcome == receipts.Completed && !did.changed {
		step.Effect = string(receipts.None)
	} else if did.action == wait && did.changed {
		step.Effect = string(receipts.Changed)
	}
	entry := step.String()
	if step.ErrorCode != "" && step.ErrorCode != code.NetworkBlocked {
		entry = (Step{Action: step.Action, Target: step.Target, Value: step.Value, Submit: step.Submit, Effect: step.Effect}).String() + ", " + r.refusal
	}
	r.history = append(r.history, r.values.scrub(entry))
	r.report()
	if did.retreat && did.changed {
		r.forget(step.N - 1)
	} else if did.receipt.Effect == receipts.None && (did.action == click || did.action == scroll) {
		r.forget(step.N)
	}
}
