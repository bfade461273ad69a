// Package extract turns the HTML of what a page shows into Markdown, text,
// links or tables. It does no I/O.
package extract

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Document is a parsed page, or a part of one.
type Document struct{ root *html.Node }

// Parse reads markup. All of its text goes through text, and each address through link first.
// Before that, the secrets are hidden that the markup splits.
func Parse(markup string, secrets *policy.Secrets, text, link func(string) string) (*Document, error) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return nil, fmt.Errorf("the page is nested too deeply to extract whole: %w", err)
	}
	if !secrets.Empty() {
		secrets.ScrubParts(textParts(root, nil))
	}
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			n.Data = text(n.Data)
		}
		for i, a := range n.Attr {
			if a.Key == "href" || a.Key == "src" {
				a.Val = link(a.Val)
			}
			if name := Attr(n, "name"); n.DataAtom == atom.Meta && a.Key == "content" && name != "" && !strings.HasPrefix(a.Val, "http") && policy.LooksSecret(name, a.Val) {
				a.Val = hidden
			}
			n.Attr[i].Val = text(a.Val)
		}
	}
	// A frameset has no body.
	return &Document{cmp.Or(first(root, atom.Body), root)}, nil
}

// HTML returns the markup.
func (d *Document) HTML() string {
	var b strings.Builder
	for n := range d.root.ChildNodes() {
		_ = html.Render(&b, n)
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(b.String(), "$1$2"))
}

// Blank lines are content only in preformatted text, which the first group keeps whole.
var blankLines = regexp.MustCompile(`(?s)(<pre[ >].*?</pre>|<textarea[ >].*?</textarea>)|(\n)\s*\n`)

// Markdown returns the document with its headings, lists, tables and links.
func (d *Document) Markdown() (string, error) {
	conv := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(
		commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip), commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve))))
	for n := range d.root.Descendants() {
		// A link's tooltip mostly says its text again.
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "title" })
	}
	markdown, err := conv.ConvertNode(d.root)
	return string(markdown), err
}

// DropAddresses leaves of each link its text, and of each picture its description.
func (d *Document) DropAddresses() {
	for n := range d.root.Descendants() {
		switch n.DataAtom {
		case atom.Img:
			n.Type, n.DataAtom, n.Data = html.TextNode, 0, " "+Attr(n, "alt")+" "
		case atom.A:
			n.DataAtom, n.Data = atom.Span, "span"
		}
	}
}

// Text returns the words, a block a line.
func (d *Document) Text() string {
	var lines []string
	for line := range strings.Lines(textOf(d.root, false)) {
		if line = strings.TrimRight(line, " \t\n"); strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// Link is a link's text and its absolute address.
type Link struct{ Text, Href string }

// Links returns each distinct link, in order.
func (d *Document) Links() []Link {
	var links []Link
	seen := map[Link]bool{}
	for n := range d.root.Descendants() {
		link := Link{Href: Attr(n, "href")}
		if n.DataAtom != atom.A || link.Href == "" {
			continue
		}
		if link.Text = oneLine(n); link.Text == "" {
			link.Text = cmp.Or(Attr(n, "aria-label"), Attr(n, "title"))
		}
		if !seen[link] {
			seen[link], links = true, append(links, link)
		}
	}
	return links
}

var blocks = []atom.Atom{atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Dd, atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt,
	atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr,
	atom.Legend, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tr, atom.Ul}

// IsBlock tells whether n starts a line by default.
func IsBlock(n *html.Node) bool { return slices.Contains(blocks, n.DataAtom) }

var spaces = regexp.MustCompile(`\s+`)

// textOf is the text under n. With standIns, pictures and fields give their alt text and values.
func textOf(n *html.Node, standIns bool) string {
	var out []byte
	var write func(n *html.Node, pre, cell bool)
	write = func(n *html.Node, pre, cell bool) {
		if n.Type == html.TextNode {
			out = appendText(out, n.Data, pre)
			return
		}
		gap := ""
		switch {
		case n.DataAtom == atom.Td || n.DataAtom == atom.Th:
			if cell = first(n, atom.Table) == nil; followsCell(n) {
				out = append(out, '\t')
			}
		case n.DataAtom == atom.Input || (standIns && n.DataAtom == atom.Img):
			out = append(out, Attr(n, "value")+Attr(n, "alt")...)
		case IsBlock(n) && !cell:
			gap = "\n"
		case IsBlock(n) && !endsInSpace(out):
			gap = " "
		}
		out = append(out, gap...)
		for child := range n.ChildNodes() {
			write(child, pre || n.DataAtom == atom.Pre, cell)
		}
		out = append(out, gap...)
	}
	write(n, false, false)
	return string(out)
}

// appendText collapses white space as a browser does, unless the text is preformatted.
func appendText(out []byte, text string, pre bool) []byte {
	if !pre {
		if text = spaces.ReplaceAllString(text, " "); endsInSpace(out) {
			text = strings.TrimPrefix(text, " ")
		}
	}
	return append(out, text...)
}

func endsInSpace(out []byte) bool {
	return len(out) == 0 || strings.ContainsRune(" \t\n", rune(out[len(out)-1]))
}

func followsCell(n *html.Node) bool {
	for n = n.PrevSibling; n != nil; n = n.PrevSibling {
		if isCell(n) {
			return true
		}
	}
	return false
}

func oneLine(n *html.Node) string {
	return fold.Spaces(textOf(n, true))
}

// Attr is the value of an attribute, or "".
func Attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func first(root *html.Node, tag atom.Atom) *html.Node {
	for n := range root.Descendants() {
		if n.DataAtom == tag {
			return n
		}
	}
	return nil
}
