package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/chrome"
)

func checkClick(s Step) error {
	if !slices.Contains([]string{"", "left", "right", "middle"}, strings.ToLower(s.Button)) {
		return fail(codeInvalidParams, "button must be left, right or middle")
	}
	if s.Count < 0 || s.Count > 3 {
		return fail(codeInvalidParams, "count must be 1, 2 (a double click) or 3; to click more often, repeat the step")
	}
	if _, err := chrome.ParseModifiers(s.Modifiers); err != nil {
		return fail(codeInvalidParams, "%v", err)
	}
	return nil
}

// poiseOnTarget waits until the pointer is on the step's target and a press would reach it.
func (a *attempt) poiseOnTarget(ctx context.Context, suits suitability) (target chrome.Node, at chrome.Point, err error) {
	err = a.reach(ctx, a.step, suits, func(ctx context.Context, node chrome.Node) (err error) {
		target = node
		at, err = a.poise(ctx, node)
		return err
	})
	return target, at, err
}

func (a *attempt) click(ctx context.Context) error {
	target, at, err := a.poiseOnTarget(ctx, forClick)
	if err != nil {
		return err
	}
	modifiers, _ := chrome.ParseModifiers(a.step.Modifiers)
	_, err = a.dispatch(ctx, sending{target: target}, func(ctx context.Context) error {
		return a.tab.Click(ctx, at, cmp.Or(strings.ToLower(a.step.Button), "left"), max(a.step.Count, 1), modifiers)
	})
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

func (a *attempt) check(ctx context.Context) error {
	want := "true"
	if a.step.Checked != nil && !*a.step.Checked {
		want = "false"
	}
	var box chrome.Check
	var at chrome.Point
	err := a.reach(ctx, a.step, forCheck, func(ctx context.Context, node chrome.Node) (err error) {
		if err := stillMeant(ctx, node); err != nil {
			return err
		}
		switch box, err = node.Check(ctx); {
		case err != nil || box.State == want:
			return err
		case box.State == "":
			return &chrome.Obstacle{Why: "not a checkbox, radio or switch; use a click step"}
		case box.Radio && want == "false":
			return fail(codeNotActionable, "a radio button is cleared only by checking another")
		}
		at, err = a.poise(ctx, box.Node)
		return err
	})
	if err != nil || box.State == want {
		return err
	}
	wasMixed := box.State == "mixed"
	out, err := a.dispatch(ctx, sending{target: box.Node}, a.leftClick(at))
	if err != nil {
		return a.unread(err)
	}
	state, err := a.stateOf(ctx, box.Node, out)
	if err == nil && wasMixed && state != want && state != "mixed" && state != "" {
		// A mixed box takes two clicks to reach one of its states.
		if out, err = a.clickNode(ctx, box.Node, sending{}); err == nil {
			state, err = a.stateOf(ctx, box.Node, out)
		}
	}
	switch {
	case err != nil:
		return a.unread(err)
	case state == "":
		return a.unread(errInterrupted)
	case state != want:
		return fail(codeValueRejected, "%s was clicked, but the page did not let its state change", a.label(a.step))
	}
	return nil
}

// stateOf reads a box back, by its name again if the page has redrawn it. It is empty when the box has gone.
func (a *attempt) stateOf(ctx context.Context, node chrome.Node, out chrome.Outcome) (string, error) {
	ctx, cancel := a.ask(ctx)
	defer cancel()
	box, err := node.Check(ctx)
	if errors.Is(err, chrome.ErrDocumentGone) {
		return "", nil
	}
	if err != nil || box.State != "" || out.Navigated || (a.step.Name == "" && !a.step.picks()) {
		return box.State, err
	}
	if a.step.picks() {
		p, err := a.consult(ctx, a.step, false)
		if len(p.found) == 1 {
			box, err = p.found[0].Node.Check(ctx)
		}
		return box.State, err
	}
	all, err := a.candidates(ctx, a.step, false)
	if found := best(all, a.step.Role, a.step.Near != "", forCheck); len(found) == 1 {
		box, err = found[0].Node.Check(ctx)
	}
	return box.State, err
}

// unread says so when a step that reads its value back has lost the chance to.
func (a *attempt) unread(err error) error {
	if errors.Is(err, errInterrupted) {
		a.note("unverified", "%s could not be read back, since the page moved on", a.label(a.step))
	}
	return err
}

// stillMeant is the check of a node's meaning for a step that aims at something else, or at nothing.
func stillMeant(ctx context.Context, node chrome.Node) error {
	why, err := node.Staleness(ctx)
	if why != "" {
		return &chrome.Obstacle{Stale: true, Why: why}
	}
	return err
}

func checkDrag(s Step) error {
	if s.To != "" && s.PickTo != nil {
		return fail(codeInvalidParams, "give To or PickTo, not both")
	}
	if s.To == "" && s.PickTo == nil && s.DX == 0 && s.DY == 0 {
		return fail(codeInvalidParams, "drag needs to (a ref or a name), or dx and dy")
	}
	return nil
}

func (a *attempt) drag(ctx context.Context) error {
	destination := Step{Name: a.step.To, Pick: a.step.PickTo}
	if ref, ok := asRef(a.step.To); ok {
		destination = Step{Ref: ref}
	}
	anywhere := chrome.Aiming{DisabledToo: true, Loose: true}
	var onto chrome.Node
	if destination.hasTarget() {
		if err := a.reach(ctx, destination, preferring(""), func(ctx context.Context, node chrome.Node) error {
			onto = node
			_, err := node.Aim(ctx, anywhere)
			return err
		}); err != nil {
			return err
		}
	}
	source, from, err := a.poiseOnTarget(ctx, forDrag)
	if err != nil {
		return err
	}
	_, err = a.dispatch(ctx, sending{target: source, limit: 3 * defaultTimeout}, func(ctx context.Context) error {
		if !source.IsZero() {
			if err := source.Deselect(ctx); err != nil {
				return err
			}
		}
		return a.tab.Drag(ctx, from, func() (chrome.Point, error) {
			to := from
			if !onto.IsZero() {
				spot, err := onto.Aim(ctx, chrome.Aiming{DisabledToo: true, Loose: true, Through: true})
				if obstacle, ok := errors.AsType[*chrome.Obstacle](err); ok {
					return to, fail(codeNotActionable, "the drag was called off: once it had begun, %s was not in reach (%s)", a.label(destination), a.quote(obstacle.Why))
				} else if err != nil {
					return to, err
				}
				to = spot.Screen
			}
			return chrome.Point{X: to.X + a.step.DX, Y: to.Y + a.step.DY}, nil
		})
	})
	return err
}
