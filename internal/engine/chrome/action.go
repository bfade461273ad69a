package chrome

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// Outcome is what an action set off.
type Outcome struct {
	// Navigated means a new document or a new URL.
	Navigated bool
	Changed   bool
	// Scrolled means that a scroll position changed. Moved covers that, the focus, the caret,
	// and input that the page took for a drawing, where no change can be seen.
	Scrolled, Moved bool
	// Lost means that input was sent, and that the page neither heard of it nor changed.
	Lost bool
	// Animating means that something which the action began to change was changing still.
	Animating bool
	// Busy means that the page was still at work when settling stopped.
	Busy bool
	// Withheld means that the press was kept from the page, as it would have hit something else.
	Withheld bool
	// Loop is an address in the redirect loop that was stopped, if there was one.
	Loop    string
	Failure *Failure
	Refusal *Refusal
	// Wrote means that a request was sent that may have changed something, and was not turned down with a 4xx status.
	Wrote bool
	// Dropped means that such a request to the page's own site broke off with no answer.
	Dropped bool
	// NoContent and Aborted tell why a navigation left the old page in place.
	NoContent, Aborted bool
	AskedForFiles      bool
	TooManyDialogs     bool
	Opened             []*Tab
	Downloads          []*Download
}

// Refusal is a request other than a GET that the action made to its own site, and that got an error status.
type Refusal struct {
	Method, URL string
	Status      int
	// Reply is kept under Config.ReadsErrors.
	Reply tablog.Body
}

// activity gathers the events of the action that is under way.
type activity struct {
	Outcome
	// fresh means that the document is new, and has not been settled.
	fresh bool
	// leaves means that the document is giving way to another.
	leaves bool
	// sentInput means that the pointer or the keyboard was used.
	sentInput     bool
	popupUntil    time.Time
	blankPopup    bool
	downloadUntil time.Time
	chooser       *chooser
	drag          *input.DragData
	// writes are the requests that make Wrote true, by id, and whether each has been redirected since.
	writes map[string]bool
	// errorReplies are the bodies of the fetches that got an error status, by id.
	errorReplies map[string]tablog.Body
	// answered means that there was a Happening, challenged that a login was asked for, and reloads that the next document is a reload.
	answered, challenged, reloads bool
	// documents are the addresses, with no query, of those that have followed one another, the last at lastDocument.
	documents    []string
	lastDocument time.Time
}

func (a *activity) eventful() bool {
	return a.Navigated || a.Changed || a.NoContent || a.Aborted || a.AskedForFiles || a.answered || len(a.Opened) > 0 || len(a.Downloads) > 0
}

func (a *activity) downloading() bool {
	return slices.ContainsFunc(a.Downloads, func(d *Download) bool { return !d.ended })
}

// beginAction is called with the lock held.
func (t *Tab) beginAction() {
	looped := t.act.Loop != ""
	if t.act = (activity{}); looped {
		t.renewInterception()
	}
	t.doc.links.unasked = time.Time{}
	t.traffic.arm()
}

// Begin starts an action: what happens from now until Settle returns is its doing.
func (t *Tab) Begin(ctx context.Context) error {
	t.browser.update(func() { t.beginAction(); t.pauseDocuments(true) })
	main, err := t.mainWorld(ctx)
	if err != nil {
		return err
	}
	for _, w := range t.liveWorlds() {
		if w != main {
			w.notify("arm")
		}
	}
	return main.call(ctx, "arm", nil, nil)
}

// Listen is Begin for an action that leaves the page, or that finds it unable to answer.
func (t *Tab) Listen() {
	t.browser.update(func() { t.beginAction(); t.act.leaves = true })
}

// Resume goes on with the action that a dialog has interrupted.
func (t *Tab) Resume() {
	t.browser.update(func() {
		t.act.Outcome, t.act.writes, t.act.leaves = Outcome{}, nil, false
		t.traffic.arm()
	})
}

// MarkChanged records a change that no event has told of.
func (t *Tab) MarkChanged() {
	t.browser.update(func() { t.act.Changed = true })
}
