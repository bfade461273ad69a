package browser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Attachment names a Chrome that is running, which is never closed. No gate can
// cover it, so each request is intercepted; Capabilities says what is weaker.
// The URL's path, query and credentials, and the headers, are in no result or error.
type Attachment struct {
	// URL is the browser's debugging address: http, https, ws or wss. "auto" finds the
	// person's own Chrome (144 or later), which asks them before it lets anyone in.
	URL string
	// Headers are sent to it, and to no page. Each is written "Name: value".
	Headers []string
	// ShareTabs lets calls list and use the tabs that the browser's owner has opened.
	ShareTabs bool
	// Grid means that URL is a Selenium Grid's, http or https. The browser is then a session of it, which Close gives back.
	Grid bool
}

// Attached describes the Attachment in Capabilities.
type Attached struct {
	// URL is only the scheme, host and port.
	URL       string `json:"url"`
	ShareTabs bool   `json:"share_tabs"`
	// Grid means that the browser is a session of the Selenium Grid at URL.
	Grid bool `json:"grid,omitempty"`
	// OwnerCookies means that pages are loaded with the owner's logins. With a saved login they are kept apart.
	OwnerCookies bool `json:"owner_cookies"`
	// Weaker lists what the gate would promise, and interception cannot.
	Weaker []string `json:"weaker"`
}

// attachment is an Attachment that has been checked.
type attachment struct {
	endpoint *launch.Endpoint
	share    bool
	// lease is nil unless the endpoint is a Grid's, and borrowed means that it is another Browser's to give back.
	lease    *lease
	borrowed bool
	// credentials are kept out of errors, which a proxy in front of the browser may have a hand in.
	credentials policy.Secrets
	// named has only the operator's --allow.
	named *policy.Policy
}

// flag is the setting that gives the Attachment.
func (a *Attachment) flag() string {
	if a.Grid {
		return "--grid-url"
	}
	return "--cdp-url"
}

func newAttachment(o Options) (*attachment, error) {
	switch flag := o.Attach.flag(); {
	case o.Attach.Grid && o.Attach.ShareTabs:
		return nil, errors.New("--share-tabs cannot go with --grid-url, since a Grid's browser has no owner's tabs; leave one out")
	case o.Profile != "":
		return nil, fmt.Errorf("--profile cannot go with %s, since that browser has its own profile; leave one out", flag)
	case o.Executable != "":
		return nil, fmt.Errorf("--executable cannot go with %s, since no browser is started; leave one out", flag)
	case o.Serve != "":
		return nil, fmt.Errorf("--serve cannot go with %s, since that browser makes its own connections; leave one out", flag)
	case o.Proxy != "":
		return nil, fmt.Errorf("--proxy cannot go with %s, since that browser makes its own connections; set the proxy where it is started", flag)
	}
	a := &attachment{share: o.Attach.ShareTabs}
	var err error
	if o.Attach.Grid {
		a.lease = &lease{}
		a.lease.grid, err = launch.ParseGrid(o.Attach.URL, o.Attach.Headers)
		a.endpoint = a.lease.grid.Endpoint
	} else {
		a.endpoint, err = launch.ParseEndpoint(o.Attach.URL, o.Attach.Headers)
	}
	if err != nil {
		return nil, err
	}
	for _, credential := range a.endpoint.Credentials() {
		a.credentials.Add(credential)
	}
	a.named, err = policy.New(policy.Config{Allow: o.Allow})
	return a, err
}

// trustsName tells whether a name that only the attached browser can resolve may be left to it.
func (b *Browser) trustsName(host string, port int) bool {
	anyPrivate := netip.AddrFrom4([4]byte{10, 0, 0, 1})
	return b.policy.Authority() == policy.Sovereign || b.attached.named.CheckAddr(host, port, anyPrivate) == nil
}

// attach takes the session whose connection was lost, if there is one.
func (b *Browser) attach(ctx context.Context, config chrome.Config, endpoint *launch.Endpoint, lost *session) (*session, error) {
	a := b.attached
	checker := gate.NewChecker(gate.Options{Policy: b.policy, Resolve: b.resolve, OnBlocked: b.noteBlocked, Debugging: a.endpoint.Is, Dashboard: b.isDashboard}, b.trustsName)
	visit := chrome.AttachOptions{Endpoint: endpoint, ShareTabs: a.share, Apart: b.options.Storage != nil || a.lease != nil,
		Admit: func(ctx context.Context, url string) error {
			host, port := destinationOf(url)
			return checker.Admit(ctx, host, port)
		}}
	if lost != nil {
		visit.After = lost.chrome
	}
	c, err := chrome.Attach(ctx, config, visit)
	if err != nil {
		return nil, err
	}
	return &session{chrome: c, checker: checker}, nil
}

