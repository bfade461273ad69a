package checks

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// across is a click between two pages, written "before => after". A line is "kind: text", or a row's text; one that floats starts with ^.
func across(pages string) browser.Attempt {
	page := func(text string) []browser.Phrase {
		list := []browser.Phrase{}
		for line := range strings.SplitSeq(text, ";") {
			line, floating := strings.CutPrefix(strings.TrimSpace(line), "^")
			if !strings.Contains(line, ": ") {
				line = "item: " + line
			}
			kind, words, _ := strings.Cut(line, ": ")
			list = append(list, browser.Phrase{Kind: kind, Text: words, Floating: floating})
		}
		return list
	}
	before, after, _ := strings.Cut(pages, "=>")
	return browser.Attempt{Before: page(before), After: page(after), Receipt: &receipts.Receipt{Effect: receipts.Changed}}
}

func TestWhatComesAndGoesIsToldFromTalkOfIt(t *testing.T) {
	added, gone, closed := flowfile.Check{Added: "Ann"}, flowfile.Check{Gone: "Ann"}, flowfile.Check{Closed: "Save"}
	saved := flowfile.Check{Added: "Ann", Text: "Saved"}
	for _, c := range []struct {
		want  flowfile.Check
		pages string
		holds bool
	}{
		{added, "Bob => Bob; ANN by Eve", true},
		{added, "Ann => Ann; Ann", true},
		{added, "Bob => Bob; text: Ann (member)", true},
		{added, "Ann => Ann", false},
		{added, "Bob => Bob; Anna", true},
		{added, "Bob => Bob; text: Anna", false},
		{added, "Ann, 2 seconds ago => Ann, 9 seconds ago", false},
		{added, `Ann => Ann; text: "Ann" is spoken for`, false},
		{added, "Bob => Bob; ^Pick another name than Ann", false},
		{saved, "Ann => Ann; text: Saved", true},
		{saved, "Bob => Bob; text: Saved", false},
		{flowfile.Check{Added: "A very long title that is cut"}, "Bob => A very long title th…", true},
		{gone, "Ann; Bob => Bob; Eve", true},
		{gone, "Ann; Ann; Anna => Ann; Anna", true},
		{gone, "Ann; Bob => Bob; text: Ann was deleted", true},
		{gone, "Ann; Bob => Bob; ^Ann; message: Deleted: Ann", true},
		{gone, "^Ann; ^Bob => ^Bob", true},
		{gone, "Ann; Anna => Ann", false},
		{gone, "Ann, 1 second ago => Ann, 2 seconds ago", false},
		{gone, "Ann; ^text: Delete Ann? => Ann", false},
		{gone, "text: Delete Ann? => Ann; Bob", false},
		{closed, "control: Save; ^control: Save => control: Save; Save", true},
		{closed, "control: Save; text: Save soon => control: Save", false},
	} {
		if unmet := Unmet(c.want, across(c.pages)); (unmet == "") != c.holds {
			t.Errorf("%+v: got %q", c, unmet)
		}
	}
	if Unmet(gone, browser.Attempt{}) == "" || AbsentBefore(gone, across("Bob => Eve")) == nil {
		t.Error("a check that could not be made went untold")
	}
}

func TestOnlyAChangeThatWillComeAgainIsRecorded(t *testing.T) {
	step := func(kind, name, key, value string) flowfile.Step {
		return flowfile.Step{Args: map[string][]string{"kind": {kind}, "name": {name}, key: {value}}}
	}
	typed, save := step("type", "Name", "text", "${who}"), step("click", "Save", "role", "button")
	for name, c := range map[string]struct {
		steps []flowfile.Step
		wrote bool
		pages string
		want  string
	}{
		"a new row":             {[]flowfile.Step{typed, save}, true, "Bob; Eve => Ann; Bob", "${who}||"},
		"a row that is a label": {[]flowfile.Step{typed, save}, false, "Bob => Bob; control: Ann", "${who}||"},
		"an edit":               {[]flowfile.Step{typed, save}, true, "Bob; Eve => Ann; Eve", "||"},
		"a search":              {[]flowfile.Step{typed, save}, false, "Ann; Bob => Ann; Ann Lee", "||"},
		"a wizard's page":       {[]flowfile.Step{typed, save}, false, "control: Name; control: Save => control: Save", "||Name"},
		"a page at work":        {[]flowfile.Step{typed, save}, true, "control: Save => control: Saving…", "||"},
		"the last of a list":    {[]flowfile.Step{step("click", "More", "role", "button")}, false, "control: More => Bob", "||"},
		"a row, confirmed":      {[]flowfile.Step{step("click", "Delete", "near", "${who}"), save}, true, "Ann; ^control: Save => Bob", "|${who}|Save"},
		"a choice from a popup": {[]flowfile.Step{step("click", "${who}", "role", "option")}, true, "^Ann; Bob => Bob", "||"},
	} {
		attempt, last := across(c.pages), len(c.steps)-1
		attempt.Wrote = c.wrote
		if got := Derive(c.steps[:last], c.steps[last], attempt, map[string]string{"who": "Ann"}); got.Added+"|"+got.Gone+"|"+got.Closed != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestARefusalIsFoundOnAPageThatCameAgain(t *testing.T) {
	page := strings.Repeat("text: Errors are listed below;", 50)
	attempt := across(page + "=>" + page + "text: That name is already in use")
	attempt.Wrote, attempt.Receipt.Effect, attempt.Appeared = true, receipts.Navigated, attempt.After[:40]
	if got := ErrorShown(attempt, nil); !strings.Contains(got, "already in use") {
		t.Errorf("got %q", got)
	}
}
