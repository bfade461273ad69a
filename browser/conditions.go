package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// A flow asks these questions of a page to decide whether a step is to run.

// finds tells whether a tab now shows what a step would act on, answer or wait for. It is true of a step that needs none of these.
// It takes one look, sends nothing and leaves no receipt. With no tabID it looks at the current tab.
func (b *Browser) finds(ctx context.Context, tabID string, step Step) (bool, error) {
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

// shows tells whether the settled page shows a text, as a step's Expect would find it. With no page open it does not.
// It fails with the code timeout if the page lacks the text and is still loading after timeoutMS, which defaults as a step's does.
func (b *Browser) shows(ctx context.Context, tabID, text string, timeoutMS int) (shown bool, err error) {
	_, err = inTab(ctx, b, tabID, func(ctx context.Context, c *call) (*bool, error) {
		a := &attempt{call: c, step: Step{TimeoutMS: timeoutMS}}
		known, err := a.until(ctx, func(ctx context.Context) (_ bool, err error) {
			settled := !c.tab.State().Loading
			shown, err = c.tab.HasText(ctx, chrome.Node{}, text, false)
			return err == nil && (shown || settled), err
		})
		if dialog := c.tab.State().Dialog; dialog != nil {
			shown, known, err = says(dialog, text), true, nil
		}
		if err == nil && !known {
			err = fail(code.Timeout, "the page is still loading after %s, and may yet show %s", a.step.timeout(defaultTimeout), c.quote(text))
		}
		return &shown, err
	})
	if tabID == "" && (code.Of(err) == code.TabNotFound || (code.Of(err) == code.BrowserClosed && ctx.Err() == nil)) {
		return false, nil
	}
	return shown, err
}

func says(dialog *chrome.Dialog, text string) bool {
	return strings.Contains(strings.ToLower(dialog.Message), strings.ToLower(text))
}
