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

// WithTarget returns the step with an element as its target, in place of the one that it has.
// The fingerprint finds it; name, role and near say the same to a reader, and take over once they are edited.
func (s Step) WithTarget(element browser.Element, vars Templater) Step {
	s.Fingerprint = s.fingerprintOf(element, vars)
	s.Fingerprint.Inside = s.hasPoints()
	s = s.Opening(s.Opens)
	s.Args = maps.Clone(s.Args)
	for _, key := range []string{"ref", "css"} {
		delete(s.Args, key)
	}
	for key, value := range targetFields(s.Fingerprint) {
		if delete(s.Args, key); value != "" {
			s.Args[key] = []string{value}
		}
	}
	return s
}

// Opening returns a step that is to bring a later one's target, and so turns its own whichever way does that.
func (s Step) Opening(name string) Step {
	if s.Opens = name; name != "" && s.Fingerprint != nil {
		s.Fingerprint = new(*s.Fingerprint)
		s.Fingerprint.Attributes = maps.Clone(s.Fingerprint.Attributes)
		delete(s.Fingerprint.Attributes, "state")
	}
	return s
}

// WithFallback returns a step that keeps its css, name or role, with a fingerprint for the day that this finds nothing.
func (s Step) WithFallback(element browser.Element, vars Templater) Step {
	s.Fingerprint = s.fingerprintOf(element, vars)
	s.Fingerprint.For, s.Fingerprint.Inside = s.written(), s.hasPoints()
	return s
}

func (s Step) written() string {
	return strings.TrimSpace(cmp.Or(s.Arg("css")+s.Arg("name"), s.Arg("role")) + " " + s.Arg("near"))
}

func (s Step) hasPoints() bool { return s.Args["x"] != nil || s.Args["path"] != nil }

// WithDropTarget is WithTarget for what a drag ends on.
func (s Step) WithDropTarget(element browser.Element, vars Templater) Step {
	s.ToFingerprint = s.fingerprintOf(element, vars)
	s.Args = maps.Clone(s.Args)
	if delete(s.Args, "to"); s.ToFingerprint.Name != "" {
		s.Args["to"] = []string{s.ToFingerprint.Name}
	}
	return s
}

func (s Step) fingerprintOf(element browser.Element, vars Templater) *heal.Fingerprint {
	// The text that a step types must not become a var in its target, as it would for the title "Title".
	vars.Values = maps.Clone(vars.Values)
	for _, name := range s.Vars("text", "values", "files") {
		delete(vars.Values, name)
	}
	// Content repeats a value in any case, while a button that resembles one does so by chance.
	vars.AnyCase = element.Role != "button"
	f := new(heal.Of(element).Map(vars.Text))
	// Text with a var takes the place of the key. A heading over all the namesakes would not tell them apart.
	if len(f.Key) > 0 && !slices.Contains(f.Key, f.Section) && VarsIn(f.Section) != nil {
		f.Section = ""
	}
	// Peers and Page are no templates, so one that holds a var's value would fit this run only.
	f.Peers = slices.DeleteFunc(f.Peers, func(peer string) bool { return vars.Found(peer) != nil })
	if VarsIn(vars.URL(f.Page)) != nil {
		f.Page = ""
	}
	return f
}

// targetFields are the fields by which a step names the fingerprint's element.
func targetFields(f *heal.Fingerprint) map[string]string {
	words := map[string]string{"name": f.Name, "role": "", "near": ""}
	if f.Name != "" && f.Role != "text" {
		words["role"] = f.Role
	}
	if f.Name != "" && len(f.Key) > 0 {
		words["near"] = f.Key[max(0, slices.IndexFunc(f.Key, func(key string) bool { return VarsIn(key) != nil }))]
	}
	return words
}

// usesFingerprint is false once a person has given the step another target.
func (s Step) usesFingerprint() bool {
	f := s.Fingerprint
	if f == nil || f.IsZero() || s.Args["nth"] != nil || (s.hasPoints() && !f.Inside) {
		return false
	} else if f.For != "" || s.Args["css"] != nil {
		return f.For == s.written()
	}
	for key, value := range targetFields(f) {
		if s.Arg(key) != value {
			return false
		}
	}
	return true
}

func fillFingerprint(f *heal.Fingerprint, values map[string]string) *heal.Fingerprint {
	return new(f.Fill(func(template string) (text string, used []string) {
		for _, name := range VarsIn(template) {
			used = append(used, values[name])
		}
		return Fill(template, values), used
	}))
}

func readFingerprint(node *yaml.Node) (*heal.Fingerprint, error) {
	var known []string
	for field := range reflect.TypeFor[heal.Fingerprint]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" {
			known = append(known, name)
		}
	}
	if err := eachKey(node, "a fingerprint", known, func(string, *yaml.Node) error { return nil }); err != nil {
		return nil, err
	}
	f := &heal.Fingerprint{}
	if node.Decode(f) != nil || slices.ContainsFunc(f.Texts(), func(text string) bool { _, err := split(text); return err != nil }) {
		return nil, at(node, "the fingerprint cannot be read; a step that has a name works without one, so it can be deleted")
	}
	return f, nil
}
