package gate

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// resolver looks names up for a Gate or a Checker, checks the answers against the policy, and remembers failures.
type resolver struct {
	opts     Options
	limits   limits
	failures failures
}

func newResolver(opts Options, l limits) *resolver {
	if opts.Policy == nil {
		opts.Policy = new(policy.Policy)
	}
	if opts.Resolve == nil {
		opts.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	return &resolver{opts: opts, limits: l}
}

// Failure returns why the latest attempt to reach host and port failed, or nil
// if it succeeded or is not remembered. Chrome itself reports every failure as
// ERR_SOCKS_CONNECTION_FAILED. The error is a *policy.Error when the gate
// refused, and otherwise a few plain words such as "connection refused". The
// host may have any spelling.
func (r *resolver) Failure(host string, port int) error {
	return r.failures.get(newTarget(host, port))
}

// record makes an outcome known, and tells whether it is a refusal.
func (r *resolver) record(t target, err error) (refused bool) {
	r.failures.set(t, err)
	_, refused = errors.AsType[*policy.Error](err)
	if refused && r.opts.OnBlocked != nil {
		r.opts.OnBlocked(t.host, t.port, err)
	}
	return refused
}

// allowedAddrs resolves t, and fails unless every answer may be reached.
// If someone else will resolve the name anyway, a failed lookup gives no address and no error.
func (r *resolver) allowedAddrs(ctx context.Context, t target, resolvedElsewhere bool) ([]netip.Addr, error) {
	addrs, err := r.resolve(ctx, t.host, resolvedElsewhere)
	if err != nil && !resolvedElsewhere {
		return nil, plain(err)
	}
	for _, addr := range addrs {
		if r.opts.Debugging != nil && r.opts.Debugging(t.host, netip.AddrPortFrom(addr, uint16(t.port))) {
			return nil, blocked("%s is blocked: it is the browser's own debugging port", t)
		}
		if r.opts.Dashboard != nil && isThisMachine(addr) && r.opts.Dashboard(t.port) {
			return nil, blocked("%s is blocked: it is the dashboard, which is for a person's own browser", t)
		}
		if err := r.opts.Policy.CheckAddr(t.host, t.port, addr); err != nil {
			return nil, &Refusal{err, addrs}
		}
	}
	return addrs, nil
}

// Refusal is a *policy.Error for what a name resolves to.
type Refusal struct {
	error
	// Answers are all the addresses of that lookup.
	Answers []netip.Addr
}

func (r *Refusal) Unwrap() error { return r.error }

// resolve returns at least one address for host, none of them IPv4-mapped, in a
// slice that the caller owns.
func (r *resolver) resolve(ctx context.Context, host string, proxied bool) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr.Unmap()}, nil
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	if proxied {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.limits.lookup)
		defer cancel()
	}
	answers, err := r.opts.Resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	if len(answers) == 0 {
		return nil, &net.DNSError{IsNotFound: true}
	}
	addrs := make([]netip.Addr, len(answers))
	for i, answer := range answers {
		addrs[i] = answer.Unmap()
	}
	return addrs, nil
}
