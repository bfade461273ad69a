// Package tools is the one table of tools that both doors serve: each tool's
// schema, the lenient decoding of its arguments, its call, and its text for a model.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// Tool is one row of the table.
type Tool struct {
	Name        string
	Description string
	// The hints that MCP hosts decide by whether to ask their user.
	ReadOnly, Destructive, Idempotent, OpenWorld bool

	request reflect.Type
	params  []param
	call    func(ctx context.Context, env Env, request any) (any, error)
}

// Env is what a door gives its tools.
type Env struct {
	Browser *browser.Browser
	// ForModel means that results are shown to a model, so a picture needs no file.
	ForModel bool
}

// define ties a tool to the struct that its arguments fill.
func define[Request, Result any](tool Tool, call func(context.Context, Env, Request) (*Result, error)) Tool {
	tool.request = reflect.TypeFor[Request]()
	tool.call = func(ctx context.Context, env Env, request any) (any, error) {
		result, err := call(ctx, env, request.(Request))
		if result == nil {
			return nil, err
		}
		return result, err
	}
	return tool
}

// Call decodes arguments and runs the tool. After a failure the result holds what is known, or is nil.
func (t Tool) Call(ctx context.Context, env Env, arguments json.RawMessage) (result any, failure *browser.Error) {
	defer func() {
		if p := recover(); p != nil {
			result, failure = nil, &browser.Error{Code: "internal_error", Message: fmt.Sprintf("%s failed inside (%T); look at the page before trying again", t.Name, p)}
		}
	}()
	request, err := t.decode(arguments)
	if err == nil {
		if result, err = t.call(ctx, env, request); err == nil {
			return result, nil
		}
	}
	if !errors.As(err, &failure) {
		failure = &browser.Error{Code: "internal_error", Message: err.Error()}
	}
	return result, failure
}

// Find returns the tool of a name, or an error that offers the nearest.
func Find(table []Tool, name string) (Tool, error) {
	var names []string
	for _, tool := range table {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return Tool{}, fmt.Errorf("there is no tool %.40q; the nearest is %s", name, nearest("browser_"+strings.TrimPrefix(keyword(name), "browser_"), names))
}
