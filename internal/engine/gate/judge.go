package gate

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// judge is what a Gate and a Checker share: resolving, judging, and the reasons of failures.
type judge struct {
	opts     Options
	limits   limits
	failures failures
}

func newJudge(opts Options, l limits) *judge {
	if opts.Policy == nil {
		opts.Policy = new(policy.Policy)
	}
	if opts.Resolve == nil {
		opts.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	return &judge{opts: opts, limits: l}
}

// Failure returns why the latest attempt to reach host and port failed, or nil
// if it succeeded or is not remembered. Chrome itself reports every failure as
// ERR_SOCKS_CONNECTION_FAILED. The error is a *policy.Error when the gate
// refused, and otherwise a few plain words such as "connection refused". The
// host may have any spelling.
func (j *judge) Failure(host string, port int) error {
	return j.failures.get(newTarget(host, port))
}

// record makes an outcome known, and tells whether it is a refusal.
func (j *judge) record(t target, err error) (refused bool) {
	j.failures.set(t, err)
	_, refused = errors.AsType[*policy.Error](err)
	if refused && j.opts.OnBlocked != nil {
		j.opts.OnBlocked(t.host, t.port, err)
	}
	return refused
}

func (j *judge) checkAddr(t target, addr netip.Addr) error {
	if j.opts.Debugging != nil && j.opts.Debugging(t.host, netip.AddrPortFrom(addr, uint16(t.port))) {
		return blocked("%s is blocked: it is the browser's own debugging port", t)
	}
	return j.opts.Policy.CheckAddr(t.host, t.port, addr)
}

// resolve returns at least one address for host, none of them IPv4-mapped, in a
// slice that the caller owns.
func (j *judge) resolve(ctx context.Context, host string, proxied bool) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr.Unmap()}, nil
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	if proxied {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, j.limits.lookup)
		defer cancel()
	}
	answers, err := j.opts.Resolve(ctx, host)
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
