package browser

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// handler is the code of one kind of step. Package kind has its row, and its step_*.go file adds it to handlers.
type handler struct {
	// check says what is wrong with a step's own fields.
	check func(Step) error
	// run does a step that acts, and read one that reads.
	run  func(*attempt, context.Context) error
	read func(*call, context.Context, Step) (any, error)
	// plan adds what policy says of a step.
	plan func(*Browser, Step, *receipts.PlannedStep)
}

var handlers = map[string]handler{}

// StepKinds lists the values that Step.Kind may have.
func StepKinds() (names []string) {
	for _, k := range kind.All() {
		names = append(names, k.Name)
	}
	return names
}

func (s Step) kind() kind.Kind { return kind.Of(s.Kind) }
