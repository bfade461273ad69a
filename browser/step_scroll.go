package browser

import (
	"context"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/chrome"
)

// searchScrolling is how long a scroll for text goes on by default, on a list that never ends.
const searchScrolling = 20 * time.Second

func checkScroll(s Step) error {
	if s.Text != "" && (s.DX != 0 || s.DY != 0) {
		return fail(codeInvalidParams, "scroll takes text, or dx and dy, not both")
	}
	return nil
}

func (a *attempt) scroll(ctx context.Context) error {
	s := a.step
	// The wheel turns here for a pane that does not scroll natively.
	pane := scrolling{at: chrome.Point{X: float64(a.options.Width) / 2, Y: float64(a.options.Height) / 2}}
	intoView := s.Text == "" && s.DX == 0 && s.DY == 0
	if s.hasTarget() {
		if err := a.reach(ctx, s, forScroll, func(ctx context.Context, node chrome.Node) error {
			if pane.node = node; intoView {
				return stillMeant(ctx, node)
			}
			spot, err := a.aim(ctx, node, chrome.Aiming{DisabledToo: true, Loose: true, Through: true})
			pane.at = spot.Screen
			return err
		}); err != nil {
			return err
		}
	}
	var err error
	switch {
	case s.Text != "":
		err = a.scrollToText(ctx, &pane)
	case intoView && s.hasTarget():
		_, err = a.scrolled(ctx, pane.node, func(ctx context.Context) error {
			_, err := pane.node.Show(ctx, "center")
			return err
		})
	default:
		by := chrome.Scroll{DX: s.DX, DY: s.DY, Screens: float64(flag(intoView))}
		var moved bool
		if moved, err = a.scrollBy(ctx, &pane, by); err == nil && !moved {
			a.note("hint", "nothing scrolls further that way")
		}
	}
	return err
}

// scrolling is the pane that a step scrolls.
type scrolling struct {
	node chrome.Node
	at   chrome.Point
}

// scrolled dispatches a scroll, and tells whether anything moved or changed.
func (a *attempt) scrolled(ctx context.Context, target chrome.Node, send func(context.Context) error) (bool, error) {
	if err := a.begin(ctx); err != nil {
		return false, err
	}
	out, err := a.dispatch(ctx, sending{target: target, brisk: true}, send)
	if out.Moved {
		a.changed()
	}
	return out.Moved || out.Changed, err
}

func (a *attempt) scrollBy(ctx context.Context, pane *scrolling, by chrome.Scroll) (bool, error) {
	var native, moved bool
	stirred, err := a.scrolled(ctx, pane.node, func(ctx context.Context) error {
		box, didMove, err := a.tab.ScrollPane(ctx, pane.node, by)
		if native, moved = !box.IsZero(), didMove; err != nil || native {
			// A row that was the target may be recycled; its pane lasts.
			pane.node = box
			return err
		}
		if err := a.tab.Wheel(ctx, pane.at, by.DX, by.DY+by.Screens*float64(a.options.Height)/2); err != nil {
			return err
		}
		return a.tab.NextFrame(ctx)
	})
	if moved {
		a.changed()
	}
	return moved || (stirred && !native), err
}

// scrollToText pages down until the text is there, and then once more from the top.
func (a *attempt) scrollToText(ctx context.Context, pane *scrolling) error {
	deadline := time.Now().Add(a.step.timeout(searchScrolling))
	has := func() (bool, error) {
		ctx, cancel := a.ask(ctx)
		defer cancel()
		return a.tab.HasText(ctx, pane.node, a.step.Text, false)
	}
	for wrapped, waited := false, false; ; {
		found, err := has()
		if err != nil {
			return err
		}
		if found {
			_, err := a.scrolled(ctx, pane.node, func(ctx context.Context) error {
				_, err := a.tab.HasText(ctx, pane.node, a.step.Text, true)
				return err
			})
			return err
		}
		if time.Now().After(deadline) {
			return fail(codeNotFound, "%s has not shown yet; the same step scrolls on from here", a.quote(a.step.Text))
		}
		moved, err := a.scrollBy(ctx, pane, chrome.Scroll{Screens: 1})
		switch {
		case err != nil:
			return err
		case moved:
			waited = false
		case !waited:
			// A feed may be about to add more.
			waited = true
			a.tab.AwaitChange(ctx, 2*recheckEvery)
		case wrapped:
			return fail(codeNotFound, "%s did not show, from top to bottom", a.quote(a.step.Text))
		default:
			wrapped = true
			if _, err := a.scrollBy(ctx, pane, chrome.Scroll{DY: -1e9}); err != nil {
				return err
			}
		}
	}
}
