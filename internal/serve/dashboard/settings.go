package dashboard

import (
	"errors"
	"net/http"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

func (s *server) listSettings(*http.Request) (any, error) { return s.App.PageSettings() }

func (s *server) planChange(r *http.Request) (*app.PageChange, error) {
	var request struct {
		Values []string `json:"values"`
		Remove bool     `json:"remove"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	if request.Remove != (request.Values == nil) {
		return nil, errors.New("give either values or remove")
	}
	return s.App.PlanPageChange(r.Context(), r.PathValue("name"), request.Values)
}

func (s *server) previewSetting(r *http.Request) (any, error) { return s.planChange(r) }

func (s *server) saveSetting(r *http.Request) (any, error) {
	change, err := s.planChange(r)
	if err != nil || change.Same {
		return change, err
	}
	return change, change.Make()
}
