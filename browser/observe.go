package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	defaultChars = 4000
	// queryChars is less: the best matches come first, and a cursor gives the rest.
	queryChars = 1500
)

// ObserveRequest says what to read. The zero value is the screen of the current tab.
type ObserveRequest struct {
	TabID string `json:"tab_id,omitempty"`
	// Scope is "view" (the default) or "page".
	Scope string `json:"scope,omitempty"`
	// Query asks for the best matches in the whole page.
	Query string `json:"query,omitempty"`
	// Within is the ref of a part to read.
	Within string `json:"within,omitempty"`
	// MaxChars bounds the text: 4,000 by default, 60,000 at most.
	MaxChars int `json:"max_chars,omitempty"`
	// Cursor continues an observation that was truncated.
	Cursor string `json:"cursor,omitempty"`
}

// Observation is a page as an agent reads it. All of its text is untrusted.
type Observation struct {
	Schema     string `json:"schema"`
	SnapshotID string `json:"snapshot_id"`
	TabID      string `json:"tab_id"`
	URL        string `json:"url"`
	Title      string `json:"title"`
	// Text reads like Markdown, with controls inline as [e4 button Buy].
	Text string `json:"text"`
	// Diff means that Text is only what has changed on the screen.
	Diff bool `json:"diff"`
	// Refs are the controls in Text.
	Refs      []Ref    `json:"refs"`
	Truncated bool     `json:"truncated"`
	Cursor    string   `json:"cursor"`
	Notices   []Notice `json:"notices"`
	// Response is nil when it no longer describes the document.
	Response *Response `json:"response"`
	// AttemptSequence is the Sequence of LastReceipt, or zero before any step.
	AttemptSequence int               `json:"attempt_sequence"`
	LastReceipt     *receipts.Receipt `json:"last_receipt"`
	Untrusted       bool              `json:"untrusted"`

	// The rest is for programs, which need not parse Text or Notices. Secrets are hidden in it as they are there.

	// Lines are what Text was rendered from, one for each of its lines.
	Lines []snapshot.Line `json:"-"`
	// Dialog is the one that is open in this tab, if any.
	Dialog *Dialog `json:"-"`
	// ScreensBelow is how many screens a view can be scrolled down.
	ScreensBelow int `json:"-"`
	// LoadFailed means that the tab shows no page, as it could not be loaded.
	LoadFailed bool `json:"-"`
}

// Dialog is a JavaScript dialog, which a dialog step answers.
type Dialog struct {
	// Type is alert, confirm, prompt or beforeunload.
	Type string
	// DefaultPrompt is what a prompt's field starts with.
	Message, DefaultPrompt string
}

// Ref is a control that a step can name by its Ref.
type Ref struct {
	Ref    string   `json:"ref"`
	Role   string   `json:"role"`
	Name   string   `json:"name"`
	Value  string   `json:"value"`
	States []string `json:"states"`
}

// Observe reads a tab. It never answers with a diff, and spoils no snapshot.
func (b *Browser) Observe(ctx context.Context, request ObserveRequest) (*Observation, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	tabID := cmp.Or(request.TabID, b.tabOfCursor(request.Cursor))
	return inTab(ctx, b, tabID, func(ctx context.Context, c *call) (*Observation, error) { return c.observe(ctx, request) })
}

func (r ObserveRequest) check() error {
	if r.Scope != "" && r.Scope != "view" && r.Scope != "page" {
		return fail(code.InvalidParams, `scope must be "view" or "page"`)
	}
	if len(r.Query) > maxNameBytes {
		return fail(code.InvalidParams, "query is longer than %d bytes; give a few words", maxNameBytes)
	}
	return checkPart(r.Within, r.MaxChars)
}

func checkPart(within string, budget int) error {
	if _, ok := fold.Ref(within); within != "" && !ok {
		return fail(code.InvalidParams, "within must be a ref, such as e12")
	}
	if budget != 0 && (budget < snapshot.MinBudget || budget > snapshot.MaxBudget) {
		return fail(code.InvalidParams, "max_chars must be from %d to %d; a cursor continues past it", snapshot.MinBudget, snapshot.MaxBudget)
	}
	return nil
}

// A cursor starts with its tab, so that it needs no tab_id.
func (b *Browser) tabOfCursor(cursor string) string {
	id, _, _ := strings.Cut(cursor, ":")
	if t, _ := b.findTab(id); t == nil {
		return ""
	}
	return id
}

var errStaleCursor = fail(code.StaleSnapshot, "the cursor is outdated; read again without it")

func (c *call) observe(ctx context.Context, request ObserveRequest) (*Observation, error) {
	if request.Cursor != "" {
		_, id, _ := strings.Cut(request.Cursor, ":")
		from, ok := c.snapshot(id)
		if !ok || from.rest == nil {
			return nil, errStaleCursor
		}
		rest := *from.rest
		rest.budget = cmp.Or(request.MaxChars, rest.budget)
		return c.observation(c.tab.State(), rest), nil
	}
	scope := chrome.Scope{View: request.Scope != "page" && request.Query == "" && request.Within == "", Query: request.Query}
	var err error
	if scope.Within, err = c.part(ctx, request.Within); err != nil {
		return nil, err
	}
	page, state, err := c.read(ctx, scope)
	if err != nil {
		return nil, err
	}
	list := listing{lines: page.Lines, budget: cmp.Or(request.MaxChars, defaultChars), title: page.Title, below: page.Below.Screens, failed: page.Failed}
	switch {
	case scope.View:
		c.tab.show(c.viewOf(page, state))
		list.lines = c.tab.shown.whole()
		list.budget = cmp.Or(request.MaxChars, viewBudget(list.lines))
	case request.Query != "":
		list.lines, list.budget = append(search(page, request.Query), page.Gaps...), cmp.Or(request.MaxChars, queryChars)
		fallthrough
	default:
		list.lines = append(list.lines, omissions(page)...)
	}
	return c.observation(state, list), nil
}

