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
	was, now := terms(f.Name), terms(p.e.Name)
	if f.Role == "text" || len(was) == 0 || len(now) == 0 || p.differs("name") || p.differs("testid") || p.differs("choice") {
		return false
	}
	if !alike(was[0], now[0]) {
		was, now = p.gist(was), p.gist(now)
	}
	if p.shares("action") && !isField(f.Role) && !isCheckable(f.Role) && sendAlike(was, now) {
		now[0] = was[0]
	}
	lost, gained := unmatched(was, now), unmatched(now, was)
	if isCheckable(f.Role) && len(gained) > 0 && len(lost) == 1 && len(was) == 2 && was[1].vague() && lost[0] == was[1] {
		// "Select row" has come to say which.
		was, lost = was[:1], nil
	}
	switch {
	case slices.ContainsFunc(lost, term.deed), slices.ContainsFunc(gained, term.qualifies), len(lost) > 0 && len(gained) > 0, len(lost) == len(was), !inOrder(was, now):
		return false
	case len(gained) > 0:
		return p.mayGain(was, now, gained)
	case len(lost) > 0:
		return p.mayLose(was, now, lost)
	}
	return true
}

// gist leaves out a first word that says only what the role says: "Show preview", or "Enable wiki" on a checkbox.
func (p pair) gist(list []term) []term {
	idle := list[0].name == "show"
	if isCheckable(p.f.Role) {
		idle = slices.Contains([]string{"select", "enable", "use"}, list[0].name) || list[0].text == "allow"
	} else if isField(p.f.Role) {
		idle = list[0].name == "select" || slices.Contains([]string{"add", "write", "leave", "type"}, list[0].text)
	}
	if idle && len(list) > 1 {
		return list[1:]
	}
	return list
}

// qualifies is true of a word that changes the deed that it is added to. Others may be its object, as in "Send reply".
func (t term) qualifies() bool {
	return t.deed() && !slices.Contains(strings.Fields("replying sharing arranging search address"), t.topic)
}

// repeatsTheQuestion tells whether a plain yes has come to say what it is a yes to, under the same question: "Yes, delete".
func (p pair) repeatsTheQuestion() bool {
	was, now := terms(p.f.Name), terms(p.e.Name)
	if len(was) != 1 || len(now) < 2 || was[0].name != "ok" || now[0].name != "ok" || p.displaced() {
		return false
	}
	questions := slices.DeleteFunc(append([]string{p.f.Section}, p.f.Near[:min(len(p.f.Near), 1)]...), func(text string) bool { return !strings.HasSuffix(text, "?") })
	return slices.ContainsFunc(questions, func(question string) bool {
		asked := terms(question)
		deed := slices.IndexFunc(asked, term.deed)
		return deed >= 0 && alike(asked[deed], now[1]) && !slices.Contains(tokens(question), "or") && len(unmatched(now[1:], asked)) == 0
	})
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

// mayGain tells whether new words only spell out what the name was about all along.
// Only in a language of the lexicon is it known that a word is no negation.
func (p pair) mayGain(was, now, gained []term) bool {
	f, e := p.f, p.e
	bare := len(was) == 1
	if !alike(was[0], now[0]) {
		// A word in front may change the deed. Where the verb comes last, it is the object that the heading names.
		return bare && len(gained) == 1 && !gained[0].deed() && p.inOwnRow() && p.allRowsAlike() && echoes(gained, []string{f.Section})
	}
	understood := (slices.ContainsFunc(was, term.deed) || knownLanguage(e.Language)) && !slices.ContainsFunc(gained, term.deed)
	switch {
	case bare && understood && p.inOwnRow() && p.allRowsAlike():
		return true
	case bare && leaves(was[0]) && !p.inOwnRow():
		// "Cancel" leaves a form, and "Cancel order" is a deed.
		return false
	case bare && was[0].grave:
		return echoes(gained, p.ownWords()) || (p.inOwnRow() && echoes(gained, f.Near))
	case understood && !isGrave(f.Name) && p.vouched():
		return true
	case bare && was[0].name == "next" && slices.Contains(tokens(e.Name), "to") && p.shares("action") && !p.displaced():
		// The same step of the same form says where it leads.
		return true
	}
	around := append(p.ownWords(), e.Subject, f.Page)
	// "Save entry" is "Save", and "Add item to cart" is "Add to cart". "Add item" may not be "Add", nor "Order details" "Order".
	if (was[0].deed() && !isGrave(f.Name) && (!bare || was[0].name != "create")) || isField(f.Role) {
		gained = slices.DeleteFunc(gained, term.vague)
	}
	if bare && !isField(f.Role) {
		near := f.Near
		if !f.InRow && !was[0].deed() {
			near = near[:min(len(near), 1)]
		}
		// A field that is called as the button is has changed with it, and vouches for nothing.
		fields := slices.DeleteFunc(slices.Clone(e.Fields), func(field string) bool { return echoes(was, []string{field}) })
		around = slices.Concat(around, near, fields)
	}
	return echoes(gained, around)
}

// allRowsAlike tells whether the other rows' controls of the target's name have all taken the element's.
func (p pair) allRowsAlike() bool {
	kept, taken := 0, 0
	for _, other := range p.others {
		if other.Role == p.f.Role && foldLabel(other.Name) == foldLabel(p.f.Name) {
			kept++
		} else if other.Role == p.f.Role && other.Name == p.e.Name {
			taken++
		}
	}
	return p.f.Namesakes > 0 && kept == 0 && taken > 1
}

// mayLose tells whether a name has only left out what the page, or its very place, still says.
func (p pair) mayLose(was, now, lost []term) bool {
	f, e := p.f, p.e
	// Any other button of the row or form may have been cut down to a synonym, but hardly to the very words.
	literal := share(tokens(e.Name), tokens(f.Name)) == 1
	lost = slices.DeleteFunc(lost, term.vague)
	// "Share with team" is not "Share", unless the page is about that team.
	told := echoes(lost, append(p.ownWords(), e.Subject, e.Page))
	trimmed := len(now) > 1 && len(lost) <= 1 && !isGrave(f.Name)
	switch {
	case p.vouched():
		return true
	case len(lost) > 0 && !slices.EqualFunc(was[:min(len(was), len(now))], now, alike):
		// Any word but the last narrows the name, as in "Delete old files".
		return false
	case literal && p.inOwnRow() && (trimmed || told || echoes(lost, e.Near) || p.allRowsAlike()):
		return true
	case (!alike(was[0], now[0]) && !was[0].vague()) || (len(now) == 1 && leaves(now[0])):
		return false
	case p.onItsSpot() && !p.displaced():
		return told || trimmed
	}
	return literal && told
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
	text := strings.Join(texts, " ")
	said := tokens(text)
	return !slices.ContainsFunc(unmatched(words, terms(text)), func(t term) bool {
		// It may be a part of a phrase, or have a plural that is not made with an s.
		return !slices.Contains(said, t.text) && (len(t.text) < 5 || !slices.Contains(said, t.text+"en"))
	})
}
