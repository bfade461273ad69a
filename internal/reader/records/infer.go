package records

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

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
	shown.recipe.keepMarks(shown.reading)
	return shown.recipe, shown.reading, nil
}

// draft is a recipe that gives the example back.
type draft struct {
	recipe  *Recipe
	reading *Reading
	score   float64
	// set is where the example's values were found, for a recipe that reads what is shown.
	set []spot
}

func (p *Page) inferShown(wants []wanted) (*draft, error) {
	wants = slices.Clone(wants)
	spots := make([][]spot, len(wants))
	for i, w := range wants {
		if spots[i] = p.spotsOf(w); len(spots[i]) == 0 {
			if observed, changed := w.asObserved(); changed {
				wants[i], spots[i] = observed, p.spotsOf(observed)
			}
		}
	}
	if i := slices.IndexFunc(spots, func(found []spot) bool { return len(found) == 0 }); i >= 0 {
		return nil, p.notFound(wants[i], spots)
	}
	var best *draft
	var drafts []*draft
	sets := gather(spots)
	for _, set := range sets {
		if best != nil && len(best.reading.Records) > 1 && costOf(set) > costOf(sets[0])+4 {
			break
		}
		in := &inference{p, wants, set}
		if holder := common(in.nodes()); best != nil && len(best.reading.Records) > 1 && slices.ContainsFunc(best.reading.rows, func(r row) bool { return r.holds(holder) }) {
			continue // these places cost more, in a list that is known
		}
		if d := in.draft(); d != nil {
			if drafts = append(drafts, d); best == nil || d.score > best.score {
				best = d
			}
		}
	}
	if best == nil {
		return nil, apart(wants, sets[0])
	}
	best = p.mainList(best, drafts)
	best.noteTwins(wants, spots)
	return best, nil
}

// noteTwins tells of the values that the example's row has in another column too, where nothing said which was meant.
func (d *draft) noteTwins(wants []wanted, spots [][]spot) {
	for x, chosen := range d.set {
		at := slices.IndexFunc(d.reading.rows, func(r row) bool { return r.table != nil && r.holds(chosen.node) })
		if at >= 0 && slices.ContainsFunc(within(d.reading.rows[at].node, spots[x]), func(other spot) bool {
			return other.cost <= chosen.cost && !slices.ContainsFunc(d.set, func(s spot) bool {
				return d.reading.rows[at].columnOf(s.node) == d.reading.rows[at].columnOf(other.node)
			})
		}) {
			d.reading.note("the example's row has its %s in several columns; if the wrong one was taken, name the field as its header does, or use another row", quote(wants[x].name))
		}
	}
}

// apart says which values of an example stand furthest from each other.
func apart(wants []wanted, set []spot) error {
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

func costOf(set []spot) (cost float64) {
	for _, s := range set {
		cost += s.cost
	}
	return cost
}

// gather returns sets of places, one for each value, that stand close together. The cheapest comes first.
func gather(spots [][]spot) (sets [][]spot) {
	rarest := 0
	for i := range spots {
		if len(spots[i]) < len(spots[rarest]) {
			rarest = i
		}
	}
	// An anchor that has the other values close by is tried first.
	type start struct {
		anchor spot
		holder *node
	}
	var starts []start
	for _, anchor := range spots[rarest] {
		holder := anchor.node
		for slices.ContainsFunc(spots, func(places []spot) bool { return len(within(holder, places)) == 0 }) {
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
				set := choose(spots, rarest, s.anchor, holder, nearness)
				if !slices.ContainsFunc(sets, func(known []spot) bool { return slices.Equal(known, set) }) {
					sets = append(sets, set)
				}
			}
		}
	}
	sets = sets[:min(len(sets), maxDrafts)]
	slices.SortStableFunc(sets, func(a, b []spot) int { return cmp.Compare(costOf(a), costOf(b)) })
	return sets
}

// within returns the places, which are in the page's order, that n holds.
func within(n *node, places []spot) []spot {
	inside := func(n *node) []spot { return spanned(n, places, func(s spot) *node { return s.node }) }
	found := inside(n)
	for _, cell := range n.cells {
		if cell != nil && cell.first < n.first {
			found = slices.Concat(inside(cell), found)
		}
	}
	return found
}

