package heal

import "slices"

// underAnotherHeading judges an element whose section has another name on the same page. That
// may be a rewording, or one view may now show another record; the graver the deed, the less is risked.
func (p pair) underAnotherHeading() (standing, string) {
	f, e := p.f, p.e
	if f.Section == "" || f.Path == "" || p.sameSection() || p.elsewhere() || p.sameDestination() || f.varies(f.Section) || slices.Contains(f.Key, f.Section) {
		return exact, ""
	}
	const doubt = "its heading is now another, so it may act on something else"
	marked := p.marked("id", "testid", "name") || p.shares("choice")
	keyed := f.InRow && len(f.Key) > 0
	switch {
	case keyed && (e.Outside || e.Section == "" || slices.ContainsFunc(f.Key, f.varies)):
		// The row has moved to another list, or the heading belongs to the row that was recorded.
		return exact, ""
	case isGrave(f.Name) && e.Section != "":
		return doubtful, doubt
	case marked || onlyLooks(f.Name):
		return moved, ""
	case e.Attributes["layer"] == "dialog", isCheckable(f.Role) && !keyed, keyed && siblings(f.Section, e.Section), startsWith(f.Name, "mark"):
		return doubtful, doubt
	}
	return moved, ""
}

func startsWith(name string, senses ...string) bool {
	list := terms(name)
	return len(list) > 0 && slices.Contains(senses, list[0].name)
}

// onlyLooks tells whether a name says in full what it does, and that is to turn a page, to search or to open an empty form.
func onlyLooks(name string) bool {
	return len(terms(name)) > 1 && startsWith(name, "next", "previous", "search", "refresh", "create")
}
