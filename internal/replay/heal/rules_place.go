package heal

import (
	"slices"
	"strings"
)

var (
	otherPart      = doubt("it is in another part of the page")
	otherForm      = doubt("it is in another form")
	otherQuestion  = refuse("it answers another question")
	otherHeading   = doubt("its heading is now another, so it may act on something else")
	otherContext   = doubt("the text that says what it acts on is another")
	leadsElsewhere = doubt("it leads elsewhere")
	tooLittle      = doubt("too little else is the same")
)

var tabRules = []rule[*pair, verdict]{
	{"under another tab", doubt("it is under another tab"), func(p *pair) bool {
		return p.differs("panel") && !saysTheSame(p.f.Attributes["panel"], p.e.Attributes["panel"]) && !p.sameDestination()
	}},
}

var frameRules = []rule[*pair, verdict]{
	{"in the same frame", pass, func(p *pair) bool { return p.f.Path == "" || p.f.Frame == p.e.Frame }},
	{"moved into or out of a frame, with its id", passAsMoved, func(p *pair) bool { return p.identified() && (p.f.Frame == "" || p.e.Frame == "") }},
	{"in another frame", doubt("it is in another frame"), func(*pair) bool { return true }},
}

// placeRules ask whether its surroundings are the target's.
var placeRules = []rule[*pair, verdict]{
	{"leads to the same place", pass, (*pair).sameDestination},
	{"a twin with the id", pass, func(p *pair) bool { return p.f.isTwin() && p.sharesAnyID() }},
	{"a twin in the same place", pass, func(p *pair) bool { return p.f.isTwin() && p.sameTwin() }},
	{"any other twin", doubt("nothing tells it from its namesakes"), func(p *pair) bool { return p.f.isTwin() }},
	{"a namesake that leads elsewhere", leadsElsewhere, func(p *pair) bool {
		keyIsNearest := len(p.f.Near) > 0 && slices.Contains(p.f.Key, p.f.Near[0])
		return p.differs("href") && p.f.Namesakes > 0 && !p.f.InRow && !p.onOtherPage() && !keyIsNearest
	}},
	// A key that only the name holds says which row is meant, but not that this is the row's control.
	{"by its key", pass, func(p *pair) bool {
		return len(p.f.Key) > 0 && p.hasKey && (share(p.f.Near, p.e.Near) > 0 || p.sameSection() || len(p.f.filled) > 0 || p.f.Path == "")
	}},
	{"on another page", pass, (*pair).onOtherPage},
	{"under a contrary heading", otherQuestion, (*pair).underContraryHeading},
	{"a yes or no to a contrary question", otherQuestion, func(p *pair) bool { return isYesOrNo(p.f.Name) && p.nearestReplaced(contradicts) }},
	{"in another form", otherForm, func(p *pair) bool { return p.differs("action") && (!p.identified() || !p.sameSection()) }},
	{"one word, in a card that says something else", otherContext, func(p *pair) bool {
		return p.f.InRow && (needsContext(p.f.Name) || isSignInOrOut(p.f.Name)) && p.lostContext(2)
	}},
	{"one word, in a form that says something else", otherContext, func(p *pair) bool { return p.shares("action") && needsContext(p.f.Name) && p.lostContext(1) }},
	{"in the same surroundings", pass, func(p *pair) bool { return !p.surroundingsChanged() }},

	{"has come into a form", otherForm, func(p *pair) bool {
		return p.f.Path != "" && p.f.Attributes["action"] == "" && p.e.Attributes["action"] != "" && !p.identified() && share(p.f.Near, p.e.Near) == 0
	}},
	{"harmless, and in the same spot", passAsMoved, func(p *pair) bool {
		return isHarmless(p.f.Name) && p.f.Namesakes == 0 && !p.f.InRow && p.f.Path == p.e.Path && p.inSameSpot()
	}},
	{"moved, with its id", passAsMoved, func(p *pair) bool { return p.sharesID("id") }},
	{"moved within its form, with its name attribute", passAsMoved, func(p *pair) bool {
		return p.sharesID("name") && p.shares("action") && !actsOnItsRow(p.f.Name) && p.sameSection()
	}},
	{"outside a section that is still there", doubt("it is in another section"), func(p *pair) bool {
		return p.e.Outside && !p.sharesAnyID() && (!p.shares("action") || len(terms(p.f.Name)) < 2) && share(first(p.f.Near, 1), p.e.Near) < 1
	}},
	{"under a heading of the same pattern", otherPart, func(p *pair) bool { return !p.sameSection() && samePattern(p.f.Section, p.e.Section) }},
	{"by a text of the same pattern", otherPart, func(p *pair) bool { return p.nearestReplaced(samePattern) }},
	{"moved, and acts on what is by it", otherPart, func(p *pair) bool { return actsOnItsRow(p.f.Name) }},
	{"moved, and leads elsewhere", otherPart, func(p *pair) bool { return p.differs("href") }},
	{"moved, with too little support", tooLittle, func(p *pair) bool { return p.support() < enoughIfMoved }},
	{"moved far, with no text in common", tooLittle, func(p *pair) bool {
		return share(p.f.Near, p.e.Near)+share(p.f.Peers, p.e.Peers) == 0 && !p.sameSection() && p.distance() > 300
	}},
	{"moved", passAsMoved, func(*pair) bool { return true }},
}

