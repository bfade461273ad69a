//go:build apps

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
)

var (
	healSeed   = flag.Int("heal.seed", 909, "the seed of the healing measurement")
	healTuning = flag.Bool("heal.tuning", false, "measure healing on the pages that the scoring was tuned on")
)

// healSynonyms reads, for each word of WordNet, the other words of its commonest sense.
func healSynonyms(t *testing.T) map[string][]string {
	synonyms := map[string][]string{}
	for _, part := range []string{"verb", "noun", "adj"} {
		index, err := os.ReadFile("/usr/share/wordnet/index." + part)
		if err != nil {
			t.Fatalf("%v; scripts/install-healing.sh installs it", err)
		}
		data := string(must(os.ReadFile("/usr/share/wordnet/data." + part)).in(t))
		for line := range strings.Lines(string(index)) {
			fields := strings.Fields(line)
			if line[0] == ' ' || synonyms[fields[0]] != nil {
				continue
			}
			senses := must(strconv.Atoi(fields[2])).in(t)
			entry, _, _ := strings.Cut(data[must(strconv.Atoi(fields[len(fields)-senses])).in(t):], "|")
			set := strings.Fields(entry)
			for i := range must(strconv.ParseInt(set[3], 16, 0)).in(t) {
				if word, _, _ := strings.Cut(strings.ToLower(set[4+2*i]), "("); word != fields[0] {
					synonyms[fields[0]] = append(synonyms[fields[0]], strings.ReplaceAll(word, "_", " "))
				}
			}
		}
	}
	return synonyms
}

// healWritten reads the table of labels that a model has reworded.
func healWritten(t *testing.T) map[string][2][]string {
	written := map[string][2][]string{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/rephrasings.tsv")).in(t))) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) == 3 {
			written[cells[0]] = [2][]string{strings.Split(cells[1], " | "), strings.Split(cells[2], " | ")}
		} else if !strings.HasPrefix(line, "# ") {
			t.Fatalf("not three cells: %q", line)
		}
	}
	return written
}

func healProxy(t *testing.T, address string) http.Handler {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(address)).in(t))
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	return proxy
}

func healGitea(t *testing.T, tally healTally) *healRig {
	app := testapps.Gitea(t)
	post := func(path, body string) {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, app.URL+"/api/v1"+path, strings.NewReader(body))).in(t)
		request.SetBasicAuth(app.User, app.Password)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusCreated {
			t.Fatalf("%s: %s", path, response.Status)
		}
	}
	post("/user/repos", `{"name":"demo","auto_init":true,"issue_labels":"Default"}`)
	for i, title := range []string{"The gate squeaks", "Paint the fence", "The gate sticks", "Order more seed", "Leaking tap"} {
		post("/repos/u/demo/issues", fmt.Sprintf(`{"title":%q,"body":"Seen on day %d."}`, title, i))
		post("/repos/u/demo/milestones", fmt.Sprintf(`{"title":"Release %d"}`, i+1))
	}
	rig := newHealRig(t, healProxy(t, app.URL), tally)
	rig.delay = 500
	must(rig.b.Batch(t.Context(), browser.BatchRequest{Steps: []browser.Step{
		{Kind: "navigate", URL: rig.url + "/user/login"}, {Kind: "type", Name: "Username or Email Address", Text: app.User, TimeoutMS: 30_000},
		{Kind: "type", Name: "Password", Text: app.Password, Submit: true, TimeoutMS: 30_000},
	}})).in(t)
	return rig
}

func TestAppHealing(t *testing.T) {
	synonyms, written, tally := healSynonyms(t), healWritten(t), healTally{}
	t.Cleanup(func() {
		if all := tally.report(t); 100*(all.found+all.twin) < 95*all.tried {
			t.Errorf("of %d surviving targets, only %d were found", all.tried, all.found+all.twin)
		}
	})
	files := func(dir string) func(*testing.T, healTally) *healRig {
		return func(t *testing.T, tally healTally) *healRig {
			if _, err := os.Stat(dir); err != nil {
				t.Fatalf("%v; scripts/install-healing.sh installs it", err)
			}
			return newHealRig(t, http.FileServer(http.Dir(dir)), tally)
		}
	}
	for _, site := range []struct {
		name             string
		start            func(*testing.T, healTally) *healRig
		tuning, reported string
	}{
		{
			"gitea", healGitea,
			"/u/demo/issues /u/demo/issues/1 /repo/create /u/demo /u/demo/milestones /user/settings /u/demo/issues/new /u/demo/labels /u/demo/settings /user/settings/account /u/demo/milestones/new " +
				"/org/create /u/demo/settings/hooks/gitea/new /user/settings/appearance /u/demo/branches /u/demo/releases/new /u/demo/_new/main",
			"/user/settings/applications /u/demo/projects/new /u/demo/settings/branches /u/demo/wiki?action=_new /explore/repos /u/demo/settings/tags",
		},
		{"dokuwiki", func(t *testing.T, tally healTally) *healRig {
			return newHealRig(t, healProxy(t, testapps.DokuWiki(t).URL), tally)
		}, "/doku.php?id=notes&do=edit /doku.php?id=start /doku.php?id=start&do=media /doku.php?id=start&do=search&q=gate", "/doku.php?id=start&do=recent /doku.php?id=start&do=index"},
		{"python", files("/usr/share/doc/python3.11/html"), "/library/queue.html /tutorial/errors.html /library/bisect.html /library/getpass.html /tutorial/appetite.html /library/sched.html /faq/installed.html", "/library/glob.html /tutorial/whatnow.html"},
		{"postgresql", files("/usr/share/doc/postgresql-doc-15/html"), "/datatype-numeric.html /sql-createview.html /tutorial-sql.html /sql-dropindex.html /datatype-boolean.html /sql-truncate.html /tutorial-join.html", "/sql-listen.html /tutorial-views.html"},
	} {
		t.Run(site.name, func(t *testing.T) {
			t.Parallel()
			rig, pages := site.start(t, tally), site.reported
			if rig.synonyms, rig.written = synonyms, written; *healTuning {
				pages = site.tuning
			}
			for i, page := range strings.Fields(pages) {
				rig.measure(page, *healSeed*100+i, 10, healMutations)
			}
		})
	}
}

func TestAppHealingAmongFiftyThousandRows(t *testing.T) {
	h := newHealBench(t)
	page := func(shift int) string {
		return fmt.Sprintf(`<ul id=l></ul><script>l.innerHTML = Array.from({length: 50000}, (_, i) =>
			'<li>Order ' + (i += %d) + (i == 30000 ? ' <a role=button it>' : ' <a role=button>') + 'Edit</a>').join('')</script>`, shift)
	}
	picker := heal.Finder{}.Picker(h.record(t, page(0)))
	must(h.on(t, page(7000), browser.Step{Kind: "click", Pick: picker, Expect: "RIGHT", TimeoutMS: 45_000})).in(t)
}
