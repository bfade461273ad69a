package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// site is a web server on loopback.
type site struct {
	// url has no trailing slash, and host is what --allow takes.
	url, host string

	mu       sync.Mutex
	requests []string
	holds    map[string]*hold
}

// newSite serves HTML bodies by path, and an empty page anywhere else.
func newSite(t testing.TB, pages map[string]string) *site {
	s := &site{holds: map[string]*hold{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.URL.RequestURI())
		h := s.holds[r.URL.Path]
		s.mu.Unlock()
		if h != nil {
			h.arrive()
			select {
			case <-h.released:
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		io.WriteString(w, "<!doctype html>"+pages[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	s.url, s.host = server.URL, server.Listener.Addr().String()
	return s
}

// asked returns the requests so far that start with a prefix, in order.
func (s *site) asked(prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(uri string) bool { return !strings.HasPrefix(uri, prefix) })
}

// hold is a path whose answer waits for the test.
type hold struct {
	// arrived is closed by the first request.
	arrived, released chan struct{}
	arrive            func()
}

func (s *site) hold(path string) *hold {
	h := &hold{arrived: make(chan struct{}), released: make(chan struct{})}
	h.arrive = sync.OnceFunc(func() { close(h.arrived) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds[path] = h
	return h
}

func (h *hold) release() { close(h.released) }
