package reader

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader/records"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Why a run stopped pagingTime pages.
const (
	stopLastPage = "last_page"
	stopMaxPages = "max_pages"
	stopMaxRows  = "max_rows"
	stopTime     = "time"
	stopNoChange = "no_change"
	stopRepeated = "repeated"
	stopNoNext   = "no_next"
	stopError    = "error"
)

// maxRows ends the pagingTime of pages, to bound what is held in memory.
const maxRows = 200_000

// follow turns pages until there is a reason to stop. It begins no page after until, unless that is zero.
func (r *run) follow(ctx context.Context, until time.Time) (err error) {
	defer r.noteMoreRows()
	if r.reader.Next == "" {
		r.notePager()
		return nil
	}
	for r.Stopped = ""; r.Stopped == "" && err == nil; {
		r.Stopped, err = r.turn(ctx, until)
	}
	if failure, ok := errors.AsType[*code.Error](err); ok {
		err = code.Fail(failure.Code, "page %d could not be read, so the rows are incomplete: %s", r.Pages+1, failure.Message)
	}
	if err != nil {
		r.Stopped = stopError
	}
	r.MorePages = !slices.Contains([]string{stopLastPage, stopNoChange, stopRepeated}, r.Stopped)
	return err
}

// noteMoreRows tells when the page says that it has more rows than were read, as a list that loads on scrolling has.
func (r *run) noteMoreRows() {
	if words := r.shown.page.MoreRowsHint(r.shown.reading, len(r.Records)); words != "" && !r.MorePages {
		r.notice("pages", "the page says %s, so these may not be all the rows", quote(words))
	}
}

// turn reads one more page, or says why not.
func (r *run) turn(ctx context.Context, until time.Time) (stop string, err error) {
	click, found, err := r.findNext(ctx)
	switch {
	case err != nil:
		return "", err
	case !found:
		return stopLastPage, r.checkEnd()
	case r.Pages >= r.limit:
		return stopMaxPages, nil
	case len(r.Records) >= maxRows:
		return stopMaxRows, nil
	case !until.IsZero() && time.Now().After(until):
		return stopTime, nil
	}
	clicked, err := r.browser.Act(ctx, click)
	if r.noteStep(clicked); err != nil {
		return "", err
	}
	before := r.shown.reading.Records
	v, err := r.await(ctx, timeoutAfter(clicked), func(v *view) bool {
		rows := v.reading.Records
		// The control of a list that grows is disabled while it is at work, and mostly gone at the end.
		if control, _ := v.page.Control(r.reader.Next, v.reading); control.Disabled && len(rows) > len(before) && startsWith(before, rows) {
			return false
		}
		return v.Status >= 400 || (len(rows) > 0 && !sameRows(before, rows) && r.reader.Profile.Validate(v.page, &r.reader.Recipe, v.reading, true) == nil)
	})
	if err != nil {
		return "", err
	}
	rows, next := v.reading.Records, snapshot.Quote(r.reader.Next)
	broken := r.reader.Profile.Validate(v.page, &r.reader.Recipe, v.reading, true)
	switch {
	case v.Status >= 400:
		return "", code.Fail(code.NavigationFailed, "it answers HTTP %d", v.Status)
	case v.FailedRequest != "" && (len(rows) == 0 || broken != nil || sameRows(before, rows) || r.seen[digest(rows)]):
		return "", code.Fail(code.NavigationFailed, "the page's request %s; try again later", v.FailedRequest)
	case isLoading(clicked) && (len(rows) == 0 || sameRows(before, rows)):
		return "", code.Fail(code.Timeout, "its rows have not come; try again")
	case len(rows) == 0 && r.reader.Recipe.HasEmptyList(v.page):
		r.notice("pages", "page %d was taken for the last, since on the next %s", r.Pages, r.reader.Recipe.ExplainNoRows(v.page))
		return stopLastPage, nil
	case len(rows) == 0:
		return "", code.Fail(code.ReaderBroken, "the reader finds no rows on %s: %s", quote(v.Title), r.reader.Recipe.ExplainNoRows(v.page))
	case broken != nil:
		return "", code.Fail(code.ReaderBroken, "the reader does not fit %s: %v", quote(v.Title), broken)
	case r.seen[digest(rows)] || sameRows(before, rows):
		if err := r.checkEnd(); err != nil {
			return "", err
		}
	}
	switch {
	case sameRows(before, rows):
		r.notice("pages", "clicking %s brought no new rows, so page %d was taken for the last", next, r.Pages)
		return stopNoChange, nil
	case r.seen[digest(rows)]:
		r.notice("pages", "%s led back to rows that were read already, so page %d was taken for the last", next, r.Pages)
		return stopRepeated, nil
	}
	r.take(v, overlap(before, rows))
	return "", nil
}

// sameRows tells whether two views show the same rows.
func sameRows(before, after []ordered.Object) bool {
	return len(before) == len(after) && overlap(before, after) == len(after)
}

// overlap counts the rows at the start of a page that were at the end of the one before:
// all of them in a list that grows, and some in one that also drops its first rows.
func overlap(before, after []ordered.Object) int {
	if len(after) >= len(before) && startsWith(before, after) {
		return len(before)
	}
	ids := func(rows []ordered.Object) (ids []string) {
		for _, row := range rows {
			ids = append(ids, records.Identity(row))
		}
		return ids
	}
	was, is := ids(before), ids(after)
	// One row, or one value said often, may be the same by chance.
	for n := min(len(was), len(is)) - 1; n >= 2; n-- {
		if slices.Equal(was[len(was)-n:], is[:n]) && len(slices.Compact(slices.Sorted(slices.Values(is[:n])))) == n {
			return n
		}
	}
	return 0
}

// startsWith tells whether after starts with the rows of before. A field such as an age may have ticked meanwhile.
func startsWith(before, after []ordered.Object) bool {
	steady, telling := 0, false
	for x := range before[0] {
		values, same := map[string]bool{}, true
		for y := range before {
			id := records.Identity(before[y][x : x+1])
			values[id], same = true, same && id == records.Identity(after[y][x:x+1])
		}
		if same {
			steady, telling = steady+1, telling || (len(values) == len(before) && len(before) > 1)
		}
	}
	// A column that counts the rows of each page is steady too, so one alone tells only of a list that has grown.
	return steady == len(before[0]) || (telling && len(after) > len(before) && steady*2 >= len(before[0]))
}
