package chrome

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/dom"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
)

const (
	// viewerWait is how long a viewer may fail to answer, as it does while it starts, before the cache is tried.
	// If that has no file, the viewer gets lastViewerWait more.
	viewerWait, lastViewerWait = 3 * time.Second, 12 * time.Second
	// viewerPoll is the pause between two questions to a viewer that is loading, which raises no event.
	viewerPoll = 20 * time.Millisecond
)

// cachedFile can send no request.
const cachedFile = `fetch(location.href, {cache: 'only-if-cached', mode: 'same-origin'}).then(reply => reply.blob())`

// pdfFile returns the file that w shows. It takes what Chrome has received, and asks no server again:
// the file may have answered a POST, or had an address that works once.
func (w *world) pdfFile(ctx context.Context) ([]byte, error) {
	data, err := w.fileOfViewer(ctx, viewerWait)
	if !errors.Is(err, pdf.ErrNoFile) {
		return data, err
	}
	blob, err := w.evaluate(ctx, w.session, w.context, cachedFile)
	if err != nil {
		return w.fileOfViewer(ctx, lastViewerWait)
	}
	return readBlob(ctx, w.session, blob.ObjectID)
}

func (w *world) fileOfViewer(ctx context.Context, patience time.Duration) ([]byte, error) {
	for giveUp := time.Now().Add(patience); ; {
		viewer, answer, err := w.askViewer(ctx, "file", pdf.MaxBytes)
		switch state, _ := strconv.Unquote(string(answer.Value)); {
		case err == nil && answer.ObjectID != "":
			return readBlob(ctx, viewer, answer.ObjectID)
		case state == "loading":
			giveUp = time.Now().Add(patience)
		case state == "locked":
			return nil, pdf.ErrLocked
		case state == "failed":
			return nil, pdf.ErrBroken
		case state == "large":
			return nil, pdf.ErrTooLarge
		case time.Now().After(giveUp):
			return nil, pdf.ErrNoFile
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(viewerPoll):
		}
	}
}

// askViewer calls a function of pdfviewer/ in the viewer that shows w's file.
func (w *world) askViewer(ctx context.Context, function string, argument int) (cdp.Session, runtime.RemoteObject, error) {
	viewer, err := w.viewer(ctx)
	if err != nil {
		return viewer, runtime.RemoteObject{}, err
	}
	answer, err := w.evaluate(ctx, viewer, 0, fmt.Sprintf("(() => {'use strict';\n%sreturn api;})().%s(%d)", bundle("pdfviewer"), function, argument))
	return viewer, answer, err
}

// viewer finds the frame that Chrome puts into a closed shadow root of a PDF's document.
func (w *world) viewer(ctx context.Context) (cdp.Session, error) {
	root, err := w.evaluate(ctx, w.session, w.context, "document")
	if err != nil {
		return cdp.Session{}, err
	}
	defer w.release(root.ObjectID)
	found, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: root.ObjectID, Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return cdp.Session{}, err
	}
	w.tab.browser.mu.Lock()
	defer w.tab.browser.mu.Unlock()
	for nodes := []*cdp.Node{found.Node}; len(nodes) > 0; nodes = nodes[1:] {
		node := nodes[0]
		if viewer, ok := w.tab.remote[node.FrameID]; ok && node.FrameID != w.frame {
			return viewer, nil
		}
		nodes = append(append(nodes, node.ShadowRoots...), node.Children...)
	}
	return cdp.Session{}, pdf.ErrNoFile
}

// evaluate runs an expression in a context of a session; zero is that of the frame's own scripts.
func (w *world) evaluate(ctx context.Context, s cdp.Session, in runtime.ExecutionContextID, expression string) (runtime.RemoteObject, error) {
	reply, err := cdp.Call(ctx, s, cdp.Lean[evaluated](runtime.Evaluate), runtime.EvaluateParams{Expression: expression, ContextID: in, AwaitPromise: new(true)})
	if err != nil {
		return runtime.RemoteObject{}, err // not for explain, since the session may be another's than w's
	}
	return w.checked(reply, nil)
}

// cdproto lacks this command.
var resolveBlob = cdp.Command[map[string]runtime.RemoteObjectID, map[string]string]{Method: "IO.resolveBlob"}

func readBlob(ctx context.Context, s cdp.Session, blob runtime.RemoteObjectID) ([]byte, error) {
	defer cdp.Post(s, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: blob})
	resolved, err := cdp.Call(ctx, s, resolveBlob, map[string]runtime.RemoteObjectID{"objectId": blob})
	if err != nil {
		return nil, err
	}
	return readPDFStream(ctx, s, cdpio.StreamHandle("blob:"+resolved["uuid"]))
}

func readPDFStream(ctx context.Context, s cdp.Session, stream cdpio.StreamHandle) ([]byte, error) {
	var data bytes.Buffer
	size, err, _ := cdp.CopyStream(ctx, s, stream, &data, pdf.MaxBytes)
	if size > pdf.MaxBytes {
		return nil, pdf.ErrTooLarge
	}
	return data.Bytes(), err
}

// viewerPage returns the page that the viewer shows, from 0, after going to one unless that is negative. It is -1 without a viewer.
func (w *world) viewerPage(ctx context.Context, page int) int {
	ctx, cancel := context.WithTimeout(ctx, frameAnswer)
	defer cancel()
	_, answer, _ := w.askViewer(ctx, "page", page)
	if shown, err := strconv.Atoi(string(answer.Value)); err == nil {
		return shown
	}
	return -1
}
