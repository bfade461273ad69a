package heal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

var otherRow = refuse("it is in another row (a row is known by a whole piece of its text, in the same column)")

// rowRules ask whether it is in the row, card or form that the key names.
var rowRules = []rule[*pair, verdict]{
	{"has the key", pass, func(p *pair) bool { return p.hasKey }},
	{"lacks a key that a var gives", otherRow, func(p *pair) bool { return slices.ContainsFunc(p.f.Key, p.f.hasVar) }},
	{"lacks the key, but leads to the same place", pass, (*pair).sameDestination},
	// If the row was the only one, its id may be one that every row has.
	{"lacks the key, but has the id", passAsMoved, func(p *pair) bool { return p.sharesAnyID() && (p.f.Namesakes > 0 || !p.f.InRow) }},
	{"lacks its row's key", otherRow, func(p *pair) bool { return p.f.InRow }},
	{"lacks the key", otherPart, func(*pair) bool { return true }},
}

var (
	otherRecord  = refuse("its row has another address or number")
	mailAddress  = regexp.MustCompile(`^[^\s@]+@[^\s@]+$`)
	cardNumber   = regexp.MustCompile(`^[•*·xX ]{2,}\d{4}$`)
	recordNumber = lazy.Regexp(`^(#|\pL+-?)\d+$`)
)

// recordRules ask whether a row that has the key is that of a namesake.
var recordRules = []rule[*pair, verdict]{
	{"another mail address", otherRecord, func(p *pair) bool { return p.rowHasOther(mailAddress) }},
	{"another card", otherRecord, func(p *pair) bool { return p.rowHasOther(cardNumber) }},
	// Where no money moves, the number may be new on each run, as for a row that the flow has made.
	{"a payment for another record", otherRecord, func(p *pair) bool { return p.rowHasOther(recordNumber()) && isPayment(p.f.Name) }},
}

func (p *pair) rowHasOther(pattern *regexp.Regexp) bool {
	at := slices.IndexFunc(p.f.Near, pattern.MatchString)
	return p.f.InRow && len(p.f.filled) == 0 && at >= 0 && !holds(p.e.Near, p.f.Near[at]) && slices.ContainsFunc(p.e.Near, pattern.MatchString)
}

// keyText is one text of a key, with its place in the nearby text as it was and as it is now, or -1.
type keyText struct {
	*pair
	text     string
	was, now int
}

// owns tells whether a text of the key is the element's own, and not that of a neighbour.
func (p *pair) owns(key string) bool {
	k := keyText{pair: p, text: key, was: slices.Index(p.f.Near, key)}
	k.now = slices.IndexFunc(p.e.Near, k.matches)
	return firstMatch(keyRules, k, true)
}

var keyRules = []rule[keyText, bool]{
	{"the key is its heading", true, func(k keyText) bool { return k.matches(k.e.Section) }},
	{"the key is in its name", true, func(k keyText) bool {
		return k.f.Namesakes == 0 && !k.f.hasVar(k.text) && share(tokens(k.text), tokens(k.f.Name)) == 1 && k.named <= synonymous
	}},
	{"the key is not by it", false, func(k keyText) bool { return k.now < 0 }},
	{"the key is in another column", false, keyText.inOtherSlot},
	{"the key was its heading, and is now further off", false, func(k keyText) bool { return k.headingReplaced() && !k.f.InRow && k.now > k.was }},
	{"the key heads the next card", false, func(k keyText) bool {
		return k.headingReplaced() && !inListOrTable(k.e) && slices.Contains(k.e.Near, k.e.Section)
	}},
	{"the key is no further off than it was", true, func(k keyText) bool { return k.now <= k.was }},
	// What looks like one card, but has twice the text, may be several.
	{"the key is anywhere in its row", true, func(k keyText) bool {
		return k.e.InRow && (k.was < 0 || (k.f.InRow && (inListOrTable(k.e) || len(k.e.Near) < 2*len(k.f.Near))))
	}},
	{"new text stands between it and the key", false, func(k keyText) bool {
		return slices.ContainsFunc(first(k.e.Near, max(k.now, 0)), func(text string) bool { return !holds(k.f.Near[:max(k.was, 0)], text) })
	}},
}

func (k keyText) headingReplaced() bool { return k.text == k.f.Section && k.e.Section != "" }

// matches tells whether a piece of text is the key.
func (k keyText) matches(text string) bool {
	f := k.f
	key, text := foldLabel(k.text), foldLabel(text)
	if !f.hasVar(k.text) {
		// In a list, other ornaments may mark another row, unless the address is this row's.
		sure := (k.shares("href") && hasDigit(f.Attributes["href"])) || (f.Namesakes == 0 && !inListOrTable(k.e))
		return key == text || (sure && withoutOrnaments(key) == withoutOrnaments(text))
	}
	// The numbers around a var's value are those of the recorded row.
	for _, value := range f.filled[k.text] {
		if value = foldLabel(value); value != "" {
			key, text = strings.Replace(key, value, "\x00", 1), strings.Replace(text, value, "\x00", 1)
		}
	}
	return withoutNumbers(key) == withoutNumbers(text)
}

// inOtherSlot tells whether a row only mentions the key, as a manager's name: the slot that held it has other text.
func (k keyText) inOtherSlot() (taken bool) {
	f, e := k.f, k.e
	if k.was < 0 || len(f.Slots) != len(f.Near) || len(e.Slots) != len(e.Near) || f.Slots[k.was] == "" {
		return false
	}
	// Slots that are alike may change their order, but a var's value has nothing else to go by.
	unnumbered := func(slot string) string {
		if at := strings.LastIndexByte(slot, '+'); at > 0 && !f.hasVar(k.text) {
			return slot[:at]
		}
		return slot
	}
	for i, text := range e.Near {
		if unnumbered(e.Slots[i]) == unnumbered(f.Slots[k.was]) {
			if k.matches(text) {
				return false
			}
			taken = true
		}
	}
	return taken
}

func inListOrTable(e browser.Element) bool {
	return e.InRow && slices.ContainsFunc(strings.Split(tagsOf(e.Path), "/"), func(tag string) bool { return tag == "tr" || tag == "li" })
}
