package sites

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// windowCheck is how often to look whether the person has closed the window.
const windowCheck = 250 * time.Millisecond

// SignIn shows a site in a headed browser, and returns its state once the person has closed the window or is done.
// opened is called when the page has loaded. It returns a channel that closes when the person says that they are done.
func SignIn(ctx context.Context, b *browser.Browser, site Site, opened func() (done <-chan struct{})) (*browser.StorageState, error) {
	_, err := b.Open(ctx, browser.OpenRequest{URL: site.URL})
	if code.Of(err) == code.LaunchFailed {
		return nil, fmt.Errorf("no window could be opened; where there is no display, sign in elsewhere and use --storage-state.\n%s", code.Message(err))
	} else if err != nil {
		return nil, err
	}
	ticks := time.NewTicker(windowCheck)
	defer ticks.Stop()
	for done, waiting := opened(), true; waiting; {
		select {
		case <-ctx.Done():
			return nil, errors.New("interrupted; nothing was saved")
		case <-done:
			waiting = false
		case <-ticks.C:
			open, err := b.Tabs(ctx)
			waiting = err != nil || len(open.Tabs) > 0
		}
	}
	state, err := b.StorageState(ctx)
	if code.Of(err) == code.BrowserCrashed {
		return nil, errors.New("the browser quit before the login could be read, so nothing was saved; try again, and close only its window, or press Enter")
	}
	return state, err
}
