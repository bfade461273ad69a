package chrome

import (
	"context"
	"runtime"
	"slices"

	"github.com/chromedp/cdproto/input"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// macCommands are the shortcuts that macOS carries out in its menus, which a key event alone does not reach.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo"}

var modifierKeys = []struct {
	bit  Modifiers
	name string
}{{control, "Control"}, {alt, "Alt"}, {meta, "Meta"}, {shift, "Shift"}}

func (c Chord) event(kind input.DispatchKeyEventType) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{Type: kind, Key: c.key.Key, Code: c.key.Code, WindowsVirtualKeyCode: c.key.Windows, Modifiers: int64(c.modifiers)}
	if kind == input.DispatchKeyEventTypeKeyUp {
		return event
	}
	if c.key.Print && c.modifiers&^shift == 0 {
		event.Text, event.UnmodifiedText = c.key.Text, c.key.Unmodified
	} else {
		event.Type = input.DispatchKeyEventTypeRawKeyDown
	}
	if command := macCommands[c.key.Key]; command != "" && runtime.GOOS == "darwin" && c.modifiers&^shift == meta {
		event.Commands = []string{command}
	}
	return event
}

func (t *Tab) keys(ctx context.Context, events ...input.DispatchKeyEventParams) error {
	return sendInput(ctx, t, input.DispatchKeyEvent, events)
}

// Press presses a chord's modifiers, then its key, and lets go in reverse.
func (t *Tab) Press(ctx context.Context, chord Chord) error {
	var downs, ups []input.DispatchKeyEventParams
	var held Modifiers
	for _, modifier := range modifierKeys {
		if chord.modifiers&modifier.bit != 0 {
			key := MustChord(modifier.name).key
			ups = append(ups, Chord{key, held}.event(input.DispatchKeyEventTypeKeyUp))
			held |= modifier.bit
			downs = append(downs, Chord{key, held}.event(input.DispatchKeyEventTypeKeyDown))
		}
	}
	downs, ups = append(downs, chord.event(input.DispatchKeyEventTypeKeyDown)), append(ups, chord.event(input.DispatchKeyEventTypeKeyUp))
	slices.Reverse(ups)
	return t.keys(ctx, append(downs, ups...)...)
}

// TypeKey types one character with its own key events, as masks and autocompletes need.
func (t *Tab) TypeKey(ctx context.Context, r rune) error {
	chord := chordFor(r)
	if r > 0xffff {
		return t.Insert(ctx, string(r))
	}
	return t.keys(ctx, chord.event(input.DispatchKeyEventTypeKeyDown), chord.event(input.DispatchKeyEventTypeKeyUp))
}

// Insert enters text in one piece, as an input method does, so that an editor
// neither indents it nor closes its brackets. A last key-up wakes pages that listen only for that.
func (t *Tab) Insert(ctx context.Context, text string) error {
	bound, done := t.unblocked(ctx)
	defer done()
	if err := cdp.Do(bound, t.session, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		return err
	}
	return t.keys(ctx, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: "Unidentified"})
}
