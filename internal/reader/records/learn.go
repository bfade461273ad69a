package records

import "slices"

// Learning a field from the place of its value in the example's row.

// take sets how the field's value is read from its text.
func (f *Field) take(w wanted, m match, others func() []string) {
	f.List, f.Number, f.Figure, f.Decimal = w.list, w.typed, m.numeric && !w.typed, m.decimal
	if !m.whole {
		f.Pattern = learnPattern(m.text, m.from, m.to, m.numeric, filter(others(), func(text string) bool { return text != "" }))
	}
}

func (f *Field) learn(w wanted, s spot, start *node, starts []*node, isRow func(*node) bool) {
	var ends []*node
	if f.Attr, f.Alone = s.attr, !slices.ContainsFunc(s.node.kids, (*node).isBadge); s.node.tag == textTag {
		f.Alone = s.node.sibling(-1).isFormatting() || s.node.sibling(1).isFormatting() || (s.node.sibling(1) != nil && s.node.sibling(1).is("a"))
	}
	f.Path, ends = learnPath(start, s.node, starts, w.list, isRow)
	at := s.node
	for ; s.attr == "" && f.Wrappers < len(f.Path) && f.Path[len(f.Path)-1-f.Wrappers].Column == nil && at.parent.text == s.node.text && at.tag != textTag; at = at.parent {
		f.Wrappers++
	}
	// A row is not a wrapper of its only value, or any sibling with text would be a record.
	if f.Wrappers == len(f.Path) && f.Wrappers > 0 && !start.is("li", "dt", "dd", "p") && !start.isHeading() {
		f.Wrappers--
	}
	for at := range s.node.upward() {
		f.Struck = f.Struck || at.isStruck()
	}
	if w.list {
		f.learnList(w, start, starts)
	}
	f.take(w, s.match, func() (texts []string) {
		for _, end := range ends {
			texts = append(texts, f.textIn(end))
		}
		return texts
	})
}

// learnList marks the last step at which the example, or failing that some row, has several items.
func (f *Field) learnList(w wanted, start *node, starts []*node) {
	if len(w.rest) > 0 {
		starts = []*node{start}
	}
	for i := range slices.Backward(f.Path) {
		if step := &f.Path[i]; step.Column == nil {
			if step.Each = true; slices.ContainsFunc(starts, func(n *node) bool { return len(f.follow(n, 0).nodes) > 1 }) {
				return
			}
			step.Each = false
		}
	}
	if last := len(f.Path) - 1; last >= 0 && f.Path[last].Column == nil {
		f.Path[last].Each = true
	}
}

// learnPath finds the steps from the example's row to a node that serve best for all of the rows.
func learnPath(start, target *node, starts []*node, list bool, isRow func(*node) bool) (path []Step, ends []*node) {
	roots := starts
	for at := start; at != target; {
		var step Step
		next := at.branch(target)
		if x := at.columnOf(target); x >= 0 {
			next = at.cells[x]
			step = Step{Tag: next.tag, Column: columnAt(at, x)}
		} else {
			step = learnStep(at, next, starts)
		}
		var reached []*node
		for _, parent := range starts {
			found, _ := step.from(parent)
			reached = append(reached, found...)
		}
		if step.Column != nil || step.Label != "" {
			roots = reached
		} else if telling := step.Class != "" || next.isHeading() || next.is("time", "code"); telling && !list {
			step.Anywhere = standsAlone(&step, roots, reached, isRow)
		}
		path, at, starts = append(path, step), next, reached
	}
	return path, starts
}

// standsAlone tells whether the elements that a step has reached are the only ones of their kind in their rows.
func standsAlone(step *Step, roots, reached []*node, isRow func(*node) bool) bool {
	return len(reached) > 0 && !slices.ContainsFunc(roots[:min(len(roots), maxStudied)], func(root *node) bool { return len(root.findAll(step.admits, isRow)) > 1 })
}
