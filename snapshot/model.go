// Package snapshot is the model of a page as an agent reads it: lines of words
// and controls. It renders them within a budget, searches them and compares
// them. It does no I/O.
package snapshot

import (
	"slices"
	"strconv"
	"strings"
)

// Line is a paragraph, heading, list item or table row.
type Line struct {
	// Prefix marks the kind of line, as in Markdown: "## ", "- " or an indent.
	Prefix string
	Spans  []Span
	// Group is shared by the lines of one row or card. Zero is none.
	Group int64
	// Area is the key of the navigation bar, header or footer that holds the line. Zero is none.
	Area int64
	// Note marks a remark about the page. The page's own text cannot pass for one.
	Note bool
}

// Span is a run of text, or a control when Control is set.
type Span struct {
	Text    string
	Control *Control
}

// Control is something that a step can act on.
type Control struct {
	// Key identifies the element for as long as it means the same.
	Key int64
	// Ref names it in a step. It is set in the Lines of a Rendering.
	Ref    string
	Role   string
	Name   string
	Value  string
	States []string
	// Options are the first choices of a native list; MoreOptions counts the rest.
	Options     []string
	MoreOptions int
}

func (c Control) withRef(ref string) *Control {
	c.Ref, c.States, c.Options = ref, slices.Clone(c.States), slices.Clone(c.Options)
	return &c
}

// Note returns a line that remarks on the page.
func Note(text string) Line {
	return Line{Note: true, Spans: []Span{{Text: text}}}
}

// Text is the whole line as Render writes it, with each control under its Ref.
func (l Line) Text() string {
	return Render([]Line{l}, Position{}, 1<<30, func(c *Control) string { return c.Ref }).Text
}

// words is what a reader would search the line for.
func (l Line) words() string {
	var b strings.Builder
	for _, span := range l.Spans {
		b.WriteString(span.words())
	}
	return b.String()
}

func (s Span) words() string {
	if c := s.Control; c != nil {
		return " " + strings.Join(slices.Concat([]string{c.Name, c.Value}, c.Options), " ") + " "
	}
	return s.Text
}

// identity is equal for two lines exactly when they render alike.
func (l Line) identity() string {
	return Render([]Line{l}, Position{}, 1<<30, func(c *Control) string { return strconv.FormatInt(c.Key, 10) }).Text
}

func (l Line) controls() []*Control {
	var controls []*Control
	for _, span := range l.Spans {
		if span.Control != nil {
			controls = append(controls, span.Control)
		}
	}
	return controls
}
