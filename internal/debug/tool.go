// Package debug words what the browser finds out about a page: the tool browser_inspect for a model, and an audit for a person.
package debug

import (
	"context"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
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

// request is the arguments of browser_inspect.
type request struct {
	browser.InspectRequest
	target
}

// target is the element that the kind styles tells of.
type target struct {
	Ref  string `json:"ref,omitempty"`
	Name string `json:"name,omitempty"`
	Role string `json:"role,omitempty"`
	Near string `json:"near,omitempty"`
	CSS  string `json:"css,omitempty"`
	Nth  int    `json:"nth,omitempty"`
}

// inspect gives each kind to its method.
func inspect(ctx context.Context, b *browser.Browser, r request) (any, error) {
	if r.target != (target{}) && r.Kind != "styles" {
		return nil, code.Invalid("only kind styles takes a target; query narrows the others")
	}
	if (r.HAR || r.Body) && !slices.Contains([]string{"", "errors", "console", "requests"}, r.Kind) {
		return nil, code.Invalid("body and har go with kind requests")
	}
	list := browser.ListRequest{TabID: r.TabID, Query: r.Query, Limit: r.Limit}
	switch r.Kind {
	case "styles":
		found, err := b.Styles(ctx, browser.StylesRequest{TabID: r.TabID, Ref: r.Ref, Name: r.Name, Role: r.Role, Near: r.Near, CSS: r.CSS, Nth: r.Nth, Query: r.Query})
		return (*styles)(found), err
	case "layout":
		found, err := b.Layout(ctx, list)
		return (*faults)(found), err
	case "a11y":
		found, err := b.Accessibility(ctx, list)
		return (*faults)(found), err
	case "storage":
		found, err := b.StoredData(ctx, list)
		return (*storedData)(found), err
	case "value":
		found, err := b.Value(ctx, browser.ValueRequest{TabID: r.TabID, Expression: r.Query})
		return (*value)(found), err
	}
	found, err := b.Inspect(ctx, r.InspectRequest)
	return (*inspection)(found), err
}
