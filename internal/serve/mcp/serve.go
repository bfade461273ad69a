// Package mcp is the door for agents: a stdio MCP server.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

// maxRunning is how many requests may be unanswered at once.
const maxRunning = 256

// Serve answers the requests on in until it ends, when it finishes the calls
// that it has read, or until ctx does. It leaves the browser open.
//
// It reads the lines itself, because mcp-go's stdio server runs calls in no
// order, limits no line, and cancels what is running when input ends.
func Serve(ctx context.Context, b *browser.Browser, table []tools.Tool, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	d := &door{output: lines.NewWriter(lines.Until(ctx, out)), broken: stop, running: map[string]context.CancelFunc{}}
	d.elicitations = elicitations{send: d.send, pending: map[string]func(*protocol.ElicitationResult){}}
	d.server = d.newServer(b, table)
	for input, open := lines.Read(ctx, in), true; open && ctx.Err() == nil; {
		var line lines.Line
		select {
		case line, open = <-input:
			if open {
				d.receive(ctx, line)
			}
		case <-ctx.Done():
		}
	}
	d.elicitations.endInput()
	d.requests.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.writeErr
}

type door struct {
	server       *server.MCPServer
	output       *lines.Writer
	broken       context.CancelCauseFunc
	requests     sync.WaitGroup
	elicitations elicitations

	mu       sync.Mutex
	running  map[string]context.CancelFunc
	writeErr error
	// greeted is the client of the handshake, which 2026-07-28 does not have.
	greeted client
}

func (d *door) send(message any) {
	if err := d.output.Write(message); err != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.writeErr = err
		d.broken(err)
	}
}

func (d *door) client() client {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.greeted
}

func refusal(id json.RawMessage, number int, format string, args ...any) any {
	return map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": number, "message": fmt.Sprintf(format, args...)}}
}

// receive starts a line on its way, and returns once the next one can no longer overtake it.
func (d *door) receive(ctx context.Context, line lines.Line) {
	var batch []json.RawMessage
	switch id := lines.ID(line.Text); {
	case line.TooLarge:
		d.send(refusal(id, protocol.INVALID_REQUEST, "%v", code.Fail(code.LineTooLarge, "a message may have %d bytes at most; split the work into several calls", lines.MaxBytes)))
	case !utf8.Valid(line.Text):
		d.send(refusal(id, protocol.PARSE_ERROR, "%v", code.Fail(code.InvalidJSON, "the message is not UTF-8")))
	case line.Text[0] == '[' && json.Unmarshal(line.Text, &batch) == nil:
		d.receiveBatch(ctx, batch)
	default:
		d.dispatch(ctx, line.Text, func(response any) {
			if response != nil {
				d.send(response)
			}
		})
	}
}

// head is what decides a message's way.
type head struct {
	Method protocol.MCPMethod `json:"method"`
	Params struct {
		RequestID json.RawMessage `json:"requestId"`
	} `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
}

func headOf(message []byte) (h head) {
	// What does not decode here is answered by the server.
	_ = json.Unmarshal(message, &h)
	return h
}

// dispatch calls answer once, with nil if the message gets no response.
func (d *door) dispatch(ctx context.Context, message []byte, answer func(response any)) {
	switch id, h := lines.ID(message), headOf(message); {
	case h.Method == "" && (h.Result != nil || h.Error != nil):
		d.elicitations.receive(id, h.Result)
		answer(nil)
	case h.Method == "notifications/cancelled":
		d.cancel(string(h.Params.RequestID))
		answer(nil)
	case id != nil && h.Method == protocol.MethodToolsCall:
		queued, signal := context.WithCancel(ctx)
		defer signal()
		d.start(order.WithSignal(ctx, signal), id, message, func(response any) {
			answer(response)
			signal()
		})
		<-queued.Done()
	case h.Method == protocol.MethodSubscriptionsListen:
		answer(d.listen(ctx, message))
	default:
		answer(d.server.HandleMessage(ctx, message))
	}
}

func (d *door) start(ctx context.Context, id json.RawMessage, message []byte, answer func(response any)) {
	d.mu.Lock()
	busy, taken := len(d.running) >= maxRunning, d.running[string(id)] != nil
	if busy || taken {
		d.mu.Unlock()
		answer(refusal(id, protocol.INVALID_REQUEST, "this id is in use, or %d requests are unanswered; wait for replies", maxRunning))
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	d.running[string(id)] = cancel
	d.mu.Unlock()
	d.requests.Go(func() {
		response := d.server.HandleMessage(ctx, message)
		if ctx.Err() != nil {
			// A request that was cancelled gets no reply.
			response = nil
		}
		cancel()
		d.mu.Lock()
		delete(d.running, string(id))
		d.mu.Unlock()
		answer(response)
	})
}

func (d *door) cancel(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if cancel := d.running[id]; cancel != nil {
		cancel()
	}
}
