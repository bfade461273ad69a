// Package fold reduces texts to the form in which they are compared. Each function drops more than the last.
package fold

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Spaces puts a text on one line, with single spaces.
func Spaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// Name drops case, Unicode form, invisible characters and the style of quotes and dashes. Guillemets stay, as they serve as arrows too.
func Name(text string) string {
	return Spaces(strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII && r != '`':
			// Most text needs none of the tables.
		case strings.ContainsRune("‘’‚‛`′", r):
			return '\''
		case strings.ContainsRune("“”„‟″", r):
			return '"'
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case unicode.In(r, unicode.Cf, unicode.Co, unicode.Variation_Selector):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text)))
}

// Search drops accents too, which people leave out of a query.
func Search(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r < 0x370 {
			return -1
		}
		return r
	}, norm.NFKD.String(Name(text)))
}

// Letters keeps only letters and digits, in lower case.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// Words splits a text, folded for a search, at all but letters and numbers.
func Words(text string) []string {
	return strings.FieldsFunc(Search(text), func(r rune) bool { return !InWord(r) })
}

// InWord tells whether r is a letter, a number or a mark.
func InWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// Ref reads a ref as models write it (e5, @e5, [e5], ref=e5), and tells whether text is one.
func Ref(text string) (string, bool) {
	ref := strings.ToLower(strings.Trim(text, "@#[] "))
	ref = strings.TrimPrefix(ref, "ref=")
	digits, ok := strings.CutPrefix(ref, "e")
	return ref, ok && digits != "" && len(digits) < 16 && strings.Trim(digits, "0123456789") == ""
}
