package heal

import (
	"slices"
	"strings"
)

// edit is the change from the recorded name to the element's.
type edit struct {
	*pair
	was, now, lost, gained []term
}

// reworded tells whether a name says what it did with more or fewer words, as "Save profile" does for "Save" on the profile's page.
func (p *pair) reworded() bool {
	was, now := terms(p.f.Name), terms(p.e.Name)
	if len(was) == 0 || len(now) == 0 {
		return false
	}
	if p.shares("action") && !isField(p.f.Role) && !isCheckable(p.f.Role) && submitAlike(was, now) {
		now[0] = was[0]
	}
	return firstMatch(wordingRules, edit{p, was, now, unmatched(was, now), unmatched(now, was)}, false)
}

var wordingRules = []rule[edit, bool]{
	{"plain text", false, func(d edit) bool { return d.f.Role == "text" }},
	{"another name attribute, test id or choice", false, func(d edit) bool { return d.differs("name") || d.differs("testid") || d.differs("choice") }},
	{"an action is added or dropped", false, func(d edit) bool { return slices.ContainsFunc(slices.Concat(d.lost, d.gained), term.isAction) }},
	// An unknown word may be the opposite of the one that it replaces.
	{"one word for another", false, func(d edit) bool { return len(d.lost) > 0 && len(d.gained) > 0 }},
	{"words in another order", false, func(d edit) bool { return !inOrder(d.was, d.now) }},
	{"no word is added or dropped", true, func(d edit) bool { return len(d.lost)+len(d.gained) == 0 }},
	{"words added", true, func(d edit) bool { return len(d.gained) > 0 && firstMatch(addedWordRules, d, false) }},
	{"words dropped", true, func(d edit) bool { return len(d.lost) > 0 && firstMatch(droppedWordRules, d, false) }},
}

// addedWordRules ask whether new words only spell out what the name was always about.
var addedWordRules = []rule[edit, bool]{
	{"a word in front", false, func(d edit) bool { return !alike(d.was[0], d.now[0]) }},
	{"added in every row", true, func(d edit) bool { return len(d.was) == 1 && d.understood() && d.inOwnRow() && d.allRowsRenamed() }},
	// "Cancel" leaves a form, and "Cancel order" does something.
	{"added to Cancel or Close", false, func(d edit) bool { return len(d.was) == 1 && d.was[0].dismisses() && !d.inOwnRow() }},
	{"added to a destructive word, and not by the control", false, func(d edit) bool {
		return len(d.was) == 1 && d.was[0].destructive && !saidIn(d.gained, d.ownTexts()) && (!d.inOwnRow() || !saidIn(d.gained, d.f.Near))
	}},
	{"added to a control with the same id", true, func(d edit) bool { return d.understood() && !isDestructive(d.f.Name) && d.identifiedOrSent() }},
	{"added, and the page said so already", true, edit.gainedFromPage},
}

// droppedWordRules ask whether a name has only left out what the page, or its very place, still says.
var droppedWordRules = []rule[edit, bool]{
	// Any word but the last narrows a name, as in "Delete old files".
	{"dropped from the middle", false, func(d edit) bool {
		return len(specific(d.lost)) > 0 && !slices.EqualFunc(d.was[:min(len(d.was), len(d.now))], d.now, alike)
	}},
	{"dropped in its own row", true, func(d edit) bool {
		return d.verbatim() && d.inOwnRow() && (d.trimmed() || d.lostToPage() || saidIn(specific(d.lost), d.e.Near) || d.allRowsRenamed())
	}},
	{"dropped, and another word comes first", false, func(d edit) bool { return !alike(d.was[0], d.now[0]) && !d.was[0].isGeneric() }},
	{"only Cancel or Close is left", false, func(d edit) bool { return len(d.now) == 1 && d.now[0].dismisses() }},
	{"dropped in the same spot", true, func(d edit) bool {
		return d.inSameSpot() && !d.surroundingsChanged() && (d.lostToPage() || d.trimmed())
	}},
	{"dropped, and the page still says so", true, func(d edit) bool { return d.verbatim() && d.lostToPage() }},
}

// submitAlike tells whether two names of one form's button start with actions that come to the same.
// Save and submit do not, nor edit and save, nor add and save: a form may well have both.
func submitAlike(was, now []term) bool {
	either := func(word string, senses ...string) bool {
		return (was[0].text == word && slices.Contains(senses, now[0].name)) || (now[0].text == word && slices.Contains(senses, was[0].name))
	}
	if len(was) == 1 && len(now) == 1 {
		return either("go", "submit", "search", "ok") || either("ok", "save", "submit", "search")
	}
	return len(was) > 1 && len(now) > 1 && (either("create", "save", "submit") || either("change", "save"))
}

// understood tells whether the lexicon knows the name's language, so that an unknown word is no negation.
func (d edit) understood() bool {
	return slices.ContainsFunc(d.was, term.isAction) || knownLanguage(d.e.Language)
}

// verbatim tells whether the words that are left are the recorded ones, and not their synonyms.
func (d edit) verbatim() bool { return share(tokens(d.e.Name), tokens(d.f.Name)) == 1 }

// trimmed tells whether just one of several words has gone.
func (d edit) trimmed() bool {
	return len(d.now) > 1 && len(specific(d.lost)) <= 1 && !isDestructive(d.f.Name)
}

// lostToPage tells whether the page is about the dropped words. Otherwise "Share with team" is not "Share".
func (d edit) lostToPage() bool {
	return saidIn(specific(d.lost), append(d.ownTexts(), d.e.Subject, d.e.Page))
}

func (d edit) gainedFromPage() bool {
	f, verb, bare := d.f, d.was[0], len(d.was) == 1
	gained, around := d.gained, append(d.ownTexts(), d.e.Subject, f.Page)
	// "Save entry" is "Save", but "Add item" may not be "Add", nor "Order details" "Order".
	if verb.isAction() && !isDestructive(f.Name) && (!bare || verb.name != "create") {
		gained = specific(gained)
	}
	if bare && !isField(f.Role) {
		near := f.Near
		if !f.InRow && !verb.isAction() {
			near = first(near, 1)
		}
		// A field that is named as the button is has been renamed with it, and proves nothing.
		fields := slices.DeleteFunc(slices.Clone(d.e.Fields), func(field string) bool { return saidIn(d.was, []string{field}) })
		around = slices.Concat(around, near, fields)
	}
	return saidIn(gained, around)
}

// allRowsRenamed tells whether the target's namesakes have all taken the element's name.
func (p *pair) allRowsRenamed() bool {
	taken := 0
	for _, other := range p.others {
		if other.Role == p.f.Role && foldLabel(other.Name) == foldLabel(p.f.Name) {
			return false
		} else if other.Role == p.f.Role && other.Name == p.e.Name {
			taken++
		}
	}
	return p.f.Namesakes > 0 && taken > 1
}

// ownTexts said what the recorded element was about, beside its name.
func (p *pair) ownTexts() []string {
	f := p.f
	return []string{f.Section, f.Label, f.Attributes["id"], f.Attributes["testid"], f.Attributes["name"], f.Attributes["action"]}
}

func specific(words []term) []term { return slices.DeleteFunc(slices.Clone(words), term.isGeneric) }

// saidIn tells whether all of the words stand somewhere in the texts, if only as part of a phrase.
func saidIn(words []term, texts []string) bool {
	text := strings.Join(texts, " ")
	return !slices.ContainsFunc(unmatched(words, terms(text)), func(t term) bool { return !slices.Contains(tokens(text), t.text) })
}
