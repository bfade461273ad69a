package heal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// maxPeers is where the page script cuts the list of peers.
const maxPeers = 8

var shortcutHint = regexp.MustCompile(`(?i)\s*[(\[]((ctrl|alt|shift|cmd|strg|⌘|⌥|⇧)\+?)+\w{1,5}[)\]]$`)

// named relates the element's name to the recorded one.
func (p pair) named() relation {
	f, e := p.f, p.e
	if f.Name == "" && f.Path == "" {
		// Whoever wrote the fingerprint left the name out, so what they gave must hold.
		for attribute := range f.Attributes {
			if !p.shares(attribute) {
				return opposed
			}
		}
		if f.Label == "" || foldLabel(f.Label) == foldLabel(e.Label) || foldLabel(f.Label) == foldLabel(e.Name) {
			return same
		}
		return opposed
	}
	if f.Name != "" && foldLabel(f.Label) == foldLabel(e.Name) && strings.HasPrefix(foldLabel(f.Label), foldLabel(f.Name)) && !isField(f.Role) && !p.isPeer() && !f.varies(f.Name) {
		// A caption that shows only under the pointer leaves the tooltip as the name.
		return same
	}
	named := relate(f.Name, e.Name)
	if named != same && foldLabel(shortcutHint.ReplaceAllString(f.Name, "")) == foldLabel(shortcutHint.ReplaceAllString(e.Name, "")) {
		return same
	}
	if named != same && p.shares("icon") {
		// The names are only guesses, made from classes and ids.
		return synonymous
	}
	if p.differs("icon") {
		return max(named, different)
	}
	if named == opposed && p.recounted() {
		return same
	}
	if named > synonymous && p.repeatsTheQuestion() {
		return synonymous
	}
	return named
}

// recounted tells whether the names differ only by a count in a badge or in brackets.
func (p pair) recounted() bool {
	bare := func(name, label string) string {
		if rest, ok := strings.CutPrefix(foldLabel(name), foldLabel(label)); ok && label != "" && !slices.ContainsFunc(tokens(rest), isNoCount) {
			return foldLabel(label)
		}
		return foldLabel(name)
	}
	if p.isPeer() || (p.differs("href") && !p.elsewhere()) {
		return false
	}
	// A bare number after a name that had none may as well make it another thing.
	counts := hasDigit(p.f.Name) || p.sameDestination() || strings.HasSuffix(p.e.Name, ")")
	if counts && bare(p.f.Name, p.f.Label) == bare(p.e.Name, p.e.Label) {
		return true
	}
	// An address with no number does not depend on the one in the name.
	uncounted := func(name string) string { return strings.TrimRight(foldLabel(name), "0123456789 ") }
	plain := !strings.ContainsAny(p.f.Attributes["href"], "0123456789?") && uncounted(p.f.Name) == uncounted(p.e.Name)
	return p.sameDestination() && !p.f.varies(p.f.Name) && (plain || steady(p.f.Name) == steady(p.e.Name))
}

// isNoCount is true of a word, and of a number that may be a year.
func isNoCount(token string) bool { return !hasDigit(token) || len(token) > 3 }

func typed(role string) bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, role)
}

func isCheckable(role string) bool {
	return slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}, role)
}

func isField(role string) bool {
	return typed(role) || slices.Contains([]string{"listbox", "slider", "date", "time", "datetime", "month", "week", "color", "file"}, role)
}

// doubtOfName says why an element of another name is not the recorded one reworded, or nothing if it is.
func (p pair) doubtOfName(named relation) string {
	f, e := p.f, p.e
	switch {
	case p.isPeer() && !p.shares("icon"):
		return "that is another control, which the page had before too"
	case p.sameDestination():
		return ""
	case (p.differs("href") || p.differs("query")) && (!p.elsewhere() || named != synonymous):
		return "it leads elsewhere"
	case isField(f.Role) && (f.Attributes["type"] == "password") != (e.Attributes["type"] == "password"), p.differs("type") && !p.identified():
		return "it is of another type"
	case !p.vouched() && p.mayBePeer(named):
		return "it may as well be a neighbour of the target"
	case named == synonymous && slices.Equal(tokens(f.Name), tokens(e.Name)):
		// Other marks around the same words leave it to its surroundings, as the very name would.
		return ""
	case isGrave(f.Name) && pluralChanged(f.Name, e.Name):
		return "it may act on more, or on less"
	case p.sameField():
		return ""
	case (p.support() < enoughRenamed || !p.local()) && !p.newcomer():
		return "too little else is the same"
	case named == synonymous || p.keepsItsWords():
		return ""
	case (isField(f.Role) || f.Role == "checkbox" || f.Role == "switch") && p.attributeSpeaksForName():
		return ""
	case p.explained():
		return ""
	}
	return "its name may mean something else"
}

// mayBePeer tells whether the element's name is as close to that of a peer which is no longer on the page.
func (p pair) mayBePeer(named relation) bool {
	return slices.ContainsFunc(p.f.Peers, func(peer string) bool {
		if foldLabel(peer) == foldLabel(p.f.Name) && p.e.Role == p.f.Role {
			// That peer differed by its role.
			return false
		}
		return relate(peer, p.e.Name) <= min(named, extended) && !slices.ContainsFunc(p.others, func(other browser.Element) bool { return other.Name == peer })
	})
}

// keepsItsWords tells whether a field's old name lives on as its placeholder, or a button's old tooltip as its name.
// A button's tooltip that stays may only have been forgotten, so it does not outweigh other words on its face.
func (p pair) keepsItsWords() bool {
	lives := func(was, now string) bool { return was != "" && relate(was, now) <= synonymous }
	if isField(p.f.Role) {
		return lives(p.f.Name, p.e.Label) && !lives(p.f.Label, p.e.Label) && !p.differs("name")
	}
	return lives(p.f.Label, p.e.Name)
}

// attributeSpeaksForName tells whether a field has kept an attribute that was made from its label, as name="user_name" is from Username.
func (p pair) attributeSpeaksForName() bool {
	words := slices.Concat(terms(p.f.Name), terms(p.f.Label))
	return slices.ContainsFunc([]string{"name", "id", "testid"}, func(attribute string) bool {
		value := p.f.Attributes[attribute]
		joined := strings.Join(tokens(value), "")
		return p.marked(attribute) && (len(unmatched(words, terms(value))) < len(words) ||
			slices.ContainsFunc(words, func(t term) bool { return len(t.text) > 3 && strings.Contains(joined, t.text) }))
	})
}

// newcomer tells whether the element was not there beside the target, and has come into its form or section.
// Had it been there, the words that they share would have made it one of the peers.
func (p pair) newcomer() bool {
	f, e := p.f, p.e
	words := slices.DeleteFunc(tokens(f.Name), func(word string) bool { return len(word) < 3 })
	shared := share(words, tokens(e.Name)) * float64(len(words))
	return len(f.Peers) < maxPeers && 3*shared >= float64(max(len(words), len(strings.Fields(e.Name)), 1)) && !p.elsewhere() &&
		f.Attributes["action"] == e.Attributes["action"] && (f.Section != "" || p.shares("action")) && p.sameSection()
}
