package heal

import (
	"slices"
	"strings"
)

func weigh(met bool, weight float64) float64 {
	if met {
		return weight
	}
	return 0
}

// substance adds up the evidence that does not come from where the element stands.
func (p pair) substance() float64 {
	near := p.f.Near
	if len(p.f.filled) > 0 {
		near = slices.DeleteFunc(slices.Clone(near), func(text string) bool { return !p.f.varies(text) })
	}
	return weigh(p.sameDestination(), 4) + weigh(p.marked("testid"), 4) + weigh(p.marked("id"), 3) + weigh(p.marked("name"), 2) +
		weigh(p.shares("action"), 1) + weigh(p.shares("icon"), 2) + weigh(p.shares("href"), 0.5) + weigh(p.shares("class"), 1) + weigh(p.f.Label != "" && foldLabel(p.f.Label) == foldLabel(p.e.Label), 1.5) +
		weigh(len(p.f.Key) > 0 && p.keyed(), 2) + 2*share(near, p.e.Near) + weigh(p.f.Section != "" && p.sameSection(), 1.5)
}

// place adds up the evidence of where the element stands.
func (p pair) place() float64 {
	score := weigh(p.f.Path != "" && p.f.Path == p.e.Path, 0.75) + weigh(p.f.Path != "" && withoutPlaces(p.f.Path) == withoutPlaces(p.e.Path), 0.75)
	return score + 1.5/(1+p.f.distanceTo(p.e)/150) + max(share(p.f.Peers, p.e.Peers), share(p.e.Peers, p.f.Peers))
}

// support is the part of all that speaks for the recorded element that also speaks for this one.
func (p pair) support() float64 {
	own := pair{f: p.f, e: p.f.element()}
	if most := own.substance() + own.place(); most > 0 {
		return (p.substance() + p.place()) / min(most, ample)
	}
	return 1
}

// withoutPlaces is a path without the places of its elements among their siblings.
func withoutPlaces(path string) string {
	var steps []string
	for step := range strings.SplitSeq(path, "/") {
		if tag, _, _ := strings.Cut(step, "["); tag != "div" && tag != "span" {
			steps = append(steps, tag)
		}
	}
	return strings.Join(steps, "/")
}
