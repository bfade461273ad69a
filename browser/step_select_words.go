package browser

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// selectWords selects the step's text inside its target.
func (a *attempt) selectWords(ctx context.Context) error {
	// Nth counts the places of the words, not the targets.
	target := a.step
	target.Nth = 0
	var node chrome.Node
	if err := a.reach(ctx, target, forPress, func(ctx context.Context, found chrome.Node) error {
		node = found
		_, err := found.Aim(ctx, chrome.Aiming{Loose: true, DisabledToo: true})
		return err
	}); err != nil {
		return err
	}
	return a.selectWordsIn(ctx, node, a.step.Text)
}

func (a *attempt) selectWordsIn(ctx context.Context, node chrome.Node, text string) error {
	words, err := asked(ctx, a, func(ctx context.Context) (chrome.Words, error) { return node.SelectWords(ctx, text, a.step.Nth, false) })
	switch {
	case err != nil:
		return err
	case words.Count == 0:
		return fail(code.NotFound, "%s does not show the words %s; a long editor draws only the lines in sight, so scroll to them first. To choose an option, give values", a.label(a.step), a.quote(text))
	case !words.Found:
		return fail(code.Ambiguous, "%s stands %d times in %s; give more of the words, or nth", a.quote(text), words.Count, a.label(a.step))
	}
	_, err = a.send(ctx, sending{target: node, quick: true}, func(ctx context.Context) error {
		if words, err = node.SelectWords(ctx, text, a.step.Nth, true); err != nil || words.Ends == nil {
			return err
		}
		box, err := node.Box(ctx)
		shift, _ := chrome.ParseModifiers([]string{"Shift"})
		for i, end := range words.Ends {
			if err == nil {
				err = a.tab.Click(ctx, chrome.Point{X: box[0] + end.X, Y: box[1] + end.Y}, chrome.Clicking{Modifiers: shift * chrome.Modifiers(i)})
			}
		}
		return err
	})
	a.changed()
	return err
}
