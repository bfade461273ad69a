package policy

import (
	"encoding/base64"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestWhatIsLeftOfAKeptValue(t *testing.T) {
	const key = "-----BEGIN KEY-----\nq7Lm2Xv9Rt4Kp8Zw1Hc6Nb3Jd5Fg0YsA\nu2Ee8Ti4Oo\n-----END KEY-----"
	for _, c := range []struct{ why, value, text, want string }{
		{"a line", key, "got q7Lm2Xv9Rt4Kp8Zw1Hc6Nb3Jd5Fg0YsA.", "got •••."},
		{"a short line", key, "got u2Ee8Ti4Oo.", "got •••."},
		{"lines run together", key, "Jd5Fg0YsAu2Ee8Ti4", "•••"},
		{"wrapped anew", key, "(q7Lm2Xv9\r\n> Rt4Kp8Zw\r\n> 1Hc6)", "(•••)"},
		{"the end of a wrapped value", "q7Lm2Xv9Rt4Kp8Zw1Hc6Nb3Jd5Fg0YsA", "5Fg0YsA", "•••"},
		{"a list of codes", "4821-0937\r\n7710\r\n}", "use 4821-0937 or 7710, not 177101 }", "use ••• or •••, not 177101 }"},
		{"a file name", `p:ss/w*rd?`, "for p_ss_w_rd_.txt", "for •••.txt"},
		{"Markdown", "big_red*bus", `a big\_red\*bus, **big**\_red\*bus`, "a •••, **•••"},
		{"CSV", `say "hi", x9`, `1,"say ""hi"", x9"`, `1,"•••"`},
		{"escaped twice", "fish&chips<3x", "fish&amp;chips&lt;3x", "•••"},
		{"cut with a mark", "correct-horse-42", "was corre… (90 characters), …rse-42 now", "was •••… (90 characters), …••• now"},
		{"cut with no mark", "correct-horse-42", strings.Repeat("so ", 20) + "corre", strings.Repeat("so ", 20) + "•••"},
		{"a word is not a value that has more", "password!", "Password or passwords", "Password or passwords"},
		{"nor are digits that stand apart", "123456", "page 1 2 3 4 5 6", "page 1 2 3 4 5 6"},
		{"a host is public", "ada@northwindtraders.example", "https://northwindtraders.example/ for ada@northwindtraders.example", "https://northwindtraders.example/ for •••"},
	} {
		var s Secrets
		s.Keep(c.value)
		if got := s.Scrub(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestAKeptValueIsFoundAnywhereInBase64(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	wrap := regexp.MustCompile(`.{20}`)
	for range 600 {
		value := randomText(r, base62, 5) + randomText(r, base62+"?>~é\n ", r.IntN(40)) + randomText(r, base62, 1)
		var s Secrets
		s.Keep(value)
		before, after := randomText(r, base62, r.IntN(9)), randomText(r, base62, r.IntN(9))
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			for _, text := range []string{value, strings.ReplaceAll(value, "\n", "\r\n")} {
				got := s.Scrub(wrap.ReplaceAllString(encoding.EncodeToString([]byte(before+text+after)), "$0\n"))
				// Only the characters that hold a bit of the text around it may be left.
				if left := strings.Map(foldLetter, got); len(left) > (len(before)+len(after))*4/3+3 || !strings.Contains(got, mask) {
					t.Fatalf("%q between %q and %q gave %q", value, before, after, got)
				}
			}
		}
	}
}

func FuzzKeep(f *testing.F) {
	f.Add("İıſ\xff two\nlines é", "…\xc3 İıſ %C4%B0 two…")
	f.Fuzz(func(t *testing.T, value, text string) {
		var s Secrets
		s.Keep(value)
		if got := s.Scrub(text + "\x00" + value); !s.Empty() && !strings.Contains(got, mask) {
			t.Fatalf("%q shows in %s", value, strconv.Quote(got))
		}
	})
}

func TestRedactPageURLKeepsShortNumbers(t *testing.T) {
	for url, want := range map[string]string{
		"https://a.test/?p=48&q=tea&id=99999#/x?page=2": "https://a.test/?p=48&q=…&id=99999#/x?page=2",
		"https://a.test/?id=123456&n=-1&m=4a":           "https://a.test/?id=…&n=…&m=…",
		"https://a.test/?pin=1234&c%6Fde=48&otp[0]=1":   "https://a.test/?pin=…&c%6Fde=…&otp[0]=…",
	} {
		if got := RedactPageURL(url); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScrubParts(t *testing.T) {
	var s Secrets
	s.Keep("correct-horse-42")
	parts := []*string{new("is cor"), new(""), new("rect-"), new("\n"), new("horse-42, and correct-horse-42"), new(" too")}
	s.ScrubParts(parts)
	for i, want := range []string{"is •••", "", "", "\n", "•••, and •••", " too"} {
		if *parts[i] != want {
			t.Errorf("part %d is %q, want %q", i, *parts[i], want)
		}
	}
}
