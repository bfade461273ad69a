package heal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// keyed tells whether the element has all of the key as its own.
func (p pair) keyed() bool {
	for _, key := range p.f.Key {
		is := func(text string) bool { return p.isKey(key, text) }
		// The heading of its own form may be reworded, and a name that has its row's text in it needs no other sign of the row.
		heading := key == p.f.Section && !p.f.InRow && !p.f.varies(key) && p.shares("action") && relate(key, p.e.Section) <= synonymous
		if is(p.e.Section) || heading || (p.f.Namesakes == 0 && !p.f.varies(key) && share(tokens(key), tokens(p.f.Name)) == 1 && relate(p.f.Name, p.e.Name) <= synonymous) {
			continue
		}
		at, was := slices.IndexFunc(p.e.Near, is), slices.Index(p.f.Near, key)
		switch {
		case at < 0 || p.misplaced(key) || (key == p.f.Section && !p.f.InRow && p.e.Section != "" && at > was):
			return false
		case key == p.f.Section && p.e.Section != "" && !inMarkedRow(p.e) && slices.Contains(p.e.Near, p.e.Section):
			// It is under a heading of its own, and the key is that of the next card.
			return false
		case at <= was || (p.e.InRow && was < 0):
			continue
		case p.e.InRow && p.f.InRow && (inMarkedRow(p.e) || len(p.e.Near) < 2*len(p.f.Near)):
			// Inside one row the order is free; but what seems a card may be several.
			continue
		}
		// With other text between them than there was, the key is that of a neighbour.
		if slices.ContainsFunc(p.e.Near[:at], func(text string) bool { return !holds(p.f.Near[:max(was, 0)], text) }) {
			return false
		}
	}
	return true
}

func (p pair) inOwnRow() bool { return p.f.InRow && len(p.f.Key) > 0 && p.keyed() }

// misplaced tells whether a row only mentions a key, as a manager's name: the place that held it has other text.
func (p pair) misplaced(key string) bool {
	was := slices.Index(p.f.Near, key)
	if was < 0 || len(p.f.Slots) != len(p.f.Near) || len(p.e.Slots) != len(p.e.Near) || p.f.Slots[was] == "" {
		return false
	}
	// Among pieces alike the order may change, but a var's value has nothing else to go by.
	slot := func(text string) string {
		if at := strings.LastIndexByte(text, '+'); at > 0 && !p.f.varies(key) {
			return text[:at]
		}
		return text
	}
	taken := false
	for i, text := range p.e.Near {
		if slot(p.e.Slots[i]) == slot(p.f.Slots[was]) {
			if taken = true; p.isKey(key, text) {
				return false
			}
		}
	}
	return taken
}

// inMarkedRow tells whether an element's row is one by its markup.
func inMarkedRow(e browser.Element) bool {
	return e.InRow && slices.ContainsFunc(strings.Split(withoutPlaces(e.Path), "/"), func(tag string) bool { return tag == "tr" || tag == "li" })
}

// keyedByChance tells whether the key is only something that stood nearby, behind nearer text.
func (f Fingerprint) keyedByChance() bool {
	return !f.InRow && !slices.ContainsFunc(f.Key, func(key string) bool { return key == f.Section || slices.Index(f.Near, key) < 2 })
}

// isKey tells whether a piece of text is a key. Around a var's value, the numbers belong to the old row.
func (p pair) isKey(key, text string) bool {
	f := p.f
	wanted, text := foldLabel(key), foldLabel(text)
	if wanted == text {
		return true
	}
	if !f.varies(key) {
		// Other ornaments may mark another row, unless the address is this row's or it was no row of a list.
		sure := (p.shares("href") && hasDigit(f.Attributes["href"])) || (f.Namesakes == 0 && !inMarkedRow(p.e))
		return sure && unadorned(wanted) == unadorned(text)
	}
	for _, value := range f.filled[key] {
		if value = foldLabel(value); value != "" {
			wanted, text = strings.Replace(wanted, value, "\x00", 1), strings.Replace(text, value, "\x00", 1)
		}
	}
	return withoutNumbers(wanted) == withoutNumbers(text)
}

var (
	mailAddress  = regexp.MustCompile(`^[^\s@]+@[^\s@]+$`)
	maskedNumber = regexp.MustCompile(`^[•*·xX ]{2,}\d{4}$`)
	recordNumber = regexp.MustCompile(`^(#|\pL+-?)\d+$`)
)

// otherRecord tells whether a row with the key is a namesake's: it has another mail address or card, or, where money
// is moved, another record's number. Elsewhere that may be new on each run, as for a row that the flow has made.
func (p pair) otherRecord() bool {
	f := p.f
	if !f.InRow || len(f.filled) > 0 {
		return false
	}
	marks := []*regexp.Regexp{mailAddress, maskedNumber}
	if slices.ContainsFunc(terms(f.Name), func(t term) bool { return t.topic == "paying" }) {
		marks = append(marks, recordNumber)
	}
	return slices.ContainsFunc(marks, func(mark *regexp.Regexp) bool {
		at := slices.IndexFunc(f.Near, mark.MatchString)
		return at >= 0 && !holds(p.e.Near, f.Near[at]) && slices.ContainsFunc(p.e.Near, mark.MatchString)
	})
}
