package records

import (
	"cmp"
	"math"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

const (
	// maxAnchors bounds the places of the example's rarest value that are tried, and maxDrafts the sets of places.
	maxAnchors = 12
	maxDrafts  = 30
)

// Infer works out the recipe under which example is one row of a page. With
// shownOnly, embedded data is used only if the page does not show the example.
func Infer(p *Page, example ordered.Object, shownOnly bool) (*Recipe, *Reading, error) {
	wants, err := wantedIn(example)
	if err != nil {
		return nil, nil, err
	}
	shown, err := p.inferShown(wants)
	if err != nil || (!shownOnly && len(p.parts) == 0) {
		if data := p.inferData(wants); data != nil && (err != nil || data.reading.extends(shown.reading)) {
			if err == nil {
				data.reading.note("the page shows %d of these rows; the rest are in its embedded data, which its filters may not narrow. css reads only those shown", len(shown.reading.Records))
			}
			shown, err = data, nil
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if len(shown.reading.Records) == 1 {
		shown.reading.note("no other row is like the example")
	}
	shown.recipe.keepDecimalMarks(shown.reading)
	return shown.recipe, shown.reading, nil
}

// draft is a recipe that gives the example back.
type draft struct {
	recipe  *Recipe
	reading *Reading
	score   float64
	// set is where the example's values were found, for a recipe that reads what is shown.
	set []hit
}

func (p *Page) inferShown(wants []wanted) (*draft, error) {
	wants = slices.Clone(wants)
	hits := make([][]hit, len(wants))
	for i, w := range wants {
		if hits[i] = p.hitsOf(w); len(hits[i]) == 0 {
			if observed, changed := w.asObserved(); changed {
				wants[i], hits[i] = observed, p.hitsOf(observed)
			}
		}
	}
	if i := slices.IndexFunc(hits, func(found []hit) bool { return len(found) == 0 }); i >= 0 {
		return nil, p.notFound(wants[i], hits)
	}
	sets := gather(hits)
	best, drafts := p.drafts(wants, sets)
	if best == nil {
		return nil, apart(wants, sets[0])
	}
	best = p.mainList(best, drafts)
	best.noteEqualColumns(wants, hits)
	return best, nil
}

// drafts tries sets of places, the cheapest first, until no further one is likely to be meant.
func (p *Page) drafts(wants []wanted, sets [][]hit) (best *draft, all []*draft) {
	for _, set := range sets {
		in := &inference{p, wants, set}
		if holder := common(in.nodes()); best != nil && len(best.reading.Records) > 1 && (costOf(set) > costOf(sets[0])+4 || best.reading.hasInRow(holder)) {
			continue
		}
		if d := in.draft(); d != nil {
			if all = append(all, d); best == nil || d.score > best.score {
				best = d
			}
		}
	}
	return best, all
}

func (reading *Reading) hasInRow(n *node) bool {
	return slices.ContainsFunc(reading.rows, func(r row) bool { return r.holds(n) })
}

// noteEqualColumns tells of the values that the example's row has in another column too, where nothing said which was meant.
func (d *draft) noteEqualColumns(wants []wanted, hits [][]hit) {
	for x, chosen := range d.set {
		at := slices.IndexFunc(d.reading.rows, func(r row) bool { return r.table != nil && r.holds(chosen.node) })
		if at >= 0 && slices.ContainsFunc(within(d.reading.rows[at].node, hits[x]), func(other hit) bool {
			return other.cost <= chosen.cost && !slices.ContainsFunc(d.set, func(s hit) bool {
				return d.reading.rows[at].columnOf(s.node) == d.reading.rows[at].columnOf(other.node)
			})
		}) {
			d.reading.note("the example's row has its %s in several columns; if the wrong one was taken, name the field as its header does, or use another row", quote(wants[x].name))
		}
	}
}

// apart says which values of an example stand furthest from each other.
func apart(wants []wanted, set []hit) error {
	far := 0
	for i := range set {
		if common([]*node{set[0].node, set[i].node}).first < common([]*node{set[0].node, set[far].node}).first {
			far = i
		}
	}
	if far == 0 {
		return code.Fail(code.NotFound, "the example is on the page, but not in a row that can be read; give fields (name to CSS) instead")
	}
	return code.Fail(code.NotFound, "the example's %s, %s, is not in the same row as its %s, %s. Take all values from one row, or give fields (name to CSS)",
		quote(wants[far].name), quote(wants[far].text), quote(wants[0].name), quote(wants[0].text))
}

func costOf(set []hit) (cost float64) {
	for _, s := range set {
		cost += s.cost
	}
	return cost
}

// gather returns sets of places, one for each value, that stand close together. The cheapest comes first.
func gather(hits [][]hit) (sets [][]hit) {
	rarest := 0
	for i := range hits {
		if len(hits[i]) < len(hits[rarest]) {
			rarest = i
		}
	}
	// An anchor that has the other values close by is tried first.
	type start struct {
		anchor hit
		holder *node
	}
	var starts []start
	for _, anchor := range hits[rarest] {
		holder := anchor.node
		for slices.ContainsFunc(hits, func(places []hit) bool { return len(within(holder, places)) == 0 }) {
			holder = holder.parent
		}
		starts = append(starts, start{anchor, holder})
	}
	remote := func(s start) float64 { return s.anchor.cost + math.Log2(float64(s.holder.last-s.holder.first+1))/2 }
	slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(remote(a), remote(b)) })
	for _, s := range starts[:min(len(starts), maxAnchors)] {
		// A better place may be a little further away.
		for holder, wider := s.holder, 0; holder != nil && wider < 4; holder, wider = holder.parent, wider+1 {
			for _, nearness := range []float64{0.01, 10} {
				set := choose(hits, rarest, s.anchor, holder, nearness)
				if !slices.ContainsFunc(sets, func(known []hit) bool { return slices.Equal(known, set) }) {
					sets = append(sets, set)
				}
			}
		}
	}
	sets = sets[:min(len(sets), maxDrafts)]
	slices.SortStableFunc(sets, func(a, b []hit) int { return cmp.Compare(costOf(a), costOf(b)) })
	return sets
}

// within returns the places, which are in the page's order, that n holds.
func within(n *node, places []hit) []hit {
	inside := func(n *node) []hit { return spanned(n, places, func(s hit) *node { return s.node }) }
	found := inside(n)
	for _, cell := range n.cells {
		if cell != nil && cell.first < n.first {
			found = slices.Concat(inside(cell), found)
		}
	}
	return found
}

// placement is a place that a value might be taken from. later means that the value follows the anchor's in the example.
type placement struct {
	hit
	anchor hit
	chosen []hit
	later  bool
}

var placeCosts = rules[placement, float64]{
	{"taken for another value", func(p placement) float64 {
		return pointsIf(3, slices.ContainsFunc(p.chosen, func(other hit) bool { return other.node == p.node && other.attr == p.attr && other.from == p.from }))
	}},
	{"out of the example's order", func(p placement) float64 { return pointsIf(0.1, p.later != (p.node.first >= p.anchor.node.first)) }},
}

// choose picks a place in holder for each value. nearness is the cost of each sibling between it and the anchor.
func choose(hits [][]hit, anchored int, anchor hit, holder *node, nearness float64) []hit {
	set := make([]hit, len(hits))
	set[anchored] = anchor
	place := func(s hit) int {
		if branch := holder.branch(s.node); branch != nil {
			return branch.index
		}
		return 0
	}
	for i := range hits {
		if i == anchored {
			continue
		}
		cost := func(s hit) float64 {
			return s.cost + sum(placeCosts, placement{s, anchor, set, i > anchored}) + nearness*math.Abs(float64(place(s)-place(anchor)))
		}
		set[i] = slices.MinFunc(within(holder, hits[i]), func(a, b hit) int { return cmp.Compare(cost(a), cost(b)) })
	}
	return set
}

// inference is the work on one set of places.
type inference struct {
	page  *Page
	wants []wanted
	set   []hit
}

func (in *inference) nodes() []*node { return mapped(in.set, func(s hit) *node { return s.node }) }

// draft returns the recipe for the first form of row that fits, or nil.
func (in *inference) draft() *draft {
	holder := common(in.nodes())
	if holder.tag == textTag {
		holder = holder.parent
	}
	if in.mixesRows(holder) {
		return nil
	}
	d := rowForms.first(holding{in, holder})
	if d != nil {
		d.score = sum(listScores, d)
	}
	return d
}

// listScores tell the list that a user means from other places that have the example.
var listScores = rules[*draft, float64]{
	{"many rows", func(d *draft) float64 { return min(math.Log2(float64(len(d.reading.Records))), 6) / 2 }},
	{"more than one row", func(d *draft) float64 { return pointsIf(3, len(d.reading.Records) > 1) }},
	{"few empty fields", func(d *draft) float64 {
		fields := slices.Concat(d.reading.Records...)
		return 2 * float64(count(fields, hasValue)) / float64(len(fields))
	}},
	{"values that match exactly", func(d *draft) float64 { return -costOf(d.set) }},
	{"not in a sidebar", func(d *draft) float64 { return pointsIf(-4.5, d.recipe.Rows.asides() > 0) }},
	{"not in a sentence or a sample of code", func(d *draft) float64 { return pointsIf(-3, d.inProse()) }},
}

func hasValue(f ordered.Field) bool { return f.Value != nil }

func (d *draft) inProse() bool {
	head := d.reading.rows[0].head
	return !head.isBlock() && ((!d.recipe.Rows.Runs && head.parent.hasBareText()) || (head.is("span") && head.parent.is("pre", "code")))
}

// try learns the fields for a choice of rows, and keeps the recipe if it gives the example back.
// The example's row starts at head, and the values for which headings has a node are taken from that.
func (in *inference) try(rows *Rows, head *node, headings map[int]*node) *draft {
	if head.table != nil {
		rows.Table = &Layout{head.table.headers, head.table.width}
	}
	words := append(mapped([]string{noRowWords, advertWords, groupWords}, head.wrappedName), head.rowLabel())
	rows.Named = distinct(filter(words, rows.isForeign))
	parents, _ := rows.parents(in.page)
	recipe := &Recipe{Rows: rows, Fields: in.learnFields(rows.under(in.page, parents), head, headings)}
	if recipe.Check() != nil {
		return nil
	}
	reading := recipe.Apply(in.page)
	// A row whose table repeats its columns is several records.
	copied := slices.Contains(reading.copies, head)
	for y, r := range reading.rows {
		if (r.head == head || copied) && isExample(reading.Records[y], in.wants, in.set) {
			reading.example = reading.Records[y]
			return &draft{recipe: recipe, reading: reading, set: in.set}
		}
	}
	return nil
}

// learnFields returns nil unless one of the rows starts at head and holds the example.
func (in *inference) learnFields(rows []row, head *node, headings map[int]*node) (fields []Field) {
	own, isRow := slices.IndexFunc(rows, func(r row) bool { return r.head == head }), isRowOf(rows)
	if own < 0 {
		return nil
	}
	for i, s := range in.set {
		f := Field{Name: in.wants[i].name}
		start, starts := rows[own].node, mapped(rows, func(r row) *node { return r.node })
		if heading := headings[i]; heading != nil {
			f.Heading = headingOf(heading, head)
			f.Heading.findHeadings(f.Name, rows)
			start, starts = heading, filter(mapped(rows, func(r row) *node { return r.headings[f.Name] }), func(n *node) bool { return n != nil })
		} else if !start.holds(s.node) {
			return nil
		}
		f.learn(in.wants[i], s, start, starts, isRow)
		fields = append(fields, f)
	}
	return fields
}

func isExample(record ordered.Object, wants []wanted, set []hit) bool {
	for x, s := range set {
		if !wants[x].isIn(record[x].Value, s.match) {
			return false
		}
	}
	return true
}

// isIn tells whether a value that a recipe gave is the one that was matched.
func (w wanted) isIn(value any, m match) bool {
	if items, ok := value.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return w.isIn(item, m) })
	}
	if w.typed {
		return sameNumber(plain(value), w.text)
	}
	return value != nil && (m.numeric || keyOf(plain(value)) == keyOf(m.text[m.from:m.to]))
}

// extends tells whether a reading has all the rows of another, and more.
func (reading *Reading) extends(other *Reading) bool {
	return len(reading.Records) > len(other.Records) && count(other.Records, reading.hasRecord()) == len(other.Records)
}
