package mcp

import (
	"context"
	"encoding/base64"
	"slices"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/internal/person"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

func (d *door) newServer(b *browser.Browser, table []tools.Tool) *server.MCPServer {
	place := func(tool protocol.Tool) int {
		return slices.IndexFunc(table, func(t tools.Tool) bool { return t.Name == tool.Name })
	}
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(_ context.Context, _ any, request *protocol.InitializeRequest, result *protocol.InitializeResult) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.greeted = client{request.Params.ClientInfo.Name, result.ProtocolVersion, request.Params.Capabilities.Elicitation}
	})
	s := server.NewMCPServer("leanbrowser", version.String(), server.WithToolCapabilities(false), server.WithInstructions(tools.Instructions), server.WithHooks(hooks),
		// The table's order is the one to read the tools in; mcp-go would sort them by name.
		server.WithToolFilter(func(_ context.Context, listed []protocol.Tool) []protocol.Tool {
			return slices.SortedFunc(slices.Values(listed), func(a, b protocol.Tool) int { return place(a) - place(b) })
		}))
	for _, tool := range table {
		definition := protocol.NewToolWithRawSchema(tool.Name, tool.Description, tool.Schema())
		definition.Annotations = protocol.ToolAnnotation{ReadOnlyHint: &tool.ReadOnly, DestructiveHint: &tool.Destructive, IdempotentHint: &tool.Idempotent, OpenWorldHint: &tool.OpenWorld}
		s.AddTool(definition, func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
			var answer *protocol.CallToolResult
			ctx = person.WithHost(ctx, d.elicitations.host(ctx, d.client(), request.Params.MultiRoundTripParams, &answer))
			tool.Serve(ctx, tools.Env{Browser: b, ForModel: true}, request.Params.RawArguments, func(result any, failure *code.Error) int {
				if answer != nil {
					// The question is the result, and no model reads it.
					return 0
				}
				text := reply.Text(result, failure)
				size := len(text)
				// Content only: beside structuredContent, hosts drop the text.
				answer = &protocol.CallToolResult{IsError: failure != nil, Content: []protocol.Content{protocol.NewTextContent(text)}}
				for _, shot := range reply.Pictures(result) {
					picture := base64.StdEncoding.EncodeToString(shot.Data)
					size += len(picture)
					answer.Content = append(answer.Content, protocol.NewImageContent(picture, shot.MIMEType))
				}
				return size
			})
			return answer, nil
		})
	}
	return s
}
