package heal

import (
	"math"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// pair is a fingerprint and an element that may be its own. Its methods are the evidence.
type pair struct {
	f Fingerprint
	e browser.Element
	// others are all of the page's candidates.
	others []browser.Element
}

func (p pair) shares(attribute string) bool {
	return p.f.Attributes[attribute] != "" && p.f.Attributes[attribute] == p.e.Attributes[attribute]
}

func (p pair) differs(attribute string) bool {
	return p.f.Attributes[attribute] != "" && p.e.Attributes[attribute] != "" && !p.shares(attribute)
}

// marked tells whether they share one of these attributes. One with a digit may only count rows, and is passed over.
func (p pair) marked(attributes ...string) bool {
	return slices.ContainsFunc(attributes, func(name string) bool { return p.shares(name) && !hasDigit(p.f.Attributes[name]) })
}

func (p pair) identified() bool { return p.sameDestination() || p.marked("id", "testid") }

// vouched is identified, or known to its form by the same name or choice.
func (p pair) vouched() bool { return p.identified() || p.marked("name") || p.shares("choice") }

// elsewhere tells whether this is another page, such as another issue's, where other text is to be expected.
func (p pair) elsewhere() bool { return p.f.Page != "" && p.e.Page != p.f.Page }

// isPeer tells whether the element has the name of another that was there beside the target.
func (p pair) isPeer() bool {
	return slices.ContainsFunc(p.f.Peers, func(peer string) bool {
		return foldLabel(peer) == foldLabel(p.e.Name) || (strings.Contains(peer, " ") && steady(peer) == steady(p.e.Name) && steady(peer) != steady(p.f.Name))
	})
}

// sameTwin tells, of elements that read the same, whether they are as many as before and this one stands where the target did.
func (p pair) sameTwin() bool {
	f, e := p.f, p.e
	twins, nearest := 0, true
	for _, other := range p.others {
		if twin := (pair{f: f, e: other}); other.Role == f.Role && other.Frame == f.Frame && (twin.readsAlike() || twin.sameField() || (twin.shares("action") && twin.explained())) && !twin.isPeer() {
			twins++
			nearest = nearest && ((other.X == e.X && other.Y == e.Y) || f.distanceTo(other) > 4*max(f.distanceTo(e), 100))
		}
	}
	// Twins that were reworded, each in its own way, can no longer be counted.
	reworded := foldLabel(f.Name) != foldLabel(e.Name) && twins <= f.Namesakes && e.Path == f.Path && p.onItsSpot()
	return (e.Namesakes == f.Namesakes || twins == f.Namesakes+1 || reworded) && (e.Path == f.Path || nearest) &&
		!p.differs("href") && !p.differs("action") && share(f.Near, e.Near) >= weigh(len(f.Near) > 0, 0.4)
}

// readsAlike tells whether the element's name is the recorded one, give or take a word.
func (p pair) readsAlike() bool {
	named := relate(p.f.Name, p.e.Name)
	return named <= synonymous || (named == extended && share(tokens(p.f.Name), tokens(p.e.Name)) >= 0.5)
}

// onItsSpot leaves room for a label of another width, and none for another line.
func (p pair) onItsSpot() bool {
	return p.f.distanceTo(p.e) < 60 && math.Abs(float64(p.f.Position[1]-p.e.Y)) < 12
}

func (f Fingerprint) distanceTo(e browser.Element) float64 {
	if len(f.Position) != 2 {
		return math.Inf(1)
	}
	return math.Hypot(float64(f.Position[0]-e.X), float64(f.Position[1]-e.Y))
}

func holds(list []string, text string) bool {
	text = steady(text)
	return slices.ContainsFunc(list, func(other string) bool { return steady(other) == text })
}

// share is the part of was that now still has.
func share(was, now []string) float64 {
	has := make(map[string]bool, len(now))
	for _, text := range now {
		has[steady(text)] = true
	}
	kept := 0
	for _, text := range was {
		if has[steady(text)] {
			kept++
		}
	}
	return float64(kept) / float64(max(len(was), 1))
}

func (p pair) sameSection() bool {
	return saysTheSame(p.f.Section, p.e.Section)
}

// displaced tells whether the element's section, or the text that was nearest to it, is another.
func (p pair) displaced() bool {
	if len(p.f.filled) > 0 && p.f.Position == nil {
		return p.f.Section != "" && !p.f.varies(p.f.Section) && !p.sameSection() && !p.e.InRow
	}
	near := p.f.Near
	if !p.f.InRow && p.f.Section != "" && !isGrave(p.f.Name) {
		near = slices.DeleteFunc(slices.Clone(near), isTally)
	}
	nearest := near[:min(len(near), 1)]
	if actsOnItsRow(p.f.Name) {
		nearest = near[:min(len(near), 2)]
	}
	return (p.f.Section != "" && !p.sameSection()) || (len(nearest) > 0 && share(nearest, p.e.Near) < 1)
}

// unmoored tells whether a control of one word has lost the text that said what it acts on: that of its card, or else the nearest.
func (p pair) unmoored() bool {
	f := p.f
	if len(f.filled) > 0 || isField(f.Role) || isCheckable(f.Role) || f.Role == "text" || len(terms(f.Name)) != 1 {
		return false
	}
	needed := 0
	if f.InRow && (leansOnItsPlace(f.Name) || terms(f.Name)[0].topic == "session") {
		needed = 2
	} else if leansOnItsPlace(f.Name) && p.shares("action") {
		needed = 1
	}
	return slices.ContainsFunc(f.Near[:min(len(f.Near), needed)], func(was string) bool {
		count := len(was) < 4 && strings.Trim(was, "0123456789") == ""
		return !count && !slices.ContainsFunc(p.e.Near, func(now string) bool { return saysTheSame(was, now) })
	})
}

// saysTheSame tells whether two texts differ by no more than counts, or words of one sense.
func saysTheSame(was, now string) bool {
	return steady(was) == steady(now) || relate(was, now) <= synonymous
}

// inSibling tells whether the element is in a row, form or dialog of the same pattern as the one recorded.
func (p pair) inSibling() bool {
	if !p.sameSection() && siblings(p.f.Section, p.e.Section) {
		return true
	}
	return len(p.f.Near) > 0 && len(p.e.Near) > 0 && !holds(p.e.Near, p.f.Near[0]) && siblings(p.f.Near[0], p.e.Near[0])
}

// askedOtherwise tells whether the heading or the question that the element answers now says something contrary.
func (p pair) askedOtherwise() bool {
	contrary := func(was, now string) bool { return relate(withoutNumbers(was), withoutNumbers(now)) == opposed }
	// A name that has its own object, as in Update password, answers no heading.
	speaks := len(terms(p.f.Name)) > 1 && !actsOnItsRow(p.f.Name) && p.f.Namesakes == 0 && p.shares("action")
	if !speaks && p.f.Section != "" && p.e.Section != "" && contrary(p.f.Section, p.e.Section) && !holds(p.e.Near, p.f.Section) {
		return true
	}
	name := terms(p.f.Name)
	answers := len(name) == 1 && (name[0].name == "ok" || name[0].topic == "negation")
	return answers && len(p.f.Near) > 0 && len(p.e.Near) > 0 && !holds(p.e.Near, p.f.Near[0]) && contrary(p.f.Near[0], p.e.Near[0])
}

// local tells whether anything ties the element to the very spot, and not only to the form or section, of the target.
func (p pair) local() bool {
	f, e := p.f, p.e
	if f.Position == nil || p.marked("id", "testid", "name") || p.shares("icon") || (e.InRow && p.inOwnRow()) {
		return true
	}
	if (len(f.Near) > 0 && len(e.Near) > 0 && steady(f.Near[0]) == steady(e.Near[0])) || (f.Namesakes > 0 && len(f.Key) == 0 && p.sameTwin()) {
		return true
	}
	return f.distanceTo(e) < 100 || (f.distanceTo(e) < 300 && share(f.Peers[:min(len(f.Peers), 3)], e.Peers) > 0.3)
}
