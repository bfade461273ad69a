package chrome

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// FileInput is the file input that a target stands for. Node is zero when there is none.
type FileInput struct {
	Wants    `json:"wants"`
	Node     Node `json:"id"`
	Disabled bool `json:"disabled"`
	// Clickable, where there is no input, means that the target looks made for a click, not for a drop.
	Clickable bool `json:"clickable"`
}

// Wants is what a file input takes: one file, several, or one folder.
type Wants struct {
	Multiple bool `json:"multiple"`
	Folder   bool `json:"folder"`
}

// FileInput inspects n as something to upload to.
func (n Node) FileInput(ctx context.Context) (input FileInput, err error) {
	err = n.call(ctx, "inspectUpload", nil, &input)
	return input, err
}

// Choose gives paths to the input.
func (f FileInput) Choose(ctx context.Context, paths []string) error {
	w := f.Node.world
	ctx, done := w.bound(ctx)
	defer done()
	element, err := w.object(ctx, "node", args{"id": f.Node.id})
	if err != nil {
		return err
	}
	return setFiles(ctx, w.session, element, f.Wants, paths)
}

// untilChosen resolves when a file input has its files.
const untilChosen = `function(){return new Promise(done=>{for(const type of ['input','cancel'])(this.isConnected&&this.getRootNode()||this).addEventListener(type,()=>done(),{capture:true,once:true})})}`

// setFiles fills an input, and releases its handle.
func setFiles(ctx context.Context, s cdp.Session, element runtime.RemoteObjectID, wants Wants, paths []string) error {
	defer cdp.Post(s, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: element})
	var listed cdp.Pending
	if wants.Folder {
		// Chrome answers before it has listed the folder.
		listed = cdp.Send(ctx, s, callFunction, runtime.CallFunctionOnParams{ObjectID: element, FunctionDeclaration: untilChosen, AwaitPromise: new(true)})
	}
	if err := cdp.Do(ctx, s, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: element, Files: paths}); err != nil {
		return err
	}
	// Any other failure is that of a page which has moved on.
	_ = listed.Wait()
	return context.Cause(ctx)
}

type chooser struct {
	session cdp.Session
	Mode    string            `json:"mode"`
	Node    cdp.BackendNodeID `json:"backendNodeId"`
}

func (*Browser) chooserOpened(t *Tab, s cdp.Session, e chooser) {
	// With no input it is a picker that pagehook/ does not stand in for, which Chrome has cancelled.
	if e.session = s; e.Node != 0 {
		t.act.chooser, t.act.AskedForFiles = &e, true
	}
}

// Chooser is a file chooser that the page has opened.
type Chooser struct {
	Wants
	tab   *Tab
	event *chooser
}

// AwaitChooser waits for the action to open a file chooser.
func (t *Tab) AwaitChooser(ctx context.Context) (Chooser, error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	c := Chooser{tab: t}
	if err := t.browser.await(ctx, func() bool { c.event = t.act.chooser; return c.event != nil }); err != nil {
		return c, err
	}
	found, err := cdp.Call(ctx, c.event.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: c.event.Node})
	if err != nil {
		return c, err
	}
	for pair := range slices.Chunk(found.Node.Attributes, 2) {
		c.Folder = c.Folder || pair[0] == "webkitdirectory"
	}
	c.Multiple = c.event.Mode == "selectMultiple"
	return c, err
}

// Choose answers the chooser with paths.
func (c Chooser) Choose(ctx context.Context, paths []string) error {
	ctx, done := c.tab.unblocked(ctx)
	defer done()
	c.tab.browser.update(func() { c.tab.act.AskedForFiles, c.tab.act.Changed = false, true })
	found, err := cdp.Call(ctx, c.event.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: c.event.Node})
	if err != nil {
		return err
	}
	return setFiles(ctx, c.event.session, found.Object.ObjectID, c.Wants, paths)
}

// dragOperationCopy is what a file from outside the browser allows.
const dragOperationCopy = 1

// DropFiles drags paths from outside the browser to a point on n, and tells whether the page took them.
func (n Node) DropFiles(ctx context.Context, at Point, paths []string) (taken bool, err error) {
	t := n.world.tab
	ctx, done := t.unblocked(ctx)
	defer done()
	d := &drag{tab: t, at: at, data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: dragOperationCopy}}
	if err := cmp.Or(n.call(ctx, "beginDrop", nil, nil), d.native(ctx, input.DispatchDragEventTypeDragEnter)); err != nil {
		return false, err
	}
	// Many pages put up the real zone only once files are over them, and each move tells it either of entering or of hovering.
	for range 3 {
		if err := cmp.Or(t.NextFrame(ctx), d.native(ctx, input.DispatchDragEventTypeDragOver)); err != nil {
			return false, err
		}
	}
	var state string
	if err := n.call(ctx, "dropState", nil, &state); err != nil {
		return false, err
	}
	if state != "welcome" {
		// Only leaving the window tells the page that the files have gone.
		d.at = Point{-1, -1}
		return false, cmp.Or(d.native(ctx, input.DispatchDragEventTypeDragOver), d.native(ctx, input.DispatchDragEventTypeDragCancel))
	}
	if err := d.native(ctx, input.DispatchDragEventTypeDrop); err != nil {
		return false, err
	}
	err = n.call(ctx, "dropState", args{"dropped": true}, &state)
	return state == "taken", err
}
