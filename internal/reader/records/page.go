// Package records works out, from one example row, a recipe that reads every
// row of a page, and applies recipes. It uses no model and does no I/O.
package records

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
)

// The tags of a run of text, and of a stand-in for a run of siblings.
const textTag, runTag = "#text", "#run"

// Page is a parsed page. It is not safe for concurrent use.
type Page struct {
	url   *url.URL
	title string
	lang  string
	body  *node
	nodes map[*html.Node]*node
	// parts are the elements to which reading is narrowed, if it is.
	parts []*node
	// data holds the embedded JSON documents.
	data []any
}

// node is an element or a run of text that is shown.
type node struct {
	src    *html.Node
	tag    string
	parent *node
	kids   []*node
	// classes include the attributes that name it as a class does.
	classes []string
	// text is on one line, and key is the same as it is compared.
	text, key string
	// offset is where text starts in that of the page.
	offset int
	// index is its place among its parent's kids, and first and last span it and all under it in document order.
	index, first, last int
	// table and cells are set for a table's row; a cell that spans is in each of its places.
	table *table
	cells []*node
}

// Parse reads a page as browser.Markup gives it.
func Parse(address, title, markup string, data []string) (*Page, error) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return nil, err
	}
	p := &Page{url: &url.URL{}, title: title, nodes: map[*html.Node]*node{}}
	if parsed, err := url.Parse(address); err == nil {
		p.url = parsed
	}
	body := root
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == "body" {
			body, p.lang = n, extract.Attr(n.Parent, "lang")
			break
		}
	}
	b := builder{page: p}
	p.body = b.add(body, nil)
	text, key := b.text.String(), b.key.String()
	for i, n := range b.all {
		at := b.spans[i]
		n.text, n.key = strings.TrimSpace(text[at[0]:at[1]]), key[at[2]:at[3]]
		n.offset = at[1] - len(strings.TrimLeft(text[at[0]:at[1]], " "))
	}
	for _, n := range b.all {
		if n.tag != textTag && extract.IsTable(n.src) {
			p.layOut(n)
		}
	}
	p.loadPictures(b.all)
	for _, document := range data {
		if value, ok := ordered.Parse(document); ok {
			p.data = append(p.data, value)
		}
	}
	return p, nil
}

// loadPictures gives each picture that still shows a placeholder the address that waits in its data-src.
func (p *Page) loadPictures(all []*node) {
	lazy, shown := filter(all, func(n *node) bool { return n.tag == "img" && n.attr("data-src") != "" }), map[string]int{}
	for _, n := range lazy {
		shown[n.attr("src")]++
	}
	for _, n := range lazy {
		if address, err := p.url.Parse(n.attr("data-src")); err == nil && (shown[n.attr("src")] > 1 || !n.has("src")) {
			n.src.Attr = append(filter(n.src.Attr, func(a html.Attribute) bool { return a.Key != "src" }), html.Attribute{Key: "src", Val: address.String()})
		}
	}
}

// builder writes the page's text once; each node's is a slice of it.
type builder struct {
	page      *Page
	text, key strings.Builder
	all       []*node
	spans     [][4]int
}

func (b *builder) space() {
	if text := b.text.String(); text != "" && text[len(text)-1] != ' ' {
		b.text.WriteByte(' ')
	}
}

func (b *builder) add(src *html.Node, parent *node) *node {
	n := &node{src: src, tag: src.Data, parent: parent, first: len(b.all)}
	b.all, b.spans, b.page.nodes[src] = append(b.all, n), append(b.spans, [4]int{}), n
	from, keyFrom := b.text.Len(), b.key.Len()
	if src.Type == html.TextNode {
		n.tag = textTag
		for _, r := range norm.NFC.String(src.Data) {
			if unicode.IsSpace(r) {
				b.space()
			} else {
				b.text.WriteRune(r)
			}
		}
		b.key.WriteString(keyOf(src.Data))
	} else {
		b.addKids(n)
	}
	n.last, b.spans[n.first] = len(b.all)-1, [4]int{from, b.text.Len(), keyFrom, b.key.Len()}
	return n
}

