package browser

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// suitability rates how well a control suits a step; the highest wins, and plain text has 0.
type suitability func(chrome.Candidate) int

// preferring rates the listed roles above other controls.
func preferring(roles string) suitability {
	return func(c chrome.Candidate) int {
		switch {
		case slices.Contains(strings.Fields(roles), c.Role):
			return 2
		case slices.Contains([]string{"text", "dialog", "scrollable", "drawing", "canvas", "mark"}, c.Role):
			return 0
		}
		return 1
	}
}

// only rates the listed roles above all else, and other controls as plain text.
func only(roles string) suitability {
	return func(c chrome.Candidate) int { return preferring(roles)(c) / 2 }
}

var (
	forClick  = preferring("button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem clickable draggable file")
	forType   = only("textbox searchbox combobox spinbutton slider date time datetime month week color")
	forPress  = preferring("textbox searchbox combobox spinbutton slider listbox")
	forSelect = preferring("combobox listbox")
	forCheck  = only("checkbox radio switch menuitemcheckbox menuitemradio")
	forUpload = func(c chrome.Candidate) int { return preferring("file")(c) - forType(c) }
	forDrag   = preferring("draggable slider")
	forScroll = func(c chrome.Candidate) int { return 3*only("scrollable listbox dialog")(c) + preferring("")(c) }
	forAny    = func(chrome.Candidate) int { return 0 }
)

// roleWords are other words for a role.
var roleWords = map[string]string{
	"input": "textbox searchbox combobox spinbutton date time datetime month week", "field": "textbox searchbox combobox spinbutton",
	"textbox": "searchbox", "textarea": "textbox", "select": "combobox listbox", "dropdown": "combobox listbox", "a": "link",
	"checkbox": "switch", "image": "img", "radiogroup": "fieldset", "group": "fieldset", "cell": "td th gridcell", "gridcell": "td cell", "row": "tr", "listitem": "li",
	"menuitem": "menuitemcheckbox menuitemradio", "region": "scrollable section",
}

// rolesFor returns the roles and tags that a caller's word for a role stands for.
func rolesFor(word string) []string {
	word = strings.ToLower(strings.TrimSpace(word))
	return strings.Fields(roleWords[word] + " " + word)
}

var matchRanks = map[chrome.Match]int{chrome.Exact: 3, chrome.Alias: 2, chrome.Loose: 1}

// best returns the candidates that fit a target equally well and better than all others.
// One is an answer; several are an ambiguity, which only the target's Nth breaks by position.
func best(candidates []chrome.Candidate, target Step, suits suitability) []chrome.Candidate {
	roles := rolesFor(target.Role)
	left := slices.DeleteFunc(slices.Clone(candidates), func(c chrome.Candidate) bool {
		return c.Match == chrome.Similar || (len(roles) > 0 && !slices.Contains(roles, c.Role) && !slices.Contains(roles, c.Tag)) || (target.Near != "" && c.Near == 0)
	})
	for _, rate := range []suitability{
		func(c chrome.Candidate) int { return oneIf(!c.Hidden) },
		func(c chrome.Candidate) int { return oneIf(!c.Covered) },
		func(c chrome.Candidate) int { return oneIf(c.Word == nil) },
		// What is in the very row that was named beats a control that is merely close to it.
		func(c chrome.Candidate) int { return oneIf(c.Near >= chrome.InRow) },
		func(c chrome.Candidate) int { return oneIf(suits(c) > 0) },
		func(c chrome.Candidate) int { return oneIf(c.Match != chrome.Loose) },
		suits,
		func(c chrome.Candidate) int { return c.Near },
		func(c chrome.Candidate) int { return matchRanks[c.Match] },
		// A value is given to a group, and not to its caption or to a link that leads there.
		func(c chrome.Candidate) int { return oneIf(target.kind().Fills && c.Role != "link") },
		func(c chrome.Candidate) int { return oneIf(target.kind().Fills && strings.HasSuffix(c.Tag, "group")) },
	} {
		top := 0
		for _, c := range left {
			top = max(top, rate(c))
		}
		left = slices.DeleteFunc(left, func(c chrome.Candidate) bool { return rate(c) < top })
	}
	// Links to one address do the same when they are clicked, but not when they are dragged or dropped on.
	drags := target.Kind == "" || target.kind().Takes("to")
	switch n := target.Nth; {
	case n > len(left) || -n > len(left):
		return nil
	case n > 0:
		return left[n-1 : n]
	case n < 0:
		return left[len(left)+n:][:1]
	case len(left) > 1 && left[0].Action != "" && !drags && !slices.ContainsFunc(left, func(c chrome.Candidate) bool { return c.Action != left[0].Action }):
		return left[:1]
	}
	return left
}

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}
