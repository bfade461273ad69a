package records

import (
	"cmp"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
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
		return overlap(n.classes, last.Classes) < 1 || len(n.kids) > 1 || (n.text != "" && !saysEmpty().MatchString(n.text)) || saysFailed().MatchString(n.parent.mainText())
	})
}

var (
	saysEmpty  = lazy.Regexp(`(?i)\b(no|nothing|none|empty|end|all|keine?|aucune?|ning\pL+|nenhuma?|nessun\pL?|geen)\b`)
	saysFailed = lazy.Regexp(`(?i)went wrong|try again|too many requests|an error|failed to load|(could not|couldn.t|unable to) load`)
)

var noResults = lazy.Regexp(`(?i)^(?:\pL+[,.!] )?(?:(?:there (?:are|were|is) |we found )?(?:no|0) (?:\pL+ ){0,2}(?:results?|match(?:es|ed|ing)?|found)|nothing (?:was )?(?:found|match(?:es|ed)))\b` +
	`|\b(?:did not|didn.t) match any|\b(?:could not|couldn.t) find any`)

// noResultsText returns the smallest part of n that says that a search has found nothing and passes a test, or nil.
func (n *node) noResultsText(test func(*node) bool) *node {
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
	if n := p.body.noResultsText(func(n *node) bool { return reading.isNear(n) && n.last < reading.rows[0].first }); n != nil {
		return n.text
	}
	return ""
}

// ExplainNoRows says what a page has in place of the recipe's rows, from which a person can tell an empty list from a changed page.
func (r *Recipe) ExplainNoRows(p *Page) string {
	place, state := r.listPlace(p)
	for place.text == "" && place.parent != nil {
		place = place.parent
	}
	if place.text == "" {
		return "the page is blank"
	}
	if n := place.noResultsText(func(*node) bool { return true }); n != nil {
		place = n
	}
	return state + snapshot.Quote(snapshot.Shorten(place.mainText(), 160))
}

// listPlace returns the element that stands nearest to where the list did, and the words that introduce its text.
func (r *Recipe) listPlace(p *Page) (place *node, state string) {
	place = p.body
	if r.Rows == nil || len(r.Rows.Under) == 0 {
		if main := p.body.findAll(func(n *node) bool { return n.is("main") || n.has("lb-part") }, never); len(main) > 0 {
			place = main[len(main)-1]
		}
		return place, "the page says "
	}
	isList := false
	for depth, level := range r.Rows.Under {
		parents, _ := (&Rows{Under: r.Rows.Under[:depth+1]}).parents(p)
		if len(parents) == 0 {
			break
		}
		place = slices.MaxFunc(parents, func(a, b *node) int {
			return cmp.Compare(overlap(a.classes, level.Classes), overlap(b.classes, level.Classes))
		})
		isList = depth == len(r.Rows.Under)-1 && overlap(place.classes, level.Classes) == 1
	}
	switch {
	case !isList:
		return place, "the list is gone, and in its place is "
	case place.text == "":
		return place, "the list is there but empty, and around it is "
	}
	return place, "the list now holds "
}

// mainText is n's text without that of the menus and forms in it, if there is any other.
func (n *node) mainText() (text string) {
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
