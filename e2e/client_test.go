package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The revision that hosts ask for by default, and the one with no handshake.
const (
	olderRevision     = "2025-11-25"
	statelessRevision = "2026-07-28"
)

// object is a JSON object.
type object = map[string]any

// mcpClient is the official SDK, connected to the binary.
type mcpClient struct {
	t       testing.TB
	session *sdk.ClientSession
	// close ends the server, which must exit with 0, and returns its standard error.
	close func() string
	// transcript is the text of every reply so far.
	transcript strings.Builder
}

// startMCP starts a server with the flags in a sandbox of its own. It ends with the test.
func startMCP(t testing.TB, flags ...string) *mcpClient {
	t.Helper()
	return newSandbox(t).mcp(olderRevision, flags...)
}

func (s *sandbox) mcp(revision string, flags ...string) *mcpClient {
	s.t.Helper()
	return s.mcpWith(nil, revision, flags...)
}

func (s *sandbox) mcpWith(options *sdk.ClientOptions, revision string, flags ...string) *mcpClient {
	t := s.t
	t.Helper()
	var stderr bytes.Buffer
	cmd := s.command(context.Background(), must(serverBinary()).in(t), append([]string{"mcp"}, flags...)...)
	cmd.Stderr = &stderr
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "e2e", Version: "1"}, options).
		Connect(ctx, &sdk.CommandTransport{Command: cmd, TerminateDuration: patience}, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatalf("connecting: %v\n%s", err, &stderr)
	}
	c := &mcpClient{t: t, session: session, close: sync.OnceValue(func() string {
		if err := session.Close(); err != nil {
			t.Errorf("the server ended badly: %v\n%s", err, &stderr)
		}
		return stderr.String()
	})}
	t.Cleanup(func() { c.close() })
	return c
}

// toolReply is what a model is shown of a call.
type toolReply struct {
	text    string
	isError bool
	images  []*sdk.ImageContent
}

// call uses a tool. Its arguments are an object, JSON text, or nil.
func (c *mcpClient) call(tool string, arguments any) toolReply {
	c.t.Helper()
	if text, ok := arguments.(string); ok {
		arguments = json.RawMessage(text)
	}
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	result, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	if result.StructuredContent != nil {
		c.t.Errorf("%s sent structuredContent, beside which hosts drop the text", tool)
	}
	reply := toolReply{isError: result.IsError}
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			reply.text += content.Text
		case *sdk.ImageContent:
			reply.images = append(reply.images, content)
		default:
			c.t.Errorf("%s sent a %T", tool, content)
		}
	}
	c.transcript.WriteString(reply.text + "\n")
	return reply
}

// ok returns the text of a call that must succeed.
func (c *mcpClient) ok(tool string, arguments any) string {
	c.t.Helper()
	reply := c.call(tool, arguments)
	if reply.isError {
		c.t.Fatalf("%s %v failed:\n%s", tool, arguments, reply.text)
	}
	return reply.text
}

// fails returns the text of a call that must fail with a code.
func (c *mcpClient) fails(code, tool string, arguments any) string {
	c.t.Helper()
	reply := c.call(tool, arguments)
	if !reply.isError || !strings.HasPrefix(reply.text, "error "+code) {
		c.t.Fatalf("%s %v: want the error %s, got (isError %t):\n%s", tool, arguments, code, reply.isError, reply.text)
	}
	return reply.text
}

// capture returns the group of a pattern's last match in text.
func capture(t testing.TB, text, pattern string) string {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
	if matches == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return matches[len(matches)-1][1]
}

// snapshotIn returns the newest snapshot id of a reply.
func snapshotIn(t testing.TB, text string) string {
	t.Helper()
	return capture(t, text, `(?m)^(s\d+) t\d+`)
}

// refIn returns the ref of the control whose text starts so, as in "button Buy".
func refIn(t testing.TB, text, control string) string {
	t.Helper()
	return capture(t, text, `\[(e\d+) `+regexp.QuoteMeta(control))
}
