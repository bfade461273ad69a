package extract

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

var boilerplateName = regexp.MustCompile(`(?i)(^|[\s_-])(nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|cookie|consent)($|[\s_-])`)

// KeepMainContent cuts the document down to its article, or if it is no article, to all but its boilerplate.
// types are what the page declares itself to be, in the words of schema.org or Open Graph.
// It returns how many characters of text it kept, and how many there were.
func (d *Document) KeepMainContent(types []string) (kept, all int) {
	sizes := measure(d.root)
	all = sizes[d.root].text
	content := withoutBoilerplate(d.root, sizes)
	if article, ok := findArticle(d.root, sizes, content, types); ok {
		content = article
	}
	for _, n := range content.without {
		n.Parent.RemoveChild(n)
	}
	d.root = content.root
	return measure(d.root)[d.root].text, all
}

// selection is a node without some of its parts, none of which holds another.
type selection struct {
	root    *html.Node
	without []*html.Node
}

// texts returns the selection's text nodes that are not blank.
func (s selection) texts() []*html.Node {
	without := setOf(s.without)
	found := parts(s.root, func(n *html.Node) bool { return without[n] || isText(n) }, nil)
	return slices.DeleteFunc(found, func(n *html.Node) bool { return without[n] })
}

func setOf(nodes []*html.Node) map[*html.Node]bool {
	set := map[*html.Node]bool{}
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

func isText(n *html.Node) bool { return n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" }

// withoutBoilerplate selects the page's main landmark or its one article element, and otherwise the body, in each
// case without the boilerplate around the content. It errs toward keeping, for the tables and lists of applications.
func withoutBoilerplate(body *html.Node, sizes sizes) selection {
	var mains, articles []*html.Node
	for n := range body.Descendants() {
		if n.DataAtom == atom.Main || Attr(n, "role") == "main" {
			mains = append(mains, n)
		} else if n.DataAtom == atom.Article {
			articles = append(articles, n)
		}
	}
	root := body
	switch {
	case len(mains) > 0 && sizes[mains[0]].text*10 > sizes[body].text:
		root = mains[0]
	case len(articles) == 1 && sizes[articles[0]].text*3 > sizes[body].text:
		root = articles[0]
	}
	boilerplate := parts(root, func(n *html.Node) bool {
		return n.Type == html.ElementNode && (sizes[n].text*2 < sizes[root].text || n.DataAtom == atom.Nav) && isBoilerplate(n, root == body)
	}, nil)
	if sizes.of(boilerplate).text == sizes[root].text {
		// Where there is nothing else, the boilerplate is the content.
		return selection{root: root}
	}
	return selection{root, boilerplate}
}

func isBoilerplate(n *html.Node, noLandmark bool) bool {
	role := Attr(n, "role")
	if n.DataAtom == atom.Nav || role == "navigation" || role == "banner" || role == "contentinfo" || role == "search" {
		return true
	}
	if !noLandmark || first(n, atom.H1) != nil {
		return false
	}
	for outer := range n.Ancestors() {
		if outer.DataAtom == atom.Article || outer.DataAtom == atom.Section {
			return false
		}
	}
	return n.DataAtom == atom.Header || n.DataAtom == atom.Footer || n.DataAtom == atom.Aside || role == "complementary" ||
		((n.DataAtom == atom.Div || n.DataAtom == atom.Ul) && boilerplateName.MatchString(Attr(n, "id")+" "+Attr(n, "class")))
}

// size counts the characters of some text, and those of them that are in links.
type size struct{ text, linked int }

func (s size) plain() int { return s.text - s.linked }

type sizes map[*html.Node]size

func (s sizes) of(nodes []*html.Node) (sum size) {
	for _, n := range nodes {
		sum = size{sum.text + s[n].text, sum.linked + s[n].linked}
	}
	return sum
}

// measure notes how much text each node holds.
func measure(root *html.Node) sizes {
	all := sizes{}
	var visit func(n *html.Node, linked bool) size
	visit = func(n *html.Node, linked bool) (sum size) {
		if n.Type == html.TextNode {
			sum.text = utf8.RuneCountInString(fold.Spaces(n.Data))
		}
		if linked {
			sum.linked = sum.text
		}
		for child := range n.ChildNodes() {
			s := visit(child, linked || (n.DataAtom == atom.A && Attr(n, "href") != ""))
			sum = size{sum.text + s.text, sum.linked + s.linked}
		}
		if sum.text > 0 {
			all[n] = sum
		}
		return sum
	}
	visit(root, false)
	return all
}
