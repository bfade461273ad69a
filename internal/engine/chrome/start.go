package chrome

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

var errBypassesGate = errors.New("it does not send its connections through the gate, so no page was loaded; a policy, an extension or a wrapper script sets its proxy or its --host-resolver-rules")

// identify learns which Chrome this is, before it has a tab of ours, and refuses one that is too old.
func (b *Browser) identify(ctx context.Context) error {
	version, err := cdp.Call(ctx, b.root, browser.GetVersion, cdp.Empty{})
	if err != nil {
		return err
	}
	b.update(func() {
		b.Version, b.onMac = version.Product, runtime.GOOS == "darwin"
		if b.attachment != nil {
			b.onMac = strings.Contains(version.UserAgent, "Macintosh")
		} else if b.config.UserAgent == "" {
			b.windowedAgent = windowedAgent(version.UserAgent)
		}
	})
	return launch.CheckVersion(version.Product)
}

// proveGate makes one request from an empty tab, which is then kept for the first page.
func (b *Browser) proveGate(ctx context.Context) error {
	err := b.OpenAhead(ctx)
	if err != nil {
		return err
	}
	t := locked(b, func() *Tab { return b.ahead })
	if b.config.ManyContexts {
		// Only guests will open pages.
		defer cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	}
	proven := b.config.Prove(func(url string) {
		err = cdp.Do(ctx, t.session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
			FrameID: cdp.FrameID(t.id), URL: url, Options: &network.LoadNetworkResourceOptions{DisableCache: true}})
	})
	if err == nil && !proven {
		return errBypassesGate
	}
	return err
}
