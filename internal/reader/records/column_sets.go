package records

import (
	"slices"
)

// Tables that say their columns again side by side, as when a long list is folded to save room.

// setsOf counts how often a sequence of different names repeats to make up names; 1 if none does.
func setsOf(names []string) int {
	names = filter(names, func(name string) bool { return name != "" })
	period := len(distinct(names))
	if period == 0 || len(names)%period != 0 || !slices.Equal(names[period:], names[:len(names)-period]) {
		return 1
	}
	return len(names) / period
}

// titled counts the header cells with a name. One that spans several counts once.
func (t *table) titled(header string) int {
	heads := filter(t.heads, func(head *node) bool { return !head.spansTable() })
	var cells []*node
	for x, name := range t.headers {
		if last := heads[len(heads)-1]; name == header && x < len(last.cells) {
			cells = append(cells, last.cells[x])
		}
	}
	return len(slices.Compact(cells))
}

// sets returns the recipe once for each set of a folded table's columns, or nil if its fields are not all of one set.
func (r *Recipe) sets(t *table) (sets []*Recipe) {
	if t == nil || setsOf(t.headers) < 2 {
		return nil
	}
	times, own := setsOf(t.headers), filter(r.Fields, func(f Field) bool { return f.Heading == nil })
	if slices.ContainsFunc(own, func(f Field) bool {
		return f.header() == "" || t.titled(f.header()) != times || f.Path[0].Column.Index != own[0].Path[0].Column.Index
	}) {
		return nil
	}
	for set := range times {
		fields := slices.Clone(r.Fields)
		for x := range fields {
			if f := &fields[x]; f.Heading == nil {
				column := *f.Path[0].Column
				column.Index, f.Path = set, slices.Clone(f.Path)
				f.Path[0].Column = &column
			}
		}
		sets = append(sets, &Recipe{Rows: r.Rows, Fields: fields})
	}
	return sets
}

// acceptSets is accept for all the sets of a table's columns, one set after another.
func (r *Recipe) acceptSets(candidates []row, reading *Reading) (rows []row, cells [][]cell, skipped []*node) {
	if len(candidates) == 0 {
		return nil, nil, nil
	}
	sets := r.sets(candidates[0].head.table)
	if sets == nil {
		if r.leavesColumns(candidates[0].head) {
			reading.note("the table has its columns several times side by side, and only the example's were read; give the others as fields of their own")
		}
		return r.accept(candidates)
	}
	for _, set := range sets {
		// The last set is often shorter.
		someRows, someCells, someSkipped := set.accept(filter(candidates, func(c row) bool { return c.head.spansTable() || set.hasTextIn(c.head) }))
		rows, cells = append(rows, someRows...), append(cells, someCells...)
		skipped = append(skipped, filter(someSkipped, func(n *node) bool { return !slices.Contains(skipped, n) })...)
	}
	reading.note("the table has its columns %d times side by side; all were read, one set after another", len(sets))
	return rows, cells, skipped
}

func (r *Recipe) hasTextIn(head *node) bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool {
		if f.header() == "" {
			return false
		}
		cell, _ := f.Path[0].Column.in(head)
		return cell != nil && len(cell.kids) > 0
	})
}

// leavesColumns tells whether a table, given by its first row, has further columns under the name of one that is read.
func (r *Recipe) leavesColumns(first *node) bool {
	switch {
	case first.table == nil:
		return false
	case first.table.headers != nil:
		return slices.ContainsFunc(r.Fields, func(f Field) bool {
			return f.header() != "" && first.table.titled(f.header()) > count(r.Fields, func(other Field) bool { return other.header() == f.header() })
		})
	}
	var names []string
	for _, cell := range slices.Compact(slices.Clone(first.cells)) {
		if cell != nil {
			names = append(names, cell.key)
		}
	}
	return len(names) > 3 && setsOf(names) > 1 && len(r.Fields)*2 <= len(names)
}
