package heal

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/urlid"
)

// pair is a fingerprint and an element that may be its target. Its methods are the evidence that rules ask for.
type pair struct {
	f Fingerprint
	e browser.Element
	// others are all of the page's candidates.
	others []browser.Element
	// hasKey means that the element has every text of the key, if there is one, as its own.
	hasKey bool
	// named is how its name stands to the recorded one.
	named relation
}

func pairOf(f Fingerprint, e browser.Element, others []browser.Element) *pair {
	p := &pair{f: f, e: e, others: others, named: relate(f.Name, e.Name)}
	p.hasKey = !slices.ContainsFunc(f.Key, func(key string) bool { return !p.owns(key) })
	p.named = firstMatch(relationRules, p, p.named)
	return p
}

func (p *pair) shares(attribute string) bool {
	return p.f.Attributes[attribute] != "" && p.f.Attributes[attribute] == p.e.Attributes[attribute]
}

func (p *pair) differs(attribute string) bool {
	return p.f.Attributes[attribute] != "" && p.e.Attributes[attribute] != "" && !p.shares(attribute)
}

// sharesID tells whether they share one of these attributes. A value with a digit may only number the rows, and does not count.
func (p *pair) sharesID(attributes ...string) bool {
	return slices.ContainsFunc(attributes, func(name string) bool { return p.shares(name) && !hasDigit(p.f.Attributes[name]) })
}

func (p *pair) sharesAnyID() bool { return p.sharesID("id", "testid", "name") }

// identified means known by its address or its id, and identifiedOrSent adds what its form sends it as.
func (p *pair) identified() bool { return p.sameDestination() || p.sharesID("id", "testid") }
func (p *pair) identifiedOrSent() bool {
	return p.identified() || p.sharesID("name") || p.shares("choice")
}

// onOtherPage tells whether this is another page, such as another issue's, where other text is to be expected.
func (p *pair) onOtherPage() bool { return p.f.Page != "" && p.e.Page != p.f.Page }

func (p *pair) sameSection() bool { return saysTheSame(p.f.Section, p.e.Section) }
func (p *pair) inOwnRow() bool    { return p.f.InRow && len(p.f.Key) > 0 && p.hasKey }

// sameDestination tells whether both are links to one address, which says by itself which link is meant.
// An address does not if its query is unknown, or if any row might have it; then the key must agree too.
func (p *pair) sameDestination() bool {
	f := p.f
	href := f.Attributes["href"]
	queried := strings.Contains(href, "?")
	if !p.shares("href") || (queried && !p.shares("query")) {
		return false
	}
	route, _, _ := strings.Cut(href, "#")
	// Another site's address does not number this page's rows.
	numbersRows := (hasShortNumber(route) || (queried && f.InRow)) && !strings.HasPrefix(route, "//")
	nowhere := strings.Trim(route, "./") == "" && f.Attributes["anchor"] == ""
	document := f.Namesakes == 0 && !numbersRows && slices.Contains([]string{".html", ".htm", ".pdf"}, path.Ext(route))
	ofAnyRow := (actsOnItsRow(f.Name) && !document) || (f.Namesakes > 0 && (numbersRows || (f.InRow && nowhere)))
	return !ofAnyRow || p.hasKey
}

// hasShortNumber tells whether the last number in a path could be a row's place. A long one is an id or a hash.
func hasShortNumber(route string) bool {
	for _, segment := range slices.Backward(strings.Split(route, "/")) {
		if urlid.Of(segment) != urlid.Word {
			return !urlid.Long(segment)
		}
	}
	return false
}

// sameField tells whether one form sends both under one name, or as one choice of a group.
func (p *pair) sameField() bool {
	f, name := p.f, p.e.Attributes["name"]
	named := p.sharesID("name") || (name != "" && name == f.Attributes["twin_name"] && !hasDigit(name))
	// A wizard may send each step's answer under one name.
	generic := slices.Contains(strings.Fields("answer response value input field text data"), strings.ToLower(name))
	sent := p.shares("choice") || (named && !generic && holdsValue(f.Role))
	return sent && p.shares("action") && !p.differs("type") && !p.onOtherPage()
}

// isPeer tells whether the element has the name of another control that was there beside the target.
func (p *pair) isPeer() bool {
	name := p.e.Name
	return slices.ContainsFunc(p.f.Peers, func(peer string) bool {
		return foldLabel(peer) == foldLabel(name) || (strings.Contains(peer, " ") && withoutCounts(peer) == withoutCounts(name) && withoutCounts(peer) != withoutCounts(p.f.Name))
	})
}

// distance is infinite if the fingerprint has no position.
func (p *pair) distance() float64 {
	if len(p.f.Position) != 2 {
		return math.Inf(1)
	}
	return math.Hypot(float64(p.f.Position[0]-p.e.X), float64(p.f.Position[1]-p.e.Y))
}

// inSameSpot leaves room for a label of another width, and none for another line.
func (p *pair) inSameSpot() bool {
	return p.distance() < 60 && math.Abs(float64(p.f.Position[1]-p.e.Y)) < 12
}

// nearShare is the part of the nearby text that is still there. With vars, only the text that holds one counts.
func (p *pair) nearShare() float64 {
	near := slices.DeleteFunc(slices.Clone(p.f.Near), func(text string) bool { return len(p.f.filled) > 0 && !p.f.hasVar(text) })
	return share(near, p.e.Near)
}

// surroundingsChanged tells whether the element's section, or the text that was nearest to it, is another.
func (p *pair) surroundingsChanged() bool {
	f := p.f
	otherSection := f.Section != "" && !p.sameSection()
	if len(f.filled) > 0 && f.Position == nil {
		return otherSection && !f.hasVar(f.Section) && !p.e.InRow
	}
	near, needed := f.Near, 1
	if !f.InRow && f.Section != "" && !isDestructive(f.Name) {
		near = slices.DeleteFunc(slices.Clone(near), isTally)
	}
	if actsOnItsRow(f.Name) {
		needed = 2
	}
	return otherSection || (len(near) > 0 && share(first(near, needed), p.e.Near) < 1)
}

func first(list []string, n int) []string { return list[:min(len(list), n)] }

// share is the part of was that now still has, counts aside.
func share(was, now []string) float64 {
	has := make(map[string]bool, len(now))
	for _, text := range now {
		has[withoutCounts(text)] = true
	}
	kept := 0
	for _, text := range was {
		if has[withoutCounts(text)] {
			kept++
		}
	}
	return float64(kept) / float64(max(len(was), 1))
}

func holds(list []string, text string) bool { return share([]string{text}, list) == 1 }

// tagsOf is a path without its wrappers, and without the places of its elements among their siblings.
func tagsOf(path string) string {
	var tags []string
	for step := range strings.SplitSeq(path, "/") {
		if tag, _, _ := strings.Cut(step, "["); tag != "div" && tag != "span" {
			tags = append(tags, tag)
		}
	}
	return strings.Join(tags, "/")
}

// isByCursor tells the roles that only the pointer's shape gives, which changes with what is selected.
func isByCursor(role string) bool {
	return role == "clickable" || role == "draggable" || role == "mark"
}

func isTextField(role string) bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, role)
}

func isField(role string) bool {
	return isTextField(role) || slices.Contains([]string{"listbox", "slider", "date", "time", "datetime", "month", "week", "color", "file"}, role)
}

func isCheckable(role string) bool {
	return slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}, role)
}

// holdsValue is true of the controls that a form sends under a name of their own.
func holdsValue(role string) bool { return isField(role) || role == "checkbox" || role == "switch" }
