package chrome

import (
	"context"
	"errors"
	"sync"
	"time"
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
	err = s.runClaimed(ctx)
	if t.loopedUntil(s.navigationEnds) && (errors.Is(err, ErrSlowNavigation) || errors.Is(err, ErrDocumentGone)) {
		err = nil
	}
	if err == nil {
		s.finish(ctx)
	}
	var sent bool
	t.browser.update(func() {
		out, sent = t.act.Outcome, t.act.sentInput && !t.act.eventful()
		out.Wrote = t.browser.anySent(t.act.writes)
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

// more tells whether anything was set off since the count was taken. The lock is held.
func (s *settler) more(started int) bool {
	t := s.tab
	return t.traffic.started != started || t.act.downloading() || time.Now().Before(t.expectedUntil())
}

// expectedUntil is how long a navigation, popup or download that was asked for may take to begin. The lock is held.
func (t *Tab) expectedUntil() time.Time {
	return later(t.nav.expectedUntil, later(t.act.popupUntil, t.act.downloadUntil))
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
		due := later(t.expectedUntil(), t.traffic.busyUntil())
		switch {
		case t.act.downloading():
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
	s.busy, s.unfinished, s.animating = false, false, false
	ask := func(ctx context.Context, w *world) error {
		return s.askFrame(ctx, w, args{"ms": left.Milliseconds(), "loaded": fresh && w == main, "lazy": w != main && w != s.Target.world})
	}
	var others sync.WaitGroup
	for _, w := range s.tab.liveWorlds() {
		if w != main && w != s.Target.world {
			others.Go(func() { _ = w.withFrameTimeout(ctx, func(ctx context.Context) error { return ask(ctx, w) }) })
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
	return err
}

// askFrame waits for one frame to be quiet, and adds what it saw to the settler's findings. Frames are asked side by side.
func (s *settler) askFrame(ctx context.Context, w *world, arguments args) error {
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
	err := w.call(ctx, "quiet", arguments, &state)
	s.tab.browser.update(func() {
		if err == nil {
			// The document may end before they are read.
			w.unread = state.Messages
		}
		s.scrolled, s.animating, s.unfinished = s.scrolled || state.Scrolled, s.animating || state.Animating, s.unfinished || state.Unfinished
		s.changed, s.moved, s.busy = s.changed || state.Changed, s.moved || state.Moved, s.busy || state.Busy
		if w.owner.IsZero() {
			s.blank = state.Blank
		}
	})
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
