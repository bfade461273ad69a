package records

import (
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// The words around an amount, which say whether it is the one that a field means.

const (
	// plainWords leave a price a price, and otherWords make it another amount.
	plainWords = `now|only|just|price|sale|our|each`
	otherWords = `save|saves|saving|savings|discount|coupon|rebate|cashback|was|rrp|msrp|shipping|delivery|deposit`
)

var (
	plainWord = lazy.Regexp(`(?i)\b(?:` + plainWords + `)\b`)
	priceWord = lazy.Regexp(`(?i)^(?:` + plainWords + `|from)$`)
	otherWord = lazy.Regexp(`(?i)^(?:` + otherWords + `|off)$`)
	// otherBefore and otherAfter end and start the texts on the two sides of a number.
	otherBefore = lazy.Regexp(`(?i)(?:^|[^\pL ] ?|\b(\pL+) )(?:` + otherWords + `)(?: up to)?:? ?\p{Sc}? ?$`)
	otherAfter  = lazy.Regexp(`(?i)^ ?\p{Sc}? ?(?:off|discount|cashback)(?:$|[^\pL-])`)
	otherLabel  = lazy.Regexp(`(?i)^(?:you )?(?:` + otherWords + `)(?: up to)?:?$`)

	anAmount   = lazy.Regexp(`[-−–]?\p{Sc} ?` + numberPattern + `|` + signedPattern + ` ?\p{Sc}`)
	wordBefore = lazy.Regexp(`(\pL+)\.?:? ?$`)
	wordAfter  = lazy.Regexp(`^ ?/? ?(\pL+)`)
)

// isBareNumber tells whether a number is all that a text says, or is a price among words that add nothing to it.
func isBareNumber(written, text string) bool {
	rest := strings.Replace(text, written, "", 1)
	if strings.ContainsFunc(text, isCurrency) {
		rest = plainWord().ReplaceAllString(rest, "")
	}
	return !strings.ContainsFunc(rest, unicode.IsLetter)
}

// amountPattern is for an amount of money. It matches only one that has the same words around it.
func amountPattern(p piece) string {
	text, from, to := p.text, p.from, p.to
	amounts := anAmount().FindAllStringIndex(text, -1)
	own := slices.IndexFunc(amounts, func(at []int) bool {
		return (p.numeric && at[0] <= from && to <= at[1]) || (at[0] == from && at[1] == to)
	})
	if own < 0 {
		return ""
	}
	before, after := text[:amounts[own][0]], text[amounts[own][1]:]
	// Words that differ from row to row are the row's own, such as its name, and are not required.
	var lefts, rights []string
	for _, other := range p.others {
		if all := anAmount().FindAllStringIndex(other, -1); len(all) > 0 {
			at := all[min(own, len(all)-1)]
			lefts, rights = append(lefts, phraseBeside(other[:at[0]], true)), append(rights, phraseBeside(other[at[1]:], false))
		}
	}
	const opens, closes = `^|[^\pL\d\s.,:'’−–-] ?|[\d.,−–-] `, `$|[.,](?: |$)| ?[^\pL\d\s.,/'’]| \d`
	side := func(found []string, bare, worded, phrase string, phrases []string) string {
		switch {
		case found == nil:
			return `(?:` + bare + `)`
		case priceWord().MatchString(found[1]) && len(amounts) == 1:
			return `(?:` + bare + `|` + strings.Replace(worded, "WORD", `(?i:`+plainWords+`|`+found[1]+`)`, 1) + `)`
		case !priceWord().MatchString(found[1]) && !otherWord().MatchString(found[1]) && !strings.ContainsAny(found[0], ":/") && isRowsOwn(phrase, phrases):
			return ""
		}
		return strings.Replace(worded, "WORD", `(?i:`+found[1]+`)`, 1)
	}
	left := side(wordBefore().FindStringSubmatch(before), opens, `(?:^|\PL)WORD\.?:? ?`, phraseBeside(before, true), lefts)
	right := side(wordAfter().FindStringSubmatch(after), closes, ` ?/? ?WORD(?:$|\PL)`, phraseBeside(after, false), rights)
	body := `(` + anAmount().String() + `)`
	if p.numeric && to < amounts[own][1] {
		body = `(` + signedPattern + `) ?\p{Sc}`
	}
	// Of several amounts, only a word or the line's end tells which is meant.
	if len(amounts) > 1 && own > 0 && !wordBefore().MatchString(before) && !wordAfter().MatchString(after) {
		return ""
	}
	pattern := left + body + right
	if left+right == "" || (span{text, amounts[own][0], to}).foundBy(pattern) == nil {
		return ""
	}
	return pattern
}

// phraseBeside returns the words at the end or the start of a text, up to a digit or a divider.
func phraseBeside(text string, end bool) string {
	parts := phraseEnd().Split(text, -1)
	if end {
		slices.Reverse(parts)
	}
	return strings.Join(wordsOf(parts[0]), " ")
}

var phraseEnd = lazy.Regexp(`[\d` + dividers + `]`)

// isRowsOwn tells whether nearly all rows have a phrase where the example has, and mostly not the same.
func isRowsOwn(phrase string, all []string) bool {
	worded := filter(all, func(other string) bool { return other != "" })
	return len(worded) > 1 && len(worded)*5 >= len(all)*4 && count(all, func(other string) bool { return other == phrase })*2 <= len(all)
}

// otherAmount returns the words that call a cell's number a saving or the like, or "". n is where the cell was read, and may be nil.
func (c cell) otherAmount(n *node) string {
	if len(c.written) == 0 || !strings.ContainsFunc(c.text, isCurrency) {
		return ""
	}
	if before, after, _ := strings.Cut(c.text, c.written[0]); strings.Count(c.text, c.written[0]) == 1 {
		if m := otherBefore().FindStringSubmatch(before); (m != nil && !strings.EqualFold(m[1], "free")) || otherAfter().MatchString(after) {
			return c.text
		}
	}
	for at := n; at != nil && at.text == n.text && !at.isCell(); at = at.parent {
		if label := at.sibling(-1); label != nil && !label.isControl() && !label.isHeading() && otherLabel().MatchString(label.text) {
			return label.text + " " + c.text
		}
		if label := at.sibling(1); label != nil && label.key == "off" {
			return c.text + " " + label.text
		}
	}
	return ""
}

// dropOtherAmounts empties the cells of a column that are called a saving or the like, unless all of them are.
func dropOtherAmounts(cells [][]cell, x int) {
	if !slices.ContainsFunc(cells, func(row []cell) bool { return len(row[x].written) > 0 && row[x].other == "" }) {
		return
	}
	for _, row := range cells {
		if row[x].other != "" {
			row[x] = cell{text: row[x].other}
		}
	}
}
