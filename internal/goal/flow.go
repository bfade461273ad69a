package goal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/record"
)

// pathStep is a step on the way to the goal.
type pathStep struct {
	attempt browser.Attempt
	// value is what it entered, if anything, and n the step of the run that it was part of.
	value *value
	n     int
}

func (r *Run) addToPath(attempt *browser.Attempt, v *value) {
	r.path = append(r.path, pathStep{*attempt, v, len(r.result.Steps)})
}

// forget takes the steps from the nth on out of the path: they were a detour, or did nothing.
func (r *Run) forget(n int) {
	r.path = slices.DeleteFunc(r.path, func(t pathStep) bool { return t.n >= n })
}

// Flow is the way that a successful run took, with its inputs as vars and its
// expected text as the last check. The browser needs Options.Describe.
func (r *Run) Flow() (flow *flowfile.Flow, notes []string, err error) {
	var recorder record.Recorder
	var vars []flowfile.Var
	for i, t := range r.path {
		if v := t.value; v != nil && (v.source == fromInput || (v.source == fromGoal && v.concealed)) {
			vars, notes = withVar(vars, notes, v.name, t.disclose())
		}
		if i == len(r.path)-1 {
			t.attempt.Step.Expect = r.task.Expect
		}
		recorder.Add(t.attempt)
	}
	redact := func(text string) string {
		if slices.ContainsFunc(r.values.list, func(v *value) bool { return v.concealed && v.text != "" && v.text == text }) {
			return mask
		}
		return r.values.scrub(r.Browser.Redact(text))
	}
	// An input that was never entered may still name what was clicked.
	for _, v := range r.values.list {
		if more, _ := withVar(vars, nil, v.name, v.text); v.source == fromInput && !v.concealed && len(more) > len(vars) {
			if _, _, err := recorder.Flow(more, record.Options{Redact: redact}); err == nil {
				vars = more
			}
		}
	}
	flow, more, err := recorder.Flow(vars, record.Options{Redact: redact})
	return flow, append(notes, more...), err
}

// disclose puts the value back into the step, and returns it as the step spells it.
// The recorder is told by redact what is secret, and so names the var after the input.
func (t *pathStep) disclose() string {
	if chosen := t.attempt.Step.Values; len(chosen) > 0 {
		return chosen[len(chosen)-1]
	}
	t.attempt.Step.Text, t.attempt.Concealed = t.value.text, false
	return t.value.text
}

// withVar adds a var, unless its value is blank or another's.
func withVar(vars []flowfile.Var, notes []string, name, text string) ([]flowfile.Var, []string) {
	if flowfile.CheckVarName(name) != nil {
		if name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !fold.InWord(r) }), "_"); flowfile.CheckVarName(name) != nil {
			name = fromInput
		}
	}
	if at := slices.IndexFunc(vars, func(v flowfile.Var) bool { return *v.Default == text }); at >= 0 || strings.TrimSpace(text) == "" {
		if at >= 0 && vars[at].Name != name {
			notes = append(notes, fmt.Sprintf("%s has the same value as %s, which is the var for both", name, vars[at].Name))
		}
		return vars, notes
	}
	for stem, n := name, 2; slices.ContainsFunc(vars, func(v flowfile.Var) bool { return fold.Letters(v.Name) == fold.Letters(name) }); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	return append(slices.Clone(vars), flowfile.Var{Name: name, Default: &text}), notes
}
