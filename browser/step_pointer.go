package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() {
	handlers["click"] = handler{check: checkClick, run: (*attempt).click}
	handlers["hover"] = handler{run: (*attempt).hover}
}

func checkClick(s Step) error {
	if !slices.Contains([]string{"", "left", "right", "middle"}, strings.ToLower(s.Button)) {
		return fail(code.InvalidParams, "button must be left, right or middle")
	}
	if s.Count < 0 || s.Count > 3 {
		return fail(code.InvalidParams, "count must be 1, 2 (a double click) or 3; to click more often, repeat the step")
	}
	if _, err := chrome.ParseModifiers(s.Modifiers); err != nil {
		return fail(code.InvalidParams, "%v", err)
	}
	return nil
}

func (a *attempt) click(ctx context.Context) error {
	target, at, err := a.pointAtTarget(ctx, forClick)
	if err != nil {
		return err
	}
	modifiers, _ := chrome.ParseModifiers(a.step.Modifiers)
	how := chrome.Clicking{Button: strings.ToLower(a.step.Button), Count: a.step.Count, Modifiers: modifiers, Hold: time.Duration(a.step.MS) * time.Millisecond}
	_, err = a.dispatch(ctx, sending{target: target, limit: how.Hold + a.step.timeout(defaultTimeout)}, func(ctx context.Context) error { return a.tab.Click(ctx, at, how) })
	return err
}

func (a *attempt) hover(ctx context.Context) error {
	var target chrome.Node
	var spot chrome.Spot
	var before string
	err := a.reach(ctx, a.step, forClick, func(ctx context.Context, node chrome.Node) (err error) {
		target = node
		if spot, err = a.aim(ctx, node, chrome.Aiming{DisabledToo: true, Loose: true}); err != nil {
			return err
		}
		if before, err = a.tab.ScreenDigest(ctx); err != nil {
			return err
		}
		return a.tab.Begin(ctx)
	})
	if err != nil {
		return err
	}
	_, err = a.dispatch(ctx, sending{target: target}, func(ctx context.Context) error {
		if err := a.tab.MovePointer(ctx, spot.Screen); err != nil {
			return err
		}
		// A menu that CSS alone opens changes nothing in the DOM.
		after, err := a.tab.ScreenDigest(ctx)
		if err == nil && after != before {
			a.tab.MarkChanged()
		}
		return err
	})
	return err
}
