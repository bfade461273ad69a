package flow

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// inclusion is a step that runs another flow.
type inclusion struct {
	step flowfile.Step
	flow *Source
}

// origin is where one of a Source's steps is written.
type origin struct {
	// through are the steps that lead to it, the outermost first.
	through []*inclusion
	// index is its place in its own file.
	index int
}

// file is the flow that holds the step, given the outermost.
func (o origin) file(outermost *Source) *Source {
	if len(o.through) == 0 {
		return outermost
	}
	return o.through[len(o.through)-1].flow
}

// include puts the steps of other flows in the place of those that name them, and parts the Results from the Vars.
// callers are the flows that lead to this one.
func (s *Source) include(callers []*Source) error {
	callers = append(slices.Clip(callers), s)
	var steps []flowfile.Step
	var used []string
	s.origins, s.Results = nil, nil
	for index, step := range s.Steps {
		used = append(used, step.Vars()...)
		var err error
		if step.Flow == "" {
			steps, s.origins = append(steps, step), append(s.origins, origin{index: index})
			err = s.addResult(flowfile.Var{Name: step.Into}, used)
		} else {
			steps, err = s.includeFlow(steps, step, callers, used)
		}
		if err == nil && len(steps) > flowfile.MaxSteps {
			err = fmt.Errorf("with the flows that it runs, the flow passes the limit of %d steps", flowfile.MaxSteps)
		}
		if err != nil {
			return fmt.Errorf("%s: line %d: %s", s.Path, step.Line, code.Message(err))
		}
	}
	s.Steps = steps
	return nil
}

func (s *Source) includeFlow(steps []flowfile.Step, step flowfile.Step, callers []*Source, used []string) ([]flowfile.Step, error) {
	inner, err := s.locateInner(step.Flow)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(callers, func(c *Source) bool { return withoutLinks(c.Path) == withoutLinks(inner.Path) }); at >= 0 {
		var names []string
		for _, caller := range callers[at:] {
			names = append(names, caller.Name)
		}
		return nil, fmt.Errorf("the flows would run each other for ever: %s, then %s again", strings.Join(names, ", "), inner.Name)
	}
	if err = inner.parse(); err == nil {
		err = inner.include(callers)
	}
	if err != nil {
		return nil, err
	}
	if _, err := inner.Values(step.Gives); err != nil {
		return nil, fmt.Errorf("%s: %w; this step gives values as in vars: {name: '${name}'}", inner.Name, err)
	}
	for name, template := range step.Gives {
		if given, _ := inner.Var(name); given.Concealed {
			s.conceal(template)
		}
	}
	through := &inclusion{step, inner}
	for i, each := range inner.Steps {
		if each.In == "" {
			each.In = inner.Name
		}
		steps = append(steps, each)
		s.origins = append(s.origins, origin{append([]*inclusion{through}, inner.origins[i].through...), inner.origins[i].index})
	}
	for _, result := range inner.Results {
		if err := s.addResult(result, used); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// locateInner finds the flow that a step names. A saved flow, which an agent may have written, can name only another such.
func (s *Source) locateInner(name string) (*Source, error) {
	if s.Saved {
		return s.library.Named(strings.TrimSuffix(name, suffix))
	}
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(filepath.Dir(withoutLinks(s.Path)), name)
	}
	for _, file := range []string{path + suffix, path + ".yml", path} {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			return s.library.Locate(file)
		}
	}
	saved, err := s.library.Named(name)
	if err != nil {
		return nil, errors.New("no file beside this one is " + quote(name) + ", and " + code.Message(err))
	}
	return saved, nil
}

// conceal marks the var that is all of a template.
func (s *Source) conceal(template string) {
	for _, vars := range [][]flowfile.Var{s.Vars, s.Results} {
		for i, v := range vars {
			vars[i].Concealed = v.Concealed || template == flowfile.Reference(v.Name)
		}
	}
}

// addResult notes a var that a step reads from the page. used are the vars of the steps so far.
func (s *Source) addResult(result flowfile.Var, used []string) error {
	if result.Name == "" {
		return nil
	}
	alike := func(v flowfile.Var) bool { return fold.Letters(v.Name) == fold.Letters(result.Name) }
	if at := slices.IndexFunc(s.Vars, alike); at >= 0 && slices.Contains(used, s.Vars[at].Name) {
		return fmt.Errorf("%s is used before this step reads it from the page; move the step, or give one of them another name", result.Name)
	} else if at >= 0 {
		s.Results = append(s.Results, s.Vars[at])
		s.Vars = slices.Delete(s.Vars, at, at+1)
	} else if !slices.ContainsFunc(s.Results, alike) {
		s.Results = append(s.Results, result)
	}
	known := &s.Results[slices.IndexFunc(s.Results, alike)]
	if known.Name != result.Name {
		return fmt.Errorf("the var %s is spelt %s elsewhere; spell it one way", result.Name, known.Name)
	}
	if known.Concealed = known.Concealed || result.Concealed; known.Default == nil {
		known.Default = result.Default
	}
	return nil
}

// varsOf lists the flow's own vars that reach a step, or some of its fields, through the flows between.
func (s *Source) varsOf(index int, keys ...string) []string {
	names := s.Steps[index].Vars(keys...)
	for _, through := range slices.Backward(s.origins[index].through) {
		var templates []string
		for _, name := range slices.Sorted(maps.Keys(through.step.Gives)) {
			if v, _ := through.flow.Var(name); slices.Contains(names, v.Name) {
				templates = append(templates, through.step.Gives[name])
			}
		}
		names = flowfile.VarsIn(templates...)
	}
	return names
}