// headingRules judge an element whose heading is another on the same page.
// The heading may have been reworded, or one view may now show another record.
var headingRules = []rule[*pair, verdict]{
	{"the heading is the same, or says nothing", pass, func(p *pair) bool {
		f := p.f
		return f.Section == "" || f.Path == "" || p.sameSection() || p.onOtherPage() || p.sameDestination() || f.hasVar(f.Section) || slices.Contains(f.Key, f.Section)
	}},
	{"its row has moved to another list, or a var chose it", pass, func(p *pair) bool {
		return p.f.isKeyedRow() && (p.e.Outside || p.e.Section == "" || slices.ContainsFunc(p.f.Key, p.f.hasVar))
	}},
	{"destructive, under another heading", otherHeading, func(p *pair) bool { return isDestructive(p.f.Name) && p.e.Section != "" }},
	{"under another heading, with its id", passAsMoved, func(p *pair) bool { return p.sharesAnyID() || p.shares("choice") }},
	{"harmless, under another heading", passAsMoved, func(p *pair) bool { return isHarmless(p.f.Name) }},
	{"in another dialog", otherHeading, func(p *pair) bool { return p.e.Attributes["layer"] == "dialog" }},
	{"a choice under another heading", otherHeading, func(p *pair) bool { return isCheckable(p.f.Role) && !p.f.isKeyedRow() }},
	{"a row under a heading of the same pattern", otherHeading, func(p *pair) bool { return p.f.isKeyedRow() && samePattern(p.f.Section, p.e.Section) }},
	{"marks what another heading names", otherHeading, func(p *pair) bool { return startsWith(p.f.Name, "mark") }},
	{"under another heading", passAsMoved, func(*pair) bool { return true }},
}

// isTwin tells whether only its place told the target from its namesakes.
func (f Fingerprint) isTwin() bool     { return f.Namesakes > 0 && len(f.Key) == 0 && f.Position != nil }
func (f Fingerprint) isKeyedRow() bool { return f.InRow && len(f.Key) > 0 }

// sameTwin tells whether the twins are as many as before, and this one stands where the target did.
func (p *pair) sameTwin() bool {
	f, e := p.f, p.e
	twins, nearest := 0, true
	for _, other := range p.others {
		twin := &pair{f: f, e: other, hasKey: len(f.Key) == 0}
		if other.Role == f.Role && other.Frame == f.Frame && twin.readsAlike() && !twin.isPeer() {
			twins++
			nearest = nearest && ((other.X == e.X && other.Y == e.Y) || twin.distance() > 4*max(p.distance(), 100))
		}
	}
	sameText := len(f.Near) == 0 || share(f.Near, e.Near) >= 0.4
	return (e.Namesakes == f.Namesakes || twins == f.Namesakes+1) && (e.Path == f.Path || nearest) && sameText && !p.differs("href") && !p.differs("action")
}

// readsAlike tells whether the element could be the target by its name, give or take a word.
func (p *pair) readsAlike() bool {
	named := relate(p.f.Name, p.e.Name)
	return named <= synonymous || (named == extended && share(tokens(p.f.Name), tokens(p.e.Name)) >= 0.5) || p.sameField() || (p.shares("action") && p.reworded())
}

// nearestReplaced tells whether the nearest text has given way to one that is so related to it.
func (p *pair) nearestReplaced(related func(was, now string) bool) bool {
	return len(p.f.Near) > 0 && len(p.e.Near) > 0 && !holds(p.e.Near, p.f.Near[0]) && related(p.f.Near[0], p.e.Near[0])
}

func (p *pair) underContraryHeading() bool {
	f := p.f
	// A name that has its own object, as Update password has, answers no heading.
	complete := len(terms(f.Name)) > 1 && !actsOnItsRow(f.Name) && f.Namesakes == 0 && p.shares("action")
	return !complete && f.Section != "" && p.e.Section != "" && contradicts(f.Section, p.e.Section) && !holds(p.e.Near, f.Section)
}

// lostContext tells whether a button or link with no id has lost one of the n texts that were nearest to it.
func (p *pair) lostContext(n int) bool {
	f := p.f
	if len(f.filled) > 0 || isField(f.Role) || isCheckable(f.Role) || f.Role == "text" || p.sharesID("id", "testid") {
		return false
	}
	return slices.ContainsFunc(first(f.Near, n), func(was string) bool {
		count := len(was) < 4 && strings.Trim(was, "0123456789") == ""
		return !count && !slices.ContainsFunc(p.e.Near, func(now string) bool { return saysTheSame(was, now) })
	})
}
