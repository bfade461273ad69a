package browser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/files"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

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

// close ends the session, and tells whether it sent a write that TakeWrites has not reported.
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

// newSession joins, launches or attaches to a Chrome. lost is the earlier session, if that ended by itself.
func (b *Browser) newSession(ctx context.Context, lost *session) (*session, error) {
	if b.isGuest() {
		if s, err := b.joinHost(ctx); !errors.Is(err, chrome.ErrNoGuests) {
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
