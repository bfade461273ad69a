package records

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// The forms that a row can have. Each takes the lowest element that holds all of the example.

// asElements takes for the row the lowest element around the example that has siblings which are rows too.
func (in *inference) asElements(holder *node) *draft {
	var parts *draft
	for at := holder; at.parent != nil; at = at.parent {
		// The words of a piece of code are often an element each.
		if at.parent.is("code") && !at.isBlock() {
			continue
		}
		if at.isCell() && (len(in.set) == 1 || (at.parent.table != nil && at.parent.table.headers != nil)) {
			continue
		}
		d := in.asElement(at, nil)
		switch {
		case d == nil || !d.repeats():
			if at.table != nil && at.table.headers != nil && d != nil {
				return d
			}
		case areParts(d.reading.rows) && parts == nil:
			parts = d
		default:
			return d
		}
	}
	return parts
}

func (in *inference) asElement(head *node, headings map[int]*node) *draft {
	// The rows of a tree are those under its root.
	top, kind := head, kindOf(head)
	for at := head.parent; at.parent != nil; at = at.parent {
		if kind.isUsual(at) && kind.nests(at, head) {
			top = at
		}
	}
	return in.try(&Rows{Under: levelsTo(top.parent), Kind: kind}, head, headings)
}

// repeats tells whether some two rows are siblings, or one is within another.
func (d *draft) repeats() bool {
	seen := map[*node]bool{}
	for y, r := range d.reading.rows {
		if seen[r.head.parent] || (y > 0 && d.reading.rows[y-1].holds(r.head)) {
			return true
		}
		seen[r.head.parent] = true
	}
	return false
}

// areParts tells whether siblings that were taken for rows are rather the different facts of larger ones.
func areParts(rows []row) bool {
	sizes, labels := map[*node]int{}, map[string]int{}
	var mixed int
	for y, r := range rows {
		sizes[r.head.parent]++
		labels[labelOf(r.head)]++
		if y > 0 && rows[y-1].head.parent == r.head.parent {
			before := rows[y-1].head
			mixed += flag(shapeOf(before.text) != shapeOf(r.head.text) || overlap(before.marks, r.head.marks) == 0)
		}
	}
	first := rows[0].head
	if len(sizes) < 2 || first.table != nil {
		return false
	}
	even := !slices.ContainsFunc(rows, func(r row) bool { return sizes[r.head.parent] != sizes[first.parent] })
	leaf := len(first.findAll(func(n *node) bool { return n.tag == textTag }, never)) <= 1
	labelled := labels[""] == 0 && len(labels)*2 <= len(rows) && len(labels) > 1
	anonymous := !first.is("li", "article") && (len(first.marks) == 0 || first.namedBy("cell col column td") != "")
	return labelled || (leaf && (anonymous && (even || !first.is("a")) || mixed*2 > len(rows)-len(sizes)))
}

// branches returns the children of holder that have the example's values, in order.
func (in *inference) branches(holder *node) (branches []*node) {
	for _, s := range in.set {
		branch := holder.branch(s.node)
		if branch == nil {
			return nil
		}
		branches = append(branches, branch)
	}
	slices.SortFunc(branches, func(a, b *node) int { return a.index - b.index })
	return slices.Compact(branches)
}

// asRuns takes for the row a run of siblings, such as a term and its definition.
func (in *inference) asRuns(holder *node) *draft {
	branches := in.branches(holder)
	if len(branches) < 2 || holder.table != nil {
		return nil
	}
	// The run begins with what every row has, which may come before the example's first value.
	var head *node
	var kind Kind
	most := 1
	for back := range 4 {
		first := branches[0].sibling(-back)
		if first == nil {
			break
		}
		rest := holder.kids[first.index+1 : branches[len(branches)-1].index+1]
		k := kindOf(first, rest...)
		if times := count(holder.kids, k.fits); times > most && !slices.ContainsFunc(rest, k.fits) {
			head, kind, most = first, k, times
		}
	}
	if head == nil {
		return nil
	}
	d := in.try(&Rows{Under: levelsTo(holder), Kind: kind, Runs: true}, head, nil)
	if d == nil {
		return nil
	}
	// Two whole runs under one parent show that the parent is not itself the row.
	whole := 0
	for y, r := range d.reading.rows {
		values := count(d.reading.Records[y], func(f ordered.Field) bool { return f.Value != nil })
		whole += flag(r.head.parent == holder && values*2 > len(in.set))
	}
	if whole < 2 {
		return nil
	}
	return d
}

