package records

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// maxStudied bounds the rows that a step or a pattern is learnt from.
	maxStudied = 300
	// maxAligned bounds the siblings that are told apart by their traits. More go by their place.
	maxAligned = 30
)

// Step leads from an element to one of its children, or from a table's row to a cell.
type Step struct {
	Tag string `json:"tag"`
	// Class is a class, or a naming attribute, that the child must have.
	Class  string  `json:"class,omitempty"`
	Column *Column `json:"column,omitempty"`
	// Label is the text that the child must follow or start with.
	Label string `json:"label,omitempty"`
	// Sign is the tooltip or the icon that says what the child's number counts.
	Sign string `json:"sign,omitempty"`
	// Among are the children of the example that all the above would let through, and At is the one meant.
	Among []Traits `json:"among,omitempty"`
	At    int      `json:"at,omitempty"`
	// Each takes all of the children, for a list.
	Each bool `json:"each,omitempty"`
	// Anywhere means that no row has two such elements, so that one is found also under other wrappers.
	Anywhere bool `json:"anywhere,omitempty"`
}

// Traits are what tells an element from its siblings.
type Traits struct {
	Class string `json:"class,omitempty"`
	// Inside is the tags of its children, and the form of its link.
	Inside string `json:"inside,omitempty"`
	Shape  string `json:"shape,omitempty"`
	Long   bool   `json:"long,omitempty"`
	// Words are the word before it, its first and its last.
	Words [3]string `json:"words,omitzero"`
	// Seen are texts that several rows have in this place.
	Seen []string `json:"seen,omitempty"`
}

func traitsOf(n *node) Traits {
	l := Traits{Class: n.className(), Inside: n.outline(), Shape: shapeOf(n.text), Long: strings.Count(n.text, " ") > 3}
	if link := n.attr("href"); link != "" {
		l.Inside += strings.Repeat("/", strings.Count(link, "/"))
	}
	stem := func(word string) string {
		return strings.TrimSuffix(digitRun().ReplaceAllString(keyOf(word[:min(len(word), 40)]), ""), "s")
	}
	if before := n.sibling(-1); before != nil && before.tag != n.tag {
		l.Words[0] = stem(before.text[strings.LastIndexByte(before.text, ' ')+1:])
	}
	if first, _, several := strings.Cut(n.text, " "); several {
		l.Words[1], l.Words[2] = stem(first), stem(n.text[strings.LastIndexByte(n.text, ' ')+1:])
	}
	return l
}

// outline is the tags of n's child elements, a run of one tag said once.
func (n *node) outline() string {
	var tags []string
	for _, kid := range n.kids {
		if kid.tag != textTag {
			tags = append(tags, kid.tag)
		}
	}
	tags = slices.Compact(tags)
	return strings.Join(tags[:min(len(tags), 6)], " ")
}

// comparison is of one of the example's children with one of another row's, whose text has a key.
type comparison struct {
	was, is *Traits
	key     string
}

var similarities = rules[comparison, float64]{
	{"shared classes", func(c comparison) float64 {
		return 4 * overlap(strings.Fields(c.was.Class), strings.Fields(c.is.Class))
	}},
	{"the same children", func(c comparison) float64 { return pointsIf(1, c.was.Inside == c.is.Inside) }},
	{"the same shape of text", func(c comparison) float64 { return pointsIf(2, c.was.Shape == c.is.Shape) }},
	{"both long or both short", func(c comparison) float64 { return pointsIf(0.5, c.was.Long == c.is.Long) }},
	{"a text that other rows have there", func(c comparison) float64 { return pointsIf(2, slices.Contains(c.was.Seen, c.key)) }},
	{"the same words at its edges", func(c comparison) (points float64) {
		for i, word := range c.was.Words {
			points += pointsIf(1.5, word != "" && word == c.is.Words[i])
		}
		return points
	}},
}

// allowing returns other without the differences that may be chance: a digit among its words, or more words than l has.
func (l Traits) allowing(other Traits) Traits {
	if l.Shape == shapeText && other.Shape == shapeMixed {
		other.Shape = shapeText
	}
	other.Long = other.Long && l.Long
	return other
}

func (s *Step) admits(n *node) bool {
	return n.tag == s.Tag && (s.Class == "" || slices.Contains(n.classes, s.Class)) && (s.Label == "" || labelOf(n) == s.Label)
}

// from returns what the step leads to. unsure means that there were several, and nothing but their order to choose by.
func (s *Step) from(parent *node) (found []*node, unsure bool) {
	if s.Column != nil {
		cell, spanned := s.Column.in(parent)
		return filter([]*node{cell}, func(cell *node) bool { return cell != nil }), spanned
	}
	kids := filter(parent.kids, s.admits)
	if s.Each || len(kids) == 0 || (len(kids) == 1 && len(s.Among) == 1 && s.Sign == "") {
		return kids, false
	}
	if picked := pickers.first(siblings{Step: s, parent: parent, kids: kids}); picked != nil {
		return picked.nodes, picked.unsure
	}
	places, mayLack := s.align(kids)
	if picked := alignedPickers.first(siblings{s, parent, kids, places, mayLack}); picked != nil {
		return picked.nodes, picked.unsure
	}
	return nil, len(places) > 0
}

// siblings are the children of one parent that a step admits. places and mayLack are as align gives them.
type siblings struct {
	*Step
	parent  *node
	kids    []*node
	places  []int
	mayLack bool
}

// pickIf takes the node at an index, if there is one.
func pickIf(applies bool, nodes []*node, at int, unsure bool) *reached {
	if !applies {
		return nil
	}
	return &reached{nodes: nodes[min(at, len(nodes)):min(at+1, len(nodes))], unsure: unsure}
}

