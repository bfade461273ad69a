// Package heal finds a recorded element again on a page that may have changed.
// It takes only a clear winner whose meaning does not go against the record.
package heal

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Fingerprint is the stored form of a browser.Element, which says what each part means.
// Flows, intents and the rescue command all use it. Every part is optional.
type Fingerprint struct {
	// For, in a flow, is the selector or the label that found the element, and that is tried first.
	For string `yaml:"for,omitempty" json:"-"`
	// Inside, in a flow, means that the step's x, y and path are measured from the element, and not on the screen.
	Inside bool `yaml:"inside,omitempty" json:"-"`

	Role  string `yaml:"role,omitempty" json:"role,omitempty"`
	Name  string `yaml:"name,omitempty" json:"name,omitempty"`
	Label string `yaml:"label,omitempty" json:"label,omitempty"`
	// Key must be by the target, whatever else has changed. Near only adds to the evidence.
	Key        Texts             `yaml:"key,omitempty,flow" json:"key,omitempty"`
	Near       Texts             `yaml:"near,omitempty,flow" json:"near,omitempty"`
	InRow      bool              `yaml:"in_row,omitempty" json:"in_row,omitempty"`
	Slots      Texts             `yaml:"slots,omitempty,flow" json:"slots,omitempty"`
	Section    string            `yaml:"section,omitempty" json:"section,omitempty"`
	Peers      Texts             `yaml:"peers,omitempty,flow" json:"peers,omitempty"`
	Namesakes  int               `yaml:"namesakes,omitempty" json:"namesakes,omitempty"`
	Attributes map[string]string `yaml:"attributes,omitempty,flow" json:"attributes,omitempty"`
	Page       string            `yaml:"page,omitempty" json:"page,omitempty"`
	Frame      string            `yaml:"frame,omitempty" json:"frame,omitempty"`
	Path       string            `yaml:"path,omitempty" json:"path,omitempty"`
	// Position is x and y.
	Position []int `yaml:"position,omitempty,flow" json:"position,omitempty"`

	// filled holds, for each text that Fill has changed, the values that went into it.
	filled map[string][]string
}

// Texts is a list that YAML may also give as one text.
type Texts []string

// UnmarshalYAML reads a list, or one text.
func (t *Texts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = Texts{node.Value}
		return nil
	}
	return node.Decode((*[]string)(t))
}

// nearBudget is how many bytes of nearby text are worth keeping beside the key.
const nearBudget = 240

// Of returns the fingerprint of an element that an Attempt has described.
func Of(e browser.Element) Fingerprint {
	f := Fingerprint{
		Role: e.Role, Name: e.Name, Label: e.Label, Key: slices.Clone(e.Key), InRow: e.InRow, Section: e.Section,
		Peers: slices.Clone(e.Peers), Namesakes: e.Namesakes, Page: e.Page, Frame: e.Frame, Path: e.Path, Position: []int{e.X, e.Y},
	}
	if len(e.Attributes) > 0 {
		f.Attributes = maps.Clone(e.Attributes)
	}
	// All that is nearer than the key stays, since its place in the list is evidence too.
	needed, size := 0, 0
	for _, key := range e.Key {
		needed = max(needed, slices.Index(e.Near, key)+1)
	}
	for i, text := range e.Near {
		if size += len(text); i >= needed && !e.InRow && i > 0 && (size > nearBudget || i >= 5) {
			break
		}
		f.Near = append(f.Near, text)
	}
	if e.InRow && len(f.Near) > 0 {
		f.Slots = slices.Clone(e.Slots)
	}
	return f
}

// IsZero tells whether nothing is there to find a target by.
func (f Fingerprint) IsZero() bool {
	return f.Role+f.Name+f.Label+f.Section+f.Path == "" && len(f.Key)+len(f.Near)+len(f.Attributes) == 0
}

