package browser

import (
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
