package flowfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// textFields are those in which a value is only text. The others choose such things as a secret, a file, a key or a cookie jar.
var textFields = []string{"name", "near", "to", "intent", "css", "text", "values", "expect", "query", "url", "save"}

// schemeAndSlashes is all that a browser reads before an address's host.
var schemeAndSlashes = regexp.MustCompile(`^\s*([a-zA-Z][a-zA-Z0-9+.-]*:)?[/\\\s]*`)

// pastHost tells whether the start of an address has settled its host and port.
func pastHost(start string) bool {
	return strings.IndexAny(schemeAndSlashes.ReplaceAllString(start, ""), `/\?#`) > 0
}

// CheckPageText refuses a step in which one of the vars that hold a page's text would be more than text.
func (s Step) CheckPageText(values map[string]string, fromPage map[string]bool) error {
	for _, f := range stepFields() {
		for _, template := range s.Args[f.name] {
			pieces, _ := split(template)
			before, literal, address := "", "", f.name == "url" && s.Kind().Loads
			for _, p := range pieces {
				why := ""
				switch {
				case !fromPage[p.name]:
				case !slices.Contains(textFields, f.name) || s.Kind().Debug:
					why = fmt.Sprintf("stand in the %s of %s", f.name, s.Kind().Name)
				case p.raw:
					why = "be raw"
				case address && (!pastHost(before) || partAfter(literal) < urlPath):
					why = "choose a host; put it in the path or the query of an address that the flow gives"
				}
				if why != "" {
					return fmt.Errorf("%s holds text from a page, which cannot %s", p.name, why)
				}
				before, literal = before+p.text+values[p.name], literal+p.text
			}
		}
	}
	return nil
}
