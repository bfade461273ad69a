package chrome

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// macCommands are the editing keys that macOS itself turns into commands, so that a key event alone does nothing.
var macCommands = map[Modifiers]map[string]string{
	meta: {"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo", "Backspace": "deleteToBeginningOfLine",
		"ArrowLeft": "moveToLeftEndOfLine", "ArrowRight": "moveToRightEndOfLine", "ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
		// A Mac has no use for these two, so ControlOrMeta can mean the same on every system.
		"Home": "moveToBeginningOfDocument", "End": "moveToEndOfDocument"},
	meta | shift: {"KeyZ": "redo", "KeyV": "pasteAndMatchStyle"},
	alt:          {"ArrowLeft": "moveWordLeft", "ArrowRight": "moveWordRight", "Backspace": "deleteWordBackward", "Delete": "deleteWordForward"},
	control:      {"KeyA": "moveToBeginningOfParagraph", "KeyE": "moveToEndOfParagraph", "KeyK": "deleteToEndOfParagraph"},
}

// macCommand returns the chord's command, if it has one. With Shift, a move selects.
func (c Chord) macCommand() []string {
	if command := macCommands[c.modifiers][c.key.Code]; command != "" {
		return []string{command}
	}
	if command := macCommands[c.modifiers&^shift][c.key.Code]; strings.HasPrefix(command, "move") {
		return []string{command + "AndModifySelection"}
	}
	return nil
}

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
	return event
}

func (t *Tab) keys(ctx context.Context, events ...input.DispatchKeyEventParams) error {
	return sendInput(ctx, t, input.DispatchKeyEvent, events)
}

func (t *Tab) keyDown(chord Chord) input.DispatchKeyEventParams {
	down := chord.event(input.DispatchKeyEventTypeKeyDown)
	if t.browser.onMac {
		down.Commands = chord.macCommand()
	}
	return down
}

// Press presses a chord's modifiers, then its key, and lets go in reverse.
func (t *Tab) Press(ctx context.Context, chord Chord) error {
	var downs, ups []input.DispatchKeyEventParams
	var held Modifiers
	chord.modifiers = chord.modifiers.on(t.browser.onMac)
	for _, modifier := range modifierKeys {
		if chord.modifiers&modifier.bit != 0 {
			key := MustChord(modifier.name).key
			ups = append(ups, Chord{key, held}.event(input.DispatchKeyEventTypeKeyUp))
			held |= modifier.bit
			downs = append(downs, Chord{key, held}.event(input.DispatchKeyEventTypeKeyDown))
		}
	}
	downs, ups = append(downs, t.keyDown(chord)), append(ups, chord.event(input.DispatchKeyEventTypeKeyUp))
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
