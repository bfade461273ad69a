package chrome

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/webmcp"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// maxPageTools is how many tools of one page are kept.
const maxPageTools = 200

// PageTool is one that the main frame offers through WebMCP. It needs Config.Diagnostics.
type PageTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Schema      jsontext.Value `json:"inputSchema"`
	Annotations struct {
		Autosubmit bool `json:"autosubmit"`
	} `json:"annotations"`
	// Form is set if the tool is a form's.
	Form  cdp.BackendNodeID `json:"backendNodeId"`
	Frame cdp.FrameID       `json:"frameId"`
	// ID is empty in a Chrome that knows tools by their names.
	ID string `json:"toolId"`
}

// OnlyFills tells whether the tool fills a form in, and leaves it to be sent by a click.
func (p PageTool) OnlyFills() bool { return p.Form != 0 && !p.Annotations.Autosubmit }

// ToolFailure is why a page's tool failed, in the page's or in Chrome's words.
type ToolFailure string

func (e ToolFailure) Error() string { return string(e) }

type toolsEvent struct {
	Tools []PageTool `json:"tools"`
}

type toolAnswer struct {
	Invocation string                  `json:"invocationId"`
	Status     webmcp.InvocationStatus `json:"status"`
	Output     jsontext.Value          `json:"output"`
	Error      string                  `json:"errorText"`
	Exception  struct {
		Description string `json:"description"`
		Value       any    `json:"value"`
	} `json:"exception"`
}

type toolInvocation struct {
	Frame cdp.FrameID    `json:"frameId"`
	Name  string         `json:"toolName,omitempty"`
	ID    string         `json:"toolId,omitempty"`
	Input jsontext.Value `json:"input"`
}

var invokeTool = cdp.Command[toolInvocation, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

func (t *Tab) toolsAdded(e toolsEvent) {
	t.toolsRemoved(e)
	for _, tool := range e.Tools {
		if t.isMain(tool.Frame) && len(t.doc.tools) < maxPageTools {
			t.doc.tools = append(t.doc.tools, tool)
		}
	}
}

func (t *Tab) toolsRemoved(e toolsEvent) {
	for _, gone := range e.Tools {
		t.doc.tools = slices.DeleteFunc(t.doc.tools, func(tool PageTool) bool { return tool.Name == gone.Name && tool.Frame == gone.Frame })
	}
}

func (t *Tab) toolResponded(e toolAnswer) {
	if t.toolAnswers != nil {
		t.toolAnswers[e.Invocation] = e
	}
}

// PageTools returns the tools that are on offer now.
func (t *Tab) PageTools() []PageTool {
	return locked(t.browser, func() []PageTool { return slices.Clone(t.doc.tools) })
}

// CallTool runs a tool on a JSON object, and returns its answer: none if it only fills a form, or if the page moves on first.
func (t *Tab) CallTool(ctx context.Context, tool PageTool, input string) (jsontext.Value, error) {
	b := t.browser
	ctx, done := t.unblocked(ctx)
	defer done()
	var document int
	b.update(func() { t.toolAnswers, document = map[string]toolAnswer{}, t.doc.number })
	defer b.update(func() { t.toolAnswers = nil })
	params := toolInvocation{Frame: tool.Frame, ID: tool.ID, Input: jsontext.Value(input)}
	if tool.ID == "" {
		params.Name = tool.Name
	}
	call, err := cdp.Call(ctx, t.session, invokeTool, params)
	if err != nil {
		return nil, err
	}
	if tool.OnlyFills() {
		// Its answer waits for the click, but a refusal of the input comes before the page does anything else.
		_ = t.NextFrame(ctx)
	}
	var answer toolAnswer
	err = b.await(ctx, func() (answered bool) {
		answer, answered = t.toolAnswers[call.InvocationID]
		return answered || tool.OnlyFills() || t.doc.number != document
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		cdp.Post(t.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams(call))
	case err == nil && answer.Status != "" && answer.Status != webmcp.InvocationStatusCompleted:
		err = answer.failure()
	}
	return answer.Output, err
}

func (a toolAnswer) failure() ToolFailure {
	thrown, _ := a.Exception.Value.(string)
	message, _, _ := strings.Cut(a.Exception.Description, "\n    at ")
	return ToolFailure(cmp.Or(message, thrown, a.Error, string(a.Status)))
}
