package goal

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

// barExamples are pages on which a goal is reached, each beside a like one on which it is not. A model wrote and labelled them.
//
//go:embed bar_examples.json
var barExamples []byte

type barExample struct {
	Done              bool
	Goal, Title, Text string
	History           []string
}

// ErrCannotTell means that no bar would make a judge's word worth having.
var ErrCannotTell = errors.New("it cannot tell a goal that is reached from one that is not")

// FitBar returns the goal_done above which a judge takes none of the examples for reached that is not.
func FitBar(ctx context.Context, j *judge.Judge) (float64, error) {
	var examples []barExample
	if err := json.Unmarshal(barExamples, &examples); err != nil {
		return 0, err
	}
	ratings := map[bool][]float64{}
	for _, e := range examples {
		reply, err := j.Ask(ctx, judge.Request{State: shortState(e.Goal, "", e.Title, e.Text, nil, nil, e.History), Questions: []judge.Question{shortDone}})
		if err != nil {
			return 0, err
		}
		ratings[e.Done] = append(ratings[e.Done], answers(reply.Answers).done())
	}
	return barBetween(ratings[false], ratings[true])
}

// barBetween is half way from the highest rating of a goal that is not reached to the next above it.
// Three in four of the reached ones must lie above.
func barBetween(unreached, reached []float64) (float64, error) {
	highest := slices.Max(unreached)
	above := slices.DeleteFunc(slices.Clone(reached), func(p float64) bool { return p < highest+minBarGap })
	if 4*len(above) < 3*len(reached) {
		return 0, fmt.Errorf("%w (of %d examples that are, it rated only %d above all that are not)", ErrCannotTell, len(reached), len(above))
	}
	return math.Round((highest+slices.Min(above))/2*1000) / 1000, nil
}

// minBarGap is the least difference between two ratings that is more than noise.
const minBarGap = 0.01
