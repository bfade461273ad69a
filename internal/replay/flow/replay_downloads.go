package flow

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// downloadPatience is how long a download may get no data, unless the step's timeout_ms is longer.
const downloadPatience = 30 * time.Second

// awaitDownloads sees the run's downloads through, as the end of the step that was done last.
// If one fails, that step has failed, and is the next again.
func (r *Replay) awaitDownloads(ctx context.Context) error {
	if r.next == 0 {
		return nil
	}
	last, began := &r.run.Steps[r.next-1], time.Now()
	notices, err := r.b.AwaitDownloads(ctx, r.began, max(downloadPatience, time.Duration(r.steps[r.next-1].Step.TimeoutMS)*time.Millisecond))
	last.MS += time.Since(began).Milliseconds()
	for _, notice := range notices {
		if notice = (browser.Notice{Kind: notice.Kind, Text: r.hide(notice.Text)}); !slices.Contains(last.Notices, notice) {
			last.Notices = append(last.Notices, notice)
		}
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return errPaused
	}
	r.next--
	last.Status = Failed
	r.progress(*last)
	return err
}
