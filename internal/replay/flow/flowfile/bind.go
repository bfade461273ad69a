package flowfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Bound is a step with its vars filled in.
type Bound struct {
	Step  browser.Step
	Check Check
	// Target and To are nil where there is no fingerprint, or the step has been edited since it was taken.
	Target, To *heal.Fingerprint
	// Fallback means that Target is asked only when the step's own target is not found.
	Fallback bool
}

// Sensitive tells whether a var is concealed, or its name says that it is secret.
func (v Var) Sensitive() bool {
	return v.Concealed || policy.LooksSecret(v.Name, "x")
}

// VarNames lists the flow's vars.
func (f *Flow) VarNames() []string {
	names := []string{}
	for _, v := range f.Vars {
		names = append(names, v.Name)
	}
	return names
}

// Var returns the var of a name, whatever its case and separators.
func (f *Flow) Var(name string) (Var, error) {
	if at := slices.IndexFunc(f.Vars, func(v Var) bool { return fold.Letters(v.Name) == fold.Letters(name) }); at >= 0 {
		return f.Vars[at], nil
	} else if len(f.Vars) == 0 {
		return Var{}, fmt.Errorf("the flow has no var %.40q, nor any other", name)
	}
	return Var{}, fmt.Errorf("the flow has no var %.40q; did you mean %s? It has %s", name, spell.Nearest(name, f.VarNames()), strings.Join(f.VarNames(), ", "))
}

// Values completes the given values with the defaults. It refuses a var that is unknown, and one that is missing.
func (f *Flow) Values(given map[string]string) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		v, err := f.Var(name)
		if err != nil {
			return nil, err
		}
		if _, twice := values[v.Name]; twice {
			return nil, fmt.Errorf("the var %s is given twice", v.Name)
		}
		values[v.Name] = given[name]
	}
	var missing []string
	for _, v := range f.Vars {
		if _, ok := values[v.Name]; !ok && v.Default != nil {
			values[v.Name] = *v.Default
		} else if !ok {
			missing = append(missing, v.Name)
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("the flow needs a value for %s", strings.Join(missing, ", "))
	}
	return values, nil
}

// Bind fills in the vars, each escaped as its place needs, and reads the step as browser_batch would.
func (s Step) Bind(values map[string]string) (Bound, error) {
	var failures []error
	fill := func(template string, fit place) string {
		text, err := expand(template, values, fit)
		failures = append(failures, err)
		return text
	}
	args := map[string]any{}
	for _, f := range stepFields() {
		fit := place(inText)
		if f.name == "css" {
			fit = inCSS
		} else if f.name == "url" && s.Kind().Loads {
			fit = inURL
		}
		var texts []string
		for _, template := range s.Args[f.name] {
			texts = append(texts, fill(template, fit))
		}
		switch {
		case texts == nil:
		case f.list:
			args[f.name] = texts
		case strings.TrimSpace(texts[0]) == "" && s.Vars(f.name) != nil && (f.flag || slices.Contains(narrowing, f.name) || (f.name == "text" && s.Kind().Waits)):
			failures = append(failures, fmt.Errorf("%s would be empty; give %s a value", f.name, s.Vars(f.name)[0]))
		case f.flag:
			args[f.name] = plainFlag(texts[0])
		default:
			args[f.name] = texts[0]
		}
	}
	// Markdown would put its own marks into a value.
	if s.Into != "" && args["format"] == nil {
		args["format"] = "text"
	}
	bound := Bound{Check: s.Check}
	bound.Check.URL = fill(s.Check.URL, inURL)
	for _, text := range []*string{&bound.Check.Text, &bound.Check.Added, &bound.Check.Gone, &bound.Check.Closed} {
		*text = strings.TrimSpace(fill(*text, inText))
	}
	if at := slices.IndexFunc(failures, func(err error) bool { return err != nil }); at >= 0 {
		return bound, failures[at]
	}
	if s.usesFingerprint() {
		bound.Target, bound.Fallback = fillFingerprint(s.Fingerprint, values), s.Fingerprint.For != ""
	}
	if s.ToFingerprint != nil && s.ToFingerprint.Name == s.Arg("to") {
		bound.To = fillFingerprint(s.ToFingerprint, values)
	}
	data, _ := json.Marshal(args)
	step, failure := stepTool().Call(context.Background(), tools.Env{}, data)
	if failure != nil {
		return bound, errors.New(failure.Message)
	}
	bound.Step = *step.(*browser.Step)
	return bound, nil
}

// narrowing are the fields that, left empty, would make a step mean more than it says.
var narrowing = []string{"name", "near", "css", "to", "url", "nth", "path", "as", "save"}

// plainFlag reads the words that YAML 1.1 and spreadsheets have for true and false.
func plainFlag(word string) string {
	switch word = strings.ToLower(strings.TrimSpace(word)); word {
	case "yes", "y", "on":
		return "true"
	case "no", "n", "off":
		return "false"
	}
	return word
}
