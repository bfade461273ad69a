package app

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/intent"
)

func (a *App) Flows() flow.Library { return flow.Library{Home: a.Home} }

func (a *App) finder() (heal.Finder, error) {
	command := a.RescueCmd
	if runtime.GOOS == "windows" {
		// There a backslash is part of a path.
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	parser := &shellwords.Parser{}
	words, err := parser.Parse(command)
	switch {
	case err != nil:
		return heal.Finder{}, Usagef("--rescue-cmd %q: a quote or a bracket is not closed; give a program and its arguments", command)
	case parser.Position >= 0:
		return heal.Finder{}, Usagef("--rescue-cmd %q: it runs with no shell, so ; & | < > must be quoted; put a pipeline in a script", command)
	case len(words) > 0:
		words[0] = ExpandHome(words[0])
	}
	return heal.Finder{Rescue: words}, nil
}

func (a *App) addIntents(w *wiring) {
	memory := intent.Memory{Dir: filepath.Join(a.Home, "intents"), Finder: w.finder}
	w.options.Recall = memory.Recall
	w.listen(func(_ context.Context, attempt browser.Attempt) {
		if err := memory.Learn(attempt); err != nil {
			a.Tell("an intent was not remembered: %v", err)
		}
	})
}

// WithWorkers is WithBrowser for work that replays flows, so many at a time. It completes the options.
func (a *App) WithWorkers(ctx context.Context, count int, options flow.Options, work func(flow.Workers, flow.Options) error) error {
	switch {
	case count < 1 || count > flow.MaxWorkers:
		return Usagef("--parallel %d: give a number from 1 to %d", count, flow.MaxWorkers)
	case count > 1 && a.Profile != "":
		return Usagef("--parallel cannot go with --profile, which one Chrome at a time can have; save the login with 'login' and give --site")
	}
	return a.wired(nil, func(w *wiring) error {
		options.Finder, options.Span, options.Login = w.finder, w.span, w.login
		w.options.Describe, w.options.WatchWrites = true, options.EachRow || w.login != nil
		if options.OnGrid = a.GridURL != ""; options.OnGrid {
			return launchEach(ctx, w.options, count, func(workers flow.Workers) error { return work(workers, options) })
		}
		return launch(ctx, w.options, func(b *browser.Browser) error {
			return work(slices.Repeat(flow.Workers{b}, count), options)
		})
	})
}

// launchEach gives each worker a Browser of its own, where they would otherwise share one Chrome.
func launchEach(ctx context.Context, options browser.Options, count int, work func(flow.Workers) error) error {
	if count == 0 {
		return work(nil)
	}
	return launch(ctx, options, func(b *browser.Browser) error {
		return launchEach(ctx, options, count-1, func(others flow.Workers) error { return work(append(others, b)) })
	})
}

// RunFlow replays a flow that has been read in a browser of its own, and keeps the run. The error means that no step was run.
func (a *App) RunFlow(ctx context.Context, source *flow.Source, options flow.Options) (run *flow.Run, err error) {
	err = a.WithWorkers(ctx, 1, options, func(workers flow.Workers, options flow.Options) error {
		replay, err := flow.Prepare(ctx, workers[0], source, options)
		if err == nil {
			run, err = replay.Play(ctx)
		}
		return err
	})
	return run, err
}
