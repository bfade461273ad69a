// Package jsonl is the door for scripts: one JSON request a line in, one reply a line out, in order.
package jsonl

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// Version is the version of the protocol.
const Version = "leanbrowser-jsonl/1"

// A browser_close that arrives interruptAfter or more into a call interrupts that call.
// One that arrives sooner is just the next line of a script, and waits its turn.
const interruptAfter = 100 * time.Millisecond

type request struct {
	id     json.RawMessage
	tool   tools.Tool
	params json.RawMessage
}

type reply struct {
	Version string          `json:"version"`
	ID      json.RawMessage `json:"id"`
	OK      bool            `json:"ok"`
	Error   *code.Error     `json:"error,omitempty"`
	Result  any             `json:"result"`
}

// Serve answers the lines of in until it ends or ctx does. It leaves the browser open.
func Serve(ctx context.Context, b *browser.Browser, table []tools.Tool, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d := &door{env: tools.Env{Browser: b}, table: table, input: lines.Read(ctx, in)}
	output := lines.NewWriter(lines.Until(ctx, out))
	for {
		line, ok := d.next(ctx)
		if !ok {
			return nil
		}
		r, failure := parse(line, table)
		answer := Reply(r.id, nil, failure)
		if failure == nil {
			answer = d.call(ctx, r)
		}
		if err := output.Write(answer); err != nil {
			return err
		}
	}
}

// Reply is the line that answers a request.
func Reply(id json.RawMessage, result any, failure *code.Error) json.RawMessage {
	if result == nil {
		result = struct{}{}
	}
	answer, err := lines.Marshal(reply{Version, id, failure == nil, failure, result})
	if err != nil {
		return Reply(id, nil, code.Fail(code.Internal, "the result could not be written: %v", err))
	}
	return answer
}

type door struct {
	env   tools.Env
	table []tools.Tool
	input <-chan lines.Line
	// ahead is a line that was read while a call ran.
	ahead *lines.Line
}

func (d *door) next(ctx context.Context) (line lines.Line, ok bool) {
	if d.ahead != nil {
		line, d.ahead = *d.ahead, nil
		return line, ctx.Err() == nil
	}
	select {
	case line, ok = <-d.input:
	case <-ctx.Done():
	}
	return line, ok
}

// call runs a request, and meanwhile watches the next line for a browser_close.
func (d *door) call(ctx context.Context, r request) (answer json.RawMessage) {
	began, done := time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		r.tool.Serve(ctx, d.env, r.params, func(result any, failure *code.Error) int {
			answer = Reply(r.id, result, failure)
			return len(answer)
		})
	}()
	select {
	case <-done:
	case line, ok := <-d.input:
		if ok {
			d.ahead = &line
			if next, bad := parse(line, d.table); bad == nil && next.tool.Name == "browser_close" && line.Arrived.Sub(began) > interruptAfter {
				d.env.Browser.Close()
			}
		}
		<-done
	}
	return answer
}

// parse reads a request. Its id is set even when the rest is refused, if it could be made out.
func parse(line lines.Line, table []tools.Tool) (request, *code.Error) {
	r := request{id: lines.ID(line.Text)}
	var fields map[string]json.RawMessage
	switch {
	case line.TooLarge:
		return r, code.Fail(code.LineTooLarge, "a line may have %d bytes at most; split the work into several requests", lines.MaxBytes)
	case !utf8.Valid(line.Text):
		// Decoding would put U+FFFD in place of each such byte, and that would be typed.
		return r, code.Fail(code.InvalidJSON, "the line is not UTF-8; save the file as UTF-8")
	case !json.Valid(line.Text):
		return r, code.Fail(code.InvalidJSON, "the line is not JSON%s; send one whole object a line", whereBroken(line.Text))
	case json.Unmarshal(line.Text, &fields) != nil || fields == nil:
		return r, code.Fail(code.InvalidRequest, `a request is an object, such as {"id":1,"method":"browser_open","params":{"url":"example.com"}}`)
	}
	var version, method string
	if given := fields["version"]; given != nil && string(given) != "null" && (json.Unmarshal(given, &version) != nil || version != Version) {
		return r, code.Fail(code.UnsupportedVersion, "version must be %q, or left out", Version)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains([]string{"id", "method", "params", "version"}, key) {
			return r, code.Fail(code.InvalidRequest, "unknown key %.40q; a request has id, method, params and version, and a tool's arguments go in params", key)
		}
	}
	if r.id == nil {
		return r, code.Fail(code.InvalidRequest, "id must be a string or a number")
	}
	if json.Unmarshal(fields["method"], &method) != nil || method == "" {
		return r, code.Fail(code.InvalidRequest, "method must be the name of a tool, such as browser_open")
	}
	var err error
	if r.tool, err = tools.Find(table, method); err != nil {
		return r, code.Fail(code.MethodNotFound, "%v", err)
	}
	r.params = fields["params"]
	return r, nil
}

// whereBroken gives the place of a syntax error, and none of the text, which may hold a password.
func whereBroken(text []byte) string {
	if syntax, ok := json.Unmarshal(text, new(any)).(*json.SyntaxError); ok { //nolint:errorlint // Unmarshal returns it bare
		return fmt.Sprintf(" (at byte %d)", syntax.Offset)
	}
	return ""
}
