package cdp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"testing"

	"github.com/chromedp/cdproto"
)

// brokenTransport fails its reads after the first write, or else its writes.
type brokenTransport struct {
	read, write     error
	written, closed chan struct{}
}

func (b brokenTransport) Read(context.Context, *cdproto.Message) error {
	select {
	case <-b.written:
	case <-b.closed:
	}
	return cmp.Or(b.read, io.ErrClosedPipe)
}

func (b brokenTransport) Write(context.Context, *cdproto.Message) error {
	if b.write == nil {
		close(b.written)
	}
	return b.write
}

func (b brokenTransport) Close() error { close(b.closed); return nil }

func TestACallIsToldWhyTheTransportFailed(t *testing.T) {
	cause := errors.New("bad frame")
	for name, c := range map[string]struct{ read, write, want error }{
		"the stream ends": {read: io.EOF, want: ErrLost},
		"a read fails":    {read: cause, want: TransportError{cause}},
		"a write fails":   {write: cause, want: TransportError{cause}},
	} {
		conn := New(brokenTransport{c.read, c.write, make(chan struct{}), make(chan struct{})}, nil)
		conn.Start(func(*cdproto.Message) {})
		err := Do(t.Context(), conn.Session(""), Command[Empty, Empty]{Method: "Browser.getVersion"}, Empty{})
		if conn.Close(); !errors.Is(err, ErrLost) || err.Error() != c.want.Error() || !errors.Is(conn.Err(), c.want) {
			t.Errorf("%s: got %v, and then %v", name, err, conn.Err())
		}
	}
}
