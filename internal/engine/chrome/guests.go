package chrome

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// A guest is a Browser that lives in another's Chrome, its host. It has browser contexts and a gate of its own, and gets
// only their events. So its tabs, writes and downloads are its alone, and all that is known of them ends with it.

// disposeWait is how long Chrome may take to end a guest's contexts.
const disposeWait = 10 * time.Second

// ErrNoGuests means that Chrome makes no browser contexts, which a managed policy may forbid.
var ErrNoGuests = errors.New("the browser gives no browser context")

// guestList says whose each context, session and frame is.
type guestList struct {
	// stuck means that Chrome has failed to end a context.
	stuck atomic.Bool

	// mu is held while a guest handles an event, so that one who has left gets no more.
	mu      sync.Mutex
	present []*Browser
	// owners are by id. Those of contexts, sessions and frames are random, and so do not meet.
	owners map[string]*Browser
}

// Guest returns a Browser in this one's Chrome, whose pages connect through config.Gate. ctx bounds only the start.
// The config must be the host's in all else.
func (b *Browser) Guest(ctx context.Context, config Config) (*Browser, error) {
	if b.context == "" {
		return nil, ErrNoGuests
	}
	guest := newBrowser(config, b.conn.Branch())
	guest.host, guest.Version, guest.onMac, guest.windowedAgent = b, b.Version, b.onMac, b.windowedAgent
	b.guests.mu.Lock()
	b.guests.present = append(b.guests.present, guest)
	b.guests.mu.Unlock()
	if err := guest.setUpGuest(ctx); err != nil {
		guest.Close()
		return nil, err
	}
	return guest, nil
}

func (b *Browser) setUpGuest(ctx context.Context) (err error) {
	if b.config.DownloadDir != "" {
		if b.workspace, err = launch.OpenWorkspace(filepath.Dir(b.host.workspace.Dir), ""); err != nil {
			return err
		}
	}
	// Nothing else tells in which context a shared worker or a service worker runs.
	setup := cdp.Send(ctx, b.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "shared_worker"}, {Type: "service_worker"}}})
	if err := b.createOwnContext(ctx); err != nil {
		return err
	}
	setup.Add(cdp.Send(ctx, b.root, browser.SetDownloadBehavior, b.downloadBehavior(b.context)))
	return setup.Wait()
}

// TakesGuests tells whether Chrome is running, and has ended the contexts of all the guests that have left.
func (b *Browser) TakesGuests() bool { return b.Err() == nil && !b.guests.stuck.Load() }

// createContext makes a browser context that ends with the connection, or with the guest.
func (b *Browser) createContext(ctx context.Context) (cdp.BrowserContextID, error) {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if b.host != nil {
		params.ProxyServer, params.ProxyBypassList = b.config.GateProxy()
	}
	made, err := cdp.Call(ctx, b.root, target.CreateBrowserContext, params)
	if err == nil && b.host != nil {
		b.host.guests.mu.Lock()
		defer b.host.guests.mu.Unlock()
		b.host.guests.assign(b, string(made.BrowserContextID))
	}
	return made.BrowserContextID, err
}

// leaveHost ends a guest's contexts, and with them its tabs, workers, downloads and storage.
func (b *Browser) leaveHost() {
	ctx, cancel := context.WithTimeout(context.Background(), disposeWait)
	defer cancel()
	list := &b.host.guests
	var sent cdp.Pending
	for _, id := range locked(b, func() []cdp.BrowserContextID { return append(slices.Clone(b.jars), b.context) }) {
		sent.Add(cdp.Send(ctx, b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: id}))
	}
	if sent.Wait() != nil {
		list.stuck.Store(true)
	}
	list.mu.Lock()
	defer list.mu.Unlock()
	list.present = slices.DeleteFunc(list.present, func(guest *Browser) bool { return guest == b })
	maps.DeleteFunc(list.owners, func(_ string, guest *Browser) bool { return guest == b })
}

// assign is called with the lock held.
func (l *guestList) assign(guest *Browser, ids ...string) {
	if l.owners == nil {
		l.owners = map[string]*Browser{}
	}
	for _, id := range ids {
		if id != "" {
			l.owners[id] = guest
		}
	}
}

// deliver gives an event to the guest whose it is, and tells whether there is one. An event of the browser that names
// no guest goes to all: a write that cannot be placed then counts for each, and is lost to none.
func (l *guestList) deliver(msg *cdproto.Message) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.present) == 0 {
		return false
	}
	var e struct {
		SessionID  string `json:"sessionId"`
		FrameID    string `json:"frameId"`
		TargetInfo struct {
			TargetID string `json:"targetId"`
			Context  string `json:"browserContextId"`
		} `json:"targetInfo"`
	}
	owner := l.owners[string(msg.SessionID)]
	if msg.SessionID == "" || msg.Method == "Target.attachedToTarget" || msg.Method == "Page.frameAttached" {
		_ = cdp.Decode(msg.Params, &e)
	}
	for _, id := range []string{e.TargetInfo.Context, e.SessionID, e.FrameID} {
		if owner == nil {
			owner = l.owners[id]
		}
	}
	switch {
	case owner != nil:
		l.assign(owner, e.SessionID, e.FrameID, e.TargetInfo.TargetID)
		owner.onEvent(msg)
	case msg.SessionID != "" || msg.Method.Domain() == "Target":
		return false
	default:
		for _, guest := range l.present {
			guest.onEvent(msg)
		}
	}
	return true
}

// OpenAhead opens a tab in the default jar that is listed only once NewTab gives it out, which then need not wait.
func (b *Browser) OpenAhead(ctx context.Context) error {
	t, err := b.NewTab(ctx)
	b.update(func() { b.ahead = t })
	return err
}
