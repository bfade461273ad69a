package records

import "slices"

// Learning a field from the place of its value in the example's row.

// take sets how the field's value is read from its text.
func (f *Field) take(w wanted, m match, others func() []string) {
	f.List, f.Number, f.Figure, f.Decimal = w.list, w.typed, m.numeric && !w.typed, m.decimal
	if !m.whole {
		texts := filter(others(), func(text string) bool { return text != "" })
		f.Pattern = learnPattern(piece{m.span, m.numeric, texts[:min(len(texts), maxStudied)]})
	}
}

func (f *Field) learn(w wanted, s hit, start *node, starts []*node, isRow func(*node) bool) {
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
	f.take(w, s.match, func() []string { return mapped(ends, f.textIn) })
}

// learnList marks the last step at which the example, or failing that some row, has several items.
func (f *Field) learnList(w wanted, start *node, starts []*node) {
	if w.several {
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
			step.Anywhere = isUnique(&step, roots, reached, isRow)
		}
		path, at, starts = append(path, step), next, reached
	}
	return path, starts
}

// isUnique tells whether the elements that a step has reached are the only ones of their kind in their rows.
func isUnique(step *Step, roots, reached []*node, isRow func(*node) bool) bool {
	return len(reached) > 0 && !slices.ContainsFunc(roots[:min(len(roots), maxStudied)], func(root *node) bool { return len(root.findAll(step.admits, isRow)) > 1 })
}

// learnStep finds the step from parent to kid that serves best for the parents of all the rows.
func learnStep(parent, kid *node, parents []*node) Step {
	s := Step{Tag: kid.tag}
	parents = filter(parents[:min(len(parents), maxStudied)], func(p *node) bool { return slices.ContainsFunc(p.kids, s.admits) })
	if s.Label = labelOf(kid); !isLabelUseful(s, parent, parents) {
		s.Label, s.Class = "", classFor(parent, kid, parents)
	}
	among := filter(parent.kids, s.admits)
	if s.At = slices.Index(among, kid); len(among) > maxAligned {
		return s
	}
	if sign := signOf(kid); sign != "" && isSignUseful(&s, sign, parents) {
		s.Sign = sign
	}
	admitted := mapped(parents, func(p *node) []*node { return filter(p.kids, s.admits) })
	regular := filter(admitted, func(kids []*node) bool { return len(kids) == len(among) })
	for i, sibling := range among {
		traits := traitsOf(sibling)
		if len(among) > 1 {
			traits.generalise(mapped(regular, func(kids []*node) *node { return kids[i] }))
		}
		s.Among = append(s.Among, traits)
	}
	return s
}

// generalise drops a digit or a length that the same child of other rows does without, and keeps the texts that recur.
func (l *Traits) generalise(others []*node) {
	times := map[string]int{}
	for _, other := range others {
		if other.text == "" {
			continue
		}
		l.Long = l.Long && traitsOf(other).Long
		if shapeOf(other.text) != shapeText {
			continue
		}
		if l.Shape == shapeMixed {
			l.Shape = shapeText
		}
		if times[other.key]++; times[other.key] == 2 && len(other.key) < 40 && len(l.Seen) < 12 {
			l.Seen = append(l.Seen, other.key)
		}
	}
}

// isSignUseful tells whether a sign recurs in the rows, and there tells its element from siblings that have others.
func isSignUseful(s *Step, sign string, parents []*node) bool {
	with, among := 0, false
	for _, p := range parents {
		kids := filter(p.kids, s.admits)
		own := count(kids, func(kid *node) bool { return signOf(kid) == sign })
		if own > 1 {
			return false
		}
		with, among = with+own, among || (own == 1 && count(kids, func(kid *node) bool { return signOf(kid) != "" }) > 1)
	}
	// Where every row has as many numbers, their places tell them apart, and a sign may change with the value.
	uneven := slices.ContainsFunc(parents, func(p *node) bool { return count(p.kids, s.admits) != count(parents[0].kids, s.admits) })
	return with > 1 && among && (uneven || with == len(parents))
}

// isLabelUseful tells whether the step's label is one of the page's own words, and not a row's data that looks like one.
func isLabelUseful(s Step, parent *node, parents []*node) bool {
	if s.Label == "" {
		return false
	}
	labelled := func(p *node) []string {
		return filter(mapped(filter(p.kids, (&Step{Tag: s.Tag}).admits), labelOf), func(label string) bool { return label != "" })
	}
	all := slices.Concat(mapped(parents, labelled)...)
	kinds := len(distinct(all))
	if len(parents) <= 1 {
		return kinds > 1
	}
	// With one labelled child to a parent, a label that varies is data, such as the term of a definition.
	several := slices.ContainsFunc(append(parents, parent), func(p *node) bool { return len(slices.Compact(labelled(p))) > 1 })
	return (kinds == 1 && len(all)*2 > len(parents)) || (several && kinds < len(all))
}

// classFor chooses the class, or none, that finds kid's like in most of the parents, and nothing else.
func classFor(parent, kid *node, parents []*node) string {
	if len(kid.classes) == 0 {
		return ""
	}
	matches := func(p *node, class string) []*node { return filter(p.kids, (&Step{Tag: kid.tag, Class: class}).admits) }
	score := func(class string) int {
		// One that picks out a single child beats any that does not.
		return count(parents, func(p *node) bool { return len(matches(p, class)) > 0 }) - len(matches(parent, class))*(len(parents)+1)
	}
	best := slices.MaxFunc(kid.classes, func(a, b string) int { return score(a) - score(b) })
	having := filter(parents, func(p *node) bool { return len(matches(p, best)) > 0 })
	lacking := filter(parents, func(p *node) bool { return len(matches(p, best)) == 0 })
	if len(lacking) == 0 {
		return best
	}
	// That class may only tell the state of a child that every row has: open or closed, up or down.
	for _, class := range append(slices.Clone(kid.classes), "") {
		neighbours := slices.Concat(mapped(having, func(p *node) []*node { return matches(p, class) })...)
		isNeighbour := setOf(mapped(filter(neighbours, func(n *node) bool { return !slices.Contains(n.classes, best) }), (*node).className))
		own := matches(parent, class)
		at := slices.Index(own, kid)
		variants := count(lacking, func(p *node) bool {
			like := matches(p, class)
			return len(like) == len(own) && !isNeighbour(like[at].className()) && isVariant(kid, like[at])
		})
		if variants*5 >= len(lacking)*4 {
			return class
		}
	}
	return best
}

// isVariant tells whether other could be the same thing as n in another state.
func isVariant(n, other *node) bool {
	numeric := func(n *node) bool { shape := shapeOf(n.text); return shape != shapeText && shape != shapeMixed }
	return overlap(n.classes, other.classes) > 0 || (numeric(n) == numeric(other) && n.namedBy(factWords) == "")
}
