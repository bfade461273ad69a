package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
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
