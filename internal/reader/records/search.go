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
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// What it costs to take a value from a place. The cheapest place is the likeliest to be meant.
const (
	costOtherCase = 0.4
	costBareSigns = 0.5
	costAttribute = 1.5
	costPiece     = 2
	costAbsent    = 100
)

// match is where a value stands in a text.
type match struct {
	span
	cost float64
	// numeric means that it matched as a number, which then needed this decimal mark, if any.
	numeric bool
	decimal string
	// whole means that no pattern is needed to take it.
	whole bool
}

// hit is a place of the page that has a value of the example.
type hit struct {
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
	inText := regexp.MustCompile("(?i)" + strings.TrimSuffix(pattern.String(), " ?"))
	return func(text, key string) (match, bool) {
		if !w.typed && (key == w.key || (w.cutOff && strings.HasPrefix(key, w.key))) {
			return match{span: span{text, 0, len(text)}, whole: true, cost: pointsIf(costOtherCase, text != w.text)}, true
		}
		if m, ok := w.asNumberIn(text); ok || w.typed || !strings.Contains(key, w.key) {
			return m, ok
		}
		for _, at := range inText.FindAllStringIndex(text, -1) {
			if isBreak(text, at[0]) && isBreak(text, at[1]) {
				return match{span: span{text, at[0], at[1]}, cost: pieceCost(text, at)}, true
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
			return slices.ContainsFunc(w.number, func(number string) bool { return sameNumber(number, read) })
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
			return match{span: span{text, 0, len(text)}, numeric: true, decimal: decimal, whole: true, cost: pointsIf(costBareSigns, sole != text)}, true
		}
	}
	for _, at := range signedNumber().FindAllStringIndex(text, -1) {
		if decimal, ok := is(text[at[0]:at[1]]); ok {
			return match{span: span{text, at[0], at[1]}, numeric: true, decimal: decimal, cost: pieceCost(text, at)}, true
		}
	}
	return match{}, false
}

// valueAttributes may hold a value, as may any data attribute. The earlier is preferred.
var valueAttributes = []string{"href", "src", "datetime", "value", "content", "alt", "title", "aria-label", "aria-valuenow", "aria-checked", "id", "class", "data-src"}

// finder looks for one value of the example.
type finder struct {
	wanted
	find func(text, key string) (match, bool)
	// link is the value as an absolute address, if it could be one.
	link string
	hits []hit
}

// hitsOf returns the places that have a value, in the page's order.
func (p *Page) hitsOf(w wanted) []hit {
	f := finder{wanted: w, find: w.matcher()}
	if target, err := p.url.Parse(w.text); err == nil && strings.ContainsAny(w.text, "/.#?") && !strings.Contains(w.text, " ") && w.number == nil {
		f.link = target.String()
	}
	f.search(p.body)
	hits := filter(f.hits, func(s hit) bool { return p.inScope(s.node) })
	for i := range hits {
		hits[i].cost -= pointsIf(0.3, hits[i].node.isCalled(w.name))
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return a.node.first - b.node.first })
	return hits
}

// search returns the cost of the best text under n, so that only the smallest elements count.
func (f *finder) search(n *node) (best float64) {
	best = costAbsent
	for _, kid := range n.kids {
		best = min(best, f.search(kid))
	}
	// An element's only text is found as the element.
	if n.tag == textTag && (len(n.parent.kids) == 1 || (f.cutOff && n.index == 0)) {
		return best
	}
	isLeaf, isShort := n.tag == textTag || (len(n.kids) == 1 && n.kids[0].tag == textTag), len(n.text) < len(f.text)+20
	if isLeaf || (best >= costPiece && isShort) || (best == costAbsent && f.number == nil) {
		if m, ok := f.find(n.text, n.key); ok && (best == costAbsent || m.whole) && (!f.typed || f.list || n.wholeNumber() == n) {
			f.hits, best = append(f.hits, hit{match: m, node: n}), m.cost
		}
	}
	for _, a := range n.src.Attr {
		f.searchAttribute(n, a.Key, a.Val)
	}
	return best
}

func (f *finder) searchAttribute(n *node, name, value string) {
	rank := slices.Index(valueAttributes, name)
	if rank < 0 && !strings.HasPrefix(name, "data-") {
		return
	}
	text := oneLine(value)
	m, ok := f.find(text, keyOf(text))
	if (name == "href" || name == "src") && f.isLink(text) {
		m, ok = match{span: span{text, 0, len(text)}, whole: true}, true
	}
	if ok {
		m.cost += costAttribute + 0.01*float64(rank) + pointsIf(1, name == "class" || name == "id")
		f.hits = append(f.hits, hit{m, n, name})
	}
}

// isLink tells whether the value is an address, perhaps without its scheme, its host or its last slash.
func (f *finder) isLink(address string) bool {
	return f.link != "" && (address == f.link || address == f.link+"/" || strings.HasSuffix(address, "//"+f.text) || (f.text[0] == '/' && strings.HasSuffix(address, f.text)))
}

// isCalled tells whether a column's header, a class or a label gives n the name of a field.
func (n *node) isCalled(name string) bool {
	words := strings.Join(wordsOf(name), " ")
	for at, up := n, 0; at != nil && up <= 5; at, up = at.parent, up+1 {
		x := at.columnOf(n)
		if x >= 0 && at.table.headers != nil && fold.Letters(at.table.headers[x]) == fold.Letters(name) {
			return true
		}
		if up < 2 && (at.namedBy(words) != "" || labelOf(at) == nameKey(words)) {
			return true
		}
	}
	return false
}

// notFound says that a value is nowhere on the page, and what is most like it.
func (p *Page) notFound(w wanted, others [][]hit) error {
	// The row of the other values is the place to look.
	root := p.body
	if others = filter(others, func(hits []hit) bool { return len(hits) > 0 && len(hits) < 4 }); len(others) > 0 && w.number != nil {
		for root = others[0][0].node; root.parent != nil && !strings.ContainsFunc(strings.Replace(root.text, others[0][0].text, "", 1), unicode.IsDigit); {
			root = root.parent
		}
	}
	nearest, best := "", 0.0
	root.walk(func(n *node) bool {
		if n.text != "" && len(n.text) < 3*len(w.text)+60 && p.inScope(n) {
			score := resemblance(w.key, n.key) + pointsIf(0.1, w.number != nil && strings.ContainsFunc(n.text, unicode.IsDigit))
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
