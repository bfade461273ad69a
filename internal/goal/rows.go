package goal

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	rowChars = 120
	// proseChars is the length from which a line is a paragraph, and no caption.
	proseChars = 60
	// cardLines is how far above a control its card's heading may be.
	cardLines = 8
)

// findRows gives a control the words of its line, unless that is a paragraph.
// One that has namesakes gets them anyway, with the names in it and the top of its card.
func (p *page) findRows() {
	key := func(c *snapshot.Control) string { return c.Role + " " + c.Name }
	namesakes, previous := map[string]int{}, map[string]int{}
	for _, c := range p.controls {
		namesakes[key(c.Control)]++
	}
	plain, named := make([]string, len(p.lines)), make([]string, len(p.lines))
	for i, l := range p.lines {
		if plain[i] = tidyRow(l.words(func(*snapshot.Control) string { return "" })); len(plain[i]) > proseChars && !l.isItem() {
			plain[i] = ""
		}
		named[i] = tidyRow(l.words(func(c *snapshot.Control) string {
			if namesakes[key(c)] > 1 {
				return ""
			}
			return c.Name
		}))
	}
	for _, c := range p.controls {
		c.row = plain[c.line]
		if name := key(c.Control); namesakes[name] > 1 || c.Name == "" {
			from := max(previous[name], c.line-cardLines)
			c.row, previous[name] = p.card(named, min(from, c.line), c.line), c.line+1
		}
	}
}

// card is the words of a line, after the heading or else the two lines that lead up to it.
func (p *page) card(words []string, from, at int) string {
	if len(words[at]) > proseChars || (p.lines[at].isItem() && words[at] != "") {
		return words[at]
	}
	first := at
	for first > from && !p.lines[first].isHeading() {
		first--
	}
	if !p.lines[first].isHeading() {
		first = max(first, at-2)
	}
	parts := slices.DeleteFunc(slices.Clone(words[first:at+1]), func(text string) bool { return text == "" })
	for i, part := range parts {
		parts[i] = snapshot.Shorten(part, max(rowChars/len(parts), 40))
	}
	return snapshot.Shorten(strings.Join(parts, " | "), rowChars)
}

func (l *line) isHeading() bool { return strings.HasPrefix(l.Prefix, "#") }

// isItem tells whether the line is a list's item or a table's row, in which a bar stands before each cell.
func (l *line) isItem() bool { return l.Prefix == "- " || strings.HasPrefix(l.Spans[0].Text, "| ") }

// tidyRow drops the empty cells.
func tidyRow(text string) string {
	if !strings.ContainsFunc(text, fold.InWord) {
		return ""
	}
	var cells []string
	for cell := range strings.SplitSeq(text, "|") {
		if cell = strings.TrimSpace(cell); cell != "" {
			cells = append(cells, cell)
		}
	}
	return snapshot.Shorten(strings.Join(cells, " | "), rowChars)
}
