package records

import (
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// holding is an inference with the lowest element that holds all of the example.
type holding struct {
	*inference
	holder *node
}

// rowForms are the forms that a row can have, from the most particular on.
var rowForms = rules[holding, *draft]{
	{"an item under a group's heading", holding.underHeadings},
	{"a run of siblings", holding.asRuns},
	{"an element among its likes", holding.asElements},
	{"a fixed number of siblings", holding.asPeriods},
	{"the only row", holding.asOneRow},
}

// asElements takes for the row the lowest element around the example that has siblings which are rows too.
func (in holding) asElements() *draft {
	var parts *draft
	for at := in.holder; at.parent != nil; at = at.parent {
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
	heads := mapped(rows, func(r row) *node { return r.head })
	return heads[0].table == nil && slices.ContainsFunc(heads, func(n *node) bool { return n.parent != heads[0].parent }) && partSigns.first(heads)
}

var partSigns = rules[[]*node, bool]{
	{"a few labels that recur", func(heads []*node) bool {
		names := distinct(mapped(heads, labelOf))
		return names[0] != "" && len(names) > 1 && len(names)*2 <= len(heads)
	}},
	{"single texts with no name of their own", func(heads []*node) bool {
		first, sizes := heads[0], map[*node]int{}
		for _, n := range heads {
			sizes[n.parent]++
		}
		even := !slices.ContainsFunc(heads, func(n *node) bool { return sizes[n.parent] != sizes[first.parent] })
		anonymous := !first.is("li", "article") && (len(first.classes) == 0 || first.namedBy("cell col column td") != "")
		return len(first.texts()) <= 1 && anonymous && (even || !first.is("a"))
	}},
	{"single texts unlike their neighbours", func(heads []*node) bool {
		pairs, unlike := 0, 0
		for y, n := range heads[1:] {
			if before := heads[y]; before.parent == n.parent {
				pairs, unlike = pairs+1, unlike+oneIf(shapeOf(before.text) != shapeOf(n.text) || overlap(before.classes, n.classes) == 0)
			}
		}
		return len(heads[0].texts()) <= 1 && unlike*2 > pairs
	}},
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
func (in holding) asRuns() *draft {
	branches := in.branches(in.holder)
	if len(branches) < 2 || in.holder.table != nil {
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
		rest := in.holder.kids[first.index+1 : branches[len(branches)-1].index+1]
		k := kindOf(first, rest...)
		if times := count(in.holder.kids, k.fits); times > most && !slices.ContainsFunc(rest, k.fits) {
			head, kind, most = first, k, times
		}
	}
	if head == nil {
		return nil
	}
	d := in.try(&Rows{Under: levelsTo(in.holder), Kind: kind, Runs: true}, head, nil)
	if d == nil {
		return nil
	}
	// Two whole runs under one parent show that the parent is not itself the row.
	whole := 0
	for y, r := range d.reading.rows {
		values := count(d.reading.Records[y], hasValue)
		whole += oneIf(r.head.parent == in.holder && values*2 > len(in.set))
	}
	if whole < 2 {
		return nil
	}
	return d
}

// asPeriods takes for the row a fixed number of siblings that nothing else tells apart, as in a CSS grid.
func (in holding) asPeriods() *draft {
	branches, kids := in.branches(in.holder), in.holder.kids
	if len(branches) < 2 || in.holder.table != nil {
		return nil
	}
	first := branches[0].index
	sign := func(n *node) string {
		return n.tag + n.form() + coarseShape(n.text)
	}
	for period := 2; period <= min(len(kids)/2, maxAligned); period++ {
		if len(kids)%period != 0 {
			continue
		}
		// The first row may be a header.
		from, same, signs := period*oneIf(len(kids) > 2*period), 0, map[string]bool{}
		for at := from; at < len(kids); at++ {
			signs[sign(kids[at])] = true
			same += oneIf(kids[at].text == "" || sign(kids[at]) == sign(kids[first/period*period+at%period]))
		}
		if len(signs) > 1 && same*10 >= (len(kids)-from)*9 {
			head := kids[first/period*period]
			return in.try(&Rows{Under: levelsTo(in.holder), Kind: Kind{Tag: head.tag}, Period: period}, head, nil)
		}
	}
	return nil
}

// asOneRow takes a page that has a single row, as a short list or the page of one thing has.
func (in holding) asOneRow() *draft {
	if branches := in.branches(in.holder); len(branches) > 1 {
		// Values of two runs have the start of the later between them.
		first, last := branches[0], branches[len(branches)-1]
		if between := count(in.holder.kids[first.index+1:last.index], kindOf(first).isUsual); between > 3*oneIf(first.tag == last.tag) && count(in.holder.kids, kindOf(last).isUsual) > 1 {
			return nil
		}
	}
	// If a value stands in one of many rows, a single record would lose the others.
	for i, s := range in.set {
		for at := s.node; at.first > in.holder.first && !in.wants[i].list; at = at.parent {
			if at.isOneOfMany() {
				return nil
			}
		}
	}
	for at := in.holder; at.parent != nil; at = at.parent {
		if at.is("li", "article") || at.table != nil || at.namedBy("item card row result") != "" {
			if d := in.asElement(at, nil); d != nil {
				return d
			}
		}
	}
	if in.holder.parent == nil {
		return in.try(&Rows{Under: []Level{}, Period: len(in.holder.kids) + maxAligned}, in.holder.kids[0], nil)
	}
	return in.asElement(in.holder, nil)
}

func (n *node) isOneOfMany() bool {
	form := n.form()
	alike := count(n.parent.kids, func(kid *node) bool {
		return kid.tag == n.tag && overlap(kid.classes, n.classes) >= 0.5 && kid.form() == form
	})
	return labelOf(n) == "" && !n.isCell() && ((alike > 1 && (n.is("tr", "article") || (len(n.kids) > 1 && (n.is("li") || len(n.classes) > 0)))) || (alike > 3 && n.is("li", "dt", "dd")))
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
			if a == b || a.tag != b.tag || (overlap(a.classes, b.classes) == 0 && a.table == nil) || a.form() != b.form() || labelOf(a) != labelOf(b) && a.table == nil {
				continue
			}
			// Each row has a value of its own where the other's is. Two values of one column are of two rows, unless the table is a list of labels and values.
			if x, y := counterpart(a, s.node, b), counterpart(b, t.node, a); x != nil && y != nil && (x != t.node || (a.table != nil && a.table.width > 2)) {
				return true
			}
		}
	}
	return false
}

// counterpart returns the node of other that stands where inner does in n, if it is of the same kind.
func counterpart(n, inner, other *node) *node {
	if n == inner {
		return other
	}
	branch := n.branch(inner)
	if branch.index >= len(other.kids) {
		return nil
	}
	if next := other.kids[branch.index]; next.tag == branch.tag && overlap(next.classes, branch.classes) > 0 {
		return counterpart(branch, inner, next)
	}
	return nil
}

// underHeadings takes for the row an item of a group, when some of the example's values are those of the group's heading.
func (in holding) underHeadings() *draft {
	last := slices.MaxFunc(in.nodes(), func(a, b *node) int { return a.first - b.first })
	for item := last; item != in.holder && in.holder.table == nil; item = item.parent {
		if item.tag == textTag || item.isCell() {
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

// areHeadings tells a group's heading over its items from a card's title over its tags, which are built alike.
func (in *inference) areHeadings(headings map[int]*node, item *node) bool {
	inside := len(in.set) - len(headings)
	for i, heading := range headings {
		if heading == nil || in.wants[i].list || heading.first > item.first {
			return false
		}
		titled := heading.spansTable() || heading.is("dt")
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
