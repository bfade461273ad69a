package record

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func done(step browser.Step, target *browser.Element) browser.Attempt {
	return browser.Attempt{Step: step, Target: target, EndTabID: "t7", Receipt: &receipts.Receipt{Kind: step.Kind, TabID: "t7", Outcome: receipts.Completed, Effect: receipts.None}}
}

func opened(url string) browser.Attempt { return done(browser.Step{Kind: "navigate", URL: url}, nil) }

func TestWhatARecordingWrites(t *testing.T) {
	home := opened("https://a.test/")
	secret := done(browser.Step{Kind: "type", Ref: "e4"}, &browser.Element{Role: "textbox", Name: "Your PIN"})
	secret.Concealed = true
	failed := done(browser.Step{Kind: "click", Name: "Save", Expect: "Done"}, &browser.Element{Role: "button", Name: "Save"})
	failed.Receipt.ErrorCode = "expectation_failed"
	elsewhere := done(browser.Step{Kind: "reload"}, nil)
	elsewhere.Receipt.TabID = "t2"
	for name, c := range map[string]struct {
		attempts       []browser.Attempt
		vars           string
		want, unwanted string
	}{
		"secret query values": {[]browser.Attempt{opened("https://a.test/x?q=mug&api_key=k1#access_token=t0k")}, "",
			"?q=mug&api_key=${api_key}#access_token=${access_token}|api_key: {concealed: true}|secret set", "k1|t0k"},
		"a secret query value as a var": {[]browser.Attempt{opened("https://a.test/?token=abc123")}, "t=abc123", "token=${t}|t: {concealed: true}", "abc123"},
		"a secret link as a var":        {[]browser.Attempt{opened("https://a.test/?token=abc123")}, "link=https://a.test/?token=abc123", "url: ${link}|link: {concealed: true}", "abc123"},
		"a secret field":                {[]browser.Attempt{home, secret}, "", "text: ${your_pin}", "e4|t7"},
		"its value as a var":            {[]browser.Attempt{home, secret}, "pw=hunter22", "text: ${pw}|pw: {concealed: true}", "hunter22|your_pin"},
		"a short one as a var":          {[]browser.Attempt{home, secret}, "x=9173", "the value of x is in none", "9173"},
		"a secret that was typed openly too": {[]browser.Attempt{home, done(browser.Step{Kind: "type", Name: "Hint", Text: "it is hunter22"}, nil)}, "",
			"text: ${text}", "hunter22"},
		"a value that is the label too": {[]browser.Attempt{home, done(browser.Step{Kind: "type", Name: "Title", Text: "Title"}, &browser.Element{Role: "textbox", Name: "Title"})}, "t=Title",
			"name: Title|text: ${t}", "name: ${t}"},
		"a row's button": {[]browser.Attempt{home, done(browser.Step{Kind: "click", Ref: "e9"}, &browser.Element{Role: "button", Name: "Ship", Key: []string{"Order 17"}})}, "n=17",
			"near: Order ${n}", "Order 17"},
		"a var in the heading over all rows": {[]browser.Attempt{opened("https://a.test/acme"), done(browser.Step{Kind: "click", Ref: "e9"}, &browser.Element{Role: "button", Name: "Ship", Key: []string{"Bob"}, Section: "Orders of acme"})}, "firm=acme",
			"key: [Bob]", "of ${firm}"},
		"a value that a page shows before it is used": {[]browser.Attempt{home, done(browser.Step{Kind: "click", Ref: "e9"}, &browser.Element{Role: "button", Name: "New", Near: []string{"bug or wish"}}),
			done(browser.Step{Kind: "select", Name: "Label", Values: []string{"bug"}}, nil)}, "label=bug", "['${label}']", "${label} or"},
		"a var that the fingerprint lacks": {[]browser.Attempt{home, done(browser.Step{Kind: "click", Name: "Ship", Near: "Bob"}, &browser.Element{Role: "button", Name: "Ship"})}, "who=Bob",
			"near: ${who}", "fingerprint"},
		"a value that a list shows before it is searched": {[]browser.Attempt{home, done(browser.Step{Kind: "type", Name: "Find", Text: "Bob"}, &browser.Element{Role: "searchbox", Name: "Find"}),
			done(browser.Step{Kind: "click", Name: "Go"}, &browser.Element{Role: "button", Name: "Go", Near: []string{"Ann", "Bob"}})}, "q=Bob", "near: [Ann]", "Ann, "},
		"a point on a button": {[]browser.Attempt{home, done(browser.Step{Kind: "click", X: new(411.0), Y: new(3.0)}, &browser.Element{Role: "button", Name: "Go"})}, "", "name: Go", "411"},
		"a point on a canvas": {[]browser.Attempt{home, done(browser.Step{Kind: "click", X: new(4.0), Y: new(3.0)}, &browser.Element{Role: "text"})}, "", "rests on a point", "steps:"},
		"a step that failed":  {[]browser.Attempt{home, failed}, "", `left out click "Save"`, "kind: click"},
		"an earlier tab":      {[]browser.Attempt{home, elsewhere}, "", "a tab from before", "steps:"},
		"one value twice":     {[]browser.Attempt{home}, "a=same b=same", "cannot be told apart", "steps:"},
	} {
		var r Recorder
		for _, attempt := range c.attempts {
			r.Add(attempt)
		}
		var vars []flowfile.Var
		for pair := range strings.FieldsSeq(c.vars) {
			name, value, _ := strings.Cut(pair, "=")
			vars = append(vars, flowfile.Var{Name: name, Default: &value})
		}
		f, notes, err := r.Flow(vars, Options{Redact: strings.NewReplacer("hunter22", "•••").Replace})
		got := strings.Join(notes, "\n")
		if err != nil {
			got += err.Error()
		} else {
			got += flowfile.Encode(f)
		}
		for want := range strings.SplitSeq(c.want, "|") {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %q is missing from:\n%s", name, want, got)
			}
		}
		for unwanted := range strings.SplitSeq(c.unwanted, "|") {
			if strings.Contains(got, unwanted) {
				t.Errorf("%s: %q must not be in:\n%s", name, unwanted, got)
			}
		}
	}
}
