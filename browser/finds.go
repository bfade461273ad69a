package browser

import (
	"context"
	"errors"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// Finds tells whether a tab now shows what a step would act on, answer or wait for. It is true of a step that needs none of these.
// It takes one look, sends nothing and leaves no receipt. With no tabID it looks at the current tab.
func (b *Browser) Finds(ctx context.Context, tabID string, step Step) (bool, error) {
	step, err := step.checked()
	if err != nil {
		return false, b.explain(err)
	}
	ctx, c, leave, err := b.enter(ctx, tabID, "")
	defer leave()
	if err == nil && c.tab == nil {
		err = c.noTab
	}
	if err != nil {
		return false, b.explain(err)
	}
	if state := c.tab.State(); step.kind().Answers || state.Dialog != nil || state.Navigating {
		return step.kind().Answers && (state.Dialog != nil || state.Challenge != nil), nil
	}
	if !step.kind().Waits {
		step.Text, step.URL = "", ""
	}
	a := &attempt{call: c, step: step}
	there, err := asked(ctx, a, func(ctx context.Context) (bool, error) { return a.isThere(ctx, false) })
	if err != nil && !errors.Is(err, chrome.ErrDocumentGone) {
		return false, b.explain(err)
	}
	return there, nil
}
