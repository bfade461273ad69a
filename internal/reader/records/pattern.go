package records

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// dividers part the facts of one line.
const dividers = "·|•"

var contextToken = lazy.Regexp(`\pL+|\d+|\S`)

// edge is one way to find where a piece of a text begins or ends.
type edge struct {
	pattern string
	// named means that it looks for a word or a sign, and label that this is hardly a row's own data.
	named, label bool
}

// piece is a part of the example's text, with the texts that the other rows have in that place.
type piece struct {
	span
	numeric bool
	others  []string
}

// patternLearners make a regular expression whose group is the piece, and its like in the other texts.
var patternLearners = rules[piece, string]{
	{"an amount by the words around it", amountPattern},
	{"one of several plain parts of a line", peersPattern},
	{"between the best edges", edgesPattern},
}

func learnPattern(p piece) string {
	return cmp.Or(patternLearners.first(p), "^"+regexp.QuoteMeta(p.text[:p.from])+"(.+)"+regexp.QuoteMeta(p.text[p.to:])+"$")
}

// foundBy returns the compiled pattern if its group is just the span, or else nil.
func (s span) foundBy(pattern string) *regexp.Regexp {
	if re, err := regexp.Compile(pattern); err == nil {
		if at := re.FindStringSubmatchIndex(s.text); at != nil && at[2] == s.from && at[3] == s.to {
			return re
		}
	}
	return nil
}

// edgesPattern tries each body between each two edges.
func edgesPattern(p piece) (best string) {
	before, own, after := p.text[:p.from], p.text[p.from:p.to], p.text[p.to:]
	// Where plain words follow plain words, a row with just one of them could have either.
	mayEnd := p.numeric || before != "" || !peerAfter().MatchString(after) || shapeOf(own) != shapeText
	bestScore := -1
	for _, body := range bodies(own, p.numeric, strings.ContainsAny(p.text, dividers)) {
		for _, left := range leftEdges(before, body.closed) {
			for _, right := range rightEdges(after, body.closed && mayEnd, mayEnd) {
				pattern := left.pattern + "(" + body.pattern + ")" + right.pattern
				if score := p.score(pattern, left.label || right.label, left.named || right.named); score > bestScore {
					best, bestScore = pattern, score
				}
			}
		}
	}
	return best
}

// score is -1 for a pattern that misses the piece. One with a word to hold on to beats one that finds more, as some of that would be a neighbour's.
func (p piece) score(pattern string, label, named bool) int {
	re := p.foundBy(pattern)
	if re == nil {
		return -1
	}
	found := count(p.others, re.MatchString)
	return max(2*oneIf(label), oneIf(named && found*2 > len(p.others)))*(len(p.others)+1) + found
}

var (
	linePart  = lazy.Regexp(`[^\s` + dividers + `](?:[^` + dividers + `]*[^\s` + dividers + `])?`)
	peerAfter = lazy.Regexp(`^(?:[,;]| [-–—/]) \pL[^\d:]*(?:$|[,;(])`)
)

// peersPattern is for a part of a divided line that only its place tells from the parts beside it.
// It matches only in a row that has all of those parts.
func peersPattern(p piece) string {
	text, from, to := p.text, p.from, p.to
	parts := linePart().FindAllStringIndex(text, -1)
	isPlain := func(i int) bool {
		return i >= 0 && i < len(parts) && shapeOf(text[parts[i][0]:parts[i][1]]) == shapeText && !strings.Contains(text[parts[i][0]:parts[i][1]], ":")
	}
	own := slices.IndexFunc(parts, func(at []int) bool { return at[0] == from && at[1] == to })
	first, last := own, own
	for isPlain(first - 1) {
		first--
	}
	for isPlain(last + 1) {
		last++
	}
	if !isPlain(own) || first == last {
		return ""
	}
	const words, divider = `(?:\d*\pL|[^\s\d\p{Sc}` + dividers + `])[^` + dividers + `]*?`, ` ?[` + dividers + `] ?`
	pattern := `(?:^|` + divider + `)` + strings.Repeat(words+divider, own-first) + `(` + words + `)` + strings.Repeat(divider+words, last-own) + `(?:` + divider + `|$)`
	if p.foundBy(pattern) == nil {
		return ""
	}
	return pattern
}

// body is a pattern for a piece. A closed one tells by itself where the piece ends.
type body struct {
	pattern string
	closed  bool
}

var digitRun, monthName = lazy.Regexp(`\d+`), lazy.Regexp(`\pL{3,}`)

func bodies(piece string, numeric, divided bool) []body {
	switch shape := shapeOf(piece); {
	case numeric:
		return []body{{signedPattern, true}}
	case shape == shapeMoney && signedNumber().MatchString(piece):
		return []body{{`[-−]?\p{Sc} ?` + signedPattern, true}, {signedPattern + ` ?\p{Sc}`, true}}
	case shape == shapeNumber || shape == shapeDate:
		form := digitRun().ReplaceAllLiteralString(regexp.QuoteMeta(piece), `\d+`)
		return []body{{monthName().ReplaceAllLiteralString(form, `\pL+`), true}, {`\d[\d.,:/-]*\b`, true}}
	}
	rest := `[^` + dividers + `]`
	if strings.ContainsAny(piece, dividers) {
		rest = `.`
	}
	open := `[^\s` + dividers + `]` + rest + `*?`
	if divided && shapeOf(piece) == shapeText {
		// Where the piece is missing, a number that moves up into its place is not taken for it.
		open = `(?:[^\s\d` + dividers + `]|\d+ ?\pL)` + rest + `*?`
	}
	all := []body{{open, false}}
	if !divided && !strings.Contains(piece, " ") {
		all = append(all, body{`[\pL\d](?:\S*[\pL\d])?`, true})
	}
	return all
}

