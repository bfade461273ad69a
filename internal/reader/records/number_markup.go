package records

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// Numbers that markup splits, or sets side by side.

var (
	endingNumber = lazy.Regexp(`\d[\d.,]*$`)
	endingMinus  = lazy.Regexp(`(?:^| )[-−]\p{Sc}?$`)
	cents        = lazy.Regexp(`^\d\d ?\p{Sc}?$`)
	digitsMeet   = lazy.Regexp(`^\d[.,]\d`)
)

// joint returns what must stand between a text and an element after it, if their digits would run together:
// the decimal mark before the cents of a price, or a caret before an exponent or a footnote.
func joint(before string, next *html.Node) string {
	if next.Type != html.ElementNode || before == "" || !isDigit(before[len(before)-1]) || (&node{src: next, tag: next.Data}).isBlock() {
		return ""
	}
	text, number := rawText(next), endingNumber().FindString(before[max(0, len(before)-30):])
	switch {
	case text == "" || !isDigit(text[0]):
		return ""
	case isSmall(next) && cents().MatchString(text) && !decimalPlaces().MatchString(number) && (strings.ContainsFunc(rawText(next.Parent), isCurrency) || strings.ContainsFunc(before[max(0, len(before)-len(number)-4):], isCurrency)):
		if strings.Contains(number, ".") {
			return ","
		}
		return "."
	case next.Data == "sup" || next.Data == "sub":
		return "^"
	}
	return ""
}

// isSmall tells whether an element is set as cents are.
func isSmall(src *html.Node) bool {
	return (&node{src: src, tag: src.Data, classes: classesOf(src)}).namedBy("sup small cent cents fraction decimal decimals") != ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// rawText is the start of an element's text.
func rawText(n *html.Node) (text string) {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			if text += inner.Data; len(text) > 200 {
				break
			}
		}
	}
	return oneLine(text)
}

// wholeNumber returns the element that has all of a number of which n has a part, such as a price without its cents; or else n.
func (n *node) wholeNumber() *node {
	for at := n; at.parent != nil && n.text != "" && !at.isBlock(); at = at.parent {
		from := n.offset - at.parent.offset
		if numberSplits.first(span{at.parent.text, from, from + len(n.text)}) {
			return at.parent
		}
	}
	return n
}

// span is a part of a text.
type span struct {
	text     string
	from, to int
}

// numberSplits tell that a number goes on outside a span.
var numberSplits = rules[span, bool]{
	{"decimals after it", func(s span) bool {
		return digitsMeet().MatchString(s.text[s.to-1:]) || (s.to > 1 && digitsMeet().MatchString(s.text[s.to-2:]))
	}},
	{"a whole part before it", func(s span) bool { return s.from > 1 && digitsMeet().MatchString(s.text[s.from-2:]) }},
	{"a minus before it", func(s span) bool {
		return isDigit(s.text[s.from]) && endingMinus().MatchString(s.text[max(0, s.from-8):s.from])
	}},
	{"a magnitude after it", func(s span) bool {
		return isDigit(s.text[s.to-1]) && s.to < len(s.text) && !strings.ContainsAny(s.text[s.to:s.to+1], " /:") && magnitude().MatchString(s.text[s.to:])
	}},
}

// numberText is n's text without what is struck out or marks a footnote, and with a bar between the numbers of two elements.
func (n *node) numberText() string {
	var text strings.Builder
	end := n.offset
	n.walk(func(inner *node) bool {
		if inner.text == "" {
			return false
		}
		skip := inner.isStruck() || (inner.is("sup") && strings.HasPrefix(inner.text, "["))
		if !skip && inner.tag != textTag {
			return true
		}
		between, before := n.text[end-n.offset:inner.offset-n.offset], strings.TrimRight(text.String(), " ")
		if between == " " && !skip && before != "" && isDigit(before[len(before)-1]) && isDigit(inner.text[0]) {
			between = " | "
		}
		if end = inner.offset + len(inner.text); skip {
			text.WriteString(between)
		} else {
			text.WriteString(between + inner.text)
		}
		return false
	})
	if n.tag == textTag {
		return n.text
	}
	return oneLine(text.String())
}
