package browser

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/internal/chrome"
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
	return sameButForFormatting(typed, content.Value) || (content.Parts != "" && sameButForFormatting(typed, content.Parts))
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

var (
	// amount is a number as a mask shows it, with a unit on either side.
	amount      = regexp.MustCompile(`^[^\d.,-]*(-?)[^\d.,]*(\d[\d.,' \x{a0}\x{202f}]*\d|\d)[^\d]*$`)
	plainNumber = regexp.MustCompile(`^-?\d+([.,]\d+)?$`)
	countryCode = regexp.MustCompile(`^\+\d{1,3}`)
)

// sameButForFormatting allows for what masks do (case, separators, grouping,
// a unit, a country code), but not for a number that has become another.
func sameButForFormatting(typed, got string) bool {
	typed, got = strings.TrimSpace(typed), strings.TrimSpace(got)
	if plainNumber.MatchString(typed) {
		want, _ := strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64)
		value, fraction, isAmount := amountIn(got)
		if isAmount && value == want && (fraction || len(alphanumerics(got)) >= len(alphanumerics(typed))) {
			return true
		}
		if fraction || strings.ContainsAny(typed, "-.,") {
			return false
		}
	}
	want := alphanumerics(typed)
	if want == "" {
		// A mask that was cleared may keep its frame.
		return typed == got || (typed == "" && alphanumerics(countryCode.ReplaceAllString(got, "")) == "")
	}
	if alphanumerics(got) != want && alphanumerics(countryCode.ReplaceAllString(got, "")) != want {
		return false
	}
	// Among digits a separator is formatting. Elsewhere a mark that was dropped (as from an e-mail address) is a loss.
	if strings.IndexFunc(typed, unicode.IsLetter) < 0 {
		return true
	}
	return !strings.ContainsFunc(typed, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ' ' && r != '-' && !strings.ContainsRune(got, r)
	})
}

// amountIn reads a formatted number. A last separator that no three digits follow marks a fraction.
func amountIn(text string) (value float64, fraction, ok bool) {
	parts := amount.FindStringSubmatch(text)
	if parts == nil {
		return 0, false, false
	}
	whole, decimals := parts[2], ""
	if cut := strings.LastIndexAny(whole, ".,"); cut >= 0 && len(whole)-cut != 4 && strings.Count(whole, whole[cut:cut+1]) == 1 {
		whole, decimals = whole[:cut], whole[cut+1:]
	}
	value, err := strconv.ParseFloat(parts[1]+alphanumerics(whole)+"."+decimals+"0", 64)
	return value, decimals != "", err == nil
}

func alphanumerics(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}
