package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

func init() { handlers["call"] = handler{check: checkCall, run: (*attempt).callTool} }

const (
	// A view describes describedTools of a page's tools, in up to toolChars each, and names the rest.
	describedTools, toolChars = 12, 400
	toolAnswerChars           = 4000
)

func checkCall(s Step) error {
	var fields map[string]any
	switch {
	case s.Name == "":
		return fail(code.InvalidParams, "call needs the name of a tool that the page's view lists")
	case s.Text != "" && (json.Unmarshal([]byte(s.Text), &fields) != nil || fields == nil):
		return fail(code.InvalidParams, `text must be the tool's input as a JSON object; in a line, quote it, as in call search '{"words":"tea"}'`)
	}
	return nil
}

func (a *attempt) callTool(ctx context.Context) error {
	tool, err := a.awaitTool(ctx)
	if err != nil {
		return err
	}
	_, err = a.send(ctx, sending{limit: a.step.timeout(navigationTimeout)}, func(ctx context.Context) error {
		output, err := a.tab.CallTool(ctx, tool, cmp.Or(a.step.Text, "{}"))
		answer, failed := toolAnswer(output)
		if why, ok := errors.AsType[chrome.ToolFailure](err); ok {
			answer, failed = string(why), true
		}
		answer = snapshot.Quote(snapshot.Shorten(a.usable(answer), toolAnswerChars))
		switch {
		case failed:
			return fail(code.ValueRejected, "the tool failed, and said %s; it takes %s", answer, a.quoteTool(tool))
		case errors.Is(err, context.DeadlineExceeded):
			return fail(code.Timeout, "the tool did not answer in time, and was cancelled; look at the page before calling it again")
		case err != nil:
		case len(output) > 0:
			a.note("tool", "it answered %s", answer)
		case tool.OnlyFills():
			a.note("tool", "it has filled in a form, which a click on its button sends")
		default:
			a.note("tool", "it gave no answer")
		}
		return err
	})
	return err
}

// awaitTool waits for the page to offer the step's tool.
func (a *attempt) awaitTool(ctx context.Context) (tool chrome.PageTool, err error) {
	var names []string
	found, err := a.until(ctx, func(context.Context) (bool, error) {
		names = nil
		for _, tool = range a.tab.PageTools() {
			if names = append(names, tool.Name); tool.Name == a.step.Name {
				return true, nil
			}
		}
		return false, nil
	})
	switch {
	case found || err != nil:
		return tool, err
	case names == nil:
		return tool, fail(code.NotFound, "the page offers no WebMCP tool, or this server lacks --dev or --tools debug; use the page's controls")
	}
	return tool, fail(code.NotFound, "the page has no tool %s; it has %s", a.quote(a.step.Name), snapshot.Quote(snapshot.Shorten(a.safe(strings.Join(names, ", ")), toolChars)))
}

// toolAnswer is the text of an answer: a string, an MCP result of text alone, or else its JSON.
func toolAnswer(output []byte) (text string, failed bool) {
	if json.Unmarshal(output, &text) == nil {
		return text, false
	}
	var result struct {
		Content           []struct{ Type, Text string }
		StructuredContent any
		IsError           bool
	}
	whole := json.Unmarshal(output, &result) == nil && len(result.Content) > 0 && result.StructuredContent == nil
	for _, part := range result.Content {
		text, whole = text+part.Text+"\n", whole && part.Type == "text"
	}
	if !whole {
		text = string(output)
	}
	return strings.TrimSpace(text), result.IsError
}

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
			parts = append(parts, name+strings.Repeat("?", flag(!slices.Contains(s.Required, name)))+": "+s.Properties[name].String())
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
