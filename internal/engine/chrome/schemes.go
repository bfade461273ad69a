package chrome

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// Chrome hands a scheme that it does not know to another program: mailto: at once, and
// the rest after a prompt. Three things stop that. pagehook/schemes.js cancels what a page
// begins, and requestPaused a redirect, both leaving the page as it is. Whatever gets
// past them meets the profile's blocklist, and ends in an error page.

// ownSchemes are those that Chrome deals with itself, if only to refuse them.
var ownSchemes = slices.Concat(launch.ShownSchemes, []string{"javascript", "file", "filesystem", "chrome", "chrome-error", "view-source"})

// ForOtherProgram tells whether an absolute address has a scheme that is not the browser's.
func ForOtherProgram(address string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(address)), ":")
	valid := found && scheme != "" && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") == ""
	return valid && !slices.Contains(ownSchemes, scheme)
}

// redirectToOtherProgram returns where a paused response leads, if that is out of the browser.
func (e pausedEvent) redirectToOtherProgram() string {
	if location := e.header("Location"); e.Status/100 == 3 && ForOtherProgram(location) {
		return location
	}
	return ""
}

// otherSchemeStopped tells of an address, and closes a tab that was opened only for it. The lock is held.
func (t *Tab) otherSchemeStopped(address string, main bool) {
	t.happened(OtherScheme, address)
	if main && t.isBlankPopup() {
		cdp.Post(t.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
		t.browser.dropTab(t)
	}
}
