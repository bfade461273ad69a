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
	// maxAligned bounds the siblings that are told apart by their looks. More go by their place.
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
	Among []Look `json:"among,omitempty"`
	At    int    `json:"at,omitempty"`
	// Each takes all of the children, for a list.
	Each bool `json:"each,omitempty"`
	// Anywhere means that no row has two such elements, so that one is found also under other wrappers.
	Anywhere bool `json:"anywhere,omitempty"`
}

// Look is what tells an element from its siblings.
type Look struct {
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

func lookOf(n *node) Look {
	l := Look{Class: strings.Join(n.marks, " "), Inside: n.outline(), Shape: shapeOf(n.text), Long: strings.Count(n.text, " ") > 3}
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

func (l Look) likeness(other Look, key string) float64 {
	score := 1 + 4*overlap(strings.Fields(l.Class), strings.Fields(other.Class)) + float64(flag(l.Inside == other.Inside)+2*flag(l.Shape == other.Shape)) +
		0.5*float64(flag(l.Long == other.Long)) + 2*float64(flag(slices.Contains(l.Seen, key)))
	for i, word := range l.Words {
		score += 1.5 * float64(flag(word != "" && word == other.Words[i]))
	}
	return score
}

// allowing returns other without the differences that say nothing against its being l: any words may have a digit, or be many.
func (l Look) allowing(other Look) Look {
	if l.Shape == shapeText && other.Shape == shapeMixed {
		other.Shape = shapeText
	}
	other.Long = other.Long && l.Long
	return other
}

func (s *Step) admits(n *node) bool {
	return n.tag == s.Tag && (s.Class == "" || slices.Contains(n.marks, s.Class)) && (s.Label == "" || labelOf(n) == s.Label)
}

// from returns what the step leads to. unsure means that there were several, and nothing but their order to choose by.
func (s *Step) from(parent *node) (found []*node, unsure bool) {
	if s.Column != nil {
		cell, spanned := s.Column.in(parent)
		return filter([]*node{cell}, func(cell *node) bool { return cell != nil }), spanned
	}
	kids := filter(parent.kids, s.admits)
	if s.Sign != "" && !s.Each {
		signed := filter(kids, func(kid *node) bool { return signOf(kid) == s.Sign })
		// A sign that is gone may have been that of a state, such as an arrow.
		return signed[:min(len(signed), 1)], len(signed) > 1 || (len(signed) == 0 && len(kids) >= len(s.Among))
	}
	if len(s.Among) == 1 && s.Among[0].Shape == shapeMoney && !s.Each && len(kids) > 1 {
		// Of an old price and a new one, only a line through it tells which is which.
		if prices := filter(kids, func(kid *node) bool { return shapeOf(kid.text) == shapeMoney }); len(prices) > 1 {
			prices = filter(prices, func(kid *node) bool { return !kid.isStruck() })
			return prices[:min(len(prices), 1)], len(prices) > 1
		}
	}
	switch {
	case s.Each || len(kids) == 0 || (len(kids) == 1 && len(s.Among) <= 1):
		return kids, false
	case len(kids) > maxAligned || len(s.Among) == 0:
		return kids[min(s.At, len(kids)):min(s.At+1, len(kids))], false
	}
	places, mayLack := s.align(kids)
	switch {
	case s.At == 0 && len(kids) < len(s.Among) && kids[0] == parent.kids[0] && (parent.tag == "#run" || s.opensSentence()):
		// A run never lacks its head, nor a sentence its start.
		return kids[:1], false
	case len(kids) == len(s.Among) && slices.Contains(places, s.At):
		return kids[s.At : s.At+1], false
	case s.At == 0 && slices.Contains(places, 0) && len(kids) > len(s.Among):
		// What is added seldom comes first.
		return kids[:1], len(places) > 1
	case len(places) == 1 && !mayLack:
		return kids[places[0] : places[0]+1], false
	}
	return nil, len(places) > 0
}

// opensSentence tells whether words led from the example's first child to each of the others, and not just a line's end or a divider.
func (s *Step) opensSentence() bool {
	return s.Among[0].Words[0] == "" && !slices.ContainsFunc(s.Among[1:], func(l Look) bool { return l.Words[0] != "." && !strings.ContainsFunc(l.Words[0], isWordRune) })
}

// align pairs the example's children with kids, in order, so that they are as alike as can be.
// It returns the places that the one meant takes in the best pairings, and whether one of those leaves it out.
func (s *Step) align(kids []*node) (places []int, mayLack bool) {
	looks := make([]Look, len(kids))
	for j, kid := range kids {
		looks[j] = lookOf(kid)
	}
	pair := func(i, j int) float64 {
		if len(kids) < len(s.Among) {
			return s.Among[i].likeness(s.Among[i].allowing(looks[j]), kids[j].key)
		}
		return s.Among[i].likeness(looks[j], kids[j].key) + 2*float64(flag(i == j && len(kids) == len(s.Among)))
	}
	// before[j] is the best that the children before the one meant do with kids[:j], and after[j] those after it with kids[j:].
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
func labelOf(n *node) string {
	isLabel := func(label *node) bool {
		return label.text != "" && len(label.text) < 60 && (label.is("dt", "th", "label") || strings.HasSuffix(label.key, ":") || (label.tag != textTag && !label.is("a") && label.namedBy(labelWords) != ""))
	}
	if len(n.kids) > 1 && isLabel(n.kids[0]) && (n.kids[0].tag != n.kids[1].tag || !isLabel(n.kids[1])) {
		return nameKey(n.kids[0].text)
	}
	before := n.sibling(-1)
	for n.is("dd") && before != nil && before.is("dd") {
		before = before.sibling(-1)
	}
	if before != nil && isLabel(before) && !isLabel(n) {
		return nameKey(before.text)
	}
	if label, _, ok := strings.Cut(n.text, ": "); ok && len(label) < 30 {
		return nameKey(label)
	}
	return ""
}

// learnStep finds the step from parent to kid that serves best for the parents of all the rows.
func learnStep(parent, kid *node, parents []*node) Step {
	s := Step{Tag: kid.tag}
	parents = filter(parents[:min(len(parents), maxStudied)], func(p *node) bool { return slices.ContainsFunc(p.kids, s.admits) })
	if s.Label = labelOf(kid); !labelsTell(s, parent, parents) {
		s.Label, s.Class = "", classFor(parent, kid, parents)
	}
	among := filter(parent.kids, s.admits)
	if s.At = slices.Index(among, kid); len(among) > maxAligned {
		return s
	}
	if sign := signOf(kid); sign != "" && signsTell(&s, sign, parents) {
		s.Sign = sign
	}
	regular := filter(parents, func(p *node) bool { return count(p.kids, s.admits) == len(among) })
	for i, sibling := range among {
		look, times := lookOf(sibling), map[string]int{}
		for _, p := range regular {
			other := filter(p.kids, s.admits)[i]
			// A digit or a length that other rows do without is the example's by chance.
			if len(among) > 1 && other.text != "" {
				if look.Long = look.Long && lookOf(other).Long; look.Shape == shapeMixed && shapeOf(other.text) == shapeText {
					look.Shape = shapeText
				}
			}
			if times[other.key]++; times[other.key] == 2 && len(among) > 1 && len(other.key) < 40 && len(look.Seen) < 12 && shapeOf(other.text) == shapeText {
				look.Seen = append(look.Seen, other.key)
			}
		}
		s.Among = append(s.Among, look)
	}
	return s
}

// signOf returns the tooltip or the icon's name of an element that shows only a number, or "".
func signOf(n *node) string {
	if len(n.text) > 12 || shapeOf(n.text) != shapeNumber {
		return ""
	}
	for _, at := range append([]*node{n}, n.findAll(func(inner *node) bool { return inner.text == "" }, never)...) {
		if name := cmp.Or(at.attr("title"), at.attr("aria-label"), at.attr("alt")); name != "" {
			return strings.TrimSuffix(phraseOf(name), "s")
		} else if at != n && len(at.marks) > 0 {
			return strings.Join(at.marks, " ")
		}
	}
	return ""
}

// signsTell is whether a sign recurs in the rows, and there tells its element from siblings that have others.
func signsTell(s *Step, sign string, parents []*node) bool {
	with, among := 0, false
	for _, p := range parents {
		kids := filter(p.kids, s.admits)
		own := count(kids, func(kid *node) bool { return signOf(kid) == sign })
		if own > 1 {
			return false
		}
		with, among = with+own, among || (own == 1 && count(kids, func(kid *node) bool { return signOf(kid) != "" }) > 1)
	}
	// Where every row has as many numbers, their places tell them apart, and a sign may change with the value.
	uneven := slices.ContainsFunc(parents, func(p *node) bool { return count(p.kids, s.admits) != count(parents[0].kids, s.admits) })
	return with > 1 && among && (uneven || with == len(parents))
}

// labelsTell is whether the step's label is one of the page's own words, and not a row's data that looks like one.
func labelsTell(s Step, parent *node, parents []*node) bool {
	if s.Label == "" {
		return false
	}
	labelled := func(p *node) (labels []string) {
		for _, kid := range p.kids {
			if kid.tag == s.Tag {
				labels = append(labels, labelOf(kid))
			}
		}
		return filter(labels, func(label string) bool { return label != "" })
	}
	var all []string
	for _, p := range parents {
		all = append(all, labelled(p)...)
	}
	kinds := len(slices.Compact(slices.Sorted(slices.Values(all))))
	if len(parents) <= 1 {
		return kinds > 1
	}
	// With one labelled child to a parent, a label that varies is data, such as the term of a definition.
	several := slices.ContainsFunc(append(parents, parent), func(p *node) bool { return len(slices.Compact(labelled(p))) > 1 })
	return (kinds == 1 && len(all)*2 > len(parents)) || (several && kinds < len(all))
}

// classFor chooses the class, or none, that finds kid's like in most of the parents, and nothing else.
func classFor(parent, kid *node, parents []*node) string {
	matches := func(p *node, class string) []*node { return filter(p.kids, (&Step{Tag: kid.tag, Class: class}).admits) }
	best, bestScore := "", math.Inf(-1)
	for _, class := range kid.marks {
		own, score := len(matches(parent, class)), 0.0
		for _, p := range parents {
			score += float64(flag(len(matches(p, class)) > 0))
		}
		// One that picks out a single child beats any that does not.
		if score -= float64((own - 1) * (len(parents) + 1)); score > bestScore {
			best, bestScore = class, score
		}
	}
	lacking := filter(parents, func(p *node) bool { return len(matches(p, best)) == 0 })
	if best == "" || len(lacking) == 0 {
		return best
	}
	// A class may only tell the state of a place that every row has: open or closed, up or down.
	for _, class := range append(slices.Clone(kid.marks), "") {
		own := matches(parent, class)
		at := slices.Index(own, kid)
		elsewhere := map[string]bool{}
		for _, p := range parents {
			if like := matches(p, class); len(matches(p, best)) > 0 {
				for _, other := range like {
					elsewhere[strings.Join(other.marks, " ")] = elsewhere[strings.Join(other.marks, " ")] || !slices.Contains(other.marks, best)
				}
			}
		}
		variants := count(lacking, func(p *node) bool {
			like := matches(p, class)
			return len(like) == len(own) && !elsewhere[strings.Join(like[at].marks, " ")] && isVariant(kid, like[at])
		})
		if variants*5 >= len(lacking)*4 {
			return class
		}
	}
	return best
}

// isVariant tells whether other could be the same thing as n in another state.
func isVariant(n, other *node) bool {
	numeric := func(n *node) bool { shape := shapeOf(n.text); return shape != shapeText && shape != shapeMixed }
	return overlap(n.marks, other.marks) > 0 || (numeric(n) == numeric(other) && n.namedBy(factWords) == "")
}
