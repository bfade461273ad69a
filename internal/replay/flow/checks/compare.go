package checks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// change is a page across a step. A recording and a replay are judged by the same methods.
type change struct {
	before, after, lost, gained []browser.Phrase
}

func changeOf(attempt browser.Attempt) (c change, known bool) {
	before, after := attempt.Before, attempt.After
	return change{before, after, without(before, after), without(after, before)}, before != nil && after != nil
}

// without takes each of others out of phrases once.
func without(phrases, others []browser.Phrase) []browser.Phrase {
	// The other kinds depend on the size of the box that a line is in.
	key := func(p browser.Phrase) browser.Phrase {
		if p.Kind != "control" {
			p.Kind = ""
		}
		return p
	}
	counts := map[browser.Phrase]int{}
	for _, p := range others {
		counts[key(p)]++
	}
	return slices.DeleteFunc(slices.Clone(phrases), func(p browser.Phrase) bool {
		counts[key(p)]--
		return counts[key(p)] >= 0
	})
}

// NewText is what a step brought onto its page. Of a page that was loaded again, that is only what differs.
func NewText(attempt browser.Attempt) []browser.Phrase {
	if c, known := changeOf(attempt); known && stayed(attempt) {
		return c.gained
	}
	return attempt.Appeared
}

// Appeared is what appeared in a step, but for what a page shows each time that it is loaded.
func Appeared(attempt browser.Attempt) []browser.Phrase {
	if len(attempt.Appeared) > 0 && attempt.Receipt.Effect == receipts.Navigated {
		return NewText(attempt)
	}
	return attempt.Appeared
}

func stayed(attempt browser.Attempt) bool { return route(attempt.URL) == route(attempt.EndURL) }

// Unmet says which of a check's added, gone and closed a step has not brought about, or returns "".
func Unmet(want flowfile.Check, attempt browser.Attempt) string {
	if !want.Compares() {
		return ""
	}
	c, known := changeOf(attempt)
	switch {
	case !known:
		return "the page could not be compared with what it was before; a dialog is open, or it is too large"
	case want.Added != "" && !c.added(want.Added) && !c.confirmed(want):
		return "the page has no new row or line for " + quote(want.Added)
	case want.Gone != "" && count(c.before, showing(want.Gone)) > 0 && !c.gone(want.Gone):
		return "the page still shows " + quote(want.Gone)
	case want.Closed != "" && count(c.before, named(want.Closed)) > 0 && !c.closed(want.Closed):
		return "the form or dialog with " + quote(want.Closed) + " is still there"
	}
	return ""
}

// AbsentBefore lists what a check wants to see go, and was not there to begin with.
func AbsentBefore(want flowfile.Check, attempt browser.Attempt) (texts []string) {
	if want.Gone != "" && count(attempt.Before, showing(want.Gone)) == 0 {
		texts = append(texts, want.Gone)
	}
	if want.Closed != "" && count(attempt.Before, named(want.Closed)) == 0 {
		texts = append(texts, want.Closed)
	}
	return texts
}

func quote(text string) string { return snapshot.Quote(snapshot.Shorten(text, 200)) }

// added wants one more entry with the text. A page that refuses a duplicate still shows the old entry, perhaps with a new time.
func (c change) added(text string) bool {
	lists := listing(text)
	entries := func(phrases []browser.Phrase) (list []browser.Phrase) {
		for _, p := range phrases {
			// A search finds rows by a part of a word.
			if lists(p) || (p.Kind == "item" && !p.Floating && Count(p.Text, text) > 0) {
				p.Text = strings.Join(strings.FieldsFunc(p.Text, unicode.IsDigit), "")
				list = append(list, p)
			}
		}
		return list
	}
	return len(without(entries(c.gained), entries(c.lost))) > 0
}

// confirmed tells that the entry was there already, and that the page has said again that all went well.
func (c change) confirmed(want flowfile.Check) bool {
	good := slices.ContainsFunc(strings.Fields(want.Text), func(word string) bool { return isAmong(successWords, word) && Count(want.Added, word) == 0 })
	return good && count(c.after, listing(want.Added)) > 0 && count(c.gained, showing(want.Text)) > 0
}

// gone is not misled by a dialog that asked about the text, a message that repeats it, or a row that was only reworded.
func (c change) gone(text string) bool {
	shows, lists, inPage := showing(text), listing(text), c.inPage(text)
	for _, controls := range []bool{false, true} {
		counts := func(p browser.Phrase) bool { return (p.Kind == "control") == controls && p.Floating != inPage }
		lost := count(c.lost, func(p browser.Phrase) bool { return counts(p) && shows(p) })
		if lost > count(c.gained, func(p browser.Phrase) bool { return counts(p) && p.Kind != "message" && lists(p) }) {
			return true
		}
	}
	return false
}

func (c change) inPage(text string) bool {
	return slices.ContainsFunc(c.before, func(p browser.Phrase) bool { return !p.Floating && showing(text)(p) })
}

func (c change) closed(name string) bool { return count(c.lost, named(name)) > 0 }

func count(phrases []browser.Phrase, fits func(browser.Phrase) bool) (n int) {
	for _, p := range phrases {
		if fits(p) {
			n++
		}
	}
	return n
}

func named(name string) func(browser.Phrase) bool {
	name = fold.Letters(name)
	return func(p browser.Phrase) bool { return p.Kind == "control" && fold.Letters(p.Text) == name }
}

func showing(text string) func(browser.Phrase) bool {
	return func(p browser.Phrase) bool {
		_, _, found := around(p.Text, text)
		return found
	}
}

// listing fits a row or a heading with the text, and a line in which it stands apart. A sentence about it does not fit.
func listing(text string) func(browser.Phrase) bool {
	const separators = ",;:()[]|·•–—-#…"
	return func(p browser.Phrase) bool {
		before, after, found := around(p.Text, text)
		if !found || (!p.Floating && (p.Kind == "item" || p.Kind == "heading")) {
			return found
		}
		apart := func(gap, rest string) bool { return rest == "" || strings.ContainsAny(gap, separators) }
		head, tail := strings.TrimRightFunc(before, isPunctuation), strings.TrimLeftFunc(after, isPunctuation)
		return apart(before[len(head):], head) && apart(after[:len(after)-len(tail)], tail)
	}
}

func isPunctuation(r rune) bool { return fold.Letters(string(r)) == "" }

// around finds a text as whole words of a line, and returns what stands on either side.
// Only letters and digits count, and a long text may be cut short.
func around(line, text string) (before, after string, found bool) {
	const enough, least = 60, 15
	want := []rune(fold.Letters(text))
	if len(want) == 0 {
		return strings.Cut(line, text)
	}
	var letters []rune
	var starts, ends []int
	for at, r := range line {
		if folded, size := utf8.DecodeRuneInString(fold.Letters(string(r))); size > 0 {
			letters, starts, ends = append(letters, folded), append(starts, at), append(ends, at+utf8.RuneLen(r))
		}
	}
	for from := range letters {
		n := 0
		for n < len(want) && from+n < len(letters) && letters[from+n] == want[n] {
			n++
		}
		if n == 0 {
			continue
		}
		before, after = line[:starts[from]], line[ends[from+n-1]:]
		rest := strings.TrimSpace(after)
		if n < len(want) && (n >= enough || (n >= least && (strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, "...")))) {
			return before, "", true
		} else if n == len(want) && flowfile.StandsApart(before, line[starts[from]:ends[from+n-1]], after) {
			return before, after, true
		}
	}
	return "", "", false
}
