package browser

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// finishEntry ends an entry as a person would: with Enter, or by leaving the field, as many pages take the text only then.
func (a *attempt) finishEntry(ctx context.Context, e entry) error {
	if a.step.Submit {
		return a.submit(ctx, e.Node)
	}
	typed, err := a.readBack(ctx, e)
	if err != nil {
		return err
	}
	if left, err := a.leave(ctx, e.Node); err != nil || !left {
		return err
	}
	content, err := a.readBack(ctx, e)
	switch dropped := content.Value == "" || content.Value == e.Value; {
	case err != nil:
		return err
	case content.Value == typed.Value || holds(e.Field, content, e.text) || sameMoment(e.text, content.Value):
	case content.Echoed && (dropped || content.Gone):
	case content.Gone:
		a.note("unverified", "%s closed when it was left; if it wants Enter, open it again and set submit", a.label(a.step))
	case !strings.ContainsFunc(e.text, unicode.IsLetter) || len(numbersOfMoment(e.text)) > 2 || (dropped && e.Value != ""):
		return a.rejected(e, content, false)
	case dropped:
		// A field for tags or messages takes its text on Enter, and forgets it otherwise.
		e.Empty = true
		a.note("unverified", "%s drops its text when it is left, so the page has not taken it yet; Enter may do that", a.label(a.step))
		return a.fill(ctx, e)
	case !e.Secret:
		a.note("matched", "when %s was left, the page made it %s", a.label(a.step), a.quote(content.Value))
	}
	return nil
}

func (a *attempt) submit(ctx context.Context, field chrome.Node) error {
	return a.pressKey(ctx, sending{target: field}, "Enter")
}

// leave takes the keyboard from a field, unless a key is about to follow or the field should keep it.
func (a *attempt) leave(ctx context.Context, field chrome.Node) (left bool, err error) {
	if !a.keysFollow {
		_, err = a.send(ctx, sending{target: field, quick: true}, func(ctx context.Context) (err error) {
			left, err = field.Leave(ctx, false)
			return err
		})
	}
	if a.tab != nil {
		a.tab.typedInto = field
	}
	return left, err
}

// continuesTyping tells whether a step goes to whatever has the keyboard.
func (s Step) continuesTyping() bool {
	return s.CSS == ":focus" || ((s.Key != "" || s.Insert) && !s.hasTarget())
}

// returnToField undoes leave for a step that goes on where the typing stopped.
func (a *attempt) returnToField(ctx context.Context) error {
	if !a.step.continuesTyping() || a.tab.typedInto.IsZero() {
		return nil
	}
	ctx, cancel := a.ask(ctx)
	defer cancel()
	if err := a.tab.typedInto.Return(ctx); !errors.Is(err, chrome.ErrDocumentGone) {
		return err
	}
	return nil
}

// leaveBlockingField leaves a field that kept the keyboard, if that may wake or uncover the next target.
func (a *attempt) leaveBlockingField(ctx context.Context, obstacle *chrome.Obstacle) {
	field := a.tab.typedInto
	if !field.IsZero() && (obstacle.Cause == chrome.Disabled || obstacle.Cause == chrome.Covered) {
		// If it cannot be left, the obstacle stays and is reported.
		_, _ = field.Leave(ctx, true)
	}
}
