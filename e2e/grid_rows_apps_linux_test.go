//go:build apps

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

var gridRows = flag.Int("grid-rows", 200, "how many rows go into Gitea through the Grid")

// until polls, for what gives no event.
func until(t *testing.T, what string, limit time.Duration, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func TestAppGridRowsSpreadAndOutliveNodes(t *testing.T) {
	grid := testapps.Grid(t, 3, 1)
	var mu sync.Mutex
	var posts []string
	var ready atomic.Bool
	arrived, proceed := make(chan string, 10), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if note := r.PostFormValue("note"); note != "" {
			mu.Lock()
			posts = append(posts, note)
			mu.Unlock()
			if strings.HasPrefix(note, "held") {
				arrived <- note
				select {
				case <-proceed:
				case <-r.Context().Done():
				}
			}
		}
		io.WriteString(w, `<!doctype html><form method=post><input name=note aria-label=Note></form>`+map[bool]string{true: "Ready"}[ready.Load()])
	}))
	defer server.Close()
	s := newSandbox(t, "LEANBROWSER_GRID_URL="+grid.URL, "LEANBROWSER_ALLOW="+server.Listener.Addr().String())
	note := s.flowFile("note.yaml", `[{kind: navigate, url: '`+server.URL+`'}, {kind: wait, text: Ready, timeout_ms: 30000}, {kind: type, name: Note, text: '${note}', submit: true, timeout_ms: 30000}]`)

	// The fourth worker stands in the Grid's queue, and holds no row meanwhile.
	ready.Store(true)
	cmd, out := s.begin("flow", "run", note, "--each", s.flowFile("spread.csv", "note\nheld1\nheld2\nheld3\nd\ne\n"), "--parallel", "4")
	for range 3 {
		await(t, "a row on each node", arrived)
	}
	grid.Await(3, 1)
	for range 3 {
		proceed <- struct{}{}
	}
	_ = cmd.Wait()
	wantText(t, out.String(), "5 rows: 5 passed")
	grid.Await(0, 0)

	// One node dies before its row has written, and the next while its row's write has no answer.
	ready.Store(false)
	cmd, out = s.begin("flow", "run", note, "--each", s.flowFile("killed.csv", "note\nf\nheld4\ng\n"))
	until(t, "the first row's wait", patience, func() bool {
		var run struct {
			Status string
			Steps  []any
		}
		_ = json.Unmarshal([]byte(s.flow(0, "show", note, "--run", "last", "--json").stdout), &run)
		return run.Status == "running" && len(run.Steps) == 2
	})
	ready.Store(true)
	grid.KillNode(slices.Index(grid.Await(1, 0), 1))
	await(t, "the second row's write", arrived)
	grid.KillNode(slices.Index(grid.Await(1, 0), 1))
	_ = cmd.Wait()
	wantText(t, out.String(), "row 1 (line 2): passed", "row 2 (line 3): unknown", "row 3 (line 4): passed")
	grid.Await(0, 0)
	mu.Lock()
	defer mu.Unlock()
	if slices.Sort(posts); strings.Join(posts, " ") != "d e f g held1 held2 held3 held4" {
		t.Errorf("the site got %q", posts)
	}
}

func TestAppGridRowsGoIntoGiteaOnce(t *testing.T) {
	app, grid := testapps.Gitea(t), testapps.Grid(t, 2, 1)
	host := strings.TrimPrefix(app.URL, "http://")
	s := newSandbox(t, "LEANBROWSER_ALLOW="+host, "LEANBROWSER_ONLY="+host, "LEANBROWSER_GRID_URL="+grid.URL)
	for name, text := range map[string]string{
		"sign-in": `[{kind: navigate, url: URL/user/login}, {kind: type, name: Username or Email Address, text: u}, {kind: type, name: Password, secret: gitea, submit: true}]`,
		"repo":    `[{kind: navigate, url: URL/repo/create}, {kind: type, name: Repository Name, text: demo}, {kind: click, name: Create Repository, check: {url: /u/demo}}]`,
		"issue": `[{kind: navigate, url: URL/u/demo/issues/new}, {kind: type, name: Title, text: '${title}'},
			{kind: click, name: Create Issue, timeout_ms: 30000, check: {url: '/u/demo/issues/:id'}}, {kind: extract, css: h1 .index, into: number}]`,
	} {
		s.savedFlow(name, strings.NewReplacer("URL", app.URL, "\t", " ").Replace(text))
	}
	s.must(app.Password, "secret", "set", "gitea", "--origin", app.URL)
	s.must("", "site", "add", "gitea", "--url", app.URL+"/user/login", "--login-flow", "sign-in")
	s.flow(0, "run", "repo", "--site", "gitea")

	csv := "title\n"
	for row := range *gridRows {
		csv += fmt.Sprintf("Task %d\n", row+1)
	}
	cmd, out := s.begin("flow", "run", "issue", "--site", "gitea", "--each", s.flowFile("rows.csv", csv), "--parallel", "2", "--json")
	until(t, "half the rows", 20*time.Minute, func() bool {
		return app.API(fmt.Sprint("/api/v1/repos/u/demo/issues/", *gridRows/2), new(any)) == nil
	})
	grid.Await(2, 0)
	grid.KillNode(0)
	_ = cmd.Wait()
	grid.Await(0, 0)

	numbers := map[string][]string{}
	for page := 1; ; page++ {
		var issues []struct {
			Title  string
			Number int
		}
		if check(t, app.API(fmt.Sprint("/api/v1/repos/u/demo/issues?limit=50&page=", page), &issues)); len(issues) == 0 {
			break
		}
		for _, issue := range issues {
			numbers[issue.Title] = append(numbers[issue.Title], fmt.Sprint("#", issue.Number))
		}
	}
	var report struct {
		Counts map[string]int
		Rows   []struct {
			Row     int
			Status  string
			Wrote   bool
			Error   any
			Results map[string]string
		}
	}
	if err := json.NewDecoder(strings.NewReader(out.String())).Decode(&report); err != nil || len(report.Rows) != *gridRows {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, row := range report.Rows {
		switch there := numbers[fmt.Sprint("Task ", row.Row)]; {
		case row.Status == "passed" && slices.Equal(there, []string{row.Results["number"]}):
		case row.Status == "unknown" && len(there) <= 1:
		case row.Status == "failed" && row.Wrote && len(there) == 1:
		default:
			t.Errorf("Gitea has %q for the row %+v", there, row)
		}
	}
	if report.Counts["passed"] < *gridRows-1 {
		t.Errorf("more than the killed node's row did not pass: %v", report.Counts)
	}
	used := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	t.Logf("%v; %d in Gitea; the coordinator used %v of CPU a row, and %d MiB at most", report.Counts, len(numbers),
		used/time.Duration(*gridRows), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
}
