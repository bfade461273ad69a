package debug

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// fenced adds what a page says, an entry to a line so that none can pass for another.
func fenced(r *reply.Builder, lines []string) {
	for i, line := range lines {
		lines[i] = fold.Spaces(line)
	}
	if len(lines) > 0 {
		r.Untrusted(strings.Join(lines, "\n"))
	}
}

func element(selector, text string) string {
	if text == "" {
		return selector
	}
	return selector + " " + snapshot.Quote(text)
}

type faults browser.Faults

func (found *faults) Word(r *reply.Builder) {
	var lines, omitted []string
	total := 0
	for _, f := range found.Faults {
		line := fmt.Sprintf("%s: %s: %s", f.Rule, element(f.Element, f.Text), f.Problem)
		if f.Count > 1 {
			line += fmt.Sprintf(" (%d alike)", f.Count)
		}
		if f.Frame != "" {
			line += " (in the frame " + f.Frame + ")"
		}
		lines, total = append(lines, line), total+f.Count
	}
	for _, rule := range slices.Sorted(maps.Keys(found.Omitted)) {
		omitted, total = append(omitted, fmt.Sprintf("%d %s", found.Omitted[rule], rule)), total+found.Omitted[rule]
	}
	widths := ""
	if found.ScreenWidth > 0 {
		widths = fmt.Sprintf("; the page is %dpx wide on a screen of %dpx", found.PageWidth, found.ScreenWidth)
	}
	r.Line("%s: %s%s", found.TabID, figures.Counted(total, "fault"), widths)
	if fenced(r, lines); omitted != nil {
		r.Line("limit: not shown: %s; ask with a query or a higher limit", strings.Join(omitted, ", "))
	}
	if found.Truncated {
		r.Line("limit: some of the page was not checked: it is too large, or a frame does not answer")
	}
}

type styles browser.Styles

func (found *styles) Word(r *reply.Builder) {
	state, lines := "shown", found.lines("")
	if found.Hidden {
		state = "hidden"
	}
	if found.HiddenBy != nil {
		lines = append(lines, (*styles)(found.HiddenBy).lines("hidden by its ancestor ")...)
	}
	r.Line("%s: %s, %.0fx%.0f at %.0f,%.0f", found.TabID, state, found.Box[2], found.Box[3], found.Box[0], found.Box[1])
	fenced(r, lines)
}

func (found *styles) lines(lead string) []string {
	lines := []string{lead + element(found.Element, found.Text)}
	for _, p := range found.Properties {
		computed := p.Name + ": " + p.Value
		var rules []string
		for _, rule := range p.Rules {
			if origin := ruleOrigin(rule, computed); !slices.Contains(rules, origin) {
				rules = append(rules, origin)
			}
		}
		if rules == nil {
			rules = []string{"set by no rule"}
		}
		lines = append(lines, computed+" | "+strings.Join(rules, " | "))
	}
	return lines
}

func ruleOrigin(rule browser.StyleRule, computed string) string {
	if rule.Default {
		return "the browser's default"
	}
	origin := "from " + rule.Selector
	if rule.Inherited {
		origin = "inherited " + origin
	}
	if rule.Declaration != computed {
		origin = rule.Declaration + " " + origin
	}
	if rule.URL != "" {
		origin += strings.TrimSuffix(fmt.Sprintf(" at %s:%d", rule.URL, rule.Line), ":0")
	}
	return origin
}

type storedData browser.StoredData

func (found *storedData) Word(r *reply.Builder) {
	var lines []string
	for _, entry := range found.Entries {
		line := entry.Area + " " + entry.Name
		if entry.Bytes > 0 {
			line += " = " + entry.Value
		}
		if strings.HasSuffix(entry.Value, "…") {
			line += " (" + figures.Bytes(int64(entry.Bytes)) + ")"
		}
		lines = append(lines, strings.TrimSuffix(line+"; "+entry.Attributes, "; "))
	}
	r.Line("%s: %s stored", found.TabID, figures.Counted(len(lines)+found.Omitted, "item"))
	if fenced(r, lines); found.Omitted > 0 {
		r.Line("limit: %d not shown; ask with a query or a higher limit", found.Omitted)
	}
	if found.NamesOnly && lines != nil {
		r.Line("hint: values are hidden under --redact strict, and in a cookie jar that holds a person's login or secret")
	}
}

type value browser.Value

func (found *value) Word(r *reply.Builder) {
	r.Line("%s: value", found.TabID)
	if r.Untrusted(string(found.JSON)); found.Truncated {
		r.Line("limit: parts are cut or only counted; ask for a field or a slice")
	}
}
