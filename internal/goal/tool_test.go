package goal

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// eagerJudge takes the first option of every choice, and finds the goal done where a page says "Finished".
// before is told of each request.
func eagerJudge(t *testing.T, before func(body string) (status int)) func() (*judge.Judge, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, err := judge.ParseRequest(string(body))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		if status := before(string(body)); status != http.StatusOK {
			http.Error(w, `{"detail":"too many tokens"}`, status)
			return
		}
		all := answers{}
		for _, q := range request.Questions {
			a := judge.Answer{Type: q.Type, Score: new(1.0), Noul: new(float64(strings.Count(string(body), "Finished")))}
			if q.Type == judge.Choice {
				a.Choice, a.Probabilities = q.Options[0].Name, map[string]float64{q.Options[0].Name: 1}
			}
			all[q.ID] = a
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"answers": all})
	}))
	t.Cleanup(server.Close)
	return func() (*judge.Judge, error) { return judge.New(judge.Config{URL: server.URL}) }
}

// serve returns a site's address, and a way to call the tool in a browser that can reach it.
func serve(t *testing.T, s *Service, site http.HandlerFunc, onAttempt func(browser.Attempt)) (url string, call func(arguments string) *toolResult) {
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	host := []string{server.Listener.Addr().String()}
	b, err := browser.Launch(context.Background(), browser.Options{Allow: host, Only: host, Home: t.TempDir(), Executable: os.Getenv("LEANBROWSER_EXECUTABLE"),
		OnAttempt: func(_ context.Context, a browser.Attempt) { onAttempt(a) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close(); s.Close() })
	return server.URL, func(arguments string) *toolResult {
		result, failure := s.Tool().Call(t.Context(), tools.Env{Browser: b}, json.RawMessage(arguments))
		if failure != nil {
			t.Fatal(failure)
		}
		return result.(*toolResult)
	}
}

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "lb")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("HOME", home)
	m.Run()
}

func TestAJudgeSlowerThanACallGetsThrough(t *testing.T) {
	t.Parallel()
	// Each request uses up the time of its call, and is answered only during the next.
	timeUp, answer := make(chan context.CancelFunc, 1), make(chan struct{})
	var requests atomic.Int32
	s := NewService(eagerJudge(t, func(body string) int {
		if len(body) > 12_000 {
			return http.StatusUnprocessableEntity
		}
		requests.Add(1)
		(<-timeUp)()
		<-answer
		return http.StatusOK
	}), NewJournal(t.TempDir()))
	s.pauseAfter = func(ctx context.Context) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithCancel(ctx)
		timeUp <- cancel
		if requests.Load() > 0 {
			answer <- struct{}{}
		}
		return ctx, cancel
	}
	url, call := serve(t, s, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			io.WriteString(w, `<p><a href="/end">On</a>`+strings.Repeat("<p>Some words that make this page too long for the judge at first.", 400))
		} else {
			io.WriteString(w, "<p>Finished")
		}
	}, func(browser.Attempt) {})

	result := call(fmt.Sprintf(`{"goal":"Go on","url":%q}`, url))
	for steps := range 2 {
		if text := reply.Text(result, nil); result.Status != Running || len(result.Steps) != steps || !strings.Contains(text, "id="+result.ID) {
			t.Fatalf("want a pause after %d steps, got %s", steps, text)
		}
		result = call(fmt.Sprintf(`{"id":%q}`, result.ID))
	}
	if result.Status != Success || requests.Load() != 2 || result.Usage.Requests != 2 {
		t.Errorf("after %d requests: %s", requests.Load(), reply.Text(result, nil))
	}
}

func TestAnUnknownActionIsNeverRepeated(t *testing.T) {
	t.Parallel()
	var payments atomic.Int32
	gaveUp := make(chan struct{})
	s := NewService(eagerJudge(t, func(string) int { return http.StatusOK }), NewJournal(t.TempDir()))
	s.pauseAfter = context.WithCancel
	url, call := serve(t, s, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/pay" {
			payments.Add(1)
			<-gaveUp
		}
		// The click hangs until the core has given it up, and then leaves the page in a new state.
		io.WriteString(w, `<!doctype html><button onclick="const x = new XMLHttpRequest(); x.open('POST', '/pay', false); x.send(); document.body.append('Hm')">Pay</button>`)
	}, func(a browser.Attempt) {
		if a.Receipt != nil && a.Step.Kind == "click" && payments.Load() == 1 && a.Receipt.Outcome == receipts.Unknown {
			close(gaveUp)
		}
	})
	result := call(fmt.Sprintf(`{"goal":"Pay","url":%q,"max_steps":1}`, url))
	if result.Status != MaxSteps || result.Steps[0].Effect != "unknown" || result.LastLook.Answers[action].Choice != wait || result.LastLook.State == result.Steps[0].State || payments.Load() != 1 {
		t.Errorf("after %d payments: %s", payments.Load(), reply.Text(result, nil))
	}
}

func TestAWaitEndsWhenThePageChanges(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	s := NewService(eagerJudge(t, func(string) int { asked.Store(true); return http.StatusOK }), NewJournal(t.TempDir()))
	s.pauseAfter = context.WithCancel
	url, call := serve(t, s, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			io.WriteString(w, `<!doctype html><p id="said">Working</p><script>setInterval(async () => { if ((await fetch('/ready')).ok) said.textContent = 'Finished' }, 100)</script>`)
		} else if !asked.Load() {
			http.NotFound(w, r)
		}
	}, func(browser.Attempt) {})
	if result := call(fmt.Sprintf(`{"goal":"See it through","url":%q}`, url)); result.Status != Success || fmt.Sprint(result.Steps) != "[wait: changed]" {
		t.Error(reply.Text(result, nil))
	}
}
