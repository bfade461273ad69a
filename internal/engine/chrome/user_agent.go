package chrome

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// Many sites refuse a user agent that says HeadlessChrome, so a Chrome that we start sends what it would with a window.
// The --user-agent flag cannot do that: it needs the version before the start, and it blanks the detailed client hints.

// windowedAgent returns what takes the place of a user agent, or nothing if it needs no change.
func windowedAgent(own string) string {
	if before, after, found := strings.Cut(own, "HeadlessChrome/"); found {
		return before + "Chrome/" + after
	}
	return ""
}

// userAgent is the override for a tab or a frame, which its dedicated workers inherit. The lock is held.
func (b *Browser) userAgent(languages string) emulation.SetUserAgentOverrideParams {
	params := emulation.SetUserAgentOverrideParams{UserAgent: cmp.Or(b.windowedAgent, b.config.UserAgent), AcceptLanguage: languages}
	if b.windowedAgent != "" {
		// Without these Chrome would send no client hints. It fills in the others itself.
		hints := &emulation.UserAgentMetadata{Architecture: "x86"}
		if hints.Platform, hints.PlatformVersion = launch.Platform(); strings.HasPrefix(runtime.GOARCH, "arm") {
			hints.Architecture = "arm"
		}
		params.UserAgentMetadata = hints
	}
	return params
}

// attachOwn holds the tabs of a Chrome that we start, and the workers that belong to no one tab.
func attachOwn() target.SetAutoAttachParams {
	params := autoAttach("page")
	params.Filter = append(params.Filter, target.Filter{{Type: "shared_worker"}, {Type: "service_worker"}}...)
	return params
}

// startWorker lets a shared or service worker run, with the user agent on its requests. That lasts while it stays attached,
// and an override in place of the header would blank its client hints. The lock is held.
func (b *Browser) startWorker(s cdp.Session) {
	if b.windowedAgent != "" {
		cdp.Post(s, network.Enable, networkWithoutBodies())
		cdp.Post(s, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{"User-Agent": b.windowedAgent}})
	}
	cdp.Post(s, cdpruntime.RunIfWaitingForDebugger, cdp.Empty{})
}
