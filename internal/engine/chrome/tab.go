package chrome

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// Tab is one page, with its frames. One goroutine at a time may act on it.
type Tab struct {
	idleness idleness
	// Opener is the tab whose page opened this one, or nil.
	Opener *Tab

	browser *Browser
	id      target.ID
	context cdp.BrowserContextID
	session cdp.Session
	// life ends when the tab crashes or closes.
	life context.Context
	end  context.CancelCauseFunc

	// The browser's lock guards the rest.
	prepared bool
	setupErr error
	// scratch marks a tab of storage.go's, whose requests are all answered with an empty page.
	scratch bool
	// borrowed marks a tab of an attached Chrome's owner, and untouched one that has not been taken.
	borrowed, untouched bool
	// orphanUntil is how long a tab that names no opener may be one that this page has asked for.
	orphanUntil time.Time
	// unwantedUntil is how long a new tab may be one that this page has asked for with no gesture.
	unwantedUntil time.Time
	// pausesDocuments means that the response to each navigation is looked at.
	pausesDocuments bool
	happenings      []Happening
	// sockets are the patterns of the WebSockets that have been admitted. keepsSockets spares
	// the document that a borrowed tab was taken with, whose open ones would be cut.
	sockets      []string
	keepsSockets bool
	workers      map[target.SessionID]bool
	// missed are the messages that have come and gone unread.
	missed []string
	// linkName is the download attribute of the link that was last followed.
	linkName string
	// pause is where the page has stopped for Evaluate, and sheets are the style sheets that Styles is being told of.
	pause  *callFrame
	sheets map[string]styleSheet
	// toolAnswers are those that have come during a CallTool, by invocation.
	toolAnswers map[string]toolAnswer
	// log is nil without Config.Diagnostics.
	log *tablog.Recorder
	// mapped gathers the scripts of MappedScripts.
	mapped    []sources.Script
	emulation Emulation
	mocks     []Mock
	// claim is that of the step in hand, under Config.WriteRule.
	claim *Claim
	cast  screencast
	// handover is set while a person has the tab.
	handover *Handover
	// free ends with life, and when a dialog opens: the page then answers nothing.
	free      context.Context
	interrupt context.CancelCauseFunc
	dialog    *Dialog
	dialogs   int // in this document
	remote    map[cdp.FrameID]cdp.Session
	worlds    map[cdp.FrameID]*world
	doc       document
	nav       navigation
	traffic   traffic
	act       activity
}

// document is what is known of the main frame's document without asking it.
type document struct {
	number         int
	url            string
	failure        string // the network error that Chrome shows in its place
	response       *Response
	parsed, loaded time.Time
	links          downloadLinks
	challenge      *Challenge
	// frames are the addresses of the documents in it.
	frames map[cdp.FrameID]string
	tools  []PageTool
	// backgroundErrors are those that the page has thrown outside any action.
	backgroundErrors []string
	// repeats counts how often it has sent each guarded write by itself; -1 is one that a step has sent.
	repeats map[uint64]int
}

// loadingMemory is how long after settling a request with no answer is taken for a slow one, and not for a poll.
const loadingMemory = 30 * time.Second

// State is a tab as its events have described it.
type State struct {
	// Document goes up each time that the main frame gets a new one.
	Document int
	URL      string
	// Failure is Chrome's network error when the tab shows no page of the site.
	Failure  string
	Response *Response
	Dialog   *Dialog
	// Challenge is the HTTP login that the page waits for, if any.
	Challenge *Challenge
	// Loading means that the document has not all come, or that the last action still waits for an answer.
	Loading bool
	// Navigating means that a new document has been asked for. Until it comes, the page answers nothing.
	Navigating bool
	// Borrowed marks a tab of an attached Chrome's owner, and Untouched one that has not been given Take.
	Borrowed, Untouched bool
	// Err is ErrTabCrashed or ErrTabClosed when the tab is no more.
	Err error
}

// State returns the tab's state now.
func (t *Tab) State() State {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return State{Document: t.doc.number, URL: t.doc.url, Failure: t.doc.failure, Response: t.doc.response,
		Challenge: t.doc.challenge, Loading: t.doc.parsed.IsZero() || (t.traffic.unanswered(false) && time.Since(t.traffic.busyUntil()) < loadingMemory),
		Dialog: t.dialog, Navigating: t.nav.request != "", Borrowed: t.borrowed, Untouched: t.untouched, Err: context.Cause(t.life)}
}

// Title asks the browser, so it works while the page does not answer.
func (t *Tab) Title(ctx context.Context) (string, error) {
	history, err := cdp.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil || history.CurrentIndex < 0 || int(history.CurrentIndex) >= len(history.Entries) {
		return "", err
	}
	return history.Entries[history.CurrentIndex].Title, nil
}

// Close closes the tab, even a hung one, with no leave-page warning.
func (t *Tab) Close(ctx context.Context) error {
	b := t.browser
	b.stopScripts(ctx, t.id)
	if err := cdp.Do(ctx, b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id}); err != nil && slices.Contains(b.Tabs(), t) {
		return err
	}
	b.update(func() { b.dropTab(t) })
	return nil
}

// frameSessions are the tab's own, and those of its frames in other processes. The lock is held.
func (t *Tab) frameSessions() (sessions []cdp.Session) {
	for id, owner := range t.browser.sessions {
		if owner == t && !t.workers[id] {
			sessions = append(sessions, t.browser.conn.Session(id))
		}
	}
	return sessions
}

// unblocked returns a context that ends when the page can no longer answer.
func (t *Tab) unblocked(ctx context.Context) (context.Context, func()) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return within(ctx, t.free)
}

// sendInput sends events together, and waits until the page has handled them all.
func sendInput[E any](ctx context.Context, t *Tab, command cdp.Command[E, cdp.Empty], events []E) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	t.browser.update(func() { t.act.sentInput = true })
	var sent cdp.Pending
	for _, event := range events {
		sent.Add(cdp.Send(ctx, t.session, command, event))
	}
	err := sent.Wait()
	if cdp.SessionGone(err) {
		// Input has closed the tab, and Chrome has yet to say so.
		<-ctx.Done()
		return context.Cause(ctx)
	}
	return err
}

// await is Browser.await, cut short by a dialog or by the tab's end.
func (t *Tab) await(ctx context.Context, due func() time.Time) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	return cmp.Or(t.browser.awaitTime(ctx, due), context.Cause(ctx))
}

// Responds tells whether the page runs a script within the time given.
func (t *Tab) Responds(ctx context.Context, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	ctx, done := t.unblocked(ctx)
	defer done()
	_ = cdp.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	return ctx.Err() == nil
}

// Loading tells whether the document, or a request that the last action waited for, has yet to come.
func (t *Tab) Loading() bool {
	return locked(t.browser, func() bool { return t.traffic.unanswered(false) || t.doc.parsed.IsZero() })
}
