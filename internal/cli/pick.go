package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

type pickCommand struct {
	Question string   `arg:"" help:"What to decide."`
	Options  []string `arg:"" sep:"none" help:"2 to 255 options, each KEY or KEY=DESCRIPTION. The chosen key is printed."`
	stateFlags
}

func (c pickCommand) Run(ctx context.Context, a *app.App) error {
	q := judge.Question{ID: "answer", Type: judge.Choice, Instructions: c.Question}
	for _, option := range c.Options {
		key, description, _ := strings.Cut(option, "=")
		key = strings.TrimSpace(key)
		q.Options = append(q.Options, ordered.Field{Name: key, Value: cmp.Or(strings.TrimSpace(description), key)})
	}
	return c.ask(ctx, a, q, func(a judge.Answer) string { return a.Choice })
}
