package chrome

import (
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
)

// ReservedTabs is how many of MaxTabs popups cannot take.
const ReservedTabs = 8

// unwantedWait is how long after a page has asked for a window that is refused, that window may still come.
const unwantedWait = time.Second

// windowAsked hears of each window that a page asks for. Chrome's popup blocker stops one
// that follows no gesture; an attached Chrome may have that off, and admitTab then closes it.
func (t *Tab) windowAsked(e page.EventWindowOpen) {
	switch {
	case t.withOwner(): // The owner's settings decide.
	case ForOtherProgram(e.URL):
		t.happened(OtherScheme, e.URL)
		t.unwantedUntil = time.Now().Add(unwantedWait)
	case e.UserGesture:
		t.unwantedUntil = time.Time{}
		t.expectPopup(e.URL)
	default:
		t.happened(PopupBlocked, e.URL)
		t.unwantedUntil = time.Now().Add(unwantedWait)
	}
}

func (t *Tab) expectPopup(address string) {
	t.act.popupUntil, t.act.blankPopup = time.Now().Add(popupWait), !strings.HasPrefix(address, "http")
}

// wantsNoPopup tells whether a window that the page opens now is one that windowAsked has refused. The lock is held.
func (t *Tab) wantsNoPopup() bool {
	now := time.Now()
	return now.Before(t.unwantedUntil) && now.After(t.act.popupUntil)
}

// isBlankPopup tells whether the tab has just been opened by a page, and has shown nothing yet. The lock is held.
func (t *Tab) isBlankPopup() bool {
	return t.Opener != nil && t.act.fresh && t.doc.url == "about:blank"
}