// pickers choose the sibling that a step means, without comparing each with the example's.
var pickers = rules[siblings, *reached]{
	{"the one with the example's icon or tooltip", func(s siblings) *reached {
		if s.Sign == "" {
			return nil
		}
		// A sign that is gone may have been that of a state, such as an arrow.
		signed := filter(s.kids, func(kid *node) bool { return signOf(kid) == s.Sign })
		return pickIf(true, signed, 0, len(signed) > 1 || (len(signed) == 0 && len(s.kids) >= len(s.Among)))
	}},
	{"the price that is not struck out", func(s siblings) *reached {
		if len(s.Among) != 1 || s.Among[0].Shape != shapeMoney {
			return nil
		}
		prices := filter(s.kids, func(kid *node) bool { return shapeOf(kid.text) == shapeMoney })
		current := filter(prices, func(kid *node) bool { return !kid.isStruck() })
		return pickIf(len(prices) > 1, current, 0, len(current) > 1)
	}},
	{"by its place, where there are too many to compare", func(s siblings) *reached {
		return pickIf(len(s.kids) > maxAligned || len(s.Among) == 0, s.kids, s.At, false)
	}},
}

// alignedPickers choose among the places that align has found.
var alignedPickers = rules[siblings, *reached]{
	{"a run never lacks its head, nor a sentence its start", func(s siblings) *reached {
		return pickIf(s.At == 0 && len(s.kids) < len(s.Among) && s.kids[0] == s.parent.kids[0] && (s.parent.tag == runTag || s.opensSentence()), s.kids, 0, false)
	}},
	{"what a row adds seldom comes first", func(s siblings) *reached {
		return pickIf(s.At == 0 && slices.Contains(s.places, 0) && len(s.kids) > len(s.Among), s.kids, 0, len(s.places) > 1)
	}},
	{"the only place that fits", func(s siblings) *reached {
		if len(s.places) != 1 || s.mayLack {
			return nil
		}
		return &reached{nodes: s.kids[s.places[0]:][:1]}
	}},
}

// opensSentence tells whether words led from the example's first child to each of the others, and not just a line's end or a divider.
func (s *Step) opensSentence() bool {
	return s.Among[0].Words[0] == "" && !slices.ContainsFunc(s.Among[1:], func(l Traits) bool { return l.Words[0] != "." && !strings.ContainsFunc(l.Words[0], isWordRune) })
}

// align pairs the example's children with kids, in order, so that they are as alike as can be.
// It returns the places that the one meant takes in the best pairings, and whether one of those leaves it out.
func (s *Step) align(kids []*node) (places []int, mayLack bool) {
	traits := mapped(kids, traitsOf)
	pair := func(i, j int) float64 {
		is := traits[j]
		if len(kids) < len(s.Among) {
			is = s.Among[i].allowing(is)
		}
		return 1 + sum(similarities, comparison{&s.Among[i], &is, kids[j].key}) + pointsIf(2, i == j && len(kids) == len(s.Among))
	}
	// before[j] is the best score of the example's children before At against kids[:j], and after[j] of those after At against kids[j:].
	before, after := make([]float64, len(kids)+1), make([]float64, len(kids)+1)
	for i := range s.At {
		earlier := slices.Clone(before)
		for j := range kids {
			before[j+1] = max(before[j], earlier[j+1], earlier[j]+pair(i, j))
		}
	}
	for i := len(s.Among) - 1; i > s.At; i-- {
		later := slices.Clone(after)
		for j := range slices.Backward(kids) {
			after[j] = max(after[j+1], later[j], later[j+1]+pair(i, j))
		}
	}
	with, without := make([]float64, len(kids)), 0.0
	for j := range before {
		if without = max(without, before[j]+after[j]); j < len(kids) {
			with[j] = before[j] + pair(s.At, j) + after[j+1]
		}
	}
	best := max(without, slices.Max(with))
	for j, score := range with {
		if math.Abs(score-best) < 1e-6 {
			places = append(places, j)
		}
	}
	return places, math.Abs(without-best) < 1e-6
}

// labelOf returns the key of the label that n follows or starts with, or "".
func labelOf(n *node) string { return nameKey(labels.first(n)) }

var labels = rules[*node, string]{
	{"a label as its first child", func(n *node) string {
		if len(n.kids) < 2 || (n.kids[0].tag == n.kids[1].tag && n.kids[1].labelText() != "") {
			return ""
		}
		return n.kids[0].labelText()
	}},
	{"a label before it", func(n *node) string {
		before := n.sibling(-1)
		for n.is("dd") && before != nil && before.is("dd") {
			before = before.sibling(-1)
		}
		if before == nil || n.labelText() != "" {
			return ""
		}
		return before.labelText()
	}},
	{"its words up to a colon", func(n *node) string {
		if label, _, ok := strings.Cut(n.text, ": "); ok && len(label) < 30 {
			return label
		}
		return ""
	}},
}

// labelText is n's text if n is a label, or else "".
func (n *node) labelText() string {
	if len(n.text) < 60 && (n.is("dt", "th", "label") || strings.HasSuffix(n.key, ":") || (n.tag != textTag && !n.is("a") && n.namedBy(labelWords) != "")) {
		return n.text
	}
	return ""
}

// signOf returns the tooltip or the icon's name of an element that shows only a number, or "".
func signOf(n *node) string {
	if len(n.text) > 12 || shapeOf(n.text) != shapeNumber {
		return ""
	}
	for _, at := range append([]*node{n}, n.findAll(func(inner *node) bool { return inner.text == "" }, never)...) {
		if name := cmp.Or(at.attr("title"), at.attr("aria-label"), at.attr("alt")); name != "" {
			return strings.TrimSuffix(phraseOf(name), "s")
		} else if at != n && len(at.classes) > 0 {
			return at.className()
		}
	}
	return ""
}
