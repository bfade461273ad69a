// Package receipts records what became of each attempted step, and foretells
// what steps may do. Neither holds page text or a typed value. It does no I/O.
package receipts

import "github.com/google/uuid"

// Invocation tells whether anything was sent to the browser.
type Invocation string

// The invocations.
const (
	NotStarted Invocation = "not_started"
	Started    Invocation = "started"
)

// Outcome tells how an attempt ended.
type Outcome string

// The outcomes.
const (
	// Rejected means that nothing was dispatched.
	Rejected Outcome = "rejected"
	// Completed means that the browser did it, though the step may then have failed.
	Completed Outcome = "browser_completed"
	// Unknown means a time-out, crash or cancellation after dispatch.
	Unknown Outcome = "unknown"
)

// Effect is what a completed step did to the page, focus and hover aside.
type Effect string

// The effects.
const (
	None      Effect = "none"
	Changed   Effect = "changed"
	Navigated Effect = "navigated"
)

// Receipt is local evidence of one attempt, not proof of what the site did.
type Receipt struct {
	Schema     string     `json:"schema"`
	ID         string     `json:"id"`
	Sequence   int        `json:"sequence"`
	Kind       string     `json:"kind"`
	TabID      string     `json:"tab_id"`
	SnapshotID string     `json:"snapshot_id"`
	Ref        string     `json:"ref"`
	Authority  string     `json:"authority"`
	Invocation Invocation `json:"invocation"`
	Outcome    Outcome    `json:"outcome"`
	// Effect is empty unless Outcome is Completed.
	Effect    Effect `json:"effect"`
	ErrorCode string `json:"error_code"`
	// Retry is "correct_or_reobserve" when nothing was dispatched, else "do_not_retry".
	Retry string `json:"retry"`
}

// Issue completes a draft: it gives it an id, and the invocation and retry
// advice that follow from its outcome.
func Issue(draft Receipt) Receipt {
	draft.Schema, draft.ID = "leanbrowser-receipt/1", uuid.NewString()
	draft.Invocation, draft.Retry = Started, "do_not_retry"
	if draft.Outcome == Rejected {
		draft.Invocation, draft.Retry = NotStarted, "correct_or_reobserve"
	}
	if draft.Outcome != Completed {
		draft.Effect = ""
	}
	return draft
}
