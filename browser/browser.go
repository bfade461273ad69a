// Package browser drives a real Chrome for an agent: it reads pages as short
// text with refs, acts on exactly the element that was meant or refuses, and
// connects only where its Options allow.
//
// The methods mirror the tools of the MCP and JSONL doors. A method that fails
// returns an *Error, and with it whatever is known: a receipt, the finished
// steps, a fresh observation. Calls on one tab run in the order of their
// arrival, and calls on different tabs side by side.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/unused"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/files"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Browser is one agent's Chrome. It is safe for concurrent use.
type Browser struct {
	options  Options
	policy   *policy.Policy
	upstream *gate.Upstream
	// attached is nil unless Options.Attach is set.
	attached *attachment
	// parent is the Browser whose Fresh gave this one, if any, and hosts are the Chromes of those that this one gave.
	parent *Browser
	hosts  hosts
	// wrote keeps for TakeWrites what sessions that have ended had not told.
	wrote atomic.Bool
	// secrets are the values that were typed into secret fields.
	secrets secretValues
	queue   order.Queue
	life    context.Context
	// idleTimer is nil unless Options.Idle is set.
	idleTimer *unused.Timer
	// fault and resolve are seams for tests: see chrome.Config and gate.Options.
	fault   func(method string) error
	resolve func(ctx context.Context, host string) ([]netip.Addr, error)

	lastRef, lastSnapshot, lastExtract atomic.Int64
	// closing is held for all of Close, so that each call ends the very epoch that it replaces.
	closing sync.Mutex
	// starting is held while Chrome starts or stops.
	starting sync.Mutex
	// login is what useLogin has put in the place of Options.Storage. starting guards it.
	login    *StorageState
	sweeping sync.WaitGroup
	// unwatch ends Options.Watch for the session that is running. starting guards it.
	unwatch func()

	mu sync.Mutex
	// epoch is cancelled by Close, and with it every call that had arrived.
	epoch    context.Context
	endEpoch context.CancelCauseFunc
	session  *session
	// absence says why there is no session, if there has been one.
	absence *Error
	tabs    []*tab
	lastTab int
	// jars are the names of the cookie jars beside the default one. They outlast a crash, though their cookies do not.
	jars    []string
	current *tab
	// chosenBy is the ticket of the call that made the tab current.
	chosenBy    int64
	notices     []Notice
	blocked     blockedList
	attempts    int
	lastReceipt *receipts.Receipt
	// declined are the destinations that a person has said no to.
	declined []string
	// guards are by jar, since each agent that works beside others has its own.
	guards map[string]*guards
	// jarUses keep calls and a person apart, by jar.
	jarUses   map[string]*semaphore.Weighted
	handovers []*handover
	// steps are the latest, under Options.Watch.
	steps []live.Step
}

// session is a running Chrome with its gate, or an attached one with its checker.
type session struct {
	chrome  *chrome.Browser
	gate    *gate.Gate
	checker *gate.Checker
	// jars are those that this Chrome has, by name. The Browser's lock guards it.
	jars map[string]chrome.Jar
	// given is what giveTo has recorded, by jar. The Browser's lock guards it.
	given map[string]string
	// permitted are the destinations of the owner's tabs that may be listed. The Browser's lock guards it.
	permitted map[string]bool
	// leaveHost is set if the Chrome is shared: see Fresh.
	leaveHost func()
}

// close tells whether a write has been sent that TakeWrites has not told of.
func (s *session) close() (wrote bool) {
	if s.leaveHost != nil {
		defer s.leaveHost()
		// The pages of a shared Chrome are closed and not killed, so they could still send something as they go.
		_ = s.gate.Close()
		defer s.chrome.Close()
		return s.chrome.TakeWrites()
	}
	if s.gate != nil && s.gate.SocketAddr() != "" {
		// Writes are guarded, and Chrome's interception ends before its pages' requests do.
		_ = s.gate.Close()
	}
	s.chrome.Close()
	if s.gate != nil {
		_ = s.gate.Close()
	}
	return s.chrome.TakeWrites()
}

