package records

import (
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
)

// Rows says which elements of a page may be rows.
type Rows struct {
	// Under leads from the body to the rows' parents.
	Under []Level `json:"under"`
	Kind  Kind    `json:"kind"`
	// Named holds the words of the example's row that would otherwise mark it as no row, such as "ad".
	Named []string `json:"named,omitempty"`
	// Runs means that a row is an element of that kind with the siblings after it, up to the next.
	Runs bool `json:"runs,omitempty"`
	// Period, if set, means that a row is that many siblings, the first row starting at Offset.
	Period int     `json:"period,omitempty"`
	Offset int     `json:"offset,omitempty"`
	Table  *Layout `json:"table,omitempty"`
}

// Level is one ancestor of the example's row.
type Level struct {
	Tag     string   `json:"tag"`
	Classes []string `json:"classes,omitempty"`
	// Aside means that it is named as a sidebar or an advertisement is. Otherwise one that is so named is passed over.
	Aside bool `json:"aside,omitempty"`
}

// Kind tells an element from siblings that are something else.
type Kind struct {
	Tag   string `json:"tag"`
	Class string `json:"class,omitempty"`
	// Outline is set where tag and class do not tell.
	Outline string `json:"outline,omitempty"`
}

// row is an element, or a stand-in for a run of siblings, that may be a record.
type row struct {
	*node
	// head is the element itself, or the first of the run.
	head *node
	// headings holds the start of each field that has a Heading.
	headings map[string]*node
}

// form is an outline that also tells a table's rows apart, by their cells.
func (n *node) form() string {
	if n.table == nil {
		return "<" + n.outline() + ">"
	}
	form := "<"
	for x, cell := range n.cells {
		if x == 0 || cell != n.cells[x-1] {
			form += "|"
		}
		form += "."
	}
	return form + ">"
}

// kindOf describes n by the class that most of its siblings share and none of others has.
func kindOf(n *node, others ...*node) Kind {
	k, most := Kind{Tag: n.tag}, 0
	others = filter(others, func(other *node) bool { return other.tag == n.tag })
	for _, class := range n.classes {
		has := func(kid *node) bool { return slices.Contains(kid.classes, class) }
		if times := count(n.parent.kids, has); times > most && !slices.ContainsFunc(others, has) {
			k.Class, most = class, times
		}
	}
	if len(others) > 0 && !slices.ContainsFunc(others, func(other *node) bool { return other.form() == n.form() }) && most < 2 {
		return Kind{Tag: n.tag, Outline: n.form()}
	}
	return k
}

func (k Kind) fits(n *node) bool {
	return n.tag == k.Tag && (k.Class == "" || slices.Contains(n.classes, k.Class)) && (k.Outline == "" || n.form() == k.Outline)
}

// isUsual tells whether n is of just the kind of the example's row.
func (k Kind) isUsual(n *node) bool {
	return k.fits(n) && (k.Class != "" || k.Outline != "" || len(n.classes) == 0)
}

// isAside tells whether n is a sidebar or an advertisement by its name. A layout such as with-sidebar is neither.
func (n *node) isAside() bool {
	if n.namedBy(asideWords+" "+advertWords) == "" {
		return n.isSuggested()
	}
	return n.is("aside", "nav", "footer") || (n.namedBy("has with no") == "" && len(n.findAll(func(inner *node) bool { return inner.is("main", "h1") }, never)) == 0)
}

// asides counts the sidebars and the like that the rows are in.
func (r *Rows) asides() int { return count(r.Under, func(l Level) bool { return l.Aside }) }

// levelsTo describes n and its ancestors below the body.
func levelsTo(n *node) []Level {
	levels := []Level{}
	for at := n; at.parent != nil; at = at.parent {
		levels = append(levels, Level{at.tag, at.classes, at.isAside()})
	}
	slices.Reverse(levels)
	return levels
}

// under returns the children of parent that stand where the level did. Others of its tag are rest.
func (l Level) under(parent *node) (like, rest []*node) {
	kids := filter(parent.kids, func(kid *node) bool { return kid.tag == l.Tag })
	for _, kid := range kids {
		shared := overlap(l.Classes, kid.classes)
		// A group often has a class of its own beside those of all groups, or alone.
		group := kid.is("section", "tbody", "details", "li", "article", "tr", "td", "fieldset") || len(l.Classes) == 0 || len(kid.classes) == 0
		if (l.Aside == kid.isAside() || len(kids) == 1 && (l.Aside || shared == 1)) && (shared > 0.3 || group || len(kids) == 1) {
			like = append(like, kid)
		} else {
			rest = append(rest, kid)
		}
	}
	return like, rest
}

// parents returns the elements that hold rows. passed are those that have the same tags above them, but other classes.
func (r *Rows) parents(p *Page) (parents, passed []*node) {
	parents = []*node{p.body}
	for _, level := range r.Under {
		var like, rest []*node
		for _, parent := range parents {
			a, b := level.under(parent)
			like, rest = append(like, a...), append(rest, b...)
		}
		for _, parent := range passed {
			a, b := level.under(parent)
			rest = append(append(rest, a...), b...)
		}
		parents, passed = like, rest
	}
	return parents, passed
}

