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

	// Path leads from the row to the value. Its last Wrappers steps only led further into the same text.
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
	// Number makes it a number. Figure keeps it text, but takes only a number's.
	Number bool `json:"number,omitempty"`
	Figure bool `json:"figure,omitempty"`
	// Decimal is the decimal mark, where the example or its page showed it.
	Decimal string `json:"decimal,omitempty"`
	// Struck means that the value is struck through. Otherwise a number that is does not count.
	Struck bool `json:"struck,omitempty"`
	// Alone means that the value leaves out what the example's did: for a run of text the formatting or link beside it, and for an element any badge.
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
	for i, step := range slices.Backward(f.Path) {
		if !step.Anywhere {
			continue
		}
		// The search does not leave a cell.
		if root := f.cellOf(start, i); root != nil {
			if like := root.findAll(step.admits, isRow); len(like) == 1 {
				if below := f.follow(like[0], i+1); len(below.nodes) > 0 && (len(found.nodes) == 0 || found.nodes[0].text == below.nodes[0].text || !found.nodes[0].hasBareText()) {
					return below
				}
			}
		}
	}
	found.unsure = found.unsure || (len(found.nodes) == 0 && f.Number && f.hasVariantIn(start))
	return found
}

// hasVariantIn tells whether a row has a number under a longer form of the field's class, such as price-sale for price.
func (f *Field) hasVariantIn(start *node) bool {
	return len(start.findAll(func(n *node) bool {
		return len(f.Path) > 0 && f.Path[len(f.Path)-1].Class != "" && strings.ContainsFunc(n.text, unicode.IsDigit) &&
			slices.ContainsFunc(n.marks, func(mark string) bool { return strings.Contains(mark, f.Path[len(f.Path)-1].Class) })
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

// findAll returns the nodes under n that pass a test, but none in those that pass skip.
func (n *node) findAll(test, skip func(*node) bool) (found []*node) {
	n.walk(func(inner *node) bool {
		if skip(inner) {
			return false
		}
		if test(inner) {
			found = append(found, inner)
		}
		return true
	})
	return found
}

// follow takes the path from one of its steps on.
func (f *Field) follow(at *node, step int) reached {
	if step == len(f.Path) {
		return reached{nodes: []*node{at}, exact: true}
	}
	s := &f.Path[step]
	next, unsure := s.from(at)
	// A term or a cell is often wrapped once as a whole, and formatted in many ways within that.
	holder := at.wrappedBy(step - (len(f.Path) - f.Wrappers))
	wrapsAll := holder != nil && (len(next) == 0 || (holder.is("dt") && len(at.kids) > 1))
	if step >= len(f.Path)-f.Wrappers && !s.Each && (wrapsAll || at.says(s, len(next) > 0)) {
		return reached{nodes: []*node{at}, exact: len(next) > 0}
	}
	all := reached{exact: true, unsure: unsure}
	for _, kid := range next {
		found := f.follow(kid, step+1)
		all = reached{append(all.nodes, found.nodes...), all.exact && found.exact, all.unsure || found.unsure}
	}
	return all
}

// wrappedBy returns the term or the cell, at most some levels up, of which n is all the text, or nil.
func (n *node) wrappedBy(levels int) *node {
	for at := n.parent; levels > 0 && at != nil && at.text == n.text; at, levels = at.parent, levels-1 {
		if at.is("dt") || at.isCell() {
			return at
		}
	}
	return nil
}

// says tells whether the value is all of n's text, where the example's was all in one child of n.
// That child is often only formatting, which another row has in part or not at all.
func (n *node) says(child *Step, hasChild bool) bool {
	formatting := n.isCell() || n.is("dd", "dt", "p") || n.isHeading() || child.Class == "" || slices.Contains([]string{"a", "code", "b", "strong", "em", "i"}, child.Tag)
	if !hasChild {
		unnamed := !slices.ContainsFunc(n.kids, func(kid *node) bool { return len(kid.marks) > 0 && kid.text != "" })
		return n.isCell() || n.is("dd", "dt") || n.isHeading() || (formatting && unnamed)
	}
	if child.Tag == "p" && child.Class == "" && (n.isCell() || n.is("dd")) {
		return len(n.kids) > 1
	}
	return (n.isCell() || n.is("dd", "dt", "p", "a", "code") || n.isHeading() || child.Class == "") && (n.hasBareText() || count(n.kids, child.admits) > 1)
}

func (n *node) hasBareText() bool {
	return slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.tag == textTag })
}

// isFormatting tells whether n only stresses a part of the sentence around it.
func (n *node) isFormatting() bool {
	return n != nil && n.is("em", "i", "b", "strong", "mark", "u", "code", "sub", "sup", "abbr", "wbr") && (len(n.marks) == 0 || n.is("mark", "code")) && !strings.HasSuffix(n.key, ":")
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
		inSentence := func(next *node) bool {
			return next != nil && next.text != "" && (next.isFormatting() || next.tag == textTag)
		}
		from, to := 0, 0
		for inSentence(n.sibling(from - 1)) {
			from--
		}
		isLinkWithin := func(at int) bool {
			return n.sibling(at+1) != nil && n.sibling(at).is("a") && n.sibling(at+1).tag == textTag
		}
		for inSentence(n.sibling(to+1)) || isLinkWithin(to+1) {
			to++
		}
		first, last := n.sibling(from), n.sibling(to)
		return n.parent.text[first.offset-n.parent.offset : last.offset+len(last.text)-n.parent.offset]
	case (f.Number || f.Figure) && !f.Struck && n.isStruck():
		return ""
	case (f.Number || f.Figure) && !f.Struck:
		return n.figureText()
	case !f.Struck && len(n.kids) > 1 && shapeOf(n.text) == shapeMoney && slices.ContainsFunc(n.kids, (*node).isStruck):
		return n.figureText()
	case f.Alone && len(n.kids) > 1 && n.hasBareText():
		kept := n.text
		for _, kid := range n.kids {
			if kid.isBadge() {
				kept = kept[:kid.offset-n.offset] + strings.Repeat(" ", len(kid.text)) + kept[kid.offset-n.offset+len(kid.text):]
			}
		}
		return oneLine(kept)
	}
	return n.text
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
	if f.CSS == "" && !standsBare(written, text) {
		return ""
	}
	return written
}