// asPeriods takes for the row a fixed number of siblings that nothing else tells apart, as in a CSS grid.
func (in *inference) asPeriods(holder *node) *draft {
	branches, kids := in.branches(holder), holder.kids
	if len(branches) < 2 || holder.table != nil {
		return nil
	}
	first := branches[0].index
	sign := func(n *node) string {
		return n.tag + n.form() + strings.Replace(shapeOf(n.text), shapeMixed, shapeText, 1)
	}
	for period := 2; period <= min(len(kids)/2, maxAligned); period++ {
		if len(kids)%period != 0 {
			continue
		}
		// The first row may be a header.
		from, same, signs := period*flag(len(kids) > 2*period), 0, map[string]bool{}
		for at := from; at < len(kids); at++ {
			signs[sign(kids[at])] = true
			same += flag(kids[at].text == "" || sign(kids[at]) == sign(kids[first/period*period+at%period]))
		}
		if len(signs) > 1 && same*10 >= (len(kids)-from)*9 {
			head := kids[first/period*period]
			return in.try(&Rows{Under: levelsTo(holder), Kind: Kind{Tag: head.tag}, Period: period}, head, nil)
		}
	}
	return nil
}

// asOneRow takes a page that has a single row, as a short list or the page of one thing has.
func (in *inference) asOneRow(holder *node) *draft {
	if branches := in.branches(holder); len(branches) > 1 {
		// Values of two runs have the start of the later between them.
		first, last := branches[0], branches[len(branches)-1]
		if between := count(holder.kids[first.index+1:last.index], kindOf(first).isUsual); between > 3*flag(first.tag == last.tag) && count(holder.kids, kindOf(last).isUsual) > 1 {
			return nil
		}
	}
	// A value in one of many rows is not one of a single thing's, and to give it alone would lose the others.
	for i, s := range in.set {
		for at := s.node; at.first > holder.first && !in.wants[i].list; at = at.parent {
			if at.isOneOfMany() {
				return nil
			}
		}
	}
	for at := holder; at.parent != nil; at = at.parent {
		if at.is("li", "article") || at.table != nil || at.namedBy("item card row result") != "" {
			if d := in.asElement(at, nil); d != nil {
				return d
			}
		}
	}
	if holder.parent == nil {
		return in.try(&Rows{Under: []Level{}, Period: len(holder.kids) + maxAligned}, holder.kids[0], nil)
	}
	return in.asElement(holder, nil)
}

func (n *node) isOneOfMany() bool {
	form := n.form()
	alike := count(n.parent.kids, func(kid *node) bool {
		return kid.tag == n.tag && overlap(kid.marks, n.marks) >= 0.5 && kid.form() == form
	})
	return labelOf(n) == "" && !n.isCell() && ((alike > 1 && (n.is("tr", "article") || (len(n.kids) > 1 && (n.is("li") || len(n.marks) > 0)))) || (alike > 3 && n.is("li", "dt", "dd")))
}

