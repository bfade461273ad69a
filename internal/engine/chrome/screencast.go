package chrome

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	// pictureGap is the least time from one picture to the next, which bounds what an animated page costs.
	pictureGap = 40 * time.Millisecond
	// maxPictureSide is in pixels. A larger screen is scaled down.
	maxPictureSide = 1920
)

// screencast is a tab's pictures. The browser's lock guards it.
type screencast struct {
	viewers int
	stop    func()
	latest  *live.Picture
	// width and height are those of the screen in the latest picture, before any zoom.
	width, height float64
}

// Screencast has Chrome send a picture whenever the tab's screen changes, until each caller has stopped.
func (t *Tab) Screencast() (stop func()) {
	t.browser.update(func() {
		if t.cast.viewers++; t.cast.viewers == 1 {
			t.cast.stop = t.startScreencast()
		}
	})
	return func() {
		t.browser.update(func() {
			if t.cast.viewers--; t.cast.viewers == 0 {
				t.cast.latest = nil
				t.cast.stop()
			}
		})
	}
}

// startScreencast asks until Chrome agrees, which it does not while the tab changes documents.
func (t *Tab) startScreencast() (stop func()) {
	// PNG keeps text sharp, and lets a recording tell exactly which pixels have changed.
	params := page.StartScreencastParams{Format: page.StartScreencastFormatPng,
		MaxWidth: maxPictureSide, MaxHeight: maxPictureSide, MaxFramesInFlight: 1, SendLastFrame: new(true)}
	ctx, cancel := context.WithCancel(t.life)
	var asking sync.WaitGroup
	asking.Go(func() {
		for ctx.Err() == nil && cdp.Do(ctx, t.session, page.StartScreencast, params) != nil {
			select {
			case <-time.After(pictureGap):
			case <-ctx.Done():
			}
		}
	})
	return func() {
		cancel()
		// No start may follow the stop.
		asking.Wait()
		cdp.Post(t.session, page.StopScreencast, cdp.Empty{})
	}
}

func (t *Tab) pictureCame(e page.EventScreencastFrame) {
	if t.cast.viewers == 0 || e.Metadata == nil {
		return
	}
	t.cast.latest, t.cast.width, t.cast.height = &live.Picture{PNG: e.Data}, e.Metadata.DeviceWidth, e.Metadata.DeviceHeight
	time.AfterFunc(pictureGap, func() {
		cdp.Post(t.session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
	})
}

// Picture is the latest that Screencast has brought, or nil.
func (t *Tab) Picture() *live.Picture {
	return locked(t.browser, func() *live.Picture { return t.cast.latest })
}

// CaptureScreen makes a picture like those of Screencast now.
func (t *Tab) CaptureScreen(ctx context.Context) (*live.Picture, error) {
	ctx, done := t.unblocked(ctx)
	defer done()
	shot, err := cdp.Call(ctx, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatPng})
	if err != nil {
		return nil, err
	}
	return &live.Picture{PNG: shot.Data}, nil
}
