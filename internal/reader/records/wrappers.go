package records

import (
	"slices"
	"strings"
)

// Rows of one list that stand at different depths, since some have a wrapper around them.

// maxWrappers is how many wrappers may stand between a list and its rows.
const maxWrappers = 3

// isBox tells whether n is an element that may do nothing but hold others.
func (n *node) isBox() bool {
	return (n.is("div", "span", "section", "a", "li", "slot") || strings.Contains(n.tag, "-")) && n.table == nil && len(n.kids) > 0 && !n.isCell() && !n.isAside()
}

// structure is n's tag with the outlines of its children.
func (n *node) structure() string {
	return n.tag + ":" + strings.Join(slices.Compact(mapped(n.kids, func(kid *node) string { return kid.tag + kid.form() })), "")
}

func (r *Recipe) ownFields() int {
	return count(r.Fields, func(f Field) bool { return f.Heading == nil })
}

// fits tells whether every field has a value in a candidate, just where the example's was.
func (r *Recipe) fits(candidate row) bool {
	return !slices.ContainsFunc(r.Fields, func(f Field) bool {
		if f.Heading != nil {
			return false
		}
		found := f.follow(candidate.node, 0)
		return len(found.nodes) == 0 || !found.exact || f.cut(f.textIn(found.nodes[0])) == ""
	})
}

// wholeIn returns the children of parent, or runs of them, that are beyond doubt rows.
func (r *Recipe) wholeIn(p *Page, parent *node) []row {
	return filter(r.Rows.under(p, []*node{parent}), func(c row) bool {
		return c.head.parent == parent && (r.Rows.Period > 0 || r.Rows.Kind.fits(c.head)) && r.fits(c)
	})
}

// unwrapped returns the rows under some parents and under the wrappers in and beside those, and the parents of all these rows.
func (r *Recipe) unwrapped(p *Page, parents []*node) (all []*node, candidates []row) {
	lists := r.listsAround(p, parents)
	all, wrappers := slices.Concat(parents, lists), map[*node]bool{}
	for _, parent := range slices.Clone(all) {
		for _, wrapper := range r.wrappersIn(p, parent) {
			wrappers[wrapper], all = true, append(all, wrapper)
		}
	}
	// A row that stands beside the example's wrapper may have been taken for another list.
	beside := map[*node]bool{}
	for _, list := range lists {
		for _, c := range r.wholeIn(p, list) {
			beside[c.node] = !wrappers[c.node]
		}
	}
	all = filter(all, func(n *node) bool { return !beside[n] })
	slices.SortFunc(all, func(a, b *node) int { return a.first - b.first })
	all = slices.Compact(all)
	// A wrapper is no row and no part of one, so the siblings on its two sides are read apart.
	var stretches []*node
	for _, parent := range all {
		from := oneIf(r.Rows.Period > 0 && wrappers[parent] && parent.kids[0].isHeading() && len(parent.kids)%r.Rows.Period == 1)
		for at := range len(parent.kids) + 1 {
			if at == len(parent.kids) || wrappers[parent.kids[at]] {
				stretches, from = append(stretches, &node{kids: parent.kids[min(from, at):at]}), at+1
			}
		}
	}
	return all, inOrder(r.Rows.under(p, stretches))
}

// listsAround returns the lists in which some parents are only wrappers, as when the example's row is a wrapped one.
func (r *Recipe) listsAround(p *Page, parents []*node) (lists []*node) {
	wrappers := map[*node][]*node{}
	for _, parent := range parents {
		for at, up := parent, 0; up < maxWrappers && at.parent != nil && at.isBox(); at, up = at.parent, up+1 {
			if _, known := wrappers[at.parent]; !known {
				wrappers[at.parent] = r.wrappersIn(p, at.parent)
			}
			if slices.Contains(wrappers[at.parent], parent) && !slices.Contains(lists, at.parent) {
				lists = append(lists, at.parent)
			}
		}
	}
	return lists
}

// inOrder puts rows in the page's order, each once.
func inOrder(rows []row) []row {
	slices.SortStableFunc(rows, func(a, b row) int { return a.head.first - b.head.first })
	return slices.CompactFunc(rows, func(a, b row) bool { return a.head == b.head })
}

// wrappersIn returns the elements under a list that hold more of its rows. A list has some row that is not wrapped.
func (r *Recipe) wrappersIn(p *Page, list *node) (wrappers []*node) {
	if !slices.ContainsFunc(list.kids, r.mayWrap) {
		return nil
	}
	rows := r.wholeIn(p, list)
	isRowPart := setOf(slices.Concat(mapped(rows, row.parts)...))
	isRowLike := setOf(mapped(rows, func(c row) string { return c.head.structure() }))
	for _, kid := range list.kids {
		if len(rows) > 0 && r.mayWrap(kid) && (r.Rows.Period == 0 || kid.isRareAmong(r.Rows.Period)) {
			wrappers = append(wrappers, r.wrappersFrom(p, kid, 0, isRowPart(kid), isRowLike)...)
		}
	}
	// Where every row holds the like of itself, that is how rows are built.
	isWrapper := setOf(wrappers)
	if !slices.ContainsFunc(list.kids, func(kid *node) bool { return isRowPart(kid) && !isWrapper(kid) }) {
		return nil
	}
	return wrappers
}

