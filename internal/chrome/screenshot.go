package chrome

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// Layout is where the screen lies on the page, and how large the page is.
type Layout struct {
	Screen struct {
		X      float64 `json:"pageX"`
		Y      float64 `json:"pageY"`
		Width  float64 `json:"clientWidth"`
		Height float64 `json:"clientHeight"`
	} `json:"cssVisualViewport"`
	Page struct {
		Width  float64 `json:"width"`
		Height float64 `json:"height"`
	} `json:"cssContentSize"`
}

// Layout measures the tab.
func (t *Tab) Layout(ctx context.Context) (Layout, error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	return call(ctx, t.session, lean[Layout](page.GetLayoutMetrics), cdp.Empty{})
}

// Capture returns a PNG of an area of the page. beyond must be set if it is not all on the screen.
func (t *Tab) Capture(ctx context.Context, area Rect, scale float64, beyond bool) ([]byte, error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	shot, err := call(ctx, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatPng, CaptureBeyondViewport: &beyond,
		Clip: &page.Viewport{X: area[0], Y: area[1], Width: area[2] - area[0], Height: area[3] - area[1], Scale: scale}})
	return shot.Data, err
}
