package gate

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/files"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// maxAttempts bounds the sockets that one name's answers can have open at once.
const maxAttempts = 8

// A target is where a client wants to go.
type target struct {
	host string // canonical, or empty (which policy refuses) if the client's was not valid
	port int
}

func newTarget(host string, port int) target {
	host, _ = policy.CanonicalHost(host)
	return target{host, port}
}

func (t target) String() string { return net.JoinHostPort(t.host, strconv.Itoa(t.port)) }

// connect judges t and opens a connection to it. Its errors are fit to show.
func (g *Gate) connect(ctx context.Context, t target) (net.Conn, error) {
	// Before DNS: a lookup of a forbidden name would carry data out by itself.
	if err := g.opts.Policy.CheckHost(t.host, t.port); err != nil {
		return nil, err
	}
	if g.opts.Folder != "" && t.String() == files.Address {
		return g.opts.Folder.Dial(), nil
	}
	ctx, cancel := context.WithTimeout(ctx, g.limits.connect)
	defer cancel()

	proxied := g.opts.Upstream.covers(t)
	// Behind a proxy it is usual that only the proxy can resolve outside names.
	addrs, err := g.allowedAddrs(ctx, t, proxied)
	if err != nil {
		return nil, err
	}
	if g.listensOn(t.port) && slices.ContainsFunc(addrs, isThisMachine) {
		return nil, blocked("%s is blocked: it is the browser's own network gate", t)
	}
	if proxied {
		// The proxy's loopback is not ours, and not what the policy allowed.
		addrs = slices.DeleteFunc(addrs, func(a netip.Addr) bool { return !isThisMachine(a) })
		if len(addrs) == 0 {
			return g.opts.Upstream.connect(ctx, g.opts.Dial, t)
		}
	}
	conn, err := g.dialFirst(ctx, interleave(addrs), t.port)
	if err != nil {
		return nil, plain(err)
	}
	return conn, nil
}

func isThisMachine(addr netip.Addr) bool { return addr.IsLoopback() || addr.IsUnspecified() }

// interleave alternates address families, starting with the resolver's choice,
// so that a family with no route costs one step (RFC 8305).
func interleave(addrs []netip.Addr) []netip.Addr {
	var first, second, mixed []netip.Addr
	for _, addr := range addrs {
		if addr.Is4() == addrs[0].Is4() {
			first = append(first, addr)
		} else {
			second = append(second, addr)
		}
	}
	for i := range max(len(first), len(second)) {
		for _, family := range [][]netip.Addr{first, second} {
			if i < len(family) && len(mixed) < maxAttempts {
				mixed = append(mixed, family[i])
			}
		}
	}
	return mixed
}

// dialFirst returns the first connection that one of addrs accepts. It starts
// on the next address when an attempt fails or is slow, and leaves no attempt
// running.
func (g *Gate) dialFirst(ctx context.Context, addrs []netip.Addr, port int) (net.Conn, error) {
	type attempt struct {
		conn net.Conn
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	finished := make(chan attempt)
	running := 0
	defer func() {
		cancel()
		for range running {
			if late := <-finished; late.err == nil {
				late.conn.Close()
			}
		}
	}()

	var failure error
	for len(addrs) > 0 || running > 0 {
		var slow <-chan time.Time
		if len(addrs) > 0 {
			addr := netip.AddrPortFrom(addrs[0], uint16(port))
			addrs = addrs[1:]
			running++
			go func() {
				conn, err := g.opts.Dial(ctx, "tcp", addr.String())
				finished <- attempt{conn, err}
			}()
			slow = time.After(g.limits.stagger)
		}
		select {
		case <-slow:
		case a := <-finished:
			running--
			if a.err == nil {
				return a.conn, nil
			}
			// That one family has no route says least about the destination.
			if failure == nil || errors.Is(plain(failure), errUnreachable) {
				failure = a.err
			}
		}
	}
	return nil, failure
}
