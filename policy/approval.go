package policy

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync"
)

// Approval is a person's consent to one loopback or private destination.
type Approval struct {
	// Host is as [CanonicalHost] gives it.
	Host string `json:"host"`
	Port int    `json:"port"`
	// Addresses are the ones that the person was shown. If Host resolves to another that is not public, that stays shut.
	Addresses []netip.Addr `json:"addresses"`
}

// Destination returns HOST:PORT.
func (a Approval) Destination() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

// approvals are the only part of a Policy that changes.
type approvals struct {
	mu   sync.RWMutex
	list []Approval
}

func (s *approvals) cover(d destination, addr netip.Addr) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.list, func(a Approval) bool {
		return a.Host == d.name && a.Port == d.port && slices.Contains(a.Addresses, addr)
	})
}

// Approve opens a destination from now on. It never opens an address that is neither loopback nor private, nor beats Deny or Only.
func (p *Policy) Approve(a Approval) {
	p.approved.mu.Lock()
	defer p.approved.mu.Unlock()
	p.approved.list = append(p.approved.list, a)
}

// Approved returns the approvals in force.
func (p *Policy) Approved() []Approval {
	p.approved.mu.RLock()
	defer p.approved.mu.RUnlock()
	return slices.Clone(p.approved.list)
}

// ApprovalFor returns what a person would have to approve for a destination to be reached, given all
// the answers for its name, if it needs a lookup. ok is false if it needs no approval, or none would do.
func (p *Policy) ApprovalFor(host string, port int, answers []netip.Addr) (_ Approval, ok bool) {
	d, err := parseDestination(host, port)
	if err != nil {
		return Approval{}, false
	}
	addrs := d.fixedAddrs()
	for _, answer := range answers {
		addrs = append(addrs, answer.WithZone("").Unmap())
	}
	slices.SortFunc(addrs, netip.Addr.Compare)
	addrs = slices.Compact(addrs)
	local := slices.DeleteFunc(slices.Clone(addrs), func(addr netip.Addr) bool { return classify(addr).needs() != Local })
	needed := Approval{d.name, d.port, local}
	with := &Policy{authority: p.authority, allow: p.allow, only: p.only, deny: p.deny}
	with.Approve(needed)
	return needed, p.check(d, addrs...) != nil && with.check(d, addrs...) == nil
}
