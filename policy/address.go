package policy

import (
	"net/netip"
	"slices"

	"code.dny.dev/ssrf"
)

// A class is a kind of address. A later class is never easier to reach.
type class int

const (
	global class = iota
	loopback
	private
	special
	metadata
)

func (c class) needs() Authority {
	return [...]Authority{global: Public, loopback: Local, private: Local, special: Sovereign, metadata: Sovereign}[c]
}

func (c class) String() string {
	return [...]string{
		global:   "a public address",
		loopback: "a loopback address",
		private:  "a private address",
		special:  "a special-purpose address",
		metadata: "a link-local or cloud metadata address",
	}[c]
}

var (
	loopback4 = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	shared    = netip.MustParsePrefix("100.64.0.0/10")

	// Several of these lie inside ranges that are otherwise local or public.
	metadataRanges = []netip.Prefix{
		netip.MustParsePrefix("169.254.0.0/16"),         // most clouds, at various addresses
		netip.MustParsePrefix("100.100.100.200/32"),     // Alibaba
		netip.MustParsePrefix("168.63.129.16/32"),       // Azure WireServer
		netip.MustParsePrefix("192.0.0.192/32"),         // Oracle Classic
		netip.MustParsePrefix("fd00:ec2::/32"),          // AWS
		netip.MustParsePrefix("fd20:ce::254/128"),       // Google
		netip.MustParsePrefix("fd00:c1::a9fe:a9fe/128"), // Oracle
		netip.MustParsePrefix("fd00:42::42/128"),        // Scaleway
		netip.MustParsePrefix("fd00:a9fe:a9fe::1/128"),  // Akamai
		netip.MustParsePrefix("fe80::a9fe:a9fe/128"),    // OpenStack
	}

	// These end in an IPv4 address.
	suffixRanges = []netip.Prefix{
		netip.MustParsePrefix("::ffff:0:0/96"),   // mapped
		netip.MustParsePrefix("::ffff:0:0:0/96"), // translated
		netip.MustParsePrefix("::/96"),           // compatible
		ssrf.IPv6NAT64Prefix,
	}
	sixToFour = netip.MustParsePrefix("2002::/16")
	teredo    = netip.MustParsePrefix("2001::/32")
)

// classify returns the class of addr, which must have no zone. An address that
// embeds IPv4 addresses has the class of the worst of them.
func classify(addr netip.Addr) class {
	if inner := embedded(addr); inner != nil {
		worst := global
		for _, a := range inner {
			worst = max(worst, classify(a))
		}
		return worst
	}
	switch {
	case within(metadataRanges, addr):
		return metadata
	case addr.IsLoopback():
		return loopback
	case addr.IsPrivate(), shared.Contains(addr):
		return private
	case within(ssrf.IPv4DeniedPrefixes, addr), within(ssrf.IPv6DeniedPrefixes, addr),
		addr.Is6() && !ssrf.IPv6GlobalUnicast.Contains(addr):
		return special
	}
	return global
}

// embedded returns the IPv4 addresses that packets for addr would be sent to.
func embedded(addr netip.Addr) []netip.Addr {
	b := addr.As16()
	at := func(i int) netip.Addr { return netip.AddrFrom4([4]byte(b[i:])) }
	switch {
	case addr == netip.IPv6Unspecified(), addr == netip.IPv6Loopback():
		return nil
	case within(suffixRanges, addr):
		return []netip.Addr{at(12)}
	case sixToFour.Contains(addr):
		return []netip.Addr{at(2)}
	case teredo.Contains(addr):
		// The server, then the client, whose bits are inverted.
		return []netip.Addr{at(4), netip.AddrFrom4([4]byte{^b[12], ^b[13], ^b[14], ^b[15]})}
	}
	return nil
}

// aliases returns addr and the other addresses that dialling it may reach.
func aliases(addr netip.Addr) []netip.Addr {
	if addr.IsUnspecified() {
		return []netip.Addr{addr, loopback4, netip.IPv6Loopback()}
	}
	return append(embedded(addr), addr)
}

func within(ranges []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(addr) })
}
