package heal

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

var shortcutHint = regexp.MustCompile(`(?i)\s*[(\[]((ctrl|alt|shift|cmd|strg|⌘|⌥|⇧)\+?)+\w{1,5}[)\]]$`)

// relationRules overrule what the words of two names say, where more is known of the element.
var relationRules = []rule[*pair, relation]{
	{"has all that a written fingerprint gives", same, func(p *pair) bool { return p.f.leavesNameOut() && p.hasAllGiven() }},
	{"lacks what a written fingerprint gives", opposed, func(p *pair) bool { return p.f.leavesNameOut() }},
	// A caption that shows only under the pointer leaves the tooltip as the name.
	{"named by its tooltip", same, func(p *pair) bool {
		f, tooltip := p.f, foldLabel(p.f.Label)
		return f.Name != "" && tooltip == foldLabel(p.e.Name) && strings.HasPrefix(tooltip, foldLabel(f.Name)) && !isField(f.Role) && !p.isPeer() && !f.hasVar(f.Name)
	}},
	{"its caption and its tooltip have changed places", same, func(p *pair) bool {
		f := p.f
		return f.Label != "" && f.Label == p.e.Name && f.Name == p.e.Label && !f.hasVar(f.Name)
	}},
	{"another shortcut hint", same, func(p *pair) bool {
		return p.named != same && foldLabel(shortcutHint.ReplaceAllString(p.f.Name, "")) == foldLabel(shortcutHint.ReplaceAllString(p.e.Name, ""))
	}},
	// An icon's name is only a guess, made from classes and ids.
	{"the same icon", synonymous, func(p *pair) bool { return p.named != same && p.shares("icon") }},
	{"another icon", different, func(p *pair) bool { return p.named != opposed && p.differs("icon") }},
	{"another count in a badge", same, func(p *pair) bool { return p.mayBeRecounted() && p.sameButForBadge() }},
	{"another count in a link to the same place", same, func(p *pair) bool { return p.mayBeRecounted() && p.sameLinkButForCount() }},
	{"a yes that repeats its question", synonymous, func(p *pair) bool { return p.named > synonymous && !p.differs("icon") && p.repeatsTheQuestion() }},
}

var nameRules = []rule[*pair, verdict]{
	{"an opposed name", refuse("its name seems to mean something else"), func(p *pair) bool { return p.named == opposed }},
	{"not the name that a var gives", refuse("it has another name"), func(p *pair) bool { return p.named != same && p.f.hasVar(p.f.Name) }},
	{"another name", verdict{grade: renamed}, func(p *pair) bool { return p.named != same }},
}

var (
	otherRole = doubt("it has another role")
	otherType = doubt("it is of another type")
)

var roleRules = []rule[*pair, verdict]{
	{"the same role", pass, func(p *pair) bool {
		return p.f.Role == "" || p.f.Role == p.e.Role || (isByCursor(p.f.Role) && isByCursor(p.e.Role))
	}},
	{"a peer of another role", otherRole, (*pair).isPeer},
	{"another role and another name", otherRole, func(p *pair) bool { return p.named != same && !p.identified() }},
	{"another kind of field", otherRole, func(p *pair) bool { return isField(p.f.Role) && (!isTextField(p.f.Role) || !isTextField(p.e.Role)) }},
	{"a related role", passAsMoved, func(*pair) bool { return true }},
}

// renameRules ask whether an element of another name is the target, reworded.
var renameRules = []rule[*pair, verdict]{
	{"the same name", pass, func(p *pair) bool { return p.named == same }},
	{"a peer", doubt("that is another control, which the page had before too"), func(p *pair) bool { return p.isPeer() && !p.shares("icon") }},
	{"renamed, but leads to the same place", pass, (*pair).sameDestination},
	{"renamed, and leads elsewhere", leadsElsewhere, func(p *pair) bool {
		return (p.differs("href") || p.differs("query")) && (!p.onOtherPage() || p.named != synonymous)
	}},
	{"a password field for a plain one, or the reverse", otherType, func(p *pair) bool {
		return isField(p.f.Role) && (p.f.Attributes["type"] == "password") != (p.e.Attributes["type"] == "password")
	}},
	{"renamed, and of another type", otherType, func(p *pair) bool { return p.differs("type") && !p.identified() }},
	{"as like a peer that has gone", doubt("it may as well be a neighbour of the target"), func(p *pair) bool { return !p.identifiedOrSent() && p.mayBePeer() }},
	{"the same words with other punctuation", pass, func(p *pair) bool { return p.named == synonymous && slices.Equal(tokens(p.f.Name), tokens(p.e.Name)) }},
	{"destructive, with another plural", doubt("it may act on more, or on less"), func(p *pair) bool { return isDestructive(p.f.Name) && pluralChanged(p.f.Name, p.e.Name) }},
	{"a field that its form still sends", pass, (*pair).sameField},
	{"renamed, with too little support", tooLittle, func(p *pair) bool { return p.support() < enoughIfRenamed }},
	{"renamed, and far from the spot", tooLittle, func(p *pair) bool { return !firstMatch(spotRules, p, false) }},
	{"a synonym", pass, func(p *pair) bool { return p.named == synonymous }},
	{"a field whose id was made from its old label", pass, func(p *pair) bool { return holdsValue(p.f.Role) && p.idSpellsName() }},
	{"words added or dropped", pass, (*pair).reworded},
	{"unknown words", doubt("its name may mean something else"), func(*pair) bool { return true }},
}

