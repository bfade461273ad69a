// Package cdp is a connection to Chrome over the DevTools protocol, and its sessions.
package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// ErrLost is the error of each call once the connection has ended.
var ErrLost = errors.New("the browser has exited")

// TransportError is ErrLost with its cause, when that is more than the end of the stream.
type TransportError struct{ Cause error }

func (e TransportError) Error() string   { return fmt.Sprintf("the connection failed: %v", e.Cause) }
func (e TransportError) Unwrap() []error { return []error{ErrLost, e.Cause} }

// Conn carries every session over one transport. chromedp's own Browser is not
// used: it mirrors each tab's DOM and drops sessions that Chrome attaches by
// itself, which is how frames and popups arrive.
type Conn struct {
	*line
	// life ends with Close, or with the first failure of the transport.
	life   context.Context
	end    context.CancelCauseFunc
	branch bool
}

// line is what a Conn shares with its branches.
type line struct {
	transport chromedp.Transport
	fault     func(method string) error
	wake      chan struct{}
	wg        sync.WaitGroup

	mu      sync.Mutex
	lastID  int64
	outbox  []*cdproto.Message
	pending map[int64]chan *cdproto.Message
}

// New takes over a transport. fault is a seam for tests: if set, it may fail a command in place of Chrome.
func New(transport chromedp.Transport, fault func(method string) error) *Conn {
	c := &Conn{line: &line{transport: transport, fault: fault, wake: make(chan struct{}, 1), pending: map[int64]chan *cdproto.Message{}}}
	c.life, c.end = context.WithCancelCause(context.Background())
	return c
}

// Branch returns a Conn over the same transport, which needs no Start and gets no events. Its Close ends only its own calls.
func (c *Conn) Branch() *Conn {
	branch := &Conn{line: c.line, branch: true}
	branch.life, branch.end = context.WithCancelCause(c.life)
	return branch
}

// Start begins to read and write. onEvent runs on the reading goroutine, in order, and must not wait for an answer.
func (c *Conn) Start(onEvent func(*cdproto.Message)) {
	c.wg.Go(func() { c.fail(c.read(onEvent)) })
	c.wg.Go(func() { c.fail(c.write()) })
}

// Close closes the transport, and waits for the last event to be handled.
func (c *Conn) Close() {
	if c.end(ErrLost); c.branch {
		return
	}
	_ = c.transport.Close()
	c.wg.Wait()
}

// Done is closed once the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.life.Done() }

// Err is nil until then, and afterwards ErrLost or a TransportError.
func (c *Conn) Err() error { return context.Cause(c.life) }

func (c *Conn) fail(err error) {
	if errors.Is(err, io.EOF) {
		c.end(ErrLost)
	} else {
		c.end(TransportError{err})
	}
}

func (c *Conn) read(onEvent func(*cdproto.Message)) error {
	for {
		msg := new(cdproto.Message)
		if err := c.transport.Read(context.Background(), msg); err != nil {
			return err
		}
		if msg.ID == 0 {
			onEvent(msg)
		} else if reply := c.forget(msg.ID); reply != nil {
			reply <- msg
		}
	}
}

// write has a goroutine of its own, so that a stopped Chrome with a full pipe blocks no caller.
func (c *Conn) write() error {
	for {
		select {
		case <-c.Done():
			return c.Err()
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, msg := range batch {
			if err := c.transport.Write(context.Background(), msg); err != nil {
				return err
			}
		}
	}
}

func (c *Conn) forget(id int64) chan *cdproto.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.pending[id]
	delete(c.pending, id)
	return reply
}

// queue sends a command. Its answer goes to reply, if that is not nil.
func (c *Conn) queue(id target.SessionID, method string, params any, reply chan *cdproto.Message) (int64, error) {
	if c.fault != nil {
		if err := c.fault(method); err != nil {
			return 0, err
		}
	}
	body, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	if reply != nil {
		c.pending[c.lastID] = reply
	}
	c.outbox = append(c.outbox, &cdproto.Message{ID: c.lastID, SessionID: id, Method: cdproto.MethodType(method), Params: body})
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return c.lastID, nil
}
