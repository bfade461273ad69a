// Package gate enforces a policy on every connection that Chrome makes. It is
// a SOCKS5 proxy on loopback, which Chrome is given with
//
//	--proxy-server=socks5://ADDR --proxy-bypass-list=<-loopback>
//
// The gate resolves a name once, checks every answer and dials only what it
// checked, so a name cannot change its address between the check and the use.
package gate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/files"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// MaxConnections is how many connections the gate carries at once. Past it a
// request is refused, not queued.
const MaxConnections = 1024

// Options configures a gate. Its functions are called from many goroutines.
type Options struct {
	// Policy judges each destination. Nil reaches public addresses only.
	Policy *policy.Policy
	// Upstream, if not nil, is the proxy that connections are passed on to.
	Upstream *Upstream
	// Resolve looks up a name and must return once ctx ends. Nil is the
	// system's resolver.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial opens a connection to a checked IP address, or to the upstream
	// proxy, and must return once ctx ends. Nil is the system's dialer.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
	// Folder, if not empty, answers at files.Address, where Policy allows that.
	Folder files.Folder
	// OnBlocked, if not nil, is told of each refusal before Chrome is, including
	// those for MaxConnections. The host is canonical, or empty if it is not a
	// valid one, and err is a *policy.Error. It must not call Close.
	OnBlocked func(host string, port int, err error)
	// Debugging, if not nil, tells whether a destination is the browser's
	// debugging port, through which a page could take over the browser. It is
	// asked with each of the host's addresses.
	Debugging func(host string, addr netip.AddrPort) bool
	// GuardsWrites keeps the gate shut until Open, and gives WebSockets a port of their own.
	GuardsWrites bool
	// Dashboard, if not nil, tells whether a port of this machine is a dashboard's,
	// where a page could answer in a person's place.
	Dashboard func(port int) bool
}

// limits are the bounds of a gate, which tests shrink.
type limits struct {
	connections int
	handshake   time.Duration // for a client to say where it wants to go
	connect     time.Duration // to resolve and dial
	lookup      time.Duration // to resolve a name that the upstream will resolve anyway
	stagger     time.Duration // before the next address is tried too
	linger      time.Duration // of silence on a half-closed connection
}

var defaultLimits = limits{
	connections: MaxConnections,
	handshake:   10 * time.Second,
	// Under Chrome's 30 s for a SOCKS handshake, so that the reason is known when it gives up.
	connect: 20 * time.Second,
	lookup:  2 * time.Second,
	stagger: 250 * time.Millisecond,
	linger:  30 * time.Second,
}

// Gate is a running proxy. Its methods are safe for concurrent use.
type Gate struct {
	*resolver
	listener net.Listener
	port     int
	// sockets is nil without Options.GuardsWrites, and refusesSocket until Open.
	sockets       net.Listener
	refusesSocket atomic.Pointer[func(string) bool]

	greeting chan struct{} // a token for each client that has not named its destination yet
	carrying chan struct{} // a token for each that has

	awaited sync.Map // the hosts of Prove that have not been asked for yet

	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Start listens on a free port of 127.0.0.1 and serves until Close.
func Start(opts Options) (*Gate, error) { return start(opts, defaultLimits) }

func start(opts Options, l limits) (*Gate, error) {
	if opts.Dial == nil {
		opts.Dial = new(net.Dialer).DialContext
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	var sockets net.Listener
	if err == nil && opts.GuardsWrites {
		if sockets, err = net.Listen("tcp4", "127.0.0.1:0"); err != nil {
			_ = listener.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the network gate cannot listen on loopback: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	g := &Gate{
		resolver: newResolver(opts, l),
		listener: listener,
		sockets:  sockets,
		port:     listener.Addr().(*net.TCPAddr).Port,
		greeting: make(chan struct{}, l.connections),
		carrying: make(chan struct{}, l.connections),
		stop:     stop,
	}
	g.workers.Go(func() { g.accept(ctx, listener) })
	if sockets != nil {
		g.workers.Go(func() { g.accept(ctx, sockets) })
	}
	return g, nil
}

// Addr returns the address that the gate listens on, as 127.0.0.1:PORT.
func (g *Gate) Addr() string { return g.listener.Addr().String() }

// Close closes the listener and every connection, and waits for the gate's
// goroutines. It can be repeated.
func (g *Gate) Close() error {
	g.stop()
	err := g.listener.Close()
	if g.sockets != nil {
		_ = g.sockets.Close()
	}
	g.workers.Wait()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

func (g *Gate) accept(ctx context.Context, listener net.Listener) {
	for {
		select {
		case g.greeting <- struct{}{}:
		case <-ctx.Done():
			return
		}
		client, err := listener.Accept()
		if err == nil {
			g.workers.Go(func() { g.serve(ctx, client, listener) })
			continue
		}
		<-g.greeting
		// Short of Close this is a lack of file descriptors, which passes.
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return
		}
	}
}

// serve handles one client, for which accept took a greeting token.
func (g *Gate) serve(ctx context.Context, client net.Conn, by net.Listener) {
	defer closeWith(ctx, client)()

	_ = client.SetDeadline(time.Now().Add(g.limits.handshake))
	host, port, err := readRequest(client)
	<-g.greeting
	if err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	if _, proof := g.awaited.LoadAndDelete(host); proof {
		_ = writeReply(client, replyUnreachable)
		return
	}
	t := newTarget(host, port)
	if g.shutTo(t, by) {
		_ = writeReply(client, replyNotAllowed)
		return
	}

	select {
	case g.carrying <- struct{}{}:
	default:
		g.fail(client, t, blocked("%s is blocked: the browser already has %d connections open; close some tabs", t, g.limits.connections))
		return
	}
	server, err := g.connect(ctx, t)
	if err != nil {
		<-g.carrying
		if ctx.Err() == nil {
			g.fail(client, t, err)
		}
		return
	}
	defer func() { <-g.carrying }()
	defer closeWith(ctx, server)()
	g.failures.set(t, nil)
	if writeReply(client, replySucceeded) == nil {
		relay(client, server, g.limits.linger)
	}
}

// fail makes the reason known first, so that whoever sees Chrome's error can ask for it.
func (g *Gate) fail(client net.Conn, t target, err error) {
	reply := byte(replyUnreachable)
	if g.record(t, err) {
		reply = replyNotAllowed
	}
	_ = writeReply(client, reply)
}

func blocked(format string, args ...any) error {
	return &policy.Error{Code: code.NetworkBlocked, Message: fmt.Sprintf(format, args...)}
}

// closeWith closes conn when ctx ends or the returned function is called.
func closeWith(ctx context.Context, conn net.Conn) func() {
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	return func() {
		stop()
		conn.Close()
	}
}
