package browser

import (
	"context"
	"errors"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["check"] = handler{run: (*attempt).check} }

func (a *attempt) check(ctx context.Context) error {
	want := "true"
	if a.step.Checked != nil && !*a.step.Checked {
		want = "false"
	}
	var box chrome.Check
	var at chrome.Point
	err := a.reach(ctx, a.step, forCheck, func(ctx context.Context, node chrome.Node) (err error) {
		if err := checkNotStale(ctx, node); err != nil {
			return err
		}
		switch box, err = node.Check(ctx); {
		case err != nil || box.State == want:
			return err
		case box.State == "":
			return &chrome.Obstacle{Why: "not a checkbox, radio or switch; use a click step"}
		case box.Radio && want == "false":
			return fail(code.NotActionable, "a radio button is cleared only by checking another")
		}
		at, err = a.pointAt(ctx, box.Node)
		return err
	})
	if err != nil || box.State == want {
		return err
	}
	out, err := a.dispatch(ctx, sending{target: box.Node}, a.leftClick(at))
	if err != nil {
		return a.unread(err)
	}
	now, err := a.boxAfter(ctx, box, want, out)
	if err == nil && box.State == "mixed" && now.State != want && now.State != "mixed" && now.State != "" {
		// A mixed box takes two clicks to reach one of its states.
		if out, err = a.clickNode(ctx, now.Node, sending{}); err == nil {
			now, err = a.boxAfter(ctx, now, want, out)
		}
	}
	switch {
	case err != nil:
		return a.unread(err)
	case now.State == "":
		return a.unread(errInterrupted)
	case now.State == want:
	case now.Mute && out.Changed:
		a.note("unverified", "%s was clicked and the page changed, but it does not tell its state; look before repeating this", a.label(a.step))
	case out.Changed:
		return fail(code.ValueRejected, "%s was clicked and the page changed, but not its state; see whether the page asks for something", a.label(a.step))
	default:
		return fail(code.ValueRejected, "%s was clicked, but the page did not let its state change", a.label(a.step))
	}
	return nil
}

// boxAfter reads a box back once its state has changed, which may wait for a server. The state is empty if the box has gone.
func (a *attempt) boxAfter(ctx context.Context, before chrome.Check, want string, out chrome.Outcome) (box chrome.Check, err error) {
	_, err = a.briefly(ctx, func(ctx context.Context) (bool, error) {
		if box, err = before.Node.Check(ctx); errors.Is(err, chrome.ErrDocumentGone) {
			return true, nil
		} else if err != nil || box.State == want || out.Navigated {
			return true, err
		}
		// The page may have drawn it anew, or given the element to the next row.
		if stale, _ := before.Node.Staleness(ctx); stale != "" || box.State == "" {
			box, err = a.boxAgain(ctx)
		}
		return box.State != before.State || box.Mute, err
	})
	return box, err
}

// boxAgain finds the step's box anew, if its target allows that.
func (a *attempt) boxAgain(ctx context.Context) (chrome.Check, error) {
	switch {
	case a.step.picks():
		p, err := a.askPicker(ctx, a.step, false)
		if err != nil || len(p.found) != 1 {
			return chrome.Check{}, err
		}
		return p.found[0].Node.Check(ctx)
	case a.step.Name == "" || a.step.Nth != 0:
		return chrome.Check{}, nil
	}
	all, err := a.candidates(ctx, a.step, false)
	if found := best(all, a.step, forCheck); len(found) == 1 {
		return found[0].Node.Check(ctx)
	}
	return chrome.Check{}, err
}
