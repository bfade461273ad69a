package heal

import (
	"math"
	"path/filepath"
	"regexp"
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

// sameDestination tells whether both are links to one address that says which link is meant. It does not when
// its query is not known, or when it may be that of any row's action or count the rows.
func (p pair) sameDestination() bool {
	f := p.f
	href := f.Attributes["href"]
	queried := strings.Contains(href, "?")
	if !p.shares("href") || (queried && !p.shares("query")) {
		return false
	}
	path, _, _ := strings.Cut(href, "#")
	// Another site's address does not count this page's rows.
	counts := (mayCount(path) || (queried && f.InRow)) && !strings.HasPrefix(path, "//")
	nowhere := strings.Trim(path, "./") == "" && f.Attributes["anchor"] == ""
	document := f.Namesakes == 0 && !counts && slices.Contains([]string{".html", ".htm", ".pdf"}, filepath.Ext(path))
	vague := (actsOnItsRow(f.Name) && !document) || (f.Namesakes > 0 && (counts || (f.InRow && nowhere)))
	return !vague || p.keyed()
}

// mayCount tells whether the last number in a path is short enough to be a row's place. A longer one is an id or a hash.
func mayCount(path string) bool {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		if hasDigit(segment) {
			return !longID.MatchString(segment)
		}
	}
	return false
}

var longID = regexp.MustCompile(`(?i)(^|[^0-9a-z])([0-9]{6,}|[0-9a-f]{12,})(\.[a-z]+)?$`)

func (p pair) identified() bool { return p.sameDestination() || p.marked("id", "testid") }

// elsewhere tells whether this is another page, such as another issue's, where other text is to be expected.
func (p pair) elsewhere() bool { return p.f.Page != "" && p.e.Page != p.f.Page }

