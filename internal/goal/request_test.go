package goal

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

var update = flag.Bool("update", false, "rewrite the stored answers")

// lookAt returns a run that has had its first look at a site, and the request that it would send.
func lookAt(t *testing.T, site http.HandlerFunc, goal string, inputs ...Input) (*Run, string) {
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	host := []string{server.Listener.Addr().String()}
	b, err := browser.Launch(context.Background(), browser.Options{Allow: host, Only: host, Home: t.TempDir(), Executable: os.Getenv("LEANBROWSER_EXECUTABLE")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	run, err := Runner{Browser: b}.NewRun(Task{Goal: goal, URL: server.URL, Inputs: inputs, MaxSteps: 1, MaxTime: defaultMaxTime})
	if err != nil {
		t.Fatal(err)
	}
	body, err := run.FirstRequest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.MarshalIndent(body, "", " ")
	return run, strings.ReplaceAll(string(text), host[0], "SITE")
}

func TestWhatAJudgeIsToldOfAPage(t *testing.T) {
	const stored = "testdata/shop.request.txt"
	run, got := lookAt(t, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/shop.html") },
		`Buy the "Team" plan for day 33`, Input{"email", "mary@example.test"}, Input{"tier", "forest"}, Input{"password", "Any amount"})
	run.end(Stuck, "")
	if got += "\n" + run.Result().Excerpt + "\n"; *update {
		_ = os.WriteFile(stored, []byte(got), 0o644)
	}
	if want, _ := os.ReadFile(stored); got != string(want) {
		t.Errorf("this differs from %s; -update rewrites that:\n%s", stored, got)
	}
}

func TestAnOptionWithABarIsOneOption(t *testing.T) {
	run, _ := lookAt(t, func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `<!doctype html><select aria-label=Size><option>S<option>M|L<option>XL</select>`)
	}, "Choose a size")
	moves := run.situation().offer[choose]
	if got := described(moves); !slices.Equal(got, []string{`combobox "Size": choose "M|L"`, `combobox "Size": choose "XL"`}) {
		t.Fatalf("offered are %q", got)
	}
	if _, err := run.dispatch(t.Context(), moves[0]); err != nil {
		t.Fatal(err)
	}
	if after, err := run.read(t.Context()); err != nil || after.controls[0].Value != "M|L" {
		t.Errorf("got %+v, %v", after, err)
	}
}
