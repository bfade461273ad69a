package chrome

import (
	"context"

	"github.com/chromedp/cdproto/tracing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// traceCategories are those that DevTools' Performance panel reads, without its screenshots.
var traceCategories = []string{"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
	"disabled-by-default-devtools.timeline.stack", "disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "loading", "latencyInfo"}

// trace is a recording that is under way. The Browser's lock guards it.
type trace struct {
	each  func(event []byte)
	ended bool
	lossy bool
}

// Trace records all of Chrome's tabs until stop is called, which gives each
// event as JSON to each, and tells whether they were all kept. each must not call the Browser.
func (b *Browser) Trace(ctx context.Context, each func(event []byte)) (stop func(context.Context) (whole bool, err error), err error) {
	recording := &trace{each: each}
	b.update(func() { b.trace = recording })
	err = cdp.Do(ctx, b.root, tracing.Start, tracing.StartParams{TraceConfig: &tracing.TraceConfig{IncludedCategories: traceCategories, ExcludedCategories: []string{"*"}}})
	return func(ctx context.Context) (whole bool, err error) {
		defer b.update(func() { b.trace, whole = nil, !recording.lossy })
		if err := cdp.Do(ctx, b.root, tracing.End, cdp.Empty{}); err != nil {
			return false, err
		}
		return false, b.await(ctx, func() bool { return recording.ended })
	}, err
}

func (b *Browser) traceCame(_ *Tab, _ cdp.Session, e tracing.EventDataCollected) {
	for _, event := range e.Value {
		if b.trace != nil {
			b.trace.each(event)
		}
	}
}

func (b *Browser) traceEnded(_ *Tab, _ cdp.Session, e tracing.EventTracingComplete) {
	if b.trace != nil {
		b.trace.ended, b.trace.lossy = true, e.DataLossOccurred
	}
}
