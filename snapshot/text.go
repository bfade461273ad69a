package snapshot

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean returns text as valid Unicode without control, invisible or tag
// characters. Line breaks and tabs stay.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || (r >= ' ' && r < 0x7f):
			return r
		case r == '\u2028' || r == '\u2029' || r == '\u0085':
			return ' '
		case r == '\u200c' || r == '\u200d': // these shape Persian words and emoji
			return r
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co), r >= 0xe0000:
			return -1
		}
		return r
	}, text)
}

var (
	refLike   = regexp.MustCompile(`\[[\s\x{200c}\x{200d}]*e[\x{200c}\x{200d}]*\d`)
	fenceLike = regexp.MustCompile(`(?i)<([\s\x{200c}\x{200d}]*/?[\s\x{200c}\x{200d}]*untrusted)`)
)

// Escape keeps text from passing for a ref or for the fence that marks page
// text as untrusted.
func Escape(text string) string {
	if strings.Contains(text, "[") {
		text = refLike.ReplaceAllString(text, `\$0`)
	}
	if strings.Contains(text, "<") {
		text = fenceLike.ReplaceAllString(text, `<\$1`)
	}
	return text
}

var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", " ")

// Quote returns text in double quotes on one line, clean and escaped.
func Quote(text string) string {
	return `"` + Escape(quoted.Replace(Clean(text))) + `"`
}

// Shorten cuts text to at most limit characters, marking the cut.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return text[:offsetOf(text, limit-1)] + "…"
}

// offsetOf is the byte offset of text's nth character.
func offsetOf(text string, n int) int {
	for offset := range text {
		if n <= 0 {
			return offset
		}
		n--
	}
	return len(text)
}
