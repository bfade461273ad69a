//go:build apps

package e2e

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// readerRows makes a reader from one example, and returns what the read command then prints.
func readerRows(t *testing.T, box *sandbox, url string, arguments object, params ...string) []object {
	t.Helper()
	if arguments != nil {
		c := box.mcp(olderRevision, "--tools", "flows")
		c.ok("browser_open", object{"url": url})
		arguments["format"], arguments["save_as"] = "records", "rows"
		c.ok("browser_extract", arguments)
		c.close()
	}
	end := box.run("", append([]string{"read", "rows", "--json"}, params...)...)
	var result struct{ Records []object }
	if err := json.Unmarshal([]byte(end.stdout), &result); err != nil || end.code != 0 {
		t.Fatal(end)
	}
	return result.Records
}

func readerWant(t *testing.T, got, want []object) {
	t.Helper()
	t.Logf("%d rows", len(want))
	for i := range min(len(got), len(want)) {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("row %d is %v, not %v", i, got[i], want[i])
		}
	}
	if len(got) != len(want) || len(want) < 2 {
		t.Fatalf("%d rows, not %d", len(got), len(want))
	}
}

func TestAppReaderGitea(t *testing.T) {
	app := testapps.Gitea(t)
	post := func(path string, body object) {
		t.Helper()
		request := must(http.NewRequest(http.MethodPost, app.URL+"/api/v1"+path, bytes.NewReader(must(json.Marshal(body)).in(t)))).in(t)
		request.SetBasicAuth(app.User, app.Password)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		if response.Body.Close(); response.StatusCode != http.StatusCreated {
			t.Fatal(path, response.Status)
		}
	}
	post("/user/repos", object{"name": "demo", "issue_labels": "Default"})
	titles := []string{"The gate squeaks", "Next", "=SUM(A1) in a title", "Fix #3 & <b>more</b>", "Größe 12", "42"}
	for n := 1; n <= 52; n++ {
		issue := object{"title": titles[n%len(titles)], "closed": n%8 == 0, "labels": []int{1, 2, 3}[:n%4]}
		if n%5 != 0 {
			issue["title"] = fmt.Sprintf("%s (%c)", issue["title"], 'A'+n%26)
		}
		if post("/repos/u/demo/issues", issue); n%7 == 0 {
			post(fmt.Sprintf("/repos/u/demo/issues/%d/comments", n), object{"body": "Seen."})
		}
	}
	fromAPI := func(state string) (rows []object) {
		var issues []struct {
			Number float64
			Title  string
			URL    string `json:"html_url"`
			User   struct{ Login string }
			Labels []struct{ Name string }
		}
		check(t, app.API("/api/v1/repos/u/demo/issues?limit=50&state="+state, &issues))
		for _, issue := range issues {
			labels := []any{}
			for _, label := range issue.Labels {
				labels = append(labels, label.Name)
			}
			rows = append(rows, object{"number": issue.Number, "title": issue.Title, "url": issue.URL, "author": issue.User.Login, "labels": labels})
		}
		return rows
	}
	open := fromAPI("open")
	for _, example := range []object{open[1], open[3]} {
		box := newSandbox(t, "LEANBROWSER_ALLOW="+strings.TrimPrefix(app.URL, "http://"))
		if len(example["labels"].([]any)) == 0 {
			t.Fatal("the example has no label")
		}
		readerWant(t, readerRows(t, box, app.URL+"/u/demo/issues?state=open", object{"example": example, "next": "Next"}), open)
		readerWant(t, readerRows(t, box, "", nil, "--param", "state=closed"), fromAPI("closed"))
	}
}

// readerManual serves the documentation that Debian installs, and returns the source of one page.
func readerManual(t *testing.T, dir, page string) (box *sandbox, url, source string) {
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return newSandbox(t, "LEANBROWSER_ALLOW="+server.Listener.Addr().String()), server.URL + "/" + page, string(must(os.ReadFile(dir + "/" + page)).in(t))
}

func readerPlain(text string) any {
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return nil
	}
	return text
}

func TestAppReaderPythonModules(t *testing.T) {
	box, url, source := readerManual(t, "/usr/share/doc/python3.11/html", "py-modindex.html")
	var all, shown []object
	for _, row := range regexp.MustCompile(`(?s)<tr( class="cg-\d+")?>.*?<code class="xref">(.*?)</code>.*?</td><td>.*?<em>(.*?)</em></td></tr>`).FindAllStringSubmatch(source, -1) {
		// The page starts with each package's modules folded away.
		if all = append(all, object{"module": row[2], "about": readerPlain(html.UnescapeString(row[3]))}); row[1] == "" {
			shown = append(shown, all[len(all)-1])
		}
	}
	example := object{"module": "json", "about": "Encode and decode the JSON format."}
	readerWant(t, readerRows(t, box, url, object{"example": example}), shown)

	c := box.raw("jsonl")
	ask := func(method string, params object) message {
		c.send(request(method, method, params))
		return c.reply(method)
	}
	ask("browser_open", object{"url": url})
	var unfold []object
	for n := range strings.Count(source, `class="toggler"`) {
		unfold = append(unfold, object{"kind": "click", "css": fmt.Sprintf("#toggle-%d", n+1)})
	}
	ask("browser_batch", steps(unfold...)).want(t, "ok", "true")
	var reply struct{ Result struct{ Records []object } }
	check(t, json.Unmarshal(must(json.Marshal(ask("browser_extract", object{"example": example, "max_chars": 60000}))).in(t), &reply))
	readerWant(t, reply.Result.Records, all)
}

func TestAppReaderPostgreSQLTables(t *testing.T) {
	for page, table := range map[string]struct {
		summary string
		fields  []string
		example int
	}{
		"datatype-numeric.html":  {"Numeric Types", []string{"name", "size", "description", "range"}, 1},
		"datatype.html":          {"Data Types", []string{"name", "aliases", "description"}, 0},
		"errcodes-appendix.html": {"PostgreSQL Error Codes", []string{"code", "condition"}, 40},
	} {
		t.Run(page, func(t *testing.T) {
			box, url, source := readerManual(t, "/usr/share/doc/postgresql-doc-15/html", page)
			// The manual is XHTML, so an XML parser can be the judge.
			var parsed struct {
				Rows []struct {
					Cells []struct {
						Inner string `xml:",innerxml"`
					} `xml:"td"`
				} `xml:"tbody>tr"`
			}
			_, rest, _ := strings.Cut(source, `<table class="table" summary="`+table.summary+`"`)
			check(t, xml.Unmarshal([]byte("<table"+rest), &parsed))
			var want []object
			for _, row := range parsed.Rows {
				if len(row.Cells) == len(table.fields) {
					record := object{}
					for x, name := range table.fields {
						record[name] = readerPlain(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(row.Cells[x].Inner, "")))
					}
					want = append(want, record)
				}
			}
			readerWant(t, readerRows(t, box, url, object{"example": want[table.example]}), want)
		})
	}
}
