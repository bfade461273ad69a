package policy

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

const (
	jwt    = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ.c2ln"
	base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

func randomText(r *rand.Rand, alphabet string, n int) string {
	letters := []rune(alphabet)
	out := make([]rune, n)
	for i := range out {
		out[i] = letters[r.IntN(len(letters))]
	}
	return string(out)
}

var redactedURLs = map[string]string{
	"":                                      "",
	"about:blank":                           "about:blank",
	"https://a.test/@ada/x#top":             "https://a.test/@ada/x#top",
	"https://a.test/p?a=1&b=&c&d=x=y;e=2":   "https://a.test/p?a=…&b=&c&d=…",
	"https://a.test/#access_token=x&t=1":    "https://a.test/#access_token=…&t=…",
	"https://a.test/?a=1#/route?b=2":        "https://a.test/?a=…#/route?b=…",
	"https://a.test/#/a/b=x/y?c=2":          "https://a.test/#/a/b=…",
	"https://a.test/?" + jwt:                "https://a.test/?…",
	"https://a.test/#" + jwt:                "https://a.test/#…",
	"https://a.test/?https://u:p@b.test":    "https://a.test/?…",
	"https://a.test/?token%3Dabc":           "https://a.test/?…",
	"https://ada:p@ss@a.test:8/x":           "https://…@a.test:8/x",
	"https://ada:p/s?s@a.test/x":            "https://…",
	`HTTP:\\ada:pw@a.test`:                  `HTTP:\\…@a.test`,
	"postgres://ada:pw@db/x":                "postgres://…@db/x",
	"view-source:https://ada:pw@a.test?a=1": "view-source:https://…@a.test?a=…",
	"ada:pw@a.test/?a=1":                    "…@a.test/?a=…",
	"//ada:pw@a.test":                       "//…@a.test",
	"/p?a=%zz&%=1":                          "/p?a=…&%=…",
	"http://[::1?a=1":                       "http://[::1?a=…",
	"mailto:ada@a.test?body=hi":             "mailto:ada@a.test?body=…",
	"data:image/png;base64,AAAA":            "data:image/png;base64,…",
	" DATA:,secret":                         "DATA:,…", //nolint:gocritic // the space is the case
	"data:" + strings.Repeat("a", 99):       "data:" + strings.Repeat("a", 43) + "…",
}

func TestRedactURL(t *testing.T) {
	for raw, want := range redactedURLs {
		if got := RedactURL(raw); got != want {
			t.Errorf("RedactURL(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestRedactLink(t *testing.T) {
	for pair := range strings.FieldsSeq(`id=42 q=red+shoes keyword=go author=ada zipcode=12345 zip_code=12345 countryCode=de sortKey=name
		monkey=1 design=flat passenger=2 side=left v=dQw4w9WgXcQ email=ada@a.test utm_campaign=spring-sale-2026-q1-emea-v2-final
		title=ThisIsALongCamelCaseArticleTitle id=123e4567-e89b-12d3-a456-426614174000 n=12345678901234567890123456789012345
		next=%2Fdocs%2Fgetting-started%3Fpage%3D2 u=https://b.test/@ada?page=2 q=token filter%5Bname%5D=x token=`) {
		if link := "https://a.test/p?" + pair + "#part-2"; RedactLink(link) != link {
			t.Errorf("%s became %s", link, RedactLink(link))
		}
	}
	for pair := range strings.FieldsSeq(`token=x access_token=x accessToken=x accesstoken=x APIKey=x api-key=x apikey=x key=x client_secret=x sig=x
		X-Amz-Signature=x X-Amz-Credential=x password=x password2=x user%5Bpassword%5D=x %74oken=x session=x PHPSESSID=x code=x auth=x amp;token=x
		x=` + jwt + ` x=d41d8cd98f00b204e9800998ecf8427e x=q7Zp2LmX9vKd4RtB8nWc3YhF a=1;token=x
		next=%2Fcb%3Fcode%3Dx next=https://b.test/?token=x next=https%3A%2F%2Fada%3Apw%40b.test next=%2Fa%3Fto%3D%252Fb%253Fsig%253Dx`) {
		key, _, _ := strings.Cut(pair, "=")
		for _, front := range []string{"https://a.test/?id=1&", "https://a.test/#", "https://a.test/#/route?"} {
			if got, want := RedactLink(front+pair+"&page=2"), front+key+"=…&page=2"; got != want {
				t.Errorf("%s: got %s, want %s", pair, got, want)
			}
		}
	}
}

func TestRedactText(t *testing.T) {
	for text, want := range map[string]string{
		"a?b=c, :// and ftp://a.test/?k=v":                "a?b=c, :// and ftp://a.test/?k=v",
		"See https://a.test/?k=v.":                        "See https://a.test/?k=….",
		"(HTTP://a.test/A_(b)?k=v), wss://u:p@b.test!":    "(HTTP://a.test/A_(b)?k=…), wss://…@b.test!",
		"[https://a.test/?k=v](https://b.test/?k=v) next": "[https://a.test/?k=…](https://b.test/?k=…) next",
		"[e4 http://[::1]/?k[]=v] next":                   "[e4 http://[::1]/?k[]=…] next",
		`<a href="https://a.test/?k=v&amp;l=w">x</a>`:     `<a href="https://a.test/?k=…&amp;l=…">x</a>`,
		"f('https://a.test/?k=v','b')":                    "f('https://a.test/?k=…','b')",
		"https://a.test/?q=it's:)&k=v end":                "https://a.test/?q=…&k=… end",
		"https://a.test/web/https://u:p@b.test/?k=v":      "https://a.test/web/https://…@b.test/?k=…",
		"https://a.test/?to=https://b.test/x\nhttps://":   "https://a.test/?to=…\nhttps://",
		"见https://a.test/?k=值。好":                          "见https://a.test/?k=…。好",
	} {
		if got := RedactText(text, RedactURL); got != want {
			t.Errorf("RedactText(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPlantedValuesNeverShow(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 5000 {
		core := randomText(r, base62, 8)
		value := url.QueryEscape(randomText(r, "a1 &=?#/%é", r.IntN(4))) + core
		pair := pick("", "a=1&", "a&", "a=%zz&", "a=(b&") + pick("token", "api_key", "X-Sig") + "=" + value + pick("", "&z=1", "#top")
		link := fmt.Sprintf(pick("%sa.test/p?%s", "%sa.test#%s", "%s[::1]:8/#/r?%s", "%sa.test?b=2#%s"),
			pick("http://", "wss://", "https://"+core+"@", "HTTPS://ada:"+value+"@"), pair)
		text := pick("", "See ", "(", `"`, "[x](", "'") + link + pick("", ".", ")", `" ok`, "\nnext")
		for _, redact := range []func(string) string{RedactURL, RedactLink} {
			_, bare, _ := strings.Cut(link, "://")
			inText := RedactText(text, redact)
			if got := redact(link) + " " + redact(bare) + " " + inText; strings.Contains(got, core) {
				t.Fatalf("%q shows in %q", core, got)
			}
			if again := RedactText(inText, redact); again != inText {
				t.Fatalf("%q became %q", inText, again)
			}
		}
	}
}

func TestRandomTokensAreRecognised(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, alphabet := range []string{base62, base62 + "-_", base62 + "+/", "0123456789abcdef", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"} {
		missed := 0
		for range 2000 {
			if !secretValue(randomText(r, alphabet, 32)) {
				missed++
			}
		}
		if missed > 20 {
			t.Errorf("missed %d of 2000 tokens over %s", missed, alphabet)
		}
	}
}

func TestPlainTextCostsNoAllocation(t *testing.T) {
	var none Secrets
	if n := testing.AllocsPerRun(10, func() { none.Scrub(RedactText("An ordinary line: 50% & more.", RedactURL)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzRedact(f *testing.F) {
	for raw := range redactedURLs {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		for _, redact := range []func(string) string{RedactURL, RedactLink} {
			if once := redact(raw); redact(once) != once {
				t.Fatalf("%q became %q, then %q", raw, once, redact(once))
			}
		}
		if got := RedactText(raw, strings.Clone); got != raw {
			t.Fatalf("%q became %q with nothing redacted", raw, got)
		}
		RedactText(raw, RedactLink)
	})
}
