package journal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// shownRows is how much of a long list a person is shown.
const shownRows = 15

// String is the report for a person.
func (s *Stats) String() string {
	var b strings.Builder
	if s.Calls == 0 {
		b.WriteString("The journal has no calls for that time. They are recorded as an agent or a script browses, unless --no-journal is set.\n")
	} else {
		const minute = "2006-01-02 15:04"
		fmt.Fprintf(&b, "%s from %s to %s; %s.\n", figures.Counted(s.Calls, "call"), s.From.Local().Format(minute), s.To.Local().Format(minute), s.success())
		fmt.Fprintf(&b, "They took %s. The agent wrote about %s tokens of arguments, and read about %s of replies.\n",
			figures.Millis(s.Spent.MS), figures.Count(s.Spent.TokensWritten), figures.Count(s.Spent.TokensRead))
		fmt.Fprintf(&b, "%s: %s of unknown outcome, %s healed, %s of %s missed their expect.\n", figures.Counted(s.Steps, "step"),
			figures.Count(s.Unknown), figures.Count(s.Healed), figures.Count(s.ExpectMissed), figures.Count(s.ExpectChecked))
	}
	for _, warning := range s.Warnings() {
		b.WriteString(warning + "\n")
	}
	if s.Calls == 0 {
		return b.String()
	}
	const spentHeads = "\tCALLS\tTIME\tTOKENS WRITTEN\tREAD"
	const heads = spentHeads + "\tSUCCESS\tMEDIAN TIME\tP90 TIME\tMEDIAN SIZE\tP90 SIZE"
	table(&b, "TOOL"+heads, s.ByTool, func(r ToolTotals) []string { return r.cells(r.Tool) })
	table(&b, "SITE"+heads, s.BySite, func(r SiteTotals) []string { return r.cells(r.Host) })
	table(&b, "FAILURE MODE"+spentHeads+"\tMOST ON", s.FailureModes, func(r FailureMode) []string {
		return append(r.Spent.cells(r.Mode, r.Calls), cmp.Or(r.TopHost, "-"))
	})
	table(&b, "FAILED ON"+spentHeads, s.FailedSites, func(r FailedSite) []string { return r.Spent.cells(r.Host, r.Calls) })
	table(&b, "COMPLETED, BUT MISSED EXPECT\tSTEPS\tON", s.MissedExpect, func(r Miss) []string {
		return []string{r.Kind, figures.Count(r.Steps), cmp.Or(r.Host, "-")}
	})
	if len(s.Advice) == 0 {
		b.WriteString("\nNo change would save as much as a call.\n")
	} else {
		b.WriteString("\nWhat would save most:\n")
	}
	for i, advice := range s.Advice {
		fmt.Fprintf(&b, "%d. %s\n   %s\n   Saves up to %s.\n", i+1, advice.Finding, advice.Change, advice.saving())
	}
	return b.String()
}

// Warnings tell what the figures leave out.
func (s *Stats) Warnings() []string {
	warnings := []string{}
	if s.SkippedLines > 0 {
		warnings = append(warnings, fmt.Sprintf("Left out: %s.", figures.Counted(s.SkippedLines, "torn or damaged line")))
	}
	if s.NewerLines > 0 {
		warnings = append(warnings, fmt.Sprintf("Left out: %s from a newer leanbrowser-mcp; update to count them.", figures.Counted(s.NewerLines, "line")))
	}
	return warnings
}

func (t Totals) success() string {
	switch t.Stopped {
	case 0:
		return figures.Percent(t.SuccessRate) + " succeeded"
	case t.Calls:
		return "all stopped"
	}
	return fmt.Sprintf("%s stopped, and %s of the others succeeded", figures.Count(t.Stopped), figures.Percent(t.SuccessRate))
}

func table[Row any](b *strings.Builder, heads string, list []Row, cells func(Row) []string) {
	if len(list) == 0 {
		return
	}
	rows := [][]string{{heads}}
	for _, row := range list[:min(len(list), shownRows)] {
		rows = append(rows, cells(row))
	}
	b.WriteString("\n" + figures.Table(rows))
	if len(list) > shownRows {
		fmt.Fprintf(b, "and %s more, which --json lists\n", figures.Count(len(list)-shownRows))
	}
}

func (t Totals) cells(name string) []string {
	sizes := "-\t-"
	if t.BytesOut.Total > 0 {
		sizes = figures.Bytes(t.BytesOut.Median) + "\t" + figures.Bytes(t.BytesOut.P90)
	}
	success := "-"
	if t.Stopped < t.Calls {
		success = figures.Percent(t.SuccessRate)
	}
	return append(t.Spent.cells(name, t.Calls), success, figures.Millis(t.DurationMS.Median), figures.Millis(t.DurationMS.P90), sizes)
}

func (s Spent) cells(name string, calls int) []string {
	return []string{name, figures.Count(calls), figures.Millis(s.MS), figures.Count(s.TokensWritten), figures.Count(s.TokensRead)}
}

func (a Advice) saving() string {
	var parts []string
	if a.SavesCalls > 0 {
		parts = append(parts, figures.Counted(a.SavesCalls, "call"))
	}
	if a.SavesBytes > 0 {
		parts = append(parts, figures.Bytes(a.SavesBytes)+" of replies")
	}
	if a.SavesMS > 0 {
		parts = append(parts, figures.Millis(a.SavesMS))
	}
	return strings.Join(parts, ", ")
}
