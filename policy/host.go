package policy

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/percent"
)

const (
	maxNameLength = 253
	// maxSpelling bounds the input of Punycode, which is quadratic.
	maxSpelling = 4096
)

// A host is a canonical name or IP address.
type host struct {
	name string     // as Chrome writes it, less brackets and trailing dot
	addr netip.Addr // valid when name is an IP address; never IPv4-mapped
}

// A destination is a host and a port.
type destination struct {
	host
	port int
}

func (d destination) String() string { return net.JoinHostPort(d.name, strconv.Itoa(d.port)) }

// at returns the destination with the same port at addr.
func (d destination) at(addr netip.Addr) destination { return destination{addrHost(addr), d.port} }

// CanonicalHost returns the one spelling of host by which it is judged: a
// lower-case ASCII name with no trailing dot, a dotted IPv4 address, or an IPv6
// address with no brackets. It reads hosts as Chrome does (127.1, 0x7f000001,
// percent-encoding, international names), and IPv6 with or without brackets.
// Unlike Chrome it refuses names that DNS cannot hold: those with an empty
// label, with punctuation other than - and _, or over 253 characters.
func CanonicalHost(host string) (string, error) {
	h, err := parseHost(host)
	return h.name, err
}

func parseDestination(host string, port int) (destination, error) {
	if port < 1 || port > 65535 {
		return destination{}, badPort()
	}
	h, err := parseHost(host)
	return destination{h, port}, err
}

func parseHost(s string) (host, error) {
	if strings.ContainsAny(s, ":[") {
		if len(s) > 1 && s[0] == '[' && s[len(s)-1] == ']' {
			s = s[1 : len(s)-1]
		}
		addr, err := netip.ParseAddr(s)
		if err != nil || !addr.Is6() || addr.Zone() != "" {
			return host{}, badHost()
		}
		return addrHost(addr), nil
	}
	name, ok := asciiName(s)
	if !ok {
		return host{}, badHost()
	}
	labels := strings.Split(name, ".")
	if !isNumber(labels[len(labels)-1]) {
		return host{name: name}, nil
	}
	addr, ok := parseIPv4(labels)
	if !ok {
		return host{}, badHost()
	}
	return addrHost(addr), nil
}

// Neither error repeats its input: in a mistyped URL that may be a password.

func badHost() error {
	return refuse(code.InvalidURL, "the host is not a valid name or IP address; write it like example.com, 127.0.0.1 or [::1]")
}

func badPort() error {
	return refuse(code.InvalidURL, "the port is not a number from 1 to 65535")
}

func addrHost(addr netip.Addr) host {
	if addr.Is4In6() {
		// Go writes the last 32 bits dotted, Chrome in hexadecimal.
		b := addr.As4()
		return host{fmt.Sprintf("::ffff:%x:%x", int(b[0])<<8|int(b[1]), int(b[2])<<8|int(b[3])), addr.Unmap()}
	}
	return host{addr.String(), addr}
}

// fixedAddrs returns the addresses that h stands for without DNS, if any.
func (h host) fixedAddrs() []netip.Addr {
	switch {
	case h.addr.IsValid():
		return []netip.Addr{h.addr}
	case h.name == "localhost", strings.HasSuffix(h.name, ".localhost"):
		return []netip.Addr{loopback4, netip.IPv6Loopback()}
	}
	return nil
}

// asciiName is the URL Standard's "domain to ASCII", held to what DNS can carry.
func asciiName(s string) (string, bool) {
	if len(s) > maxSpelling {
		return "", false
	}
	s = percent.Decode(s)
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		profile := idna.New(idna.MapForLookup(), idna.BidiRule(), idna.Transitional(false),
			idna.StrictDomainName(false), idna.CheckHyphens(false))
		ascii, err := profile.ToASCII(s)
		if err != nil || !utf8.ValidString(s) {
			return "", false
		}
		s = ascii
	}
	s = strings.TrimSuffix(strings.ToLower(s), ".")
	for label := range strings.SplitSeq(s, ".") {
		if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return "", false
		}
	}
	return s, len(s) <= maxNameLength
}

// isNumber reports whether a last label makes its host an IPv4 address, valid or not.
func isNumber(label string) bool {
	if hex, ok := strings.CutPrefix(label, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return allDigits(label)
}

// parseIPv4 reads one to four decimal, octal or hexadecimal numbers, the last
// of which fills all the bytes that are left.
func parseIPv4(labels []string) (netip.Addr, bool) {
	if len(labels) > 4 {
		return netip.Addr{}, false
	}
	var ip uint64
	for i, label := range labels {
		base, bits := 10, 8
		if hex, ok := strings.CutPrefix(label, "0x"); ok {
			base, label = 16, "0"+hex
		} else if label[0] == '0' {
			base = 8
		}
		if i == len(labels)-1 {
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(label, base, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		ip = ip<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}

// splitPort cuts HOST[:PORT] at the first colon that is outside brackets.
func splitPort(s string) (host, port string) {
	from := 0
	if strings.HasPrefix(s, "[") {
		if from = strings.IndexByte(s, ']'); from < 0 {
			return s, ""
		}
	}
	if i := strings.IndexByte(s[from:], ':'); i >= 0 {
		return s[:from+i], s[from+i+1:]
	}
	return s, ""
}

func parsePort(s string) (int, error) {
	n, err := strconv.ParseUint(s, 10, 16)
	if err != nil || n == 0 {
		return 0, badPort()
	}
	return int(n), nil
}

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
