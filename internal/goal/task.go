// Package goal reaches a goal in a browser with no model reading the pages.
// At each step a judge chooses among options, and code acts, remembers, keeps
// the budgets and decides when to stop.
package goal

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

// The budgets of a run that sets none.
const (
	defaultMaxSteps  = 25
	defaultBudgetUSD = 0.25
	defaultMaxTime   = 5 * time.Minute
)

const (
	maxGoalChars   = 2000
	maxExpectBytes = 2000
	maxStepsLimit  = 1000
	maxValues      = 40
	maxNameChars   = 60
	maxValueBytes  = 100_000
)

// Task is a goal and what a run may use for it.
type Task struct {
	Goal string
	// URL is where to start. Without it the run starts on the current page.
	URL    string
	Inputs []Input
	// Secrets name stored values that may be typed.
	Secrets []string
	// Expect, if set, is the only success: that text on the page.
	Expect    string
	MaxSteps  int
	BudgetUSD float64
	MaxTime   time.Duration
	// Pictures keeps one of each step with the journal.
	Pictures bool
}

// Input is a value that may be typed or chosen.
type Input struct{ Name, Value string }

// ParseInputs reads pairs that are written NAME=VALUE. It is false if one has no =.
func ParseInputs(pairs []string) (inputs []Input, ok bool) {
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, false
		}
		inputs = append(inputs, Input{strings.TrimSpace(name), value})
	}
	return inputs, true
}

// Check refuses a task that cannot be run. Its errors hold no input's value.
func (t Task) Check() error {
	switch {
	case strings.TrimSpace(t.Goal) == "":
		return errors.New(`the goal is missing; say what should be done, as in "Start a trial of the Team plan"`)
	case utf8.RuneCountInString(t.Goal) > maxGoalChars:
		return fmt.Errorf("the goal is longer than %d characters; give long values as inputs", maxGoalChars)
	case len(t.Expect) > maxExpectBytes || (t.Expect != "" && strings.TrimSpace(t.Expect) == ""):
		return fmt.Errorf("expect must be some text, of %d bytes at most", maxExpectBytes)
	case len(t.Inputs)+len(t.Secrets) > maxValues:
		return fmt.Errorf("a run takes %d inputs and secrets at most", maxValues)
	}
	named := map[string]bool{}
	for _, input := range t.Inputs {
		switch {
		case strings.TrimSpace(input.Name) == "" || utf8.RuneCountInString(input.Name) > maxNameChars:
			return fmt.Errorf("an input needs a name of 1 to %d characters", maxNameChars)
		case len(input.Value) > maxValueBytes:
			return fmt.Errorf("the input %q is longer than %d bytes", input.Name, maxValueBytes)
		case named[input.Name]:
			return fmt.Errorf("the input %q is given twice; give each value a name of its own", input.Name)
		}
		named[input.Name] = true
	}
	return t.CheckBudgets()
}

// CheckBudgets is the part of Check that needs no goal.
func (t Task) CheckBudgets() error {
	switch {
	case t.MaxSteps < 1 || t.MaxSteps > maxStepsLimit:
		return fmt.Errorf("the most steps must be from 1 to %d", maxStepsLimit)
	case !(t.BudgetUSD >= 0 && t.BudgetUSD < math.Inf(1)):
		return errors.New("the budget must be 0 USD or more")
	case t.MaxTime <= 0:
		return errors.New("the most time must be above 0, as in 90s or 5m")
	}
	return nil
}

// ParseTime reads a duration such as 90s or 5m. A bare number is seconds.
func ParseTime(text string) (time.Duration, error) {
	text = strings.ReplaceAll(strings.ToLower(text), " ", "")
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	if strings.Trim(text, "0123456789.") == "" {
		if d, err := time.ParseDuration(text + "s"); err == nil {
			return d, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a length of time; write it like 90s or 5m", text)
}
