// Package chrome drives the pages of one Chrome over the DevTools protocol: tabs,
// frames, reading, input and waiting. It decides nothing about policy or refs.
package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// MaxTabs is how many tabs may be open. A popup is closed at once if it would leave fewer than ReservedTabs.
const MaxTabs = 32

// Why a call could not be answered.
var (
	ErrBrowserGone = cdp.ErrLost
	ErrTabCrashed  = errors.New("the tab has crashed")
	ErrTabClosed   = errors.New("the tab has closed")
	ErrDialog      = errors.New("a dialog is open")
	// ErrDocumentGone means that the frame has moved on to another document.
	ErrDocumentGone = errors.New("the document has been replaced")
	ErrTooManyTabs  = errors.New("too many tabs")
)

// Config is what Launch needs.
type Config struct {
	launch.Options
	// Prove is that of the gate at Options.Gate.
	Prove func(request func(url string)) bool
	// DownloadDir receives downloads. Without it they are refused.
	DownloadDir string
	// Insecure, if set, tells whether a request may go on although its certificate is not trusted.
	Insecure func(url string) bool
	// PDFCache is a folder that keeps the PDF reader once it is compiled.
	PDFCache string
	// Scrub, if set, takes secrets out of the name of a download.
	Scrub func(string) string
	// WatchWrites is what TakeWrites needs.
	WatchWrites bool
	// WriteRule, if set, gives the rule for writes to a URL, if it has one: see write_guard.go.
	WriteRule func(url string) (policy.WriteRule, bool)
	// ReadsErrors, if set, tells at which pages the replies to an action's failed fetches are kept. It slows their fetches a little.
	ReadsErrors func(page string) bool
	// Diagnostics gives each tab a Log.
	Diagnostics bool
	// Fault is a seam for tests: it may fail any command before it is sent.
	Fault func(method string) error
}

// Browser is one running Chrome.
type Browser struct {
	// Version is Chrome's product name and version.
	Version string

	// onMac tells where Chrome runs. windowedAgent, if set, replaces its user agent.
	onMac         bool
	windowedAgent string

	config Config
	// context is the browser context of the default jar; empty is Chrome's own.
	context cdp.BrowserContextID
	conn    *cdp.Conn
	root    cdp.Session
	// One of process, attachment and host is set. With the last two there is a workspace only for downloads.
	host       *Browser
	guests     guestList
	process    *launch.Process
	attachment *attachment
	workspace  *launch.Workspace
	// life ends with Close.
	life    context.Context
	end     context.CancelCauseFunc
	wg      sync.WaitGroup
	closing sync.Once

	// mu guards all that events change, in the Browser and in its tabs.
	mu        sync.Mutex
	changed   chan struct{} // closed at the next event, if anyone waits
	tabs      []*Tab
	sessions  map[target.SessionID]*Tab
	creating  int
	ahead     *Tab // see OpenAhead
	refused   int  // popups closed for lack of room
	unguarded int  // tabs closed because they could not be guarded
	downloads []*Download
	// unsaved are the latest downloads that failed, and that replies have told of.
	unsaved []*Download
	// writes are those that TakeWrites has yet to tell of, by id.
	writes map[string]bool
	guard  writeGuard
	// jars are the contexts that NewJar has made.
	jars []cdp.BrowserContextID
	// refusedCertificates are for TakeRefusedCertificates.
	refusedCertificates []Failure
	// origins are those of the documents that have been loaded, whose storage a login may need.
	origins map[string]bool
	logins  map[loginKey]*login
	trace   *trace
}

func newBrowser(config Config, conn *cdp.Conn) *Browser {
	b := &Browser{config: config, sessions: map[target.SessionID]*Tab{}, origins: map[string]bool{}, logins: map[loginKey]*login{}}
	b.life, b.end = context.WithCancelCause(context.Background())
	b.conn, b.root = conn, conn.Session("")
	return b
}

// Launch starts Chrome, with no tab, and proves that it uses the gate. ctx bounds only the start.
func Launch(ctx context.Context, config Config) (*Browser, error) {
	workspace, err := launch.Prepare(config.Options)
	if err != nil {
		return nil, err
	}
	process, err := launch.Start(config.Options, workspace)
	if err != nil {
		workspace.Remove()
		return nil, err
	}
	b := newBrowser(config, cdp.New(process.Pipe, config.Fault))
	b.process, b.workspace = process, workspace
	b.conn.Start(b.onEvent)

	setup := cdp.Send(ctx, b.root, target.SetAutoAttach, attachOwn())
	setup.Add(b.askAboutCertificates(ctx, b.root))
	if config.Profile == "" && !config.OpenPort {
		// The default context forgets its session cookies whenever its last window closes. One of our own keeps them, and off the disk.
		// A managed policy may forbid it, and the profile is a throwaway one all the same.
		_ = b.createOwnContext(ctx)
	}
	setup.Add(cdp.Send(ctx, b.root, browser.SetDownloadBehavior, b.downloadBehavior(b.context)))
	if config.WatchWrites || config.WriteRule != nil {
		// Each request is then shown to us, whoever makes it.
		setup.Add(cdp.Send(ctx, b.root, fetch.Enable, fetch.EnableParams{}))
	}
	if config.WriteRule != nil && config.Profile != "" {
		setup = append(setup, func() error { return b.stopEarlyWorkers(ctx) })
	}
	if err = cmp.Or(b.identify(ctx), setup.Wait()); err == nil {
		err = b.proveGate(ctx)
	}
	if err == nil {
		return b, nil
	}
	defer b.Close()
	if errors.Is(err, ErrBrowserGone) {
		return nil, launch.Blame(config.Options, process.Failure())
	}
	return nil, launch.Blame(config.Options, fmt.Errorf("%s cannot be used: %w", config.Executable, err))
}

