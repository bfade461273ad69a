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
	onward, _ := r.shown.page.Onward(r.shown.reading, r.reader.Next)
	if control.Skips(onward) {
		return click, false, code.Fail(code.NotFound, "%s skips pages, but there is %s", quote(r.reader.Next), advice(onward.Name))
	}
	// The core knows names and clickable things that markup does not tell of.
	var named, aliased []browser.Ref
	similar := ""
	for cursor, more := "", true; more; more = cursor != "" {
		seen, err := r.browser.Observe(ctx, browser.ObserveRequest{TabID: r.part.TabID, Scope: "page", MaxChars: maxChars, Cursor: cursor})
		if err != nil {
			return click, false, err
		}
		for _, ref := range seen.Refs {
			if !slices.Contains([]string{"link", "button", "clickable", "menuitem", "tab"}, ref.Role) {
				continue
			}
			if records.SameName(ref.Name, r.reader.Next) {
				named = append(named, ref)
			} else if r.shown.reading.MayBeMeant(ref.Name, r.reader.Next) {
				similar = ref.Name
			}
			if slices.ContainsFunc(control.Names, func(name string) bool { return records.SameName(ref.Name, name) }) {
				aliased = append(aliased, ref)
			}
		}
		r.pass(seen.Notices)
		cursor, click.SnapshotID = seen.Cursor, seen.SnapshotID
	}
	if len(aliased) > 0 {
		named = aliased
	}
	if len(named) == 0 {
		return click, false, r.explainNoControl(control, inMarkup, similar)
	}
	if r.Pages == 1 {
		r.bystander = onward.Name
	}
	ref := named[len(named)-1]
	if len(named) == control.Namesakes {
		ref = named[control.Place]
	}
	click.Step, click.TabID = browser.Step{Kind: "click", Ref: ref.Ref}, r.part.TabID
	return click, !slices.Contains(ref.States, "disabled"), nil
}

// explainNoControl tells a last page from one whose control cannot be reached, or was wrongly named.
func (r *run) explainNoControl(control records.Control, inMarkup bool, similar string) error {
	switch {
	case control.Live:
		return code.Fail(code.NotActionable, "%s is on the page but out of reach, as behind a dialog; close or answer that first", quote(r.reader.Next))
	case inMarkup || r.Pages > 1:
		return nil
	case similar != "":
		return r.misnamed(similar)
	}
	if onward, found := r.shown.page.Onward(r.shown.reading, r.reader.Next); found {
		return r.misnamed(onward.Name)
	}
	r.notice("pages", "no control is named %s, and none seems to lead on, so this page was taken for the only one", quote(r.reader.Next))
	return nil
}

func (r *run) misnamed(meant string) error {
	return code.Fail(code.NotFound, "no control is named %s, but there is %s", quote(r.reader.Next), advice(meant))
}

// checkEnd refuses to end a list on a page from which another control plainly continues it.
func (r *run) checkEnd() error {
	if onward, _ := r.shown.page.Onward(r.shown.reading, r.reader.Next); onward.Sure && (r.Pages == 1 || onward.Name != r.bystander) {
		return code.Fail(code.NotFound, "%s leads no further, but there is %s", quote(r.reader.Next), advice(onward.Name))
	}
	return nil
}

// noteOnward tells of a control that leads on from a list that is read without next.
func (r *run) noteOnward() {
	if onward, found := r.shown.page.Onward(r.shown.reading, ""); onward.Sure {
		r.Stopped, r.MorePages = stopNoNext, true
		r.notice("pages", "the list goes on: there is %s", advice(onward.Name))
	} else if found {
		r.notice("pages", "only this page was read; if the list goes on, there is %s", advice(onward.Name))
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
