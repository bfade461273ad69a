package cdp

import (
	"context"
	"io"
	"testing"
	"testing/synctest"

	"github.com/chromedp/cdproto"
)

// refusingTransport answers its first commands with an error, and the rest with success.
type refusingTransport struct {
	refusal        string
	refusals, sent int
	replies        chan cdproto.Message
}

func (r *refusingTransport) Read(_ context.Context, into *cdproto.Message) error {
	reply, open := <-r.replies
	if *into = reply; !open {
		return io.EOF
	}
	return nil
}

func (r *refusingTransport) Write(_ context.Context, command *cdproto.Message) error {
	reply := cdproto.Message{ID: command.ID, Result: []byte("{}")}
	if r.sent++; r.sent <= r.refusals {
		reply.Error = &cdproto.Error{Code: -32000, Message: r.refusal}
	}
	r.replies <- reply
	return nil
}

func (r *refusingTransport) Close() error { close(r.replies); return nil }

func TestOnlyACommandRefusedBetweenDocumentsIsSentAgain(t *testing.T) {
	for _, c := range []struct {
		refusal        string
		refusals, sent int
		fails          bool
	}{
		{"Not attached to an active page", 3, 4, false},
		{"Not attached to an active page", 1000, inactiveTries, true},
		{"Inspected target navigated or closed", 1, 1, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			chrome := &refusingTransport{refusal: c.refusal, refusals: c.refusals, replies: make(chan cdproto.Message)}
			conn := New(chrome, nil)
			conn.Start(func(*cdproto.Message) {})
			err := Do(t.Context(), conn.Session(""), Command[Empty, Empty]{Method: "Page.reload"}, Empty{})
			if conn.Close(); (err != nil) != c.fails || chrome.sent != c.sent {
				t.Errorf("%+v: sent %d times, with %v", c, chrome.sent, err)
			}
		})
	}
}
