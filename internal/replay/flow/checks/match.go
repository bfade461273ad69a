package checks

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/urlid"
)

// Matches tells whether a step has reached an address that fits a check's url.
// A pattern with * needs the step to have left its page, which a refused form does not, unless the step has a url.
func Matches(pattern string, attempt browser.Attempt, address string) bool {
	wanted, got := strings.Split(route("://"+pattern), "/"), strings.Split(route(address), "/")
	if slices.Contains(wanted, "*") && attempt.Step.URL == "" && route(attempt.URL) == route(address) {
		return false
	}
	return slices.EqualFunc(wanted, got, func(want, segment string) bool {
		return (want == "*" && segment != "") || (want == ":id" && urlid.Of(segment) != urlid.Word) || unescaped(want) == unescaped(segment)
	})
}

// Count tells how often a page's words hold a text. Only letters and digits count, and of a long text its start, since pages format and cut what they are given.
func Count(words, text string) int {
	want := []rune(fold.Letters(text))
	if len(want) == 0 {
		return strings.Count(words, text)
	}
	return strings.Count(fold.Letters(words), string(want[:min(len(want), 60)]))
}
