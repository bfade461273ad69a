package chrome

import (
	"cmp"
	"context"
	"errors"
)

// Obstacle is why input cannot reach a node now.
type Obstacle struct {
	// Stale means that the node is gone or means something else; waiting will not help.
	Stale bool
	Why   string
	// Cause is set for those that a caller can do something about.
	Cause Cause
}

// Cause is a kind of Obstacle.
type Cause string

const (
	Hidden   Cause = "hidden"
	Disabled Cause = "disabled"
	Covered  Cause = "covered"
)

func (o *Obstacle) Error() string { return o.Why }

// Replaced is the obstacle of a node whose call gave ErrDocumentGone.
func Replaced() *Obstacle {
	return &Obstacle{Stale: true, Why: "belonged to a document that has been replaced"}
}

// Spot is a point at which input reaches a node.
type Spot struct {
	// Screen is the point in the tab's viewport.
	Screen Point
	node   Node
	local  Point
	loose  bool
}

// Aiming says what counts as reaching a node.
type Aiming struct {
	// DisabledToo takes a disabled control, which can still be hovered.
	DisabledToo bool
	// Loose takes a point on a control inside the node.
	Loose bool
	// Through takes a point that is covered or moving, as by the picture of what is being dragged.
	Through bool
	// Clear takes a point of a drawing that is beside its shapes, if there is one.
	Clear bool
	// At is the one point that will do, from the node's top left corner.
	At *Point
}

type wireAim struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Stale string  `json:"stale"`
	Why   string  `json:"why"`
	Cause Cause   `json:"cause"`
	Hover bool    `json:"hover"`
}

func (n Node) ask(ctx context.Context, method string, arguments args) (wireAim, error) {
	var aim wireAim
	switch err := n.call(ctx, method, arguments, &aim); {
	case errors.Is(err, ErrDocumentGone):
		return aim, Replaced()
	case err != nil:
		return aim, err
	case aim.Stale != "":
		return aim, &Obstacle{Stale: true, Why: aim.Stale}
	case aim.Why != "":
		return aim, &Obstacle{Why: aim.Why, Cause: aim.Cause}
	}
	return aim, nil
}

// Aim scrolls a node clear and finds a point on it that nothing covers, in its own frame or those around it.
func (n Node) Aim(ctx context.Context, how Aiming) (spot Spot, err error) {
	for _, block := range []string{"", "center", "end", "start"} {
		options := args{"disabledToo": how.DisabledToo, "loose": how.Loose, "through": how.Through, "clear": how.Clear}
		if block != "" {
			options["scroll"] = block
		}
		method := "aim"
		if how.At != nil {
			method, options["at"], how.Loose = "aimAt", how.At, true
		}
		aim, askErr := n.ask(ctx, method, options)
		if askErr != nil {
			return spot, askErr
		}
		if block != "" {
			// A frame in another process scrolls its parents a moment later.
			if err := n.world.tab.NextFrame(ctx); err != nil {
				return spot, err
			}
		}
		spot = Spot{node: n, local: Point{aim.X, aim.Y}, loose: how.Loose}
		if spot.Screen, err = n.world.toScreen(ctx, spot.local); err == nil && aim.Hover {
			return spot, cmp.Or[error](n.world.tab.MovePointer(ctx, spot.Screen), &Obstacle{Why: "hidden", Cause: Hidden})
		}
		if _, blocked := errors.AsType[*Obstacle](err); !blocked {
			break
		}
	}
	return spot, err
}

// toScreen maps a point of w to the tab's viewport, and checks that no frame on the way is covered there.
func (w *world) toScreen(ctx context.Context, p Point) (Point, error) {
	for ; !w.owner.IsZero(); w = w.owner.world {
		toParent, err := w.toParent(ctx)
		if errors.Is(err, errFrameHidden) {
			return p, &Obstacle{Why: "hidden: " + err.Error()}
		} else if err != nil {
			return p, err
		}
		p = toParent.apply(p)
		if _, err := w.owner.ask(ctx, "frameCover", args{"x": p.X, "y": p.Y}); err != nil {
			return p, err
		}
	}
	return p, nil
}

// SpotAt returns the spot at a point of the screen, on the node that At found there.
func (n Node) SpotAt(ctx context.Context, screen Point) (Spot, error) {
	toScreen := transform{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for w := n.world; !w.owner.IsZero(); w = w.owner.world {
		toParent, err := w.toParent(ctx)
		if err != nil {
			return Spot{}, err
		}
		toScreen = toParent.after(toScreen)
	}
	return Spot{Screen: screen, node: n, local: toScreen.inverse().apply(screen), loose: true}, nil
}

// Confirm is the last check before a press, made with the pointer in place:
// same node, same meaning, enabled, and still what is hit. The page script then
// withholds the press if even that has changed by the time it arrives.
func (s Spot) Confirm(ctx context.Context) error {
	w := s.node.world
	screen, err := w.toScreen(ctx, s.local)
	if err != nil {
		return err
	}
	if dx, dy := screen.X-s.Screen.X, screen.Y-s.Screen.Y; dx*dx+dy*dy > 1 {
		return &Obstacle{Why: "still moving"}
	}
	_, err = s.node.ask(ctx, "confirmAim", args{"x": s.local.X, "y": s.local.Y, "loose": s.loose, "hovered": w.session != w.tab.session})
	return err
}

// NextFrame waits for the main frame to be drawn once more.
func (t *Tab) NextFrame(ctx context.Context) error { return t.callMain(ctx, "nextFrame", nil, nil) }

// Deselect drops a selection of text that has the node in it, such as an earlier drag leaves.
func (n Node) Deselect(ctx context.Context) error {
	return n.call(ctx, "deselect", nil, nil)
}

// Box returns the node's box on the screen.
func (n Node) Box(ctx context.Context) (Rect, error) { return n.Show(ctx, "") }

// Show scrolls the node to a place ("center", "start" or "nearest") and returns its box on the screen.
func (n Node) Show(ctx context.Context, block string) (Rect, error) {
	var box *Rect
	if err := n.call(ctx, "show", args{"block": block}, &box); err != nil {
		return Rect{}, err
	}
	if box == nil {
		return Rect{}, &Obstacle{Stale: true, Why: "is no longer in the page"}
	}
	for w := n.world; !w.owner.IsZero(); w = w.owner.world {
		if err := w.tab.NextFrame(ctx); err != nil {
			return Rect{}, err
		}
		toParent, err := w.toParent(ctx)
		if err != nil {
			return Rect{}, err
		}
		*box = toParent.rect(*box)
	}
	return *box, nil
}
