package browser

import (
	"context"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["press"] = handler{check: checkPress, run: (*attempt).press} }

// maxPresses is how often one step may repeat a key.
const maxPresses = 200

func checkPress(s Step) error {
	if _, err := chrome.ParseChord(s.Key); err != nil {
		return fail(code.InvalidParams, "%v", err)
	}
	if s.Count < 0 || s.Count > maxPresses {
		return fail(code.InvalidParams, "count must be from 1 to %d; to press more often, repeat the step", maxPresses)
	}
	return nil
}

func (a *attempt) press(ctx context.Context) error {
	var target chrome.Node
	if a.step.hasTarget() {
		focused := false
		err := a.reach(ctx, a.step, forPress, func(ctx context.Context, node chrome.Node) (err error) {
			target = node
			if _, err = a.aim(ctx, node, chrome.Aiming{Loose: true}); err == nil {
				focused, err = node.Focus(ctx, false)
			}
			return err
		})
		if err != nil {
			return err
		} else if !focused {
			return fail(code.NotActionable, "%s cannot take the keyboard; click it, then press with no target", a.label(a.step))
		}
	}
	chord, _ := chrome.ParseChord(a.step.Key)
	count := max(a.step.Count, 1)
	_, err := a.send(ctx, sending{target: target, limit: time.Duration(count) * keyLimit}, func(ctx context.Context) error {
		for n := range count {
			// A page that acts on a key only as it next draws would lose the others.
			if n > 0 {
				if err := a.tab.NextFrame(ctx); err != nil {
					return err
				}
			}
			if err := a.tab.Press(ctx, chord); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// keyLimit is the time that each of a run of keys is allowed.
const keyLimit = 200 * time.Millisecond

// pressKey presses one key as an action of its own.
func (a *attempt) pressKey(ctx context.Context, how sending, key string) error {
	_, err := a.send(ctx, how, func(ctx context.Context) error { return a.tab.Press(ctx, chrome.MustChord(key)) })
	return err
}
