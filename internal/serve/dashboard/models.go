package dashboard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
)

// setupState is the latest setup of a model that the page started. It goes on when the page is closed.
type setupState struct {
	Model   string `json:"model"`
	Running bool   `json:"running"`
	model.Progress
	// One of these tells how it ended.
	Note  string `json:"note"`
	Error string `json:"error"`
}

// setups runs one at a time, and beside any flow or goal, since a download is long.
type setups struct {
	serving context.Context
	workers sync.WaitGroup

	mu     sync.Mutex
	state  setupState
	cancel context.CancelFunc
}

func (s *setups) start(a *app.App, m model.Model) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state.Running || s.serving.Err() != nil {
		return errors.New("a model is being set up; wait for it, or cancel that")
	}
	ctx, cancel := context.WithCancel(s.serving)
	s.state, s.cancel = setupState{Model: m.Name, Running: true}, cancel
	s.workers.Go(func() {
		defer cancel()
		server, err := a.SetUpModel(ctx, m, false, func(p model.Progress) { s.change(func() { s.state.Progress = p }) })
		s.change(func() {
			switch s.state.Running = false; {
			case err == nil:
				s.state.Note = readyNote(a, server)
			case underway.IsStopped(ctx):
				s.state.Note = "The setup was cancelled. What was downloaded is kept, and the next one goes on from there."
			default:
				s.state.Error = redacted(code.Message(err))
			}
		})
	})
	return nil
}

func readyNote(a *app.App, server model.Server) string {
	if from := a.Source("llama-url"); a.LlamaURL != server.URL && (from == config.FromFlag || from == config.FromVariable) {
		return fmt.Sprintf("%s is running and stored as llama-url, but a %s of the dashboard's wins over that.", server.Model, from)
	}
	return server.Model + " is the judge now. Restart any host that is running."
}

func (s *setups) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *setups) stop() {
	s.change(func() {
		if s.cancel != nil {
			s.cancel()
		}
	})
}

// wait is called once serving has ended. stop takes the lock, so no setup can be starting when the wait begins.
func (s *setups) wait() {
	s.stop()
	s.workers.Wait()
}

func (s *server) listModels(*http.Request) (any, error) {
	var view struct {
		Models []model.Model `json:"models"`
		Setup  setupState    `json:"setup"`
	}
	// In this order, a setup that has ended is never shown with the list from before its end.
	s.setups.change(func() { view.Setup = s.setups.state })
	var err error
	view.Models, err = s.App.Models().List()
	return view, err
}

// setUpModel takes only a name of the list, and downloads no more than the person was told.
func (s *server) setUpModel(r *http.Request) (any, error) {
	var request struct {
		Name     string `json:"name"`
		Download int64  `json:"download"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	a, err := s.App.Reloaded()
	if err != nil {
		return nil, err
	}
	m, err := a.Models().Named(request.Name)
	switch {
	case err != nil || request.Name == "":
		return nil, code.Fail(code.NotFound, "the list has no model %.60q; a file of your own is set up with 'leanbrowser-mcp model setup FILE'", request.Name)
	case m.ToDownload > request.Download:
		return nil, fmt.Errorf("%s would download %s, which is more than was agreed to; look at the list again", m.Name, figures.Bytes(m.ToDownload))
	}
	return struct{}{}, s.setups.start(a, m)
}

func (s *server) cancelSetup(*http.Request) (any, error) {
	s.setups.stop()
	return struct{}{}, nil
}

func (s *server) stopModel(*http.Request) (any, error) {
	_, err := s.App.Models().Stop()
	s.setups.change(func() { s.setups.state.Note = "" })
	return struct{}{}, err
}
