// Package tools is the one table of tools that the doors serve: each tool's
// schema, the lenient decoding of its arguments, and its call.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"reflect"
	"runtime/debug"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
)

// Tool is one row of the table.
type Tool struct {
	Name        string
	Description string
	// The hints that MCP hosts decide by whether to ask their user.
	ReadOnly, Destructive, Idempotent, OpenWorld bool

	// Group is the word for --tools that adds it to an MCP server. The core's tools have none.
	Group  string
	Params []Param
	// Meter, if set, is told of each call that a door serves.
	Meter Meter

	request reflect.Type
	call    func(ctx context.Context, env Env, request any) (any, error)
}

// Meter is told that a call begins, before its arguments are decoded. The call runs in the context that it returns, and ends with done.
type Meter func(ctx context.Context, tool string, arguments json.RawMessage) (_ context.Context, done func(failure *browser.Error, bytesOut int))

// Env is what a door gives its tools.
type Env struct {
	Browser *browser.Browser
	// ForModel means that results are shown to a model, so a picture needs no file.
	ForModel bool
}

// Define ties a tool to the struct that its arguments fill.
func Define[Request, Result any](tool Tool, call func(context.Context, Env, Request) (*Result, error)) Tool {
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

// Wrap returns a tool that takes the same arguments, and whose call is around. Request is the tool's own.
func Wrap[Request any](tool Tool, around func(ctx context.Context, env Env, request Request, call func(context.Context, Request) (any, error)) (any, error)) Tool {
	inner := tool.call
	tool.call = func(ctx context.Context, env Env, request any) (any, error) {
		return around(ctx, env, request.(Request), func(ctx context.Context, r Request) (any, error) { return inner(ctx, env, r) })
	}
	return tool
}

// Serve calls the tool for a door, whose reply function returns the size of what it answers with.
func (t Tool) Serve(ctx context.Context, env Env, arguments json.RawMessage, reply func(result any, failure *browser.Error) (bytes int)) {
	done := func(*browser.Error, int) {}
	if t.Meter != nil {
		ctx, done = t.Meter(ctx, t.Name, arguments)
	}
	result, failure := t.Call(ctx, env, arguments)
	done(failure, reply(result, failure))
}

// Call decodes arguments and runs the tool. After a failure the result holds what is known, or is nil.
func (t Tool) Call(ctx context.Context, env Env, arguments json.RawMessage) (result any, failure *browser.Error) {
	defer func() {
		if p := recover(); p != nil {
			// The value may hold anything, so it goes to the operator's log and not to the caller.
			log.Printf("%s panicked: %s\n%s", t.Name, env.Browser.Redact(fmt.Sprint(p)), debug.Stack())
			result, failure = nil, code.Fail(code.Internal, "%s failed inside (%T), and the server's log says where; look at the page before trying again", t.Name, p)
		}
	}()
	request, err := t.decode(arguments)
	if err == nil {
		if result, err = t.call(ctx, env, request); err == nil {
			return result, nil
		}
	}
	if !errors.As(err, &failure) {
		failure = code.Fail(code.Internal, "%s", env.Browser.Redact(err.Error()))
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
	return Tool{}, fmt.Errorf("there is no tool %.40q; the nearest is %s", name, spell.Nearest("browser_"+strings.TrimPrefix(keyword(name), "browser_"), names))
}
