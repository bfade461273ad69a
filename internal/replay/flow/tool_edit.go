package flow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// edit stores a flow that the agent has mended or written, once it has been checked as a run of it would be.
func (s *Server) edit(ctx context.Context, b *browser.Browser, r request) (*Result, error) {
	source, err := s.Library.source(r.Name)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(r.YAML) == "":
		return nil, code.Invalid("edit needs yaml: the whole flow, as op show gives it, with your changes")
	case len(r.YAML) > flowfile.MaxBytes:
		return nil, code.Invalid("yaml is over the limit of %d MiB", flowfile.MaxBytes>>20)
	}
	var old []flowfile.Step
	if source.parse() == nil {
		old = source.Steps
	}
	text, err := flowfile.WithFingerprints("yaml", r.YAML, old)
	if err == nil {
		err = source.setText(text)
	}
	if err == nil {
		err = checkEdited(ctx, b, source, old)
	}
	if err != nil {
		return nil, code.Fail(cmp.Or(code.Of(err), code.InvalidParams), "%s; nothing was stored", code.Message(err))
	}
	backup, err := source.store()
	if err != nil {
		return nil, err
	}
	result := &Result{Flow: new(source.Summary()), Saved: true}
	if backup != "" {
		result.Notes = []string{"the flow as it was is kept as " + backup}
	}
	if s.paused(r.Name) {
		result.Notes = append(result.Notes, "the run that is paused goes on with the flow as it was")
	}
	return result, nil
}

// checkEdited prepares a run with the defaults. A step that needs another value is not known well enough to be refused.
func checkEdited(ctx context.Context, b *browser.Browser, source *Source, old []flowfile.Step) error {
	values, required := map[string]string{}, map[string]bool{}
	for _, v := range source.Vars {
		if required[v.Name] = v.Default == nil; v.Default != nil {
			values[v.Name] = *v.Default
		} else {
			values[v.Name] = v.Name
		}
	}
	replay := newReplay(b, source, Options{}, values)
	for i, step := range source.Steps {
		// A flow may hold what the group debug has, but only a person puts that there.
		if step.In == "" && step.Kind().Debug && !b.Capabilities().Diagnostics && !slices.ContainsFunc(old, step.Same) {
			return code.Fail(code.NotPermitted, "step %d: %s is a step of the group debug; start the server with --dev or --tools debug", i, step.Kind().Name)
		}
		guessed := slices.ContainsFunc(source.varsOf(i), func(name string) bool { return required[name] })
		if failure := replay.prepare(ctx, i, step); failure != nil && !guessed {
			return code.Fail(failure.Code, "step %d, %s: %s", i, step, replay.hide(failure.Message))
		}
	}
	return nil
}