// spotRules ask whether anything ties a renamed element to the target's very spot, and not only to its form or section.
var spotRules = []rule[*pair, bool]{
	{"close to the spot, if one was recorded", true, func(p *pair) bool { return p.f.Position == nil || p.distance() < 100 }},
	{"has the id or the icon", true, func(p *pair) bool { return p.sharesAnyID() || p.shares("icon") }},
	{"in its own row", true, func(p *pair) bool { return p.e.InRow && p.inOwnRow() }},
	{"by the same nearest text", true, func(p *pair) bool { return share(first(p.f.Near, 1), first(p.e.Near, 1)) == 1 }},
	{"not far, and among the same peers", true, func(p *pair) bool { return p.distance() < 300 && share(first(p.f.Peers, 3), p.e.Peers) > 0.3 }},
	{"new in its section", true, (*pair).newInSection},
}

// leavesNameOut tells a fingerprint that a person wrote without a name. A recorded one has a path.
func (f Fingerprint) leavesNameOut() bool { return f.Name == "" && f.Path == "" }

func (p *pair) hasAllGiven() bool {
	label := foldLabel(p.f.Label)
	return !slices.ContainsFunc(slices.Collect(maps.Keys(p.f.Attributes)), func(name string) bool { return !p.shares(name) }) &&
		(p.f.Label == "" || label == foldLabel(p.e.Label) || label == foldLabel(p.e.Name))
}

func (p *pair) mayBeRecounted() bool {
	return p.named == opposed && !p.differs("icon") && !p.isPeer() && (!p.differs("href") || p.onOtherPage())
}

// sameButForBadge relies on Label, which is the name without its count.
func (p *pair) sameButForBadge() bool {
	wordOrYear := func(token string) bool { return !hasDigit(token) || len(token) > 3 }
	bare := func(name, label string) string {
		if rest, ok := strings.CutPrefix(foldLabel(name), foldLabel(label)); ok && label != "" && !slices.ContainsFunc(tokens(rest), wordOrYear) {
			return foldLabel(label)
		}
		return foldLabel(name)
	}
	// A bare number after a name that had none may as well make it another thing.
	counts := hasDigit(p.f.Name) || p.sameDestination() || strings.HasSuffix(p.e.Name, ")")
	return counts && bare(p.f.Name, p.f.Label) == bare(p.e.Name, p.e.Label)
}

func (p *pair) sameLinkButForCount() bool {
	// An address with no number does not depend on the one that ends the name.
	bare := func(name string) string { return strings.TrimRight(foldLabel(name), "0123456789 ") }
	plain := !strings.ContainsAny(p.f.Attributes["href"], "0123456789?") && bare(p.f.Name) == bare(p.e.Name)
	return p.sameDestination() && !p.f.hasVar(p.f.Name) && (plain || withoutCounts(p.f.Name) == withoutCounts(p.e.Name))
}

// repeatsTheQuestion tells whether "Yes" has become "Yes, delete", under the same question about deleting.
func (p *pair) repeatsTheQuestion() bool {
	was, now := terms(p.f.Name), terms(p.e.Name)
	if len(was) != 1 || len(now) < 2 || was[0].name != "ok" || now[0].name != "ok" || p.surroundingsChanged() {
		return false
	}
	return slices.ContainsFunc(append([]string{p.f.Section}, first(p.f.Near, 1)...), func(question string) bool {
		asked := terms(question)
		action := slices.IndexFunc(asked, term.isAction)
		return strings.HasSuffix(question, "?") && action >= 0 && alike(asked[action], now[1]) && !slices.Contains(tokens(question), "or") && len(unmatched(now[1:], asked)) == 0
	})
}

// mayBePeer tells whether the element's name is as close to that of a peer which is no longer on the page.
func (p *pair) mayBePeer() bool {
	return slices.ContainsFunc(p.f.Peers, func(peer string) bool {
		hadOtherRole := foldLabel(peer) == foldLabel(p.f.Name) && p.e.Role == p.f.Role
		return !hadOtherRole && relate(peer, p.e.Name) <= min(p.named, extended) && !slices.ContainsFunc(p.others, func(other browser.Element) bool { return other.Name == peer })
	})
}

// maxPeers is where the page script cuts the list of peers.
const maxPeers = 8

// newInSection tells whether the element has come into the target's form or section since the recording.
// Had it been there then, the words that they share would have made it one of the peers.
func (p *pair) newInSection() bool {
	f, e := p.f, p.e
	words := slices.DeleteFunc(tokens(f.Name), func(word string) bool { return len(word) < 3 })
	shared := share(words, tokens(e.Name)) * float64(len(words))
	return len(f.Peers) < maxPeers && 3*shared >= float64(max(len(words), len(strings.Fields(e.Name)), 1)) && !p.onOtherPage() &&
		f.Attributes["action"] == e.Attributes["action"] && (f.Section != "" || p.shares("action")) && p.sameSection()
}

// idSpellsName tells whether a field has kept an attribute that was made from its label, as user_name is from Username.
func (p *pair) idSpellsName() bool {
	words := slices.Concat(terms(p.f.Name), terms(p.f.Label))
	return slices.ContainsFunc([]string{"name", "id", "testid"}, func(attribute string) bool {
		value := p.f.Attributes[attribute]
		inValue := func(t term) bool { return len(t.text) > 3 && strings.Contains(strings.Join(tokens(value), ""), t.text) }
		return p.sharesID(attribute) && (len(unmatched(words, terms(value))) < len(words) || slices.ContainsFunc(words, inValue))
	})
}
