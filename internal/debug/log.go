package debug

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type inspection browser.Inspection

func (found *inspection) Word(r *reply.Builder) {
	var earlier, current []string
	add := func(line string, earlierPage bool) {
		if earlierPage {
			earlier = append(earlier, "earlier page: "+line)
		} else {
			current = append(current, line)
		}
	}
	for _, m := range found.Messages {
		// A message stays on its line, so it cannot pass for a request.
		line := m.Level + " " + fold.Spaces(strings.ReplaceAll(m.Text, "\n", " | "))
		line += placeOf(m)
		if m.Count > 1 {
			line += fmt.Sprintf(" (%d times)", m.Count)
		}
		add(line, m.EarlierPage)
	}
	for _, request := range found.Requests {
		add(requestLine(request), request.EarlierPage)
	}
	lines := slices.Concat(earlier, current)
	if r.Line("%s: %s", found.TabID, counted(browser.EntryCounts{Messages: len(found.Messages), Requests: len(found.Requests)})); lines != nil {
		r.Untrusted(strings.Join(lines, "\n"))
	}
	if found.Omitted != (browser.EntryCounts{}) {
		r.Line("limit: %s more matched; ask with all, and a query or a higher limit", counted(found.Omitted))
	}
	if found.Dropped != (browser.EntryCounts{}) {
		r.Line("limit: %s were dropped unseen", counted(found.Dropped))
	}
	if found.HARPath != "" {
		r.Line("har: %s", snapshot.Escape(found.HARPath))
	}
}

// placeOf says where an error or a warning arose, unless its text does.
func placeOf(m browser.ConsoleMessage) string {
	switch {
	case m.URL == "" || (m.Level != "error" && m.Level != "warning") || strings.Contains(m.Text, cmp.Or(m.Original, m.URL)):
		return ""
	case m.Original != "":
		return " (" + fold.Spaces(m.Original) + ")"
	}
	return fmt.Sprintf(" (%s:%d)", m.URL, m.Line)
}

func counted(n browser.EntryCounts) string {
	return figures.Counted(n.Messages, "message") + ", " + figures.Counted(n.Requests, "request")
}

func requestLine(r browser.NetworkRequest) string {
	line := r.Method + " " + r.URL + " " + r.Type
	switch {
	case r.Pending:
		line += " pending"
	case r.Cached:
		line += fmt.Sprintf(" %d cached", r.Status)
	case r.Status != 0:
		line += fmt.Sprintf(" %d %s %d ms", r.Status, figures.Bytes(r.Bytes), r.DurationMS)
	}
	if r.Error != "" {
		line += " failed: " + r.Error
	}
	if r.Payload != "" {
		line += "\n  sent " + r.Payload
	}
	if r.Reply != "" {
		line += "\n  got " + r.Reply
	}
	return line
}
