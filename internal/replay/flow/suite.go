package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/report"
)

// Suite is some flows that are each run once.
type Suite struct {
	Sources []*Source
	// Runs has one for each, which is nil until it has been run.
	Runs []*Run

	options Options
}

// NewSuite takes flows that have been read.
func NewSuite(sources []*Source, options Options) *Suite {
	return &Suite{Sources: sources, Runs: make([]*Run, len(sources)), options: options}
}

// CheckVars refuses a var that none of the flows has, and a flow that lacks a value.
func (s *Suite) CheckVars() error {
	for _, name := range slices.Sorted(maps.Keys(s.options.Vars)) {
		if !slices.ContainsFunc(s.Sources, func(source *Source) bool { return source.hasVar(name) }) {
			_, err := s.Sources[0].Var(name)
			return err
		}
	}
	for _, source := range s.Sources {
		if _, err := source.Values(s.optionsOf(source).Vars); err != nil && len(s.Sources) > 1 {
			return fmt.Errorf("%s: %w", source.Name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Source) hasVar(name string) bool {
	_, err := s.Var(name)
	return err == nil
}

// optionsOf leaves out the vars that are for the other flows.
func (s *Suite) optionsOf(source *Source) Options {
	options := s.options
	options.Vars = maps.Clone(options.Vars)
	maps.DeleteFunc(options.Vars, func(name, _ string) bool { return !source.hasVar(name) })
	return options
}

// Prepare checks every flow, and returns the plan of each.
func (s *Suite) Prepare(ctx context.Context, b *browser.Browser) (plans [][]Planned, _ error) {
	for _, source := range s.Sources {
		replay, err := Prepare(ctx, b, source, s.optionsOf(source))
		if err != nil {
			return nil, err
		}
		plans = append(plans, replay.Plan)
	}
	return plans, nil
}

// PlayOne runs the flow of an index in a browser. The error means that no step was run.
func (s *Suite) PlayOne(ctx context.Context, b *browser.Browser, i int) error {
	replay, err := Prepare(ctx, b, s.Sources[i], s.optionsOf(s.Sources[i]))
	if err == nil {
		s.Runs[i], err = replay.Play(ctx)
	}
	return err
}

// Play runs each flow in a fresh browser, and tells of each in turn; run is nil for one that was not run.
// A flow that fails stops no other. The error is what kept the rest from running.
func (s *Suite) Play(ctx context.Context, workers Workers, tell func(*Source, *Run), progress func(ended, total int)) error {
	q := queue{progress: progress, tell: func(i int) { tell(s.Sources[i], s.Runs[i]) }}
	q.play = func(i int, b *browser.Browser) error {
		if err := s.PlayOne(ctx, b, i); err != nil {
			return err
		}
		return cmp.Or(stopsOthers(s.Runs[i], "flows"), s.options.Login.err())
	}
	return q.run(ctx, workers, len(s.Sources), func(int) bool { return false })
}

// Report has a case for each flow. pending is the status of those that have had no run.
func (s *Suite) Report(pending string) report.Report {
	r := report.Report{Name: "flows", Columns: []string{"flow"}}
	for i, source := range s.Sources {
		c := report.Case{Flow: source.Name, Name: source.Name, Cells: []string{source.Name}, Status: pending}
		if run := s.Runs[i]; run != nil {
			c.Status, c.MS, c.Error, c.Screenshot, c.Results = run.Status, run.MS, run.Error, run.Screenshot, run.Results
		}
		r.Cases, r.Results = append(r.Cases, c), append(r.Results, source.resultNames()...)
	}
	return r
}

func (s *Source) resultNames() (names []string) {
	for _, v := range s.Results {
		names = append(names, v.Name)
	}
	return names
}

// Paths are those of the flow's file and, once it has been read, of the flows that it runs.
func (s *Source) Paths() []string {
	paths := []string{s.Path}
	for _, origin := range s.origins {
		for _, through := range origin.through {
			paths = append(paths, through.flow.Path)
		}
	}
	return slices.Compact(paths)
}
