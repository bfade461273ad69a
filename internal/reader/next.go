package reader

import (
	"context"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader/records"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// findNext returns the click that leads on from the page shown, if one does.
func (r *run) findNext(ctx context.Context) (click browser.ActRequest, found bool, err error) {
	control, inMarkup := r.shown.page.Control(r.reader.Next, r.shown.reading)
	if control.Disabled {
		return click, false, nil
	}
	pager, _ := r.shown.page.Pager(r.shown.reading, r.reader.Next)
	if control.Skips(pager) {
		return click, false, code.Fail(code.NotFound, "%s skips pages, but there is %s", quote(r.reader.Next), advice(pager.Name))
	}
	// An observation knows names and clickable things that markup does not tell of.
	refs, snapshotID, err := r.clickables(ctx)
	if err != nil {
		return click, false, err
	}
	named := withName(refs, control.Names...)
	if len(named) == 0 {
		named = withName(refs, r.reader.Next)
	}
	if len(named) == 0 {
		return click, false, r.explainNoControl(control, inMarkup, refs)
	}
	if r.Pages == 1 {
		r.otherPager = pager.Name
	}
	ref := named[len(named)-1]
	if len(named) == control.Namesakes {
		ref = named[control.Place]
	}
	click.Step, click.TabID, click.SnapshotID = browser.Step{Kind: "click", Ref: ref.Ref}, r.part.TabID, snapshotID
	return click, !slices.Contains(ref.States, "disabled"), nil
}

// clickables returns all that can be clicked on the page.
func (r *run) clickables(ctx context.Context) (refs []browser.Ref, snapshotID string, err error) {
	for cursor, more := "", true; more; more = cursor != "" {
		seen, err := r.browser.Observe(ctx, browser.ObserveRequest{TabID: r.part.TabID, Scope: "page", MaxChars: maxChars, Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		r.addNotices(seen.Notices)
		refs, cursor, snapshotID = append(refs, seen.Refs...), seen.Cursor, seen.SnapshotID
	}
	return slices.DeleteFunc(refs, func(ref browser.Ref) bool {
		return !slices.Contains([]string{"link", "button", "clickable", "menuitem", "tab"}, ref.Role)
	}), snapshotID, nil
}

func withName(refs []browser.Ref, names ...string) []browser.Ref {
	return slices.DeleteFunc(slices.Clone(refs), func(ref browser.Ref) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return records.SameName(ref.Name, name) })
	})
}

// explainNoControl tells a last page from one whose control cannot be reached, or was wrongly named.
func (r *run) explainNoControl(control records.Control, inMarkup bool, refs []browser.Ref) error {
	switch {
	case control.Live:
		return code.Fail(code.NotActionable, "%s is on the page but out of reach, as behind a dialog; close or answer that first", quote(r.reader.Next))
	case inMarkup || r.Pages > 1:
		return nil
	}
	for _, ref := range slices.Backward(refs) {
		if ref.Name != "" && r.shown.reading.MayBeMeant(ref.Name, r.reader.Next) {
			return r.misnamed(ref.Name)
		}
	}
	if pager, found := r.shown.page.Pager(r.shown.reading, r.reader.Next); found {
		return r.misnamed(pager.Name)
	}
	r.notice("pages", "no control is named %s, and none seems to lead on, so this page was taken for the only one", quote(r.reader.Next))
	return nil
}

func (r *run) misnamed(meant string) error {
	return code.Fail(code.NotFound, "no control is named %s, but there is %s", quote(r.reader.Next), advice(meant))
}

// checkEnd refuses to end a list on a page from which another control plainly startsWith it.
func (r *run) checkEnd() error {
	if pager, _ := r.shown.page.Pager(r.shown.reading, r.reader.Next); pager.Sure && (r.Pages == 1 || pager.Name != r.otherPager) {
		return code.Fail(code.NotFound, "%s leads no further, but there is %s", quote(r.reader.Next), advice(pager.Name))
	}
	return nil
}

// notePager tells of a control that leads on from a list that is read without next.
func (r *run) notePager() {
	if pager, found := r.shown.page.Pager(r.shown.reading, ""); pager.Sure {
		r.Stopped, r.MorePages = stopNoNext, true
		r.notice("pages", "the list goes on: there is %s", advice(pager.Name))
	} else if found {
		r.notice("pages", "only this page was read; if the list goes on, there is %s", advice(pager.Name))
	}
}

// advice names a control that leads on, and what to do with it.
func advice(name string) string {
	switch {
	case name == "":
		return "a pager's control with no text; give the name that an observation shows as next"
	case strings.Trim(name, "0123456789") == "":
		return "a page " + quote(name) + "; next needs a control that has one name on every page"
	}
	return quote(name) + "; give that as next"
}

func quote(text string) string { return snapshot.Quote(snapshot.Shorten(text, 80)) }
