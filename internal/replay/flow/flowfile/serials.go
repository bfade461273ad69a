package flowfile

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// WithoutSerials is an element, less each new text around it that another run will find numbered otherwise, such as
// "Sheet 2" or "Untitled". A var's value stays, and so does what tells the element from its namesakes.
func WithoutSerials(e browser.Element, vars Templater, isNew func(text string) bool) browser.Element {
	serial := func(text string) bool {
		numbered := strings.ContainsFunc(text, unicode.IsDigit) || strings.Contains(strings.ToLower(text), "untitled")
		return numbered && !slices.Contains(e.Key, text) && vars.Found(text) == nil && isNew(text)
	}
	steady := e
	steady.Near, steady.Slots = nil, nil
	for i, text := range e.Near {
		if serial(text) {
			continue
		}
		if steady.Near = append(steady.Near, text); i < len(e.Slots) {
			steady.Slots = append(steady.Slots, e.Slots[i])
		}
	}
	if serial(e.Section) {
		steady.Section = ""
	}
	if serial(e.Attributes["panel"]) {
		steady.Attributes = maps.Clone(e.Attributes)
		delete(steady.Attributes, "panel")
	}
	return steady
}
