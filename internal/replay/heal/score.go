package heal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

const (
	// ample is as much evidence as is ever asked for. Of that, an element of
	// another name needs one part, and one with the name in other surroundings a smaller one.
	ample                        = 8
	enoughRenamed, enoughIfMoved = 0.35, 0.2
	// margin is how far a winner must be ahead.
	margin = 1.5
)

// standing is what may be done with a candidate, best first.
type standing int

const (
	// exact is the element as it was recorded, whatever has become of its markup.
	exact standing = iota
	// moved has the name, and renamed has not. Either is a heal.
	moved
	renamed
	// doubtful is left to the rescue command, and contrary is not even offered to it.
	doubtful
	contrary
)

type verdict struct {
	index int
	standing
	// doubt says why it is doubtful or contrary.
	doubt            string
	substance, score float64
}

// judge gives every element its verdict, best first.
func judge(f Fingerprint, elements []browser.Element) []verdict {
	verdicts := make([]verdict, len(elements))
	for i, e := range elements {
		p := pair{f, e, elements}
		v := verdict{index: i, substance: p.substance()}
		v.standing, v.doubt = p.standing()
		v.score = v.substance + p.place() + 4*share(tokens(f.Name), tokens(e.Name))
		verdicts[i] = v
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(a.standing, b.standing), cmp.Compare(b.score, a.score))
	})
	return verdicts
}

// winners returns the clear winner among sorted verdicts, or those that are too close to call.
func winners(elements []browser.Element, verdicts []verdict) (best []verdict) {
	for _, v := range verdicts {
		if v.standing < doubtful && v.standing == verdicts[0].standing {
			best = append(best, v)
		}
	}
	top := 0.0
	for _, v := range best {
		top = max(top, v.substance)
	}
	// Where an element stands never decides between two.
	best = slices.DeleteFunc(best, func(v verdict) bool { return v.substance <= top-margin })
	if len(best) > 1 {
		first := elements[best[0].index]
		href, query := first.Attributes["href"], first.Attributes["query"]
		leadsElsewhere := func(v verdict) bool {
			other := elements[v.index]
			return other.Attributes["href"] != href || other.Attributes["query"] != query || other.Frame != first.Frame
		}
		if href != "" && (!strings.Contains(href, "?") || query != "") && !slices.ContainsFunc(best, leadsElsewhere) {
			return best[:1]
		}
	}
	return best
}

func (p pair) standing() (standing, string) {
	f, e := p.f, p.e
	named := p.named()
	result := exact
	switch {
	case named == opposed:
		return contrary, "its name seems to mean something else"
	case named != same && f.varies(f.Name):
		return contrary, "it has another name"
	case named != same:
		result = renamed
	}
	if !p.keyed() {
		// In a row that was alone, an attribute may be one that every row has.
		marked := p.marked("id", "testid", "name") && (f.Namesakes > 0 || !f.InRow)
		switch {
		case slices.ContainsFunc(f.Key, f.varies) || (f.InRow && !marked && !p.sameDestination()):
			return contrary, "it is in another row (a row is known by a whole piece of its text, in the same column)"
		case p.sameDestination():
		case marked, f.keyedByChance() && p.sameTwin():
			result = max(result, moved)
		default:
			return doubtful, "it is in another part of the page"
		}
	}
	if p.otherRecord() {
		return contrary, "its row has another address or number"
	}
	if p.differs("panel") && !saysTheSame(f.Attributes["panel"], e.Attributes["panel"]) && !p.sameDestination() {
		return doubtful, "it is under another tab"
	}
	if f.Role != "" && f.Role != e.Role {
		if p.isPeer() || (named != same && !p.identified()) || (isField(f.Role) && (!typed(f.Role) || !typed(e.Role))) {
			return doubtful, "it has another role"
		}
		result = max(result, moved)
	}
	if f.Path != "" && f.Frame != e.Frame {
		if !p.identified() || (f.Frame != "" && e.Frame != "") {
			return doubtful, "it is in another frame"
		}
		result = max(result, moved)
	}
	if named != same {
		if doubt := p.doubtOfName(named); doubt != "" {
			return doubtful, doubt
		}
	}
	placed, doubt := p.placed()
	if placed >= doubtful {
		return placed, doubt
	}
	headed, doubt := p.underAnotherHeading()
	return max(result, placed, headed), doubt
}

// placed judges an element by its surroundings.
func (p pair) placed() (standing, string) {
	f := p.f
	switch {
	case p.sameDestination():
		return exact, ""
	case f.Namesakes > 0 && len(f.Key) == 0 && f.Position != nil:
		if p.identified() || p.marked("name") || p.sameTwin() {
			return exact, ""
		}
		return doubtful, "nothing tells it from its namesakes"
	case p.differs("href") && f.Namesakes > 0 && !f.InRow && !p.elsewhere() && (len(f.Near) == 0 || !slices.Contains(f.Key, f.Near[0])):
		return doubtful, "it leads elsewhere"
	case len(f.Key) > 0 && p.keyed() && (share(f.Near, p.e.Near) > 0 || p.sameSection() || len(f.filled) > 0 || f.Path == ""):
		// A key that only its name holds says which row is meant, but not that this is the row's control.
		return exact, ""
	case p.elsewhere():
		return exact, ""
	case p.askedOtherwise():
		return contrary, "it answers another question"
	case p.differs("action") && (!p.identified() || !p.sameSection()):
		return doubtful, "it is in another form"
	case p.unmoored() && !p.marked("id", "testid"):
		return doubtful, "the text that says what it acts on is another"
	case !p.displaced():
		return exact, ""
	case f.Path != "" && f.Attributes["action"] == "" && p.e.Attributes["action"] != "" && !p.identified() && share(f.Near, p.e.Near) == 0:
		return doubtful, "it is in another form"
	case onlyLooks(f.Name) && f.Namesakes == 0 && !f.InRow && f.Path == p.e.Path && p.onItsSpot():
		return moved, ""
	case p.marked("id") || (p.marked("name") && p.shares("action") && !actsOnItsRow(f.Name) && p.sameSection()):
		return moved, ""
	case p.e.Outside && !p.marked("id", "testid", "name") && (!p.shares("action") || len(terms(f.Name)) < 2) && share(f.Near[:min(len(f.Near), 1)], p.e.Near) < 1:
		return doubtful, "it is in another section"
	case p.inSibling() || actsOnItsRow(f.Name) || p.differs("href"):
		return doubtful, "it is in another part of the page"
	case p.support() < enoughIfMoved || (share(f.Near, p.e.Near)+share(f.Peers, p.e.Peers) == 0 && !p.sameSection() && f.distanceTo(p.e) > 300):
		return doubtful, "too little else is the same"
	}
	return moved, ""
}
