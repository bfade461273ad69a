package records

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Numbers that markup splits, or sets side by side.

var (
	endingNumber = lazyRegexp(`\d[\d.,]*$`)
	endingMinus  = lazyRegexp(`(?:^| )[-−]\p{Sc}?$`)
	cents        = lazyRegexp(`^\d\d ?\p{Sc}?$`)
	digitsMeet   = lazyRegexp(`^\d[.,]\d`)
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
	return (&node{src: src, tag: src.Data, marks: marksOf(src)}).namedBy("sup small cent cents fraction decimal decimals") != ""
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

// wholeNumber returns n, or if it has only a part of a number, such as a price without its cents or its sign, the element that has all.
func (n *node) wholeNumber() *node {
	for at := n; at.parent != nil && n.text != "" && !at.isBlock(); at = at.parent {
		text, from := at.parent.text, n.offset-at.parent.offset
		to := from + len(n.text)
		cutAfter := digitsMeet().MatchString(text[to-1:]) || (to > 1 && !isDigit(text[to-1]) && digitsMeet().MatchString(text[to-2:]))
		cutBefore := isDigit(n.text[0]) && from > 1 && digitsMeet().MatchString(text[from-2:])
		signed := isDigit(n.text[0]) && endingMinus().MatchString(text[max(0, from-8):from])
		scaled := isDigit(text[to-1]) && to < len(text) && !strings.ContainsAny(text[to:to+1], " /:") && magnitude().MatchString(text[to:])
		if cutAfter || cutBefore || signed || scaled {
			return at.parent
		}
	}
	return n
}

// figureText is n's text without what is struck out or marks a footnote, and with a bar between the numbers of two elements.
func (n *node) figureText() string {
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

// keepMarks stores the decimal marks that the columns of a first reading show, for a page whose numbers show none.
func (r *Recipe) keepMarks(reading *Reading) {
	for x := range r.Fields {
		if f := &r.Fields[x]; f.Number && f.Decimal == "" {
			f.Decimal = f.decimalMark(&Page{}, reading.cells, x)
		}
	}
}

// signsOf lists the currencies and percent signs that go with the numbers of a column.
func signsOf(cells [][]cell, x int) (signs []string) {
	for _, row := range cells {
		if at := strings.IndexFunc(row[x].text, func(r rune) bool { return isCurrency(r) || r == '%' }); at >= 0 && len(row[x].written) > 0 {
			if sign := string([]rune(row[x].text[at:])[0]); !slices.Contains(signs, sign) {
				signs = append(signs, sign)
			}
		}
	}
	return signs
}
