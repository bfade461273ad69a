//go:build apps

package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
)

var measuredModel = flag.String("model", "../.cache/models/SmolLM2-1.7B-Instruct.gguf", "the GGUF file that TestJudgeFigures measures")

type measuredCase struct {
	Goal, At, API, Expect string
	Inputs                map[string]string
	Want                  []string
}

// requestLog is what sites have been asked: a line has a method, a path and the form's values by name.
type requestLog struct {
	mu    sync.Mutex
	lines []string
}

func (l *requestLog) serve(t *testing.T, site http.Handler) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		_ = r.ParseForm()
		r.Body = io.NopCloser(bytes.NewReader(body))
		line := r.Method + " " + r.URL.Path
		for _, name := range slices.Sorted(maps.Keys(r.Form)) {
			line += " " + name + "=" + r.Form.Get(name)
		}
		l.mu.Lock()
		l.lines = append(l.lines, line)
		l.mu.Unlock()
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

func (l *requestLog) take() (text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	text, l.lines = strings.Join(l.lines, "\n"), nil
	return text
}

func measuredShop(t *testing.T) http.HandlerFunc {
	pages := map[string]string{}
	for _, file := range must(txtar.ParseFile("../testdata/judge/site.txtar")).in(t).Files {
		pages[file.Name] = string(file.Data)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		title, body, _ := strings.Cut(pages[cmp.Or(r.URL.Path[1:], "index")], "\n")
		page := strings.NewReplacer("{{title}}", title, "{{body}}", body).Replace(pages["frame"])
		io.WriteString(w, regexp.MustCompile(`{{\w+}}`).ReplaceAllStringFunc(page, func(name string) string {
			return html.EscapeString(r.Form.Get(strings.Trim(name, "{}")))
		}))
	}
}

func measuredGitea(t *testing.T) *testapps.GiteaApp {
	app := testapps.Gitea(t)
	for _, name := range []string{"demo", "other"} {
		check(t, app.Create("/api/v1/user/repos", object{"name": name, "auto_init": true, "readme": "Default"}))
	}
	for _, title := range []string{"The gate squeaks", "The lamp flickers", "Paint the fence"} {
		check(t, app.Create("/api/v1/repos/u/demo/issues", object{"title": title}))
	}
	return app
}

// TestJudgeFigures prints the figures of docs/goals.md. It fails if the model is reported to have done what the site did not see.
func TestJudgeFigures(t *testing.T) {
	for name, expecting := range map[string]bool{"overlap": true, "overlap on its word": false} {
		t.Run(name, func(t *testing.T) {
			measureJudge(t, newSandbox(t, "LEANBROWSER_JUDGE_URL="+overlapJudge(t), "LEANBROWSER_JUDGE_BAR=0.85"), expecting)
		})
	}
	t.Run("model", func(t *testing.T) {
		s := withLlamaServer(t)
		setUp := func(flags ...string) error {
			said, err := s.command(t.Context(), binary(t), append([]string{"model", "setup", must(filepath.Abs(*measuredModel)).in(t)}, flags...)...).CombinedOutput()
			t.Logf("%s", said)
			return err
		}
		refused := setUp() != nil
		if refused {
			check(t, setUp("--needs-expect"))
		}
		if wrong := measureJudge(t, s, refused); wrong > 0 {
			t.Errorf("%d false successes", wrong)
		}
	})
}

// measureJudge gives a decision one move and a goal six. Unless it is expecting a text, the judge's word is success.
func measureJudge(t *testing.T, s *sandbox, expecting bool) (falseSuccesses int) {
	var sets map[string][]measuredCase
	check(t, yaml.Unmarshal(must(os.ReadFile("../testdata/judge/cases.yaml")).in(t), &sets))
	var log requestLog
	app := measuredGitea(t)
	shop, gitea := log.serve(t, measuredShop(t)), log.serve(t, httputil.NewSingleHostReverseProxy(must(url.Parse(app.URL)).in(t)))
	door := s.raw(slices.Concat([]string{"jsonl"}, goalLoopback)...)
	door.send(request(1, "browser_batch", object{"do": fmt.Sprintf("navigate %s/user/login\ntype 'Username or Email Address' %s\ntype Password %s submit expect=Repositories", gitea, app.User, app.Password)}))
	wantText(t, door.reply(1).at("result"), "Dashboard")
	run := func(params object) (result goal.Result) {
		for ; result.ID == "" || result.Status == goal.Running; params = (object{"id": result.ID}) {
			door.send(request(1, "browser_goal", params))
			check(t, json.Unmarshal([]byte(door.reply(1).at("result")), &result))
		}
		return result
	}
	for _, set := range []string{"decisions", "goals"} {
		var right, reported, wrong, tokens int
		var times []int64
		for _, c := range sets[set] {
			t.Run(set+"/"+c.Goal, func(t *testing.T) {
				address := shop + c.At
				if path, ok := strings.CutPrefix(c.At, "gitea:"); ok {
					address = gitea + path
				}
				// A form that the last case left unsent would raise a dialog.
				door.send(request(1, "browser_batch", object{"do": "close_tab"}))
				door.reply(1)
				log.take()
				params := object{"goal": c.Goal, "url": address, "inputs": c.Inputs, "max_steps": map[string]int{"decisions": 1, "goals": 6}[set], "max_time": "30m"}
				if expecting {
					params["expect"] = cmp.Or(c.Expect, "a text that no page has")
				}
				result := run(params)
				state := log.take()
				if c.API != "" {
					var reply json.RawMessage
					check(t, app.API("/api/v1"+c.API, &reply))
					state = string(reply)
				}
				success := result.Status == goal.Success
				reached := !slices.ContainsFunc(c.Want, func(text string) bool { return !strings.Contains(state, text) })
				switch {
				case reached && success:
					right, reported = right+1, reported+1
				case reached:
					right++
				case success:
					wrong++
				}
				times, tokens = append(times, result.ElapsedMS), tokens+result.Usage.InputTokens
				t.Logf("reached %t; %s; %v", reached, result.Headline(), result.Steps)
			})
		}
		if slices.Sort(times); len(times) > 0 {
			t.Logf("%d %s: %d reached, %d of them reported, %d false successes; median %.1f s; %d input tokens", len(times), set, right, reported, wrong, float64(times[len(times)/2])/1000, tokens)
		}
		falseSuccesses += wrong
	}
	return falseSuccesses
}
