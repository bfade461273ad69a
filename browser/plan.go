package browser

import (
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Plan tells what steps could do and what policy says of them. It starts no
// browser, resolves no name, and repeats no text that would be typed.
func (b *Browser) Plan(steps []Step) (*receipts.Plan, error) {
	steps, failure := b.checkSteps(steps)
	if failure != nil {
		return nil, failure
	}
	plan := receipts.NewPlan(string(b.policy.Authority()))
	for _, step := range steps {
		k := step.kind()
		planned := receipts.PlannedStep{Kind: k.Name, Effects: append([]string{}, strings.Fields(k.Effects)...), RepeatSafe: k.RepeatSafe}
		if judge := handlers[k.Name].plan; judge != nil {
			judge(b, step, &planned)
		}
		plan.Steps = append(plan.Steps, planned)
	}
	return plan, nil
}

func (b *Browser) verdict(err error) *receipts.Verdict {
	if err == nil {
		return &receipts.Verdict{Allowed: true}
	}
	refusal := b.explain(err)
	return &receipts.Verdict{Code: refusal.Code, Reason: refusal.Message}
}
