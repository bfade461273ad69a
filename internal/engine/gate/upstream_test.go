package gate

import (
	"bufio"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func TestParseUpstream(t *testing.T) {
	for _, c := range []struct {
		flag string
		env  env
		want string
	}{
		{"", env{"HTTP_PROXY": "http://a.test", "NO_PROXY": "*"}, ""},
		{"", env{"https_proxy": "a.test:3128"}, "http://a.test:3128"},
		{"", env{"HTTPS_PROXY": "https://a.test/", "https_proxy": "b.test"}, "https://a.test:443"},
		{"ada:hunter2@b.test", env{"HTTPS_PROXY": "a.test"}, "http://b.test:80"},
		{" SOCKS5H://ada:hunter2@[::1] ", nil, "socks5://[::1]:1080"},
	} {
		u, err := ParseUpstream(c.flag, c.env.get)
		if err != nil || u.String() != c.want || (u == nil) != (c.want == "") {
			t.Errorf("%q with %v: got %v, %v; want %q", c.flag, c.env, u, err, c.want)
		}
	}
	for bad := range strings.FieldsSeq(`ftp://ada:hunter2@a.test hunter2://a.test http://ada:hunter2%@a.test http://ada:1/hunter2@a.test
		http://ada:1#hunter2@a.test http://ada:hunter2 http://ada:hunter2@ http://a.test:0 http://a.test:65536 http://a.test/proxy.pac`) {
		_, fromFlag := ParseUpstream(bad, env{}.get)
		_, fromEnv := ParseUpstream("", env{"https_proxy": bad}.get)
		for source, err := range map[string]error{"--proxy": fromFlag, "https_proxy": fromEnv} {
			if err == nil || !strings.HasPrefix(err.Error(), source) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s %s: got %v", source, bad, err)
			}
		}
	}
}