// failure is why the latest attempt to reach a destination failed, if that is known.
func (s *session) failure(host string, port int) error {
	if s.gate != nil {
		return s.gate.Failure(host, port)
	}
	return s.checker.Failure(host, port)
}

// Launch checks the options and returns a Browser. Chrome itself starts on the
// first call that needs it, and runs until Close is called or ctx ends.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	options, err := options.resolved()
	if err != nil {
		return nil, err
	}
	b := &Browser{options: options, life: ctx, guards: map[string]*guards{}, jarUses: map[string]*semaphore.Weighted{}}
	if b.policy, err = policy.New(policy.Config{Authority: options.Authority, Allow: options.Allow, Only: options.Only, Deny: options.Deny, Insecure: options.Insecure,
		ReadOnly: options.ReadOnly, Confirm: options.Confirm, Approved: options.Approved, HowToOpen: options.HowToOpen}); err != nil {
		return nil, err
	}
	if options.Attach != nil {
		b.attached, err = newAttachment(options)
	} else {
		b.upstream, err = gate.ParseUpstream(options.Proxy, os.Getenv)
	}
	if err != nil {
		return nil, err
	}
	b.epoch, b.endEpoch = context.WithCancelCause(ctx)
	b.idleTimer = unused.After(options.Idle, b.closeUnused)
	b.sweeping.Go(func() { launch.Sweep(b.runRoot()) })
	context.AfterFunc(ctx, func() { b.Close() })
	return b, nil
}

func (b *Browser) runRoot() string { return filepath.Join(b.options.Home, "run") }

func (b *Browser) pdfCache() string { return filepath.Join(b.options.Home, "cache", "pdfium") }

// Closed is the result of Close.
type Closed struct {
	Closed bool `json:"closed"`
}

// Close ends Chrome and removes its throwaway profile; in an attached one it
// closes only the tabs that it opened. It waits for no other
// call, but interrupts them all. It can be repeated, and a later Open starts afresh.
func (b *Browser) Close() Closed {
	b.end("the browser was closed", nil)
	return Closed{true}
}

// closeFor is Close with a reason, which the next call's reply gives as a notice.
func (b *Browser) closeFor(reason string) {
	b.end(reason, []Notice{notice("restart", "%s; lost are the earlier tabs, refs and unsaved state", reason)})
}

func (b *Browser) closeUnused() {
	b.mu.Lock()
	running := b.session != nil
	b.mu.Unlock()
	if running {
		b.closeFor(fmt.Sprintf("the browser was closed after %s without a call (--idle)", b.options.Idle))
	}
}

func (b *Browser) end(reason string, notices []Notice) {
	b.closing.Lock()
	defer b.closing.Unlock()
	closed := fail(code.BrowserClosed, "%s; browser_open starts a new one", reason)
	b.mu.Lock()
	b.endEpoch(closed)
	b.mu.Unlock()

	b.starting.Lock()
	defer b.starting.Unlock()
	b.stopWatch()
	b.mu.Lock()
	s := b.session
	b.session, b.absence, b.tabs, b.current, b.notices, b.blocked = nil, closed, nil, nil, notices, blockedList{}
	b.jars = nil
	b.epoch, b.endEpoch = context.WithCancelCause(b.life)
	b.mu.Unlock()
	if s != nil && s.close() {
		b.wrote.Store(true)
	}
	b.hosts.close()
	if b.attached != nil {
		b.attached.endpoint.Withdraw()
	}
	b.leaveGrid()
	b.sweeping.Wait()
}

// start returns the running session, and starts one if there is none.
func (b *Browser) start(ctx context.Context) (*session, error) {
	b.starting.Lock()
	defer b.starting.Unlock()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	b.mu.Lock()
	b.syncTabs()
	old := b.session
	b.mu.Unlock()
	if old != nil {
		if old.chrome.Err() == nil {
			return old, nil
		}
		b.stopWatch()
		if old.close() {
			b.wrote.Store(true)
		}
	}
	s, lost, err := b.readySession(ctx, old)
	if lost && b.isGuest() {
		// What killed a shared Chrome was another's doing.
		s, _, err = b.readySession(ctx, old)
	}
	if err != nil {
		return nil, err
	}
	b.startWatch()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.session, b.absence = s, nil
	return s, nil
}

