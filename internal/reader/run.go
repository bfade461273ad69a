package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader/records"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// run is one reading of a list, through as many pages as it has.
type run struct {
	browser *browser.Browser
	// reader is the one in use, whether or not it is ever stored.
	reader *savedReader
	part   browser.ExtractRequest
	limit  int

	// Result holds all that has been read.
	Result
	// shown is the page that the tab is on, and seen holds the digests of the rows of all so far.
	shown *view
	seen  map[string]bool
	// otherPager names a pager that the first page had beside next. If it outlasts next, it belongs to another list.
	otherPager string
	// cut means that a limit left some of a page unread.
	cut bool
	// reported counts the notices and receipts that a reply has given.
	reported struct{ notices, receipts int }
	budget   int
}

// view is the tab at one moment.
type view struct {
	*browser.Markup
	page    *records.Page
	reading *records.Reading
}

func (r *run) capture(ctx context.Context) (*view, error) {
	markup, err := r.browser.Markup(ctx, r.part)
	if err != nil {
		return nil, err
	}
	r.part.TabID = markup.TabID
	page, err := records.Parse(markup.URL, markup.Title, markup.HTML, markup.Data)
	if err != nil {
		return nil, code.Fail(code.NotPermitted, "the page is nested too deeply to read rows from; use browser_observe")
	}
	return &view{Markup: markup, page: page, reading: &records.Reading{}}, nil
}

// captureRows reads the tab with the recipe. A page without the part that css names has no rows.
func (r *run) captureRows(ctx context.Context) (*view, error) {
	v, err := r.capture(ctx)
	if err == nil {
		v.reading = r.reader.Recipe.Apply(v.page)
	} else if css := r.part.CSS; code.Of(err) == code.NotFound && css != "" {
		r.part.CSS = ""
		v, err = r.capture(ctx)
		r.part.CSS = css
	}
	return v, err
}

func (r *run) notice(kind, format string, args ...any) {
	n := browser.Notice{Kind: kind, Text: fmt.Sprintf(format, args...)}
	// Each page of a long list would otherwise say the same of other rows.
	if same := slices.DeleteFunc(slices.Clone(r.Notices), func(other browser.Notice) bool { return other.Kind != kind }); len(same) == maxNotices {
		n.Text = "there are more notices like these"
	} else if len(same) > maxNotices {
		return
	}
	if !slices.Contains(r.Notices, n) {
		r.Notices = append(r.Notices, n)
	}
}

// maxNotices bounds those of one kind.
const maxNotices = 8

// noteStep keeps what a step has to tell.
func (r *run) noteStep(result *browser.ActResult) {
	if result == nil {
		return
	}
	if result.Receipt != nil {
		r.Receipts = append(r.Receipts, result.Receipt)
	}
	if o := result.Observation; o != nil {
		r.part.TabID = o.TabID
		r.addNotices(o.Notices)
	}
}

func (r *run) addNotices(notices []browser.Notice) {
	for _, n := range notices {
		r.notice(n.Kind, "%s", n.Text)
	}
}