// choose picks a place in holder for each value. nearness is the cost of each sibling between it and the anchor.
func choose(spots [][]spot, anchored int, anchor spot, holder *node, nearness float64) []spot {
	set := make([]spot, len(spots))
	set[anchored] = anchor
	place := func(s spot) int {
		if branch := holder.branch(s.node); branch != nil {
			return branch.index
		}
		return 0
	}
	for i := range spots {
		if i == anchored {
			continue
		}
		cost := func(s spot) float64 {
			taken := slices.ContainsFunc(set, func(other spot) bool { return other.node == s.node && other.attr == s.attr && other.from == s.from })
			// Examples mostly list their values in the page's order.
			backward := (i > anchored) != (s.node.first >= anchor.node.first)
			return s.cost + 3*float64(flag(taken)) + 0.1*float64(flag(backward)) + nearness*math.Abs(float64(place(s)-place(anchor)))
		}
		set[i] = slices.MinFunc(within(holder, spots[i]), func(a, b spot) int { return cmp.Compare(cost(a), cost(b)) })
	}
	return set
}

// inference is the work on one set of places.
type inference struct {
	page  *Page
	wants []wanted
	set   []spot
}

func (in *inference) nodes() (nodes []*node) {
	for _, s := range in.set {
		nodes = append(nodes, s.node)
	}
	return nodes
}

// draft tries the forms that a row can have, from the most particular on.
func (in *inference) draft() *draft {
	holder := common(in.nodes())
	if holder.tag == textTag {
		holder = holder.parent
	}
	if in.mixesRows(holder) {
		return nil
	}
	var d *draft
	for _, form := range []func(*node) *draft{in.underHeadings, in.asRuns, in.asElements, in.asPeriods, in.asOneRow} {
		if d = form(holder); d != nil {
			break
		}
	}
	if d == nil {
		return nil
	}
	rows, filled := float64(len(d.reading.Records)), 0
	for _, record := range d.reading.Records {
		filled += count(record, func(f ordered.Field) bool { return f.Value != nil })
	}
	// The main list has many rows, whole ones, and stands in no sidebar, sentence or sample of code.
	d.score = min(math.Log2(rows), 6)/2 + 3*float64(flag(rows > 1)) + 2*float64(filled)/rows/float64(len(in.set)) -
		costOf(in.set) - 4.5*float64(min(d.recipe.Rows.asides(), 1)) - 3*float64(flag(d.inProse()))
	return d
}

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
	for _, words := range []string{noRowWords, advertWords, groupWords} {
		if word := head.wrappedName(words); word != "" {
			rows.Named = append(rows.Named, word)
		}
	}
	if word := head.strangeness(); word != "" && !slices.Contains(rows.Named, word) {
		rows.Named = append(rows.Named, word)
	}
	parents, _ := rows.parents(in.page)
	candidates := rows.under(in.page, parents)
	own := slices.IndexFunc(candidates, func(r row) bool { return r.head == head })
	if own < 0 {
		return nil
	}
	recipe, isRow := &Recipe{Rows: rows}, isRowOf(candidates)
	for i, s := range in.set {
		f, start, starts := Field{Name: in.wants[i].name}, candidates[own].node, []*node{}
		if heading := headings[i]; heading != nil {
			f.Heading, start = headingOf(heading, head), heading
			f.Heading.findHeadings(f.Name, candidates)
		} else if !start.holds(s.node) {
			return nil
		}
		for _, candidate := range candidates {
			if from := cmp.Or(candidate.headings[f.Name], candidate.node); (f.Heading == nil) == (from == candidate.node) {
				starts = append(starts, from)
			}
		}
		f.learn(in.wants[i], s, start, starts, isRow)
		recipe.Fields = append(recipe.Fields, f)
	}
	if recipe.Check() != nil {
		return nil
	}
	reading := recipe.Apply(in.page)
	// The row of a folded table is several records.
	copied := slices.Contains(reading.copies, head)
	for y, r := range reading.rows {
		if (r.head == head || copied) && in.isExample(reading.Records[y]) {
			reading.example = reading.Records[y]
			return &draft{recipe: recipe, reading: reading, set: in.set}
		}
	}
	return nil
}

func (in *inference) isExample(record ordered.Object) bool {
	for x, s := range in.set {
		if !in.wants[x].isIn(record[x].Value, s.match) {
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
	known := map[string]bool{}
	for _, record := range reading.Records {
		known[Identity(record)] = true
	}
	return len(reading.Records) > len(other.Records) && !slices.ContainsFunc(other.Records, func(record ordered.Object) bool { return !known[Identity(record)] })
}

// Identity is equal for two records with the same values.
func Identity(record ordered.Object) string {
	var id strings.Builder
	for _, f := range record {
		id.WriteString(identityOf(f.Value) + "\n")
	}
	return id.String()
}

func identityOf(value any) string {
	if items, ok := value.([]any); ok {
		return keyOf(fmt.Sprint(items...))
	}
	text := plain(value)
	if whole, fraction, ok := strings.Cut(text, "."); ok && strings.Trim(whole+fraction, "-0123456789") == "" {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return keyOf(text)
}
