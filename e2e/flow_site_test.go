package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const flowPassword = "correct-horse-9"

// flowBlog is a site with a login and a form, whose login page is not shown to whoever is signed in.
type flowBlog struct {
	url, host string
	// slow holds the post of that title, once it has been taken.
	slow *hold

	mu    sync.Mutex
	posts []string
	// button is the form's.
	button string
}

func newFlowBlog(t testing.TB) *flowBlog {
	b := &flowBlog{button: `<button id="publish" class="primary">Publish post</button>`, slow: &hold{arrived: make(chan struct{})}}
	b.slow.arrive = sync.OnceFunc(func() { close(b.slow.arrived) })
	page := func(w http.ResponseWriter, format string, args ...any) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html><title>Blog</title>"+format, args...)
	}
	form := func(w http.ResponseWriter, title, complaint string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		page(w, `<h1>Write</h1><p>%s</p><form method=post action=/new><label>Title <input name=title value="%s"></label>
			<label>Topic <select name=topic><option>News<option>Garden</select></label> %s <button type=reset>Clear</button></form>`, complaint, html.EscapeString(title), b.button)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("in"); err == nil || r.PostFormValue("pass") == flowPassword {
			http.SetCookie(w, &http.Cookie{Name: "in", Value: "1"})
			http.Redirect(w, r, "/new", http.StatusSeeOther)
			return
		}
		page(w, `<form method=post action=/login><label>Password <input type=password name=pass></label><button>Sign in</button></form>`)
	})
	mux.HandleFunc("GET /new", func(w http.ResponseWriter, _ *http.Request) { form(w, "", "") })
	mux.HandleFunc("POST /new", func(w http.ResponseWriter, r *http.Request) {
		title := r.PostFormValue("title")
		if title == "taken" {
			form(w, title, "Pick another")
			return
		}
		b.mu.Lock()
		b.posts = append(b.posts, title+"/"+r.PostFormValue("topic"))
		number := len(b.posts)
		b.mu.Unlock()
		if title == "slow" {
			b.slow.arrive()
			<-r.Context().Done()
		}
		http.Redirect(w, r, fmt.Sprint("/posts/", number), http.StatusSeeOther)
	})
	mux.HandleFunc("/posts/{number}", func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		title, _, _ := strings.Cut(b.posts[len(b.posts)-1], "/")
		page(w, `<h1>%s</h1><p>Post %s of %s</p>`, html.EscapeString(title), r.PathValue("number"), time.Now().Format(time.RFC1123))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	b.url, b.host = server.URL, server.Listener.Addr().String()
	return b
}

func (b *flowBlog) want(t testing.TB, posts ...string) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Equal(b.posts, posts) {
		t.Fatalf("the site has %q, want %q", b.posts, posts)
	}
}

// flowFile writes a file in the working folder, and returns its path.
func (s *sandbox) flowFile(name, text string) string {
	path := filepath.Join(s.work, name)
	check(s.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// savedFlow puts a flow where it is found by its name.
func (s *sandbox) savedFlow(name, text string) {
	check(s.t, os.MkdirAll(filepath.Join(s.state, "flows"), 0o700))
	check(s.t, os.WriteFile(filepath.Join(s.state, "flows", name+".yaml"), []byte(text), 0o600))
}

// flow runs a flow command, which must exit so.
func (s *sandbox) flow(code int, args ...string) finished {
	s.t.Helper()
	done := s.run("", append([]string{"flow"}, args...)...)
	if done.code != code {
		s.t.Fatalf("flow %q: want exit %d, got %s", args, code, done)
	}
	return done
}

// flowState is all the text that flows and their runs have left in the state folder.
func (s *sandbox) flowState() string {
	var all strings.Builder
	check(s.t, filepath.WalkDir(s.state, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(path, filepath.Join(s.state, "flow")) {
			all.Write(must(os.ReadFile(path)).in(s.t))
		}
		return err
	}))
	return all.String()
}