// take adds the rows of a page, from one on.
func (r *run) take(v *view, from int) {
	if r.Pages++; r.Pages == 1 {
		r.URL, r.Fields, r.CapturedAt, r.Source = v.URL, r.reader.Recipe.Names(), now(), "page"
		if r.reader.Recipe.Data != nil {
			r.Source = "data"
		}
	}
	r.shown, r.seen[digest(v.reading.Records)] = v, true
	r.Records = append(r.Records, v.reading.Records[from:]...)
	for _, note := range v.reading.Notes {
		if r.Pages > 1 {
			note = fmt.Sprintf("on page %d, %s", r.Pages, note)
		}
		r.notice("rows", "%s", note)
	}
	if r.cut = r.cut || v.Truncated; v.Truncated {
		r.notice("limit", "some of the page could not be read")
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func newRun(b *browser.Browser, request Request) *run {
	return &run{browser: b, part: request.ExtractRequest, seen: map[string]bool{}, budget: cmp.Or(request.MaxChars, defaultChars),
		Result: Result{Format: formatRecords, Untrusted: true, Notices: []browser.Notice{}, Receipts: []*receipts.Receipt{}}}
}

// learn makes a reader from a request and reads the page that the tab is on.
func (r *run) learn(ctx context.Context, request Request) error {
	var recipe *records.Recipe
	var err error
	if len(request.Fields) > 0 {
		if recipe, err = records.FromCSS(request.Fields, request.Example); err != nil {
			return err
		}
	}
	v, err := r.capture(ctx)
	if err != nil {
		return err
	}
	if recipe != nil {
		v.reading, err = recipe.Start(v.page)
	} else {
		// Embedded data often stays as it was when a script turns the page.
		recipe, v.reading, err = records.Infer(v.page, request.Example, request.Next != "")
	}
	if failure, ok := errors.AsType[*code.Error](err); ok {
		// The message repeats the caller's values.
		return code.Fail(failure.Code, "%s", r.browser.Redact(failure.Message))
	} else if err != nil {
		return err
	}
	r.reader = &savedReader{CSS: request.CSS, Next: request.Next, MaxPages: request.MaxPages, SavedAt: now(), Recipe: *recipe, Profile: records.Describe(v.page, v.reading)}
	r.limit = cmp.Or(request.MaxPages, defaultPages)
	r.take(v, 0)
	return nil
}

// open goes to a stored reader's address and reads the page, with a rebuilt recipe if need be.
func (r *run) open(ctx context.Context, address string) error {
	opened, err := r.browser.Open(ctx, browser.OpenRequest{URL: address, TabID: r.part.TabID})
	if r.noteStep(opened); err != nil {
		return err
	}
	r.part.CSS = r.reader.CSS
	var broken error
	var rebuilt *view
	v, err := r.await(ctx, timeoutAfter(opened), func(v *view) bool {
		if v.Status >= 400 {
			return true
		}
		if broken = r.reader.Profile.Validate(v.page, &r.reader.Recipe, v.reading, false); broken != nil {
			rebuilt = r.rebuild(v)
		}
		return broken == nil || rebuilt != nil
	})
	switch {
	case err != nil:
		return err
	case v.Status >= 400:
		return code.Fail(code.NavigationFailed, "the reader's page answers HTTP %d; check its parameters, and that you are logged in", v.Status)
	case rebuilt != nil:
		r.Rebuilt, v = true, rebuilt
		r.notice("rebuilt", "the page has changed (%v), and the reader was rebuilt from its examples", broken)
	case broken != nil && v.page.AsksForPassword() && !r.reader.Profile.Password:
		return code.Fail(code.ReaderBroken, "the reader got a page that asks for a password, %s; sign in first, or start with a saved login through --site", quote(v.Title))
	case len(v.reading.Records) == 0:
		return code.Fail(code.ReaderBroken, "the reader finds no rows on %s: %s. Unless that means an empty list, the page has changed; then make the reader again with example and save_as",
			quote(v.Title), r.reader.Recipe.ExplainNoRows(v.page))
	case broken != nil:
		return code.Fail(code.ReaderBroken, "the reader does not fit the page %s: %v, and it could not be rebuilt from its examples. If the page has changed, make the reader again with example and save_as",
			quote(v.Title), broken)
	}
	if pathOf(v.URL) != pathOf(address) {
		r.notice("redirect", "the site led on to %s", snapshot.Quote(snapshot.Shorten(v.URL, 200)))
	}
	r.take(v, 0)
	return nil
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.TrimSuffix(parsed.Path, "/")
}

// rebuild replaces the recipe with one that the stored examples give on this page, or returns nil.
func (r *run) rebuild(v *view) *view {
	recipe, reading := r.reader.Profile.Rebuild(v.page, &r.reader.Recipe, r.reader.Next != "")
	if recipe == nil {
		return nil
	}
	if r.part.CSS != "" && !v.page.IsNarrowed() {
		// css may have been what kept other lists out.
		if reading.Lists > 1 {
			return nil
		}
		r.part.CSS, r.reader.CSS = "", ""
	}
	r.reader.Recipe, r.reader.Profile, r.reader.RebuiltAt = *recipe, records.Describe(v.page, reading), now()
	return &view{v.Markup, v.page, reading}
}

const recheck = 250 * time.Millisecond

// timeoutAfter is how long rows may take to come after a step has settled, as when a timer or a slow request brings them.
func timeoutAfter(step *browser.ActResult) time.Duration {
	switch {
	case isLoading(step):
		return 15 * time.Second
	case step.Receipt.Effect == receipts.Changed:
		return 5 * time.Second
	}
	return 2 * time.Second
}

func isLoading(step *browser.ActResult) bool {
	return step.Observation != nil && slices.ContainsFunc(step.Observation.Notices, func(n browser.Notice) bool { return n.Kind == "loading" })
}

// await looks at the tab until good accepts it or the timeout passes, and returns the last view.
func (r *run) await(ctx context.Context, timeout time.Duration, good func(*view) bool) (*view, error) {
	var last *view
	for deadline := time.Now().Add(timeout); ; {
		late := time.Now().After(deadline)
		v, err := r.captureRows(ctx)
		if err != nil {
			return nil, err
		}
		if same := last != nil && last.HTML == v.HTML && slices.Equal(last.Data, v.Data); (!same && good(v)) || late {
			return v, nil
		}
		select {
		case <-time.After(recheck):
			last = v
		case <-ctx.Done():
			return nil, ended(ctx)
		}
	}
}

func ended(ctx context.Context) error {
	if cause := context.Cause(ctx); code.Of(cause) != "" {
		return cause
	}
	return code.Fail(code.Timeout, "the call ran out of time, or was cancelled")
}
