package chrome

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

var buttonMasks = map[input.MouseButton]int64{input.MouseButtonLeft: 1, input.MouseButtonRight: 2, input.MouseButtonMiddle: 4}

func (t *Tab) mouse(ctx context.Context, events ...input.DispatchMouseEventParams) error {
	return sendInput(ctx, t, input.DispatchMouseEvent, events)
}

// MovePointer moves the pointer, which then stays there.
func (t *Tab) MovePointer(ctx context.Context, to Point) error {
	return t.mouse(ctx, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: to.X, Y: to.Y})
}

// Clicking shapes a click. The zero value is one of the left button.
type Clicking struct {
	// Button is "left", "right" or "middle".
	Button    string
	Count     int
	Modifiers Modifiers
	// Hold is how long the last press lasts.
	Hold time.Duration
}

// Click presses and releases a button.
func (t *Tab) Click(ctx context.Context, at Point, how Clicking) error {
	var events []input.DispatchMouseEventParams
	for n := range max(how.Count, 1) {
		event := input.DispatchMouseEventParams{X: at.X, Y: at.Y, Button: input.MouseButton(cmp.Or(how.Button, "left")), ClickCount: int64(n + 1), Modifiers: int64(how.Modifiers.on(t.browser.onMac))}
		press, release := event, event
		press.Type, press.Buttons, press.Force = input.DispatchMouseEventTypeMousePressed, buttonMasks[event.Button], 0.5
		release.Type = input.DispatchMouseEventTypeMouseReleased
		events = append(events, press, release)
	}
	if how.Hold == 0 {
		return t.mouse(ctx, events...)
	}
	last := len(events) - 1
	err := t.mouse(ctx, events[:last]...)
	if err == nil {
		ends := time.Now().Add(how.Hold)
		err = t.await(ctx, func() time.Time { return ends })
	}
	if err != nil {
		// The button must not stay down.
		cdp.Post(t.session, input.DispatchMouseEvent, events[last])
		return err
	}
	return t.mouse(ctx, events[last])
}

// wheelEvent has both of its deltas even when one is zero, as Chrome demands.
type wheelEvent struct {
	Type input.DispatchMouseEventType `json:"type"`
	X    float64                      `json:"x"`
	Y    float64                      `json:"y"`
	DX   float64                      `json:"deltaX"`
	DY   float64                      `json:"deltaY"`
}

// Wheel turns the wheel with the pointer at a point.
func (t *Tab) Wheel(ctx context.Context, at Point, dx, dy float64) error {
	if err := t.MovePointer(ctx, at); err != nil {
		return err
	}
	turn := cdp.Command[wheelEvent, cdp.Empty]{Method: input.DispatchMouseEvent.Method}
	return sendInput(ctx, t, turn, []wheelEvent{{input.DispatchMouseEventTypeMouseWheel, at.X, at.Y, dx, dy}})
}

// dragSteps is how many moves a drag is made of. Libraries start on one and follow the rest.
const dragSteps = 8

// longestHold bounds the wait for a timer that the press has set. A longer press would open menus.
const longestHold = 450 * time.Millisecond

// Drag presses at from, passes through a path, moves on to where destination says and
// lets go. It asks only once the drag has begun, since starting one may shift the page.
func (t *Tab) Drag(ctx context.Context, from Point, path []Point, destination func(last Point) (Point, error)) (err error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	// A native drag would be handed to the window system, where we cannot follow it.
	if err := cdp.Do(ctx, t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}); err != nil {
		return err
	}
	defer cdp.Post(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	d := &drag{tab: t, at: from}
	if err := t.mouse(ctx, d.event(input.DispatchMouseEventTypeMousePressed)); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, d.end(ctx, err == nil)) }()
	// Some drags begin only once the press has been held, and are called off by an earlier move.
	if err := t.callMain(ctx, "quiet", args{"ms": longestHold.Milliseconds()}, nil); err != nil {
		return err
	}
	last := from
	if len(path) > 0 {
		last = path[len(path)-1]
	} else {
		// A small move begins the drag.
		path = []Point{{from.X + 3, from.Y + 6}}
	}
	for _, point := range path {
		if err := d.moveTo(ctx, point, 2); err != nil {
			return err
		}
	}
	to, err := destination(last)
	if err != nil {
		return err
	}
	if err := d.moveTo(ctx, to, dragSteps); err != nil {
		return err
	}
	// Sortable lists look where the pointer is on a timer, or once their rows have slid aside.
	t.AwaitChange(ctx, 100*time.Millisecond)
	return d.moveTo(ctx, to, 1)
}

type drag struct {
	tab *Tab
	at  Point
	// data is set once the page has begun a native drag.
	data *input.DragData
}

func (d *drag) event(kind input.DispatchMouseEventType) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: d.at.X, Y: d.at.Y, Button: input.MouseButtonLeft}
	if kind != input.DispatchMouseEventTypeMouseReleased {
		event.Buttons, event.Force = 1, 0.5
	}
	if kind != input.DispatchMouseEventTypeMouseMoved {
		event.ClickCount = 1
	}
	return event
}

func (d *drag) native(ctx context.Context, kind input.DispatchDragEventType) error {
	return cdp.Do(ctx, d.tab.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: d.at.X, Y: d.at.Y, Data: d.data})
}

func (d *drag) moveTo(ctx context.Context, to Point, steps int) error {
	from := d.at
	for step := 1; step <= steps; step++ {
		share := float64(step) / float64(steps)
		d.at = Point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
		var err error
		if d.data != nil {
			err = d.native(ctx, input.DispatchDragEventTypeDragOver)
		} else {
			err = d.tab.mouse(ctx, d.event(input.DispatchMouseEventTypeMouseMoved))
		}
		if err = cmp.Or(err, d.tab.NextFrame(ctx)); err != nil {
			return err
		}
		if d.data == nil {
			if d.tab.browser.update(func() { d.data = d.tab.act.drag }); d.data != nil {
				if err := cmp.Or(d.native(ctx, input.DispatchDragEventTypeDragEnter), d.native(ctx, input.DispatchDragEventTypeDragOver)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *drag) end(ctx context.Context, drop bool) error {
	switch {
	case d.data == nil:
		return d.tab.mouse(ctx, d.event(input.DispatchMouseEventTypeMouseReleased))
	case drop:
		return d.native(ctx, input.DispatchDragEventTypeDrop)
	}
	return d.native(ctx, input.DispatchDragEventTypeDragCancel)
}
