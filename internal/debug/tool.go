// Package debug words what the browser finds out about a page: the tool browser_inspect for a model, and an audit for a person.
package debug

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Tool is browser_inspect.
func Tool() tools.Tool {
	return tools.Define(tools.Tool{
		Name: "browser_inspect", Group: tools.Debug, ReadOnly: true,
		Description: "A tab's console messages, uncaught errors and requests since the last look, redacted. " +
			"Or by kind: styles (of name, css or ref, with the winning rules; query: properties), layout (overflow, cut off, covered), a11y, storage, value (query: read-only JavaScript).",
		Params: []tools.Param{
			{Name: "kind", Enum: []string{"errors", "console", "requests", "styles", "layout", "a11y", "storage", "value"}, About: "errors includes failed requests; default: everything"},
			{Name: "query", About: "words that an entry must hold"}, {Name: "limit"},
			{Name: "body", About: "with payloads and replies"},
			{Name: "all", About: "also what was seen before"}, {Name: "har", About: "also save the requests as a HAR file"}, {Name: "tab_id"},
			{Name: "name"}, {Name: "css"}, {Name: "ref"}, {Name: "role", Unlisted: true}, {Name: "near", Unlisted: true}, {Name: "nth", Unlisted: true},
		},
	}, func(ctx context.Context, env tools.Env, r request) (any, error) {
		return inspect(ctx, env.Browser, r)
	})
}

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
