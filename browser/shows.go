package browser

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// ShowsRequest asks whether a page shows a text.
type ShowsRequest struct {
	TabID, Text string
	// TimeoutMS bounds the wait for a page that is still loading, as a step's does.
	TimeoutMS int
}

// Shows tells whether the settled page shows a text, as a step's Expect would find it. With no page open it does not.
// It fails with the code timeout if the page lacks the text and does not finish loading.
func (b *Browser) Shows(ctx context.Context, request ShowsRequest) (shown bool, err error) {
	_, err = inTab(ctx, b, request.TabID, func(ctx context.Context, c *call) (*bool, error) {
		a := &attempt{call: c, step: Step{TimeoutMS: request.TimeoutMS}}
		known, err := a.until(ctx, func(ctx context.Context) (_ bool, err error) {
			settled := !c.tab.State().Loading
			shown, err = c.tab.HasText(ctx, chrome.Node{}, request.Text, false)
			return err == nil && (shown || settled), err
		})
		if dialog := c.tab.State().Dialog; dialog != nil {
			shown, known, err = says(dialog, request.Text), true, nil
		}
		if err == nil && !known {
			err = fail(code.Timeout, "the page is still loading after %s, and may yet show %s", a.step.timeout(defaultTimeout), c.quote(request.Text))
		}
		return &shown, err
	})
	if request.TabID == "" && (code.Of(err) == code.TabNotFound || (code.Of(err) == code.BrowserClosed && ctx.Err() == nil)) {
		return false, nil
	}
	return shown, err
}

func says(dialog *chrome.Dialog, text string) bool {
	return strings.Contains(strings.ToLower(dialog.Message), strings.ToLower(text))
}