func search(page *chrome.Reading, query string) []snapshot.Line {
	matches, places, weaker := snapshot.Search(page.Lines, query)
	switch {
	case places == 0:
		return []snapshot.Line{snapshot.Note("nothing matches; try other words, or scope page")}
	case page.Unread > 0:
		return append(matches, snapshot.Note(fmt.Sprintf("%d matches that are no better left out", weaker+page.Unread)))
	case weaker > 0:
		return append(matches, snapshot.Note(fmt.Sprintf("%d weaker matches left out", weaker)))
	}
	return matches
}

// part returns the element that a within ref names, or no node for none.
func (c *call) part(ctx context.Context, within string) (chrome.Node, error) {
	if within == "" {
		return chrome.Node{}, nil
	}
	ref, _ := fold.Ref(within)
	node, err := c.nodeOf(ref)
	if err != nil {
		return node, err
	}
	if err := c.ready(ctx); err != nil {
		return node, err
	}
	why, err := node.Staleness(ctx)
	if why != "" {
		err = fail(code.StaleRef, "%s %s; look again", ref, snapshot.Escape(why))
	}
	return node, err
}

// ready waits until the page can be asked, or says why it cannot.
func (c *call) ready(ctx context.Context) error {
	t := c.tab
	if err := t.AwaitDocument(ctx, defaultTimeout); err != nil {
		return err
	}
	limit := defaultTimeout
	if t.stuck {
		limit = time.Second
	}
	answers := !t.State().Navigating && t.Responds(ctx, limit)
	switch state := t.State(); {
	case answers:
		t.stuck = false
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case state.Err != nil:
		return state.Err
	case state.Dialog != nil:
		return chrome.ErrDialog
	case state.Navigating:
		return chrome.ErrSlowNavigation
	}
	t.stuck = true
	return context.DeadlineExceeded
}

// read returns the page made safe to show. While there is none to read
// (a dialog, a failed or a pending load) it is empty, and a notice says why.
func (c *call) read(ctx context.Context, scope chrome.Scope) (*chrome.Reading, chrome.State, error) {
	t, page := c.tab, &chrome.Reading{}
	err := c.ready(ctx)
	state := t.State()
	if err == nil && state.Failure == "" {
		page, err = t.Read(ctx, scope)
		state = t.State()
	}
	switch {
	case errors.Is(err, chrome.ErrSlowNavigation):
		c.note("loading", "the next page has not arrived yet; wait, or look again")
		return &chrome.Reading{}, state, nil
	case errors.Is(err, chrome.ErrDialog):
		return &chrome.Reading{}, state, nil
	case err != nil:
		return nil, state, err
	case state.Failure != "":
		return &chrome.Reading{Failed: true, Lines: []snapshot.Line{snapshot.Note("no page is shown: it could not be loaded")}}, state, nil
	}
	if state.Loading {
		c.notes = addNotice(c.notes, stillLoading)
	}
	if t.shown.document != state.Document {
		c.noteDocument(state, page.MediaType)
	}
	t.refs.prune(page.Ended, t.Holds())
	c.makeSafe(page.Lines)
	c.makeSafe(page.Elsewhere)
	c.makeSafe(page.Gaps)
	page.Title, page.Selection = c.safeTitle(page.Title), c.safe(page.Selection)
	for _, headings := range [][]string{page.Above.Headings, page.Below.Headings} {
		c.makeAllSafe(headings)
	}
	return page, state, nil
}

// observation renders as much of a listing as fits, under a new snapshot.
func (c *call) observation(state chrome.State, list listing) *Observation {
	shown := snapshot.Render(list.lines, list.next, list.budget, func(control *snapshot.Control) string { return c.refOf(control.Key) })
	o := &Observation{Schema: "leanbrowser-observation/1", TabID: c.tab.id, URL: c.safeURL(state.URL), Title: list.title, Text: shown.Text,
		Refs: []Ref{}, Truncated: shown.More, Response: c.describeResponse(state.Response), Untrusted: true,
		Lines: shown.Lines, ScreensBelow: list.below, LoadFailed: list.failed}
	for _, control := range shown.Controls {
		o.Refs = append(o.Refs, Ref{c.refOf(control.Key), control.Role, control.Name, control.Value, append([]string{}, control.States...)})
	}
	if list.next = shown.Next; shown.More {
		o.SnapshotID = c.keep(state.Document, &list)
		o.Cursor = c.tab.id + ":" + o.SnapshotID
	} else {
		o.SnapshotID = c.keep(state.Document, nil)
	}
	for _, message := range c.tab.TakeMissedMessages() {
		c.note("message", "the page showed %s, which is gone now", snapshot.Quote(snapshot.Shorten(c.safe(message), 200)))
	}
	o.Notices = c.takeNotices()
	if d := c.tab.State().Dialog; d != nil {
		o.Dialog = &Dialog{Type: d.Type, Message: c.safe(d.Message), DefaultPrompt: c.safe(d.DefaultPrompt)}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	o.AttemptSequence, o.LastReceipt = c.attempts, c.lastReceipt
	return o
}
