package browser

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// maxKeyedRunes is the longest text that is typed key by key.
const maxKeyedRunes = 200

var valueForms = map[string]string{"date": "2031-03-09", "time": "14:30", "datetime-local": "2031-03-09T14:30", "month": "2031-03",
	"week": "2031-W10", "color": "#336699", "range": "a number within its range and on one of its steps"}

// enterText replaces what a field holds.
func (a *attempt) enterText(ctx context.Context, field chrome.Field, at chrome.Point, text string) error {
	focused, err := field.Node.Focus(ctx, true)
	if err == nil && !focused {
		if err = a.tab.Click(ctx, at, chrome.Clicking{}); err == nil {
			focused, err = field.Node.Focus(ctx, true)
		}
	}
	switch {
	case err != nil:
		return err
	case !focused:
		return fail(code.ValueRejected, "%s would not take the keyboard, so nothing was typed", a.label(a.step))
	case field.Kind == chrome.ValueField:
		taken, err := field.Node.SetValue(ctx, strings.TrimSpace(text))
		if err == nil && !taken {
			return fail(code.ValueRejected, "this %s field did not take the text; give it as %s", field.Type, valueForms[field.Type])
		} else if err != nil || field.Type != "range" {
			return err
		}
		// A slider is let go of with a key, and many pages take its value only then.
		if err := a.tab.Press(ctx, chrome.MustChord("ArrowDown")); err != nil {
			return err
		}
		return a.stepTo(ctx, field.Node, text)
	case field.Kind == chrome.StepperField:
		return a.stepTo(ctx, field.Node, text)
	case a.step.Secret != "":
		return a.enterSecret(ctx, field, text)
	}

	if !field.Empty || field.Popup {
		if err := a.selectAll(ctx, field, text == ""); err != nil {
			return err
		}
	}
	return a.enterAtCaret(ctx, field, text)
}

// selectAll readies what a field holds to be replaced, or with remove removes it.
func (a *attempt) selectAll(ctx context.Context, field chrome.Field, remove bool) error {
	err := a.tab.Press(ctx, chrome.MustChord("ControlOrMeta+a"))
	if err == nil && field.Kind == chrome.EditorField {
		// Editors learn of the selection from an event that comes a moment later.
		err = a.tab.NextFrame(ctx)
	}
	// A rich editor keeps its own model in step only if a key removes its blocks.
	if err != nil || (!remove && !isRich(field)) {
		return err
	}
	if err := a.tab.Press(ctx, chrome.MustChord("Backspace")); err != nil {
		return err
	}
	return a.tab.NextFrame(ctx)
}

func isRich(field chrome.Field) bool {
	return field.Kind == chrome.EditorField && field.Type != "textarea" && !field.Helper
}

// enterAtCaret enters text over the selection.
func (a *attempt) enterAtCaret(ctx context.Context, field chrome.Field, text string) error {
	switch runes := utf8.RuneCountInString(text); {
	case runes == 0:
		return nil
	case a.step.Insert && isRich(field) && !field.Code && runes <= maxKeyedRunes && !strings.ContainsAny(text, "\n\t"):
		// Its shortcuts and mentions work as they do for a person.
		return a.typeKeys(ctx, field, text)
	case field.Kind == chrome.EditorField:
		return a.enterWhole(ctx, field, text)
	case runes > maxKeyedRunes && field.Kind != chrome.KeysField:
		return a.tab.Insert(ctx, text)
	}
	return a.typeKeys(ctx, field, text)
}

// enterWhole gives an editor its text in a way that it neither indents nor adds brackets to.
func (a *attempt) enterWhole(ctx context.Context, editor chrome.Field, text string) error {
	// A lone bracket passes for a key, and a pair would be put around the old text. With a space after it, it does not.
	lone := len(text) == 1 && strings.ContainsAny(text, "([{<\"'`")
	if lone {
		text += " "
	}
	// An editor that draws its own text may take any other input for keys, and a rich one may miss the line breaks in it.
	var taken bool
	var err error
	if editor.Helper || (isRich(editor) && strings.Contains(text, "\n")) {
		taken, err = editor.Node.Paste(ctx, text, !a.step.Insert)
	}
	if err == nil && !taken {
		err = a.tab.Insert(ctx, text)
	}
	if err != nil || !lone {
		return err
	}
	if err := a.tab.NextFrame(ctx); err != nil {
		return err
	}
	return a.tab.Press(ctx, chrome.MustChord("Backspace"))
}

func (a *attempt) typeKeys(ctx context.Context, field chrome.Field, text string) error {
	for i, r := range text {
		if field.Kind == chrome.BoxesField && i > 0 {
			// The page may move the focus only when it next draws, and the box may hold an old digit.
			if err := errors.Join(a.tab.NextFrame(ctx), field.Node.SelectNextBox(ctx, utf8.RuneCountInString(text[:i]))); err != nil {
				return err
			}
		}
		if r == '\n' {
			r = '\r'
		}
		if err := a.tab.TypeKey(ctx, r); err != nil {
			return err
		}
		// A space may end a shortcut, which puts another block in the place of this one.
		if r == ' ' && i < 8 && isRich(field) {
			if err := a.tab.NextFrame(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
