package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type modelCommand struct {
	List   modelList   `cmd:"" example:"model list" help:"List the models that can be downloaded, and those that are here."`
	Setup  modelSetup  `cmd:"" example:"model setup qwen3.5-4b" help:"Download a model, serve it with llama-server, test it, and make it the judge."`
	Status modelStatus `cmd:"" example:"model status" help:"Say whether the model's server is running."`
	Stop   modelStop   `cmd:"" example:"model stop" help:"End the server that setup started."`
}

type modelList struct {
	output
}

func (c modelList) Run(a *app.App) error {
	models, err := a.Models().List()
	if err != nil {
		return err
	}
	rows := [][]string{{"NAME", "SIZE", "STATE", ""}}
	for _, m := range models {
		state := "not downloaded"
		switch {
		case m.Running:
			state = "running"
		case m.Present:
			state = "here"
		case m.ToDownload < m.Bytes:
			state = figures.Bytes(m.ToDownload) + " to go"
		}
		rows = append(rows, []string{snapshot.Clean(m.Name), figures.Bytes(m.Bytes), state, m.About})
	}
	return c.print(map[string]any{"models": models}, figures.Table(rows))
}

type modelSetup struct {
	Model       string `arg:"" optional:"" help:"A name from 'model list', or a .gguf file. The default is the one that was last set up, or else qwen3.5-4b."`
	NeedsExpect bool   `help:"Keep a model that cannot tell when a goal is reached. Each goal then needs --expect."`
	output
}

func (c modelSetup) Run(ctx context.Context, a *app.App) error {
	find := a.Models().Named
	if model.IsFile(c.Model) {
		find = model.FromFile
	}
	m, err := find(app.ExpandHome(c.Model))
	if err != nil {
		return err
	}
	server, err := a.SetUpModel(ctx, m, c.NeedsExpect, setupProgress(m))
	if ctx.Err() != nil && err != nil {
		tell("What was downloaded is kept, and 'model setup %s' goes on from there.", c.Model)
		return errInterrupted
	} else if err != nil {
		return err
	}
	if a.LlamaURL != server.URL && a.Source("llama-url") != config.FromDefault && a.Source("llama-url") != config.FromFile {
		tell("a %s sets another llama-url here, and wins over the stored one", a.Source("llama-url"))
	}
	if a.JudgeBar != "" {
		tell("judge-bar is set, and wins over the fitted bar")
	}
	return c.print(server, describeServer(server)+"It is stored as llama-url; restart any host that is running. 'model stop' ends it.\n")
}

// setupProgress tells of each stage, and of a download every few seconds.
func setupProgress(m model.Model) func(model.Progress) {
	var stage model.Stage
	var told time.Time
	return func(p model.Progress) {
		switch {
		case p.Stage == stage && time.Since(told) < 5*time.Second:
			return
		case p.Stage == stage:
			tell("%s of %s", figures.Bytes(p.Done), figures.Bytes(p.Total))
		case p.Stage == model.Downloading:
			tell("Downloading %s into %s.", figures.Bytes(m.ToDownload), m.File)
		case p.Stage == model.Loading:
			tell("Starting llama-server with %s.", snapshot.Clean(m.Name))
		default:
			tell("Testing it.")
		}
		stage, told = p.Stage, time.Now()
	}
}

func describeServer(s model.Server) string {
	switch name := snapshot.Clean(s.Model); {
	case s.File == "":
		return "No model is set up; 'model setup' does that.\n"
	case !s.Running:
		return name + " is not running; 'model setup' starts it.\n"
	case s.Bar == 0:
		return fmt.Sprintf("%s is running at %s as process %d. It has no goal_done bar, so give each goal --expect.\n", name, s.URL, s.PID)
	default:
		return fmt.Sprintf("%s is running at %s as process %d, with the goal_done bar %.3g.\n", name, s.URL, s.PID, s.Bar)
	}
}

type modelStatus struct {
	output
}

func (c modelStatus) Run(a *app.App) error {
	server, err := a.Models().Server()
	if err != nil {
		return err
	}
	return c.print(server, describeServer(server))
}

type modelStop struct{}

func (modelStop) Run(a *app.App) error {
	wasRunning, err := a.Models().Stop()
	if err == nil && !wasRunning {
		tell("No server that 'model setup' started is running.")
	}
	return err
}
