package tools

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// openRequest is for one page or for several.
type openRequest struct {
	browser.OpenRequest
	URLs      []string `json:"urls,omitempty"`
	MaxChars  int      `json:"max_chars,omitempty"`
	TimeoutMS int      `json:"timeout_ms,omitempty"`
}

func open(ctx context.Context, env Env, r openRequest) (any, error) {
	switch {
	case r.URL == "" && r.URLs == nil:
		return nil, code.Invalid("url is missing")
	case r.URL != "" && len(r.URLs) > 0:
		return nil, code.Invalid("give url or urls, not both")
	case r.URL == "":
		return env.Browser.OpenAll(ctx, browser.OpenAllRequest{URLs: r.URLs, As: r.As, TabID: r.TabID, Query: r.Query, MaxChars: r.MaxChars, TimeoutMS: r.TimeoutMS})
	case r.MaxChars != 0 || r.TimeoutMS != 0:
		return nil, code.Invalid("max_chars and timeout_ms go only with urls; for one url, browser_observe takes the first and a navigate step the second")
	}
	r.StartsTask = true
	return env.Browser.Open(ctx, r.OpenRequest)
}
