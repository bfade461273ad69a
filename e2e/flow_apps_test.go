//go:build apps

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// The task of giteaJob is done once over MCP, and then for ten rows with no model.
func TestAppGiteaFlow(t *testing.T) {
	app := testapps.Gitea(t)
	host := must(url.Parse(app.URL)).in(t).Host
	s := newSandbox(t, "LEANBROWSER_ALLOW="+host, "LEANBROWSER_ONLY="+host, "LEANBROWSER_NO_KEYRING=true")
	if done := s.run(app.Password, "secret", "set", "gitea", "--origin", app.URL); done.code != 0 {
		t.Fatal(done)
	}
	c := s.mcp(olderRevision, "--tools", "flows")
	c.ok("browser_open", object{"url": app.URL + "/user/login"})
	c.ok("browser_batch", steps(appType("Username or Email Address", app.User), object{"kind": "type", "name": "Password", "secret": "gitea"},
		object{"kind": "click", "name": "Sign In", "role": "button"}, click("New Repository")))
	c.ok("browser_batch", steps(appType("Repository Name", "demo"), object{"kind": "check", "name": "Make repository private"},
		appSelect("Issue Labels", "Default"), click("Create Repository")))
	form := c.ok("browser_batch", steps(object{"kind": "click", "name": "Issues", "near": "Code"}, click("New Issue")))
	c.ok("browser_batch", object{"snapshot_id": snapshotIn(t, form), "steps": []object{
		{"kind": "type", "ref": refIn(t, form, "textbox Title"), "text": "The gate squeaks"},
		appType("Leave a comment", "It needs oil."), appSelect("Labels", "bug"), click("Create Issue")}})
	c.ok("browser_flow", flowOp("save", "issue", object{"repo": "demo", "title": "The gate squeaks", "body": "It needs oil.", "label": "bug"}))
	c.close()

	rows := [][4]string{
		{"hedge", "Lay the hedge", "In winter.", "enhancement"},
		{"pond-2", "Error 500; try again", "It failed twice.", "bug"},
		{"Shed", `The "new" roof`, "Two lines:\nfelt, then nails.", "question"},
		{"gate.v2", "Größe ändern", "**Bold** and `code`", "help wanted"},
		{"issues", "${title} costs $5", "=1+1", "invalid"},
		{"2031", "2031", "", "duplicate"},
		{"orchard", "修剪苹果树", "三月", "wontfix"},
		{"bees", "<b>Swarm</b> & hive", "See the orchard.", "bug"},
		{"well", "Create Issue", "Title", "bug"},
		{"demo-too", strings.TrimSpace(strings.Repeat("A long title ", 15)), "The end.", "question"},
	}
	csv := "\uFEFFRepo;Title;Body;LABEL\r\n"
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)
		}
		csv += strings.Join(cells, ";") + "\r\n"
	}
	// Ten browsers in turn may need more than the patience of one command.
	report, err := s.command(t.Context(), binary(t), "flow", "run", "issue", "--each", s.flowFile("rows.csv", csv)).CombinedOutput()
	t.Logf("%s", report)
	check(t, err)
	wantText(t, string(report), "10 rows: 10 passed")
	wantNoText(t, string(report), "healed")

	for _, row := range rows {
		var repo struct{ Private bool }
		var issues []struct {
			Title, Body string
			Labels      []struct{ Name string }
		}
		check(t, app.API("/api/v1/repos/u/"+row[0], &repo))
		check(t, app.API("/api/v1/repos/u/"+row[0]+"/issues", &issues))
		want := fmt.Sprintf("[{%s %s [{%s}]}]", row[1], row[2], row[3])
		if got := strings.ReplaceAll(fmt.Sprint(issues), "\r", ""); !repo.Private || got != want {
			t.Errorf("%s: private %t, issues %s; want %s", row[0], repo.Private, got, want)
		}
	}
	wantText(t, s.flow(1, "run", "issue").stdout, `click "Create Repository"`, "repository name is already used")
	wantNoText(t, s.flowState(), app.Password)
}

// Each hard page says PASS in its title once its task has really been done.
func TestAppFlowsReplayTheHardPages(t *testing.T) {
	const dir = "../testdata/sites/hard"
	var cases []struct {
		Page  string
		Steps []object
	}
	check(t, json.Unmarshal(must(os.ReadFile(dir+"/index.json")).in(t), &cases))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	port := must(url.Parse(server.URL)).in(t).Port()
	c := startMCP(t, "--tools", "flows", "--allow", "127.0.0.1:"+port, "--allow", "localhost:"+port)
	for _, each := range cases {
		c.ok("browser_open", object{"url": server.URL + "/" + each.Page})
		c.ok("browser_batch", steps(each.Steps...))
		vars := object{}
		// A one-time code is not saved, so the run is given it.
		if _, rest, asked := strings.Cut(c.ok("browser_flow", flowOp("save", "hard", nil)), "; vars "); asked {
			vars[strings.Fields(rest)[0]] = each.Steps[0]["text"]
		}
		reply := c.call("browser_flow", flowOp("run", "hard", vars))
		if tabs := c.ok("browser_tabs", nil); reply.isError || strings.Contains(reply.text, "healed") || !strings.Contains(tabs, `"PASS"`) {
			t.Errorf("%s:\n%s\n%s\n%s", each.Page, reply.text, tabs, c.ok("browser_flow", flowOp("show", "hard", nil)))
		}
	}
}
