package chrome

import (
	"context"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// Log returns a copy of the tab's console messages and requests. It needs Config.Diagnostics, and asks no page.
func (t *Tab) Log() tablog.Log { return locked(t.browser, t.log.Log) }

// MarkSeen takes the part of a Log that a reply has shown.
func (t *Tab) MarkSeen(shown tablog.Log) { t.browser.update(func() { t.log.MarkSeen(shown) }) }

// AwaitIdle waits until the page has loaded and no request has been under way for a while, and tells whether that came within limit.
func (t *Tab) AwaitIdle(ctx context.Context, while, limit time.Duration) (idle bool, err error) {
	ends := time.Now().Add(limit)
	err = t.await(ctx, func() time.Time {
		since, idle := t.log.IdleSince()
		if !idle || t.doc.loaded.IsZero() || t.nav.request != "" {
			return ends
		}
		return earlier(later(t.doc.loaded, since).Add(while), ends)
	})
	return time.Now().Before(ends), err
}

// Vitals are the main document's measures, in milliseconds from the start of its navigation. One that the page has not had is nil.
type Vitals struct {
	TTFB             *float64 `json:"ttfb"`
	FCP              *float64 `json:"fcp"`
	LCP              *float64 `json:"lcp"`
	DOMContentLoaded *float64 `json:"parsed"`
	Load             *float64 `json:"loaded"`
	CLS              float64  `json:"cls"`
	TBT              float64  `json:"tbt"`
	// LCPElement is the element that was painted largest, as in img#hero.
	LCPElement string `json:"largest"`
}

// Vitals asks the page for its measures.
func (t *Tab) Vitals(ctx context.Context) (vitals Vitals, err error) {
	w, err := t.mainWorld(ctx)
	if err == nil {
		err = w.call(ctx, "vitals", nil, &vitals)
	}
	return vitals, err
}
