package goal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// pieceChars is the size that a long line is cut to, so that a part of it can be kept.
const pieceChars = 600

// passage is a line of text, and whether it is on the screen.
type passage struct {
	text     string
	onScreen bool
}

// excerpt is as much of a text as fits so many tokens, in its order, with … for each gap.
// The screen comes first, then what holds the terms, with the line after it, and then the top.
func excerpt(all []passage, terms []string, tokens int) string {
	var texts []string
	var onScreen []bool
	for _, p := range all {
		for _, text := range cutUp(p.text) {
			texts, onScreen = append(texts, text), append(onScreen, p.onScreen)
		}
	}
	// In a request the text is a JSON string.
	cost := func(text string) int { return judge.Tokens([]string{text}) - 2 }
	scores, order := relevance(texts, terms), make([]int, len(texts))
	for i := len(texts) - 1; i >= 0; i-- {
		if order[i] = i; i > 0 {
			scores[i] = max(scores[i], scores[i-1]/2)
		}
	}
	kept := make([]bool, len(texts))
	keep := func(i, floor int) {
		// A line beside none that is kept opens one more gap.
		size := cost(texts[i])
		if (i == 0 || !kept[i-1]) && (i+1 == len(texts) || !kept[i+1]) {
			size += cost("…")
		}
		if !kept[i] && tokens-size >= floor {
			kept[i], tokens = true, tokens-size
		}
	}
	tokens -= cost("…")
	for i, half := 0, tokens/2; i < len(texts); i++ {
		if onScreen[i] {
			keep(i, half)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order {
		if tokens > 0 {
			keep(i, 0)
		}
	}
	return withGaps(texts, kept)
}

func withGaps(texts []string, kept []bool) string {
	var out []string
	for i, text := range texts {
		if kept[i] {
			out = append(out, text)
		} else if i == 0 || kept[i-1] {
			out = append(out, "…")
		}
	}
	return strings.Join(out, "\n")
}

// cutUp splits a long line at spaces.
func cutUp(text string) (pieces []string) {
	for len(text) > 4*pieceChars || snapshot.Shorten(text, pieceChars) != text {
		head := strings.TrimSuffix(snapshot.Shorten(text[:min(len(text), 4*pieceChars+4)], pieceChars), "…")
		if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
			head = head[:space+1]
		}
		pieces, text = append(pieces, head), text[len(head):]
	}
	return append(pieces, text)
}

// excerpt is the page within so many tokens, with each line as show words it, if it does.
func (p *page) excerpt(terms []string, tokens int, show func(*line) string) string {
	if p.dialog != nil {
		return "A " + p.dialog.kind + " dialog covers the page: " + p.dialog.message
	}
	var all []passage
	for _, l := range p.lines {
		if text := show(l); text != "" {
			all = append(all, passage{text, l.onScreen})
		}
	}
	return excerpt(all, terms, tokens)
}

// withRefs words a line for a judge, and withoutRefs for whoever set the goal.
func withRefs(l *line) string { return l.text }

func withoutRefs(l *line) string {
	return fold.Spaces(snapshot.Line{Prefix: l.Prefix, Note: l.Note, Spans: []snapshot.Span{{Text: l.words(byName)}}}.Text())
}
