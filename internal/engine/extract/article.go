package extract

import (
	"regexp"
	"slices"
	"strconv"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// paragraphChars is the least text outside links that makes a block prose.
	paragraphChars = 80
	// coreShare is how much of an article's text its core holds.
	coreShare = 0.8
	// maxArticleNodes spares Readability the pages that are too large to be articles, since it copies a page up to five times.
	maxArticleNodes = 60_000
)

var (
	articleType = regexp.MustCompile(`(?i)(article|BlogPosting)$`)
	// Forums and shops call their pages articles too, but say this beside it.
	listType    = regexp.MustCompile(`(?i)(QAPage|DiscussionForumPosting|CollectionPage|SearchResultsPage)$`)
	articleName = regexp.MustCompile(`(entry|article|story)[ _-]*(content|body|text)`)
)

// article is what a page's article would be, if the page is one.
type article struct {
	sizes sizes
	// declared means that the page's metadata calls it an article, and marked that the markup around the core does.
	declared, marked bool
	// chosen is how much of each node's text Readability takes for the article.
	chosen map[*html.Node]int
	// core is the smallest element that holds most of that.
	core     *html.Node
	headline *html.Node
	// site is the host that most of the page's links lead to.
	site string
}

// findArticle selects the page's article, unless that would lose too much of content, which is what else would be kept.
func findArticle(body *html.Node, sizes sizes, content selection, types []string) (_ selection, ok bool) {
	if body.DataAtom != atom.Body || len(sizes) > maxArticleNodes || slices.ContainsFunc(types, listType.MatchString) {
		return selection{}, false
	}
	a := &article{sizes: sizes, declared: slices.ContainsFunc(types, articleType.MatchString), chosen: map[*html.Node]int{}, site: usualHost(body)}
	marked := parts(body, isMarkedAsArticle, nil)
	if !a.declared && len(marked) == 0 {
		return selection{}, false
	}
	for _, text := range readableTexts(body) {
		a.chosen[text] = sizes[text].text
		for outer := range text.Ancestors() {
			a.chosen[outer] += sizes[text].text
		}
	}
	if a.chosen[body] == 0 {
		return selection{}, false
	}
	a.core = a.coreOf(body)
	if a.marked = slices.ContainsFunc(marked, func(n *html.Node) bool { return holds(n, a.core) }); !a.declared && !a.marked {
		return selection{}, false
	}
	a.headline = headlineOf(body, a.core)
	return a.choose(selection{body, a.surroundings(body, nil)}, content)
}

// choose returns the article without the clutter in its core, or if that is doubtful, whole.
func (a *article) choose(whole, content selection) (_ selection, ok bool) {
	// Among listings and definitions, a short line or a list of links is content.
	if first(a.core, atom.Pre) == nil && first(a.core, atom.Dl) == nil {
		inCore := parts(a.core, a.isClutter, func(n *html.Node) bool { return isData(n) || isHeading(n) || n == a.headline })
		trimmed := selection{whole.root, slices.Concat(whole.without, inCore)}
		if trimmed.without = append(trimmed.without, danglingHeadings(trimmed)...); !a.isDoubtful(trimmed, content) {
			return trimmed, true
		}
	}
	return whole, !a.isDoubtful(whole, content)
}

func isMarkedAsArticle(n *html.Node) bool {
	return n.DataAtom == atom.Article || articleName.MatchString(namesOf(n))
}

// readableTexts returns the text nodes that Readability takes for the article. Its own copy of them is of no
// use, as it has lost the code's languages, the headline, and the tables and lists that it doubts.
func readableTexts(body *html.Node) (chosen []*html.Node) {
	texts := selection{root: body}.texts()
	for i, text := range texts {
		// Attributes are copied with a node, also with one of text.
		text.Attr = []html.Attribute{{Key: "lb-index", Val: strconv.Itoa(i)}}
	}
	parser := readability.NewParser()
	found, err := parser.ParseDocument(body.Parent.Parent, nil)
	if err != nil || found.Node == nil {
		return nil
	}
	for n := range found.Node.Descendants() {
		if i, err := strconv.Atoi(Attr(n, "lb-index")); err == nil {
			chosen = append(chosen, texts[i])
		}
	}
	return chosen
}

var containers = []atom.Atom{0, atom.Article, atom.Center, atom.Div, atom.Form, atom.Main, atom.Section, atom.Span}

func (a *article) coreOf(body *html.Node) *html.Node {
	core := body
	for n := range body.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(containers, n.DataAtom) && float64(a.chosen[n]) >= coreShare*float64(a.chosen[body]) {
			core = n
		}
	}
	return core
}

// headlineOf is the last h1 before the core or at its start, or nil.
func headlineOf(body, core *html.Node) (headline *html.Node) {
	for n := range body.Descendants() {
		if n == core {
			break
		} else if n.DataAtom == atom.H1 && oneLine(n) != "" {
			headline = n
		}
	}
	if inner := first(core, atom.H1); inner != nil && (headline == nil || core.DataAtom == atom.Article) {
		return inner
	}
	return headline
}

func holds(outer, n *html.Node) bool {
	for ; n != nil && n != outer; n = n.Parent {
	}
	return n != nil
}

// surroundings adds to found all that is under n, but for the core, the headline and Readability's paragraphs.
func (a *article) surroundings(n *html.Node, found []*html.Node) []*html.Node {
	if n == a.core {
		return found
	}
	for child := range n.ChildNodes() {
		switch {
		case child == a.headline:
		case holds(child, a.core) || holds(child, a.headline):
			found = a.surroundings(child, found)
		case min(a.chosen[child], a.sizes[child].plain()) < paragraphChars || child.DataAtom == atom.Header || a.isClutter(child):
			found = append(found, child)
		case slices.Contains(containers, child.DataAtom) && slices.ContainsFunc(slices.Collect(child.ChildNodes()), IsBlock):
			found = a.surroundings(child, found)
		}
	}
	return found
}
