package snapshot

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

const (
	// maxGroupLines is the most lines of a row or card that come with a match in it.
	maxGroupLines = 6
	// excerptChars is how much of a long line is kept on each side of a match.
	excerptChars = 120
	// goodShare is how much of the best match's worth another needs, to be shown for its own sake.
	goodShare     = 0.7
	placesPerTerm = 2
	// minBar is how many controls with nothing between them make a bar, of which only those that match are shown.
	minBar = 6
)

// Search returns the lines that best match query, best first, each with the
// rest of its row or cut down to its sentence, and how many places those are.
// weaker counts the places that hold less of the query, and were left out.
func Search(lines []Line, query string) (matches []Line, places, weaker int) {
	phrase := fold.Search(query)
	terms := fold.Words(query)
	if len(terms) == 0 {
		terms = strings.Fields(phrase)
	}
	units, best := rank(unitsOf(lines), phrase, terms)
	// A query may ask for several things at once, so each term gets its best few places.
	// Where a control is named by a term, those are the places that count.
	holds, strong, extra := make([]func(unit) bool, len(terms)), make([]bool, len(terms)), make([]int, len(terms))
	for i, term := range terms {
		if holds[i] = func(u unit) bool { return strength(u.names, term) == 1 }; !slices.ContainsFunc(units, holds[i]) {
			holds[i] = func(u unit) bool { return strength(u.text, term) > 0 }
		}
		strong[i] = slices.ContainsFunc(units, func(u unit) bool { return u.coverage >= best*goodShare && holds[i](u) })
	}
	for _, unit := range units {
		wanted := unit.coverage >= best*goodShare
		for i := range terms {
			if !strong[i] && extra[i] < placesPerTerm && holds[i](unit) {
				wanted = true
				extra[i]++
			}
		}
		if !wanted {
			weaker++
			continue
		}
		places++
		matches = append(matches, unit.lines...)
	}
	names := countNames(units)
	for i, line := range matches {
		matches[i] = excerpt(line, phrase, terms, names)
	}
	return matches, places, weaker
}

func countNames(units []unit) map[string]int {
	names := map[string]int{}
	for _, u := range units {
		for _, line := range u.lines {
			for _, control := range line.controls() {
				names[control.Name]++
			}
		}
	}
	return names
}

// rank returns the units that hold a term, best first, and the greatest coverage.
func rank(units []unit, phrase string, terms []string) (_ []unit, best float64) {
	for _, term := range terms {
		// A rare term weighs more than a common one.
		strengths, holders := make([]float64, len(units)), 0
		for i, u := range units {
			if strengths[i] = strength(u.text, term); strengths[i] > 0 {
				holders++
			}
		}
		for i := range units {
			units[i].coverage += strengths[i] * math.Log(2+float64(len(units))/float64(1+holders))
		}
	}
	units = slices.DeleteFunc(units, func(u unit) bool { return u.coverage == 0 })
	for i := range units {
		units[i].rate(phrase)
		best = max(best, units[i].coverage)
	}
	slices.SortStableFunc(units, func(a, b unit) int { return cmp.Compare(b.coverage+b.bonus, a.coverage+a.bonus) })
	return units, best
}

// unit is what matches as a whole: a small row or card, or one line.
type unit struct {
	lines []Line
	// text is all that it can be found by, and names the part of that which its controls give.
	text, names     string
	coverage, bonus float64
}

func unitsOf(lines []Line) []unit {
	var units []unit
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && lines[start].Group != 0 && lines[end].Group == lines[start].Group {
			end++
		}
		size := end - start
		if size > maxGroupLines {
			size = 1
		}
		for chunk := range slices.Chunk(lines[start:end], size) {
			var text, names strings.Builder
			for _, line := range chunk {
				text.WriteString(line.words() + " ")
				for _, control := range line.controls() {
					text.WriteString(roleWord(control))
					names.WriteString(control.Name + " ")
				}
			}
			units = append(units, unit{lines: chunk, text: fold.Search(text.String()), names: fold.Search(names.String())})
		}
		start = end
	}
	return units
}

// roleWord is a control's role, where that is shown.
func roleWord(c *Control) string {
	if c == nil || c.Role == "link" {
		return ""
	}
	return c.Role + " "
}

// rate prefers the very phrase, a control or heading of that name, and short text.
func (u *unit) rate(phrase string) {
	u.bonus = strength(u.text, phrase) + 1/(1+float64(len(u.text))/100)
	for _, line := range u.lines {
		if strings.HasPrefix(line.Prefix, "#") {
			u.bonus += 0.5
		}
		if slices.ContainsFunc(line.controls(), func(c *Control) bool { return fold.Search(c.Name) == phrase }) {
			u.bonus += 2
		}
	}
}

// strength is 1 for a whole word, less for the start or the inside of one, and 0 for no match.
func strength(text, term string) float64 {
	found := 0.0
	last, _ := utf8.DecodeLastRuneInString(term)
	for at := 0; term != ""; at++ {
		i := strings.Index(text[at:], term)
		if i < 0 {
			break
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(term):])
		switch {
		case !wordy(before) && !wordy(after):
			return 1
		case unicode.IsDigit(last) && (unicode.IsDigit(after) || unicode.IsDigit(before)):
		case !wordy(before):
			found = 0.8
		case len(term) > 3:
			found = max(found, 0.5)
		}
	}
	return found
}

// wordy tells whether r continues a word in a script that puts spaces between words.
func wordy(r rune) bool {
	return r < 0x900 && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
