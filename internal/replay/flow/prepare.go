package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Options shape one run.
type Options struct {
	// Vars are the values given; the others have their defaults.
	Vars   map[string]string
	Finder heal.Finder
	// Pictures keeps one of the page after each step, and not only after a failure.
	Pictures bool
	// Update writes healed targets into a file that is not a saved flow's, too.
	Update bool
	// EachRow means that the runs are a CSV's, whose browser needs Options.WatchWrites, and whose Job prunes them.
	EachRow bool
	// Login, if set, is renewed when it has run out. The browser needs Options.Storage and Options.WatchWrites.
	Login *Login
	// OnGrid means that a browser may be lost with its node, and another be had.
	OnGrid bool
	// Row is the number of the CSV row that the run is for.
	Row int
	// Span, if set, surrounds each Play, and is told how it ended.
	Span func(context.Context) (context.Context, func(error))
	// Progress is told of each step, by its index, as it begins (with no Status) and as it ends.
	Progress func(index, total int, step StepRun)
}

// Planned is what a step could do, and what policy says of it.
type Planned struct {
	Step string `json:"step"`
	Line int    `json:"line"`
	receipts.PlannedStep
}

// Prepare checks all that can be checked of a run before its first step: vars, fields, policy and secrets. It starts nothing,
// but a person may be asked about a local address.
func Prepare(ctx context.Context, b *browser.Browser, source *Source, options Options) (*Replay, error) {
	values, err := source.Values(options.Vars)
	if err != nil {
		return nil, code.Invalid("%v", err)
	}
	r := newReplay(b, source, options, values)
	for i, step := range source.Steps {
		if failure := r.prepare(ctx, i, step); failure != nil {
			failure.Step = &i
			failure.Message = r.hide(fmt.Sprintf("%s: %s. No step was run", source.place(i), failure.Message))
			return nil, failure
		}
	}
	r.resetScopes()
	return r, nil
}

// place gives the file and the line of a step, after those of the steps that lead to it.
func (s *Source) place(index int) (text string) {
	file := s
	for _, through := range s.origins[index].through {
		text, file = fmt.Sprintf("%s%s: line %d: ", text, file.Path, through.step.Line), through.flow
	}
	return fmt.Sprintf("%s%s: line %d", text, file.Path, s.Steps[index].Line)
}

// bind fills a step with the current scope's values, and has its fingerprints find its targets.
func (r *Replay) bind(step flowfile.Step) (flowfile.Bound, error) {
	bound, err := step.Bind(r.values)
	if s := &bound.Step; bound.Target != nil && !bound.Fallback {
		s.Name, s.Role, s.Near, s.Intent, s.Pick = "", "", "", "", r.options.Finder.Picker(*bound.Target)
	}
	if s := &bound.Step; bound.To != nil {
		s.To, s.PickTo = "", r.options.Finder.Picker(*bound.To)
	}
	return bound, cmp.Or(step.CheckPageText(r.values, r.fromPage), err)
}

// prepare checks a step as if every condition held. A result's name stands in for its value.
func (r *Replay) prepare(ctx context.Context, index int, step flowfile.Step) *code.Error {
	checkCondition := func(step flowfile.Step) (bool, error) {
		_, err := step.Wanted(r.values)
		return true, err
	}
	_, enterErr := r.enter(index, checkCondition)
	_, conditionErr := checkCondition(step)
	bound, err := r.bind(step)
	if err := cmp.Or(enterErr, conditionErr, err); err != nil {
		return code.Fail(code.InvalidParams, "%v", err)
	}
	if step.Into != "" {
		r.setResult(step.Into, step.Into)
	}
	plan, err := r.plan(ctx, bound.Step)
	if failure, ok := errors.AsType[*code.Error](err); ok {
		return failure
	}
	planned := Planned{step.String(), step.Line, plan.Steps[0]}
	if verdict := planned.Policy; verdict != nil {
		if verdict.URL = r.hide(verdict.URL); !verdict.Allowed {
			return code.Fail(verdict.Code, "%s", verdict.Reason)
		}
	}
	if bound.Step.Save != "" && r.b.Capabilities().DownloadDir == "" {
		return code.Fail(code.NotPermitted, "save needs a folder; give --download-dir DIR")
	}
	if name := bound.Step.Secret; name != "" {
		known := r.b.Capabilities()
		if !slices.ContainsFunc(known.Secrets, func(s browser.SecretName) bool { return s.Name == name }) {
			if known.SecretsError != "" {
				return code.Fail(code.NotPermitted, "%s", known.SecretsError)
			}
			return code.Fail(code.NotFound, "there is no secret %.60q; store it with 'leanbrowser-mcp secret set'", name)
		}
	}
	r.steps, r.Plan = append(r.steps, bound), append(r.Plan, planned)
	return nil
}

// plan asks about a step's address only if policy refuses it.
func (r *Replay) plan(ctx context.Context, step browser.Step) (*receipts.Plan, error) {
	plan, err := r.b.Plan([]browser.Step{step})
	if err != nil || plan.Steps[0].Policy == nil || plan.Steps[0].Policy.Code != code.NetworkBlocked {
		return plan, err
	}
	if err := privateOf(r.b).AskAddress(ctx, step.URL); err != nil {
		return nil, err
	}
	return r.b.Plan([]browser.Step{step})
}
