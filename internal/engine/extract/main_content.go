package extract

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var boilerplateName = regexp.MustCompile(`(?i)(^|[\s_-])(nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|cookie|consent)($|[\s_-])`)

// mainContent returns the page's main landmark or its one article, and
// otherwise the body, in each case without the boilerplate around the content.
// It errs toward keeping: a scoring reader would drop the tables and lists of
// an application's page.
func mainContent(body *html.Node) *html.Node {
	sizes := map[*html.Node]int{}
	measure(body, sizes)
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
	case len(mains) > 0 && sizes[mains[0]]*10 > sizes[body]:
		root = mains[0]
	case len(articles) == 1 && sizes[articles[0]]*3 > sizes[body]:
		root = articles[0]
	}
	boilerplate := parts(root, func(n *html.Node) bool {
		return n.Type == html.ElementNode && (sizes[n]*2 < sizes[root] || n.DataAtom == atom.Nav) && isBoilerplate(n, root == body)
	}, nil)
	left := sizes[root]
	for _, n := range boilerplate {
		left -= sizes[n]
	}
	if left == 0 {
		// Where there is nothing else, the boilerplate is the content.
		return root
	}
	for _, n := range boilerplate {
		n.Parent.RemoveChild(n)
	}
	return root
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

// measure notes how much text each node holds.
func measure(n *html.Node, sizes map[*html.Node]int) int {
	if n.Type == html.TextNode {
		return len(strings.TrimSpace(n.Data))
	}
	for child := range n.ChildNodes() {
		sizes[n] += measure(child, sizes)
	}
	return sizes[n]
}
