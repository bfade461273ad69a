package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

const largePath, clickedPath = "bench-large", "bench-clicked"

// largePage tells its server which button was clicked.
var largePage = sync.OnceValue(func() string {
	var page strings.Builder
	page.WriteString(`<!doctype html><title>Parts</title>
<script>onclick = e => navigator.sendBeacon("/` + clickedPath + `", e.target.textContent)</script><table>`)
	for n := range largeRows {
		fmt.Fprintf(&page, "<tr><td><a href=/%d>Part %[1]d</a><td><button>Take %[1]d</button>", n)
	}
	return page.String() + "</table>"
})

// site serves a folder, the counter page and the large page on loopback.
type site struct {
	root   string
	server *httptest.Server
	// clicked has the names of the large page's buttons as they are clicked.
	clicked chan string
}

func serve(root string) (*site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &site{root: root, clicked: make(chan string, 1)}
	s.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: s}}
	s.server.Start()
	return s, nil
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", offlinePolicy)
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	switch r.URL.Path {
	case "/" + counterPath:
		_, _ = io.WriteString(w, counterPage)
	case "/" + largePath:
		_, _ = io.WriteString(w, largePage())
	case "/" + clickedPath:
		name, _ := io.ReadAll(r.Body)
		select {
		case s.clicked <- string(name):
		default:
		}
	case "/favicon.ico":
		// A 404 is a console error, which playwright-mcp would spend tokens on.
		w.WriteHeader(http.StatusNoContent)
	default:
		serveFile(w, r, s.root)
	}
}

// forgetClicks drops a click that came after its server was given up on.
func (s *site) forgetClicks() {
	select {
	case <-s.clicked:
	default:
	}
}

// awaitClick waits for the next click on the large page, which must be on the named button.
func (s *site) awaitClick(ctx context.Context, name string) error {
	select {
	case got := <-s.clicked:
		if got != name {
			return fmt.Errorf("the click was on %.40q", got)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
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
