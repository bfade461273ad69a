package flow

import (
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func TestWhatMayHaveHappenedIsUnknown(t *testing.T) {
	step := func(kind string, outcome receipts.Outcome, notice string) StepRun {
		return StepRun{Receipt: &receipts.Receipt{Kind: kind, Outcome: outcome}, Notices: []browser.Notice{{Kind: notice}}}
	}
	vainWait := step("wait", receipts.Rejected, "")
	for name, c := range map[string]struct {
		steps      []StepRun
		code, want string
	}{
		"refused":                     {[]StepRun{step("click", receipts.Rejected, "")}, "not_found", Failed},
		"done, and its check failed":  {[]StepRun{step("click", receipts.Completed, "")}, code.ExpectationFailed, Failed},
		"sent, with no answer":        {[]StepRun{step("click", receipts.Unknown, "")}, "timeout", Unknown},
		"checked while still loading": {[]StepRun{step("click", receipts.Completed, "loading")}, code.ExpectationFailed, Unknown},
		"a crash during the check":    {[]StepRun{step("click", receipts.Completed, "")}, "browser_crashed", Unknown},
		"a wait for a slow save":      {[]StepRun{step("click", receipts.Completed, "loading"), vainWait}, "timeout", Unknown},
		"a wait on a slow page":       {[]StepRun{step("navigate", receipts.Completed, "loading"), vainWait}, "timeout", Failed},
	} {
		if got := statusOf(c.steps, code.Fail(c.code, ""), false); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
