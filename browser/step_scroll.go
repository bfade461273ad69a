package browser

import (
	"context"
	"errors"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func init() { handlers["scroll"] = handler{check: checkScroll, run: (*attempt).scroll} }

const (
	// searchScrolling is how long a scroll for text goes on by default, on a list that never ends.
	searchScrolling = 20 * time.Second
	// screenShare is how much of a pane one turn scrolls by, so that no line is passed unseen.
	screenShare = 0.9
	// quickScrolling is how long a search scrolls on before it lets the page settle.
	quickScrolling = 2 * time.Second
)

func checkScroll(s Step) error {
	if s.Text != "" && (s.DX != 0 || s.DY != 0) {
		return fail(code.InvalidParams, "scroll takes text, or dx and dy, not both")
	}
	return nil
}

// pane is what a step scrolls. The wheel turns at a point, if one is known, or else anywhere on the pane.
type pane struct {
	chrome.Pane
	at *chrome.Point
}

func (a *attempt) scroll(ctx context.Context) error {
	s := a.step
	byDistance := s.DX != 0 || s.DY != 0
	intoView := s.hasTarget() && s.Text == "" && !byDistance && s.X == nil
	var target chrome.Node
	var at *chrome.Point
	if s.hasTarget() {
		if err := a.reach(ctx, s, forScroll, func(ctx context.Context, node chrome.Node) error {
			if target = node; intoView {
				return checkNotStale(ctx, node)
			}
			spot, err := a.aim(ctx, node, chrome.Aiming{DisabledToo: true, Loose: true, Through: true})
			at = &spot.Screen
			return err
		}); err != nil {
			return err
		}
	}
	if intoView {
		return a.scrolled(ctx, target, func(ctx context.Context) error {
			_, err := target.Show(ctx, "center")
			return err
		})
	}
	panes, err := asked(ctx, a, func(ctx context.Context) ([]chrome.Pane, error) {
		return a.tab.Panes(ctx, target, s.DX != 0 && s.DY == 0)
	})
	if err != nil {
		return err
	}
	if s.X == nil && !panes[0].Page {
		// A row that is the target may be scrolled out of its pane.
		at = nil
	}
	if s.Text != "" {
		return a.scrollToText(ctx, panes, at)
	}
	if !byDistance {
		s.DY = screenShare * panes[0].Height
	}
	err = a.scrolled(ctx, panes[0].Node, func(ctx context.Context) error { return a.turn(ctx, pane{panes[0], at}, s.DX, s.DY) })
	if err == nil && a.effect == receipts.None && !a.moved {
		a.note("hint", "nothing scrolls further that way")
	}
	return err
}

// scrolled sends a scroll, which is an effect even though the page's content stays.
func (a *attempt) scrolled(ctx context.Context, target chrome.Node, scroll func(context.Context) error) error {
	out, err := a.send(ctx, sending{target: target, limit: quickScrolling + defaultTimeout, quick: true}, scroll)
	if out.Scrolled {
		a.changed()
	}
	return err
}

// turn scrolls a pane once, and waits for it to be drawn.
func (a *attempt) turn(ctx context.Context, p pane, dx, dy float64) error {
	if p.Native {
		return p.ScrollBy(ctx, dx, dy)
	}
	if p.at == nil {
		spot, err := p.Node.Aim(ctx, chrome.Aiming{DisabledToo: true, Loose: true, Through: true})
		if _, unseen := errors.AsType[*chrome.Obstacle](err); unseen {
			width, height := a.tab.Size()
			spot.Screen = chrome.Point{X: float64(width) / 2, Y: float64(height) / 2}
		} else if err != nil {
			return err
		}
		p.at = &spot.Screen
	}
	if err := a.tab.Wheel(ctx, *p.at, dx, dy); err != nil {
		return err
	}
	return a.tab.NextFrame(ctx)
}

func (a *attempt) scrollToText(ctx context.Context, panes []chrome.Pane, at *chrome.Point) error {
	var scope chrome.Node
	if a.step.hasTarget() {
		scope = panes[0].Node
	}
	shows := func(ctx context.Context) (bool, error) { return a.tab.HasText(ctx, scope, a.step.Text, false) }
	deadline := time.Now().Add(a.step.timeout(searchScrolling))
	for _, each := range panes {
		switch found, err := a.seek(ctx, pane{each, at}, deadline, shows); {
		case err != nil:
			return err
		case found:
			return a.scrolled(ctx, scope, func(ctx context.Context) error {
				_, err := a.tab.HasText(ctx, scope, a.step.Text, true)
				return err
			})
		case time.Now().After(deadline):
			a.advanced = a.effect != receipts.None
			return fail(code.NotFound, "%s has not shown yet; the same step scrolls on from here", a.quote(a.step.Text))
		}
	}
	return fail(code.NotFound, "%s did not show, from top to bottom", a.quote(a.step.Text))
}

// sweep is one pass of a search through a pane.
type sweep struct {
	// stride is how far one turn goes, and unsettled how long turns may follow each other before the page must settle.
	stride    func(screen float64, at chrome.Position) float64
	unsettled time.Duration
}

// sweeps go down and up past all that is drawn already, and then down a screen at a time, for rows that are drawn late.
var sweeps = []sweep{
	{func(screen float64, at chrome.Position) float64 { return screen + at.Below }, quickScrolling},
	{func(screen float64, at chrome.Position) float64 { return -screen - at.Above }, quickScrolling},
	{func(screen float64, _ chrome.Position) float64 { return screen }, 0},
}

// seek scrolls through a pane until look is content, the pane has no more, or time is up.
func (a *attempt) seek(ctx context.Context, p pane, deadline time.Time, look func(context.Context) (bool, error)) (found bool, err error) {
	s := &seeker{attempt: a, pane: p, look: look}
	_, err = asked(ctx, a, s.advance)
	for i, sweep := range sweeps {
		// At the first end, a feed may be about to add more.
		for mayGrow := i == 0; err == nil && !s.found && time.Now().Before(deadline); {
			began := s.position.Key
			if err = s.run(ctx, sweep); s.position.Key != began {
				mayGrow = i == 0
				a.changed()
			} else if !mayGrow {
				break
			} else {
				mayGrow = false
				a.tab.AwaitChange(ctx, 2*recheckEvery)
			}
		}
	}
	return s.found && err == nil, err
}

// seeker is a search through a pane, and how far it has got.
type seeker struct {
	*attempt
	pane     pane
	look     func(context.Context) (bool, error)
	position chrome.Position
	found    bool
}

// advance looks at the pane, and tells whether it is no longer where it was.
func (s *seeker) advance(ctx context.Context) (moved bool, err error) {
	was := s.position.Key
	if s.position, err = s.pane.Position(ctx); err == nil {
		s.found, err = s.look(ctx)
	}
	return s.position.Key != was, err
}

// run scrolls on for as long as a sweep may, and looks again once the page has settled.
func (s *seeker) run(ctx context.Context, sweep sweep) error {
	ends := time.Now().Add(sweep.unsettled)
	err := s.scrolled(ctx, s.pane.Node, func(ctx context.Context) (err error) {
		for moved := true; moved && !s.found && err == nil; moved = moved && time.Now().Before(ends) {
			if err = s.turn(ctx, s.pane, 0, sweep.stride(screenShare*s.pane.Height, s.position)); err == nil {
				moved, err = s.advance(ctx)
			}
		}
		return err
	})
	if err == nil {
		_, err = asked(ctx, s.attempt, s.advance)
	}
	return err
}
