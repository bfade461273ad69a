package search

import (
	"context"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

// Tool is browser_search.
func (c *Client) Tool() tools.Tool {
	return tools.Define(tools.Tool{
		Name: "browser_search", Group: tools.Search, ReadOnly: true, Idempotent: true, OpenWorld: true,
		Description: "Search the web and get titles, URLs and snippets. It opens no page.",
		Params: []tools.Param{{Name: "query", Required: true}, {Name: "max_results", About: "8 by default"}, {Name: "page"},
			{Name: "language", About: "en, de-CH"}, {Name: "time_range", Enum: []string{"day", "week", "month", "year"}}, {Name: "categories", About: "news, it, science"}},
	}, func(ctx context.Context, env tools.Env, r Request) (*Results, error) {
		order.Signal(ctx)
		return c.Search(ctx, r, env.Browser.Redact)
	})
}

// Word adds nothing to the error of a search whose engines failed.
func (r *Results) Word(reply *reply.Builder) {
	if r.enginesFailed() {
		return
	}
	if text := r.String(); text != "" {
		reply.Untrusted(text)
	}
	for _, note := range r.Notes() {
		reply.Line("%s", note)
	}
}

// Notes are our own remarks on a search that succeeded, a line each.
func (r *Results) Notes() (notes []string) {
	if len(r.Results)+len(r.Answers) == 0 {
		notes = append(notes, "no results, and no engine failed; try other words")
	}
	if len(r.FailedEngines) > 0 {
		notes = append(notes, "incomplete, as engines failed: "+r.failures())
	}
	if r.Omitted > 0 {
		notes = append(notes, fmt.Sprintf("%d more on this page were left out, for max_results or for room", r.Omitted))
	}
	return notes
}
