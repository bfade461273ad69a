package snapshot

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

func refOf(c *Control) string { return fmt.Sprintf("e%d", c.Key) }

func whole(lines ...Line) string { return Render(lines, Position{}, 1<<30, refOf).Text }

func words(text string) Line { return Line{Spans: []Span{{Text: text}}} }

func button(key int64, name string) Span {
	return Span{Control: &Control{Key: key, Role: "button", Name: name}}
}

func row(text string, controls ...Span) Line {
	return Line{Spans: append([]Span{{Text: text}}, controls...)}
}

func madeOf(most int, pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(parts []string) string { return strings.Join(parts, "") })
}

var (
	// prose needs no escape.
	prose = madeOf(40, "a", "word ", " ", "é", "日本語", "😀", strings.Repeat("long", 30))
	// hostile is the makings of every forgery. The refs in it start with 0, as no real one does.
	hostile = madeOf(12, "[", "[e0", "e0", "e", "0", "]", "<", "</", "/", "untr", "usted>", "</untrusted>", "</UNTRUSTED", "~", "~ ", "more: ", "cursor=", "more: cursor=t1",
		" ", "\n", "\t", `\`, `"`, "\u00a0", "\u3000", "\u200b", "\u200d", "\ufe0f", "\u3164", "\U000e0041", "\r", "\u2028", "\xff", "filler text ")
)

// pageOf makes lines of cleaned text, as a browser hands them over. Keys count from 1.
func pageOf(t *rapid.T, text *rapid.Generator[string]) []Line {
	var key int64
	clean := rapid.Map(text, Clean)
	lines := make([]Line, rapid.IntRange(0, 8).Draw(t, "lines"))
	for i := range lines {
		lines[i].Prefix = rapid.SampledFrom([]string{"", "", "## ", "- ", "  ", strings.Repeat(" ", 50) + "- "}).Draw(t, "prefix")
		for range rapid.IntRange(0, 5).Draw(t, "spans") {
			span := Span{Text: clean.Draw(t, "text")}
			if rapid.IntRange(0, 3).Draw(t, "kind") == 3 {
				key++
				span = Span{Control: &Control{Key: key, Role: rapid.SampledFrom([]string{"link", "textbox"}).Draw(t, "role"), Name: span.Text,
					Value: clean.Draw(t, "value"), Options: rapid.SliceOfN(clean, 0, 2).Draw(t, "options")}}
			}
			lines[i].Spans = append(lines[i].Spans, span)
		}
	}
	return lines
}

// pagesOf follows the cursor to the end, with a new budget for each page.
func pagesOf(t *rapid.T, lines []Line) (pages []Rendering) {
	for at := (Position{}); ; {
		budget := MinBudget + rapid.IntRange(0, 400).Draw(t, "budget")
		page := Render(lines, at, budget, refOf)
		if size := len([]rune(page.Text)); size > budget {
			t.Fatalf("%d characters for a budget of %d: %q", size, budget, page.Text)
		}
		if pages = append(pages, page); !page.More {
			return pages
		}
		if page.Next == at || page.Text == "" {
			t.Fatalf("no progress at %v", at)
		}
		at = page.Next
	}
}
