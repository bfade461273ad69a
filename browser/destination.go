package browser

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// destinationOf is the host and port that a URL of Chrome's connects to.
func destinationOf(address string) (host string, port int) {
	address, _, _ = strings.Cut(address, "#")
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	u, err := url.Parse(scheme + "://" + authority)
	if err != nil {
		return "", 0
	}
	if port, err = strconv.Atoi(u.Port()); err != nil {
		if port = 443; scheme == "http" || scheme == "ws" {
			port = 80
		}
	}
	return u.Hostname(), port
}

// destinationName is a URL's host and port as one text.
func destinationName(address string) string {
	host, port := destinationOf(address)
	return net.JoinHostPort(host, strconv.Itoa(port))
}

func onLoopback(address string) bool {
	host, _ := destinationOf(address)
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback()
	}
	return strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost")
}
