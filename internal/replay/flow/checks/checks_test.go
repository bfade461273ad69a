package checks

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// phrases reads lines of "kind: text".
func phrases(text string) (list []browser.Phrase) {
	for line := range strings.Lines(text) {
		kind, words, _ := strings.Cut(strings.TrimSpace(line), ": ")
		list = append(list, browser.Phrase{Kind: kind, Text: words})
	}
	return list
}

var values = map[string]string{"title": "First post", "qty": "3", "the country": "France"}

func TestACheckKeepsOnlyWhatWillShowAgain(t *testing.T) {
	for appeared, want := range map[string]string{
		"message: Order 1042 placed on Friday 9 March":           "placed",
		"message: First post has been saved.":                    "${title} has been saved",
		"text: 3 items in your basket":                           "in your basket",
		"text: The capital of France is Paris":                   "capital of ${the country}",
		"text: Paris":                                            "",
		"text: Gespeichert!":                                     "Gespeichert",
		"item: FIRST POST by Ann, 2 minutes ago":                 "${title}",
		"heading: Posts\nitem: First post\nmessage: Post added.": "added",
		"message: Saving…":                                       "",
		"text: Your code: XKQZPL":                                "Your code",
		"text: 12:30":                                            "",
		"item: Rain due, says minister":                          "",
		"text: Costs ${x} now":                                   "Costs $${x}",
	} {
		if got := successText(phrases(appeared), values); got != want {
			t.Errorf("%q: got %q, want %q", appeared, got, want)
		}
	}
}

func TestAnAddressKeepsOnlyItsRoute(t *testing.T) {
	for _, c := range []struct{ recorded, pattern, honest, wrong string }{
		{"/issues/12?tab=…", "/issues/:id", "/issues/907/", "/issues/new"},
		{"/posts/first-post", "/posts/*", "/posts/other", "/posts/new"},
		{"/wiki/Paris", "/wiki/*", "/wiki/Rome", "/search"},
		{"/s/a8Xq/done", "/s/*/done", "/s/bbbb/done", "/s/bbbb/error"},
		{"/#/cart/7?x=…", "/#/cart/:id", "/#/cart/8", "/#/login"},
		{"/", "/", "/#top", "/login"},
	} {
		const site = "https://a.test"
		began := browser.Attempt{URL: site + "/posts/new"}
		if got := pattern(site+c.recorded, values, false); got != c.pattern || !Matches(got, began, site+c.honest) || Matches(got, began, site+c.wrong) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnAddressMayBeOpenedFromItself(t *testing.T) {
	const address = "https://a.test/Home"
	if !Matches("/*", browser.Attempt{URL: address, Step: browser.Step{URL: "https://a.test/"}}, address) {
		t.Error("it was taken for staying")
	}
}

func TestErrorsAreToldFromWordsAboutThem(t *testing.T) {
	for appeared, bad := range map[string]bool{
		"error: Name schon vergeben":            true,
		"message: Couldn’t save Error handling": true,
		"text: Title is required":               true,
		"heading: Error handling #4":            false,
		"item: Login failed on Tuesday":         false,
		"message: 5 imported, 0 failed":         false,
		"text: A terror of a cat":               false,
	} {
		if got := ErrorShown(browser.Attempt{Appeared: phrases(appeared)}, map[string]string{"title": "Error handling"}); (got != "") != bad {
			t.Errorf("%q: got %q", appeared, got)
		}
	}
	if ErrorShown(browser.Attempt{Status: 500}, nil) == "" {
		t.Error("HTTP 500 is no trouble")
	}
}
