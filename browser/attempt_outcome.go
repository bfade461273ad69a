package browser

import (
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// report turns an outcome into notices, and into the step's failure if it is one.
func (a *attempt) report(out chrome.Outcome, settled bool) error {
	a.forgetLoading()
	if a.tab.busy = out.Busy && settled; a.tab.busy {
		a.notes = addNotice(a.notes, stillLoading)
	} else if out.Animating {
		a.note("loading", "the page is still changing")
	}
	a.noteHappenings()
	if out.NoContent {
		a.note("http_error", "HTTP 204 No Content: the page stays as it was")
	}
	if r := out.Refusal; r != nil {
		a.told.Status = r.Status
		a.note("http_error", "the page's %s to %s got HTTP %d%s", snapshot.Shorten(r.Method, 10), a.quote(r.URL), r.Status, a.replyStart(r.Reply))
	}
	if out.AskedForFiles && !a.step.kind().Uploads {
		a.note("hint", "that opens a file chooser; use an upload step on it")
	}
	if out.TooManyDialogs {
		a.note("limit", "the page has opened %d dialogs; further ones are dismissed unseen", chrome.MaxDialogs)
	}
	switch {
	case out.Withheld:
		return fail(code.NotActionable, "the page changed under the pointer, so the click was withheld from it; look again")
	case out.Lost:
		return fail(code.NotActionable, "the input did not reach the page, so nothing was done; the browser may be showing a prompt of its own, which a reload step ends")
	case out.Loop != "":
		return fail(code.NavigationFailed, "%s was stopped: %s", snapshot.Shorten(a.safeURL(out.Loop), 200), redirectLoop)
	case out.Failure != nil && a.tab.State().Challenge == nil:
		return a.loadFailure(out.Failure.URL, out.Failure.Error, a.tab.State().Response)
	case len(out.Downloads) > 0 && a.options.DownloadDir == "":
		return fail(code.NotPermitted, "that is a download, and %v", chrome.ErrDownloadsOff)
	case out.Aborted && settled && !out.NoContent && !out.Navigated && len(out.Downloads) == 0:
		return fail(code.NavigationFailed, "the navigation was called off, and the page stays as it was")
	}
	return nil
}

// forgetLoading drops what earlier steps said of a page that was not at rest.
func (a *attempt) forgetLoading() {
	a.notes = slices.DeleteFunc(a.notes, func(n Notice) bool { return n.Kind == "loading" })
}
