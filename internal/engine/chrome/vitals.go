package chrome

import (
	"context"
)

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
