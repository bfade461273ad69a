package browser

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func init() {
	handlers["observe"] = handler{
		check: func(s Step) error { return s.observeRequest().check() },
		read:  func(c *call, ctx context.Context, s Step) (any, error) { return c.observe(ctx, s.observeRequest()) },
	}
	handlers["extract"] = handler{
		check: func(s Step) error { return s.extractRequest().check() },
		read:  func(c *call, ctx context.Context, s Step) (any, error) { return c.extract(ctx, s.extractRequest()) },
	}
	handlers["screenshot"] = handler{
		check: func(s Step) error { return s.screenshotRequest(false).check() },
		read: func(c *call, ctx context.Context, s Step) (any, error) {
			return c.screenshot(ctx, s.screenshotRequest(c.picturesInMemory))
		},
		plan: planScreenshot,
	}
}

func (s Step) observeRequest() ObserveRequest {
	return ObserveRequest{Scope: s.Scope, Query: s.Query, Within: s.Within, MaxChars: s.MaxChars, Cursor: s.Cursor}
}

func (s Step) extractRequest() ExtractRequest {
	return ExtractRequest{Format: s.Format, Within: s.Within, CSS: s.CSS, MaxChars: s.MaxChars, Cursor: s.Cursor}
}

func (s Step) screenshotRequest(inMemory bool) ScreenshotRequest {
	return ScreenshotRequest{Within: s.Within, FullPage: s.FullPage, Scale: s.Scale, Annotate: s.Annotate, Save: s.Save, InMemory: inMemory}
}

func planScreenshot(b *Browser, s Step, planned *receipts.PlannedStep) {
	if s.Save != "" {
		planned.Effects, planned.RepeatSafe, planned.Policy = []string{"download"}, false, b.verdict(b.maySave(s.Save))
	}
}
