package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// Models are the local ones, and their server.
func (a *App) Models() model.Folder { return model.In(a.Home) }

// SetUpModel makes a model the judge: it downloads, serves and tests it, and stores its address as llama-url.
// With needsExpect it gets no bar, so that its word is never success.
func (a *App) SetUpModel(ctx context.Context, m model.Model, needsExpect bool, progress func(model.Progress)) (model.Server, error) {
	if a.JudgeURL != "" {
		return model.Server{}, errors.New("judge-url is set, and there can be only one judge; remove it with 'config unset judge-url', or from LEANBROWSER_JUDGE_URL")
	}
	proxy, err := judge.Proxy(a.Proxy)
	if err != nil {
		return model.Server{}, Usage(err)
	}
	client := &http.Client{Transport: &http.Transport{Proxy: proxy}}
	defer client.CloseIdleConnections()
	test := func(ctx context.Context, server model.Server) (float64, error) {
		return testModel(ctx, server, needsExpect)
	}
	server, err := a.Models().SetUp(ctx, m, model.Setup{Hub: model.Hub{URL: os.Getenv("HF_ENDPOINT"), Client: client}, Progress: progress, Test: test})
	if err != nil {
		return server, err
	}
	return server, config.In(a.Home).Set("llama-url", server.URL)
}

func testModel(ctx context.Context, server model.Server, needsExpect bool) (bar float64, _ error) {
	j, err := judge.New(judge.Config{LlamaURL: server.URL, Key: server.Key})
	if err == nil {
		_, err = j.Ask(ctx, judge.Request{State: "The door is open.", Questions: []judge.Question{{ID: "test", Type: judge.Noul, Instructions: "Is the door open?"}}})
	}
	if err == nil && !needsExpect {
		bar, err = goal.FitBar(ctx, j)
	}
	switch {
	case errors.Is(err, goal.ErrCannotTell):
		return 0, fmt.Errorf("%s is refused, since %w. Try a larger model; or keep it with 'model setup --needs-expect', and give every goal the text to expect", server.Model, err)
	case err != nil:
		return 0, fmt.Errorf("%s cannot be the judge: %w", server.Model, err)
	}
	return bar, nil
}
