package goal

import (
	"context"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// maxParts is the most observations that are read of a page.
	maxParts = 20
	// maxLongLists is how many native lists of a page are read past their first options.
	maxLongLists = 10
	// expectMS is how long the expected text may take to show, once the judge sees no more to do.
	expectMS = 2000
)

func (r *Run) open(ctx context.Context) error {
	if r.task.URL == "" {
		return nil
	}
	opened, err := r.Browser.Open(ctx, browser.OpenRequest{URL: r.task.URL})
	if err != nil {
		return err
	}
	r.follow(opened.Observation)
	r.addToPath(opened.Attempt, nil)
	return nil
}

// follow moves to an observation's tab, and keeps the notices that bear on a goal.
func (r *Run) follow(o *browser.Observation) {
	if o == nil {
		return
	}
	r.tab = o.TabID
	for _, notice := range o.Notices {
		text := notice.Kind + ": " + r.values.scrub(notice.Text)
		if notice.Kind == "download" {
			// The notice itself names a folder of this machine.
			text = "download: the page offered a file"
		}
		if slices.Contains([]string{"http_error", "loading", "download", "new_tab", "tab_closed"}, notice.Kind) && !slices.Contains(r.notices, text) {
			r.notices = append(r.notices, text)
		}
	}
}

func (r *Run) observe(ctx context.Context, request browser.ObserveRequest) (*browser.Observation, error) {
	request.TabID, request.MaxChars = r.tab, snapshot.MaxBudget
	o, err := r.Browser.Observe(ctx, request)
	if code.Is(err, code.TabNotFound) && r.tab != r.memory.home && r.memory.home != "" && request == (browser.ObserveRequest{TabID: r.tab, MaxChars: snapshot.MaxBudget}) {
		// A popup has closed by itself.
		r.tab = r.memory.home
		return r.observe(ctx, request)
	}
	r.follow(o)
	return o, err
}

// read takes the screen and the whole page. It starts over if the page moves on meanwhile.
func (r *Run) read(ctx context.Context) (p *page, err error) {
	for range 3 {
		if p, err = r.readOnce(ctx); !code.Is(err, code.StaleRef, code.StaleSnapshot) {
			break
		}
	}
	return p, err
}

func (r *Run) readOnce(ctx context.Context) (*page, error) {
	screen, err := r.observe(ctx, browser.ObserveRequest{})
	if err != nil {
		return nil, err
	}
	var whole []snapshot.Line
	var part *browser.Observation
	for n, next := 0, (browser.ObserveRequest{Scope: "page"}); n == 0 || (next.Cursor != "" && n < maxParts); n++ {
		if part, err = r.observe(ctx, next); err != nil {
			return nil, err
		}
		whole, next = append(whole, part.Lines...), browser.ObserveRequest{Cursor: part.Cursor}
	}
	p := newPage(screen, whole, r.values.scrub)
	p.url, p.snapshot = r.values.scrub(part.URL), part.SnapshotID
	long := slices.DeleteFunc(slices.Clone(p.controls), func(c *control) bool { return c.MoreOptions == 0 })
	for _, c := range long[:min(len(long), maxLongLists)] {
		list, err := r.observe(ctx, browser.ObserveRequest{Within: c.Ref})
		if err != nil {
			return nil, err
		}
		if found := newPage(list, list.Lines, r.values.scrub).controls; len(found) > 0 && found[0].isNativeList() {
			c.Options = found[0].Options
		}
		p.snapshot = list.SnapshotID
	}
	return p, nil
}

// look reads the page, and records what the last move did.
func (r *Run) look(ctx context.Context) error {
	p, err := r.read(ctx)
	if err != nil {
		return err
	}
	if r.page == nil {
		r.memory.home, r.memory.visits[p.state] = p.tab, 1
	}
	r.result.FinalURL, r.result.Title = p.url, p.title
	if r.page = p; r.unseen != nil {
		r.recordEffect(r.unseen)
		r.unseen = nil
	}
	return nil
}

// lookForExpected is look, which also tells whether the page shows the expected text.
func (r *Run) lookForExpected(ctx context.Context) (found bool, err error) {
	found = r.task.Expect != "" && r.shows(ctx, 1)
	if err := r.look(ctx); err != nil {
		return false, err
	}
	// A question that holds the text is no answer yet.
	asking := r.page.dialog != nil && r.page.dialog.kind != "alert"
	return found && !asking && !r.page.failed && !r.page.onlyTyped(r.task.Expect), nil
}

// shows waits for the expected text as the core's expect does. Whatever else is wrong, the next look finds.
func (r *Run) shows(ctx context.Context, timeoutMS int) bool {
	result, err := r.Browser.Batch(ctx, browser.BatchRequest{TabID: r.tab, Steps: []browser.Step{{Kind: "observe", Expect: r.task.Expect, TimeoutMS: timeoutMS}}})
	if result != nil {
		for _, step := range result.Steps {
			read, _ := step.Result.(*browser.Observation)
			r.follow(read)
		}
		if r.follow(result.Observation); r.page != nil && result.Observation != nil {
			r.page.snapshot = result.Observation.SnapshotID
		}
	}
	return err == nil
}

// picture keeps the screen, if the task asks for that, and returns the file's name.
func (r *Run) picture(ctx context.Context) string {
	if !r.task.Pictures || r.page.dialog != nil {
		return ""
	}
	shot, err := r.Browser.Screenshot(ctx, browser.ScreenshotRequest{TabID: r.tab, InMemory: true})
	name := ""
	if err == nil {
		name, err = r.Journal.savePicture(r.result.ID, len(r.result.Steps)+1, shot.MIMEType, shot.Data)
	}
	if r.warn(err); err != nil {
		return ""
	}
	return name
}
