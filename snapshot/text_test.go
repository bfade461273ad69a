package snapshot

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

var (
	// asSeen drops what has no shape, and makes all spaces alike.
	asSeen     = strings.NewReplacer("\u200b", "", "\u200d", "", "\ufe0f", "", "\u3164", " ", "\U000e0041", "", "\u00a0", " ", "\u3000", " ", "\t", " ")
	forgery    = regexp.MustCompile(`(^|[^\\])\[ *e0|(?i:< */? *untrusted)`)
	forgedLine = regexp.MustCompile(`(?m)^ *(~( |$)|more: *cursor=)`)
)

func checkNoForgery(t rapid.TB, text string, startsLine bool) {
	t.Helper()
	if seen := asSeen.Replace(text); forgery.MatchString(seen) || (startsLine && forgedLine.MatchString(seen)) {
		t.Fatalf("a forgery in %q", text)
	}
}

func TestClean(t *testing.T) {
	for given, want := range map[string]string{
		"a\tb\nc\r":                         "a\tb\nc",
		"\x1b[2J\x00\x7f\u009b":             "[2J",
		"a\u2028b\u0085c":                   "a b c",
		"pay\u200b\u202e\ufeff\u3164\ue000": "pay",
		"hi\U000e0041\U000e0100":            "hi",
		"bad\xff\xed\xa0\x80":               "bad\ufffd\ufffd\ufffd\ufffd",
		"می\u200cخواهم 👩\u200d💻 ❤\ufe0f":    "می\u200cخواهم 👩\u200d💻 ❤\ufe0f",
	} {
		if got := Clean(given); got != want {
			t.Errorf("Clean(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestCleanLeavesOnlyWhatCanBeShown(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		clean := Clean(rapid.OneOf(hostile, rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "text"))
		hidden := func(r rune) bool {
			return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !strings.ContainsRune("\n\t\u200c\u200d", r)
		}
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, hidden) || Clean(clean) != clean {
			t.Fatalf("left %q", clean)
		}
	})
}

func TestEscapesOnlyAddBackslashesAndLeaveNoForgery(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := Clean(hostile.Draw(t, "text"))
		checkNoForgery(t, Escape(text), false)
		checkNoForgery(t, EscapeLines(text), true)
		checkNoForgery(t, Quote(text), true)
		if strings.ReplaceAll(EscapeLines(text), `\`, "") != strings.ReplaceAll(text, `\`, "") {
			t.Fatalf("%q became %q", text, EscapeLines(text))
		}
		// Without the escapes of its own, a quotation is one Go string that ends where it should.
		plain := strings.NewReplacer(`\\`, `\\`, `<\n`, `<\n`, `\[`, "[").Replace(Quote(strings.ReplaceAll(text, "<", "")))
		if _, err := strconv.Unquote(plain); err != nil {
			t.Fatalf("%s is not one quotation", plain)
		}
	})
}

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	for _, text := range []string{"a[0] [edit] [e] [E0308]", "<div> a < b", "~/bin\n~~gone~~", "about ~ 5", "https://a.test/?cursor=5", "untrusted input"} {
		if got := EscapeLines(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestShorten(t *testing.T) {
	for limit, want := range map[int]string{1: "…", 3: "日本…", 4: "日本語😀"} {
		if got := Shorten("日本語😀", limit); got != want {
			t.Errorf("at %d got %q", limit, got)
		}
	}
}
