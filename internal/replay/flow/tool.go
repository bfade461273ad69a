package flow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/record"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// callLimit keeps a call within the 50 s that hosts allow, its wait in the queue included.
const callLimit = 49 * time.Second

// Server is browser_flow for one browser: the steps since its last browser_open, and a run that is paused.
type Server struct {
	Library Library
	Finder  heal.Finder
	Login   *Login

	recorder record.Recorder
	// The rest is guarded by the browser's queue, as each op runs exclusively.
	// last is the latest replay, and warned means that a new run has been refused for its being paused.
	last   *Replay
	warned bool
	// limit replaces callLimit in tests.
	limit time.Duration
}

// Record belongs in Options.OnAttempt.
func (s *Server) Record(_ context.Context, attempt browser.Attempt) {
	// An open that is refused is never about to be sent. It leaves the page, and so the recording, as it was.
	if attempt.StartsTask && attempt.Receipt == nil {
		s.recorder.Reset()
	}
	s.recorder.Add(attempt)
}

// RecordSave belongs in Options.OnSave.
func (s *Server) RecordSave(_ context.Context, attempt browser.Attempt) {
	attempt.Receipt = &receipts.Receipt{Kind: attempt.Step.Kind, TabID: attempt.EndTabID, Outcome: receipts.Completed, Effect: receipts.None}
	s.recorder.Add(attempt)
}

type request struct {
	Op   string         `json:"op"`
	Name string         `json:"name"`
	Vars ordered.Object `json:"vars"`
	YAML string         `json:"yaml"`
}

var ops = []string{"save", "run", "resume", "list", "show", "edit", "delete"}

// Tool is browser_flow.
func (s *Server) Tool() tools.Tool {
	return tools.Define(tools.Tool{
		Name: "browser_flow", Group: tools.Flows, Destructive: true, OpenWorld: true,
		Description: "Keep a task to repeat in one call. save: store the successful steps since the last browser_open; " +
			`vars {"title":"First post"} makes that value a parameter. run: replay with vars (one left out keeps its saved value), checking each step. resume: go on with a run that ran out of time. ` +
			"edit: store yaml, the whole flow as show gave it, mended.",
		Params: []tools.Param{{Name: "op", Required: true, Enum: ops}, {Name: "name"}, {Name: "vars"}, {Name: "yaml"}},
	}, func(ctx context.Context, env tools.Env, r request) (result *Result, err error) {
		deadline := time.Now().Add(cmp.Or(s.limit, callLimit))
		err = env.Browser.Exclusively(ctx, func(ctx context.Context) (err error) {
			ctx, cancel := countdown.WithDeadline(ctx, deadline)
			defer cancel()
			result, err = s.call(ctx, env.Browser, r)
			return err
		})
		return result, err
	})
}

func (s *Server) call(ctx context.Context, b *browser.Browser, r request) (*Result, error) {
	vars, err := r.Vars.Strings("vars")
	switch {
	case err != nil:
		return nil, err
	case r.YAML != "" && r.Op != "edit":
		return nil, code.Invalid("yaml goes with op edit")
	case r.Op == "list":
		flows, err := s.Library.List()
		return &Result{Flows: flows}, err
	case r.Op == "resume":
		if !s.paused(cmp.Or(r.Name, s.lastName())) {
			return nil, code.Fail(code.NotFound, "no run of that flow is paused in this session; op run starts one")
		}
		return s.play(ctx)
	case !slices.Contains(ops, r.Op):
		return nil, code.Invalid("op must be save, run, resume, list, show, edit or delete")
	case r.Name == "":
		return nil, code.Invalid("%s needs the flow's name", r.Op)
	case r.Op == "save":
		return s.save(b, r, vars)
	case r.Op == "edit":
		return s.edit(ctx, b, r)
	case r.Op == "delete":
		if err := s.Library.Remove(r.Name); err != nil {
			return nil, err
		}
		return &Result{Deleted: r.Name}, nil
	}
	source, err := s.Library.Load(r.Name)
	if err != nil {
		return nil, err
	} else if r.Op == "show" {
		return &Result{Flow: new(source.Summary()), YAML: source.Text}, nil
	}
	return s.run(ctx, b, source, vars)
}

func (s *Server) save(b *browser.Browser, r request, values map[string]string) (*Result, error) {
	var vars []flowfile.Var
	for _, field := range r.Vars {
		vars = append(vars, flowfile.Var{Name: field.Name, Default: new(values[field.Name])})
	}
	redact := b.Redact
	if last := s.last; last != nil {
		redact = func(text string) string { return last.hide(b.Redact(text)) }
	}
	f, notes, err := s.recorder.Flow(vars, record.Options{Redact: redact, PageErrors: b.Capabilities().Diagnostics})
	if err != nil {
		return nil, code.Invalid("%v", err)
	}
	source, backup, err := s.Library.Save(r.Name, f)
	if err != nil {
		return nil, err
	}
	if backup != "" {
		notes = append(notes, "it replaces an earlier flow, which is kept as "+backup)
	}
	return &Result{Flow: new(source.Summary()), Saved: true, Notes: notes}, nil
}

func (s *Server) lastName() string {
	if s.last == nil {
		return ""
	}
	return s.last.source.Name
}

func (s *Server) paused(name string) bool {
	return s.last != nil && s.lastName() == name && s.last.run.Status == Paused
}

func (s *Server) run(ctx context.Context, b *browser.Browser, source *Source, vars map[string]string) (*Result, error) {
	replay, err := Prepare(ctx, b, source, Options{Vars: vars, Finder: s.Finder, Login: s.Login})
	if err != nil {
		return nil, err
	}
	if s.paused(source.Name) && maps.Equal(s.last.inputs, replay.inputs) && !s.warned {
		s.warned = true
		return nil, code.Fail(code.RepeatedAction, "this run is paused with %d steps done, and a new one would repeat them; use op resume. If you mean it, send this once more", s.last.next)
	}
	if last := s.last; last != nil && (last.run.Status == Failed || last.run.Status == Unknown) && source.Steps[0].Kind().Loads {
		replay.tab = last.closeTabs(ctx)
	}
	// A run that opens a page starts a recording, as browser_open does.
	if first := source.Steps[0].Kind(); first.Loads && (!first.OpensTab || replay.steps[0].Step.As != "") {
		s.recorder.Reset()
	}
	if s.last = replay; s.Login != nil {
		s.Login.allowSignIn()
	}
	return s.play(ctx)
}

func (s *Server) play(ctx context.Context) (*Result, error) {
	s.warned = false
	run, err := s.last.Play(ctx)
	if err != nil {
		return nil, err
	}
	// The door reads the result after the queue has let the next call in.
	result := &Result{Run: new(*run), Observation: s.last.Screen}
	result.Run.Steps = slices.Clone(run.Steps)
	if run.Status == Failed || run.Status == Unknown {
		result.failedStep = s.last.hide(s.last.source.Steps[s.last.next].Brief())
	}
	if run.Error != nil {
		return result, run.Error
	}
	return result, nil
}
