package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// introductionChars is the length under which prose may be only the introduction to a list.
const introductionChars = 1000

// cut is what taking a page for an article would do to it.
type cut struct {
	*article
	found selection
	// kept are the article's text nodes. lost are the others of the page's content, but for those that are plainly asides.
	kept, lost []*html.Node
}

// doubts are the signs that a cut takes content, and that the page may be no article whatever it says of itself.
var doubts = []struct {
	name  string
	holds func(cut) bool
}{
	{"little prose", cut.hasLittleProse},
	{"much else", cut.losesMuch},
	{"much between the headline and the text", cut.startsLate},
	{"lists of links", cut.losesLinks},
	{"tables or listings elsewhere", cut.losesData},
	{"one post or section of several", cut.hasPeers},
	{"records", cut.losesFields},
}

func (a *article) isDoubtful(found, content selection) bool {
	c := cut{article: a, found: found, kept: found.texts()}
	kept, boilerplate := setOf(c.kept), setOf(content.without)
	c.lost = parts(content.root, func(n *html.Node) bool { return isText(n) && !kept[n] }, func(n *html.Node) bool {
		// Comments are an aside only to what is surely an article.
		return boilerplate[n] || ((a.isBeside(n) || (a.declared && isNamedAside(n))) && !holds(n, a.core))
	})
	for _, doubt := range doubts {
		if doubt.holds(c) {
			return true
		}
	}
	return false
}

func (c cut) hasLittleProse() bool {
	blocks := map[*html.Node]int{}
	for _, text := range c.kept {
		block := text.Parent
		for !IsBlock(block) && block.Parent != nil {
			block = block.Parent
		}
		blocks[block] += c.sizes[text].plain()
	}
	prose := 0
	for _, chars := range blocks {
		if chars >= paragraphChars {
			prose += chars
		}
	}
	return prose < 3*paragraphChars || prose*3 < c.sizes.of(c.kept).text
}

func (c cut) losesMuch() bool {
	kept, lost := c.sizes.of(c.kept).text, c.sizes.of(c.lost)
	switch {
	case !c.declared:
		return lost.plain()*10 > kept || lost.text*2 > kept
	case kept < introductionChars:
		return lost.plain()*4 > kept*3 || lost.text > kept
	}
	// A long text that both metadata and markup call an article is one, however much follows it.
	return !c.marked && (lost.plain() > kept || lost.text > kept*4)
}

// startsLate finds the list that has some prose at its foot.
func (c cut) startsLate() bool {
	lost, between, begun := setOf(c.lost), 0, false
	for n := range c.found.root.Descendants() {
		if begun = begun || n == c.headline; n == c.core {
			break
		} else if begun && lost[n] {
			between += c.sizes[n].text
		}
	}
	return between*2 > c.sizes.of(c.kept).text
}

// losesLinks finds the table of contents that has an introduction.
func (c cut) losesLinks() bool {
	inCore := slices.DeleteFunc(slices.Clone(c.lost), func(text *html.Node) bool { return !holds(c.core, text) })
	return c.sizes.of(inCore).linked*3 > c.sizes.of(c.kept).text
}

func (c cut) losesData() bool {
	return c.lostIn(func(n *html.Node) bool { return isData(n) && !holds(n, c.core) }) >= paragraphChars/2
}

// lostIn is how much text outside links is lost in the elements that pass test.
func (c cut) lostIn(test func(*html.Node) bool) (chars int) {
	for _, text := range c.lost {
		if slices.ContainsFunc(slices.Collect(text.Ancestors()), test) {
			chars += c.sizes[text].plain()
		}
	}
	return chars
}

// kindOf is the same for the elements that one template makes.
func kindOf(n *html.Node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(Attr(n, "class")), " ")
	return n.Data + "." + class
}

// hasPeers looks for lost text that stands where the core does, under elements of the same kinds.
func (c cut) hasPeers() bool {
	if Attr(c.core, "class") == "" && c.core.DataAtom != atom.Section && c.core.DataAtom != atom.Article {
		return false
	}
	if c.declared {
		// A layout's grid makes peers too, with little in them.
		return c.lostIn(c.isPeer)*5 > c.sizes.of(c.kept).text
	}
	return c.lostIn(c.isPeer) > 0
}

func (c cut) isPeer(n *html.Node) bool {
	if n == c.core || Attr(n, "class") != Attr(c.core, "class") {
		return false
	}
	core := c.core
	for ; n != nil && core != nil && n != core && kindOf(n) == kindOf(core); n, core = n.Parent, core.Parent {
	}
	return n == core
}

// losesFields looks for clutter that recurs with other words, as the authors of a thread and the prices of a list do.
func (c cut) losesFields() bool {
	values := map[string][]string{}
	for _, n := range c.found.without {
		if !holds(c.core, n) || c.sizes[n].text == 0 || c.isPhotograph(n) || c.isTeaser(n) || isHeading(n) || (n.Parent == c.core && !isNamedAside(n)) {
			continue
		}
		kind := kindOf(n.Parent) + " " + kindOf(n)
		if text := oneLine(n); !slices.Contains(values[kind], text) {
			values[kind] = append(values[kind], text)
		}
		if len(values[kind]) >= 3 || (len(values[kind]) == 2 && n.Parent != c.core) {
			return true
		}
	}
	return false
}
