package chrome

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/page"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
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
	return cdp.Call(ctx, t.session, cdp.Lean[Layout](page.GetLayoutMetrics), cdp.Empty{})
}

// Capture returns a PNG of an area of the page. beyond must be set if it is not all on the screen.
func (t *Tab) Capture(ctx context.Context, area Rect, scale float64, beyond bool) ([]byte, error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	shot, err := cdp.Call(ctx, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatPng, CaptureBeyondViewport: &beyond,
		Clip: &page.Viewport{X: area[0], Y: area[1], Width: area[2] - area[0], Height: area[3] - area[1], Scale: scale}})
	return shot.Data, err
}

// Print returns the page as a PDF. If the tab shows a PDF, it returns that file as it came.
func (t *Tab) Print(ctx context.Context, scale float64) ([]byte, error) {
	w, err := t.mainWorld(ctx)
	if err != nil {
		return nil, err
	}
	ctx, done := w.bound(ctx)
	defer done()
	var data []byte
	if w.pdf != nil {
		data, err = w.pdfFile(ctx)
	} else {
		data, err = t.printPage(ctx, scale)
	}
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return nil, UnreadablePDF("the browser could not print the page (" + err.Error() + ")")
	} else if errors.Is(err, pdf.ErrTooLarge) || (w.pdf != nil && err != nil && ctx.Err() == nil) {
		return nil, UnreadablePDF("the PDF " + err.Error())
	}
	return data, err
}

func (t *Tab) printPage(ctx context.Context, scale float64) ([]byte, error) {
	// Tags would carry texts that no cover hides.
	printed, err := cdp.Call(ctx, t.session, page.PrintToPDF, page.PrintToPDFParams{Scale: scale, PrintBackground: new(true), PreferCSSPageSize: new(true),
		GenerateTaggedPDF: new(false), TransferMode: page.PrintToPDFTransferModeReturnAsStream})
	if err != nil {
		return nil, err
	}
	return readPDFStream(ctx, t.session, printed.Stream)
}
