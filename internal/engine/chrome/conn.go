// Package chrome drives one Chrome over the DevTools protocol: launch, tabs,
// frames, reading, input and waiting. It decides nothing about policy or refs.
package chrome

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Why a call could not be answered.
var (
	ErrBrowserGone = errors.New("the browser has exited")
	ErrTabCrashed  = errors.New("the tab has crashed")
	ErrTabClosed   = errors.New("the tab has closed")
	ErrDialog      = errors.New("a dialog is open")
	// ErrDocumentGone means that the frame has moved on to another document.
	ErrDocumentGone = errors.New("the document has been replaced")
)

// lenient accepts the half surrogate pairs that pages hold.
var lenient = chromedp.DefaultUnmarshalOptions

// conn carries every session over one transport. chromedp's own Browser is not
// used: it mirrors each tab's DOM and drops sessions that Chrome attaches by
// itself, which is how frames and popups arrive.
type conn struct {
	transport chromedp.Transport
	// onEvent runs on the reading goroutine, in order. It must not wait for an answer.
	onEvent func(*cdproto.Message)
	// fault, when set, may fail a command in place of Chrome.
	fault func(method string) error
	lost  chan struct{}
	wake  chan struct{}
	wg    sync.WaitGroup

	mu      sync.Mutex
	lastID  int64
	outbox  []*cdproto.Message
	pending map[int64]chan *cdproto.Message
}

func newConn(transport chromedp.Transport, fault func(string) error) *conn {
	return &conn{transport: transport, fault: fault, lost: make(chan struct{}), wake: make(chan struct{}, 1), pending: map[int64]chan *cdproto.Message{}}
}

func (c *conn) start(onEvent func(*cdproto.Message)) {
	c.onEvent = onEvent
	c.wg.Go(c.read)
	c.wg.Go(c.write)
}

func (c *conn) close() {
	_ = c.transport.Close()
	c.wg.Wait()
}

func (c *conn) read() {
	defer close(c.lost)
	for {
		msg := new(cdproto.Message)
		if c.transport.Read(context.Background(), msg) != nil {
			return
		}
		if msg.ID == 0 {
			c.onEvent(msg)
		} else if reply := c.forget(msg.ID); reply != nil {
			reply <- msg
		}
	}
}

// write has a goroutine of its own, so that a stopped Chrome with a full pipe blocks no caller.
func (c *conn) write() {
	for {
		select {
		case <-c.lost:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, msg := range batch {
			if c.transport.Write(context.Background(), msg) != nil {
				return
			}
		}
	}
}

func (c *conn) forget(id int64) chan *cdproto.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.pending[id]
	delete(c.pending, id)
	return reply
}

// send queues a command. Its answer goes to reply, if that is not nil.
func (c *conn) send(id target.SessionID, method string, params any, reply chan *cdproto.Message) (int64, error) {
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

// session addresses the browser (no id), a tab, or a frame in another process.
type session struct {
	conn *conn
	id   target.SessionID
}

// begin sends a command and returns the wait for its answer, so that several
// can be on their way at once. Nothing is sent once ctx has ended.
func begin[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) func() (R, error) {
	reply := make(chan *cdproto.Message, 1)
	var id int64
	err := context.Cause(ctx)
	if err == nil {
		id, err = s.conn.send(s.id, command.Method, params, reply)
	}
	return func() (result R, _ error) {
		if err != nil {
			return result, err
		}
		select {
		case msg := <-reply:
			if msg.Error != nil {
				return result, fmt.Errorf("%s: %w", command.Method, msg.Error)
			}
			err = jsonv2.Unmarshal(msg.Result, &result, lenient)
			return result, err
		case <-ctx.Done():
			s.conn.forget(id)
			return result, context.Cause(ctx)
		case <-s.conn.lost:
			return result, ErrBrowserGone
		}
	}
}

func call[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) (R, error) {
	return begin(ctx, s, command, params)()
}

func do[P, R any](ctx context.Context, s session, command cdp.Command[P, R], params P) error {
	_, err := call(ctx, s, command, params)
	return err
}

// post sends a command whose answer does not matter.
func post[P, R any](s session, command cdp.Command[P, R], params P) {
	_, _ = s.conn.send(s.id, command.Method, params, nil)
}

// lean gives a command a result type that holds only the fields in use, so
// that a value which a newer Chrome adds to an enum cannot fail the decoding.
func lean[L, P, R any](command cdp.Command[P, R]) cdp.Command[P, L] {
	return cdp.Command[P, L](command)
}

// within returns a context that also ends, with the same cause, when other does.
func within(ctx, other context.Context) (context.Context, func()) {
	joined, cancel := context.WithCancelCause(ctx)
	if err := context.Cause(other); err != nil {
		cancel(err)
	}
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return joined, func() { stop(); cancel(nil) }
}
