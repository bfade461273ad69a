package debug

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Report is what the audit command prints.
type Report struct {
	*browser.Audit
	TracePath  string                    `json:"trace_path,omitempty"`
	Lighthouse *browser.LighthouseReport `json:"lighthouse,omitempty"`
}

// rating judges a measure by the thresholds that web.dev and Lighthouse give for it.
func rating(value, good, poor float64) string {
	switch {
	case value <= good:
		return "good"
	case value <= poor:
		return "needs improvement"
	}
	return "poor"
}

// String is the report for a person.
func (r Report) String() string {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
	}
	timed := func(name string, ms *float64, good, poor float64, remark string) {
		switch {
		case ms == nil:
			line("%-16s  %8s", name, "none")
		case good == 0:
			line("%-16s  %5.0f ms", name, *ms)
		default:
			line("%-16s  %5.0f ms  %-17s  %s", name, *ms, rating(*ms, good, poor), remark)
		}
	}
	v := r.Vitals
	line("%s  %d  %s\n", r.URL, r.Status, snapshot.Quote(r.Title))
	timed("TTFB", v.TTFB, 800, 1800, "")
	timed("FCP", v.FCP, 1800, 3000, "")
	timed("LCP", v.LCP, 2500, 4000, fold.Spaces(v.LCPElement))
	line("%-16s  %8.3f  %s", "CLS", v.CLS, rating(v.CLS, 0.1, 0.25))
	timed("TBT", &v.TBT, 200, 600, "")
	timed("DOMContentLoaded", v.DOMContentLoaded, 0, 0, "")
	timed("load", v.Load, 0, 0, "")
	line("\n%s, %s, %d failed; %s", figures.Counted(r.Requests, "request"), figures.Bytes(r.Bytes), r.Failed, figures.Counted(r.Errors, "console error"))
	for i, requests := range [][]browser.NetworkRequest{r.Slowest, r.Heaviest} {
		line("\n%s", []string{"Slowest", "Heaviest"}[i])
		for _, request := range requests {
			status := fmt.Sprint(request.Status)
			if request.Status == 0 {
				status = "-"
			}
			line("  %5d ms  %8s  %3s  %-10s  %s", request.DurationMS, figures.Bytes(request.Bytes), status, request.Type, request.URL)
		}
	}
	if r.TracePath != "" {
		line("\nTrace: %s", r.TracePath)
	}
	if l := r.Lighthouse; l != nil {
		line("\nLighthouse %s", l.Version)
		for _, category := range slices.Sorted(maps.Keys(l.Scores)) {
			if score := l.Scores[category]; score != nil {
				line("  %-14s  %3d", category, *score)
			} else {
				line("  %-14s  not scored", category)
			}
		}
		for _, title := range l.Failing {
			line("  failing: %s", title)
		}
		for _, warning := range l.Warnings {
			line("  warning: %s", warning)
		}
	}
	return out.String()
}
