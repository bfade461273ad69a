// Package mcp serves a browser to an agent as a stdio MCP server.
package mcp

import (
	"context"
	"io"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/mcp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// Serve answers the requests on in with the core's tools until in ends, when it finishes
// the calls that it has read, or until ctx does. It leaves the browser open.
func Serve(ctx context.Context, b *browser.Browser, in io.Reader, out io.Writer) error {
	return mcp.Serve(ctx, b, tools.Select(tools.Core(), nil), in, out)
}
