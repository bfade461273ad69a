package chrome

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
)

const (
	// SettleCap is the longest that a page is given to come to rest.
	SettleCap = 5 * time.Second
	// graceWait is how much longer to watch when nothing at all has changed.
	graceWait = 500 * time.Millisecond
	// requestWait and popupWait bound the gap between a page's announcing something and Chrome's doing it.
	requestWait, popupWait = 2 * time.Second, 3 * time.Second
	// loadWait is how long after parsing to wait for the load event, on which scripts often start.
	loadWait = time.Second
)

// ErrSlowNavigation means that the server has not answered a navigation in time.
var ErrSlowNavigation = errors.New("the server has not answered")

// Outcome is what an action set off.
type Outcome struct {
	// Navigated means a new document or a new URL.
	Navigated bool
	Changed   bool
	// Scrolled means that a scroll position changed. Moved covers that, the focus, the caret,
	// and input that the page took for a drawing, where no change can be seen.
	Scrolled, Moved bool
	// Lost means that input was sent, and that the page neither heard of it nor changed.
	Lost bool
	// Animating means that something which the action began to change was changing still.
	Animating bool
	// Busy means that the page was still at work when settling stopped.
	Busy bool
	// Withheld means that the press was kept from the page, as it would have hit something else.
	Withheld bool
	// Loop is an address in the redirect loop that was stopped, if there was one.
	Loop    string
	Failure *Failure
	Refusal *Refusal
	// Wrote means that a request was sent that may have changed something, and was not turned down with a 4xx status.
	Wrote bool
	// NoContent and Aborted tell why a navigation left the old page in place.
	NoContent, Aborted bool
	AskedForFiles      bool
	TooManyDialogs     bool
	Opened             []*Tab
	Downloads          []*Download
}

// Refusal is a request other than a GET that the action made to its own site, and that got an error status.
type Refusal struct {
	Method, URL string
	Status      int
}

// activity gathers the events of the action that is under way.
type activity struct {
	Outcome
	// fresh means that the document is new, and has not been settled.
	fresh bool
	// sentInput means that the pointer or the keyboard was used.
	sentInput     bool
	popupUntil    time.Time
	blankPopup    bool
	downloadUntil time.Time
	chooser       *chooser
	drag          *input.DragData
	// writes are the requests that make Wrote true, by id, and whether each has been redirected since.
	writes map[string]bool
	// answered means that there was a Happening, challenged that a login was asked for, and reloads that the next document is a reload.
	answered, challenged, reloads bool
	// documents are the addresses, with no query, of those that have followed one another, the last at lastDocument.
	documents    []string
	lastDocument time.Time
}

// beginAction is called with the lock held.
func (t *Tab) beginAction() {
	looped := t.act.Loop != ""
	if t.act = (activity{}); looped {
		t.renewInterception()
	}
	t.traffic.arm()
}

// Begin starts an action: what happens from now until Settle returns is its doing.
func (t *Tab) Begin(ctx context.Context) error {
	t.browser.update(func() { t.beginAction(); t.pauseDocuments(true) })
	main, err := t.mainWorld(ctx)
	if err != nil {
		return err
	}
	for _, w := range t.liveWorlds() {
		if w != main {
			w.notify("arm")
		}
	}
	return main.call(ctx, "arm", nil, nil)
}

// Listen is Begin for an action that leaves the page, or that finds it unable to answer.
func (t *Tab) Listen() {
	t.browser.update(t.beginAction)
}

// Resume goes on with the action that a dialog has interrupted.
func (t *Tab) Resume() {
	t.browser.update(func() {
		t.act.Outcome, t.act.writes = Outcome{}, nil
		t.traffic.arm()
	})
}

// MarkChanged records a change that no event has told of.
func (t *Tab) MarkChanged() {
	t.browser.update(func() { t.act.Changed = true })
}

// Settling bounds Settle.
type Settling struct {
	// Navigation is how long a server may take to answer, and Answer how long the page may.
	Navigation, Answer time.Duration
	// Grace asks for a little more watching when nothing has changed.
	Grace bool
	// Target is the node that was acted on, if any.
	Target Node
}

