package browser

import (
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// shownSteps is how many of the latest steps a watcher sees.
const shownSteps = 50

// showStep lists a step for watchers, and returns the way to say how it ended.
func (a *attempt) showStep() (ended func(errorCode string)) {
	if a.options.Watch == nil {
		return func(string) {}
	}
	shown := live.Step{Number: 1, Text: a.stepInWords()}
	a.mu.Lock()
	defer a.mu.Unlock()
	if n := len(a.steps); n > 0 {
		shown.Number = a.steps[n-1].Number + 1
	}
	a.steps = append(a.steps[max(0, len(a.steps)+1-shownSteps):], shown)
	return func(errorCode string) {
		// A target that a function picks is known only now.
		if shown.Ended, shown.Error = true, errorCode; a.step.Pick != nil {
			shown.Text = a.stepInWords()
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		if i := shown.Number - a.steps[0].Number; i >= 0 {
			a.steps[i] = shown
		}
	}
}

// stepInWords leaves out what the step enters, which may be a password.
func (a *attempt) stepInWords() string {
	s, words := a.step, []string{a.step.Kind}
	if name := a.shownName(s.Ref); name != "" {
		words = append(words, a.quote(name))
	} else if s.hasTarget() {
		words = append(words, a.label(s))
	}
	if s.URL != "" {
		words = append(words, snapshot.Shorten(a.safeURL(s.URL), 100))
	}
	if utf8.RuneCountInString(s.Key) > 1 {
		words = append(words, snapshot.Shorten(a.safe(s.Key), 40))
	}
	if s.Text != "" && !s.kind().EntersText {
		words = append(words, a.quote(s.Text))
	}
	return strings.Join(words, " ")
}

// shownName is that of a ref's element in the last view, if it was there.
func (c *call) shownName(ref string) string {
	if c.tab == nil || ref == "" {
		return ""
	}
	for _, line := range c.tab.shown.lines {
		for _, span := range line.Spans {
			if span.Control != nil && span.Control.Key == c.tab.refs.byRef[ref] {
				return span.Control.Name
			}
		}
	}
	return ""
}
