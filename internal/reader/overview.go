package reader

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Overview is what a person wants to know of a stored reader.
type Overview struct {
	Name string `json:"name"`
	Path string `json:"path"`
	URL  string `json:"url"`
	// Params has each parameter's default, or null if it must be given.
	Params    ordered.Object   `json:"params"`
	Fields    []string         `json:"fields"`
	Next      string           `json:"next"`
	MaxPages  int              `json:"max_pages"`
	Examples  []ordered.Object `json:"examples"`
	SavedAt   time.Time        `json:"saved_at"`
	RebuiltAt time.Time        `json:"rebuilt_at,omitzero"`
}

// Overview describes the reader of a name.
func (s Store) Overview(name string) (Overview, error) {
	saved, err := s.load(name)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Name: name, URL: saved.URL, Fields: saved.Recipe.Names(), Next: saved.Next, MaxPages: 1,
		Examples: append([]ordered.Object{}, saved.Profile.Examples...), SavedAt: saved.SavedAt, RebuiltAt: saved.RebuiltAt}
	o.Path, _ = s.path(name)
	if saved.Next != "" {
		o.MaxPages = cmp.Or(saved.MaxPages, defaultPages)
	}
	for _, param := range saved.names() {
		field := ordered.Field{Name: param}
		if value, ok := saved.Params[param]; ok {
			field.Value = value
		}
		o.Params = append(o.Params, field)
	}
	return o, nil
}

// Text is all of the overview.
func (o Overview) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "file     %s\nurl      %s\n", o.Path, o.URL)
	for _, param := range o.Params {
		if param.Value == nil {
			fmt.Fprintf(&b, "param    %s (must be given)\n", param.Name)
		} else {
			fmt.Fprintf(&b, "param    %s=%s\n", param.Name, param.Value)
		}
	}
	if o.Next != "" {
		fmt.Fprintf(&b, "next     %s, up to %d pages\n", o.Next, o.MaxPages)
	}
	fmt.Fprintf(&b, "saved    %s\n", o.SavedAt.Format(time.RFC3339))
	if !o.RebuiltAt.IsZero() {
		fmt.Fprintf(&b, "rebuilt  %s\n", o.RebuiltAt.Format(time.RFC3339))
	}
	b.WriteString("examples\n" + (&Result{Fields: o.Fields, Records: o.Examples}).Table())
	return snapshot.Clean(b.String())
}
