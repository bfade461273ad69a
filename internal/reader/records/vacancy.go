package records

import (
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// HasEmptyList tells whether a page has the very list that the recipe reads, with no more in it than a line that says so.
func (r *Recipe) HasEmptyList(p *Page) bool {
	if r.Rows == nil || len(r.Rows.Under) == 0 {
		return false
	}
	parents, _ := r.Rows.parents(p)
	last := r.Rows.Under[len(r.Rows.Under)-1]
	return len(parents) > 0 && !slices.ContainsFunc(parents, func(n *node) bool {
		return overlap(n.marks, last.Classes) < 1 || len(n.kids) > 1 || (n.text != "" && !saysEmpty().MatchString(n.text)) || saysFailed().MatchString(n.parent.gist())
	})
}

var (
	saysEmpty  = lazyRegexp(`(?i)\b(no|nothing|none|empty|end|all|keine?|aucune?|ning\pL+|nenhuma?|nessun\pL?|geen)\b`)
	saysFailed = lazyRegexp(`(?i)went wrong|try again|too many requests|an error|failed to load|(could not|couldn.t|unable to) load`)
)

var noResults = lazyRegexp(`(?i)^(?:\pL+[,.!] )?(?:(?:there (?:are|were|is) |we found )?(?:no|0) (?:\pL+ ){0,2}(?:results?|match(?:es|ed|ing)?|found)|nothing (?:was )?(?:found|match(?:es|ed)))\b` +
	`|\b(?:did not|didn.t) match any|\b(?:could not|couldn.t) find any`)

// sayingNone returns the smallest part of n that says that a search has found nothing and passes a test, or nil.
func (n *node) sayingNone(test func(*node) bool) *node {
	found := n.findAll(func(inner *node) bool {
		return inner.isBlock() && len(inner.text) < 200 && noResults().MatchString(inner.text) && test(inner)
	}, (*node).isAside)
	if len(found) == 0 {
		return nil
	}
	return slices.MinFunc(found, func(a, b *node) int { return len(a.text) - len(b.text) })
}

// disclaimer returns the words over the rows that say that nothing was found, which makes the rows mere suggestions.
func (reading *Reading) disclaimer(p *Page) string {
	if n := p.body.sayingNone(func(n *node) bool { return reading.isNear(n) && n.last < reading.rows[0].first }); n != nil {
		return n.text
	}
	return ""
}

// Vacancy says what a page has in place of the recipe's rows, from which a person can tell an empty list from a changed page.
func (r *Recipe) Vacancy(p *Page) string {
	place, state := p.body, "the list is gone, and in its place is "
	if r.Rows == nil || len(r.Rows.Under) == 0 {
		state = "the page says "
		if main := p.body.findAll(func(n *node) bool { return n.is("main") || n.has("lb-part") }, never); len(main) > 0 {
			place = main[len(main)-1]
		}
	} else {
		for depth := range r.Rows.Under {
			parents, _ := (&Rows{Under: r.Rows.Under[:depth+1]}).parents(p)
			if len(parents) == 0 {
				break
			}
			level := r.Rows.Under[depth]
			place = slices.MaxFunc(parents, func(a, b *node) int {
				return int(100 * (overlap(a.marks, level.Classes) - overlap(b.marks, level.Classes)))
			})
			if depth == len(r.Rows.Under)-1 && overlap(place.marks, level.Classes) == 1 {
				if state = "the list now holds "; place.text == "" {
					state = "the list is there but empty, and around it is "
				}
			}
		}
	}
	for place.text == "" && place.parent != nil {
		place = place.parent
	}
	if place.text == "" {
		return "the page is blank"
	}
	if n := place.sayingNone(func(*node) bool { return true }); n != nil {
		place = n
	}
	return state + snapshot.Quote(snapshot.Shorten(place.gist(), 160))
}

// gist is n's text without that of the menus and forms in it, if there is any other.
func (n *node) gist() (text string) {
	n.walk(func(inner *node) bool {
		if inner.tag == textTag && len(text) < 1000 {
			text += " " + inner.text
		}
		return !inner.is("header", "nav", "aside", "footer", "select", "button", "label", "thead")
	})
	if text = oneLine(text); text == "" {
		return n.text
	}
	return text
}
