package cdp

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
)

func TestThePipeWritesWhatChromedpReads(t *testing.T) {
	r, w := io.Pipe()
	ours, theirs := NewPipe(r, w), chromedp.NewPipeConn(r, w)
	for name, sent := range map[string]cdproto.Message{
		"to the browser":         {ID: 1, Method: "Browser.getVersion", Params: []byte(`{}`)},
		"longer than the buffer": {ID: 2, SessionID: "tab", Method: "Runtime.evaluate", Params: []byte(`{"expression":"` + strings.Repeat(`é\u0000`, 50_000) + `"}`)},
	} {
		written := make(chan error)
		go func() { written <- ours.Write(t.Context(), &sent) }()
		var got cdproto.Message
		if err := errors.Join(theirs.Read(t.Context(), &got), <-written); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("%s: got %s %.80s, %v", name, got.Method, got.Params, err)
		}
	}
	_ = r.Close()
	if err := ours.Write(t.Context(), &cdproto.Message{ID: 3, Params: []byte(`{}`)}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("after the reader has gone: %v", err)
	}
}
