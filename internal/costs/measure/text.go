package measure

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// String is the report for a person.
func (r *Report) String() string {
	var b strings.Builder
	steps := r.Main.Steps + r.Runner.Steps
	fmt.Fprintf(&b, "%s in %s.\n", figures.Counted(steps, "browser step"), figures.Counted(r.Files, "transcript"))
	for _, warning := range r.Warnings() {
		b.WriteString(warning + "\n")
	}
	if steps == 0 {
		fmt.Fprintf(&b, "A step is a call of Claude Code's model that used one of these servers: %s.\n--dir reads another folder, and an earlier --since a longer time.\n", strings.Join(servers, ", "))
		return b.String()
	}
	b.WriteString("\n" + figures.Table([][]string{{"CONTEXT TOKENS", "STEPS", "MEDIAN", "P90", "TOTAL", "REREAD"}, r.Main.cells("main"), r.Runner.cells("runner (subagents)")}))
	if r.Ratio == nil {
		fmt.Fprintf(&b, "Comparing the two takes %d steps of each.\n", minSteps)
	} else {
		fmt.Fprintf(&b, "The median step reads %.1f times as much in the main conversation as in a runner.\n", *r.Ratio)
	}
	rows := [][]string{{"SERVER", "MODEL", "STEPS", "MEDIAN", "P90", "TOTAL", "REREAD", "DOLLARS", "A STEP", "PRICE OF"}}
	for _, p := range r.Breakdown {
		total, each := "unpriced", "-"
		if p.Dollars != nil {
			if total, each = money(*p.Dollars), money(*p.DollarsPerStep); p.UnpricedSteps > 0 {
				total += fmt.Sprintf(" + %s unpriced", figures.Count(p.UnpricedSteps))
			}
		}
		rows = append(rows, append(p.cells(p.Server+"\t"+p.Model), total, each, cmp.Or(p.PriceAsOf, "-")))
	}
	b.WriteString("\n" + figures.Table(rows) + "\n")
	if r.UnpricedSteps < steps {
		fmt.Fprintf(&b, "%s for %s, by the price list of %s.\n", money(r.Dollars), figures.Counted(steps-r.UnpricedSteps, "step"), r.PricesAsOf)
	}
	return b.String()
}

// Warnings tell what the figures leave out.
func (r *Report) Warnings() []string {
	warnings := []string{}
	if r.SkippedLines+r.UnreadableFiles > 0 {
		warnings = append(warnings, fmt.Sprintf("Left out: %s and %s.", figures.Counted(r.SkippedLines, "damaged line"), figures.Counted(r.UnreadableFiles, "unreadable file")))
	}
	if r.UndatedSteps > 0 {
		warnings = append(warnings, fmt.Sprintf("With no time, and so left out of any period: %s.", figures.Counted(r.UndatedSteps, "step")))
	}
	if r.UnpricedSteps > 0 {
		warnings = append(warnings, fmt.Sprintf("Unpriced, not free: %s. Save what 'measure --show-prices' prints, add the model, and pass the file to --prices.", figures.Counted(r.UnpricedSteps, "step")))
	}
	return warnings
}

func (c Context) cells(name string) []string {
	if c.Steps == 0 {
		return []string{name, "0", "-", "-", "-", "-"}
	}
	return []string{name, figures.Count(c.Steps), figures.Count(c.Median), figures.Count(c.P90), figures.Count(c.Total), figures.Percent(c.RereadShare)}
}

func money(usd float64) string {
	switch {
	case usd > 0 && usd < 0.0001:
		return "<$0.0001"
	case usd < 1:
		return fmt.Sprintf("$%.4f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
