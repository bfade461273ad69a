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
		k, _ := kindNamed(step.Kind)
		planned := receipts.PlannedStep{Kind: k.name, Effects: append([]string{}, strings.Fields(k.effects)...), RepeatSafe: k.repeatSafe}
		switch k.name {
		case "navigate", "new_tab":
			url, err := b.policy.CheckURL(step.URL)
			planned.Policy = b.verdict(err)
			planned.Policy.URL = b.safeURL(url)
		case "screenshot":
			if step.Save != "" {
				planned.Effects, planned.RepeatSafe, planned.Policy = []string{"download"}, false, b.verdict(b.maySave(step.Save))
			}
		case "upload":
			_, err := b.uploadsOf(step.Files)
			planned.Policy = b.verdict(err)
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
