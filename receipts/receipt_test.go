package receipts

import (
	"encoding/json"
	"testing"

	"github.com/google/uuid"
)

func TestIssueFollowsTheOutcome(t *testing.T) {
	seen := map[string]bool{}
	for outcome, want := range map[Outcome]Receipt{
		Rejected:  {Invocation: NotStarted, Retry: "correct_or_reobserve"},
		Completed: {Invocation: Started, Retry: "do_not_retry", Effect: Changed},
		Unknown:   {Invocation: Started, Retry: "do_not_retry"},
	} {
		// Whatever the draft claims of these is overruled.
		got := Issue(Receipt{Outcome: outcome, Effect: Changed, ID: "mine", Invocation: "x", Retry: "x"})
		if uuid.Validate(got.ID) != nil || seen[got.ID] {
			t.Errorf("the id %q is no fresh UUID", got.ID)
		}
		seen[got.ID] = true
		if want.Schema, want.ID, want.Outcome = "leanbrowser-receipt/1", got.ID, outcome; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestJSONIsThePublicContract(t *testing.T) {
	receipt := Issue(Receipt{Sequence: 3, Kind: "click", TabID: "t1", SnapshotID: "s2", Ref: "e5", Authority: "public", Outcome: Completed, Effect: Navigated, ErrorCode: "expectation_failed"})
	receipt.ID = "ID"
	for want, value := range map[string]any{
		`{"schema":"leanbrowser-receipt/1","id":"ID","sequence":3,"kind":"click","tab_id":"t1","snapshot_id":"s2","ref":"e5","authority":"public",` +
			`"invocation":"started","outcome":"browser_completed","effect":"navigated","error_code":"expectation_failed","retry":"do_not_retry"}`: receipt,
		`{"schema":"leanbrowser-plan/1","authority":"local","steps":[]}`:                           NewPlan("local"),
		`{"kind":"navigate","effects":["request"],"repeat_safe":false,"policy":{"allowed":false}}`: PlannedStep{Kind: "navigate", Effects: []string{"request"}, Policy: &Verdict{}},
	} {
		if got, err := json.Marshal(value); err != nil || string(got) != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}
