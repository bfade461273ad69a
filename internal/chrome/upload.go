package chrome

import (
	"context"

	"github.com/chromedp/cdproto/dom"
)

// FileInput is the file input that a target stands for. Node is zero when there is none.
type FileInput struct {
	Node     Node  `json:"-"`
	ID       int64 `json:"id"`
	Multiple bool  `json:"multiple"`
	Disabled bool  `json:"disabled"`
}

// FileInput inspects n as something to upload to.
func (n Node) FileInput(ctx context.Context) (input FileInput, err error) {
	err = n.call(ctx, "inspectUpload", nil, &input)
	input.Node = n.sibling(input.ID)
	return input, err
}

// SetFiles gives files to a file input.
func (n Node) SetFiles(ctx context.Context, paths []string) error {
	ctx, done := n.world.bound(ctx)
	defer done()
	element, err := n.world.object(ctx, "node", args{"id": n.id})
	if err != nil {
		return err
	}
	defer n.world.release(element)
	return do(ctx, n.world.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: element, Files: paths})
}

// Chooser is a file chooser that the page has opened.
type Chooser struct {
	Multiple bool
	tab      *Tab
	event    *chooser
}

// AwaitChooser waits for the action to open a file chooser.
func (t *Tab) AwaitChooser(ctx context.Context) (Chooser, error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	c := Chooser{tab: t}
	if err := t.browser.await(ctx, func() bool { c.event = t.act.chooser; return c.event != nil }); err != nil {
		return c, err
	}
	c.Multiple = c.event.Mode == "selectMultiple"
	return c, nil
}

// Choose answers the chooser with files.
func (c Chooser) Choose(ctx context.Context, paths []string) error {
	ctx, done := c.tab.unblocked(ctx)
	defer done()
	c.tab.browser.update(func() { c.tab.act.AskedForFiles, c.tab.act.Changed = false, true })
	return do(ctx, c.event.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{BackendNodeID: c.event.Node, Files: paths})
}
