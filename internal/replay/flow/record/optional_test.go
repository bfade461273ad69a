package record

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func TestOnlyWhatASiteMayNotAskAgainIsOptional(t *testing.T) {
	page := []browser.Phrase{{Kind: "text", Text: "Notes"}}
	click := func(name string) browser.Attempt {
		a := done(browser.Step{Kind: "click", Name: name}, &browser.Element{Role: "button", Name: name})
		a.Receipt.Effect, a.Before, a.After = receipts.Changed, page, page
		return a
	}
	inBox := func(name string) browser.Attempt {
		a := click(name)
		a.Target.Attributes = map[string]string{"layer": "dialog"}
		a.Before = append([]browser.Phrase{{Kind: "control", Text: name, Floating: true}}, page...)
		return a
	}
	staying := func(a browser.Attempt) browser.Attempt { a.After = a.Before; return a }
	writing := func(a browser.Attempt) browser.Attempt { a.Wrote = true; return a }
	typed := func(name string, secret bool) browser.Attempt {
		a := done(browser.Step{Kind: "type", Name: name, Text: "x"}, &browser.Element{Role: "textbox", Name: name})
		a.Concealed = secret
		return a
	}
	user, password, task := typed("User", false), typed("Password", true), writing(click("Save"))
	for name, c := range map[string]struct {
		attempts []browser.Attempt
		// want has a mark for each step: ? if it is optional.
		want string
	}{
		"a welcome":                    {[]browser.Attempt{inBox("Let us begin"), task}, "?."},
		"a tour":                       {[]browser.Attempt{staying(inBox("Next")), writing(inBox("Finish")), task}, "??."},
		"consent":                      {[]browser.Attempt{writing(inBox("Accept all")), task}, "?."},
		"a tip on the way":             {[]browser.Attempt{click("Edit"), writing(inBox("Got it")), task}, ".?."},
		"a message that is closed":     {[]browser.Attempt{task, inBox("×")}, ".?"},
		"a confirmation":               {[]browser.Attempt{click("Delete"), inBox("OK"), task}, "..."},
		"a dialog that is the task":    {[]browser.Attempt{inBox("Accept")}, "."},
		"one that writes":              {[]browser.Attempt{writing(inBox("Approve")), task}, ".."},
		"closing a ticket":             {[]browser.Attempt{click("Ticket"), writing(inBox("Close")), task}, "..."},
		"a sign-in":                    {[]browser.Attempt{user, password, writing(click("Log in")), task}, "???."},
		"one with a code":              {[]browser.Attempt{user, password, writing(click("Sign in")), typed("Code", true), writing(click("Verify")), task}, "?????."},
		"one after a banner":           {[]browser.Attempt{inBox("Got it"), click("Sign in"), user, password, writing(click("Sign in")), task}, "?????."},
		"a form that sets a password":  {[]browser.Attempt{user, password, writing(click("Create user")), task}, "...."},
		"a password asked in the task": {[]browser.Attempt{typed("Amount", false), task, password, writing(click("Sign in")), task}, "....."},
	} {
		f, _, err := build(append([]browser.Attempt{opened("https://a.test/")}, c.attempts...), nil, Options{Redact: strings.Clone})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := ""
		for _, step := range f.Steps[1:] {
			got += map[bool]string{true: "?", false: "."}[step.Optional]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
