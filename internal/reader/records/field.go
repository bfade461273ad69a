package records

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Field says how one value of a row is found.
type Field struct {
	Name string `json:"name"`

	// Path leads from the row to the value. Its last Wrappers steps passed elements that had the same text in the example.
	Path     []Step `json:"path,omitempty"`
	Wrappers int    `json:"wrappers,omitempty"`
	// Heading, if set, finds the heading of the row's group, from which Path then leads.
	Heading *Heading `json:"heading,omitempty"`
	// CSS takes the place of Path in a recipe that was written out, and Keys in one for embedded data.
	CSS  string   `json:"css,omitempty"`
	Keys []string `json:"keys,omitempty"`

	// Attr is the attribute that holds the value, if the text does not.
	Attr string `json:"attr,omitempty"`
	// Pattern is a regular expression whose group is the value, if that is not the whole text.
	Pattern string `json:"pattern,omitempty"`
	// Number makes it a number. Figure takes a number too, but gives it as text.
	Number bool `json:"number,omitempty"`
	Figure bool `json:"figure,omitempty"`
	// Decimal is the decimal mark, where the example or its page showed it.
	Decimal string `json:"decimal,omitempty"`
	// Struck means that the value is struck through. Otherwise a number that is does not count.
	Struck bool `json:"struck,omitempty"`
	// Alone leaves out the formatted words and links beside a run of text, and the badges in an element.
	Alone bool `json:"alone,omitempty"`
	// List makes it a list of all such values in the row.
	List bool `json:"list,omitempty"`

	pattern *regexp.Regexp
}

// Heading is the nearest element of a kind before the row, or before one of its ancestors.
type Heading struct {
	// Up is how many levels above the row the heading stands.
	Up   int  `json:"up"`
	Kind Kind `json:"kind"`
}

// reached is what a field finds in a row.
type reached struct {
	nodes []*node
	// exact means that no wrapper of the example's was missing, and unsure that the value could not be told from its neighbours.
	exact, unsure bool
}

func (f *Field) reach(r row, isRow func(*node) bool) reached {
	start := r.node
	if f.Heading != nil {
		if start = r.headings[f.Name]; start == nil {
			return reached{}
		}
	}
	found := f.follow(start, 0)
	if len(found.nodes) > 0 && found.exact {
		return found
	}
	for i := range slices.Backward(f.Path) {
		if moved := f.followAnywhere(start, i, isRow); len(moved.nodes) > 0 && (len(found.nodes) == 0 || !found.nodes[0].hasBareText()) {
			return moved
		}
	}
	found.unsure = found.unsure || (len(found.nodes) == 0 && f.Number && f.hasVariantIn(start))
	return found
}

// followAnywhere follows the path from the only element that fits one of its steps, at any depth. The search does not leave a cell.
func (f *Field) followAnywhere(start *node, step int, isRow func(*node) bool) reached {
	if !f.Path[step].Anywhere {
		return reached{}
	}
	if root := f.cellOf(start, step); root != nil {
		if like := root.findAll(f.Path[step].admits, isRow); len(like) == 1 {
			return f.follow(like[0], step+1)
		}
	}
	return reached{}
}

// column is the one from which the field starts, or else zero.
func (f *Field) column() Column {
	if len(f.Path) == 0 || f.Path[0].Column == nil || f.Heading != nil {
		return Column{}
	}
	return *f.Path[0].Column
}

// hasVariantIn tells whether a row has a number under a longer form of the field's class, such as price-sale for price.
func (f *Field) hasVariantIn(start *node) bool {
	return len(start.findAll(func(n *node) bool {
		return len(f.Path) > 0 && f.Path[len(f.Path)-1].Class != "" && strings.ContainsFunc(n.text, unicode.IsDigit) &&
			slices.ContainsFunc(n.classes, func(class string) bool { return strings.Contains(class, f.Path[len(f.Path)-1].Class) })
	}, never)) > 0
}

// cellOf returns the last cell that the path passes before one of its steps, or else start.
func (f *Field) cellOf(start *node, step int) *node {
	at, root := start, start
	for i := range f.Path[:step] {
		if !slices.ContainsFunc(f.Path[i:step], func(s Step) bool { return s.Column != nil || s.Label != "" }) {
			break
		}
		next, _ := f.Path[i].from(at)
		if len(next) == 0 {
			return nil
		}
		at, root = next[0], next[0]
	}
	return root
}

// follow takes the path from one of its steps on.
func (f *Field) follow(at *node, step int) reached {
	if step == len(f.Path) {
		return reached{nodes: []*node{at}, exact: true}
	}
	s := &f.Path[step]
	next, unsure := s.from(at)
	if depth := step - (len(f.Path) - f.Wrappers); depth >= 0 && !s.Each && wholeTexts.first(wrapping{at, s, len(next) > 0, depth}) {
		return reached{nodes: []*node{at}, exact: len(next) > 0}
	}
	all := reached{exact: true, unsure: unsure}
	for _, kid := range next {
		found := f.follow(kid, step+1)
		all = reached{append(all.nodes, found.nodes...), all.exact && found.exact, all.unsure || found.unsure}
	}
	return all
}

// wrapping is an element whose text, in the example, was all in one child. That child is often only formatting.
type wrapping struct {
	*node
	child    *Step
	hasChild bool
	// depth counts the wrappers of the example's text above this one.
	depth int
}

