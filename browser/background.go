package browser

import (
	"context"
	"errors"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// What steps set off may outlast them. A program that must know how it ended asks here.

func (b *Browser) running() *session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.session
}

// TakeWrites tells whether a request that may have changed something, such as a POST, has left the browser since
// the last call and got no 4xx status, whichever page, worker or beacon sent it. It needs Options.WatchWrites.
// After Close its answer is final.
func (b *Browser) TakeWrites() bool {
	s := b.running()
	earlier := b.wrote.Swap(false)
	return (s != nil && s.chrome.TakeWrites()) || earlier
}

// AwaitDownloads waits for the downloads that began after since, and fails if one is not saved, or gets no data
// for as long as patience. The notices tell of those that no reply has told of as ended.
func (b *Browser) AwaitDownloads(ctx context.Context, since time.Time, patience time.Duration) (notices []Notice, _ error) {
	s := b.running()
	if s == nil {
		return nil, nil
	}
	d, err := s.chrome.AwaitDownloads(ctx, since, patience)
	for _, news := range s.chrome.TakeDownloads() {
		if n := (&call{Browser: b}).downloadNotice(news); news.Err != nil || news.Path != "" {
			notices = append(notices, Notice{n.Kind, b.safe(n.Text)})
		}
	}
	if d == nil {
		return notices, nil
	}
	download := "the download"
	if d.Name != "" {
		download += " of " + b.quote(d.Name)
	}
	switch {
	case errors.Is(err, chrome.ErrDownloadStalled):
		err = fail(code.Timeout, "%s has got no data for %v; a longer timeout_ms waits longer", download, patience)
	case errors.Is(d.Err, chrome.ErrDownloadsOff):
		err = fail(code.NotPermitted, "that is a download, and %v", d.Err)
	case d.Err != nil:
		err = fail(code.ExpectationFailed, "it was done, but %s was not saved: %v", download, d.Err)
	case ctx.Err() != nil:
		err = fail(code.Timeout, "%s has not finished", download)
	}
	return notices, b.explain(err)
}
