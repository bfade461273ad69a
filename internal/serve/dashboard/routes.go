package dashboard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/journal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/measure"
)

const maxRequestBytes = 1 << 20

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.file)
	mux.HandleFunc("GET /page/{token}/{file}", s.file)
	for pattern, answer := range map[string]handler{
		"GET /api/stats":       s.stats,
		"GET /api/measure":     s.measure,
		"GET /api/failed-runs": s.failedRuns,
		"POST /api/doctor":     s.doctor,
		"GET /api/judge":       s.judgeProfile,
		"POST /api/judge":      s.askJudge,

		"GET /api/models":         s.listModels,
		"POST /api/models/setup":  s.setUpModel,
		"POST /api/models/cancel": s.cancelSetup,
		"POST /api/models/stop":   s.stopModel,

		"GET /api/settings":                 s.listSettings,
		"POST /api/settings/{name}/preview": s.previewSetting,
		"POST /api/settings/{name}":         s.saveSetting,

		"GET /api/flows":                                  s.listFlows,
		"GET /api/flows/{name}":                           s.showFlow,
		"GET /api/flows/{name}/runs":                      s.listFlowRuns,
		"POST /api/flows/{name}/runs":                     s.startFlow,
		"GET /api/flows/{name}/runs/{id}":                 s.showFlowRun,
		"GET /api/flows/{name}/runs/{id}/pictures/{file}": s.flowPicture,

		"GET /api/goals":                      s.listGoals,
		"POST /api/goals":                     s.startGoal,
		"GET /api/goals/{id}":                 s.showGoal,
		"GET /api/goals/{id}/pictures/{file}": s.goalPicture,

		"GET /api/sessions":       s.listSessions,
		"POST /api/sessions/{id}": s.askSession,

		"GET /api/job":       func(*http.Request) (any, error) { return s.jobs.latest(), nil },
		"POST /api/job/stop": func(*http.Request) (any, error) { return s.jobs.stop(), nil },
	} {
		mux.Handle(pattern, answer)
	}
	return mux
}

// handler answers with a picture or a stream, or with any other value as JSON.
type handler func(*http.Request) (any, error)

type picture []byte

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := h(r)
	data, isPicture := value.(picture)
	lines, isStream := value.(stream)
	switch kind := http.DetectContentType(data); {
	case errors.Is(err, fs.ErrNotExist):
		writeError(w, http.StatusNotFound, "That is not kept, or no longer.")
	case code.Of(err) == code.NotFound:
		writeError(w, http.StatusNotFound, code.Message(err))
	case errors.Is(err, errBusy):
		writeError(w, http.StatusConflict, err.Error())
	case err != nil:
		writeError(w, http.StatusBadRequest, code.Message(err))
	case isStream:
		lines.send(w)
	case !isPicture:
		writeJSON(w, http.StatusOK, value)
	case kind == "image/png" || kind == "image/jpeg":
		w.Header().Set("Content-Type", kind)
		_, _ = w.Write(data)
	default:
		writeError(w, http.StatusNotFound, "That is not a picture.")
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, map[string]string{"error": redacted(message)})
}

func readBody(r *http.Request) (string, error) {
	data, err := io.ReadAll(r.Body)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		err = fmt.Errorf("a request may have %d KiB at most", maxRequestBytes>>10)
	}
	return string(data), err
}

// decode refuses a field that it does not know, so that nobody takes one for a setting that held.
func decode(r *http.Request, into any) error {
	text, err := readBody(r)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("the request was not understood (%w); a run takes its settings from the config file and the dashboard's own start", err)
	}
	return nil
}

func sinceOf(r *http.Request) (time.Time, error) {
	return figures.Since(r.URL.Query().Get("since"), time.Now())
}

// report is what the page needs beside a command's JSON. It makes days of the quarters in its own time zone, which may not be ours.
type report[Period any] struct {
	Warnings []string `json:"warnings"`
	Quarters []Period `json:"quarters"`
}

func (s *server) stats(r *http.Request) (any, error) {
	since, err := sinceOf(r)
	if err != nil {
		return nil, err
	}
	stats, err := s.App.Stats(r.Context(), since)
	if err != nil {
		return nil, err
	}
	return struct {
		*journal.Stats
		report[journal.Period]
	}{stats, report[journal.Period]{stats.Warnings(), stats.Quarters}}, nil
}

func (s *server) measure(r *http.Request) (any, error) {
	since, err := sinceOf(r)
	if err != nil {
		return nil, err
	}
	s.measuring.Lock()
	defer s.measuring.Unlock()
	measured, err := s.Transcripts.Measure(r.Context(), since)
	if err != nil {
		return nil, err
	}
	return struct {
		*measure.Report
		report[measure.Period]
	}{measured, report[measure.Period]{measured.Warnings(), measured.Quarters}}, nil
}

func (s *server) doctor(r *http.Request) (any, error) {
	a, err := s.App.Reloaded()
	if err != nil {
		return nil, err
	}
	found, err := a.Diagnose(r.Context(), s.CheckArgs)
	if err != nil {
		return nil, err
	}
	for i, check := range found.Checks {
		found.Checks[i].Detail = redacted(check.Detail)
	}
	return found, nil
}
