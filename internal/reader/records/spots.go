package records

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// What it costs to take a value from a place. The cheapest place is the likeliest to be meant.
const (
	costOtherCase = 0.4
	costBareSigns = 0.5
	costAttribute = 1.5
	costPiece     = 2
)

// match is where a value stands in a text.
type match struct {
	text     string
	from, to int
	cost     float64
	// numeric means that it matched as a number, which then needed this decimal mark, if any.
	numeric bool
	decimal string
	// whole means that no pattern is needed to take it.
	whole bool
}

// spot is a place of the page that has a value of the example.
type spot struct {
	match
	node *node
	attr string
}

// matcher returns the function that finds the value in a text, given with its key.
func (w wanted) matcher() func(text, key string) (match, bool) {
	var pattern strings.Builder
	for _, r := range w.text {
		switch {
		case r == ' ':
		case keyOf(string(r)) == "'" || keyOf(string(r)) == `"` || keyOf(string(r)) == "-":
			pattern.WriteString(`[^\pL\d ] ?`)
		default:
			pattern.WriteString(regexp.QuoteMeta(string(r)) + " ?")
		}
	}
	piece := regexp.MustCompile("(?i)" + strings.TrimSuffix(pattern.String(), " ?"))
	return func(text, key string) (match, bool) {
		if !w.typed && (key == w.key || (w.cutOff && strings.HasPrefix(key, w.key))) {
			return match{text: text, to: len(text), whole: true, cost: costOtherCase * float64(flag(text != w.text))}, true
		}
		if m, ok := w.asNumberIn(text); ok || w.typed || !strings.Contains(key, w.key) {
			return m, ok
		}
		for _, at := range piece.FindAllStringIndex(text, -1) {
			if isBreak(text, at[0]) && isBreak(text, at[1]) {
				return match{text: text, from: at[0], to: at[1], cost: pieceCost(text, at)}, true
			}
		}
		return match{}, false
	}
}

// pieceCost is higher for a value that is lost in a long text.
func pieceCost(text string, at []int) float64 {
	return costPiece + min(3, float64(len(text)-at[1]+at[0])/60)
}

// isBreak tells whether a place in text is not inside a word or a number.
func isBreak(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	unspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }
	return !isWordRune(before) || !isWordRune(after) || unspaced(before) || unspaced(after) || unicode.IsDigit(before) != unicode.IsDigit(after)
}

func (w wanted) asNumberIn(text string) (match, bool) {
	if w.number == nil || !strings.ContainsFunc(text, unicode.IsDigit) {
		return match{}, false
	}
	is := func(written string) (decimal string, ok bool) {
		point, comma := readings(written)
		equals := func(read string) bool {
			return read != "" && slices.ContainsFunc(w.number, func(number string) bool { return sameNumber(number, read) })
		}
		switch a, b := equals(point), equals(comma); {
		case a && !b:
			return ".", true
		case b && !a:
			return ",", true
		default:
			return "", a
		}
	}
	if sole, ok := soleNumber(text); ok && !strings.ContainsFunc(strings.Replace(text, sole, "", 1), unicode.IsLetter) {
		if decimal, ok := is(sole); ok {
			return match{text: text, to: len(text), numeric: true, decimal: decimal, whole: true, cost: costBareSigns * float64(flag(sole != text))}, true
		}
	}
	for _, at := range signedNumber().FindAllStringIndex(text, -1) {
		if decimal, ok := is(text[at[0]:at[1]]); ok {
			return match{text: text, from: at[0], to: at[1], numeric: true, decimal: decimal, cost: pieceCost(text, at)}, true
		}
	}
	return match{}, false
}

// valueAttributes may hold a value, as may any data attribute. The earlier is preferred.
var valueAttributes = []string{"href", "src", "datetime", "value", "content", "alt", "title", "aria-label", "aria-valuenow", "aria-checked", "id", "class"}

