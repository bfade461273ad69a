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

// appJob is a task in a running application, which can be done again with other values.
type appJob struct {
	// site is the application's origin, and page the rest of the address at which the task begins, with PAGE for that value.
	site, page      string
	flags, firstTry []string
	// calls and tokens are the task's budget.
	calls, tokens int
	// values readies one doing of the task, and returns its values, which the suffix sets apart from another's.
	values func(suffix string) appValues
	do     func(*appTask, appValues)
	// judge asks the application's own data whether the task has been done.
	judge func(*testing.T, appValues)
	// secrets are the vars that a recording makes of what it must not store.
	secrets appValues
	// write fits the method and address of the request that completes the task. If there is none, forbid has the application refuse it.
	write  string
	forbid func(appValues)
}

type appValues = map[string]string

// perform has an agent do the job at a site, which is the application or stands in front of it.
func (job appJob) perform(t *testing.T, c *mcpClient, site string) appValues {
	values := job.values("")
	task := &appTask{T: t, client: c, firstTry: job.firstTry}
	task.replies = append(task.replies, c.ok("browser_open", object{"url": site + strings.ReplaceAll(job.page, "PAGE", values["page"])}))
	defer func() {
		if t.Failed() {
			t.Log(strings.Join(task.replies, "\n\n"))
		}
	}()
	job.do(task, values)
	task.within(job.calls, job.tokens)
	job.judge(t, values)
	return values
}

func (job appJob) flagsFor(t *testing.T, site string) []string {
	host := must(url.Parse(site)).in(t).Host
	return append([]string{"--allow", host, "--only", host}, job.flags...)
}

var appJobs = []struct {
	name  string
	start func(*testing.T) appJob
}{
	{"Gitea", giteaJob}, {"Jupyter", jupyterJob}, {"DokuWiki", dokuWikiJob},
	{"NodeRED", nodeREDJob}, {"WordPress", wordPressJob}, {"CodeServer", codeServerJob},
}

func TestAppJobs(t *testing.T) {
	for _, app := range appJobs {
		t.Run(app.name, func(t *testing.T) {
			job := app.start(t)
			job.perform(t, startMCP(t, job.flagsFor(t, job.site)...), job.site)
		})
	}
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
		a.Errorf("the budget is %d calls and %d tokens", calls, tokens)
	}
}

func appType(name, text string) object { return object{"kind": "type", "name": name, "text": text} }

func appSelect(name, value string) object {
	return object{"kind": "select", "name": name, "values": []string{value}}
}

func giteaJob(t *testing.T) appJob {
	app := testapps.Gitea(t)
	return appJob{
		site: app.URL, page: "/user/login", firstTry: []string{"New Repository", "Create Repository", "New Issue"}, calls: 5, tokens: 1900,
		secrets: appValues{"password": app.Password}, write: `^POST .*/issues/new`,
		values: func(suffix string) appValues {
			return appValues{"repo": "demo" + suffix, "title": "The gate squeaks" + suffix, "body": "It needs oil" + suffix + "."}
		},
		do: func(task *appTask, v appValues) {
			task.batch(appType("Username or Email Address", app.User), appType("Password", app.Password),
				object{"kind": "click", "name": "Sign In", "role": "button"}, click("New Repository"))
			task.batch(appType("Repository Name", v["repo"]), object{"kind": "check", "name": "Make repository private"},
				appSelect("Issue Labels", "Default"), click("Create Repository"))
			task.batch(object{"kind": "click", "name": "Issues", "near": "Code"}, click("New Issue"))
			wantText(task, task.batch(appType("Title", v["title"]), appType("Leave a comment", v["body"]),
				appSelect("Labels", "bug"), click("Create Issue")), v["title"])
			wantNoText(task, strings.Join(task.replies, ""), app.Password)
		},
		judge: func(t *testing.T, v appValues) {
			var repo struct{ Private bool }
			var issue struct {
				Title, Body string
				Labels      []struct{ Name string }
			}
			check(t, app.API("/api/v1/repos/u/"+v["repo"], &repo))
			check(t, app.API("/api/v1/repos/u/"+v["repo"]+"/issues/1", &issue))
			if !repo.Private || issue.Title != v["title"] || issue.Body != v["body"] || len(issue.Labels) != 1 || issue.Labels[0].Name != "bug" {
				t.Errorf("%+v, %+v", repo, issue)
			}
		},
	}
}

func jupyterJob(t *testing.T) appJob {
	app := testapps.Jupyter(t)
	site, token, _ := strings.Cut(app.URL, "/lab?token=")
	return appJob{
		// Without reset, the lab opens the last notebook in place of its launcher.
		site: site, page: "/lab?reset&token=" + token, firstTry: []string{"Save Notebook As…"}, calls: 4, tokens: 1400,
		secrets: appValues{"token": token}, write: `^(PUT|PATCH) /api/contents/sums`,
		values: func(suffix string) appValues {
			return appValues{"code": "print(sum(range(101))*3" + strings.Repeat("0", len(suffix)) + ")", "file": "sums" + suffix + ".ipynb"}
		},
		do: func(task *appTask, v appValues) {
			task.batch(object{"kind": "click", "name": "Python 3 (ipykernel)", "near": "Notebook"}, object{"kind": "wait", "text": "Idle", "timeout_ms": 30000})
			wantText(task, task.batch(appType("Code Cell Content", v["code"]), object{"kind": "press", "key": "Shift+Enter"}, object{"kind": "wait", "text": "[1]:"},
				object{"kind": "observe", "query": "[1]:"}, click("File"), click("Save Notebook As…")), "15150")
			task.batch(object{"kind": "type", "name": "Save File As…", "text": v["file"], "submit": true, "expect": v["file"]})
		},
		judge: func(t *testing.T, v appValues) {
			var notebook struct {
				Cells []struct {
					Source  []string
					Outputs []struct{ Text []string }
				}
			}
			check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(app.Dir, v["file"]))).in(t), &notebook))
			_, zeros, _ := strings.Cut(strings.TrimSuffix(v["code"], ")"), "*3")
			if cell := notebook.Cells[0]; !slices.Equal(cell.Source, []string{v["code"]}) || len(cell.Outputs) != 1 || cell.Outputs[0].Text[0] != "15150"+zeros+"\n" {
				t.Errorf("%+v", cell)
			}
		},
	}
}

func dokuWikiJob(t *testing.T) appJob {
	app := testapps.DokuWiki(t)
	return appJob{
		site: app.URL, page: "/doku.php?id=PAGE", calls: 3, tokens: 900, write: `^POST /doku.php`,
		values: func(suffix string) appValues {
			return appValues{"page": "hedges" + suffix, "text": "====== Hedges" + suffix + " ======\nLay them in **winter**.", "summary": "First notes" + suffix}
		},
		do: func(task *appTask, v appValues) {
			task.batch(click("Create this page"))
			wantText(task, task.batch(appType("wikitext", v["text"]), appType("Edit summary", v["summary"]), click("Save")), "Lay them in winter.")
		},
		judge: func(t *testing.T, v appValues) {
			page := must(app.Page(v["page"])).in(t)
			if page.Text != v["text"] || len(page.Changes) != 1 || page.Changes[0].Summary != v["summary"] {
				t.Errorf("%+v", page)
			}
		},
	}
}
