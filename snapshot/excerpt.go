package snapshot

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// worth is how well a piece of a line matches.
func worth(piece Span, phrase string, terms []string) float64 {
	text := fold.Search(piece.words() + roleWord(piece.Control))
	score := strength(text, phrase)
	for _, term := range terms {
		score += strength(text, term)
	}
	return score
}

// isBar tells a toolbar or a menu bar. A row's controls belong together, however many they are.
func isBar(line Line) bool {
	return line.Group == 0 && len(line.controls()) >= minBar && !slices.ContainsFunc(line.Spans, func(s Span) bool { return strings.TrimSpace(s.Text) != "" })
}

// barExcerpt keeps those of a bar's controls that match. If one has a namesake, the first stays too, to tell the bar by.
func barExcerpt(line Line, phrase string, terms []string, names map[string]int) Line {
	controls, gap := line.controls(), " "
	matches := func(c *Control) bool { return worth(Span{Control: c}, phrase, terms) > 0 }
	inDoubt := slices.ContainsFunc(controls, func(c *Control) bool { return names[c.Name] > 1 && matches(c) })
	line.Spans = nil
	for i, control := range controls {
		switch span := (Span{Control: control}); {
		case !matches(control) && (i > 0 || !inDoubt):
			gap = " … "
		case line.Spans == nil:
			line.Spans, gap = []Span{span}, " "
		default:
			line.Spans, gap = append(line.Spans, Span{Text: gap}, span), " "
		}
	}
	if gap != " " {
		line.Spans = append(line.Spans, Span{Text: " …"})
	}
	return line
}

// excerpt cuts a long line, or a field's long value, down to the sentences around its best match.
// names counts the controls of each name that were found.
func excerpt(line Line, phrase string, terms []string, names map[string]int) Line {
	if isBar(line) {
		return barExcerpt(line, phrase, terms, names)
	}
	line.Spans = slices.Clone(line.Spans)
	for i, span := range line.Spans {
		if span.Control != nil && utf8.RuneCountInString(span.Control.Value) > 3*excerptChars && worth(Span{Text: span.Control.Value}, phrase, terms) > 0 {
			field := *span.Control
			field.Value = excerpt(Line{Spans: []Span{{Text: field.Value}}}, phrase, terms, nil).words()
			line.Spans[i].Control = &field
		}
	}
	if utf8.RuneCountInString(line.words()) <= 3*excerptChars {
		return line
	}
	pieces := sentencesOf(line)
	at, best := 0, 0.0
	for i, piece := range pieces {
		if score := worth(piece, phrase, terms); score > best {
			at, best = i, score
		}
	}
	from, to := at, at+1
	for size := 0; from > 0 && size < excerptChars && !strings.HasSuffix(pieces[from-1].Text, ". "); size += len(pieces[from].words()) {
		from--
	}
	for size := 0; to < len(pieces) && size < excerptChars && !strings.HasSuffix(pieces[to-1].Text, ". "); to++ {
		size += len(pieces[to].words())
	}
	line.Spans = nil
	if from > 0 {
		line.Spans = []Span{{Text: "…"}}
	}
	line.Spans = append(line.Spans, pieces[from:to]...)
	if to < len(pieces) {
		line.Spans = append(line.Spans, Span{Text: "…"})
	}
	return line
}

// sentencesOf splits a line into its controls and sentences, and a long sentence at its spaces.
func sentencesOf(line Line) (pieces []Span) {
	for _, span := range line.Spans {
		if span.Control != nil {
			pieces = append(pieces, span)
			continue
		}
		for sentence := range strings.SplitAfterSeq(span.Text, ". ") {
			for sentence != "" {
				end := offsetOf(sentence, 2*excerptChars)
				if space := strings.LastIndexByte(sentence[:end], ' '); end < len(sentence) && space > 0 {
					end = space + 1
				}
				pieces, sentence = append(pieces, Span{Text: sentence[:end]}), sentence[end:]
			}
		}
	}
	return pieces
}
