package cli

import (
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

func stepLine(index, total int, step flow.StepRun) string {
	line := fmt.Sprintf("%d/%d %s", index+1, total, step.Step)
	if step.Status != "" {
		line += fmt.Sprintf(": %s, %s", step.Status, seconds(step.MS))
	}
	return line
}

func seconds(ms int64) string { return fmt.Sprintf("%.1f s", float64(ms)/1000) }

func failureLine(run *flow.Run) string {
	if run.Error == nil || run.Error.Step == nil {
		return "the run did not end"
	}
	return fmt.Sprintf("%s at step %d, %s", run.Error.Code, *run.Error.Step+1, run.Error.Message)
}

// runContent is what the flow's observe and extract steps read.
func runContent(run *flow.Run) (text string) {
	for _, step := range run.Steps {
		if step.Content != "" {
			text += strings.TrimRight(step.Content, "\n") + "\n"
		}
	}
	return text
}

func runReport(run *flow.Run) string {
	return fmt.Sprintf("%s %s: %s in %s (run %s)\n", snapshot.Clean(run.Flow), run.Status, run.Progress(), seconds(run.MS), run.ID) + runDetails(run)
}

// runDetails are the indented lines under a run's own.
func runDetails(run *flow.Run) string {
	var lines []string
	for i, step := range run.Steps {
		if step.Healed != "" {
			lines = append(lines, fmt.Sprintf("healed step %d, %s: %s", i+1, step.Step, step.Healed))
		}
		for _, notice := range step.Noteworthy() {
			lines = append(lines, fmt.Sprintf("step %d, %s: %s", i+1, notice.Kind, notice.Text))
		}
	}
	if run.Error != nil {
		lines = append(lines, failureLine(run))
	}
	var text strings.Builder
	for _, line := range append(lines, run.Remarks()...) {
		text.WriteString("  " + line + "\n")
	}
	return text.String()
}

func noCounts() map[string]int {
	return map[string]int{flow.Passed: 0, flow.Failed: 0, flow.Unknown: 0, flow.NotRun: 0}
}

// tally words the counts of some rows or flows.
func tally(counts map[string]int, total int, noun string) string {
	var parts []string
	for _, status := range []string{flow.Passed, flow.Failed, flow.Unknown, flow.NotRun} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", strings.ReplaceAll(status, "_", " ")))
		}
	}
	return figures.Counted(total, noun) + ": " + strings.Join(parts, ", ")
}
