package browser

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// holds tells whether a field's content is the text that was typed into it.
func holds(field chrome.Field, content chrome.Content, typed string) bool {
	switch {
	case content.Gone:
		return false
	case content.Value == typed:
		return true
	case field.Type == "password":
		return content.Parts == typed && typed != ""
	case field.Kind == chrome.EditorField:
		return editorHolds(field, content, typed)
	}
	return sameButForFormatting(typed, content.Value) || sameMoment(typed, content.Value) || (content.Parts != "" && sameButForFormatting(typed, content.Parts))
}

// editorHolds allows for indentation and blank lines, and for an editor that draws only the lines near the caret.
func editorHolds(field chrome.Field, content chrome.Content, typed string) bool {
	gap := " "
	if content.Drawn {
		// A line may be wrapped in the middle of a word.
		gap = ""
	}
	got, want := joinWords(content.Value, gap), joinWords(typed, gap)
	windowed := content.Drawn || (field.Type != "textarea" && strings.Count(typed, "\n") > 20)
	return got == want || (windowed && strings.Contains(content.Value, "\n") && got != "" && strings.HasSuffix(want, got))
}

// joinWords puts gap for each run of space, and drops the unseen characters that editors pad lines with.
func joinWords(text, gap string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFC.String(text))
	return strings.Join(strings.Fields(visible), gap)
}

// sameButForFormatting allows for what masks do (case, separators, grouping, a unit, a
// country code), but not for a number that has become another, or a character that is lost.
func sameButForFormatting(typed, got string) bool {
	typed, got = strings.TrimSpace(norm.NFKC.String(typed)), strings.TrimSpace(norm.NFKC.String(got))
	if typed == got {
		return true
	}
	want, wantIsAmount := amountIn(typed)
	have, haveIsAmount := amountIn(got)
	switch {
	case strings.ContainsFunc(typed, unicode.IsLetter):
		// A code or a sentence is no amount, though it may hold one.
	case wantIsAmount && haveIsAmount:
		return want == have && keepsSymbols(typed, got)
	case want.negative || want.fraction != "":
		// A unit such as km/h is more than amountIn knows.
		return strings.HasPrefix(got, typed+" ") && !strings.ContainsAny(got[len(typed):], digits)
	}
	if fold.Letters(got) != fold.Letters(typed) {
		got = withoutCountryCode(got, typed)
	}
	return fold.Letters(got) == fold.Letters(typed) && keepsMarks(typed, got)
}

const digits = "0123456789"

// amount is a number without its formatting. Its parts are text, since a card number has more digits than a float.
type amount struct {
	negative        bool
	whole, fraction string
}

// amountForm is a sign, a unit on either side, and digits that are grouped in threes or not at all.
var amountForm = regexp.MustCompile(`^([-−]?)[^\d.,+(−-]*([-−]?)(\d+|[1-9]\d{0,2}(?:[.,' ]\d{3})+)(?:([.,])(\d*))?[^\d.,_/:)-]*$`)

// amountIn reads a formatted number. A lone separator before three digits is taken to group them.
func amountIn(text string) (amount, bool) {
	parts := amountForm.FindStringSubmatch(text)
	if parts == nil {
		return amount{}, false
	}
	whole, point, fraction := parts[3], parts[4], parts[5]
	if point != "" && strings.Contains(whole, point) {
		return amount{}, false
	}
	if len(fraction) == 3 && len(whole) <= 3 && whole[0] != '0' {
		whole, fraction = whole+fraction, ""
	}
	return amount{negative: parts[1]+parts[2] != "", whole: fold.Letters(whole), fraction: strings.TrimRight(fraction, "0")}, true
}

// keepsSymbols tells whether the signs typed with a number are still there. A currency's may be dropped, but not become another.
func keepsSymbols(typed, got string) bool {
	return !strings.ContainsFunc(typed, func(r rune) bool {
		dropped := unicode.Is(unicode.Sc, r) && !strings.ContainsFunc(got, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
		return !strings.ContainsRune(digits+" .,'-−%", r) && !strings.ContainsRune(got, r) && !dropped
	})
}

var countryCode = regexp.MustCompile(`^\+\d{1,3}`)

// withoutCountryCode takes off the code that a mask has put before a phone number.
func withoutCountryCode(got, typed string) string {
	code := countryCode.FindString(got)
	if extra := len(fold.Letters(got)) - len(fold.Letters(typed)); extra > 0 && extra < len(code) {
		return got[1+extra:]
	}
	return got
}

// keepsMarks tells whether the marks between the letters and digits of typed are in got.
// In a number or a code, separators may come and go; in words, a dropped one is a loss.
func keepsMarks(typed, got string) bool {
	optional := ""
	switch {
	case !strings.ContainsFunc(typed, unicode.IsLetter) && strings.ContainsAny(typed, digits):
		// The same digits cut up in another way are another date or time.
		if have := cutsIn(got, " ./:,-()"); len(have) > 0 && slices.ContainsFunc(cutsIn(typed, "./:,-"), func(cut int) bool { return !slices.Contains(have, cut) }) {
			return false
		}
		optional = " ./:,-()+"
	case strings.ContainsAny(typed, digits) && !strings.Contains(typed, "@"):
		optional = " -"
	}
	for _, r := range fold.Spaces(typed) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(optional, r) {
			continue
		}
		var found bool
		if _, got, found = strings.Cut(got, string(r)); !found {
			return false
		}
	}
	return true
}

// cutsIn lists how many digits stand before each separator that lies between digits.
func cutsIn(text, separators string) (cuts []int) {
	count := 0
	for _, r := range strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if unicode.IsDigit(r) {
			count++
		} else if count > 0 && strings.ContainsRune(separators, r) {
			cuts = append(cuts, count)
		}
	}
	return cuts
}