// keyed tells whether the element has all of the key as its own.
func (p pair) keyed() bool {
	for _, key := range p.f.Key {
		is := func(text string) bool { return p.isKey(key, text) }
		// A name that has its row's text in it needs no other sign of the row.
		if is(p.e.Section) || (p.f.Namesakes == 0 && !p.f.varies(key) && share(tokens(key), tokens(p.f.Name)) == 1 && relate(p.f.Name, p.e.Name) <= synonymous) {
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

// isPeer tells whether the element has the name of another that was there beside the target.
func (p pair) isPeer() bool {
	return slices.ContainsFunc(p.f.Peers, func(peer string) bool {
		return fold(peer) == fold(p.e.Name) || (strings.Contains(peer, " ") && steady(peer) == steady(p.e.Name) && steady(peer) != steady(p.f.Name))
	})
}

// sameTwin tells, of elements that read the same, whether they are as many as before and this one stands where the target did.
func (p pair) sameTwin() bool {
	f, e := p.f, p.e
	twins, nearest := 0, true
	for _, other := range p.others {
		if twin := (pair{f: f, e: other}); other.Role == f.Role && other.Frame == f.Frame && (twin.readsAlike() || twin.sameField()) && !twin.isPeer() {
			twins++
			nearest = nearest && ((other.X == e.X && other.Y == e.Y) || f.distanceTo(other) > 4*max(f.distanceTo(e), 100))
		}
	}
	// Twins that were reworded, each in its own way, can no longer be counted.
	reworded := fold(f.Name) != fold(e.Name) && twins <= f.Namesakes && e.Path == f.Path && p.onItsSpot()
	return (e.Namesakes == f.Namesakes || twins == f.Namesakes+1 || reworded) && (e.Path == f.Path || nearest) &&
		!p.differs("href") && !p.differs("action") && share(f.Near, e.Near) >= weigh(len(f.Near) > 0, 0.4)
}

// readsAlike tells whether the element's name is the recorded one, give or take a word.
func (p pair) readsAlike() bool {
	named := relate(p.f.Name, p.e.Name)
	return named <= synonymous || (named == extended && share(tokens(p.f.Name), tokens(p.e.Name)) >= 0.5)
}

// keyedByChance tells whether the key is only something that stood nearby, behind nearer text.
func (f Fingerprint) keyedByChance() bool {
	return !f.InRow && !slices.ContainsFunc(f.Key, func(key string) bool { return key == f.Section || slices.Index(f.Near, key) < 2 })
}

// onItsSpot leaves room for a label of another width, and none for another line.
func (p pair) onItsSpot() bool {
	return p.f.distanceTo(p.e) < 60 && math.Abs(float64(p.f.Position[1]-p.e.Y)) < 12
}

// sameField tells whether both are what one form sends under one name, which is all that its server knows a field by.
// Of a group of boxes, that takes the value too. Twins that share a name are told apart elsewhere.
func (p pair) sameField() bool {
	f, e := p.f, p.e
	named := p.marked("name") || (f.Attributes["twin_name"] != "" && f.Attributes["twin_name"] == e.Attributes["name"] && !hasDigit(e.Attributes["name"]))
	if named = named && (isField(f.Role) || f.Role == "checkbox" || f.Role == "switch"); !named && !p.shares("choice") {
		return false
	}
	formless := f.Attributes["action"]+e.Attributes["action"] == "" && p.sameSection() && !p.displaced()
	return (p.shares("action") || formless) && !p.differs("type") && !p.elsewhere()
}

func (f Fingerprint) distanceTo(e browser.Element) float64 {
	if len(f.Position) != 2 {
		return math.Inf(1)
	}
	return math.Hypot(float64(f.Position[0]-e.X), float64(f.Position[1]-e.Y))
}

// isKey tells whether a piece of text is a key. Around a var's value, the numbers belong to the old row.
func (p pair) isKey(key, text string) bool {
	f := p.f
	wanted, text := fold(key), fold(text)
	if wanted == text {
		return true
	}
	if !f.varies(key) {
		// Other ornaments may mark another row, unless the address is this row's or it was no row of a list.
		sure := (p.shares("href") && hasDigit(f.Attributes["href"])) || (f.Namesakes == 0 && !inMarkedRow(p.e))
		return sure && unadorned(wanted) == unadorned(text)
	}
	for _, value := range f.filled[key] {
		if value = fold(value); value != "" {
			wanted, text = strings.Replace(wanted, value, "\x00", 1), strings.Replace(text, value, "\x00", 1)
		}
	}
	return withoutNumbers(wanted) == withoutNumbers(text)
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
	return steady(p.f.Section) == steady(p.e.Section) || relate(p.f.Section, p.e.Section) == synonymous
}

// displaced tells whether the element's section, or the text that was nearest to it, is another.
func (p pair) displaced() bool {
	if len(p.f.filled) > 0 && p.f.Position == nil {
		return p.f.Section != "" && !p.f.varies(p.f.Section) && !p.sameSection() && !p.e.InRow
	}
	nearest := p.f.Near[:min(len(p.f.Near), 1)]
	if actsOnItsRow(p.f.Name) {
		nearest = p.f.Near[:min(len(p.f.Near), 2)]
	}
	return (p.f.Section != "" && !p.sameSection()) || (len(nearest) > 0 && share(nearest, p.e.Near) < 1)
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

func weigh(met bool, weight float64) float64 {
	if met {
		return weight
	}
	return 0
}

// substance adds up the evidence that does not come from where the element stands.
func (p pair) substance() float64 {
	near := p.f.Near
	if len(p.f.filled) > 0 {
		near = slices.DeleteFunc(slices.Clone(near), func(text string) bool { return !p.f.varies(text) })
	}
	return weigh(p.sameDestination(), 4) + weigh(p.marked("testid"), 4) + weigh(p.marked("id"), 3) + weigh(p.marked("name"), 2) +
		weigh(p.shares("action"), 1) + weigh(p.shares("icon"), 2) + weigh(p.shares("href"), 0.5) + weigh(p.shares("class"), 1) + weigh(p.f.Label != "" && fold(p.f.Label) == fold(p.e.Label), 1.5) +
		weigh(len(p.f.Key) > 0 && p.keyed(), 2) + 2*share(near, p.e.Near) + weigh(p.f.Section != "" && p.sameSection(), 1.5)
}

// place adds up the evidence of where the element stands.
func (p pair) place() float64 {
	score := weigh(p.f.Path != "" && p.f.Path == p.e.Path, 0.75) + weigh(p.f.Path != "" && withoutPlaces(p.f.Path) == withoutPlaces(p.e.Path), 0.75)
	return score + 1.5/(1+p.f.distanceTo(p.e)/150) + max(share(p.f.Peers, p.e.Peers), share(p.e.Peers, p.f.Peers))
}

// local tells whether anything ties the element to the very spot, and not only to the form or section, of the target.
func (p pair) local() bool {
	f, e := p.f, p.e
	if f.Position == nil || p.marked("id", "testid", "name") || p.shares("icon") || (f.InRow && e.InRow && len(f.Key) > 0 && p.keyed()) {
		return true
	}
	if (len(f.Near) > 0 && len(e.Near) > 0 && steady(f.Near[0]) == steady(e.Near[0])) || (f.Namesakes > 0 && len(f.Key) == 0 && p.sameTwin()) {
		return true
	}
	return f.distanceTo(e) < 100 || (f.distanceTo(e) < 300 && share(f.Peers[:min(len(f.Peers), 3)], e.Peers) > 0.3)
}

// support is the part of all that speaks for the recorded element that also speaks for this one.
func (p pair) support() float64 {
	own := pair{f: p.f, e: p.f.element()}
	if most := own.substance() + own.place(); most > 0 {
		return (p.substance() + p.place()) / min(most, ample)
	}
	return 1
}

// withoutPlaces is a path without the places of its elements among their siblings.
func withoutPlaces(path string) string {
	var steps []string
	for step := range strings.SplitSeq(path, "/") {
		if tag, _, _ := strings.Cut(step, "["); tag != "div" && tag != "span" {
			steps = append(steps, tag)
		}
	}
	return strings.Join(steps, "/")
}
