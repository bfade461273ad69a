package policy

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func mustNew(t testing.TB, c Config) *Policy {
	t.Helper()
	p, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// codeOf returns the code of a refusal, or "" for nil, and holds it to the contract of Error.
func codeOf(t testing.TB, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Message == "" || strings.ContainsAny(e.Message, "\r\n") {
		t.Fatalf("%#v is not a one-line *Error", err)
	}
	if e.Code == code.NetworkBlocked && !strings.Contains(e.Message, "--") {
		t.Errorf("%q names no flag", e.Message)
	}
	return e.Code
}

func TestAddressClasses(t *testing.T) {
	authorities := []Authority{Public, Local, Sovereign}
	for least, addrs := range []string{
		`8.8.8.8 1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255
		172.15.255.255 172.32.0.0 192.169.0.0 198.20.0.0 223.255.255.255 168.63.129.17 2606:4700::1111 2001:4860::8888
		::ffff:8.8.8.8 ::8.8.8.8 64:ff9b::808:808 2002:808:808::1 2001:0:808:808::f7f7:f7f7`,

		`127.0.0.1 127.255.255.255 ::1 10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.0
		100.127.255.255 100.100.100.100 fc00::1 fd12:3456::1
		::ffff:127.0.0.1 ::ffff:0:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:c0a8:101::1
		2001:0:808:808::80ff:fffe 2001:0:a00:1::f7f7:f7f7`,

		`0.0.0.0 0.1.2.3 :: ::2 169.254.0.1 169.254.169.254 192.0.0.1 192.0.2.1 192.88.99.1 198.18.0.1 198.51.100.1 203.0.113.1
		224.0.0.1 240.0.0.1 255.255.255.255 fe80::1 fec0::1 ff02::1 100::1 2001:db8::1 2001:2::1 3fff::1 5f00::1 64:ff9b:1::808:808
		100.100.100.200 168.63.129.16 192.0.0.192 fd00:ec2::254 fd00:ec2::23 fd20:ce::254 fd00:c1::a9fe:a9fe fd00:42::42 fd00:a9fe:a9fe::1
		::ffff:169.254.169.254 ::ffff:100.100.100.200 ::169.254.169.254 64:ff9b::a9fe:a9fe 2002:a9fe:a9fe:: 2001:0:808:808::5601:5601`,
	} {
		for text := range strings.FieldsSeq(addrs) {
			addr := netip.MustParseAddr(text)
			for rank, authority := range authorities {
				p := mustNew(t, Config{Authority: authority})
				for how, err := range map[string]error{
					"literal":      p.CheckHost(text, 80),
					"answer":       p.CheckAddr("site.test", 80, addr),
					"zoned answer": p.CheckAddr("site.test", 80, addr.WithZone("eth0")),
				} {
					if (codeOf(t, err) == "") != (rank >= least) {
						t.Errorf("%s as %s under %s: got %v, but it needs %s", text, how, authority, err, authorities[least])
					}
					if err != nil && !strings.Contains(err.Error(), "--authority "+string(authorities[least])) {
						t.Errorf("%s: %q does not name the least authority", text, err)
					}
				}
			}
		}
	}
}

func TestLists(t *testing.T) {
	list := strings.Fields
	for _, c := range []struct {
		name       string
		config     Config
		open, shut string // HOST:PORT, or HOST:PORT=ANSWER
	}{
		{"localhost names", Config{},
			"localhost.example.com:80 notlocalhost:80", "localhost:80 LOCALHOST.:80 a.b.localhost:80 localhost:80=8.8.8.8 127.1:80=8.8.8.8"},
		{"allow a port", Config{Allow: list("127.0.0.1:3000")},
			"127.0.0.1:3000 127.1:3000 [::ffff:7f00:1]:3000 127.0.0.1:3000=127.0.0.1 example.com:80",
			"127.0.0.1:3001 127.0.0.2:3000 localhost:3000 rebound.test:3000=127.0.0.1 [64:ff9b::7f00:1]:3000"},
		{"allow localhost", Config{Allow: list("LocalHost.")},
			"localhost:1 localhost:80=::1", "app.localhost:80 127.0.0.1:80"},
		{"allow a name", Config{Allow: list("*.corp.test")},
			"a.corp.test:80=10.0.0.1 a.b.corp.test:80=fe80::1 a.corp.test:80=198.18.0.1",
			"corp.test:80=10.0.0.1 xcorp.test:80=10.0.0.1 a.corp.test:80=169.254.169.254 a.corp.test:80=fd00:ec2::254"},
		{"allow metadata", Config{Allow: list("meta.test 169.254.169.254")},
			"169.254.169.254:80 meta.test:80=169.254.169.254", "other.test:80=169.254.169.254"},
		{"allow IPv6", Config{Allow: list("::1 [fd00::1]:80 [fd00::2]")},
			"[::1]:9 [fd00:0::1]:80 [fd00::2]:9", "[fd00::1]:81"},
		{"only", Config{Only: list("example.com *.cdn.test:443 127.0.0.1 8.8.8.8")},
			"example.com:80 EXAMPLE.com.:8443 a.cdn.test:443 8.8.8.8:80",
			"www.example.com:80 cdn.test:443 a.cdn.test:80 127.0.0.1:80 example.com:80=10.0.0.1 other.test:80=8.8.8.8"},
		{"only beats allow", Config{Allow: list("10.0.0.1 10.0.0.2"), Only: list("10.0.0.1")},
			"10.0.0.1:80", "10.0.0.2:80"},
		{"deny beats both", Config{Authority: Sovereign, Allow: list("a.test"), Only: list("a.test"), Deny: list("a.test:80")},
			"a.test:81", "a.test:80 A.TEST.:80 %61.test:80"},
		{"deny an international name", Config{Deny: list("Bücher.test")},
			"bucher.test:80", "xn--bcher-kva.test:80 BÜCHER。test:80"},
		{"deny an address", Config{Authority: Sovereign, Deny: list("8.8.8.8 127.0.0.1:22")},
			"8.8.4.4:80 localhost:23",
			"0x8080808:80 dns.test:80=8.8.8.8 dns.test:80=::ffff:8.8.8.8 [64:ff9b::808:808]:80 [2002:808:808::]:80 localhost:22 0.0.0.0:22"},
	} {
		p := mustNew(t, c.config)
		for want, destinations := range map[string]string{"": c.open, code.NetworkBlocked: c.shut} {
			for text := range strings.FieldsSeq(destinations) {
				hostPort, answer, resolved := strings.Cut(text, "=")
				host, digits := splitPort(hostPort)
				port, _ := parsePort(digits)
				err := p.CheckHost(host, port)
				if resolved {
					err = p.CheckAddr(host, port, netip.MustParseAddr(answer))
				}
				if codeOf(t, err) != want {
					t.Errorf("%s: %s gave %v, want code %q", c.name, text, err, want)
				}
			}
		}
	}
}

func TestRefusalsSayWhatWouldOpen(t *testing.T) {
	only := mustNew(t, Config{Only: []string{"a.test"}, Deny: []string{"*.ads.test"}})
	for want, err := range map[string]error{
		"[::1]:80 is blocked: it is a loopback address; to reach it, start with --authority local or --allow [::1]:80": new(Policy).CheckHost("::1", 80),

		"--allow m.test:80 --allow 169.254.169.254:80":      new(Policy).CheckAddr("m.test", 80, netip.MustParseAddr("169.254.169.254")),
		"--only b.test:443":                                 only.CheckHost("b.test", 443),
		"--allow localhost:80, and add --only localhost:80": only.CheckHost("localhost", 80),
		"--deny *.ads.test":                                 only.CheckHost("x.ads.test", 80),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInvalidDestinationsAreRefused(t *testing.T) {
	p := mustNew(t, Config{Authority: Sovereign})
	for i, err := range []error{
		p.CheckHost("", 80), p.CheckHost("a.test", 0), p.CheckHost("a.test", 65536), p.CheckHost("a.test\r\nX: y", 80),
		p.CheckHost("fe80::1%eth0", 80), p.CheckAddr("a.test", 80, netip.Addr{}), p.CheckAddr("", 80, loopback4),
	} {
		if err == nil {
			t.Errorf("case %d passed", i)
		}
	}
}

func TestNew(t *testing.T) {
	if got := mustNew(t, Config{}).Authority(); got != Public {
		t.Errorf("the default authority is %q", got)
	}
	for want, c := range map[string]Config{
		`--authority "all" is unknown`:            {Authority: "all"},
		`--allow "https://a.test": a scheme`:      {Allow: []string{"https://a.test"}},
		`--allow "https://…@a.test/?k=…": a sche`: {Allow: []string{"https://ada:pw@a.test/?k=v"}},
		`--allow "": the host`:                    {Allow: []string{""}},
		`--only "*": * can only`:                  {Only: []string{"*"}},
		`--only "a.*.test": * can only`:           {Only: []string{"a.*.test"}},
		`--only ".a.test": the host`:              {Only: []string{".a.test"}},
		`--only "a.test,b.test": each`:            {Only: []string{"a.test,b.test"}},
		`--deny "10.0.0.0/8": a scheme`:           {Deny: []string{"10.0.0.0/8"}},
		`--deny "*.10.0.0.1": an IP address`:      {Deny: []string{"*.10.0.0.1"}},
		`--deny "a.test:": the port`:              {Deny: []string{"a.test:"}},
		`--deny "a.test:0": the port`:             {Deny: []string{"a.test:0"}},
		`--deny "a.test:70000": the port`:         {Deny: []string{"a.test:70000"}},
	} {
		if _, err := New(c); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzPattern(f *testing.F) {
	for seed := range strings.FieldsSeq("a.test *.a.test:443 [::1]:80 ::ffff:1.2.3.4 0x7f.1:8 Bücher.test * a:b %61.test.") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := parsePattern(text)
		if err != nil {
			return
		}
		if again, err := parsePattern(rule.String()); err != nil || again != rule {
			t.Fatalf("%q prints as %q, which reads as %v, %v", text, rule, again, err)
		}
		host, port := rule.name, max(rule.port, 1)
		if rule.subdomains {
			host = "a." + host
		}
		if mustNew(t, Config{Authority: Sovereign, Allow: []string{text}, Deny: []string{text}}).CheckHost(host, port) == nil {
			t.Fatalf("--deny %q lets %s through", text, host)
		}
		if err := mustNew(t, Config{Allow: []string{text}, Only: []string{text}}).CheckHost(host, port); codeOf(t, err) == code.NetworkBlocked {
			t.Fatalf("--allow and --only %q: %v", text, err)
		}
	})
}
