package snapshot

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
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
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Other_Default_Ignorable_Code_Point), r >= 0xe0000:
			return -1
		}
		return r
	}, text)
}

// A reader passes over what it cannot see, so the patterns do too.
const (
	unseen = `[\p{Cf}\p{Mn}]*`
	blank  = `[\s\p{Z}\p{Cf}\p{Mn}\x{2800}]`
)

var (
	refLike     = lazy.Regexp(`\[` + blank + `*e` + unseen + `\d`)
	fenceLike   = lazy.Regexp(`(?i)<((?:` + blank + `|/)*` + spelled("untrusted") + `)`)
	ownLineLike = lazy.Regexp(`^(` + blank + `*)(~(?:` + blank + `|$)|` + spelled("more:") + blank + `*` + spelled("cursor=") + `)`)
)

func spelled(word string) string {
	return strings.Join(strings.Split(word, ""), unseen)
}

// Escape keeps text from passing for a ref or for the fence that marks page
// text as untrusted.
func Escape(text string) string {
	if strings.Contains(text, "[") {
		text = refLike().ReplaceAllString(text, `\$0`)
	}
	if strings.Contains(text, "<") {
		text = fenceLike().ReplaceAllString(text, `<\$1`)
	}
	return text
}

// EscapeLines is Escape for text that starts a line. It also keeps each of its
// lines from passing for a note, or for the line that gives a cursor.
func EscapeLines(text string) string {
	text = Escape(text)
	if !strings.ContainsAny(text, "~=") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = ownLineLike().ReplaceAllString(line, `$1\$2`)
	}
	return strings.Join(lines, "\n")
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
