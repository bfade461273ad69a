package policy

import (
	"net/url"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

var canonicalURLs = map[string]string{
	"example.com":                           "https://example.com",
	" \u00a0example.com/a b?c=D#e\n":        "https://example.com/a b?c=D#e", //nolint:gocritic // the space is the case
	"//example.com/x":                       "https://example.com/x",
	"example.com:8080/x":                    "https://example.com:8080/x",
	"example.com?next=http://b.test/@me":    "https://example.com?next=http://b.test/@me",
	"intranet:8080":                         "https://intranet:8080",
	"localhost:3000":                        "http://localhost:3000",
	"App.LocalHost./":                       "http://app.localhost/",
	"127.1":                                 "http://127.0.0.1",
	"8.8.8.8:443":                           "http://8.8.8.8:443",
	"[::1]:80":                              "http://[::1]",
	"HTTPS://Example.COM.:0443/A/../%7e":    "https://example.com/A/../%7e",
	"http://example.com:/":                  "http://example.com/",
	"http:example.com":                      "http://example.com",
	`http:\\/example.com\a\b?c=\`:           `http://example.com/a/b?c=\`,
	`http://example.com\@127.0.0.1/`:        "http://example.com/@127.0.0.1/",
	"http://example.com#@127.0.0.1":         "http://example.com#@127.0.0.1",
	"ht\ttp://exa\nmple.com/\rx":            "http://example.com/x",
	"http://2130706433/":                    "http://127.0.0.1/",
	"http://0X7F.1/":                        "http://127.0.0.1/",
	"http://0177.0.0.01./":                  "http://127.0.0.1/",
	"http://192.168.257":                    "http://192.168.1.1",
	"http://0x":                             "http://0.0.0.0",
	"http://%31%32%37%2e1":                  "http://127.0.0.1",
	"http://１２７。０。０。１":                      "http://127.0.0.1",
	"http://ⓛocal\u00adhost":                "http://localhost",
	"http://[0:0:0:0:0:FFFF:127.0.0.1]:81/": "http://[::ffff:7f00:1]:81/",
	"Bücher.example":                        "https://xn--bcher-kva.example",
	"http://b%C3%BCcher.example":            "http://xn--bcher-kva.example",
	"faß.de":                                "https://xn--fa-hia.de",
	"r3---sn_a.ü.example":                   "https://r3---sn_a.xn--tda.example",
	"1.2.3.4.example":                       "https://1.2.3.4.example",
}

var refusedURLs = map[string][]string{
	code.SchemeBlocked: {
		"javascript:alert(1)", "javascript:1", " Java\nScript:x", "data:text/html,hunter2", "file:///etc/passwd", "about:blank",
		"view-source:http://a.test/?k=hunter2", "mailto:ada@a.test", "tel:5551234", "chrome://version", "chrome:version",
		"blob:http://a.test/1", "ws://a.test", "ftp://ada:hunter2@a.test", `C:\x.html`,
	},
	code.CredentialsBlocked: {
		"http://ada:hunter2@a.test/", "https://hunter2@a.test", "ada:hunter2@a.test", "//ada:hunter2@a.test", "http://a.test:80@127.0.0.1",
	},
	code.InvalidURL: {
		"", "  ", "http://", "/path", "?k=hunter2", "two words", "http://a.test:0", "http://a.test:65536", "http://a.test:+80", "localhost:x",
		"a.test:x", "http://ada:hunter2/x@a.test", "a.test&k=hunter2", "http://1.2.3.4.5", "http://256.1.1.1", "http://1.2.3.256",
		"http://4294967296", "http://08.1.1.1", "http://a.1", "http://1_0.0.0.1", "http://[::1", "http://[::1]x", "http://::1/", "http://[1.2.3.4]",
		"http://[fe80::1%25eth0]", "http://a..test", "http://localhost..", "http://.", "http://a%2fb", "http://%2561", "http://a%00", "http://%ff",
		"http://a.test／b", "http://a.test/\xff", "http://" + strings.Repeat("a.", 127) + "a", "http://a.test/" + strings.Repeat("x", maxURLLength),
	},
}

func TestCheckURL(t *testing.T) {
	p := mustNew(t, Config{Authority: Sovereign})
	for raw, want := range canonicalURLs {
		if got, err := p.CheckURL(raw); got != want || err != nil {
			t.Errorf("CheckURL(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
	for want, list := range refusedURLs {
		for _, raw := range list {
			if got, err := p.CheckURL(raw); got != "" || codeOf(t, err) != want || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("CheckURL(%.60q) = %.60q, %v; want %s", raw, got, err, want)
			}
		}
	}
}

func TestCheckURLJudgesTheImpliedPort(t *testing.T) {
	p := mustNew(t, Config{Allow: []string{"127.0.0.1:443"}})
	if _, err := p.CheckURL("https://127.1"); err != nil {
		t.Error(err)
	}
	got, err := p.CheckURL("127.1/?k=hunter2")
	if got != "http://127.0.0.1/?k=hunter2" || codeOf(t, err) != code.NetworkBlocked || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzCheckURL(f *testing.F) {
	for raw := range canonicalURLs {
		f.Add(raw)
	}
	for _, list := range refusedURLs {
		f.Add(list[0])
	}
	p := new(Policy)
	f.Fuzz(func(t *testing.T, raw string) {
		got, err := p.CheckURL(raw)
		refused := codeOf(t, err)
		if (got != "") != (refused == "" || refused == code.NetworkBlocked) {
			t.Fatalf("got %q with code %q", got, refused)
		}
		if got == "" || len(got) > maxURLLength {
			return
		}
		if again, err := p.CheckURL(got); again != got || codeOf(t, err) != refused {
			t.Fatalf("%q became %q, %v", got, again, err)
		}
		// Another parser must find the host that was judged.
		end := strings.Index(got, "://") + 3
		authority, _ := cutBefore(got[end:], "/?#")
		u, err := url.Parse(got[:end] + authority)
		if err != nil || u.User != nil {
			t.Fatalf("net/url reads %q as %v, %v", got, u, err)
		}
		if host, _ := CanonicalHost(u.Hostname()); host != u.Hostname() || codeOf(t, p.CheckHost(host, 80)) != refused {
			t.Fatalf("%q has the host %q, which is judged otherwise", got, u.Hostname())
		}
	})
}

func TestOrigin(t *testing.T) {
	for given, want := range map[string]string{
		"Example.COM": "https://example.com", "https://example.com:443/login?next=1": "https://example.com", "localhost:3000": "http://localhost:3000",
		"http://127.1:80/": "http://127.0.0.1", "http://[::1]:81#x": "http://[::1]:81", "bücher.example": "https://xn--bcher-kva.example",
		"*.example.com": "", "ftp://example.com": "", "https://ada:pw@example.com": "", "": "",
	} {
		if got, err := Origin(given); got != want || (err == nil) != (want != "") {
			t.Errorf("Origin(%q) = %q, %v; want %q", given, got, err, want)
		}
	}
}