// wholeTexts say when the value is all of the element's text, and not just that child's.
var wholeTexts = rules[wrapping, bool]{
	{"a cell, a term or a heading without the child", func(w wrapping) bool { return !w.hasChild && w.isTextBlock() }},
	{"formatting that this row lacks", func(w wrapping) bool {
		formatting := w.is("p") || w.child.Class == "" || slices.Contains([]string{"a", "code", "b", "strong", "em", "i"}, w.child.Tag)
		return !w.hasChild && formatting && !slices.ContainsFunc(w.kids, func(kid *node) bool { return len(kid.classes) > 0 && kid.text != "" })
	}},
	{"all of a cell or a term, without the child", func(w wrapping) bool { return !w.hasChild && w.filledBlock() != nil }},
	{"all of a term, in several parts", func(w wrapping) bool { return len(w.kids) > 1 && w.filledBlock() != nil && w.filledBlock().is("dt") }},
	{"a cell or a definition with more than its paragraph", func(w wrapping) bool {
		return w.hasChild && w.child.Tag == "p" && w.child.Class == "" && (w.isCell() || w.is("dd")) && len(w.kids) > 1
	}},
	{"more text beside the formatting", func(w wrapping) bool {
		return w.hasChild && (w.isTextBlock() || w.is("p", "a", "code") || w.child.Class == "") && (w.hasBareText() || count(w.kids, w.child.admits) > 1)
	}},
}

func (n *node) isTextBlock() bool { return n.isCell() || n.is("dd", "dt") || n.isHeading() }

// filledBlock returns the term or the cell, among the wrappers above, that has no other text than the element's; or nil.
func (w wrapping) filledBlock() *node {
	for at, levels := w.parent, w.depth; levels > 0 && at != nil && at.text == w.text; at, levels = at.parent, levels-1 {
		if at.is("dt") || at.isCell() {
			return at
		}
	}
	return nil
}

func (n *node) hasBareText() bool {
	return slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.tag == textTag })
}

// isFormatting tells whether n only stresses a part of the sentence around it.
func (n *node) isFormatting() bool {
	return n != nil && n.is("em", "i", "b", "strong", "mark", "u", "code", "sub", "sup", "abbr", "wbr") && (len(n.classes) == 0 || n.is("mark", "code")) && !strings.HasSuffix(n.key, ":")
}

func (n *node) isStruck() bool { return n.is("s", "del", "strike") || n.has("lb-struck") }

// textIn returns the text that the field takes from a node, before any pattern.
func (f *Field) textIn(n *node) string {
	if f.Number && !f.List && f.Attr+f.CSS == "" && !n.isStruck() {
		n = n.wholeNumber()
	}
	switch {
	case f.Attr != "":
		return oneLine(n.attr(f.Attr))
	case n.tag == textTag && !f.Alone:
		return n.sentence()
	case (f.Number || f.Figure) && !f.Struck && n.isStruck():
		return ""
	case (f.Number || f.Figure) && !f.Struck:
		return n.numberText()
	case !f.Struck && len(n.kids) > 1 && shapeOf(n.text) == shapeMoney && slices.ContainsFunc(n.kids, (*node).isStruck):
		return n.numberText()
	case f.Alone && len(n.kids) > 1 && n.hasBareText():
		return n.textWithoutBadges()
	}
	return n.text
}

// sentence returns a run of text with the formatted words and the links that continue it.
func (n *node) sentence() string {
	inSentence := func(next *node) bool {
		return next != nil && next.text != "" && (next.isFormatting() || next.tag == textTag)
	}
	isLinkWithin := func(next *node) bool {
		return next != nil && next.is("a") && next.sibling(1) != nil && next.sibling(1).tag == textTag
	}
	first, last := n, n
	for inSentence(first.sibling(-1)) {
		first = first.sibling(-1)
	}
	for inSentence(last.sibling(1)) || isLinkWithin(last.sibling(1)) {
		last = last.sibling(1)
	}
	return n.parent.text[first.offset-n.parent.offset : last.offset+len(last.text)-n.parent.offset]
}

func (n *node) textWithoutBadges() string {
	text := []byte(n.text)
	for _, badge := range filter(n.kids, (*node).isBadge) {
		copy(text[badge.offset-n.offset:], strings.Repeat(" ", len(badge.text)))
	}
	return oneLine(string(text))
}

func (n *node) isBadge() bool { return n.text != "" && n.namedBy("badge pill chip") != "" }

// cut returns the value in a text as it is written, or "" if the text has none.
func (f *Field) cut(text string) string {
	if f.pattern != nil {
		at := f.pattern.FindStringSubmatchIndex(text)
		if len(at) < 4 || at[2] < 0 {
			return ""
		}
		// "1.2k" is not 1.2, unless the example's number was followed by the same.
		if (f.Number || f.Figure) && at[1] == at[3] && magnitude().MatchString(text[at[3]:]) && !strings.ContainsAny(text[at[3]:at[3]+1], "/:") {
			return ""
		}
		return strings.TrimSpace(text[at[2]:at[3]])
	}
	if !f.Number && !f.Figure {
		return text
	}
	// The example's number stood alone, so one among words is something else.
	written, _ := soleNumber(text)
	if f.CSS == "" && !isBareNumber(written, text) {
		return ""
	}
	return written
}