// literal is the pattern of one token of context, and whether it names what stands beside it.
func literal(token string) edge {
	r, _ := utf8.DecodeRuneInString(token)
	switch {
	case unicode.IsDigit(r):
		return edge{pattern: `\d+`}
	case isCurrency(r):
		return edge{`\p{Sc}`, true, true}
	case unicode.IsLetter(r):
		pattern := regexp.QuoteMeta(token)
		if len(token) > 3 && r <= unicode.MaxASCII {
			pattern = regexp.QuoteMeta(strings.TrimSuffix(token, "s")) + `s?`
		}
		if r <= unicode.MaxASCII && token[len(token)-1] <= unicode.MaxASCII {
			pattern = `(?i:` + pattern + `)\b`
		}
		return edge{pattern, true, !unicode.IsUpper(r)}
	}
	return edge{regexp.QuoteMeta(token), true, strings.ContainsRune("#@%★№", r)}
}

// gap is the spacing of the example, which parts a dash between two facts from one within a name.
func gap(spaced bool) string {
	if spaced {
		return ` `
	}
	return ` ?`
}

// leftEdges lists them from the most particular to the least.
func leftEdges(before string, closed bool) []edge {
	tokens := contextToken().FindAllString(before, -1)
	if len(tokens) == 0 {
		return append([]edge{{pattern: `^`}}, loose(closed)...)
	}
	n, space := len(tokens), gap(strings.HasSuffix(before, " "))
	last := literal(tokens[n-1])
	if strings.HasSuffix(last.pattern, `\b`) && (n == 1 || strings.HasSuffix(strings.TrimSpace(before), " "+tokens[n-1])) {
		last.pattern = `\b` + last.pattern
	}
	if !strings.HasSuffix(before, " ") {
		last.pattern = strings.TrimSuffix(last.pattern, `\b`)
	}
	if strings.HasSuffix(before, " "+tokens[n-1]+" ") && !last.label && !isWordRune([]rune(tokens[n-1])[0]) {
		last.pattern = " " + last.pattern
	}
	var edges []edge
	if n > 1 {
		// A word and its colon are a label. So is a small word, as in "by @".
		earlier := literal(tokens[n-2])
		label := (tokens[n-1] == ":" && earlier.named) || last.label
		edges = append(edges, edge{earlier.pattern + ` ?` + strings.TrimPrefix(last.pattern, " ") + space, earlier.named || last.named, label})
		if label && !last.label {
			return append(edges, edge{pattern: last.pattern + space})
		}
	}
	times := count(tokens, func(token string) bool { return token == tokens[n-1] })
	edges = append(edges, edge{last.pattern + space, last.named, last.label},
		edge{fmt.Sprintf(`^(?:.*?%s){%d}%s`, last.pattern, min(times, 100), space), last.named, last.label},
		edge{`^.*` + last.pattern + space, last.named, last.label},
		edge{pattern: fmt.Sprintf(`^(?:\S+ ){%d}`, min(len(strings.Fields(before)), 100))})
	return append(edges, loose(closed)...)
}

// loose is the lack of an edge, which only a closed body can do with.
func loose(closed bool) []edge {
	if closed {
		return []edge{{}}
	}
	return nil
}

func rightEdges(after string, closed, mayEnd bool) []edge {
	const end = `(?: ?[` + dividers + `]|$)`
	tokens := contextToken().FindAllString(after, 2)
	if len(tokens) == 0 {
		return slices.Concat([]edge{{pattern: `$`}, {pattern: end}}, loose(closed))
	}
	space, next := gap(after[0] == ' ' && !closed), literal(tokens[0])
	if strings.HasPrefix(after, " "+tokens[0]+" ") && !next.label && !isWordRune([]rune(tokens[0])[0]) {
		next.pattern += " "
	}
	edges := []edge{{space + next.pattern, next.named, next.label}}
	if next.pattern == `\d+` {
		edges = []edge{{pattern: space + signedPattern + ` ?\p{Sc}?$`}, edges[0]}
	}
	// A word with a capital is the row's own, as a surname is. Were it optional, another row's surname would become part of the piece.
	if own := next.named && !next.label && isWordRune([]rune(tokens[0])[0]) && (len(tokens) < 2 || tokens[1] != ":"); mayEnd && !own && (!closed || !next.label) {
		// What follows the piece may be missing from a row.
		edges = append(edges, edge{pattern: `(?:` + space + next.pattern + `|` + end + `)`, named: next.named})
	}
	return append(edges, loose(closed)...)
}
