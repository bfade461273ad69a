// Package flowfile is a flow as people read and edit it: its YAML, its vars, and
// the batch steps that they stand for. It does no I/O.
package flowfile

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// The limits of a flow file.
const (
	MaxSteps = 500
	MaxBytes = 2 << 20
)

var format = store.Format{Name: "flow", Version: 2}

// schema is the oldest version that can hold the flow, so that an earlier release still opens what it could run.
func (f *Flow) schema() store.Format {
	if slices.ContainsFunc(f.Steps, func(s Step) bool {
		return s.Flow+s.Into+s.If+s.Unless+s.Opens != "" || s.Optional || s.Check.NoPageError
	}) {
		return format
	}
	return store.Format{Name: format.Name, Version: 1}
}

// Flow is a list of steps, whose strings are templates that may name vars.
type Flow struct {
	Description string
	// Vars are those declared, then those that the steps use without a declaration.
	Vars  []Var
	Steps []Step
}

// Var is a value that each run may set.
type Var struct {
	Name string `json:"name"`
	// Default is nil for a var that a run must be given.
	Default *string `json:"default"`
	// Concealed means that its value is never stored or shown.
	Concealed bool `json:"concealed"`
}

// Step is a batch step, and what a replay needs beside it.
type Step struct {
	// Line is where it starts in its file, or zero.
	Line int `yaml:"-"`
	// In names the flow that it is written in, once another has included it.
	In string `yaml:"-"`
	// Flow names a flow to run in the step's place, and Gives has templates for that flow's vars. Such a step has no Args.
	Flow  string            `yaml:"flow,omitempty"`
	Gives map[string]string `yaml:"vars,omitempty,flow"`
	// Into names the var that gets what an extract step reads.
	Into      string `yaml:"into,omitempty"`
	Condition `yaml:",inline"`
	// Args are the batch step's fields.
	Args map[string][]string `yaml:"-"`
	// Optional means that it is skipped when the page lacks its target, as a sign-in is when there is no need of one.
	Optional bool `yaml:"optional,omitempty"`
	// Opens names what it brings onto the page. A step that takes that away has met it open, and is done again.
	Opens string `yaml:"opens,omitempty"`
	// Tab switches first to the nth tab that the run has been in, counting from 1.
	Tab   int   `yaml:"tab,omitempty"`
	Check Check `yaml:"check,omitempty,flow"`
	// Fingerprint is what healing knows of the target, and ToFingerprint of what a drag ends on. Their texts are templates.
	Fingerprint   *heal.Fingerprint `yaml:"fingerprint,omitempty,flow"`
	ToFingerprint *heal.Fingerprint `yaml:"to_fingerprint,omitempty,flow"`
}

// Check is what must hold after a step. The zero value asks nothing.
type Check struct {
	// URL is the path that the page must have; * stands for any one segment, and :id for one with a digit.
	URL string `yaml:"url,omitempty"`
	// Text must be shown, and not only in a field.
	Text string `yaml:"text,omitempty"`
	// Added must be in a new row or line, and a line that showed Gone must have left the page.
	Added string `yaml:"added,omitempty"`
	Gone  string `yaml:"gone,omitempty"`
	// Closed names a button or a field that must have left the page, with its form or dialog.
	Closed string `yaml:"closed,omitempty"`
	// Changed asks that the step had an effect, and NoError that it brought no error status or message.
	Changed bool `yaml:"changed,omitempty"`
	NoError bool `yaml:"no_error,omitempty"`
	// Despite are the errors that NoError lets pass, such as a banner that is always there.
	Despite []string `yaml:"despite,omitempty"`
	// NoPageError asks that the step set off no uncaught error.
	NoPageError bool `yaml:"no_page_error,omitempty"`
}

// Compares tells whether the check needs the page as it was before the step.
func (c Check) Compares() bool { return c.Added+c.Gone+c.Closed != "" }

// Arg returns a field that is no list, or "".
func (s Step) Arg(key string) string { return strings.Join(s.Args[key], ", ") }

