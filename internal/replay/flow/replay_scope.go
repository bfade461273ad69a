package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

// scope is what each flow of a run has to itself.
type scope struct {
	flow  *Source
	outer *scope
	// values lacks a result that has not been read.
	values map[string]string
	// fromPage are the vars that hold a page's text.
	fromPage map[string]bool
	// tabs are those that the flow has been in, and played are its own steps so far.
	tabs   []string
	played []flowfile.Step
}

func (r *Replay) newScope(flow *Source, outer *scope, values map[string]string) *scope {
	s := &scope{flow: flow, outer: outer, values: maps.Clone(values), fromPage: map[string]bool{}}
	for _, v := range flow.Vars {
		if v.Sensitive() {
			r.conceal(values[v.Name])
		}
	}
	for _, v := range flow.Results {
		if s.fromPage[v.Name] = true; v.Default != nil {
			s.values[v.Name] = *v.Default
		}
	}
	return s
}

// resetScopes leaves only the values that the run was given.
func (r *Replay) resetScopes() {
	r.scope = r.newScope(r.source, nil, r.inputs)
	r.scopes = map[*inclusion]*scope{nil: r.scope}
}

// enter makes a step's scope the current one. Each flow that begins with the step is first put to admit, in the
// scope around it. It returns the one that was not admitted, if any.
func (r *Replay) enter(index int, admit func(flowfile.Step) (bool, error)) (*inclusion, error) {
	r.scope = r.scopes[nil]
	for _, through := range r.source.origins[index].through {
		if r.scopes[through] == nil {
			if admitted, err := admit(through.step); !admitted || err != nil {
				return through, err
			} else if err := r.open(through); err != nil {
				return through, err
			}
		}
		r.scope = r.scopes[through]
	}
	return nil, nil
}

// open gives an inner flow its values.
func (r *Replay) open(through *inclusion) error {
	if err := r.checkRead(through.step.Vars()); err != nil {
		return err
	}
	given := map[string]string{}
	for name, template := range through.step.Gives {
		given[name] = flowfile.Fill(template, r.values)
	}
	values, _ := through.flow.Values(given) // the names were checked when the flow was read
	inner := r.newScope(through.flow, r.scope, values)
	for name, template := range through.step.Gives {
		v, _ := through.flow.Var(name)
		inner.fromPage[v.Name] = r.anyFromPage(flowfile.VarsIn(template))
	}
	r.scopes[through] = inner
	return nil
}

func (s *scope) anyFromPage(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return s.fromPage[name] })
}

// checkRead refuses a result whose step was skipped.
func (s *scope) checkRead(names []string) error {
	for _, name := range names {
		if _, has := s.values[name]; !has {
			return code.Fail(code.NotFound, "%s has no value, since the step that reads it was skipped; give this step the same if or unless, or the var a default", name)
		}
	}
	return nil
}

// setResult gives a var to this flow and to those around it.
func (s *scope) setResult(name, value string) {
	for ; s != nil; s = s.outer {
		s.values[name] = value
	}
}

// visit notes a tab for this flow and those around it.
func (s *scope) visit(tab string) {
	for ; s != nil; s = s.outer {
		if !slices.Contains(s.tabs, tab) {
			s.tabs = append(s.tabs, tab)
		}
	}
}

// keepResult gives the next step's into what it has read.
func (r *Replay) keepResult(result *browser.BatchResult) error {
	name := r.source.Steps[r.next].Into
	if name == "" {
		return nil
	}
	read := result.Steps[0].Result.(*browser.Extraction)
	value := strings.TrimSpace(reply.Content(read))
	if slices.ContainsFunc(r.source.Results, func(v flowfile.Var) bool { return v.Name == name && v.Concealed }) {
		r.conceal(value)
	}
	if read.Truncated {
		return code.Invalid("%s would hold only the start of the text; narrow it with css, or raise max_chars", name)
	}
	r.setResult(name, value)
	return nil
}

// results are the values that were read so far, or their defaults, as they may be shown.
func (r *Replay) results() map[string]string {
	shown := map[string]string{}
	for _, v := range r.source.Results {
		if value, has := r.scopes[nil].values[v.Name]; has {
			shown[v.Name] = r.hide(value)
		}
	}
	return shown
}

// defaultsUsed names the vars that were not given. Their defaults are the recorded values, so the run may overwrite what was recorded.
func (r *Replay) defaultsUsed() []string {
	names := notGiven(r.source, r.options.Vars)
	for _, o := range r.source.origins {
		for _, through := range o.through {
			for _, name := range notGiven(through.flow, through.step.Gives) {
				if name += " of " + through.flow.Name; !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	if len(names) == 0 {
		return []string{}
	}
	return []string{"not given, so the flow's default was used: " + strings.Join(names, ", ")}
}

func notGiven(flow *Source, values map[string]string) []string {
	names := flow.VarNames()
	for given := range values {
		names = slices.DeleteFunc(names, func(name string) bool { return fold.Letters(name) == fold.Letters(given) })
	}
	return names
}
