package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	importData = "../testdata/import"
	// recordedOrigin stands in the files there for the site's.
	recordedOrigin = "http://127.0.0.1:8123"
)

// importedJobs has the requests that the site must get from each recording, whichever tool made it.
var importedJobs = map[string]string{
	"form": "/done?name=Ada+O%27Neil&password=other+secret&note=costs+%24%7Bx%7D+%5C+%22net%22&day=2031-03-09&size=m&gift=on&pay=cash&billing=&shipping=K%C3%B6ln" +
		"&text=two%0D%0Alines&picture=cat.txt&do=save",
	"list":    "issues remove=jug jugs=12 coffee terms rename menu shift=true refresh canvas=left search=oolong shadow",
	"windows": "pay=checkout pay=popup pay=page",
}

func newImportSite(t *testing.T) *site {
	pages := map[string]string{}
	for _, path := range must(filepath.Glob(importData + "/site/*.html")).in(t) {
		pages["/"+strings.TrimSuffix(filepath.Base(path), ".html")] = string(must(os.ReadFile(path)).in(t))
	}
	return newSite(t, pages)
}

// importAndReplay judges each recording in a folder by what the site is sent.
func importAndReplay(t *testing.T, folder string) {
	paths := must(filepath.Glob(filepath.Join(folder, "*"))).in(t)
	if len(paths) != len(importedJobs) {
		t.Fatalf("want a recording of each job, got %q", paths)
	}
	for _, path := range paths {
		file := filepath.Base(path)
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			s, web := newSandbox(t), newImportSite(t)
			job, _, _ := strings.Cut(file, ".")
			s.flowFile(file, strings.ReplaceAll(string(must(os.ReadFile(path)).in(t)), recordedOrigin, web.url))
			s.flowFile("cat.txt", "cat")
			told := s.flow(0, "import", file).stdout
			run := []string{"run", strings.TrimSuffix(file, filepath.Ext(file)), "--allow", web.host, "--upload-dir", s.work, "--download-dir", s.home}
			want := importedJobs[job]
			if job == "form" {
				wantText(t, told, "was not stored, and is the var password", "each run needs --var password=…\n")
				wantNoText(t, told+s.flowState(), "hunt")
				run = append(run, "--var", "password=other secret")
			}
			s.flow(0, run...)
			if file == "windows.spec.ts" {
				want += " confirmed=false"
				wantText(t, string(must(os.ReadFile(filepath.Join(s.home, "receipt.html"))).in(t)), "Thank you")
			}
			if got := strings.ReplaceAll(strings.Join(append(web.asked("/done?"), web.asked("/did?")...), " "), "/did?", ""); got != want {
				t.Errorf("the site got\n%s, want\n%s\n%s", got, want, s.flow(0, "show", run[1]).stdout)
			}
		})
	}
}

func TestPlaywrightsRecordingsReplay(t *testing.T) {
	t.Parallel()
	importAndReplay(t, importData+"/codegen")
}

func TestTheRecordersRecordingsReplay(t *testing.T) {
	t.Parallel()
	importAndReplay(t, importData+"/recorder")
}

func TestAnImportedAssertionCanFail(t *testing.T) {
	t.Parallel()
	s, web := newSandbox(t), newImportSite(t)
	s.flowFile("news.js", "await page.goto('"+web.url+"/form');\nawait expect(page.getByLabel('News')).not.toBeChecked({timeout: 100});")
	s.flow(0, "import", "news.js")
	wantText(t, s.flow(1, "run", "news", "--allow", web.host).stdout, "timeout at step 2")
}

func TestImportReplacesAFlowOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.flowFile("My task.js", "await page.goto('http://localhost:1/first');")
	wantText(t, s.flow(0, "import", "My task.js").stdout, "Stored My-task, with 1 step")
	s.flowFile("My task.js", "await page.goto('http://localhost:1/second');")
	wantText(t, s.flow(1, "import", "My task.js").stderr, "--name", "--force")
	wantText(t, s.flow(0, "import", "My task.js", "--name", "other", "--json").stdout, `"name":"other"`, `"notes":[`)
	wantText(t, s.flow(0, "show", "My-task").stdout, "/first")
	wantText(t, s.flow(0, "import", "My task.js", "--force").stdout, "My-task.yaml.bak")
	wantText(t, s.flow(0, "show", "My-task").stdout, "/second")

	s.flowFile("bad.js", "await page.goto('http://localhost:1/');\nawait page.evaluate(() => 1);")
	wantText(t, s.flow(1, "import", "bad.js").stderr, "bad.js: line 2: ", "evaluate()")
	wantNoText(t, s.flow(0, "list").stdout, "bad")
}
