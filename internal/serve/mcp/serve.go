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
	d := &door{server: newServer(b, table), output: lines.NewWriter(lines.Until(ctx, out)), broken: stop, running: map[string]context.CancelFunc{}}
	inputOpen, endInput := context.WithCancel(ctx)
	defer endInput()
	input := lines.Read(ctx, in)
	for inputOpen.Err() == nil {
		select {
		case line, ok := <-input:
			if ok {
				d.receive(ctx, inputOpen, line)
			} else {
				endInput()
			}
		case <-ctx.Done():
		}
	}
	d.requests.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.writeErr
}

type door struct {
	server   *server.MCPServer
	output   *lines.Writer
	broken   context.CancelCauseFunc
	requests sync.WaitGroup

	mu       sync.Mutex
	running  map[string]context.CancelFunc
	writeErr error
}

func (d *door) send(message any) {
	if err := d.output.Write(message); err != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.writeErr = err
		d.broken(err)
	}
}

func (d *door) refuse(id json.RawMessage, number int, message string) {
	d.send(map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": number, "message": message}})
}

// receive starts a message on its way, and returns once the next one can no longer overtake it.
func (d *door) receive(ctx, inputOpen context.Context, line lines.Line) {
	id := lines.ID(line.Text)
	if line.TooLarge {
		d.refuse(id, protocol.INVALID_REQUEST, code.Fail(code.LineTooLarge, "a message may have %d bytes at most; split the work into several calls", lines.MaxBytes).Error())
		return
	}
	if !utf8.Valid(line.Text) {
		d.refuse(id, protocol.PARSE_ERROR, code.Fail(code.InvalidJSON, "the message is not UTF-8").Error())
		return
	}
	var head struct {
		Method string `json:"method"`
		Params struct {
			RequestID json.RawMessage `json:"requestId"`
		} `json:"params"`
	}
	// What does not decode here is answered by the server.
	_ = json.Unmarshal(line.Text, &head)
	switch {
	case head.Method == "notifications/cancelled":
		d.cancel(string(head.Params.RequestID))
	case id != nil && head.Method == "tools/call":
		queued, signal := context.WithCancel(ctx)
		defer signal()
		d.start(order.WithSignal(ctx, signal), id, line.Text, signal)
		<-queued.Done()
	case id != nil && head.Method == "subscriptions/listen":
		// It lasts until it is cancelled, so the end of input must not wait for it.
		d.start(inputOpen, id, line.Text, func() {})
	default:
		if response := d.server.HandleMessage(ctx, line.Text); response != nil {
			d.send(response)
		}
	}
}

func (d *door) start(ctx context.Context, id json.RawMessage, message []byte, finished func()) {
	d.mu.Lock()
	busy, taken := len(d.running) >= maxRunning, d.running[string(id)] != nil
	if busy || taken {
		d.mu.Unlock()
		d.refuse(id, protocol.INVALID_REQUEST, fmt.Sprintf("this id is in use, or %d requests are unanswered; wait for replies", maxRunning))
		finished()
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	d.running[string(id)] = cancel
	d.mu.Unlock()
	d.requests.Go(func() {
		defer finished()
		response := d.server.HandleMessage(ctx, message)
		// A request that was cancelled gets no reply.
		wanted := ctx.Err() == nil
		cancel()
		d.mu.Lock()
		delete(d.running, string(id))
		d.mu.Unlock()
		if wanted && response != nil {
			d.send(response)
		}
	})
}

func (d *door) cancel(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if cancel := d.running[id]; cancel != nil {
		cancel()
	}
}
