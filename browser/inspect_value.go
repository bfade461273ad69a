package browser

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// valueChars is the room that the strings in a value share, beyond stringChars each.
const valueChars, stringChars = 8000, 300

// ValueRequest asks for the value of a JavaScript expression in a tab's main frame.
type ValueRequest struct {
	TabID      string `json:"tab_id,omitempty"`
	Expression string `json:"query"`
}

// Value is an expression's value, redacted.
type Value struct {
	TabID string `json:"tab_id"`
	// JSON has a string in brackets for what it cannot hold, such as "[undefined]" or "[element div#app]".
	JSON json.RawMessage `json:"value"`
	// Truncated means that parts of it are cut, or only counted.
	Truncated bool `json:"truncated"`
	Untrusted bool `json:"untrusted"`
}

// sideEffectFree pairs each harmless call that V8 takes for a side effect with what to write in its place.
var sideEffectFree = [][2]string{
	{"getElementById", "querySelector('#id')"},
	{"getItem", "localStorage['key']"},
	{"getPropertyValue", "getComputedStyle(e).color, or kind styles"},
	{"...localStorage", "kind storage"},
	{".matches(", "[...document.querySelectorAll(css)].includes(e)"},
	{".closest(", "e.parentElement, or querySelector with :has()"},
	{"Object.fromEntries", "the list of pairs itself"},
	{"structuredClone", "the value itself"},
	{"console.", "the value itself"},
	{"new URL", "location.search or location.pathname"},
	{"matchMedia", "innerWidth, or kind styles"},
	{"fetch", "a step that makes the page ask, and then kind requests with body"},
}

// Value evaluates an expression that only reads: one that might change or send anything is stopped. It needs Options.Diagnostics,
// a Chrome that is not a person's own, and a page from loopback or Options.Serve in a cookie jar that holds no login or secret.
func (b *Browser) Value(ctx context.Context, request ValueRequest) (*Value, error) {
	expression := strings.TrimRight(request.Expression, "; \t\r\n")
	if expression == "" {
		return nil, fail(code.InvalidParams, "value needs a JavaScript expression in query, such as store.getState().cart")
	}
	return inspectPage(ctx, b, ListRequest{TabID: request.TabID, Query: expression}, func(ctx context.Context, c *call, hide *censor) (*Value, error) {
		if err := c.developersPage(); err != nil {
			return nil, err
		}
		raw, err := c.tab.Evaluate(ctx, expression, c.developersPage)
		if err != nil {
			return nil, explainEvaluation(err, expression)
		}
		if raw.Thrown != nil {
			return nil, fail(code.InvalidParams, "the expression threw %s; it sees the page's globals and elements, but no module's variables", snapshot.Quote(snapshot.Shorten(hide.text(*raw.Thrown), stringChars)))
		}
		found, room := &Value{TabID: c.tab.id, Truncated: raw.Cut, Untrusted: true}, valueChars
		list, ok := extract.RedactJSON("["+raw.JSON+"]", func(text string) string {
			text = hide.text(text)
			short := snapshot.Shorten(text, max(room, stringChars))
			found.Truncated, room = found.Truncated || short != text, room-len(short)
			return short
		}, policy.LooksSecret)
		if !ok {
			return nil, fail(code.NotActionable, "the page has changed the built-ins that word a value; read a string or a number")
		}
		found.JSON = json.RawMessage(plainJSON(list[1 : len(list)-1]))
		return found, nil
	})
}

func explainEvaluation(err error, expression string) error {
	if syntax, ok := errors.AsType[chrome.NotExpression](err); ok {
		return fail(code.InvalidParams, "query must be one expression, with no await (%s); put statements in (() => {…; return x})()", snapshot.Shorten(syntax.Error(), 100))
	}
	switch {
	case errors.Is(err, chrome.ErrEvaluationTime):
		return fail(code.Timeout, "the expression was stopped after %v; read less, or use a wait step to wait", chrome.EvaluationLimit)
	case errors.Is(err, chrome.ErrOwnPause):
		return fail(code.NotActionable, "%v; take that out, or ask again", err)
	case !errors.Is(err, chrome.ErrSideEffect):
		return err
	}
	advice := "to act, use a step such as click or navigate; to read, use fields and querySelector in place of a function that caches, logs or waits"
	for _, row := range sideEffectFree {
		if strings.Contains(expression, row[0]) {
			advice = "in place of " + strings.Trim(row[0], ".(") + ", use " + row[1]
			break
		}
	}
	return fail(code.NotPermitted, "the expression was stopped, since Chrome cannot tell that it only reads; %s", advice)
}
