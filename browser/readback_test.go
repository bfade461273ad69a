package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func TestReadBackAllowsFormatting(t *testing.T) {
	for _, c := range [][2]string{
		{"hey", "HEY"}, {" padded ", "padded"}, {"Zoe\u0308", "Zoë"}, {"１２３", "123"},
		{"4155550123", "(415) 555-0123"}, {"4155550123", "+1 (415) 555-0123"}, {"4155550123", "+14155550123"}, {"4155550123", "415.555.0123"},
		{"415-555-0123", "+1 (415) 555-0123"}, {"(415) 555-0123", "4155550123"}, {"+1 415 555 0123", "+1 (415) 555-0123"},
		{"4111111111111111", "4111 1111 1111 1111"}, {"4111-1111-1111-1111", "4111 1111 1111 1111"}, {"123456", "123 456"},
		{"de89370400440532013000", "DE89 3704 0044 0532 0130 00"}, {"ab-12 cd", "AB12CD"},
		{"09032031", "09.03.2031"}, {"09/03/2031", "09.03.2031"}, {"0930", "09:30"}, {"1231", "12/31"},
		{"1234.5", "$1,234.50"}, {"1234.5", "1.234,50 €"}, {"1234,5", "1 234,5"}, {"1,234.5", "$1,234.50"}, {"1,234", "$1,234.00"},
		{"$1234.50", "1,234.50"}, {"1234567", "1,234,567"}, {"5", "5.00"}, {"5.0", "5"}, {"-5", "-$5.00"}, {"-5", "$-5.00"}, {"0.125", "0,125"},
		{"20", "20 %"}, {"20", "20 kg"}, {"1.5", "1.5 km/h"},
		{"", "+1 (___) ___-____"}, {"", "__.__.____"},
	} {
		if !holds(chrome.Field{Kind: chrome.LineField}, chrome.Content{Value: c[1]}, c[0]) {
			t.Errorf("%q that became %q was refused", c[0], c[1])
		}
	}
}

func TestReadBackRefusesAnotherValue(t *testing.T) {
	for why, cases := range map[string][][2]string{
		"another number": {
			{"1234", "12.34"}, {"12.50", "1,250"}, {"$12.50", "$1,250"}, {"1,234.50", "123,450"}, {"1,234.50", "$1.50"}, {"12,5", "125"},
			{"-5", "5"}, {"5", "-5"}, {"250", "99"}, {"5", "50"}, {"1.239", "1.24"}, {"0.125", "125"}, {"1234567", "1234.567"}, {"$5", "€5"},
			{"9007199254740993", "9007199254740992"}, {"12.5", "12-5"}, {"12.5 kg", "125 kg"},
		},
		"another date": {{"1/2/2031", "12/20/31__"}, {"2031-03-09", "20.31.0309"}, {"9:30", "93:0_"}},
		"cut short":    {{"abcdefgh", "abcde"}, {"415555012399", "+1 (415) 555-0123"}, {"14155550123", "+1 (141) 555-5012"}, {"text", ""}},
		"a character lost": {
			{"00123", "123"}, {"a.b@c.test", "ab@c.test"}, {"a-1@c.test", "a1@c.test"}, {"Mary-Jane", "MaryJane"}, {"New York", "NewYork"},
			{"Zoë", "Zoe"}, {"hi 🙂", "hi"}, {"12 🙂", "12"}, {"C++", "C+"}, {"12a456", "12456"}, {"?", ""},
		},
		"something added": {{"new", "oldnew"}, {"", "old"}, {"", "0"}, {"123", "1123"}},
	} {
		for _, c := range cases {
			if holds(chrome.Field{Kind: chrome.LineField}, chrome.Content{Value: c[1]}, c[0]) {
				t.Errorf("%s: %q that became %q was allowed", why, c[0], c[1])
			}
		}
	}
}

func TestReadBackByKindOfField(t *testing.T) {
	lines := func(from, to int) string {
		var text strings.Builder
		for n := from; n < to; n++ {
			fmt.Fprintf(&text, "line %d\n", n)
		}
		return text.String()
	}
	password := chrome.Field{Kind: chrome.LineField, Type: "password"}
	boxes := chrome.Field{Kind: chrome.BoxesField}
	textarea := chrome.Field{Kind: chrome.EditorField, Type: "textarea"}
	editor := chrome.Field{Kind: chrome.EditorField, Type: "div"}
	for _, c := range []struct {
		name    string
		field   chrome.Field
		typed   string
		content chrome.Content
		want    bool
	}{
		{"a field that is gone", editor, "", chrome.Content{Gone: true}, false},
		{"a password in another case", password, "Secret", chrome.Content{Value: "secret"}, false},
		{"a split code", boxes, "123456", chrome.Content{Value: "1", Parts: "123456"}, true},
		{"a split code that lacks a box", boxes, "123456", chrome.Content{Value: "1", Parts: "12345"}, false},
		{"indented and padded", editor, "a {\nb\n\n}", chrome.Content{Value: "a {\n\u00a0 b\n\u200b\n}"}, true},
		{"lines run together", editor, "one\ntwo", chrome.Content{Value: "onetwo"}, false},
		{"a bracket closed", editor, "f(", chrome.Content{Value: "f()"}, false},
		{"the end of a long text", editor, lines(0, 100), chrome.Content{Value: lines(70, 100)}, true},
		{"a long text cut short", editor, lines(0, 100), chrome.Content{Value: lines(0, 70)}, false},
		{"a textarea holds it all", textarea, lines(0, 100), chrome.Content{Value: lines(70, 100)}, false},
		{"the lines in sight", textarea, lines(0, 10), chrome.Content{Value: lines(6, 10), Drawn: true}, true},
		{"old text drawn before it", textarea, "two", chrome.Content{Value: "one\ntwo", Drawn: true}, false},
		{"old text drawn after clearing", textarea, "", chrome.Content{Value: "one", Drawn: true}, false},
		{"nothing drawn", textarea, "one\ntwo", chrome.Content{Drawn: true}, false},
	} {
		if got := holds(c.field, c.content, c.typed); got != c.want {
			t.Errorf("%s: holds = %v, want %v", c.name, got, c.want)
		}
	}
}