// readySession starts a session, and gives it the saved login. lost means that it failed as its Chrome went away.
func (b *Browser) readySession(ctx context.Context, old *session) (_ *session, lost bool, _ error) {
	s, err := b.newSession(ctx, old)
	if err != nil {
		if ended := context.Cause(ctx); ended != nil && !errors.Is(err, errGridFull) {
			return nil, false, ended
		}
		return nil, errors.Is(err, chrome.ErrBrowserGone), fail(code.LaunchFailed, "%v", err)
	}
	b.hideSecrets()
	if err := b.restoreStorage(ctx, s.chrome); err != nil {
		defer b.leaveGrid()
		defer s.close()
		return nil, s.chrome.Err() != nil, err
	}
	if b.isGuest() {
		ctx, cancel := context.WithTimeout(ctx, navigationTimeout)
		defer cancel()
		_ = s.chrome.OpenAhead(ctx) // the step that needs a tab asks again
	}
	return s, false, nil
}

// newSession takes the one that has ended by itself, if any.
func (b *Browser) newSession(ctx context.Context, lost *session) (*session, error) {
	if b.isGuest() {
		if s, err := b.visit(ctx); !errors.Is(err, chrome.ErrNoGuests) {
			return s, err
		}
	}
	if b.attached == nil {
		return b.launch(ctx, b.chromeConfig(), nil)
	}
	if b.onGrid() {
		return b.attachOnGrid(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, navigationTimeout)
	defer cancel()
	return b.attach(ctx, b.chromeConfig(), b.attached.endpoint, lost)
}

func (b *Browser) chromeConfig() chrome.Config {
	o := b.options
	config := chrome.Config{
		Options:  launch.Options{Headed: o.Headed, Attended: o.Attended, Width: o.Width, Height: o.Height, UserAgent: o.UserAgent, RunRoot: b.runRoot(), WebMCP: o.Diagnostics},
		PDFCache: b.pdfCache(), DownloadDir: o.DownloadDir, Diagnostics: o.Diagnostics, Fault: b.fault,
		Insecure: b.insecure(), Scrub: b.secrets.Scrub, WatchWrites: o.WatchWrites, WriteRule: b.writeRule(), ReadsErrors: onLoopback}
	if o.Profile != "" {
		config.Profile = filepath.Join(o.Home, "profiles", o.Profile)
	}
	return config
}

// launch starts a gate, and a Chrome behind it. For debugging, see gate.Options.
func (b *Browser) launch(ctx context.Context, config chrome.Config, debugging func(string, netip.AddrPort) bool) (_ *session, err error) {
	if config.Executable, err = launch.FindExecutable(b.options.Executable); err != nil {
		return nil, err
	}
	return b.behindGate(ctx, config, debugging, chrome.Launch)
}

func (b *Browser) behindGate(ctx context.Context, config chrome.Config, debugging func(string, netip.AddrPort) bool, start func(context.Context, chrome.Config) (*chrome.Browser, error)) (*session, error) {
	g, err := gate.Start(gate.Options{Policy: b.policy, Upstream: b.upstream, Resolve: b.resolve, Folder: files.Folder(b.options.Serve), OnBlocked: b.noteBlocked, Debugging: debugging,
		GuardsWrites: b.policy.GuardsWrites(), Dashboard: b.isDashboard})
	if err != nil {
		return nil, fmt.Errorf("the gate could not listen on loopback: %w", err)
	}
	config.Gate, config.SocketGate, config.Prove = g.Addr(), g.SocketAddr(), g.Prove
	ctx, cancel := context.WithTimeout(ctx, navigationTimeout)
	defer cancel()
	c, err := start(ctx, config)
	if err != nil {
		_ = g.Close()
		return nil, err
	}
	g.Open(func(destination string) bool { return c.RefusesSocket("ws://" + destination) })
	return &session{chrome: c, gate: g}, nil
}