// mixesRows tells whether the example's values are different fields of two rows.
func (in *inference) mixesRows(holder *node) bool {
	branches := in.branches(holder)
	if len(branches) < 2 || holder.table != nil {
		return false
	}
	for _, s := range in.set {
		for _, t := range in.set {
			a, b := holder.branch(s.node), holder.branch(t.node)
			if a == b || a.tag != b.tag || (overlap(a.marks, b.marks) == 0 && a.table == nil) || a.form() != b.form() || labelOf(a) != labelOf(b) && a.table == nil {
				continue
			}
			// Each has its own value where the other's is, and in a table the same column makes a record of a column.
			if x, y := twin(a, s.node, b), twin(b, t.node, a); x != nil && y != nil && (x != t.node || (a.table != nil && a.table.width > 2)) {
				return true
			}
		}
	}
	return false
}

// twin returns the node of other that stands where inner does in n, if it is of the same kind.
func twin(n, inner, other *node) *node {
	if n == inner {
		return other
	}
	branch := n.branch(inner)
	if branch.index >= len(other.kids) {
		return nil
	}
	if next := other.kids[branch.index]; next.tag == branch.tag && overlap(next.marks, branch.marks) > 0 {
		return twin(branch, inner, next)
	}
	return nil
}

// underHeadings takes for the row an item of a group, when some of the example's values are those of the group's heading.
func (in *inference) underHeadings(holder *node) *draft {
	last := slices.MaxFunc(in.nodes(), func(a, b *node) int { return a.first - b.first })
	for item := last; item != holder && holder.table == nil; item = item.parent {
		if item.tag == textTag || item.isCell() || !slices.ContainsFunc(in.page.likes(item), func(n *node) bool { return n.sibling(1) != nil && n.sibling(1).tag == n.tag }) {
			continue
		}
		headings := map[int]*node{}
		for i, s := range in.set {
			if !item.holds(s.node) {
				headings[i] = common([]*node{s.node, item}).branch(s.node)
			}
		}
		if !in.areHeadings(headings, item) {
			continue
		}
		if d := in.asElement(item, headings); d != nil && d.sharesHeadings() && !areParts(d.reading.rows) {
			return d
		}
	}
	return nil
}

// likes returns the elements of the page that stand as n does.
func (p *Page) likes(n *node) []*node {
	likes, _ := (&Rows{Under: levelsTo(n)}).parents(p)
	return likes
}

// areHeadings tells a group's heading over its items from a card's title over its tags, which are built alike.
func (in *inference) areHeadings(headings map[int]*node, item *node) bool {
	inside := len(in.set) - len(headings)
	for i, heading := range headings {
		if heading == nil || in.wants[i].list || heading.first > item.first {
			return false
		}
		titled := heading.isBanner() || heading.is("dt")
		for at := in.set[i].node; at != heading.parent; at = at.parent {
			titled = titled || at.isHeading() || at.is("th")
		}
		if inside > 1 && (titled || inside > len(headings)) {
			continue
		}
		// With one value to an item, the group must be nothing but its heading and its items.
		list := heading.parent.branch(item)
		bare := list == item || (list.index == heading.index+1 && (list.sibling(1) == nil || list.sibling(1).tag == heading.tag))
		if !titled || !bare || len(headings) > 1 || !item.is("li", "tr", "dd") || item.namedBy(chipWords)+item.parent.namedBy(chipWords) != "" {
			return false
		}
	}
	return len(headings) > 0 && !slices.ContainsFunc(in.wants, func(w wanted) bool { return w.list && inside == 1 })
}

func headingOf(heading, item *node) *Heading {
	h := &Heading{}
	for ; item.parent != heading.parent; item = item.parent {
		h.Up++
	}
	h.Kind = kindOf(heading, item)
	return h
}

// sharesHeadings tells whether some heading has several whole rows under it.
func (d *draft) sharesHeadings() bool {
	last := map[string]*node{}
	for y, r := range d.reading.rows {
		if slices.ContainsFunc(d.reading.Records[y], func(f ordered.Field) bool { return f.Value == nil }) {
			continue
		}
		for name, heading := range r.headings {
			if last[name] == heading {
				return true
			}
			last[name] = heading
		}
	}
	return false
}
