package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// screen is the Browser as Options.Watch gets it.
type screen struct{ b *Browser }

func (b *Browser) startWatch() {
	if b.options.Watch != nil {
		b.unwatch = b.options.Watch(screen{b})
	}
}

func (b *Browser) stopWatch() {
	if b.unwatch != nil {
		b.unwatch()
		b.unwatch = nil
	}
}

func (b *Browser) isDashboard(port int) bool { return live.IsDashboard(b.options.Home, port) }

// inView returns the tab that has an id, or else the one that a watcher should see, or nil. The lock is held.
func (b *Browser) inView(id string) *tab {
	b.syncTabs()
	if i := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.id == id && !t.State().Untouched }); i >= 0 {
		return b.tabs[i]
	}
	for _, h := range b.handovers {
		if front := b.frontTab(h); front != nil {
			return front
		}
	}
	return b.current
}

// handoverOf is nil for a tab that no person has. The lock is held.
func (b *Browser) handoverOf(t *tab) *handover {
	if i := slices.IndexFunc(b.handovers, func(h *handover) bool { return h.Has(t.Tab) }); i >= 0 {
		return b.handovers[i]
	}
	return nil
}

func (s screen) Scene(tabID string) live.Scene {
	scene, _ := s.look(tabID)
	return scene
}

func (s screen) look(tabID string) (live.Scene, *tab) {
	b := s.b
	b.mu.Lock()
	defer b.mu.Unlock()
	scene, viewed := live.Scene{Tabs: []live.Tab{}, Problems: []string{}, Steps: append([]live.Step{}, b.steps...)}, b.inView(tabID)
	for _, t := range b.tabs {
		state := t.State()
		if state.Untouched {
			continue
		}
		h := b.handoverOf(t)
		shown := live.Tab{ID: t.id, URL: snapshot.Shorten(b.safeURL(state.URL), maxNameBytes), Lent: h != nil, Asked: h != nil && h.asked, Popup: t.Opener != nil}
		if scene.Tabs = append(scene.Tabs, shown); t == viewed {
			scene.Tab, scene.Dialog, scene.Problems = &shown, b.dialogShown(state), b.problemsShown(state, h)
		}
	}
	return scene, viewed
}

func (b *Browser) dialogShown(state chrome.State) *live.Dialog {
	switch dialog := state.Dialog; {
	case dialog != nil:
		return &live.Dialog{Type: dialog.Type, Message: snapshot.Shorten(b.safe(dialog.Message), maxNameBytes), Default: b.safe(dialog.DefaultPrompt)}
	case state.Challenge != nil:
		return &live.Dialog{Type: live.Login, Message: b.safeURL(state.Challenge.Origin)}
	}
	return nil
}

// problemsShown are those that a picture would not explain. h may be nil. The lock is held.
func (b *Browser) problemsShown(state chrome.State, h *handover) []string {
	problems := []string{}
	if cause := b.causeOf(b.session, state.URL); stoppedByUs(state.Failure) && cause != nil {
		problems = append(problems, b.safe("The page could not be loaded: "+code.Message(cause)))
	}
	if h != nil {
		for _, n := range b.stoppedNotices(h.StoppedWrites(), nil) {
			problems = append(problems, "Not sent: "+n.Text)
		}
	}
	return problems
}

func (s screen) Camera() live.Camera { return &camera{screen: s, stop: func() {}} }

// camera follows one tab at a time.
type camera struct {
	screen
	tab  *tab
	stop func()
}

func (c *camera) Look(tabID string) (live.Scene, *live.Picture) {
	scene, t := c.look(tabID)
	if t == nil {
		c.Close()
		return scene, nil
	}
	if t != c.tab {
		c.Close()
		c.tab, c.stop = t, t.Screencast()
	}
	return scene, t.Picture()
}

func (c *camera) Capture(ctx context.Context) *live.Picture {
	if c.tab == nil {
		return nil
	}
	picture, _ := c.tab.CaptureScreen(ctx) // a page that does not answer has none
	return picture
}

func (c *camera) Close() {
	c.stop()
	c.tab, c.stop = nil, func() {}
}

var errNoSuchTab = errors.New("that tab has closed")

// named returns a tab only by its id, so that a person's input never goes to another than the one that they saw.
func (s screen) named(tabID string) (*tab, *handover, error) {
	s.b.mu.Lock()
	defer s.b.mu.Unlock()
	if t := s.b.inView(tabID); t != nil && t.id == tabID {
		return t, s.b.handoverOf(t), nil
	}
	return nil, nil, errNoSuchTab
}

func (s screen) TakeOver(ctx context.Context, tabID string, held func()) error {
	t, h, err := s.named(tabID)
	if err != nil {
		return err
	} else if h != nil {
		return errors.New("a person has that tab already")
	}
	defer s.b.idleTimer.Use()()
	use := s.b.jarUse(t.jar)
	if err := use.Acquire(ctx, wholeJar); err != nil {
		return err
	}
	defer use.Release(wholeJar)
	return s.b.handOver(ctx, &handover{first: t}, func(h *handover) error {
		held()
		h.AwaitClosed(ctx)
		return nil
	})
}

func (s screen) Send(ctx context.Context, tabID string, inputs []live.Input) error {
	t, h, err := s.named(tabID)
	switch {
	case err != nil:
		// A popup closes at a key's press, and the key's release follows.
		return nil //nolint:nilerr // see above
	case h == nil:
		return chrome.ErrNotHandedOver
	}
	if err := h.Send(ctx, t.Tab, inputs); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return errors.New("the page does not answer; wait for it, or reload it")
}
