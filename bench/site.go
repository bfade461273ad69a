package main

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
)

// offlinePolicy lets a page run as it was written, but ask only its own server for anything.
const offlinePolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; base-uri 'self'; form-action 'self'"

// The count is in a link because agent-browser's default view leaves plain text out.
const (
	counterPath   = "bench-counter"
	counterButton = "Add one"
	counterResult = "Clicked %d times"
	counterPage   = `<!doctype html><title>Counter</title><h1>Counter</h1>
<button onclick="document.links[0].textContent = 'Clicked ' + ++clicks + ' times'">Add one</button>
<p><a href="#">Not clicked</a><script>let clicks = 0</script>`
)

// site serves a folder and the counter page on loopback.
type site struct{ server *httptest.Server }

func serve(root string) (*site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: pageHandler(root)}}
	server.Start()
	return &site{server}, nil
}

func pageHandler(root string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", offlinePolicy)
		w.Header().Set("X-DNS-Prefetch-Control", "off")
		switch r.URL.Path {
		case "/" + counterPath:
			_, _ = io.WriteString(w, counterPage)
		case "/favicon.ico":
			// A 404 is a console error, which playwright-mcp would spend tokens on.
			w.WriteHeader(http.StatusNoContent)
		default:
			serveFile(w, r, root)
		}
	}
}

// serveFile differs from http.FileServer in not redirecting index.html, which would be timed.
func serveFile(w http.ResponseWriter, r *http.Request, root string) {
	file, err := os.Open(filepath.Join(root, filepath.Clean("/"+r.URL.Path)))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, info.Name(), info.ModTime(), file)
}

func (s *site) url(path string) string {
	return s.server.URL + (&url.URL{Path: "/" + path}).EscapedPath()
}

func (s *site) close() { s.server.Close() }
