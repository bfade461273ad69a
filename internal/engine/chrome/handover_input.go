package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp/kb"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// inputWait bounds the wait for a page to take one input.
const inputWait = 5 * time.Second

// ErrNotHandedOver refuses input for a tab that no person has.
var ErrNotHandedOver = errors.New("the agent has that tab; take it over first")

// Send passes on a person's inputs in order. What a dialog or the tab's closing cuts off is dropped, as in a window.
func (h *Handover) Send(ctx context.Context, t *Tab, inputs []live.Input) error {
	h.sending.Lock()
	defer h.sending.Unlock()
	ctx, done := within(ctx, h.open)
	defer done()
	for _, in := range inputs {
		if h.open.Err() != nil || (!h.Has(t) && t.life.Err() == nil) {
			return ErrNotHandedOver
		}
		ctx, cancel := context.WithTimeout(ctx, inputWait)
		err := h.send(ctx, t, in)
		cancel()
		if err != nil && !errors.Is(err, ErrDialog) && !errors.Is(err, ErrTabClosed) && h.open.Err() == nil {
			return err
		}
	}
	return nil
}

func (h *Handover) send(ctx context.Context, t *Tab, in live.Input) error {
	held, err := ParseModifiers(in.Modifiers)
	if err != nil {
		return err
	}
	if in.Type != live.PointerMove && in.Type != live.Wheel {
		h.browser.update(h.pressed)
	}
	switch held = held.on(t.browser.onMac); in.Type {
	case live.PointerDown, live.PointerMove, live.PointerUp, live.Wheel:
		return h.point(ctx, t, in, held)
	case live.KeyDown:
		return t.keys(ctx, t.keyDown(t.chordOf(in, held)))
	case live.KeyUp:
		return t.keys(ctx, t.chordOf(in, held).event(input.DispatchKeyEventTypeKeyUp))
	case live.Composed:
		for _, r := range in.Text {
			err = cmp.Or(err, t.TypeKey(ctx, r))
		}
		return err
	case live.Paste:
		return t.Insert(ctx, in.Text)
	case live.Accept, live.Dismiss:
		return h.answer(ctx, t, in)
	case live.Back:
		entry, err := t.HistoryEntry(ctx, -1)
		if err != nil {
			return err
		}
		return t.GoTo(ctx, entry)
	case live.Reload:
		return t.Reload(ctx)
	case live.Close:
		if t.Opener == nil {
			return errors.New("only a popup can be closed")
		}
		return t.Close(ctx)
	}
	return fmt.Errorf("%.20q is no type of input", in.Type)
}

// chordOf is a key of the person's keyboard, which may be another system's.
func (t *Tab) chordOf(in live.Input, held Modifiers) Chord {
	switch {
	case in.Text != "":
		// AltGr and Option have done their work in the text.
		held &= shift
	case held&^shift == meta && len(in.Key) == 1:
		held = held&shift | controlOrMeta.on(t.browser.onMac)
	}
	return Chord{kb.Key{Key: in.Key, Code: in.Code, Windows: in.KeyCode, Text: in.Text, Unmodified: in.Text, Print: in.Text != ""}, held}
}

func (h *Handover) answer(ctx context.Context, t *Tab, in live.Input) error {
	switch state := t.State(); {
	case state.Dialog != nil:
		return t.Answer(ctx, in.Type == live.Accept, in.Text)
	case state.Challenge != nil && in.Type == live.Accept:
		user, password, _ := strings.Cut(in.Text, ":")
		h.browser.update(func() {
			for _, text := range []string{in.Text, user, password} {
				h.keep(entry{Text: text})
			}
		})
		return t.LogIn(ctx, state.Challenge, user, password)
	}
	t.DismissChallenge()
	return nil
}

// domButtons are by the DOM's numbers.
var domButtons = map[int]input.MouseButton{0: input.MouseButtonLeft, 1: input.MouseButtonMiddle, 2: input.MouseButtonRight}

func (h *Handover) point(ctx context.Context, t *Tab, in live.Input, held Modifiers) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	at, err := t.pointOf(ctx, in)
	if err != nil {
		return err
	}
	if in.Type == live.Wheel {
		return t.Wheel(ctx, at, in.DX, in.DY)
	}
	if dragged, err := h.dragNatively(ctx, t, in.Type, at); dragged {
		return err
	}
	event := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: at.X, Y: at.Y, Buttons: in.Buttons, Modifiers: int64(held)}
	if in.Buttons != 0 {
		event.Force = 0.5
	}
	switch {
	case in.Type == live.PointerDown:
		event.Type, event.Button, event.ClickCount = input.DispatchMouseEventTypeMousePressed, domButtons[in.Button], in.Clicks
	case in.Type == live.PointerUp:
		event.Type, event.Button, event.ClickCount = input.DispatchMouseEventTypeMouseReleased, domButtons[in.Button], in.Clicks
	case in.Buttons&buttonMasks[input.MouseButtonLeft] != 0:
		event.Button = input.MouseButtonLeft
	}
	return t.mouse(ctx, event)
}

type zoomedLayout struct {
	Screen struct {
		Zoom float64 `json:"zoom"`
	} `json:"cssVisualViewport"`
}

// pointOf is where in the page a point of the picture is.
func (t *Tab) pointOf(ctx context.Context, in live.Input) (Point, error) {
	cast := locked(t.browser, func() screencast { return t.cast })
	if cast.width == 0 {
		return Point{}, errors.New("there is no picture of that tab yet")
	}
	var layout zoomedLayout
	var err error
	if t.browser.hasWindow() {
		// In a window the page may be zoomed.
		layout, err = cdp.Call(ctx, t.session, cdp.Lean[zoomedLayout](page.GetLayoutMetrics), cdp.Empty{})
	}
	zoom := cmp.Or(layout.Screen.Zoom, 1)
	return Point{in.X * cast.width / zoom, in.Y * cast.height / zoom}, err
}

// dragNatively carries on a drag that the page has handed to the window system, and tells whether there is one.
func (h *Handover) dragNatively(ctx context.Context, t *Tab, kind live.InputType, at Point) (dragged bool, err error) {
	d := &h.drag
	if kind == live.PointerDown {
		*d = drag{tab: t}
		take(t.browser, &t.act.drag)
		cdp.Post(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	}
	if d.tab != t {
		return false, nil
	}
	if d.at = at; d.data == nil {
		if d.data = take(t.browser, &t.act.drag); d.data != nil {
			err = d.native(ctx, input.DispatchDragEventTypeDragEnter)
		}
	}
	if dragged = d.data != nil; dragged {
		err = cmp.Or(err, d.native(ctx, input.DispatchDragEventTypeDragOver))
	}
	if kind == live.PointerUp {
		if dragged {
			err = cmp.Or(err, d.end(ctx, true))
		}
		*d = drag{}
		cdp.Post(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	}
	return dragged, err
}
