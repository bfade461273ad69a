package goal

import (
	"cmp"
	"slices"
)

const (
	maxCandidates = 100
	// firstOfAList is how many of a list's options come before any other list's.
	firstOfAList = 10
)

// How likely a move is before a judge is asked, beside one of which nothing is known. They are mild enough for a judge that is sure to overrule.
const (
	// unlikely is one that was made here before, that only waits, scrolls or goes back, or whose control has no name and is no text field.
	unlikely = 1.0 / 3
	// likely is the one that has most of the goal's words.
	likely = 4.0
	// calledFor is one that a value of the run calls for.
	calledFor = 8.0
)

// called tells whether one of the run's values calls for the move: it is that option, or the name of that empty field.
func (m *move) called() bool {
	return (m.option != "" && m.value != nil) || (m.named != nil && m.control.Value == "")
}

// rank sets the moves' priors, and orders them by that and then by position: the screen, and the page from its top.
// So many options of each list come before the rest of any.
func rank(moves []*move, terms []string, ofAList int) []*move {
	names, rows := make([]string, len(moves)), make([]string, len(moves))
	for i, m := range moves {
		if m.control != nil {
			names[i], rows[i] = m.control.Name+" "+m.option, m.control.row
		}
		if m.value != nil && m.value.source == fromGoal {
			names[i] += " " + m.value.text
		}
	}
	scores := relevance(rows, terms)
	for i, byName := range relevance(names, terms) {
		scores[i] += 2 * byName
	}
	best := slices.Max(append(scores, 1e-9))
	for i, m := range moves {
		switch {
		case m.repeats || m.action == scroll || m.action == wait || (m.control != nil && m.control.Name == "" && !m.control.is("textbox", "searchbox")):
			m.prior = unlikely
		case m.called():
			m.prior = calledFor + scores[i]/best
		default:
			m.prior = 1 + (likely-1)*scores[i]/best
		}
	}
	offScreen := func(m *move) int {
		if m.control != nil && !m.control.onScreen {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(moves, func(a, b *move) int { return cmp.Or(cmp.Compare(b.prior, a.prior), offScreen(a)-offScreen(b)) })
	// One long list must not crowd the others out.
	var first, rest []*move
	taken := map[*control]int{}
	for _, m := range moves {
		if taken[m.control]++; taken[m.control] <= ofAList {
			first = append(first, m)
		} else {
			rest = append(rest, m)
		}
	}
	return append(first, rest...)[:min(len(moves), maxCandidates)]
}