// Map returns a copy in which change has rewritten each text that a var may stand in.
func (f Fingerprint) Map(change func(string) string) Fingerprint {
	f.Key, f.Near, f.Attributes = slices.Clone(f.Key), slices.Clone(f.Near), maps.Clone(f.Attributes)
	texts := []*string{&f.Name, &f.Label, &f.Section}
	for _, list := range []Texts{f.Key, f.Near} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		if *text != "" {
			*text = change(*text)
		}
	}
	for _, name := range []string{"href", "action", "panel"} {
		if value, ok := f.Attributes[name]; ok {
			f.Attributes[name] = change(value)
		}
	}
	return f
}

// Texts lists the texts that Map rewrites. A nil fingerprint has none.
func (f *Fingerprint) Texts() (texts []string) {
	if f != nil {
		f.Map(func(text string) string { texts = append(texts, text); return text })
	}
	return texts
}

// Fill is Map for putting in the values of vars; expand also returns the values
// that it used. Text that holds one then decides which element is meant, and
// what was recorded of the old element's place no longer counts.
func (f Fingerprint) Fill(expand func(text string) (filled string, values []string)) Fingerprint {
	filled := map[string][]string{}
	f = f.Map(func(text string) string {
		text, values := expand(text)
		if len(values) > 0 {
			filled[text] = values
		}
		return text
	})
	f.filled = filled
	return f
}

// String names the target in a message.
func (f Fingerprint) String() string {
	var words []string
	if f.Role != "" {
		words = append(words, snapshot.Escape(f.Role))
	}
	if name := cmp.Or(f.Name, f.Label); name != "" {
		words = append(words, quote(name))
	}
	if len(words) == 0 {
		words = []string{"the element"}
	}
	if key := f.narrowed().Key; len(key) > 0 {
		words = append(words, "by "+quote(strings.Join(key, ", ")))
	} else if f.Name+f.Label == "" && len(f.Near) > 0 {
		words = append(words, "near "+quote(f.Near[0]))
	}
	return strings.Join(words, " ")
}

func quote(text string) string { return snapshot.Quote(snapshot.Shorten(text, 80)) }

func (f Fingerprint) hasVar(text string) bool { return len(f.filled[text]) > 0 }

// narrowed returns the fingerprint as it is matched. Text that holds a var becomes the key,
// and the position and attributes go, as they would lead back to the row that was recorded.
func (f Fingerprint) narrowed() Fingerprint {
	if f.Namesakes == 0 && (isField(f.Role) || isCheckable(f.Role)) && !slices.ContainsFunc(f.Key, f.hasVar) {
		// The label of the next field does not name a row.
		f.Key = slices.DeleteFunc(slices.Clone(f.Key), func(key string) bool { return slices.Contains(f.Peers, key) })
	}
	var decisive Texts
	for i, text := range slices.Concat(f.Key, Texts{f.Section}, f.Near) {
		// Far from a control that is in no row, a value may stand by chance.
		distant := len(f.Key) == 0 && !f.InRow && i > 2
		if f.hasVar(text) && !distant && !slices.Contains(decisive, text) {
			decisive = append(decisive, text)
		}
	}
	switch {
	case len(decisive) > 0:
		// A section's name still tells two lists apart that both have the row.
		if !f.hasVar(f.Section) && slices.Contains(f.Key, f.Section) {
			decisive = append(decisive, f.Section)
		}
		f.Key = decisive
	case !f.hasVar(f.Name):
		return f
	case f.Namesakes == 0 || f.Role == "link":
		f.Key, f.Near = nil, nil
	}
	f.Path, f.Position, f.Attributes = tagsOf(f.Path), nil, maps.Clone(f.Attributes)
	maps.DeleteFunc(f.Attributes, func(name, value string) bool {
		return !slices.Contains([]string{"type", "class", "panel", "state"}, name) && !f.hasVar(value)
	})
	return f
}

// element is the element that the fingerprint describes.
func (f Fingerprint) element() browser.Element {
	e := browser.Element{
		Role: f.Role, Name: f.Name, Label: f.Label, Near: f.Near, InRow: f.InRow, Section: f.Section, Peers: f.Peers,
		Namesakes: f.Namesakes, Key: f.Key, Attributes: f.Attributes, Page: f.Page, Frame: f.Frame, Path: f.Path,
	}
	if len(f.Position) == 2 {
		e.X, e.Y = f.Position[0], f.Position[1]
	}
	return e
}
