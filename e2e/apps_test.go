//go:build apps

package e2e

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// appTask is an agent at work on one application. It may use only names that
// an earlier reply has shown, and those that it declares as a person's first try.
type appTask struct {
	*testing.T
	client   *mcpClient
	firstTry []string
	replies  []string
}

func startAppTask(t *testing.T, address string, firstTry ...string) *appTask {
	return startAppTaskWith(t, nil, address, firstTry...)
}

func startAppTaskWith(t *testing.T, flags []string, address string, firstTry ...string) *appTask {
	host := must(url.Parse(address)).in(t).Host
	task := &appTask{T: t, client: startMCP(t, append(flags, "--allow", host, "--only", host)...), firstTry: firstTry}
	task.replies = append(task.replies, task.client.ok("browser_open", object{"url": address}))
	return task
}

func (a *appTask) batch(list ...object) string {
	a.Helper()
	seen := strings.Join(a.replies, "\n")
	for _, step := range list {
		for _, field := range []string{"name", "near"} {
			if name, ok := step[field].(string); ok && !strings.Contains(seen, name) && !slices.Contains(a.firstTry, name) {
				a.Fatalf("no reply has shown %q:\n%s", name, seen)
			}
		}
	}
	a.replies = append(a.replies, a.client.ok("browser_batch", object{"steps": list, "snapshot_id": a.latest(`(?m)^(s\d+) t\d`)}))
	return a.replies[len(a.replies)-1]
}

// ref is that of the control which the replies last showed so, or of the group in the pattern.
func (a *appTask) ref(pattern string) string {
	a.Helper()
	return a.latest(`\[(e\d+) ` + pattern)
}

// latest returns the last group of the last match in the replies.
func (a *appTask) latest(pattern string) string {
	a.Helper()
	seen := strings.Join(a.replies, "\n")
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(seen, -1)
	if matches == nil {
		a.Fatalf("no reply has shown /%s/:\n%s", pattern, seen)
	}
	last := matches[len(matches)-1]
	return last[len(last)-1]
}

// within holds the task to a budget of calls, and of o200k_base tokens in their replies.
func (a *appTask) within(calls, tokens int) {
	a.Helper()
	codec, spent := must(tokenizer.Get(tokenizer.O200kBase)).in(a), 0
	for _, reply := range a.replies {
		spent += must(codec.Count(reply)).in(a)
	}
	a.Logf("%d calls, %d tokens", len(a.replies), spent)
	if len(a.replies) > calls || spent > tokens {
		a.Errorf("the budget is %d calls and %d tokens:\n%s", calls, tokens, strings.Join(a.replies, "\n\n"))
	}
}

func appType(name, text string) object { return object{"kind": "type", "name": name, "text": text} }

func appSelect(name, value string) object {
	return object{"kind": "select", "name": name, "values": []string{value}}
}

func TestAppGitea(t *testing.T) {
	app := testapps.Gitea(t)
	task := startAppTask(t, app.URL+"/user/login", "New Repository", "Create Repository", "New Issue")
	task.batch(appType("Username or Email Address", app.User), appType("Password", app.Password),
		object{"kind": "click", "name": "Sign In", "role": "button"}, click("New Repository"))
	task.batch(appType("Repository Name", "demo"), object{"kind": "check", "name": "Make repository private"},
		appSelect("Issue Labels", "Default"), click("Create Repository"))
	task.batch(object{"kind": "click", "name": "Issues", "near": "Code"}, click("New Issue"))
	wantText(t, task.batch(appType("Title", "The gate squeaks"), appType("Leave a comment", "It needs oil."),
		appSelect("Labels", "bug"), click("Create Issue")), "The gate squeaks")
	task.within(5, 1900)
	wantNoText(t, strings.Join(task.replies, ""), app.Password)

	var repo struct{ Private bool }
	var issue struct {
		Title, Body string
		Labels      []struct{ Name string }
	}
	check(t, app.API("/api/v1/repos/u/demo", &repo))
	check(t, app.API("/api/v1/repos/u/demo/issues/1", &issue))
	if !repo.Private || issue.Title != "The gate squeaks" || issue.Body != "It needs oil." || len(issue.Labels) != 1 || issue.Labels[0].Name != "bug" {
		t.Errorf("%+v, %+v", repo, issue)
	}
}

func TestAppJupyter(t *testing.T) {
	app := testapps.Jupyter(t)
	const code = "print(sum(range(101))*3)"
	task := startAppTask(t, app.URL, "Save Notebook As…")
	task.batch(object{"kind": "click", "name": "Python 3 (ipykernel)", "near": "Notebook"}, object{"kind": "wait", "text": "Idle", "timeout_ms": 30000})
	wantText(t, task.batch(appType("Code Cell Content", code), object{"kind": "press", "key": "Shift+Enter"}, object{"kind": "wait", "text": "[1]:"},
		object{"kind": "observe", "query": "[1]:"}, click("File"), click("Save Notebook As…")), "15150")
	task.batch(object{"kind": "type", "name": "Save File As…", "text": "sums.ipynb", "submit": true, "expect": "sums.ipynb"})
	task.within(4, 1400)

	var notebook struct {
		Cells []struct {
			Source  []string
			Outputs []struct{ Text []string }
		}
	}
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(app.Dir, "sums.ipynb"))).in(t), &notebook))
	if cell := notebook.Cells[0]; !slices.Equal(cell.Source, []string{code}) || len(cell.Outputs) != 1 || cell.Outputs[0].Text[0] != "15150\n" {
		t.Errorf("%+v", cell)
	}
}

func TestAppDokuWiki(t *testing.T) {
	app := testapps.DokuWiki(t)
	const text = "====== Hedges ======\nLay them in **winter**."
	task := startAppTask(t, app.URL+"/doku.php?id=hedges")
	task.batch(click("Create this page"))
	wantText(t, task.batch(appType("wikitext", text), appType("Edit summary", "First notes"), click("Save")), "Lay them in winter.")
	task.within(3, 900)

	page := must(app.Page("hedges")).in(t)
	if page.Text != text || len(page.Changes) != 1 || page.Changes[0].Summary != "First notes" {
		t.Errorf("%+v", page)
	}
}