// Settle waits until the navigation, requests and rendering that the action
// started are done. A dialog ends it with ErrDialog; the outcome is valid then too.
func (t *Tab) Settle(ctx context.Context, limits Settling) (out Outcome, err error) {
	s := &settler{tab: t, Settling: limits, navigationEnds: time.Now().Add(limits.Navigation), ends: time.Now().Add(SettleCap)}
	err = s.run(ctx)
	if t.loopedUntil(s.navigationEnds) && (errors.Is(err, ErrSlowNavigation) || errors.Is(err, ErrDocumentGone)) {
		err = nil
	}
	if err == nil {
		s.finish(ctx)
	}
	var sent bool
	t.browser.update(func() {
		out, sent = t.act.Outcome, t.act.sentInput && !t.act.eventful()
		out.Wrote = len(t.act.writes) > 0
		out.Busy = s.busy || t.traffic.unanswered(false) || t.doc.parsed.IsZero()
		t.traffic.armed = errors.Is(err, ErrDialog)
		t.act.Opened, t.act.Downloads = nil, nil
	})
	out.Changed = out.Changed || s.changed
	out.Scrolled = out.Scrolled || s.scrolled
	out.Moved, out.Animating = out.Scrolled || s.moved, s.animating
	out.Withheld, out.Lost = s.delivery == "withheld", s.delivery == "unheard" && sent && !out.Changed
	return out, err
}

type settler struct {
	Settling
	tab                                       *Tab
	navigationEnds, ends                      time.Time
	graceEnds                                 time.Time
	document                                  int
	changed, scrolled, moved, busy, animating bool
	// unfinished means that a frame broke off its wait to hand over a message.
	unfinished bool
	// delivery is what the page script made of the action's input: see script/delivery.js.
	delivery string
	// blank means that a new document has drawn nothing yet.
	blank bool
}

func (s *settler) run(ctx context.Context) error {
	t := s.tab
	s.document = t.State().Document
	for {
		if err := s.awaitEvents(ctx); err != nil {
			return err
		}
		var started int
		var fresh, failed bool
		t.browser.update(func() { started, fresh, failed = t.traffic.started, t.act.fresh, t.doc.failure != "" })
		if failed && fresh {
			return nil
		}
		err := s.awaitQuiet(ctx, fresh)
		var more, eventful, starting bool
		t.browser.update(func() {
			more, eventful = s.more(started), t.act.eventful()
			starting = s.blank && time.Since(t.traffic.progressed) < SettleCap/2
		})
		switch {
		case errors.Is(err, ErrDocumentGone) && time.Now().Before(s.navigationEnds):
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && t.State().Navigating:
		case err != nil:
			return err
		case t.State().Navigating:
		case starting && time.Now().Before(s.navigationEnds) && time.Until(s.ends) < SettleCap/2:
			// An application that is still fetching its parts has not begun to draw, so the cap has not begun either.
			s.ends = time.Now().Add(SettleCap)
		case time.Now().After(s.ends):
			return nil
		case more || s.unfinished:
		case !s.Grace || s.changed || eventful:
			return nil
		default:
			if s.graceEnds.IsZero() {
				s.graceEnds = time.Now().Add(graceWait)
			} else if time.Now().After(s.graceEnds) {
				return nil
			}
			t.AwaitChange(ctx, time.Until(s.graceEnds))
		}
	}
}

func (a *activity) eventful() bool {
	return a.Navigated || a.Changed || a.NoContent || a.Aborted || a.AskedForFiles || a.answered || len(a.Opened) > 0 || len(a.Downloads) > 0
}

// more tells whether anything was set off since the count was taken. The lock is held.
func (s *settler) more(started int) bool {
	t := s.tab
	return t.traffic.started != started || time.Now().Before(later(t.nav.expectedUntil, t.act.popupUntil))
}

// awaitEvents waits for all that events tell of: the document, requests, popups and downloads.
func (s *settler) awaitEvents(ctx context.Context) error {
	t := s.tab
	err := t.await(ctx, func() time.Time {
		if t.nav.request != "" {
			return s.navigationEnds
		}
		if t.doc.number != s.document {
			// The cap counts from the document's arrival, for as long as the navigation may last.
			s.document, s.ends = t.doc.number, earlier(time.Now(), s.navigationEnds).Add(SettleCap)
		}
		due := later(later(t.nav.expectedUntil, t.act.popupUntil), later(t.act.downloadUntil, t.traffic.busyUntil()))
		switch {
		case slices.ContainsFunc(t.act.Downloads, func(d *Download) bool { return !d.ended }):
			due = s.ends
		case t.act.fresh && t.doc.parsed.IsZero():
			due = s.ends
		case t.act.fresh && t.doc.loaded.IsZero():
			due = later(due, t.doc.parsed.Add(loadWait))
		}
		return earlier(due, s.ends)
	})
	if err == nil && t.State().Navigating && time.Now().After(s.navigationEnds) {
		return ErrSlowNavigation
	}
	return err
}