func (b *builder) addKids(n *node) {
	if n.classes = classesOf(n.src); n.has("lb-part") {
		b.page.parts = append(b.page.parts, n)
	}
	if n.isBlock() {
		b.space()
		defer b.space()
	}
	for child := range n.src.ChildNodes() {
		switch {
		case child.Type == html.TextNode && strings.TrimSpace(child.Data) == "":
			b.space()
		case child.Type == html.TextNode || (child.Type == html.ElementNode && !hasAttr(child, "hidden")):
			between := joint(b.text.String(), child)
			b.text.WriteString(between)
			b.key.WriteString(strings.Trim(between, "^"))
			kid := b.add(child, n)
			kid.index, n.kids = len(n.kids), append(n.kids, kid)
		}
	}
}

func hasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func (n *node) has(name string) bool    { return hasAttr(n.src, name) }
func (n *node) attr(name string) string { return extract.Attr(n.src, name) }

func (n *node) is(tags ...string) bool { return slices.Contains(tags, n.tag) }

func (n *node) isBlock() bool { return extract.IsBlock(n.src) || n.has("lb-block") || n.is("td", "th") }

func (n *node) isHeading() bool {
	return n.is("h1", "h2", "h3", "h4", "h5", "h6", "caption", "legend", "summary") || n.attr("role") == "heading"
}

// isCell tells whether n is a cell of a table.
func (n *node) isCell() bool { return n.is("td", "th") || strings.HasSuffix(n.attr("role"), "cell") }

// holds tells whether inner is n or is under it. A row holds a cell that spans down into it.
func (n *node) holds(inner *node) bool {
	return (n.first <= inner.first && inner.last <= n.last) || n.columnOf(inner) >= 0
}

// upward gives n and its ancestors.
func (n *node) upward() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for at := n; at != nil && yield(at); {
			at = at.parent
		}
	}
}

// walk visits all that is under n. It does not look into a node for which visit returns false.
func (n *node) walk(visit func(*node) bool) {
	for _, kid := range n.kids {
		if visit(kid) {
			kid.walk(visit)
		}
	}
}

// branch returns the kid of n that holds inner, or nil.
func (n *node) branch(inner *node) *node {
	for at := range inner.upward() {
		if len(n.kids) > 0 && at.parent == n.kids[0].parent && n.holds(at) {
			return at
		}
	}
	return nil
}

// sibling returns the node that is some places after n, or nil.
func (n *node) sibling(offset int) *node {
	if at := n.index + offset; n.parent != nil && at >= 0 && at < len(n.parent.kids) {
		return n.parent.kids[at]
	}
	return nil
}

// common returns the lowest node that holds all of some nodes.
func common(nodes []*node) *node {
	at := slices.MaxFunc(nodes, func(a, b *node) int { return a.first - b.first })
	for slices.ContainsFunc(nodes, func(n *node) bool { return !at.holds(n) }) {
		at = at.parent
	}
	return at
}

// spanned returns the items, which are in the page's order, whose node is n or under it.
func spanned[T any](n *node, items []T, nodeOf func(T) *node) []T {
	at := func(first int) int {
		i, _ := slices.BinarySearchFunc(items, first, func(item T, first int) int { return nodeOf(item).first - first })
		return i
	}
	return items[at(n.first):at(n.last+1)]
}

// IsNarrowed tells whether only a part of the page is to be read.
func (p *Page) IsNarrowed() bool { return len(p.parts) > 0 }

// inScope tells whether n is in the part to which reading is narrowed.
func (p *Page) inScope(n *node) bool {
	for at := range n.upward() {
		if len(p.parts) == 0 || at.has("lb-part") {
			return true
		}
	}
	return false
}

// AsksForPassword tells whether the page shows a password field.
func (p *Page) AsksForPassword() bool {
	return len(p.body.findAll(func(n *node) bool { return n.tag == "input" && strings.EqualFold(n.attr("type"), "password") }, never)) > 0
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

func never(*node) bool { return false }

// texts returns the runs of text under n.
func (n *node) texts() []*node {
	return n.findAll(func(inner *node) bool { return inner.tag == textTag }, never)
}

func (n *node) className() string { return strings.Join(n.classes, " ") }

// findOutermost is findAll that does not look into what it has found.
func (n *node) findOutermost(test, skip func(*node) bool) []*node {
	return n.findAll(test, func(inner *node) bool { return skip(inner) || (inner.parent != n && test(inner.parent)) })
}