// under returns the rows that some parents hold, in the page's order.
func (r *Rows) under(p *Page, parents []*node) (rows []row) {
	for _, parent := range parents {
		switch {
		case r.Period > 0:
			for at := r.Offset; at < len(parent.kids); at += r.Period {
				rows = append(rows, runOf(parent.kids[at:min(at+r.Period, len(parent.kids))]))
			}
		case r.Runs:
			rows = append(rows, r.runsIn(parent)...)
		default:
			rows = append(rows, r.rowsIn(parent)...)
		}
	}
	rows = filter(rows, func(row row) bool { return p.inScope(row.head) || slices.ContainsFunc(p.parts, row.holds) })
	if r.Table == nil {
		return rows
	}
	rows = filter(rows, func(row row) bool { return row.head.table != nil && !row.head.namesColumns() })
	if same := filter(rows, func(row row) bool { return r.Table.is(row.head.table) }); len(same) > 0 {
		return same
	}
	return filter(rows, func(row row) bool { return r.Table.resembles(row.head.table) })
}

func (r *Rows) rowsIn(parent *node) (rows []row) {
	var usual *node
	if at := slices.IndexFunc(parent.kids, r.Kind.isUsual); at >= 0 {
		usual = parent.kids[at]
	}
	for _, kid := range parent.kids {
		if wrapped := r.wrappedIn(kid, usual); len(wrapped) > 0 {
			rows = append(rows, wrapped...)
			continue
		}
		if kid.tag != r.Kind.Tag && (r.Kind.Class == "" || !slices.Contains(kid.classes, r.Kind.Class)) {
			continue
		}
		rows = append(rows, elementRow(kid))
		// Replies, and the branches of a tree, are rows within a row.
		rows = append(rows, mapped(kid.findAll(func(inner *node) bool { return r.Kind.nests(kid, inner) }, never), elementRow)...)
	}
	return rows
}

// wrappedIn returns the elements in n that have the classes of the row usual. n may be a link around one, or a batch that was loaded later.
func (r *Rows) wrappedIn(n, usual *node) []row {
	if usual == nil || r.Kind.Class == "" || r.Table != nil || slices.Contains(n.classes, r.Kind.Class) || n.isAside() {
		return nil
	}
	isRow := func(inner *node) bool { return r.Kind.isUsual(inner) && overlap(inner.classes, usual.classes) >= 0.5 }
	return mapped(n.findOutermost(isRow, func(inner *node) bool { return !isRow(inner) && inner.isAside() }), elementRow)
}

// nests tells whether inner, which is somewhere in outer, is a row as that one is.
func (k Kind) nests(outer, inner *node) bool {
	return k.isUsual(inner) && inner.table == nil && ((k.Class != "" && overlap(outer.classes, inner.classes) >= 0.3) || (inner.tag == "li" && startsAlike(outer, inner)))
}

// startsAlike tells whether an item of a list within an item is built as that one is.
func startsAlike(outer, inner *node) bool {
	own := func(n *node) []*node { return filter(n.kids, func(kid *node) bool { return !kid.is("ul", "ol") }) }
	return slices.EqualFunc(own(outer), own(inner), func(a, b *node) bool { return a.tag == b.tag && overlap(a.classes, b.classes) > 0 })
}

func (r *Rows) runsIn(parent *node) (rows []row) {
	end := len(parent.kids)
	for at, kid := range slices.Backward(parent.kids) {
		if r.Kind.fits(kid) {
			rows, end = append(rows, runOf(parent.kids[at:end])), at
		}
	}
	slices.Reverse(rows)
	return rows
}

func elementRow(n *node) row { return row{node: n, head: n} }

func runOf(siblings []*node) row {
	head := siblings[0]
	return row{head: head, node: &node{src: head.src, tag: runTag, parent: head.parent, kids: siblings, first: head.first, last: siblings[len(siblings)-1].last}}
}

// hiddenAmong counts the elements like rows that some parents do not show.
func (r *Rows) hiddenAmong(parents []*node) (hidden int) {
	for _, parent := range parents {
		for child := range parent.src.ChildNodes() {
			hidden += oneIf(child.Data == r.Kind.Tag && extract.Attr(child, "hidden") == "text")
		}
	}
	return hidden
}

// findHeadings gives each row the heading that it stands under, for a field.
func (h *Heading) findHeadings(name string, rows []row) {
	known := map[*node]*node{}
	for i := range rows {
		at := rows[i].head
		for range h.Up {
			if at.parent != nil {
				at = at.parent
			}
		}
		var heading *node
		for before := at.sibling(-1); before != nil && heading == nil; before = before.sibling(-1) {
			if heading = known[before]; h.Kind.fits(before) {
				heading = before
			}
		}
		if known[at] = heading; rows[i].headings == nil {
			rows[i].headings = map[string]*node{}
		}
		rows[i].headings[name] = heading
	}
}

var suggesting = lazy.Regexp(`(?i)\byou (may|might) (also )?(like|be interested)|\balso (bought|viewed)\b|^recently viewed|^recommended for you|^(related|similar) (products|items|articles|posts|jobs|stories)$`)

// isSuggested tells whether n starts with, or follows, a heading such as "You may also like".
func (n *node) isSuggested() bool {
	says := func(heading *node) bool {
		return heading != nil && heading.isHeading() && len(heading.text) < 80 && suggesting().MatchString(heading.text)
	}
	return len(n.kids) > 0 && (says(n.sibling(-1)) || says(n.kids[0]))
}