// awaitQuiet waits for the rendering of each frame that has been read.
func (s *settler) awaitQuiet(ctx context.Context, fresh bool) error {
	left, answer := max(0, time.Until(s.ends)), s.Answer
	if fresh {
		// A very large document answers only once it has been laid out.
		answer = max(answer, s.Navigation/2)
	}
	ctx, cancel := context.WithTimeout(ctx, left+answer)
	defer cancel()
	main, err := s.tab.mainWorld(ctx)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	busy := false
	s.unfinished, s.animating = false, false
	ask := func(ctx context.Context, w *world) error {
		var state struct {
			Changed    bool     `json:"changed"`
			Moved      bool     `json:"moved"`
			Busy       bool     `json:"busy"`
			Blank      bool     `json:"blank"`
			Scrolled   bool     `json:"scrolled"`
			Animating  bool     `json:"animating"`
			Unfinished bool     `json:"unfinished"`
			Messages   []string `json:"messages"`
		}
		err := w.call(ctx, "quiet", args{"ms": left.Milliseconds(), "loaded": fresh && w == main, "lazy": w != main && w != s.Target.world}, &state)
		if err == nil {
			w.keepMessages(state.Messages)
		}
		mu.Lock()
		defer mu.Unlock()
		s.scrolled, s.animating, s.unfinished = s.scrolled || state.Scrolled, s.animating || state.Animating, s.unfinished || state.Unfinished
		s.changed, s.moved, busy = s.changed || state.Changed, s.moved || state.Moved, busy || state.Busy
		if w == main {
			s.blank = state.Blank
		}
		return err
	}
	var others sync.WaitGroup
	for _, w := range s.tab.liveWorlds() {
		if w != main && w != s.Target.world {
			others.Go(func() { _ = w.patiently(ctx, func(ctx context.Context) error { return ask(ctx, w) }) })
		}
	}
	if w := s.Target.world; w != nil && w != main {
		if err = ask(ctx, w); errors.Is(err, ErrDocumentGone) {
			err = nil
		}
	}
	if err == nil {
		err = ask(ctx, main)
	}
	others.Wait()
	s.busy = busy
	return err
}

func (s *settler) finish(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.Answer)
	defer cancel()
	for _, w := range s.tab.liveWorlds() {
		// Keys that have no target enter by the main frame, which knows whether it passes them on.
		if w == s.Target.world || (s.Target.IsZero() && w.owner.IsZero() && !s.changed) {
			_ = w.call(ctx, "finish", nil, &s.delivery)
		} else {
			w.notify("finish")
		}
	}
}

// AwaitChange returns when the page or one of its frames may have changed, or after limit.
func (t *Tab) AwaitChange(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()
	for _, w := range t.liveWorlds() {
		wg.Go(func() {
			if w.call(ctx, "nextChange", args{"ms": limit.Milliseconds() + 1}, nil) == nil {
				cancel()
			}
		})
	}
	started, wasEventful := -1, false
	_ = t.await(ctx, func() time.Time {
		if started < 0 {
			started, wasEventful = t.traffic.started, t.act.eventful()
		}
		if t.traffic.started != started || t.act.eventful() != wasEventful {
			return time.Time{}
		}
		return time.Now().Add(time.Hour)
	})
}

// AwaitDocument waits, for at most limit, until no navigation is pending.
func (t *Tab) AwaitDocument(ctx context.Context, limit time.Duration) error {
	ends := time.Now().Add(limit)
	return t.await(ctx, func() time.Time {
		if t.nav.request != "" {
			return ends
		}
		return time.Time{}
	})
}

func (t *Tab) liveWorlds() []*world {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(t.worlds)), func(w *world) bool { return w.api == "" })
}
