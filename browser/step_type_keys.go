package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// typeIntoKeyTarget types into what takes keys without being a field. A click on it may open one, which is then filled.
func (a *attempt) typeIntoKeyTarget(ctx context.Context, e entry) error {
	if a.step.hasTarget() {
		if err := a.giveKeyboard(ctx, e); err != nil {
			return err
		}
		if editor, opened, err := a.openedEditor(ctx, e); err != nil {
			return err
		} else if opened && !a.step.Insert {
			return a.fillAndFinish(ctx, editor)
		}
	}
	// The first key may open an editor, which must be there for the others.
	_, first := utf8.DecodeRuneInString(e.text)
	parts := []string{e.text[:first], e.text[first:]}
	if a.step.Secret != "" {
		parts = []string{e.text}
	}
	for _, part := range parts {
		if _, err := a.send(ctx, sending{target: e.Node, limit: 2 * typingLimit, quick: true}, func(ctx context.Context) error {
			if a.step.Secret != "" {
				return a.enterSecret(ctx, e.Field, part)
			}
			return a.typeKeys(ctx, e.Field, part)
		}); err != nil {
			return a.unread(err)
		}
	}
	content, err := a.readBack(ctx, e)
	if err != nil {
		return err
	}
	if editor, opened, err := a.openedEditor(ctx, e); err != nil {
		return err
	} else if !content.Echoed && (!opened || !strings.Contains(editor.Value, e.text)) {
		a.noteUnread()
	}
	if a.step.Submit {
		return a.submit(ctx, e.Node)
	}
	return nil
}

// giveKeyboard focuses a terminal's field, and clicks anything else.
func (a *attempt) giveKeyboard(ctx context.Context, e entry) error {
	if e.Helper {
		if focused, err := asked(ctx, a, e.Node.TakeCaret); err != nil || focused {
			return err
		}
	}
	_, err := a.send(ctx, sending{target: e.Node, quick: true}, a.leftClick(e.at))
	return a.failIfLeft(err)
}

// failIfLeft is the failure of a step whose target did something else than take text.
func (a *attempt) failIfLeft(err error) error {
	if errors.Is(err, errInterrupted) || (err == nil && a.effect == receipts.Navigated) {
		return fail(code.ValueRejected, "%s was clicked to type into it, and led elsewhere; nothing was typed", a.label(a.step))
	}
	return err
}

// openedEditor returns e's text as an entry for the field that has the keyboard, if that is one to be seen.
func (a *attempt) openedEditor(ctx context.Context, e entry) (editor entry, opened bool, err error) {
	editor = e
	editor.Field, err = asked(ctx, a, a.tab.FocusedField)
	if opened = editor.Kind != chrome.KeysField && !editor.Helper && !editor.ReadOnly; opened && editor.Secret {
		a.secrets.Add(e.text)
		a.told.Concealed = true
	}
	return editor, err == nil && opened, err
}

// fillCell opens the editor of a grid's cell, fills it, and ends the edit with Enter.
func (a *attempt) fillCell(ctx context.Context, cell entry) error {
	before, err := asked(ctx, a, cell.Node.ReadCell)
	if err != nil {
		return err
	}
	editor, err := a.openCell(ctx, cell)
	if err != nil {
		return err
	}
	if a.step.Insert {
		a.step.Submit = true
		return a.insert(ctx, editor)
	}
	if err := a.fill(ctx, editor); err != nil {
		return err
	}
	if a.keysFollow && !a.step.Submit {
		return nil
	}
	if err := a.submit(ctx, editor.Node); err != nil {
		return a.unread(err)
	}
	switch after, err := asked(ctx, a, cell.Node.ReadCell); {
	case err != nil:
		return err
	case after == nil:
		a.note("unverified", "the editor of %s is still open after Enter; the page may have refused the text", a.label(a.step))
	case sameButForFormatting(cell.text, *after) || sameMoment(cell.text, *after):
	case before != nil && *after == *before:
		return fail(code.ValueRejected, "%s was edited, but the page set it back to %s", a.label(a.step), a.quote(*after))
	default:
		a.note("matched", "the cell now shows %s", a.quote(*after))
	}
	return nil
}

// openCell tries the ways in which grids open an editor, those that can do least harm first.
func (a *attempt) openCell(ctx context.Context, cell entry) (entry, error) {
	press := func(key string) func(context.Context) error {
		return func(ctx context.Context) error { return a.tab.Press(ctx, chrome.MustChord(key)) }
	}
	for _, open := range []func(context.Context) error{
		a.leftClick(cell.at),
		press("F2"),
		func(ctx context.Context) error { return a.tab.Click(ctx, cell.at, chrome.Clicking{Count: 2}) },
		func(ctx context.Context) error {
			first, _ := utf8.DecodeRuneInString(cmp.Or(cell.text, " "))
			return a.tab.TypeKey(ctx, first)
		},
		press("Enter"),
	} {
		_, err := a.send(ctx, sending{target: cell.Node, quick: true}, open)
		if err := a.failIfLeft(err); err != nil {
			return cell, err
		}
		if editor, opened, err := a.openedEditor(ctx, cell); err != nil || opened {
			return editor, err
		}
	}
	return cell, fail(code.ValueRejected, "%s opened no text field on a click, F2, a double click, a key or Enter; see whether it opened a list or a form", a.label(a.step))
}
