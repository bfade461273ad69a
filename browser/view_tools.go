package browser

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// inputSchema is the part of a JSON Schema that a view shows.
type inputSchema struct {
	Type, Description any
	Enum              []json.RawMessage
	Items             *inputSchema
	Properties        map[string]inputSchema
	Required          []string
}

// String writes it as TypeScript would, with each description in brackets.
func (s inputSchema) String() (text string) {
	var parts []string
	switch {
	case s.Enum != nil:
		for _, value := range s.Enum {
			parts = append(parts, string(value))
		}
		text = strings.Join(parts, "|")
	case s.Items != nil:
		text = s.Items.String() + "[]"
	case s.Properties != nil || s.Type == "object":
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			parts = append(parts, name+strings.Repeat("?", oneIf(!slices.Contains(s.Required, name)))+": "+s.Properties[name].String())
		}
		text = "{" + strings.Join(parts, ", ") + "}"
	case s.Type == nil:
		text = "any"
	default:
		text = fmt.Sprint(s.Type)
	}
	if description, _ := s.Description.(string); description != "" {
		text += " (" + description + ")"
	}
	return text
}

// toolInput says what a tool takes.
func (b *Browser) toolInput(tool chrome.PageTool) string {
	schema := inputSchema{Type: "object"}
	_ = json.Unmarshal(tool.Schema, &schema) // what does not fit is left out
	return fold.Spaces(b.safe(schema.String()))
}

func (b *Browser) quoteTool(tool chrome.PageTool) string {
	return snapshot.Quote(snapshot.Shorten(b.toolInput(tool), toolAnswerChars))
}

// toolNotes are the lines of a view that list the page's tools.
func (c *call) toolNotes() (notes []snapshot.Line) {
	var others []string
	for i, tool := range c.tab.PageTools() {
		if i < describedTools {
			notes = append(notes, snapshot.Note(fmt.Sprintf("tool for a call step: %s %s %s", snapshot.Shorten(fold.Spaces(c.safe(tool.Name)), 128),
				snapshot.Shorten(c.toolInput(tool), toolChars), snapshot.Quote(snapshot.Shorten(c.safe(tool.Description), toolChars)))))
		} else {
			others = append(others, tool.Name)
		}
	}
	if others != nil {
		notes = append(notes, snapshot.Note("more tools: "+snapshot.Shorten(fold.Spaces(c.safe(strings.Join(others, ", "))), toolAnswerChars)))
	}
	return notes
}
