// Package dashboard serves one page on loopback that shows what the commands
// show, runs flows and goals as they do, and shows running browsers live. No request can name a program or a path.
package dashboard

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
)

//go:embed page/*.html page/*.css page/*.svg page/*.js
var page embed.FS

// Config is what the dashboard's command was started with.
type Config struct {
	// App has the settings of the start. Whatever is run takes its Reloaded one.
	App         *app.App
	Transcripts app.Transcripts
	// Budgets is the task that each goal's is made from.
	Budgets goal.Task
	// CheckArgs is for App.Diagnose.
	CheckArgs func(ctx context.Context, args []string) error
}

type server struct {
	Config
	token, port string
	jobs        jobs
	setups      setups
	// measuring is held while transcripts are read, so that reloads do not multiply the memory.
	measuring sync.Mutex
}

// Serve answers on a port of 127.0.0.1, any free one for 0, until ctx ends. ready is given the address to open.
func Serve(ctx context.Context, port int, started Config, ready func(address string) error) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w; give another --port, or none for a free one", err)
	}
	defer listener.Close()
	port = listener.Addr().(*net.TCPAddr).Port
	withdraw, err := live.AnnounceDashboard(started.App.Home, port)
	if err != nil {
		return err
	}
	defer withdraw()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{Config: started, token: rand.Text(), port: strconv.Itoa(port), jobs: jobs{serving: ctx}, setups: setups{serving: ctx}}
	if err := ready("http://" + listener.Addr().String() + "/?token=" + s.token); err != nil {
		return err
	}
	web := &http.Server{Handler: s.guarded(s.routes()), ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10, BaseContext: func(net.Listener) context.Context { return ctx }}
	var serving sync.WaitGroup
	serving.Go(func() {
		defer cancel()
		err = web.Serve(listener)
	})
	<-ctx.Done()
	// Requests have been cancelled, and get a moment to close their browsers.
	closing, expire := context.WithTimeout(context.Background(), 2*time.Second)
	defer expire()
	if web.Shutdown(closing) != nil {
		_ = web.Close()
	}
	serving.Wait()
	s.jobs.wait()
	s.setups.wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guarded lets through only the requests of our own page. There is no cookie, since a browser would send it to every other port of 127.0.0.1.
func (s *server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "Referrer-Policy": "no-referrer", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		if status, why := s.refusal(r); status != 0 {
			writeError(w, status, why)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
		next.ServeHTTP(w, r)
	})
}

func (s *server) refusal(r *http.Request) (status int, why string) {
	token := r.URL.Query().Get("token")
	// The page's files have it in their folder's name, so that modules can import each other.
	if rest, isFile := strings.CutPrefix(r.URL.Path, "/page/"); isFile {
		token, _, _ = strings.Cut(rest, "/")
	}
	host := strings.ToLower(r.Host)
	name, _ := strings.CutSuffix(host, ":"+s.port)
	origins := r.Header.Values("Origin")
	switch {
	case (name != "127.0.0.1" && name != "localhost") || (name == host && s.port != "80"):
		return http.StatusForbidden, "The dashboard answers only to 127.0.0.1 or localhost, on its own port."
	case len(origins) > 1 || (len(origins) == 1 && origins[0] != "http://"+host):
		return http.StatusForbidden, "The dashboard answers no other site."
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		return http.StatusUnauthorized, "The token is missing or out of date. Open the address that 'leanbrowser-mcp dashboard' or 'watch' printed when it last started."
	}
	return 0, ""
}

func (s *server) file(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	if name == "" {
		name = "index.html"
	}
	data, err := page.ReadFile("page/" + name)
	if err != nil {
		writeError(w, http.StatusNotFound, "The page has no such file.")
		return
	}
	// The system's own table of types may be wrong, as it often is on Windows.
	kind := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}[path.Ext(name)]
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = w.Write(bytes.ReplaceAll(data, []byte("/page/TOKEN/"), []byte("/page/"+s.token+"/")))
}
