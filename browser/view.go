package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// shownView is a reading of the screen, which the next action's reply is compared with.
type shownView struct {
	document   int
	url, title string
	// read is false while the page could not be read.
	read      bool
	lines     []snapshot.Line
	elsewhere []snapshot.Line
	// around are the notes on what is not on the screen.
	around []snapshot.Line
	// covered means that a modal hides the page; behind is then the last view without one, if any.
	covered bool
	behind  *shownView
}

func (c *call) viewOf(page *chrome.Reading, state chrome.State) shownView {
	v := shownView{document: state.Document, url: state.URL, title: page.Title, read: page.URL != "", lines: page.Lines, around: omissions(page), covered: page.Covered}
	if len(page.Elsewhere) > 0 {
		v.elsewhere = append([]snapshot.Line{snapshot.Note("new, off the screen:")}, page.Elsewhere...)
	}
	// An open dialog comes first.
	if at := slices.IndexFunc(v.lines, opensDialog); at > 0 && page.Covered {
		v.lines = slices.Concat(v.lines[at:], v.lines[:at])
	}
	if sides := strings.Trim(extent("above", page.Above)+"; "+extent("below", page.Below), "; "); sides != "" {
		v.around = append(v.around, snapshot.Note(sides))
	}
	if page.Selection != "" {
		v.around = append(v.around, snapshot.Note("selected: "+snapshot.Quote(snapshot.Shorten(page.Selection, 80))))
	}
	if v.read && len(v.lines)+len(v.around) == 0 {
		v.around = []snapshot.Line{snapshot.Note("the page shows no text or controls")}
	}
	v.around = append(v.around, c.toolNotes()...)
	return v
}

func opensDialog(line snapshot.Line) bool {
	control := line.Spans[0].Control
	return control != nil && control.Role == "dialog"
}

func extent(side string, e chrome.Extent) string {
	if e.Screens == 0 {
		return ""
	}
	text := fmt.Sprintf("%d screens %s", e.Screens, side)
	if e.Screens == 1 {
		text = "1 screen " + side
	}
	if len(e.Headings) > 0 {
		text += ": " + strings.Join(e.Headings, " | ")
	}
	return text
}

// omissions are the notes on what a reading left out.
func omissions(page *chrome.Reading) (notes []snapshot.Line) {
	if page.Covered {
		notes = append(notes, snapshot.Note("the rest of the page is behind this layer"))
	}
	if page.Veiled {
		notes = append(notes, snapshot.Note("a layer with no text or controls covers the page; wait, or press Escape"))
	}
	if page.Cut {
		notes = append(notes, snapshot.Note("some of the page was not read: it is past the limits on size, nesting or frames"))
	}
	return notes
}

func (v shownView) whole() []snapshot.Line {
	return slices.Concat(v.lines, v.elsewhere, v.around)
}

// changesSince words how v differs from an earlier view of the same document.
func (v shownView) changesSince(old shownView) []snapshot.Line {
	var lines []snapshot.Line
	if !v.covered && old.behind != nil {
		lines, old = []snapshot.Line{snapshot.Note("the layer has gone; the page is as before it, but for any lines that follow")}, *old.behind
	}
	changes := snapshot.Changes(snapshot.Diff(slices.Concat(old.lines, old.around), slices.Concat(v.lines, v.around)))
	lines = append(lines, withoutKnownOptions(changes, old.lines)...)
	if v.title != old.title {
		lines = append(lines, snapshot.Note("title: "+snapshot.Quote(v.title)))
	}
	return append(lines, v.elsewhere...)
}

// show makes v the view that the next one is compared with.
func (t *tab) show(v shownView) {
	if last := t.shown; v.covered && last.read && last.document == v.document {
		if v.behind = last.behind; !last.covered {
			v.behind = &last
		}
	}
	if t.shown.document != v.document {
		clear(t.toolbars)
	}
	t.toolbars.remember(v.lines)
	t.shown = v
}

// viewAfterAction is the observation that ends an action: what changed, or the whole
// view after a navigation, when that is shorter, or when whole asks for it.
func (c *call) viewAfterAction(ctx context.Context, whole bool) (*Observation, error) {
	page, state, err := c.read(ctx, chrome.Scope{View: true})
	if err != nil {
		return nil, err
	}
	t, now := c.tab, c.viewOf(page, state)
	list, diff := listing{lines: now.whole(), title: now.title, below: page.Below.Screens, failed: page.Failed}, false
	switch {
	case !now.read && state.Failure == "":
		// The last view stays the one to compare with once the dialog is gone.
		list.title, diff = t.shown.title, t.shown.document == state.Document
		now = t.shown
	case !t.shown.read || t.shown.document != state.Document:
		list.lines = t.foldAreas(list.lines, state)
	case !whole:
		changes := t.toolbars.fold(now.changesSince(t.shown))
		if diff = size(changes) <= size(list.lines); diff {
			list.lines = changes
		}
	}
	if t.show(now); !whole && !t.typedInto.IsZero() {
		list.lines = foldCalendars(list.lines)
	}
	list.budget = viewBudget(list.lines)
	o := c.observation(state, list)
	o.Diff = diff
	return o, nil
}

func size(lines []snapshot.Line) int {
	return len(plain(lines))
}

// plain is lines as they read, but for their refs.
func plain(lines []snapshot.Line) string {
	return snapshot.Render(lines, snapshot.Position{}, 1<<30, func(*snapshot.Control) string { return "e" }).Text
}
