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
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/idle"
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
	// Around, if set, decides when each such call is run, and what its door is answered.
	Around func(ctx context.Context, env Env, arguments json.RawMessage, run func(context.Context) Outcome) Outcome

	request reflect.Type
	call    func(ctx context.Context, env Env, request any) (any, error)
}

// Meter is told that a call begins, before its arguments are decoded. The call runs in the context that it returns, and ends with done.
type Meter func(ctx context.Context, tool string, arguments json.RawMessage) (_ context.Context, done func(Outcome))

// Outcome is how a call ended.
type Outcome struct {
	// Request is nil if the arguments were refused.
	Request, Result any
	Failure         *code.Error
	BytesOut        int
}

// Env is what a door gives its tools.
type Env struct {
	Browser *browser.Browser
	// ForModel means that results are shown to a model, so a picture needs no file.
	ForModel bool
	// Idle, if the door has one, is what a call holds off that outlives its request.
	Idle *idle.Timer
}

// Define ties a tool to the struct that its arguments fill. Result is a pointer, or an interface that holds one.
func Define[Request, Result any](tool Tool, call func(context.Context, Env, Request) (Result, error)) Tool {
	tool.request = reflect.TypeFor[Request]()
	tool.call = func(ctx context.Context, env Env, request any) (any, error) {
		result, err := call(ctx, env, request.(Request))
		if value := reflect.ValueOf(result); !value.IsValid() || value.IsZero() {
			return nil, err
		}
		return result, err
	}
	return tool
}

// Serve calls the tool for a door, whose reply function returns the size of what it answers with.
func (t Tool) Serve(ctx context.Context, env Env, arguments json.RawMessage, reply func(result any, failure *code.Error) (bytes int)) {
	done := func(Outcome) {}
	if t.Meter != nil {
		ctx, done = t.Meter(ctx, t.Name, arguments)
	}
	run := func(ctx context.Context) Outcome { return t.run(ctx, env, arguments) }
	var outcome Outcome
	if t.Around != nil {
		outcome = t.Around(ctx, env, arguments, run)
	} else {
		outcome = run(ctx)
	}
	outcome.BytesOut = reply(outcome.Result, outcome.Failure)
	done(outcome)
}

// Call decodes arguments and runs the tool. After a failure the result holds what is known, or is nil.
func (t Tool) Call(ctx context.Context, env Env, arguments json.RawMessage) (result any, failure *code.Error) {
	outcome := t.run(ctx, env, arguments)
	return outcome.Result, outcome.Failure
}

func (t Tool) run(ctx context.Context, env Env, arguments json.RawMessage) (o Outcome) {
	defer func() {
		if p := recover(); p != nil {
			// The value may hold anything, so it goes to the operator's log and not to the caller.
			log.Printf("%s panicked: %s\n%s", t.Name, env.Browser.Redact(fmt.Sprint(p)), debug.Stack())
			o.Result, o.Failure = nil, code.Fail(code.Internal, "%s failed inside (%T), and the server's log says where; look at the page before trying again", t.Name, p)
		}
	}()
	var err error
	if o.Request, err = t.decode(arguments); err == nil {
		o.Result, err = t.call(ctx, env, o.Request)
	}
	if err != nil && !errors.As(err, &o.Failure) {
		o.Failure = code.Fail(code.Internal, "%s", env.Browser.Redact(err.Error()))
	}
	return o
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
	return Tool{}, fmt.Errorf("there is no tool %.40q; the nearest is %s", name, spell.Nearest("browser_"+strings.TrimPrefix(fold.Name(name), "browser_"), names))
}