// Kind is the row of the step's kind.
func (s Step) Kind() kind.Kind { return kind.Of(strings.ToLower(strings.TrimSpace(s.Arg("kind")))) }

// String names the step on one line, without the text that it types.
func (s Step) String() string {
	words := []string{s.Kind().Name}
	keys := []string{"name", "css", "intent", "url", "key", "text", "save"}
	if s.Kind().EntersText {
		keys = keys[:4]
	}
	if s.Kind().Prepares {
		keys = append(keys, "values")
	}
	if at := slices.IndexFunc(keys, func(key string) bool { return s.Arg(key) != "" }); at >= 0 {
		words = append(words, snapshot.Quote(snapshot.Shorten(s.Arg(keys[at]), 100)))
	}
	if len(words) == 1 && s.Arg("role") != "" {
		words = append(words, snapshot.Shorten(snapshot.Clean(s.Arg("role")), 40))
	} else if len(words) == 1 && s.Fingerprint != nil {
		words = append(words, s.Fingerprint.String())
	}
	for _, key := range []string{"near", "nth", "as"} {
		if value := s.Arg(key); value != "" {
			words = append(words, key, snapshot.Quote(snapshot.Shorten(value, 40)))
		}
	}
	if s.Into != "" {
		words = append(words, "into", s.Into)
	}
	if s.In != "" {
		words = append(words, "in flow", snapshot.Clean(s.In))
	}
	return strings.Join(words, " ")
}

// field is a key that a step may have.
type field struct {
	name             string
	text, list, flag bool
}

// sessionFields mean nothing once the session that gave them has ended.
var sessionFields = []string{"ref", "within", "cursor", "tab_id", "snapshot_id"}

// stepTool decodes one step as browser_batch does.
var stepTool = sync.OnceValue(func() tools.Tool {
	return tools.Define(tools.Tool{Params: tools.StepParams()}, func(_ context.Context, _ tools.Env, step browser.Step) (*browser.Step, error) { return &step, nil })
})

// stepFields are in the order in which a file shows them.
var stepFields = sync.OnceValue(func() (fields []field) {
	for f := range reflect.TypeFor[browser.Step]().Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "-" && !slices.Contains(sessionFields, name) {
			fields = append(fields, field{name, f.Type.Kind() == reflect.String, f.Type.Kind() == reflect.Slice, f.Type == reflect.TypeFor[bool]() || f.Type == reflect.TypeFor[*bool]()})
		}
	}
	return fields
})

// StepOf is a batch step as a flow holds it, each of its strings made a template by toTemplate.
func StepOf(step browser.Step, toTemplate func(key, text string) string) Step {
	data, _ := json.Marshal(step)
	given, _ := ordered.Parse(string(data))
	s := Step{Args: map[string][]string{}}
	for _, f := range given.(ordered.Object) {
		items, isList := f.Value.([]any)
		if !isList {
			items = []any{f.Value}
		}
		for _, item := range items {
			text, isText := item.(string)
			if isText && f.Name != "kind" {
				text = toTemplate(f.Name, text)
			} else {
				text = fmt.Sprint(item)
			}
			s.Args[f.Name] = append(s.Args[f.Name], text)
		}
	}
	if row := s.Kind(); row.EntersText && row.Fills && step.Text == "" && step.Secret == "" {
		s.Args["text"] = []string{""}
	}
	return s
}

// Vars lists the vars in the given fields; with none given, in the whole step.
func (s Step) Vars(keys ...string) (names []string) {
	var templates []string
	for _, f := range stepFields() {
		if len(keys) == 0 || slices.Contains(keys, f.name) {
			templates = append(templates, s.Args[f.name]...)
		}
	}
	if len(keys) == 0 {
		templates = append(templates, s.Check.URL, s.Check.Text, s.Check.Added, s.Check.Gone, s.Check.Closed)
		templates = slices.Concat(templates, s.Fingerprint.Texts(), s.ToFingerprint.Texts(), []string{s.If, s.Unless, s.Opens})
		for _, name := range slices.Sorted(maps.Keys(s.Gives)) {
			templates = append(templates, s.Gives[name])
		}
	}
	return VarsIn(templates...)
}
