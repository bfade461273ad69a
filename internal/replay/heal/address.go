package heal

import (
	"path"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/urlid"
)

// sameDestination tells whether both are links to one address that says which link is meant. It does not when
// its query is not known, or when it may be that of any row's action or count the rows.
func (p pair) sameDestination() bool {
	f := p.f
	href := f.Attributes["href"]
	queried := strings.Contains(href, "?")
	if !p.shares("href") || (queried && !p.shares("query")) {
		return false
	}
	route, _, _ := strings.Cut(href, "#")
	// Another site's address does not count this page's rows.
	counts := (mayCount(route) || (queried && f.InRow)) && !strings.HasPrefix(route, "//")
	nowhere := strings.Trim(route, "./") == "" && f.Attributes["anchor"] == ""
	document := f.Namesakes == 0 && !counts && slices.Contains([]string{".html", ".htm", ".pdf"}, path.Ext(route))
	vague := (actsOnItsRow(f.Name) && !document) || (f.Namesakes > 0 && (counts || (f.InRow && nowhere)))
	return !vague || p.keyed()
}

// mayCount tells whether the last number in a path is short enough to be a row's place. A longer one is an id or a hash.
func mayCount(route string) bool {
	for _, segment := range slices.Backward(strings.Split(route, "/")) {
		if urlid.Of(segment) != urlid.Word {
			return !urlid.Long(segment)
		}
	}
	return false
}

// sameField tells whether both are what one form sends under one name, which is all that its server knows a field by.
// Of a group of boxes, that takes the value too. Twins that share a name are told apart elsewhere.
func (p pair) sameField() bool {
	f, e := p.f, p.e
	named := p.marked("name") || (f.Attributes["twin_name"] != "" && f.Attributes["twin_name"] == e.Attributes["name"] && !hasDigit(e.Attributes["name"]))
	if named = named && (isField(f.Role) || f.Role == "checkbox" || f.Role == "switch"); !named && !p.shares("choice") {
		return false
	}
	// A wizard may send each step's answer under one name.
	if !p.shares("choice") && slices.Contains(strings.Fields("answer response value input field text data"), strings.ToLower(e.Attributes["name"])) {
		return false
	}
	formless := f.Attributes["action"]+e.Attributes["action"] == "" && p.sameSection() && !p.displaced()
	return (p.shares("action") || formless) && !p.differs("type") && !p.elsewhere()
}
