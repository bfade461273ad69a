package records

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// Pages that show the same row in more than one list.

const featuredWords = "featured highlights highlighted spotlight picks bestsellers carousel slider"

var (
	featuring = lazy.Regexp(`(?i)^(featured|highlights|spotlight|best ?sellers)\b|\bpicks$`)
	cssName   = lazy.Regexp(`^[A-Za-z][\w-]{0,50}$`)
)

// isFeatured tells whether a list is named, or headed, as a selection from a longer one.
func (n *node) isFeatured() bool {
	says := func(heading *node) bool {
		return heading != nil && heading.isHeading() && featuring().MatchString(heading.text)
	}
	for at, up := n, 0; at.parent != nil && len(at.kids) > 0 && up < maxWrappers; at, up = at.parent, up+1 {
		if at.namedBy(featuredWords) != "" || says(at.sibling(-1)) || (says(at.kids[0]) && count(at.kids, func(kid *node) bool { return kid.tag == at.kids[0].tag }) == 1) {
			return true
		}
	}
	return false
}

// withoutFeaturedCopies leaves out the rows of a selection that the rest of the list has too.
func withoutFeaturedCopies(rows []row, cells [][]cell, reading *Reading) (keptRows []row, keptCells [][]cell) {
	featured, listed := map[*node]bool{}, map[string]bool{}
	values := func(y int) string {
		return fmt.Sprintf("%q", mapped(cells[y], func(c cell) []string { return c.written }))
	}
	for _, r := range rows {
		if _, known := featured[r.head.parent]; !known {
			featured[r.head.parent] = r.head.parent.isFeatured()
		}
	}
	if len(featured) < 2 {
		return rows, cells
	}
	for y, r := range rows {
		if !featured[r.head.parent] {
			listed[values(y)] = true
		}
	}
	for y, r := range rows {
		if !featured[r.head.parent] || !listed[values(y)] {
			keptRows, keptCells = append(keptRows, r), append(keptCells, cells[y])
		} else {
			reading.copies = append(reading.copies, r.head)
		}
	}
	if copies := len(reading.copies); copies > 0 {
		reading.note("left out %s that the list has too", figures.Counted(copies, "featured row"))
	}
	return keptRows, keptCells
}

// list is the element that holds all of a draft's rows.
func (d *draft) list() *node {
	rows := d.reading.rows
	return common([]*node{rows[0].head.parent, rows[len(rows)-1].head.parent})
}

// isOtherList tells whether d is a list that has the example in another place than other has.
func (d *draft) isOtherList(other *draft) bool {
	return len(d.reading.rows) > 1 && !d.inProse() && !d.reading.hasInRow(other.set[0].node) && !other.reading.hasInRow(d.set[0].node)
}

// outranks tells whether other is only a selection beside d, by its name or by its rows.
func (d *draft) outranks(other *draft) bool {
	if d.recipe.Rows.asides() > other.recipe.Rows.asides() || d.list().isFeatured() || other.list().holds(d.list()) {
		return false
	}
	shared := count(other.reading.Records, d.reading.hasRecord())
	return other.list().isFeatured() || (len(d.reading.rows) > len(other.reading.rows) && shared*2 > len(other.reading.rows))
}

// mainList returns the draft that a user would mean, given the one that scores best, and tells of another.
func (p *Page) mainList(best *draft, drafts []*draft) *draft {
	for _, d := range drafts {
		if d.isOtherList(best) && d.outranks(best) {
			best = d
		}
	}
	if others := filter(drafts, func(d *draft) bool { return d.isOtherList(best) }); len(others) > 0 {
		other := slices.MaxFunc(others, func(a, b *draft) int { return len(a.reading.rows) - len(b.reading.rows) })
		how := "to read that one, name it with css, or take the example from a row that only it has"
		if css := p.selectorFor(other.list(), best.list()); css != "" {
			how = "css " + quote(css) + " reads that one"
		}
		best.reading.note("the example is also in another list, of %s; %s", figures.Counted(len(other.reading.rows), "row"), how)
	}
	lists, example := map[*node]bool{}, Identity(best.reading.example)
	for y, r := range best.reading.rows {
		if Identity(best.reading.Records[y]) == example {
			lists[r.head.parent] = true
		}
	}
	if len(lists) > 1 && len(best.set) > 1 {
		best.reading.note("the example is in %d lists that were read as one, so rows may come twice; css narrows them to one", len(lists))
	}
	return best
}

// selectorFor returns a CSS selector that takes in list and not other, or "".
func (p *Page) selectorFor(list, other *node) string {
	for at := list; !at.holds(other); at = at.parent {
		sole := func(like func(*node) bool) bool {
			return len(p.body.findAll(func(n *node) bool { return n.tag == at.tag && like(n) }, never)) == 1
		}
		if id := at.attr("id"); cssName().MatchString(id) {
			return at.tag + "#" + id
		}
		for _, class := range at.classes {
			// The page may have the class only with a hash after it.
			if cssName().MatchString(class) && slices.Contains(strings.Fields(at.attr("class")), class) && sole(func(n *node) bool { return slices.Contains(n.classes, class) }) {
				return at.tag + "." + class
			}
		}
	}
	return ""
}
