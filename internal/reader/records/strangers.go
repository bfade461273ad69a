package records

import (
	"slices"
	"strings"
)

// What stands among rows, is built as they are, and is none.

var (
	sponsoredText = lazyRegexp(`(?i)^(sponsored( \pL+)?|advertisement|ad|anzeige|gesponsert|sponsorisé|publicité|patrocinado)$`)
	totalText     = lazyRegexp(`(?i)^((grand |sub-? ?)?totals?|sum|(gesamt|zwischen)?summe|gesamt|sous-total|totale|totaal|合計|合计|итого)( ?\(.*\))? ?:?$`)
	// suggesting is a heading over other things than those that were asked for.
	suggesting = lazyRegexp(`(?i)\byou (may|might) (also )?(like|be interested)|\balso (bought|viewed)\b|^recently viewed|^recommended for you|^(related|similar) (products|items|articles|posts|jobs|stories)$`)
)

// strangeness is "sponsored" or "total" for a row that says so of itself, or "".
func (n *node) strangeness() string {
	texts := n.findAll(func(inner *node) bool { return inner.tag == textTag }, never)
	switch {
	case len(texts) < 2:
		return ""
	case n.wrappedName("sponsored advertisement advert") != "":
		return "sponsored"
	case n.table == nil && slices.ContainsFunc(texts, func(text *node) bool { return len(text.text) < 30 && sponsoredText().MatchString(text.text) }):
		return "sponsored"
	case n.startsWithTotal():
		// A firm may be called Total. A sum comes last, or is set off.
		next, label := n.sibling(1), texts[0]
		if next == nil || next.startsWithTotal() || label.parent.tag != next.firstText().parent.tag || (len(n.cells) > 0 && n.span(0) > 1) || strings.HasPrefix(label.key, "sub") {
			return "total"
		}
	}
	return ""
}

func (n *node) startsWithTotal() bool {
	label := n.firstText().text
	return len(label) < 40 && totalText().MatchString(label) && strings.ContainsAny(n.text, "0123456789")
}

// firstText returns the first run of text in n, or n if it has none.
func (n *node) firstText() *node {
	if at := slices.IndexFunc(n.kids, func(kid *node) bool { return kid.text != "" }); at >= 0 {
		return n.kids[at].firstText()
	}
	return n
}

// isStranger tells whether a candidate, of which the fields took some texts, says that it is something else than the example's row.
func (r *Recipe) isStranger(n *node, texts []string) bool {
	switch kind := n.strangeness(); {
	case kind == "" || slices.Contains(r.Rows.Named, kind):
		return false
	case kind == "sponsored":
		// Where a field has the word, it is the row's data.
		return !slices.ContainsFunc(texts, sponsoredText().MatchString)
	}
	return true
}

// isPager tells whether n is only the control that brings more rows, which many lists have as their last item.
func (n *node) isPager() bool {
	return n.sibling(1) == nil && len(n.text) < 40 && IsPagerName(n.text) && (n.isControl() || len(n.findAll((*node).isControl, never)) == 1)
}

// isClone tells whether n is the copy of a sibling that a carousel makes to go round.
func (n *node) isClone() bool {
	return n.namedBy("clone cloned duplicate") != "" && slices.ContainsFunc(n.parent.kids, func(other *node) bool {
		return other.text == n.text && other.namedBy("clone cloned duplicate") == ""
	})
}

// isSuggested tells whether n starts with, or follows, a heading such as "You may also like".
func (n *node) isSuggested() bool {
	says := func(heading *node) bool {
		return heading != nil && heading.isHeading() && len(heading.text) < 80 && suggesting().MatchString(heading.text)
	}
	return len(n.kids) > 0 && (says(n.sibling(-1)) || says(n.kids[0]))
}
