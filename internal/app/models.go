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
func (a *App) SetUpModel(ctx context.Context, m model.Model, progress func(model.Progress)) (model.Server, error) {
	if a.JudgeURL != "" {
		return model.Server{}, errors.New("judge-url is set, and there can be only one judge; remove it with 'config unset judge-url', or from LEANBROWSER_JUDGE_URL")
	}
	proxy, err := judge.Proxy(a.Proxy)
	if err != nil {
		return model.Server{}, Usage(err)
	}
	client := &http.Client{Transport: &http.Transport{Proxy: proxy}}
	defer client.CloseIdleConnections()
	server, err := a.Models().SetUp(ctx, m, model.Setup{Hub: model.Hub{URL: os.Getenv("HF_ENDPOINT"), Client: client}, Progress: progress, Fit: fitBar})
	if err != nil {
		return server, err
	}
	return server, config.In(a.Home).Set("llama-url", server.URL)
}

func fitBar(ctx context.Context, server model.Server) (bar float64, _ error) {
	j, err := judge.New(judge.Config{LlamaURL: server.URL, Key: server.Key})
	if err == nil {
		bar, err = goal.FitBar(ctx, j)
	}
	if err != nil {
		return 0, fmt.Errorf("%s cannot be the judge: %w", server.Model, err)
	}
	return bar, nil
}