// checkSharedTabs connects if need be, and judges the page in each of the owner's tabs, which is listed only if it passes.
func (b *Browser) checkSharedTabs(ctx context.Context) error {
	if b.attached == nil || !b.attached.share {
		return nil
	}
	s, err := b.start(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var checks sync.WaitGroup
	permitted := map[string]bool{}
	for _, page := range s.chrome.Tabs() {
		if state := page.State(); state.Untouched && strings.HasPrefix(state.URL, "http") {
			checks.Go(func() {
				if host, port := destinationOf(state.URL); s.checker.Check(ctx, host, port) == nil {
					b.mu.Lock()
					defer b.mu.Unlock()
					permitted[destinationName(state.URL)] = true
				}
			})
		}
	}
	checks.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	s.permitted = permitted
	return nil
}

// mayShow tells whether a tab may be listed and used. A borrowed one may hold
// what its owner has opened there: a file, the settings, a forbidden site. The lock is held.
func (b *Browser) mayShow(page *chrome.Tab) bool {
	switch state := page.State(); {
	case !state.Borrowed || state.Failure != "":
		return true
	case state.Untouched:
		return strings.HasPrefix(state.URL, "http") && b.session.permitted[destinationName(state.URL)]
	case strings.HasPrefix(state.URL, "http"):
		return b.policy.CheckHost(destinationOf(state.URL)) == nil
	default:
		return state.URL == "about:blank" || strings.HasPrefix(state.URL, "blob:http")
	}
}

func (b *Browser) describeAttachment(c *Capabilities, live *chrome.Browser) {
	a := b.attached
	c.AddressPinned, c.Sandbox, c.Headed = false, false, false
	c.Unsupported = append(c.Unsupported, "webrtc", "webtransport", "service_workers", "shared_workers")
	delete(c.Limits, "connections")
	c.Attached = &Attached{URL: a.endpoint.String(), ShareTabs: a.share, OwnerCookies: b.options.Storage == nil || a.share, Weaker: []string{
		"Requests are checked by interception, not by the gate, and only while connected: tabs left by a kill or a lost connection are unchecked.",
		"The address is not pinned: the browser resolves each name again, so DNS rebinding is not stopped.",
		"Names are resolved here. To a browser elsewhere, localhost, private addresses and names mean its own machine and network.",
		"The browser may look up and connect to a forbidden host (preconnect, DNS prefetch), though it sends no request.",
		"WebRTC, WebTransport, shared workers, new service workers and speculation rules are turned off by a script in the page, which a hostile page may defeat.",
		"A page that defeats that script can also send one unchecked request in a new tab, as by a middle click; the tab is closed at once.",
		"The owner's extensions and service workers, and the browser's own traffic, are unchecked. Its sandbox, proxy and certificate checks are as its owner set them.",
	}}
	if b.policy.GuardsWrites() {
		c.Attached.Weaker = append(c.Attached.Weaker, "--read-only and --confirm hold only for what the server's tabs send while they are open and connected: "+
			"not for fetchLater, the Reporting API, a sandboxed frame's first requests or the owner's service workers, and a write that is held is sent if the server is killed or the owner closes its tab.")
	}
	if a.lease != nil {
		c.Attached.Grid, c.Attached.OwnerCookies = true, false
		c.Attached.Weaker = append(c.Attached.Weaker, "The Grid's hub and node see all that is typed and read. Of their ports, only that of --grid-url is shut to pages.")
	}
	if a.share {
		c.Attached.Weaker = append(c.Attached.Weaker, "A shared tab is checked only from its first use, and its WebSockets and workers only from its next page.")
	}
	if live != nil && !live.ShutsSockets() {
		c.Attached.Weaker = append(c.Attached.Weaker, "This browser is too old to refuse a WebSocket itself, so only the script in the page does.")
	}
}
