//go:build widgets

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

const (
	widgetSources = "../testdata/widgets"
	widgetModules = "../.cache/widgets/node_modules"
	// widgetPatience only ends a test that would otherwise hang.
	widgetPatience = time.Minute
)

// widgetRig is a browser, and a server for the pages of testdata/widgets.
type widgetRig struct {
	*browser.Browser
	url string

	mu     sync.Mutex
	visits []*widgetVisit
}

// widgetVisit is one load of a page. The page answers questions on what its libraries hold.
type widgetVisit struct {
	*browser.Observation
	questions, answers chan string
}

func widgetStart(t *testing.T) *widgetRig {
	t.Helper()
	shell, err := os.ReadFile(widgetSources + "/shell.html")
	if err != nil {
		t.Fatal(err)
	}
	rig := &widgetRig{}
	mux := http.NewServeMux()
	mux.Handle("/bundle/", http.StripPrefix("/bundle/", http.FileServer(http.Dir(widgetBundle(t)))))
	mux.HandleFunc("/page/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Write(bytes.ReplaceAll(shell, []byte("PAGE"), []byte(r.PathValue("name"))))
	})
	mux.HandleFunc("/cities", widgetCities)
	mux.HandleFunc("/questions", rig.sendQuestions)
	mux.HandleFunc("/answer", func(_ http.ResponseWriter, r *http.Request) {
		answer, _ := io.ReadAll(r.Body)
		rig.visitOf(r).answers <- string(answer)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	rig.url = server.URL
	if rig.Browser, err = browser.Launch(t.Context(), browser.Options{Authority: policy.Local, Home: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rig.Close() })
	return rig
}

// widgetBundle builds each page with the libraries it imports, and returns the folder that holds them.
func widgetBundle(t *testing.T) string {
	t.Helper()
	modules, _ := filepath.Abs(widgetModules)
	pages, _ := filepath.Glob(widgetSources + "/pages/*")
	out := t.TempDir()
	// Without its install script, bin/esbuild is a Node program that starts the real one.
	cmd := exec.CommandContext(t.Context(), "node", append([]string{filepath.Join(modules, "esbuild/bin/esbuild"),
		"--bundle", "--minify", "--jsx=automatic", "--loader:.ttf=dataurl", "--log-level=error", "--outdir=" + out}, pages...)...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("bundling (make test-widgets installs the libraries): %v\n%s", err, output)
	}
	return out
}

func widgetCities(w http.ResponseWriter, r *http.Request) {
	text := strings.ToLower(r.FormValue("q"))
	_ = json.NewEncoder(w).Encode(slices.DeleteFunc([]string{"New York", "York", "Yokohama", "Paris"}, func(city string) bool {
		return text == "" || !strings.Contains(strings.ToLower(city), text)
	}))
}

func (rig *widgetRig) visitOf(r *http.Request) *widgetVisit {
	number, _ := strconv.Atoi(r.FormValue("visit"))
	rig.mu.Lock()
	defer rig.mu.Unlock()
	return rig.visits[number]
}

func (rig *widgetRig) sendQuestions(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for http.NewResponseController(w).Flush() == nil {
		select {
		case question := <-rig.visitOf(r).questions:
			fmt.Fprintf(w, "data: %s\n\n", question)
		case <-r.Context().Done():
			return
		}
	}
}

func (rig *widgetRig) open(t *testing.T, page string) *widgetVisit {
	t.Helper()
	visit := &widgetVisit{questions: make(chan string, 1), answers: make(chan string, 1)}
	rig.mu.Lock()
	url := fmt.Sprintf("%s/page/%s?visit=%d", rig.url, page, len(rig.visits))
	rig.visits = append(rig.visits, visit)
	rig.mu.Unlock()
	result, err := rig.Open(t.Context(), browser.OpenRequest{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	visit.Observation = result.Observation
	rig.overlooksNothing(t)
	return visit
}

// overlooksNothing checks the view against Chrome's accessibility tree.
func (rig *widgetRig) overlooksNothing(t *testing.T) {
	t.Helper()
	if missing, err := rig.Overlooked(t.Context()); err != nil || len(missing) > 0 {
		t.Errorf("the view lacks %v (%v)", missing, err)
	}
}

// run sends one batch, and checks that it ends with the error code given (at its last step), or with none.
func (rig *widgetRig) run(t *testing.T, snapshotID, code string, steps ...browser.Step) (reply string) {
	t.Helper()
	result, err := rig.Batch(t.Context(), browser.BatchRequest{Steps: steps, SnapshotID: snapshotID})
	if err != nil {
		reply = err.Error() + "\n"
	}
	if result != nil && result.Observation != nil {
		reply += result.Observation.Text
		for _, notice := range result.Observation.Notices {
			reply += "\n" + notice.Kind + ": " + notice.Text
		}
	}
	t.Log("reply:\n" + reply)
	rig.overlooksNothing(t)
	failure, failed := errors.AsType[*browser.Error](err)
	if (err != nil) != (code != "") || (failed && (failure.Code != code || failure.Step == nil || *failure.Step != len(steps)-1)) {
		t.Errorf("the batch ended with %v; want code %q", err, code)
	}
	return reply
}

// holds checks what the page's libraries say that they hold.
func (v *widgetVisit) holds(t *testing.T, state widgetState) {
	t.Helper()
	for name, value := range state {
		v.questions <- name
		select {
		case answer := <-v.answers:
			var decoded any
			_ = json.Unmarshal([]byte(answer), &decoded)
			got, _ := json.Marshal(decoded)
			if want, _ := json.Marshal(value); !bytes.Equal(got, want) {
				t.Errorf("%s holds %s; want %s", name, got, want)
			}
		case <-time.After(widgetPatience):
			t.Fatalf("the page did not say what %s holds", name)
		}
	}
}
