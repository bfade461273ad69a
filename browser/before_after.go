package browser

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// The most elements of a page that is compared across a step. Any click pays for the first, and only one with an Until for the second.
const (
	comparedElements = 3000
	awaitedElements  = 60_000
)

// baseline is a page before a step, and the element whose frame was read with it.
type baseline struct {
	phrases []Phrase
	target  chrome.Node
}

// sends tells the steps whose result only the page can show.
func (s Step) sends() bool {
	return s.Submit || s.kind().Triggers
}

// readBefore is called before each input of a step.
func (a *attempt) readBefore(ctx context.Context, target chrome.Node) {
	if a.dispatched || !a.options.Describe {
		return
	}
	// A dialog keeps the page from being read, so its answer goes by the step that opened it.
	if a.step.kind().Answers {
		a.before = a.tab.beforeDialog
	} else if a.step.sends() {
		a.before = baseline{a.inventory(ctx, target), target}
	}
}

// readAfter completes the Attempt of a step that has succeeded.
func (a *attempt) readAfter(ctx context.Context) {
	if a.tab.beforeDialog = (baseline{}); a.tab.State().Dialog != nil {
		a.tab.beforeDialog = a.before
		return
	}
	if a.told.Before = a.before.phrases; a.told.Before == nil {
		return
	}
	look := func(ctx context.Context) (bool, error) {
		if state := a.tab.State(); state.Dialog != nil || state.Navigating {
			return state.Dialog != nil, nil
		}
		a.told.After, a.told.EndURL = a.inventory(ctx, a.before.target), a.address()
		return a.step.Until == nil || a.step.Until(a.told), nil
	}
	if done, _ := look(ctx); !done && a.step.Until != nil {
		// The step is done whatever comes of this; its caller judges the last look.
		_, _ = a.until(ctx, look)
	}
}

func (a *attempt) inventory(ctx context.Context, target chrome.Node) []Phrase {
	limit, patience := comparedElements, appearedTimeout
	if a.step.Until != nil {
		limit, patience = awaitedElements, defaultTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	read := a.tab.Inventory(ctx, target, limit)
	if read == nil {
		return nil
	}
	return a.safePhrases(read)
}

func (b *Browser) safePhrases(read []chrome.Phrase) []Phrase {
	phrases := make([]Phrase, len(read))
	for i, phrase := range read {
		phrase.Text = b.safe(phrase.Text)
		phrases[i] = Phrase(phrase)
	}
	return phrases
}
