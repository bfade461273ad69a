package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// The basic types of the protocol, whose own package has this one's name.
type (
	Command[P, R any] = proto.Command[P, R]
	Empty             = proto.Empty
	Node              = proto.Node
	TimeSinceEpoch    = proto.TimeSinceEpoch
	FrameID           = proto.FrameID
	BackendNodeID     = proto.BackendNodeID
	BrowserContextID  = proto.BrowserContextID
)

// Session addresses the browser (no ID), a tab, or a frame in another process.
type Session struct {
	conn *Conn
	ID   target.SessionID
}

// Session returns the one that has an id.
func (c *Conn) Session(id target.SessionID) Session { return Session{c, id} }

// Decode reads Chrome's JSON. It accepts the half surrogate pairs that pages hold.
func Decode(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, chromedp.DefaultUnmarshalOptions)
}

// Lean gives a command a result type that holds only the fields in use.
func Lean[L, P, R any](command Command[P, R]) Command[P, L] { return Command[P, L](command) }

// Begin sends a command and returns the wait for its answer, so that several
// can be on their way at once. Nothing is sent once ctx has ended.
func Begin[P, R any](ctx context.Context, s Session, command Command[P, R], params P) func() (R, error) {
	var result R
	wait := s.begin(ctx, command.Method, params, &result)
	return func() (R, error) {
		err := wait()
		return result, err
	}
}

// begin and call are not generic, or the binary would hold a copy of them for each command.
func (s Session) begin(ctx context.Context, method string, params, result any) (wait func() error) {
	reply := make(chan *cdproto.Message, 1)
	var id int64
	err := context.Cause(ctx)
	if err == nil {
		id, err = s.conn.queue(s.ID, method, params, reply)
	}
	return func() error {
		if err != nil {
			return err
		}
		select {
		case msg := <-reply:
			if msg.Error != nil {
				return fmt.Errorf("%s: %w", method, msg.Error)
			}
			return Decode(msg.Result, result)
		case <-ctx.Done():
			s.conn.forget(id)
			return context.Cause(ctx)
		case <-s.conn.Done():
			s.conn.forget(id)
			return s.conn.Err()
		}
	}
}

// While a tab changes documents, Chrome refuses its Page commands unrun, and no event tells when it takes them again.
const (
	inactivePage  = "Not attached to an active page"
	inactivePause = 10 * time.Millisecond
	inactiveTries = 200
)

// Call sends a command and waits for its result. One that is refused between two documents is sent again.
func Call[P, R any](ctx context.Context, s Session, command Command[P, R], params P) (result R, err error) {
	err = s.call(ctx, command.Method, params, &result)
	return result, err
}

func (s Session) call(ctx context.Context, method string, params, result any) error {
	for try := 1; ; try++ {
		err := s.begin(ctx, method, params, result)()
		if refusal, ok := errors.AsType[*cdproto.Error](err); !ok || refusal.Message != inactivePage || try == inactiveTries {
			return err
		}
		time.Sleep(inactivePause)
	}
}

// SessionGone tells whether a command was refused because its session has ended. The event that says so may come later.
func SessionGone(err error) bool {
	const sessionNotFound = -32001
	refusal, ok := errors.AsType[*cdproto.Error](err)
	return ok && refusal.Code == sessionNotFound
}

// Do is Call for a command whose result does not matter.
func Do[P, R any](ctx context.Context, s Session, command Command[P, R], params P) error {
	return s.call(ctx, command.Method, params, new(Empty))
}

// Post sends a command, and waits for nothing. One that Chrome can refuse between two documents needs Do.
func Post[P, R any](s Session, command Command[P, R], params P) {
	_, _ = s.conn.queue(s.ID, command.Method, params, nil)
}

// Pending are commands on their way, whose results do not matter. The zero value is none.
type Pending []func() error

// Send is Begin for a command whose result does not matter.
func Send[P, R any](ctx context.Context, s Session, command Command[P, R], params P) Pending {
	return Pending{s.begin(ctx, command.Method, params, new(Empty))}
}

// Add takes on more.
func (p *Pending) Add(more Pending) { *p = append(*p, more...) }

// Wait waits for all of the answers, and returns the first error.
func (p Pending) Wait() (err error) {
	for _, wait := range p {
		err = cmp.Or(err, wait())
	}
	return err
}

// NetAborted is the network error of a request that was cancelled, or whose response is no page.
const NetAborted = "net::ERR_ABORTED"

// CopyStream copies one of Chrome's streams until it ends or has passed limit bytes, and closes it.
func CopyStream(ctx context.Context, s Session, stream cdpio.StreamHandle, to io.Writer, limit int64) (size int64, readErr, writeErr error) {
	defer Post(s, cdpio.Close, cdpio.CloseParams{Handle: stream})
	for ended := false; !ended && size <= limit && writeErr == nil; {
		chunk, err := Call(ctx, s, cdpio.Read, cdpio.ReadParams{Handle: stream, Size: 2 << 20})
		if err != nil {
			return size, err, nil
		}
		_, writeErr = to.Write(chunk.Data)
		size, ended = size+int64(len(chunk.Data)), chunk.EOF
	}
	return size, nil, writeErr
}
