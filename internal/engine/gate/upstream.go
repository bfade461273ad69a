package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const maxProxyHeader = 16 << 10

// Upstream is a proxy that the gate passes connections on to. That proxy
// resolves names again, so the address that the gate checked is not pinned.
type Upstream struct {
	scheme string // http, https or socks5
	addr   string
	user   *url.Userinfo
	route  func(*url.URL) (*url.URL, error) // gives nil for what NO_PROXY exempts
	roots  *x509.CertPool                   // nil is the system's
}

// ParseUpstream returns the proxy that flag, the value of --proxy, names, or
// else HTTPS_PROXY or https_proxy; with none of them it returns nil, nil.
// Either way NO_PROXY or no_proxy lists the hosts to reach directly.
//
// The form is [SCHEME://][USER:PASSWORD@]HOST[:PORT], with the scheme http (the
// default), https, socks5 or socks5h. An error never repeats the value.
func ParseUpstream(flag string, getenv func(string) string) (*Upstream, error) {
	source, value := "--proxy", strings.TrimSpace(flag)
	for _, name := range []string{"HTTPS_PROXY", "https_proxy"} {
		if value == "" {
			source, value = name, strings.TrimSpace(getenv(name))
		}
	}
	if value == "" {
		return nil, nil
	}
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	// A path, query or fragment is most likely the rest of an unescaped password.
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(value, "?#") {
		return nil, fmt.Errorf("%s is not a proxy URL: write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with the password percent-encoded", source)
	}
	if u.Scheme == "socks5h" {
		u.Scheme = "socks5"
	}
	usual, ok := map[string]string{"http": "80", "https": "443", "socks5": "1080"}[u.Scheme]
	if !ok {
		return nil, fmt.Errorf("%s has an unsupported scheme: use http://, https:// or socks5://", source)
	}
	port := cmp.Or(u.Port(), usual)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return nil, fmt.Errorf("%s has a port that is not from 1 to 65535", source)
	}
	up := &Upstream{scheme: u.Scheme, addr: net.JoinHostPort(u.Hostname(), port), user: u.User}
	// Only whether there is a route is asked, so a stand-in does for the proxy.
	routes := httpproxy.Config{HTTPSProxy: "http://proxy.invalid", NoProxy: cmp.Or(getenv("NO_PROXY"), getenv("no_proxy"))}
	up.route = routes.ProxyFunc()
	return up, nil
}

// String returns the proxy's URL without credentials, or "" for nil.
func (u *Upstream) String() string {
	if u == nil {
		return ""
	}
	return u.scheme + "://" + u.addr
}

// covers reports whether there is a proxy and NO_PROXY does not exempt t.
func (u *Upstream) covers(t target) bool {
	if u == nil {
		return false
	}
	via, _ := u.route(&url.URL{Scheme: "https", Host: t.String()})
	return via != nil
}

// connect opens a tunnel to t. The proxy's own address is the operator's
// choice, so the policy does not judge it.
func (u *Upstream) connect(ctx context.Context, dial func(context.Context, string, string) (net.Conn, error), t target) (net.Conn, error) {
	conn, err := dial(ctx, "tcp", u.addr)
	if err != nil {
		return nil, fmt.Errorf("the upstream proxy cannot be reached: %w", plain(err))
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	tunnel, err := u.handshake(conn, t)
	if !stop() {
		err = errors.New("the upstream proxy did not answer in time")
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return tunnel, nil
}

func (u *Upstream) handshake(conn net.Conn, t target) (net.Conn, error) {
	switch u.scheme {
	case "socks5":
		return conn, u.askSOCKS(conn, t)
	case "https":
		name, _, _ := net.SplitHostPort(u.addr)
		secure := tls.Client(conn, &tls.Config{ServerName: name, RootCAs: u.roots})
		if err := secure.Handshake(); err != nil {
			return nil, fmt.Errorf("TLS with the upstream proxy failed: %w", plain(err))
		}
		conn = secure
	}
	return conn, u.askHTTP(conn, t)
}

func (u *Upstream) askSOCKS(conn net.Conn, t target) error {
	var auth *proxy.Auth
	if u.user != nil {
		password, _ := u.user.Password()
		auth = &proxy.Auth{User: u.user.Username(), Password: password}
	}
	dialer, err := proxy.SOCKS5("tcp", u.addr, auth, opened{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", t.String())
	}
	if err != nil {
		// The package calls every refusal "unknown error", followed by its known meaning.
		return fmt.Errorf("the upstream proxy failed: %s", strings.TrimPrefix(plain(err).Error(), "unknown error "))
	}
	return nil
}

// opened is a proxy.Dialer that hands over a connection that is already open.
type opened struct{ conn net.Conn }

func (o opened) Dial(_, _ string) (net.Conn, error) { return o.conn, nil }

func (u *Upstream) askHTTP(conn net.Conn, t target) error {
	request := fmt.Sprintf("CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n", t)
	if u.user != nil {
		password, _ := u.user.Password()
		request += "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(u.user.Username()+":"+password)) + "\r\n"
	}
	_, err := io.WriteString(conn, request+"\r\n")

	// Byte by byte, because what follows the header belongs to the tunnel.
	var header []byte
	b := make([]byte, 1)
	for err == nil && !bytes.HasSuffix(header, []byte("\n\r\n")) && !bytes.HasSuffix(header, []byte("\n\n")) {
		if len(header) == maxProxyHeader {
			return errors.New("the upstream proxy's answer is too long")
		}
		_, err = io.ReadFull(conn, b)
		header = append(header, b[0])
	}
	if err != nil {
		return fmt.Errorf("the upstream proxy failed: %w", plain(err))
	}
	var minor, status int
	if _, err := fmt.Sscanf(string(header), "HTTP/1.%d %3d", &minor, &status); err != nil {
		return errors.New("the upstream proxy does not speak HTTP")
	}
	if status/100 != 2 {
		return fmt.Errorf("the upstream proxy answered %d", status)
	}
	return nil
}
