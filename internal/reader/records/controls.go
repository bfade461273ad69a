package records

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
)

// Control is a link or a button that may lead to more rows.
type Control struct {
	// Names are the ways in which it may be called: its text, its label and its tooltip.
	Names []string
	// Live means that it is a button, or a link that leads somewhere.
	Disabled, Live bool
	// Namesakes counts the controls of its name, and Place those before it.
	Namesakes, Place int

	address string
}

// SameName tells whether a control's name is the one wanted, but for case, spacing, and the arrows or a count that go with it.
func SameName(name, wanted string) bool {
	// "Show 20 more" ends as "Show 3 more". "Next 10" beside "Next" skips pages.
	if phrase := phraseOf(wanted); phrase == phraseOf(name) && (morePhrase().MatchString(phrase) || nextPhrase().MatchString(phrase) && digitRun().MatchString(wanted) && digitRun().MatchString(name)) {
		return true
	}
	return nameKey(name) == nameKey(wanted) || nameKey(trailingCount().ReplaceAllString(name, "")) == nameKey(wanted)
}

var trailingCount = lazy.Regexp(`\s*\(\d+\b[^)]*\)$`)

// Control returns the control of a name that belongs to the rows of a reading: not in one of them, but the nearest.
func (p *Page) Control(name string, reading *Reading) (control Control, found bool) {
	all := p.body.findOutermost(func(n *node) bool { return n.isControl() && n.hasName(name) }, never)
	if len(all) == 0 {
		return Control{}, false
	}
	rows := reading.rows
	outside := filter(all, func(n *node) bool { return reading.rowOf(n) < 0 })
	if len(outside) == 0 {
		// The last run of siblings takes in whatever follows it.
		if last := all[len(all)-1]; rows[len(rows)-1].tag != runTag || !rows[len(rows)-1].holds(last) {
			return Control{Disabled: true}, true
		}
		outside = all[len(all)-1:]
	}
	best := outside[len(outside)-1]
	if len(rows) > 0 {
		first, last := rows[0].head, rows[len(rows)-1].head
		// A pager shares a smaller part of the page with the rows than a carousel does, and mostly follows them.
		distance := func(n *node) int {
			around := common([]*node{first, last, n})
			gap := n.first - last.last
			if gap < 0 {
				gap = 2*max(first.first-n.last, 0) + 10
			}
			return (around.last-around.first)*1000 + min(gap, 999)
		}
		best = slices.MinFunc(outside, func(a, b *node) int { return distance(a) - distance(b) })
	}
	return Control{best.names(), best.isDisabled(), !best.is("a") || best.has("href"), len(all), slices.Index(all, best), best.attr("href")}, true
}

// MayBeMeant tells whether wanted could be a slip for the name of a control, or a part of it. A name that pagers use is no slip.
func (reading *Reading) MayBeMeant(name, wanted string) bool {
	has, wants := nameKey(name), nameKey(wanted)
	if isPagerName(wanted) || len(has) > len(wants)+20 || slices.ContainsFunc(reading.Records, func(record ordered.Object) bool { return strings.Contains(Identity(record), has) }) {
		return false
	}
	return strings.Contains(has, wants) || spell.Distance(has, wants) <= min(len(wants)/3, 2)
}

func (n *node) isControl() bool {
	return n.is("a", "button", "input") || n.attr("role") == "button" || n.attr("role") == "link"
}

func (n *node) hasName(name string) bool {
	return slices.ContainsFunc(n.names(), func(own string) bool { return SameName(own, name) })
}

func (n *node) names() []string {
	names := []string{n.text, n.attr("aria-label"), n.attr("title")}
	if n.tag == "input" && slices.Contains([]string{"submit", "button"}, strings.ToLower(n.attr("type"))) {
		names = append(names, n.attr("value"))
	}
	for _, kid := range n.kids {
		names = append(names, kid.attr("alt"))
	}
	return filter(names, func(name string) bool { return strings.TrimSpace(name) != "" })
}

func (n *node) isDisabled() bool {
	off := func(n *node) bool {
		// A class such as disabled:opacity-50 only says how it would look.
		return n.has("disabled") || n.attr("aria-disabled") == "true" || slices.ContainsFunc(n.classes, func(class string) bool {
			return !strings.ContainsAny(class, ":[") && slices.Contains(wordsOf(class), "disabled")
		})
	}
	return off(n) || (len(n.parent.kids) == 1 && off(n.parent))
}
