package extract

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// clutter is what stands in an article and is no part of it.
var clutter = []struct {
	name string
	is   func(*article, *html.Node) bool
}{
	{"fixed to the screen", func(_ *article, n *html.Node) bool { return isFixed(n) }},
	{"named as an aside", func(_ *article, n *html.Node) bool { return isNamedAside(n) }},
	{"photograph", (*article).isPhotograph},
	{"teaser", (*article).isTeaser},
	{"scrap that Readability drops", (*article).isScrap},
}

// isClutter is never true of the headline, of a large part of the article, or of a part of a sentence, a table or a listing.
func (a *article) isClutter(n *html.Node) bool {
	if n.Type != html.ElementNode || holds(n, a.headline) || a.chosen[n]*2 > a.chosen[a.core] || a.isInSentence(n) || isData(n) || holdsData(n) {
		return false
	}
	for _, kind := range clutter {
		if kind.is(a, n) {
			return true
		}
	}
	return false
}

func isData(n *html.Node) bool {
	return n.DataAtom == atom.Pre || n.DataAtom == atom.Table || n.DataAtom == atom.Dl
}

func holdsData(n *html.Node) bool { return len(parts(n, isData, nil)) > 0 }

func (a *article) isInSentence(n *html.Node) bool {
	if IsBlock(n) || Attr(n, "lb-box") != "" {
		return false
	}
	return slices.ContainsFunc(slices.Collect(n.Parent.ChildNodes()), isText)
}

func isFixed(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "lb-fixed" })
}

// isBeside tells whether n is drawn over the page, or in another column than the article.
func (a *article) isBeside(n *html.Node) bool {
	left, right, known := edgesOf(n)
	if !known {
		return false
	}
	coreLeft, coreRight, known := edgesOf(a.core)
	return isFixed(n) || (known && (right <= coreLeft || left >= coreRight) && right-left < coreRight-coreLeft)
}

func edgesOf(n *html.Node) (left, right int, known bool) {
	_, err := fmt.Sscan(Attr(n, "lb-box"), &left, &right)
	return left, right, err == nil && right > left
}

var (
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
	asideName = regexp.MustCompile(`(^|[^a-z])(ads?|advert\w*|sponsored|promo|cta|newsletter|signup|subscribe|subscription|share|sharing|sharedaddy|` +
		`related|recommended|trending|popular|comments?|disqus|breadcrumbs?|tags|byline|bio|author|timestamp|date|meta|copyright|disclosure|sidebar|footer)([^a-z]|$)`)
	captionName = regexp.MustCompile(`caption|credit|gallery|slideshow`)
)

// namesOf is an element's classes in lower case, with their words apart.
func namesOf(n *html.Node) string {
	names := Attr(n, "class")
	// The id of a heading or a section is made from its words, whatever they are.
	if n.DataAtom == atom.Div {
		names += " " + Attr(n, "id")
	}
	return strings.ToLower(wordStart.ReplaceAllString(names, "$1 $2"))
}

func isNamedAside(n *html.Node) bool {
	return n.DataAtom == atom.Nav || n.DataAtom == atom.Button || n.DataAtom == atom.Time || asideName.MatchString(namesOf(n))
}

// isPhotograph finds the captions and credits of pictures.
func (a *article) isPhotograph(n *html.Node) bool {
	if n.DataAtom == atom.Figure {
		return first(n, atom.Figcaption) != nil && first(n, atom.Blockquote) == nil
	}
	return captionName.MatchString(namesOf(n))
}

// isTeaser finds a line that is little else than a headline which links to another page of the site.
func (a *article) isTeaser(n *html.Node) bool {
	s := a.sizes[n]
	if !IsBlock(n) || s.linked < 25 || s.linked*10 < s.text*7 || a.isTitle(n) {
		return false
	}
	return usualHost(n) == a.site
}

// isScrap finds what Readability drops, but for the headings, lists and prose that it drops by mistake.
func (a *article) isScrap(n *html.Node) bool {
	s := a.sizes[n]
	if s.text == 0 || a.chosen[n] > 0 || a.isTitle(n) {
		return false
	}
	listed := n.DataAtom == atom.Li || n.Parent.DataAtom == atom.Li || first(n, atom.Li) != nil
	return (s.plain() < paragraphChars && !listed) || s.linked*4 > s.text || first(n, atom.Input) != nil
}

// isTitle tells whether n is a heading, or little more.
func (a *article) isTitle(n *html.Node) bool {
	headings := parts(n, isHeading, nil)
	return isHeading(n) || (len(headings) == 1 && a.sizes[headings[0]].text*2 >= a.sizes[n].text)
}

func isHeading(n *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

// danglingHeadings returns those at the end, whose sections were left out.
func danglingHeadings(s selection) (headings []*html.Node) {
	without := setOf(s.without)
	for _, n := range slices.Backward(parts(s.root, func(n *html.Node) bool { return without[n] || isHeading(n) || isText(n) }, nil)) {
		if isText(n) && !without[n] {
			break
		} else if !without[n] {
			headings = append(headings, n)
		}
	}
	return headings
}

// usualHost is the one that most of the links under root lead to.
func usualHost(root *html.Node) (usual string) {
	counts := map[string]int{}
	for n := range root.Descendants() {
		if address, err := url.Parse(Attr(n, "href")); err == nil && address.Host != "" {
			if counts[address.Host]++; counts[address.Host] > counts[usual] {
				usual = address.Host
			}
		}
	}
	return usual
}