// Detach leaves the tabs of a Chrome that was launched with OpenPort to another program, and returns the port.
func (b *Browser) Detach(ctx context.Context) (port int, err error) {
	if err := cdp.Do(ctx, b.root, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}); err != nil {
		return 0, err
	}
	return b.workspace.DebuggingPort(ctx)
}

// createOwnContext gives our tabs a browser context of their own, which ends with the connection.
func (b *Browser) createOwnContext(ctx context.Context) error {
	made, err := b.createContext(ctx)
	b.update(func() { b.context = made })
	return err
}

// autoAttach holds each new target of a kind, or of any for none, until it has been set up.
func autoAttach(kind string) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: kind}}}
}

// Close ends a Chrome that we launched, or leaves one that we attached to or are a guest in, and removes the workspace. It can be repeated.
func (b *Browser) Close() {
	b.closing.Do(func() {
		switch {
		case b.attachment != nil:
			b.closeOwnTabs()
		case b.host != nil:
			b.leaveHost()
		default:
			b.stop()
		}
		b.end(ErrBrowserGone)
		b.conn.Close()
		b.wg.Wait()
		if b.workspace != nil {
			b.workspace.Remove()
		}
	})
}

func (b *Browser) stop() {
	grace := time.Duration(0)
	if b.config.Profile != "" && b.Err() == nil {
		// A profile that is kept needs its cookies written out.
		cdp.Post(b.root, browser.Close, cdp.Empty{})
		grace = 1500 * time.Millisecond
	}
	b.process.Stop(grace)
}

// Err is nil while Chrome is connected. Afterwards it is ErrBrowserGone, with the transport's error if it had one.
func (b *Browser) Err() error { return b.conn.Err() }

// Tabs returns the open tabs, oldest first.
func (b *Browser) Tabs() []*Tab {
	return locked(b, func() []*Tab {
		return slices.DeleteFunc(slices.Clone(b.tabs), func(t *Tab) bool { return t == b.ahead })
	})
}

// TakeRefusedTabs returns how many popups were closed for lack of room since the last call.
func (b *Browser) TakeRefusedTabs() int { return take(b, &b.refused) }

// NewTab opens an empty tab in the default jar.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) { return b.NewTabIn(ctx, Jar{}) }

// NewTabIn opens an empty tab.
func (b *Browser) NewTabIn(ctx context.Context, jar Jar) (*Tab, error) {
	if jar == (Jar{}) {
		if t := take(b, &b.ahead); t != nil && t.life.Err() == nil {
			return t, nil
		}
	}
	b.mu.Lock()
	if b.tabsInUse()+b.creating >= MaxTabs {
		b.mu.Unlock()
		return nil, ErrTooManyTabs
	}
	b.creating++
	b.mu.Unlock()
	defer b.update(func() { b.creating-- })

	// A tab that shares a window with another is hidden, and draws no frames.
	created, err := b.create(ctx, target.CreateTargetParams{URL: "about:blank", NewWindow: new(true), BrowserContextID: b.contextOf(jar)})
	if err != nil {
		return nil, err
	}
	var tab *Tab
	err = b.await(ctx, func() bool { tab = b.tabByID(created.TargetID); return tab != nil && tab.prepared })
	if err == nil {
		err = tab.setupErr
	}
	if err != nil {
		cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams(created))
		return nil, err
	}
	return tab, nil
}

func (b *Browser) create(ctx context.Context, params target.CreateTargetParams) (target.CreateTargetResult, error) {
	if b.attachment != nil {
		return b.createAttached(ctx, params)
	}
	return cdp.Call(ctx, b.root, target.CreateTarget, params)
}

// tabsInUse counts toward MaxTabs. The lock is held.
func (b *Browser) tabsInUse() (n int) {
	for _, t := range b.tabs {
		if !t.borrowed && t != b.ahead {
			n++
		}
	}
	return n
}

func (b *Browser) tabByID(id target.ID) *Tab {
	if i := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.id == id }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}
