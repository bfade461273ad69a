package dashboard

import (
	"io"
	"net/http"

	"github.com/leanbrowser/leanbrowser-mcp/internal/watch"
)

func (s *server) listSessions(r *http.Request) (any, error) {
	return watch.List(r.Context(), s.App.Home), nil
}

// askSession passes a request on. What lasts, such as a person's hold on a tab, ends when the page is closed.
func (s *server) askSession(r *http.Request) (any, error) {
	var request watch.Request
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	lines, err := watch.Ask(r.Context(), s.App.Home, r.PathValue("id"), request)
	return stream{lines}, err
}

// stream is lines of JSON, which are sent as they come.
type stream struct{ io.Reader }

func (s stream) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	_, _ = io.Copy(flushing{w}, s.Reader)
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.w.Write(data)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.w).Flush()
}