// spotsOf returns the places that have a value, in the page's order.
func (p *Page) spotsOf(w wanted) (spots []spot) {
	find, link := w.matcher(), ""
	if target, err := p.url.Parse(w.text); err == nil && strings.ContainsAny(w.text, "/.#?") && !strings.Contains(w.text, " ") && w.number == nil {
		link = target.String()
	}
	// look returns the cost of the best text under n, so that only the smallest elements count.
	var look func(n *node) float64
	look = func(n *node) float64 {
		best := 100.0
		for _, kid := range n.kids {
			best = min(best, look(kid))
		}
		if sole := len(n.kids) == 1 && n.kids[0].tag == textTag; n.tag == textTag && (len(n.parent.kids) == 1 || (w.cutOff && n.index == 0)) {
			return best
		} else if short := len(n.text) < len(w.text)+20; sole || n.tag == textTag || (best >= costPiece && short) || (best == 100 && w.number == nil) {
			if m, ok := find(n.text, n.key); ok && (best == 100 || m.whole) && (!w.typed || w.list || n.wholeNumber() == n) {
				spots, best = append(spots, spot{match: m, node: n}), m.cost
			}
		}
		for _, a := range n.src.Attr {
			rank := slices.Index(valueAttributes, a.Key)
			if rank < 0 && !strings.HasPrefix(a.Key, "data-") {
				continue
			} else if a.Key == "data-src" {
				rank = len(valueAttributes) // src is absolute
			}
			text := oneLine(a.Val)
			m, ok := find(text, keyOf(text))
			if isLink := a.Key == "href" || a.Key == "src"; isLink && link != "" && (text == link || text == link+"/" || strings.HasSuffix(text, "//"+w.text) || (w.text[0] == '/' && strings.HasSuffix(text, w.text))) {
				m, ok = match{text: text, to: len(text), whole: true}, true
			}
			if ok {
				m.cost += costAttribute + 0.01*float64(rank) + float64(flag(a.Key == "class" || a.Key == "id"))
				spots = append(spots, spot{m, n, a.Key})
			}
		}
		return best
	}
	look(p.body)
	spots = filter(spots, func(s spot) bool { return p.inScope(s.node) })
	for i := range spots {
		spots[i].cost -= hintFor(w.name, spots[i].node)
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return a.node.first - b.node.first })
	return spots
}

// hintFor favours a place that the page calls by the field's name.
func hintFor(name string, n *node) float64 {
	words, levels := strings.Join(wordsOf(name), " "), 0
	for at := range n.upward() {
		if x := at.columnOf(n); x >= 0 && at.table.headers != nil && strings.Join(wordsOf(at.table.headers[x]), "") == strings.Join(wordsOf(name), "") {
			return 0.3
		}
		if levels++; levels <= 2 && (at.namedBy(words) != "" || labelOf(at) == nameKey(words)) {
			return 0.3
		}
		if levels > 5 {
			break
		}
	}
	return 0
}

// notFound says that a value is nowhere on the page, and what is most like it.
func (p *Page) notFound(w wanted, others [][]spot) error {
	// The row of the other values is the place to look.
	root := p.body
	if others = filter(others, func(spots []spot) bool { return len(spots) > 0 && len(spots) < 4 }); len(others) > 0 && w.number != nil {
		for root = others[0][0].node; root.parent != nil && !strings.ContainsFunc(strings.Replace(root.text, others[0][0].text, "", 1), unicode.IsDigit); {
			root = root.parent
		}
	}
	nearest, best := "", 0.0
	root.walk(func(n *node) bool {
		if n.text != "" && len(n.text) < 3*len(w.text)+60 && p.inScope(n) {
			score := resemblance(w.key, n.key) + 0.1*float64(flag(w.number != nil && strings.ContainsFunc(n.text, unicode.IsDigit)))
			if score > best {
				nearest, best = n.text, score
			}
		}
		return true
	})
	message := fmt.Sprintf("the example's %s, %s, is not on the page", quote(w.name), quote(w.text))
	if len(p.parts) > 0 {
		message += " within the part that was named"
	}
	if nearest != "" {
		message += "; the nearest is " + quote(nearest)
	}
	return code.Fail(code.NotFound, "%s. Copy one row as the page shows it", message)
}

// resemblance is the share of their pairs of characters that two keys have in common.
func resemblance(a, b string) float64 {
	a, b = " "+a+" ", " "+b+" "
	pairs := map[string]int{}
	for i := range len(a) - 1 {
		pairs[a[i:i+2]]++
	}
	shared := 0
	for i := range len(b) - 1 {
		if pairs[b[i:i+2]]--; pairs[b[i:i+2]] >= 0 {
			shared++
		}
	}
	return 2 * float64(shared) / float64(cmp.Or(len(a)+len(b)-2, 1))
}
