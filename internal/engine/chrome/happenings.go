package chrome

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// happeningBinding is the function through which script/hooks.js tells of them. Only the isolated world has it.
const happeningBinding = "tellGo"

const (
	// maxHappenings is how many of one kind are kept for one reply.
	maxHappenings = 3
	// maxBackgroundErrors is how many errors that no action set off are remembered for a document.
	maxBackgroundErrors = 100
)

// HappeningKind says what a Happening is, and what its Text holds.
type HappeningKind string

// The kinds of Happening.
const (
	// OtherScheme is an address that Chrome would have handed to another program.
	OtherScheme HappeningKind = "other_scheme"
	// Prompt is one of Chrome's that was cancelled. Text is what the page wished for: see pagehook/prompts.js.
	Prompt HappeningKind = "prompt"
	// LoginAsked is an origin whose HTTP login can be given now, and LoginRefused one whose cannot.
	LoginAsked   HappeningKind = "login_asked"
	LoginRefused HappeningKind = "login_refused"
	// PopupBlocked is the address of a window that was asked for with no gesture.
	PopupBlocked HappeningKind = "popup_blocked"
	// FormResent is the address that a reload posted to again.
	FormResent HappeningKind = "form_resent"
	// LoopStopped is an address in a redirect loop that began between actions.
	LoopStopped HappeningKind = "loop_stopped"
	// Copied is text that was put on the clipboard, and CopiedFile the media type of anything else.
	Copied     HappeningKind = "copied"
	CopiedFile HappeningKind = "copied_file"
	// PageError is an uncaught error or rejection that an action set off.
	PageError HappeningKind = "page_error"
)

// Happening is something that a page did beside changing its content. Its text is untrusted.
type Happening struct {
	Kind HappeningKind `json:"kind"`
	Text string        `json:"text"`
	// Stack is a PageError's, after a line that has its own position, if it has one.
	Stack string `json:"stack"`
	// Page is the address that the tab was at.
	Page string `json:"-"`
}

// happened keeps a happening for the next reply. The lock is held.
func (t *Tab) happened(kind HappeningKind, text string) { t.keep(Happening{Kind: kind, Text: text}) }

// key is the same for a happening and its repetition.
func (h Happening) key() string {
	top, _, _ := strings.Cut(h.Stack, "\n")
	return h.Text + top
}

func (t *Tab) keep(h Happening) {
	if t.withOwner() || t.handover != nil {
		return // A person did that.
	}
	// What a popup did is told even if it closes at once.
	holder := t
	if t.isBlankPopup() {
		holder = t.Opener
	}
	h.Page = t.doc.url
	holder.act.answered = holder.act.answered || h.Kind != PageError
	var alike []int
	for i, other := range holder.happenings {
		if other.Kind == h.Kind && other.key() == h.key() {
			return
		} else if other.Kind == h.Kind {
			alike = append(alike, i)
		}
	}
	if len(alike) >= maxHappenings {
		// The first may be the cause of the rest, and the last is how things stand.
		holder.happenings = slices.Delete(holder.happenings, alike[len(alike)-1], alike[len(alike)-1]+1)
	}
	holder.happenings = append(holder.happenings, h)
}

// pageHookCalled takes a report from pagehook/. The lock is held.
func (t *Tab) pageHookCalled(payload string) {
	var h Happening
	if cdp.Decode([]byte(payload), &h) != nil {
		return
	}
	switch h.Kind {
	case downloadAsked:
		t.expectDownload()
	case PageError:
		if slices.Contains(t.doc.backgroundErrors, h.key()) {
			return
		}
		if t.traffic.armed {
			t.keep(h)
		} else if len(t.doc.backgroundErrors) < maxBackgroundErrors {
			t.doc.backgroundErrors = append(t.doc.backgroundErrors, h.key())
		}
	case OtherScheme, PopupBlocked, Prompt, Copied, CopiedFile:
		t.happened(h.Kind, h.Text)
	}
}

// TakeHappenings returns what has happened since the last call.
func (t *Tab) TakeHappenings() []Happening { return take(t.browser, &t.happenings) }
