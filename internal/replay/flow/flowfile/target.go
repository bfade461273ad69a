package flowfile

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
)

// Fingerprint is a heal.Fingerprint whose texts are templates.
type Fingerprint struct {
	// For is the selector or the label that found the element, where that is tried first.
	For string `yaml:"for,omitempty"`
	// Inside means that the step's x, y and path are measured from the element, and not on the screen.
	Inside           bool `yaml:"inside,omitempty"`
	heal.Fingerprint `yaml:",inline"`
}

// Aimed returns the step with an element as its target, in place of the one that it has.
// The fingerprint finds it; name, role and near say the same to a reader, and take over once they are edited.
func (s Step) Aimed(element browser.Element, vars Abstractor) Step {
	s.Fingerprint = s.fingerprintOf(element, vars)
	s.Fingerprint.Inside = s.hasPoints()
	s.Args = maps.Clone(s.Args)
	for _, key := range []string{"ref", "css"} {
		delete(s.Args, key)
	}
	for key, value := range s.Fingerprint.words() {
		if delete(s.Args, key); value != "" {
			s.Args[key] = []string{value}
		}
	}
	return s
}

// Backed returns a step that keeps its css, name or role, with a fingerprint for the day that this finds nothing.
func (s Step) Backed(element browser.Element, vars Abstractor) Step {
	s.Fingerprint = s.fingerprintOf(element, vars)
	s.Fingerprint.For, s.Fingerprint.Inside = s.written(), s.hasPoints()
	return s
}

func (s Step) written() string {
	return strings.TrimSpace(cmp.Or(s.Arg("css")+s.Arg("name"), s.Arg("role")) + " " + s.Arg("near"))
}

func (s Step) hasPoints() bool { return s.Args["x"] != nil || s.Args["path"] != nil }

// AimedTo is Aimed for what a drag ends on.
func (s Step) AimedTo(element browser.Element, vars Abstractor) Step {
	s.ToFingerprint = s.fingerprintOf(element, vars)
	s.Args = maps.Clone(s.Args)
	if delete(s.Args, "to"); s.ToFingerprint.Name != "" {
		s.Args["to"] = []string{s.ToFingerprint.Name}
	}
	return s
}

func (s Step) fingerprintOf(element browser.Element, vars Abstractor) *Fingerprint {
	// What a step enters does not say where: a title may well be "Title".
	vars.Values = maps.Clone(vars.Values)
	for _, name := range s.Vars("text", "values", "files") {
		delete(vars.Values, name)
	}
	// Content repeats a value in any case, while a button that resembles one does so by chance.
	vars.AnyCase = element.Role != "button"
	f := &Fingerprint{Fingerprint: heal.Of(element).Map(vars.Text)}
	// Text with a var decides in place of the key, and a heading over all the namesakes could not.
	if len(f.Key) > 0 && !slices.Contains(f.Key, f.Section) && varsIn(f.Section) != nil {
		f.Section = ""
	}
	// These take no vars, so what holds a value would be true of one run only.
	f.Peers = slices.DeleteFunc(f.Peers, func(peer string) bool { return vars.Found(peer) != nil })
	if varsIn(vars.URL(f.Page)) != nil {
		f.Page = ""
	}
	return f
}

// words are the fields by which a step names the fingerprint's element.
func (f *Fingerprint) words() map[string]string {
	words := map[string]string{"name": f.Name, "role": "", "near": ""}
	if f.Name != "" && f.Role != "text" {
		words["role"] = f.Role
	}
	if f.Name != "" && len(f.Key) > 0 {
		words["near"] = f.Key[max(0, slices.IndexFunc(f.Key, func(key string) bool { return varsIn(key) != nil }))]
	}
	return words
}

// standsFor is false once a person has given the step another target.
func (f *Fingerprint) standsFor(s Step) bool {
	if f == nil || f.IsZero() || s.Args["nth"] != nil || (s.hasPoints() && !f.Inside) {
		return false
	} else if f.For != "" || s.Args["css"] != nil {
		return f.For == s.written()
	}
	for key, value := range f.words() {
		if s.Arg(key) != value {
			return false
		}
	}
	return true
}

// Vars lists the vars in a fingerprint, which may be nil.
func (f *Fingerprint) Vars() []string { return varsIn(f.texts()...) }

func (f *Fingerprint) texts() (texts []string) {
	if f != nil {
		f.Map(func(text string) string { texts = append(texts, text); return text })
	}
	return texts
}

func (f *Fingerprint) filled(values map[string]string) *heal.Fingerprint {
	return new(f.Fill(func(template string) (text string, used []string) {
		for _, name := range varsIn(template) {
			used = append(used, values[name])
		}
		return Fill(template, values), used
	}))
}

func (f *Fingerprint) node() *yaml.Node {
	node := &yaml.Node{}
	_ = node.Encode(f) // it holds only strings and numbers
	node.Style = yaml.FlowStyle
	return node
}

func readFingerprint(node *yaml.Node) (*Fingerprint, error) {
	known := []string{"for", "inside"}
	for field := range reflect.TypeFor[heal.Fingerprint]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" {
			known = append(known, name)
		}
	}
	if err := eachKey(node, "a fingerprint", known, func(string, *yaml.Node) error { return nil }); err != nil {
		return nil, err
	}
	f := &Fingerprint{}
	if node.Decode(f) != nil || slices.ContainsFunc(f.texts(), func(text string) bool { _, err := split(text); return err != nil }) {
		return nil, at(node, "the fingerprint cannot be read; a step that has a name works without one, so it can be deleted")
	}
	return f, nil
}