// wrappersFrom returns n and the wrappers under it, or nothing if n wraps no rows.
func (r *Recipe) wrappersFrom(p *Page, n *node, depth int, mayBeRow bool, isRowLike func(structure string) bool) (found []*node) {
	if depth == maxWrappers || !r.mayWrap(n) {
		return nil
	}
	for _, kid := range n.kids {
		found = append(found, r.wrappersFrom(p, kid, depth+1, false, isRowLike)...)
	}
	// What could itself be a row, or a part of one, must hold nothing but rows that are built as the others are.
	strict, isWrapper := mayBeRow || r.ownFields() < 2, setOf(found)
	rows := filter(r.wholeIn(p, n), func(c row) bool { return !isWrapper(c.head) && (!strict || isRowLike(c.head.structure())) })
	isRowPart := setOf(slices.Concat(mapped(rows, row.parts)...))
	isOther := func(kid *node) bool { return kid.text != "" && !kid.isHeading() && !isWrapper(kid) && !isRowPart(kid) }
	if len(rows)+len(found) == 0 || (strict && slices.ContainsFunc(n.kids, isOther)) {
		return nil
	}
	return append(found, n)
}

// mayWrap tells whether n is a box with an element of the rows' tag in it, and is not named as a row or as something foreign.
func (r *Recipe) mayWrap(n *node) bool {
	kind := r.Rows.Kind
	return (kind.Class == "" || !slices.Contains(n.classes, kind.Class)) && (n.tag != "li" || kind.Tag != "li") &&
		len(n.findAll(func(inner *node) bool { return inner.tag == kind.Tag }, never)) > 0 && n.isBox() && !r.Rows.isForeign(n.wrappedName(noRowWords))
}

// isRareAmong tells whether too few siblings are built as n is for it to be a cell of each row of a grid.
func (n *node) isRareAmong(period int) bool {
	form := n.form()
	like := count(n.parent.kids, func(kid *node) bool { return kid.form() == form })
	return like*period <= len(n.parent.kids)-like
}

// parts are the siblings that make up a row.
func (r row) parts() []*node {
	if r.tag == runTag {
		return r.kids
	}
	return []*node{r.node}
}

// looseAmong returns the runs of siblings that are what some whole rows hold, with no element around them.
func (r *Recipe) looseAmong(candidates []row) (loose []row) {
	if r.Rows.Runs || r.Rows.Period > 0 || r.Rows.Table != nil || r.ownFields() < 2 {
		return nil
	}
	seen := map[*node]bool{}
	for _, model := range candidates {
		if seen[model.parent] || len(model.kids) < 2 || !model.isBox() || !r.fits(model) {
			continue
		}
		seen[model.parent] = true
		loose = append(loose, r.looseLike(model)...)
	}
	return loose
}

// looseLike returns the runs among a row's siblings that have the tags of its children.
func (r *Recipe) looseLike(model row) (loose []row) {
	kids, first := model.parent.kids, model.kids[0]
	for at := 0; at < len(kids); at++ {
		if kids[at].tag != first.tag || overlap(kids[at].classes, first.classes) == 0 || kids[at].form() != first.form() {
			continue
		}
		end := at + 1
		for end < min(at+len(model.kids), len(kids)) && kids[end].tag == model.kids[end-at].tag && kids[end].structure() != model.structure() {
			end++
		}
		if run := runOf(kids[at:end]); kids[at].structure() != model.structure() && (r.fits(run) || first.is("dt")) {
			loose, at = append(loose, run), end-1
		}
	}
	return loose
}

// rowsElsewhere returns what looks like one of the rows, but is none of the known candidates and is in none.
func (r *Recipe) rowsElsewhere(p *Page, rows, known []row) (found []row) {
	kind := r.Rows.Kind
	if r.Rows.Table != nil || r.Rows.Period > 0 || (kind.Class == "" && r.ownFields() < 2) {
		return nil
	}
	isKnown := setOf(mapped(known, func(c row) *node { return c.head }))
	isRowLike := setOf(mapped(rows, func(c row) string { return c.head.structure() }))
	for _, parent := range append(p.body.findAll(func(n *node) bool { return slices.ContainsFunc(n.kids, kind.isUsual) }, isKnown), p.body) {
		if slices.ContainsFunc(parent.kids, isKnown) {
			continue
		}
		// With no class to go by, it takes the structure of a row and all of its fields.
		found = append(found, filter(r.Rows.under(p, []*node{parent}), func(c row) bool {
			return c.head.parent == parent && kind.isUsual(c.head) && len(c.findAll(isKnown, never)) == 0 && (kind.Class != "" || (r.fits(c) && isRowLike(c.head.structure())))
		})...)
	}
	return found
}
