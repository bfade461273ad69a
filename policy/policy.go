// Package policy decides where a browser may connect, and hides the secrets
// that URLs and page text carry. It is pure: it resolves no name and opens no
// connection.
//
// A destination is judged twice. [Policy.CheckURL] and [Policy.CheckHost] say
// what can be known from its spelling; whoever then resolves the name must put
// every answer to [Policy.CheckAddr] and dial only an address that passed.
package policy

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// Authority says which classes of address may be reached.
type Authority string

// The authorities, each wider than the one before.
const (
	// Public reaches public addresses only.
	Public Authority = "public"
	// Local adds loopback, private, shared (100.64/10) and unique-local addresses.
	Local Authority = "local"
	// Sovereign adds link-local, cloud metadata and all other special-purpose addresses.
	Sovereign Authority = "sovereign"
)

// Config is the operator's choice of destinations. The zero value reaches
// public addresses only.
//
// A pattern is HOST or HOST:PORT, where HOST is a name, an IP address (IPv6 in
// brackets when a port follows), or *.NAME for every subdomain of NAME but not
// NAME itself. Patterns match the canonical host, so localhost, 127.0.0.1 and
// [::1] are three hosts.
type Config struct {
	// Authority is Public when empty.
	Authority Authority
	// Allow opens destinations that Authority would refuse. An allowed address
	// does not open other names that resolve to it, which is how DNS rebinding
	// would get in. An allowed name may resolve to anything except a cloud
	// metadata address (all of 169.254/16 counts) that is not allowed as well.
	Allow []string
	// Only, when not empty, shuts every destination that it does not list. It
	// opens nothing.
	Only []string
	// Deny shuts destinations whatever the other fields say. A denied address
	// also stops the names that resolve to it.
	Deny []string
	// Insecure lists the destinations from which any certificate is accepted. It opens nothing.
	Insecure []string
	// ReadOnly lists the destinations that are sent no write, and Confirm those
	// that are sent one only if a person agrees. In these two, * is every host.
	ReadOnly, Confirm []string
	// Approved are the destinations that a person has opened: see [Policy.Approve].
	Approved []Approval
	// HowToOpen, if set, words the advice in the refusal of a loopback
	// destination, which it is given as HOST:PORT.
	HowToOpen func(destination string) string
}

// Policy judges destinations. Only [Policy.Approve] changes it, and it is safe for concurrent use.
type Policy struct {
	authority                   Authority
	allow, only, deny, insecure patterns
	readOnly, confirm           guarded
	howToOpen                   func(string) string
	approved                    approvals
}

