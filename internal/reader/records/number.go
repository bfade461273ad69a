package records

import (
	"math/big"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// numberPattern is digits with their marks. A space groups only threes, and only after up to three.
const numberPattern = `(?:\d{1,3}(?: \d{3})+\b(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*(?:[eE][-+]?\d{1,3}\b)?|\B\.\d+)`

// signedPattern is a number with the sign before it, which a currency may follow.
const signedPattern = `(?:\B[-−–]\p{Sc}? ?)?` + numberPattern

var (
	signedNumber = lazy.Regexp(signedPattern)
	// What follows a number and changes its size.
	magnitude = lazy.Regexp(`(?i)^( ?(k|m|b|t|bn|mn|tn|tsd|mio|mrd|mln|mld|cr|crore|lakh|thousand|million|billion|trillion)s?\b| ?[万億亿千¼-¾⅐-⅞]|[/:]\d)`)
)

// readings returns what a number means with a point, and with a comma, as the
// decimal mark: each as JSON writes it, or "" where it cannot be read so.
func readings(written string) (point, comma string) {
	return readWith(written, '.', ','), readWith(written, ',', '.')
}

func readWith(written string, decimal, group rune) string {
	digits := strings.TrimLeftFunc(written, func(r rune) bool { return !unicode.IsDigit(r) && r != '.' })
	sign, exponent := "", ""
	if strings.ContainsAny(written[:len(written)-len(digits)], "-−–") {
		sign = "-"
	}
	if at := strings.IndexAny(digits, "eE"); at >= 0 {
		digits, exponent = digits[:at], digits[at:]
	}
	whole, fraction, hasFraction := strings.Cut(digits, string(decimal))
	groups := strings.Split(strings.Map(func(r rune) rune {
		if r == group || r == '\'' || r == '’' {
			return ' '
		}
		return r
	}, whole), " ")
	if len(groups) > 1 {
		// India groups in twos before the last three.
		inner := groups[1 : len(groups)-1]
		uneven := slices.ContainsFunc(inner, func(g string) bool { return len(g) != len(inner[0]) || len(g) < 2 || len(g) > 3 })
		if uneven || len(groups[0]) < 1 || len(groups[0]) > 3 || groups[0][0] == '0' || len(groups[len(groups)-1]) != 3 {
			return ""
		}
	}
	whole = strings.Join(groups, "")
	if whole+fraction == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return ""
	}
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if hasFraction {
		whole += "." + fraction
	}
	return sign + whole + exponent
}

func sameNumber(a, b string) bool {
	if len(a) > 100 || len(b) > 100 || strings.Contains(a+b, "/") {
		return false
	}
	x, okX := new(big.Rat).SetString(a)
	y, okY := new(big.Rat).SetString(b)
	return okX && okY && x.Cmp(y) == 0
}

// soleNumber returns the number of a text that has just one, with nothing after it that changes its size.
func soleNumber(text string) (written string, ok bool) {
	found := signedNumber().FindAllStringIndex(text, 2)
	if len(found) != 1 || magnitude().MatchString(text[found[0][1]:]) {
		return "", false
	}
	if before, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text[:found[0][0]], func(r rune) bool { return r == ' ' || isCurrency(r) })); strings.ContainsRune("<>≤≥", before) {
		return "", false
	}
	written = text[found[0][0]:found[0][1]]
	if accounting().MatchString(text) {
		return "-" + written, true
	}
	return written, true
}

// accounting is an amount that brackets, or a sign after it, make negative.
var accounting = lazy.Regexp(`^\p{Sc}? ?\(\p{Sc}? ?\d[\d.,' ]*\p{Sc}?\) ?\p{Sc}?$|^\p{Sc}? ?\d[\d.,' ]*[.,]\d\d[-−] ?\p{Sc}?$`)

// parseNumber returns a number as JSON writes it, or "" if it is none. It is not sure of one that mark does not decide.
func parseNumber(written, mark string) (number string, sure bool) {
	switch point, comma := readings(written); {
	case comma == "" || point == comma || (point != "" && mark == "."):
		return point, true
	case point == "" || mark == ",":
		return comma, true
	}
	return "", false
}

// markOfLanguage is the decimal mark of a language tag, or "" if the language has no one custom.
func markOfLanguage(tag string) string {
	tag = strings.ToLower(strings.ReplaceAll(tag, "_", "-"))
	language, region, _ := strings.Cut(tag, "-")
	switch {
	case tag == "en-za" || region == "ch" || region == "li":
		return ""
	case slices.Contains(strings.Fields("en ja zh ko he th hi bn ta te ms fil sw ga cy mt"), language):
		return "."
	case slices.Contains(strings.Fields("de fr it pt nl ru pl cs sk sv da nb nn no fi tr el hu ro bg uk hr sr sl lt lv et id vi ca is"), language), tag == "es-es":
		return ","
	}
	return ""
}
