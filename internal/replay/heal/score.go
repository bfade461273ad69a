package heal

// weight is one kind of evidence. part is how much of it a pair has, from 0 to 1.
type weight struct {
	name   string
	points float64
	part   func(*pair) float64
}

func whole(has func(*pair) bool) func(*pair) float64 {
	return func(p *pair) float64 {
		if has(p) {
			return 1
		}
		return 0
	}
}

// identityWeights are the evidence that does not come from where an element stands.
var identityWeights = []weight{
	{"destination", 4, whole((*pair).sameDestination)},
	{"test id", 4, whole(func(p *pair) bool { return p.sharesID("testid") })},
	{"id", 3, whole(func(p *pair) bool { return p.sharesID("id") })},
	{"name attribute", 2, whole(func(p *pair) bool { return p.sharesID("name") })},
	{"icon", 2, whole(func(p *pair) bool { return p.shares("icon") })},
	{"key", 2, whole(func(p *pair) bool { return len(p.f.Key) > 0 && p.hasKey })},
	{"nearby text", 2, (*pair).nearShare},
	{"section", 1.5, whole(func(p *pair) bool { return p.f.Section != "" && p.sameSection() })},
	{"label", 1.5, whole(func(p *pair) bool { return p.f.Label != "" && foldLabel(p.f.Label) == foldLabel(p.e.Label) })},
	{"form", 1, whole(func(p *pair) bool { return p.shares("action") })},
	{"class", 1, whole(func(p *pair) bool { return p.shares("class") })},
}

// placeWeights add to a candidate's support, but never decide between two.
var placeWeights = []weight{
	{"distance", 1.5, func(p *pair) float64 { return 1 / (1 + p.distance()/150) }},
	{"peers", 1, func(p *pair) float64 { return max(share(p.f.Peers, p.e.Peers), share(p.e.Peers, p.f.Peers)) }},
	{"path", 0.75, whole(func(p *pair) bool { return p.f.Path != "" && p.f.Path == p.e.Path })},
	{"tags of the path", 0.75, whole(func(p *pair) bool { return p.f.Path != "" && tagsOf(p.f.Path) == tagsOf(p.e.Path) })},
}

func (p *pair) score(weights []weight) (sum float64) {
	for _, w := range weights {
		sum += w.points * w.part(p)
	}
	return sum
}

// The support that an element needs if it has another name, and if it has the name in other surroundings.
const enoughIfRenamed, enoughIfMoved = 0.35, 0.2

// support is the element's score, as a part of what the recorded element would score.
func (p *pair) support() float64 {
	const ample = 8
	own := pairOf(p.f, p.f.element(), nil)
	if most := own.score(identityWeights) + own.score(placeWeights); most > 0 {
		return (p.score(identityWeights) + p.score(placeWeights)) / min(most, ample)
	}
	return 1
}