// Error is a refusal. Every error from a Check method is an *Error.
type Error struct {
	// Code is invalid_url, url_scheme_blocked, url_credentials_blocked or
	// network_blocked.
	Code string
	// Message is one line that says what would be accepted. It never holds a
	// query value or a credential.
	Message string
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

func refuse(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// New returns the policy that c describes. An error names the flag that
// corresponds to the faulty field.
func New(c Config) (*Policy, error) {
	if !slices.Contains([]Authority{"", Public, Local, Sovereign}, c.Authority) {
		return nil, fmt.Errorf("--authority %q is unknown: use public, local or sovereign", c.Authority)
	}
	p := &Policy{authority: c.Authority, howToOpen: c.HowToOpen}
	p.approved.list = slices.Clone(c.Approved)
	var err error
	if p.allow, err = parsePatterns("--allow", c.Allow); err != nil {
		return nil, err
	}
	if p.insecure, err = parsePatterns("--insecure", c.Insecure); err != nil {
		return nil, err
	}
	if p.readOnly, err = parseGuarded("--read-only", c.ReadOnly); err != nil {
		return nil, err
	}
	if p.confirm, err = parseGuarded("--confirm", c.Confirm); err != nil {
		return nil, err
	}
	if p.only, err = parsePatterns("--only", c.Only); err != nil {
		return nil, err
	}
	if p.deny, err = parsePatterns("--deny", c.Deny); err != nil {
		return nil, err
	}
	return p, nil
}

// Authority returns the authority in force.
func (p *Policy) Authority() Authority {
	if p.authority == "" {
		return Public
	}
	return p.authority
}

// CheckHost judges all that can be judged without DNS: the deny and only
// lists, IP addresses, and localhost names. The host may have any spelling that
// [CanonicalHost] accepts. For any other name, nil is not the last word: see
// [Policy.CheckAddr].
func (p *Policy) CheckHost(host string, port int) error {
	d, err := parseDestination(host, port)
	if err != nil {
		return err
	}
	return p.check(d, d.fixedAddrs()...)
}

// Insecure tells whether any certificate is accepted from host and port.
func (p *Policy) Insecure(host string, port int) bool {
	d, err := parseDestination(host, port)
	return err == nil && p.insecure.match(d)
}

// CheckAddr judges addr as one resolved answer for host. It includes the
// checks of [Policy.CheckHost].
func (p *Policy) CheckAddr(host string, port int, addr netip.Addr) error {
	d, err := parseDestination(host, port)
	if err != nil {
		return err
	}
	if !addr.IsValid() {
		return refuse(code.NetworkBlocked, "%s is blocked: it resolves to no valid address", d)
	}
	// A prefix contains no address that has a zone.
	return p.check(d, append(d.fixedAddrs(), addr.WithZone("").Unmap())...)
}

// check judges d, given addresses that it is known to stand for.
func (p *Policy) check(d destination, addrs ...netip.Addr) error {
	if rule, ok := p.deny.find(d); ok {
		return refuse(code.NetworkBlocked, "%s is blocked by --deny %s", d, rule)
	}
	for _, addr := range addrs {
		for _, alias := range aliases(addr) {
			if rule, ok := p.deny.find(d.at(alias)); ok {
				return refuse(code.NetworkBlocked, "%s is blocked by --deny %s, the address that it leads to", d, rule)
			}
		}
	}
	unlisted := len(p.only) > 0 && !p.only.match(d)
	for _, addr := range addrs {
		class := classify(addr)
		opening := p.opening(d, addr, class)
		if opening == "" {
			continue
		}
		verb, advice := "resolves to", fmt.Sprintf("start with --authority %s or %s", class.needs(), opening)
		if d.addr.IsValid() {
			verb = "is"
		}
		if unlisted {
			advice += ", and add --only " + d.String()
		} else if p.howToOpen != nil && d.namesLoopback() {
			advice = p.howToOpen(d.String())
		}
		return refuse(code.NetworkBlocked, "%s is blocked: it %s %s; to reach it, %s", d, verb, class, advice)
	}
	if unlisted {
		return refuse(code.NetworkBlocked, "%s is blocked: it is not on the --only list; to reach it, start with --only %s as well", d, d)
	}
	return nil
}

// namesLoopback holds for localhost, the names below it, and its two addresses.
func (d destination) namesLoopback() bool {
	return slices.ContainsFunc(d.fixedAddrs(), func(addr netip.Addr) bool { return addr == loopback4 || addr == netip.IPv6Loopback() })
}

// opening returns the --allow flags that d needs in order to reach addr, or ""
// when it may already.
func (p *Policy) opening(d destination, addr netip.Addr, c class) string {
	if need := c.needs(); need == Public || need == p.authority || p.authority == Sovereign {
		return ""
	}
	flags := "--allow " + d.String()
	allowed := p.allow.match(d) || (c.needs() == Local && p.approved.cover(d, addr))
	// Whoever controls an allowed name's DNS must not get the cloud's credentials with it.
	if c == metadata && !d.addr.IsValid() {
		flags += " --allow " + d.at(addr).String()
		allowed = allowed && p.allow.match(d.at(addr))
	}
	if allowed {
		return ""
	}
	return flags
}
