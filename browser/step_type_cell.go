package browser

import (
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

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