// connectProxy admits ada. Its tunnel says where it leads, in the same write as
// the header, and then echoes.
func connectProxy(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || r.Header.Get("Proxy-Authorization") != "Basic YWRhOnBAc3M=" {
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	conn, _, _ := http.NewResponseController(w).Hijack()
	defer conn.Close()
	io.WriteString(conn, "HTTP/1.1 200 OK\r\nVia: test\r\n\r\n"+r.Host)
	echo(conn)
}

// socksProxy does the same for site.test:443 alone.
func socksProxy(conn net.Conn) {
	for _, turn := range []struct{ in, yes, no string }{
		{"\x05\x02\x00\x02", "\x05\x02", "\x05\xff"},
		{"\x01\x03ada\x04p@ss", "\x01\x00", "\x01\x01"},
		{"\x05\x01\x00\x03\x09site.test\x01\xbb", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00site.test:443", "\x05\x05\x00\x01\x00\x00\x00\x00\x00\x00"},
	} {
		in := make([]byte, len(turn.in))
		if _, _ = io.ReadFull(conn, in); string(in) != turn.in {
			io.WriteString(conn, turn.no)
			return
		}
		io.WriteString(conn, turn.yes)
	}
	echo(conn)
}

func (w *world) behind(t *testing.T, proxy string, e env, c policy.Config) Options {
	t.Helper()
	opts := w.options(t, c)
	var err error
	if opts.Upstream, err = ParseUpstream(proxy, e.get); err != nil {
		t.Fatal(err)
	}
	return opts
}

func TestChaining(t *testing.T) {
	open := httptest.NewServer(http.HandlerFunc(connectProxy))
	defer open.Close()
	secure := httptest.NewUnstartedServer(http.HandlerFunc(connectProxy))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	roots := x509.NewCertPool()
	roots.AddCert(secure.Certificate())
	w := &world{routes: map[string]string{
		"example.com:80":   open.Listener.Addr().String(),
		"example.com:443":  secure.Listener.Addr().String(),
		"other.test:443":   secure.Listener.Addr().String(),
		"example.com:1080": listen(t, socksProxy),
	}}
	via := func(proxy string) *Gate {
		opts := w.behind(t, proxy, nil, policy.Config{})
		opts.Upstream.roots = roots
		return run(t, opts, patient)
	}

	for _, scheme := range []string{"http", "https", "socks5"} {
		conn := ask(t, via(scheme+"://ada:p%40ss@example.com"), "site.test", 443, replySucceeded)
		io.WriteString(conn, " ping")
		_ = conn.CloseWrite()
		expectRest(t, conn, "site.test:443 ping")
	}
	for proxy, want := range map[string]string{
		"http://ada:nope@example.com":     "the upstream proxy answered 407",
		"https://example.com":             "the upstream proxy answered 407",
		"https://other.test":              "TLS with the upstream proxy failed",
		"socks5://ada:nope@example.com":   "authentication failed",
		"socks5://ada:p%40ss@example.com": "the upstream proxy failed: connection refused",
		"http://example.com:1":            "the upstream proxy cannot be reached: connection refused",
	} {
		g := via(proxy)
		ask(t, g, "site.test", 444, replyUnreachable)
		expectFailure(t, g, "site.test", 444, want)
	}
}

func TestBrokenProxies(t *testing.T) {
	for answer, want := range map[string]string{
		"":                                  "connection closed",
		"SSH-2.0\r\n\r\n":                   "does not speak HTTP",
		"HTTP/1.0 502 Bad Gateway\n\n":      "answered 502",
		strings.Repeat("x", maxProxyHeader): "too long",
	} {
		w := &world{routes: map[string]string{"proxy.test:80": listen(t, func(conn net.Conn) {
			_, _ = http.ReadRequest(bufio.NewReader(conn))
			io.WriteString(conn, answer)
		})}}
		g := run(t, w.behind(t, "proxy.test", nil, local), patient)
		ask(t, g, "site.test", 443, replyUnreachable)
		expectFailure(t, g, "site.test", 443, want)
	}

	w := &world{routes: map[string]string{"proxy.test:80": listen(t, func(conn net.Conn) { io.Copy(io.Discard, conn) })}}
	hasty := patient
	hasty.connect = time.Millisecond
	g := run(t, w.behind(t, "proxy.test", nil, local), hasty)
	ask(t, g, "site.test", 443, replyUnreachable)
	expectFailure(t, g, "site.test", 443, "did not answer in time")
}

func TestRoutingWithAnUpstream(t *testing.T) {
	hasty := patient
	hasty.lookup = time.Millisecond
	for host, want := range map[string]string{
		"site.test":       "proxy.test:80",
		"unknown.test":    "proxy.test:80",
		"slow.test":       "proxy.test:80",
		"8.8.8.8":         "proxy.test:80",
		"2606:4700::1":    "proxy.test:80",
		"a.direct.test":   "8.8.4.4:80",
		"9.9.9.9":         "9.9.9.9:80",
		"127.0.0.1":       "127.0.0.1:80",
		"app.localhost":   "127.0.0.1:80 [::1]:80",
		"dev.test":        "127.0.0.1:80",
		"inner.test":      "",
		"169.254.169.254": "",
	} {
		w := &world{names: map[string]string{
			"site.test": "8.8.8.8", "slow.test": blackHole, "a.direct.test": "8.8.4.4", "dev.test": "127.0.0.1", "inner.test": "10.0.0.1",
		}}
		config := policy.Config{Allow: []string{"127.0.0.1", "*.localhost", "dev.test"}}
		g := run(t, w.behind(t, "proxy.test", env{"no_proxy": ".direct.test, 9.9.9.0/24"}, config), hasty)
		reply := byte(replyUnreachable)
		if want == "" {
			reply = replyNotAllowed
		}
		ask(t, g, host, 80, reply)
		w.expect(t, &w.dials, strings.Fields(want)...)
	}
}
