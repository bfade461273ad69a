package heal

import (
	"slices"
	"strings"
)

// explained tells whether a name says what it did, with more or fewer words: "Save" has
// become "Save profile" on the profile's page, or "Create issue" has become "Submit issue".
// One unknown word in place of another is never explained, since it may be its opposite.
func (p pair) explained() bool {
	f := p.f
	was, now := p.gist(f.Name), p.gist(p.e.Name)
	if f.Role == "text" || len(was) == 0 || len(now) == 0 || p.differs("name") || p.differs("testid") || p.differs("choice") {
		return false
	}
	if p.shares("action") && !isField(f.Role) && !isCheckable(f.Role) && sendAlike(was, now) {
		now[0] = was[0]
	}
	lost, gained := unmatched(was, now), unmatched(now, was)
	switch {
	case slices.ContainsFunc(slices.Concat(lost, gained), term.deed), len(lost) > 0 && len(gained) > 0, len(lost) == len(was), !inOrder(was, now):
		return false
	case len(gained) > 0:
		return p.mayGain(was, now, gained)
	case len(lost) > 0:
		return p.mayLose(was, now, lost)
	}
	return true
}

// gist is a name's terms, without a first word that says only what its role says: "Show preview", "Enable wiki" on a checkbox.
func (p pair) gist(name string) []term {
	list := terms(name)
	idle := []string{"show"}
	if isCheckable(p.f.Role) {
		idle = []string{"select", "enable", "use"}
	} else if isField(p.f.Role) {
		idle = []string{"select"}
	}
	// "Reopen" is listed beside "open", but it does more than show.
	if len(list) > 1 && slices.Contains(idle, list[0].name) && list[0].text != "reopen" {
		return list[1:]
	}
	return list
}

// sendAlike tells whether two names of one form's button start with deeds that come to the same.
// Save and submit do not, nor edit and save, nor add and save: a form may well have both.
func sendAlike(was, now []term) bool {
	either := func(word string, senses ...string) bool {
		return (was[0].text == word && slices.Contains(senses, now[0].name)) || (now[0].text == word && slices.Contains(senses, was[0].name))
	}
	if len(was) == 1 && len(now) == 1 {
		return either("go", "submit", "search", "ok") || either("ok", "save", "submit", "search")
	}
	return len(was) > 1 && len(now) > 1 && (either("create", "save", "submit") || either("change", "save"))
}

// mayGain tells whether the words that end a name only spell out what it was about all along.
// A word in front may change the deed, and only in a language of the lexicon is it known that a word is no negation.
func (p pair) mayGain(was, now, gained []term) bool {
	f, e := p.f, p.e
	if !alike(was[0], now[0]) {
		return false
	}
	understood := slices.ContainsFunc(was, term.deed) || knownLanguage(e.Language)
	ownRow := f.InRow && len(f.Key) > 0 && p.keyed()
	bare := len(was) == 1
	switch {
	case bare && leaves(was[0]) && !ownRow:
		// "Cancel" leaves a form, and "Cancel order" is a deed.
		return false
	case bare && was[0].grave:
		return echoes(gained, p.ownWords()) || (ownRow && echoes(gained, f.Near))
	case understood && !isGrave(f.Name) && (p.identified() || p.marked("name") || p.shares("choice")):
		return true
	}
	around := append(p.ownWords(), e.Subject, f.Page)
	// "Save entry" is "Save", and "Add item to cart" is "Add to cart". "Add item" may not be "Add", nor "Order details" "Order".
	if (was[0].deed() && !isGrave(f.Name) && (!bare || was[0].name != "create")) || isField(f.Role) {
		gained = slices.DeleteFunc(gained, term.vague)
	}
	if bare && was[0].deed() {
		around = append(around, f.Near...)
	}
	return echoes(gained, around)
}

// mayLose tells whether a name has only left out what the page, or its very place, still says.
func (p pair) mayLose(was, now, lost []term) bool {
	f, e := p.f, p.e
	// Any other button of the row or form may have been cut down to a synonym, but hardly to the very words.
	literal := share(tokens(e.Name), tokens(f.Name)) == 1
	switch {
	case p.identified() || p.marked("name") || p.shares("choice") || (literal && f.InRow && len(f.Key) > 0 && p.keyed()):
		return true
	case (!alike(was[0], now[0]) && !was[0].vague()) || (len(now) == 1 && leaves(now[0])):
		return false
	case p.onItsSpot() && !p.displaced():
		return true
	}
	return literal && echoes(slices.DeleteFunc(lost, term.vague), append(p.ownWords(), e.Subject, e.Page))
}

// leaves is true of the words that, alone, only shut a form or a dialog.
func leaves(t term) bool { return t.name == "cancel" || t.name == "close" }

// ownWords are the texts that said what the recorded element was about, beside its name.
func (p pair) ownWords() []string {
	f := p.f
	return []string{f.Section, f.Label, f.Attributes["id"], f.Attributes["testid"], f.Attributes["name"], f.Attributes["action"]}
}

// echoes tells whether all of the words stand somewhere in the texts.
func echoes(words []term, texts []string) bool {
	return len(unmatched(words, terms(strings.Join(texts, " ")))) == 0
}
