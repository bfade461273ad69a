package heal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// rule is one heuristic, a row of a table. The tests take each row out in turn, and demand a case that misses it.
type rule[Subject, Result any] struct {
	name string
	then Result
	when func(Subject) bool
}

// firstMatch returns the result of the first rule that applies.
func firstMatch[S, R any](rules []rule[S, R], subject S, otherwise R) R {
	for _, r := range rules {
		if r.when(subject) {
			return r.then
		}
	}
	return otherwise
}

// grade is what may be done with a candidate, best first.
type grade int

const (
	// exact is the recorded element, whatever has become of its markup.
	exact grade = iota
	// moved has the recorded name, and renamed has not. Taking either is a heal.
	moved
	renamed
	// doubtful is left to the rescue command, and refused is not even offered to it.
	doubtful
	refused
)

// verdict is a grade, with the reason for one that is doubtful or refused.
type verdict struct {
	grade grade
	why   string
}

var pass, passAsMoved = verdict{grade: exact}, verdict{grade: moved}

func doubt(why string) verdict  { return verdict{doubtful, why} }
func refuse(why string) verdict { return verdict{refused, why} }

// stages each ask one question of a candidate. It has the worst of their answers, and the first doubt or refusal ends the asking.
var stages = [][]rule[*pair, verdict]{nameRules, rowRules, recordRules, tabRules, roleRules, frameRules, renameRules, placeRules, headingRules}

func (p *pair) judge() (worst verdict) {
	for _, rules := range stages {
		v := firstMatch(rules, p, pass)
		if v.grade >= doubtful {
			return v
		}
		worst.grade = max(worst.grade, v.grade)
	}
	return worst
}

// candidate is an element of the page, as it was judged.
type candidate struct {
	*pair
	verdict
	index int
	// identity decides between two of one grade. likeness only orders them for a message or the rescue command.
	identity, likeness float64
}

// rank judges every element, and puts the best first.
func rank(f Fingerprint, elements []browser.Element) []candidate {
	ranked := make([]candidate, len(elements))
	for i, e := range elements {
		p := pairOf(f, e, elements)
		identity := p.score(identityWeights)
		ranked[i] = candidate{p, p.judge(), i, identity, identity + p.score(placeWeights) + 4*share(tokens(f.Name), tokens(e.Name))}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.grade, b.grade), cmp.Compare(b.likeness, a.likeness))
	})
	return ranked
}

// margin is how far a winner must be ahead.
const margin = 1.5

// winners returns the clear winner among ranked candidates, or those that are too close to call.
func winners(ranked []candidate) (best []candidate) {
	top := 0.0
	for _, c := range ranked {
		if c.grade < doubtful && c.grade == ranked[0].grade {
			best, top = append(best, c), max(top, c.identity)
		}
	}
	best = slices.DeleteFunc(best, func(c candidate) bool { return c.identity <= top-margin })
	if len(best) > 1 && !slices.ContainsFunc(best[1:], func(c candidate) bool { return !sameLink(best[0].e, c.e) }) {
		return best[:1]
	}
	return best
}

// sameLink tells whether two elements are known to lead to one address, so that either will do.
func sameLink(a, b browser.Element) bool {
	href, query := a.Attributes["href"], a.Attributes["query"]
	known := href != "" && (query != "" || !strings.Contains(href, "?"))
	return known && b.Attributes["href"] == href && b.Attributes["query"] == query && a.Frame == b.Frame
}
