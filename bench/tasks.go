package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// What the tasks ask for.
const (
	repoName, issueTitle, issueBody = "demo", "The gate squeaks", "It needs oil."
	cellCode, cellResult, notebook  = "print(sum(range(101))*3)", "15150", "sums.ipynb"
	wikiText, wikiSummary           = "====== Hedges ======\nLay them in **winter**.", "First notes"
)

// scripts are one agent's ways through the tasks.
type scripts interface {
	gitea(a *attempt, url, user, password string)
	jupyter(a *attempt, url string)
	dokuWiki(a *attempt, url string)
}

// task starts a new application, runs a script on it, and judges by the application's own data.
type task struct {
	name string
	// guesses are names that any script may try unseen, as a person would.
	guesses []string
	// result is a pattern that must be in some reply, since an agent has to see that it is done.
	result string
	do     func(*attempt, scripts)
}

var tasks = []task{
	{"Gitea", []string{"New Repository", "Create Repository", "New Issue"}, `/issues/1|#1`, fileIssue},
	{"JupyterLab", []string{"Save Notebook As…"}, cellResult, runNotebook},
	{"DokuWiki", nil, "Lay them in", writeWikiPage},
}

func fileIssue(a *attempt, s scripts) {
	app := testapps.Gitea(a)
	s.gitea(a, app.URL+"/user/login", app.User, app.Password)
	var repo struct{ Private bool }
	var issue struct {
		Title, Body string
		Labels      []struct{ Name string }
	}
	path := "/api/v1/repos/" + app.User + "/" + repoName
	a.check(app.API(path, &repo))
	a.check(app.API(path+"/issues/1", &issue))
	if !repo.Private || issue.Title != issueTitle || issue.Body != issueBody || len(issue.Labels) != 1 || issue.Labels[0].Name != "bug" {
		a.Fatalf("Gitea holds %+v and %+v", repo, issue)
	}
}

func runNotebook(a *attempt, s scripts) {
	app := testapps.Jupyter(a)
	s.jupyter(a, app.URL)
	var saved struct {
		Cells []struct {
			Source  []string
			Outputs []struct{ Text []string }
		}
	}
	// The page may still be saving when the last reply comes.
	a.check(eventually(a.ctx, func() error {
		data, err := os.ReadFile(filepath.Join(app.Dir, notebook))
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &saved)
	}))
	if cells := saved.Cells; len(cells) == 0 || !slices.Equal(cells[0].Source, []string{cellCode}) ||
		len(cells[0].Outputs) != 1 || !slices.Equal(cells[0].Outputs[0].Text, []string{cellResult + "\n"}) {
		a.Fatalf("the notebook holds %+v", cells)
	}
}

func writeWikiPage(a *attempt, s scripts) {
	app := testapps.DokuWiki(a)
	s.dokuWiki(a, app.URL+"/doku.php?id=hedges")
	page, err := app.Page("hedges")
	a.check(err)
	if page.Text != wikiText || len(page.Changes) != 1 || page.Changes[0].Summary != wikiSummary {
		a.Fatalf("DokuWiki holds %+v", page)
	}
}

// eventually gives an error five seconds to go away.
func eventually(ctx context.Context, try func() error) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for {
		if err := try(); err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// agent is a column of the tasks' table.
type agent struct {
	name string
	// server is nil for the agent that has a shell.
	server *server
	scripts
}

var agents = []agent{
	{leanbrowser.name, &leanbrowser, leanbrowserScripts{}},
	{playwright.name, &playwright, playwrightScripts{}},
	{devtools.name, &devtools, devtoolsScripts{}},
	{agentBrowser.name, &agentBrowser, agentBrowserScripts{}},
	{agentBrowser.name + " in a shell", nil, agentBrowserScripts{inShell: true}},
}

func (b *bench) measureTasks(ctx context.Context) (*table, error) {
	t := &table{title: "Application tasks"}
	for _, who := range agents {
		t.columns = append(t.columns, who.name)
	}
	log.Print("Doing the application tasks.")
	bills, errs := make([]bill, len(tasks)*len(agents)), make([]error, len(tasks)*len(agents))
	// Nothing is timed here, and a script waits much of the time, so two run at once.
	var running sync.WaitGroup
	slots := make(chan struct{}, 2)
	for n := range bills {
		slots <- struct{}{}
		running.Go(func() {
			bills[n], errs[n] = b.billTask(ctx, tasks[n/len(agents)], agents[n%len(agents)])
			<-slots
		})
	}
	running.Wait()

	for n, task := range tasks {
		bills := bills[n*len(agents):]
		t.add(task.name+", calls", count, func(i int) float64 { return bills[i].calls })
		t.add(task.name+", read", tokens, func(i int) float64 { return bills[i].read })
		t.add(task.name+", written", tokens, func(i int) float64 { return bills[i].written })
		t.add(task.name+", cost", tokens, func(i int) float64 { return bills[i].cost() })
		for i, who := range agents {
			if bills[i].calls == failed {
				t.note("The script for %s did not do the %s task.", who.name, task.name)
			}
		}
	}
	t.add("All three, cost", tokens, func(i int) (sum float64) {
		for n := range tasks {
			sum += bills[n*len(agents)+i].cost()
		}
		return sum
	})
	return t, errors.Join(errs...)
}

// billTask gives a script a second try, since it cannot recover from a slow moment as a model would.
// Only the try that worked is billed. If neither did, every figure is failed.
func (b *bench) billTask(ctx context.Context, t task, who agent) (bill, error) {
	for try := 0; try < 2 && ctx.Err() == nil; try++ {
		a := &attempt{ctx: ctx, guesses: t.guesses}
		outcome := a.run(func() {
			a.door = b.openDoor(a, who)
			a.Cleanup(a.door.close)
			t.do(a, who.scripts)
			a.shown(t.result)
		})
		spent, transcript, err := billFor(a.history)
		if err == nil {
			err = b.save(strings.ReplaceAll(t.name+" "+who.name, " ", "-"), transcript)
		}
		if err != nil || outcome == nil {
			return spent, err
		}
		log.Printf("%s, %s: %v", t.name, who.name, outcome)
	}
	return bill{failed, failed, failed}, nil
}

func (b *bench) openDoor(a *attempt, who agent) door {
	if who.server == nil {
		s, err := b.lab.openShell(agentBrowserStop)
		a.check(err)
		return s
	}
	d, err := b.lab.start(a.ctx, who.server, who.server.heavyFlags...)
	a.check(err)
	return d
}
