package browser

import (
	"context"
	"errors"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// aim finds the point at which the step acts on its target.
func (a *attempt) aim(ctx context.Context, node chrome.Node, how chrome.Aiming) (chrome.Spot, error) {
	switch s := a.step; {
	case s.atPoint():
		return node.SpotAt(ctx, chrome.Point{X: *s.X, Y: *s.Y})
	case s.X != nil:
		how.At = &chrome.Point{X: *s.X, Y: *s.Y}
	default:
		how.At = a.word
	}
	return node.Aim(ctx, how)
}

// pointAtTarget waits until the pointer is on the step's target and a press would reach it.
func (a *attempt) pointAtTarget(ctx context.Context, suits suitability) (target chrome.Node, at chrome.Point, err error) {
	err = a.reach(ctx, a.step, suits, func(ctx context.Context, node chrome.Node) error {
		spot, err := a.aim(ctx, node, chrome.Aiming{})
		if target, at = node, spot.Screen; err != nil {
			return err
		}
		return a.pointAtSpot(ctx, spot)
	})
	return target, at, err
}

// pointAt is pointAtSpot for any point of a node.
func (a *attempt) pointAt(ctx context.Context, node chrome.Node) (chrome.Point, error) {
	spot, err := node.Aim(ctx, chrome.Aiming{})
	if err != nil {
		return chrome.Point{}, err
	}
	return spot.Screen, a.pointAtSpot(ctx, spot)
}

// pointAtSpot puts the pointer on a spot and begins an action, so that a press can follow at once.
func (a *attempt) pointAtSpot(ctx context.Context, spot chrome.Spot) error {
	err := a.tab.MovePointer(ctx, spot.Screen)
	if err == nil {
		err = a.tab.Begin(ctx)
	}
	if err == nil {
		err = spot.Confirm(ctx)
	}
	return err
}

// clickNode clicks a node that an earlier part of the step has found.
func (a *attempt) clickNode(ctx context.Context, node chrome.Node, how sending) (chrome.Outcome, error) {
	var at chrome.Point
	var obstacle *chrome.Obstacle
	done, err := a.until(ctx, func(ctx context.Context) (_ bool, err error) {
		if at, err = a.pointAt(ctx, node); errors.As(err, &obstacle) && !obstacle.Stale {
			return false, nil
		}
		return err == nil, err
	})
	if !done {
		if err == nil && obstacle != nil {
			err = obstacle
		} else if err == nil {
			err = chrome.ErrDocumentGone
		}
		return chrome.Outcome{}, err
	}
	how.target = node
	return a.dispatch(ctx, how, a.leftClick(at))
}

func (a *attempt) leftClick(at chrome.Point) func(context.Context) error {
	return func(ctx context.Context) error { return a.tab.Click(ctx, at, chrome.Clicking{}) }
}
