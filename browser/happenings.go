package browser

import (
	"cmp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	maxAddressChars = 300
	maxCopiedChars  = 1000
	maxErrorChars   = 300
)

// promptSubjects words what pagehook/prompts.js says that a page asked for.
var promptSubjects = map[string]string{
	"passkey":       "a passkey or security key",
	"account":       "an account or a document that the browser holds",
	"share":         "the system's share menu",
	"payment":       "the browser's payment sheet",
	"screen":        "a view of the screen",
	"device":        "a device",
	"pointer":       "a lock on the pointer",
	"proxy":         "a proxy's login (HTTP 407)",
	"picker":        "the browser's own picker (a type or select step sets the field)",
	"print":         "the print dialog",
	"camera":        "the camera or microphone",
	"location":      "the location",
	"notifications": "leave to show notifications",
}

// happeningNotice words a happening, unless it is not to be told.
func (c *call) happeningNotice(h chrome.Happening) (n Notice, told bool) {
	cut := func(text string, chars int) string { return snapshot.Quote(snapshot.Shorten(c.safe(text), chars)) }
	address := func() string { return cut(policy.RedactURL(h.Text), maxAddressChars) }
	switch h.Kind {
	case chrome.OtherScheme:
		return notice("prompt", "%s is for another program, and was not opened", cut(c.redactLink(h.Text), maxAddressChars)), true
	case chrome.Prompt:
		return notice("prompt", "the page asked for %s, which was refused", cmp.Or(promptSubjects[h.Text], "something")), true
	case chrome.LoginAsked:
		return notice("prompt", "%s asks for an HTTP login; %s", address(), howToLogIn), true
	case chrome.LoginRefused:
		return notice("prompt", "%s asked for an HTTP login, which was refused; one of the Basic or Digest kind can be given on a page of that origin", address()), true
	case chrome.FormResent:
		return notice("prompt", "the page was the answer to a form, which was sent again to %s", address()), true
	case chrome.PopupBlocked:
		return notice("blocked", "a popup to %s was blocked, as it had no click or key of its own; a new_tab step can go there", address()), true
	case chrome.LoopStopped:
		return notice("blocked", "a redirect loop at %s was stopped", address()), true
	case chrome.Copied:
		return notice("clipboard", "copied %s", cut(h.Text, maxCopiedChars)), true
	case chrome.CopiedFile:
		return notice("clipboard", "copied data of type %s", c.quote(h.Text)), true
	case chrome.PageError:
		text := cut(h.Text, maxErrorChars)
		if told = c.options.Diagnostics || onLoopback(h.Page); told {
			if place := c.placeOfError(h.Stack); place != "" {
				text += " at " + cut(place, maxAddressChars)
			}
		}
		c.pageError = cmp.Or(c.pageError, text)
		return notice("page_error", "%s", text), told
	}
	return n, false
}

// noteHappenings keeps for the reply what has happened in the call's tab.
func (c *call) noteHappenings() {
	if c.tab == nil {
		return
	}
	for _, h := range c.tab.TakeHappenings() {
		if n, told := c.happeningNotice(h); told {
			c.notes = addNotice(c.notes, n)
		}
	}
}
