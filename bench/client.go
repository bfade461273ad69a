package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// client is an MCP host's side of a stdio server. It uses no SDK, so that no
// schema check or other work of the host's is timed.
type client struct {
	*child
	tools        []tool
	instructions string
	// ready is the time from the process's start to the end of tools/list.
	ready time.Duration
}

// tool holds the fields that a host passes on to its model.
type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

func connect(ctx context.Context, cmd *exec.Cmd) (*client, error) {
	began := time.Now()
	child, err := startChild(cmd, '\n', func(in, out *os.File) { cmd.Stdin, cmd.Stdout = in, out })
	if err != nil {
		return nil, err
	}
	c := &client{child: child}
	if err := c.handshake(ctx); err != nil {
		c.close()
		return nil, err
	}
	c.ready = time.Since(began)
	return c, nil
}

func (c *client) handshake(ctx context.Context) error {
	var info struct{ Instructions string }
	hello := object{"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	if err := c.request(ctx, rpc("initialize", hello), &info); err != nil {
		return err
	}
	c.instructions = info.Instructions
	if err := c.send(rpc("notifications/initialized", object{})); err != nil {
		return err
	}
	for params := (object{}); ; {
		var page struct {
			Tools      []tool
			NextCursor string
		}
		if err := c.request(ctx, rpc("tools/list", params), &page); err != nil {
			return err
		}
		c.tools = append(c.tools, page.Tools...)
		if page.NextCursor == "" {
			return nil
		}
		params = object{"cursor": page.NextCursor}
	}
}

func rpc(method string, params object) object {
	return object{"jsonrpc": "2.0", "method": method, "params": params}
}

// call returns a tool's text. A failure is an error, lest it count as a quick and short reply.
func (c *client) call(ctx context.Context, name string, arguments object) (string, error) {
	var result struct {
		Content []struct{ Type, Text string }
		IsError bool
	}
	if err := c.request(ctx, rpc("tools/call", object{"name": name, "arguments": arguments}), &result); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	var parts []string
	for _, part := range result.Content {
		if part.Type == "text" {
			parts = append(parts, part.Text)
		}
	}
	text := strings.Join(parts, "\n")
	if result.IsError {
		return "", fmt.Errorf("%s failed: %.400s", name, text)
	}
	return text, nil
}

// definitions is what a model is given before its first call.
func (c *client) definitions() (string, error) {
	// A round through plain values undoes each server's own escapes and spacing.
	data, err := json.Marshal(c.tools)
	if err != nil {
		return "", err
	}
	var plain any
	if err := json.Unmarshal(data, &plain); err != nil {
		return "", err
	}
	text, err := compactJSON(plain)
	return text + "\n" + c.instructions, err
}
