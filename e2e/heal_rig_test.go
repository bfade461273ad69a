package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
)

// healMutations are the cases of the measurement; testdata/mutate.js has the mutations.
var healMutations = [][]string{
	{}, {"renamed"}, {"wrapped"}, {"reordered"}, {"reworded"}, {"reworded", "reordered", "wrapped", "renamed"},
	{"removed"}, {"reordered", "wrapped", "removed", "renamed"},
	{"rephrased"}, {"rephrased", "reordered", "wrapped", "renamed"}, {"supplanted"},
}

func healRemoves(mutations []string) bool {
	return slices.Contains(mutations, "removed") || slices.Contains(mutations, "supplanted")
}

type healPlan struct {
	Seed      int      `json:"seed"`
	Variant   int      `json:"variant"`
	Targets   int      `json:"targets"`
	Delay     int      `json:"delay"`
	Record    bool     `json:"record"`
	Mutations []string `json:"mutations"`
	Marks     []string `json:"marks"`
}

// healReady tells of each target: what the next load knows it by, if it was there, and whether it is still shown.
type healReady struct {
	Marks []string
	Shown []bool
}

// healCount is what became of some targets. A twin is another link to the very same URL.
type healCount struct{ tried, found, twin, wrong int }

func (c healCount) plus(d healCount) healCount {
	return healCount{c.tried + d.tried, c.found + d.found, c.twin + d.twin, c.wrong + d.wrong}
}

var healTallies sync.Mutex

// healTally holds the counts by mutation and by kind of target.
type healTally map[[2]string]healCount

// healRig serves a site with its pages mutated, and clicks what their fingerprints find.
type healRig struct {
	*testing.T
	url      string
	b        *browser.Browser
	tally    healTally
	synonyms map[string][]string
	// written has, for a label, others that mean the same and others that do not.
	written map[string][2][]string
	// delay is how long a page's own scripts get after it has loaded, in milliseconds.
	delay int

	mu      sync.Mutex
	plan    *healPlan
	last    browser.Attempt
	pressed url.Values
	ready   chan healReady
}

func newHealRig(t *testing.T, site http.Handler, tally healTally) *healRig {
	r := &healRig{T: t, tally: tally, ready: make(chan healReady, 16)}
	script := string(must(os.ReadFile("testdata/mutate.js")).in(t))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		plan, query := r.plan, request.URL.Query()
		if request.URL.Path == "/-mutation/pressed" {
			r.pressed = query
		}
		r.mu.Unlock()
		switch request.URL.Path {
		case "/-mutation/pressed":
		case "/-mutation/synonyms":
			io.WriteString(w, strings.Join(r.synonyms[query.Get("word")], "\n"))
		case "/-mutation/written":
			column, _ := strconv.Atoi(query.Get("column"))
			io.WriteString(w, strings.Join(r.written[query.Get("label")][column], "\n"))
		case "/-mutation/ready":
			var report healReady
			_ = json.Unmarshal([]byte(query.Get("report")), &report)
			r.ready <- report
		default:
			if plan == nil || request.Header.Get("Sec-Fetch-Dest") != "document" {
				site.ServeHTTP(w, request)
				return
			}
			for _, name := range []string{"Accept-Encoding", "If-Modified-Since", "If-None-Match"} {
				request.Header.Del(name)
			}
			page := httptest.NewRecorder()
			site.ServeHTTP(page, request)
			maps.Copy(w.Header(), page.Header())
			w.Header().Del("Content-Length")
			w.Header().Set("Cache-Control", "no-store")
			w.WriteHeader(page.Code)
			given, _ := json.Marshal(plan)
			w.Write(bytes.Join([][]byte{page.Body.Bytes(), []byte(strings.Replace(script, "PLAN", string(given), 1) + "</script>")}, []byte("<script>")))
		}
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	host := []string{strings.TrimPrefix(server.URL, "http://")}
	r.url, r.b = server.URL, must(browser.Launch(t.Context(), browser.Options{
		Allow: host, Only: host, Home: t.TempDir(), Executable: os.Getenv("LEANBROWSER_EXECUTABLE"), Describe: true,
		OnAttempt: func(_ context.Context, attempt browser.Attempt) { r.last = attempt },
	})).in(t)
	t.Cleanup(func() { r.b.Close() })
	return r
}

// open returns once the page is mutated.
func (r *healRig) open(path string, plan healPlan) healReady {
	r.mu.Lock()
	r.plan = &plan
	r.mu.Unlock()
	must(r.b.Act(r.Context(), browser.ActRequest{Step: browser.Step{Kind: "navigate", URL: r.url + path, TimeoutMS: 45_000}})).in(r)
	return await(r, "the mutation of "+path, r.ready)
}

// click returns what the page saw pressed, if anything.
func (r *healRig) click(step browser.Step) (url.Values, error) {
	// The page is at rest, so there is nothing to wait for.
	step.Kind, step.TimeoutMS = "click", 1
	_, err := r.b.Act(r.Context(), browser.ActRequest{Step: step})
	r.mu.Lock()
	defer r.mu.Unlock()
	pressed := r.pressed
	r.pressed = nil
	return pressed, err
}

func healLists(pressed url.Values, name string, target int) bool {
	var list []int
	_ = json.Unmarshal([]byte(pressed.Get(name)), &list)
	return slices.Contains(list, target)
}

// measure records some of a page's controls, and looks for them again under each mutation.
func (r *healRig) measure(path string, seed, targets int, cases [][]string) {
	plan := healPlan{Seed: seed, Targets: targets, Delay: r.delay, Record: true, Mutations: []string{}}
	prints := map[int]heal.Fingerprint{}
	plan.Marks = r.open(path, plan).Marks
	for i := range plan.Marks {
		if pressed, _ := r.click(browser.Step{CSS: fmt.Sprintf(`[data-record="%d"]`, i)}); healLists(pressed, "targets", i) && r.last.Target != nil {
			prints[i] = heal.Of(*r.last.Target)
		}
	}
	for variant, mutations := range cases {
		plan.Record, plan.Variant, plan.Mutations = false, variant+1, mutations
		page, gone, name := r.open(path, plan), healRemoves(mutations), strings.Join(mutations, "+")
		for _, i := range slices.Sorted(maps.Keys(prints)) {
			if page.Marks[i] == "" || (!gone && !page.Shown[i]) {
				continue
			}
			key := [2]string{name, "other"}
			if prints[i].Role == "link" {
				key[1] = "link"
			}
			count := healCount{tried: 1}
			recorded, _ := json.Marshal(prints[i])
			look := healLook{Name: fmt.Sprintf("%s, seed %d, %s: target %d", path, seed, name, i), Target: prints[i]}
			switch pressed, err := r.click(browser.Step{Pick: healPicker(r.T, look)}); {
			case healLists(pressed, "targets", i):
				count.found++
			case healLists(pressed, "links", i):
				count.twin++
			case pressed != nil:
				count.wrong++
				taken, _ := json.Marshal(r.last.Target)
				r.Errorf("%s, seed %d, %s: WRONG %s\nwanted %s\ntook %s", path, seed, name, pressed.Get("what"), recorded, taken)
			case !gone:
				r.Logf("%s, seed %d, %s: missed: %v\n%s", path, seed, name, err, recorded)
			}
			healTallies.Lock()
			r.tally[key] = r.tally[key].plus(count)
			healTallies.Unlock()
		}
	}
}

// report logs a table, and returns the count of the targets that survived a mutation by rule.
func (tally healTally) report(t *testing.T) (survivors healCount) {
	lines := []string{"mutation, targets: tried, found, another link to the same URL, wrong"}
	for _, mutations := range healMutations {
		for _, kind := range []string{"link", "other"} {
			name := strings.Join(mutations, "+")
			c := tally[[2]string{name, kind}]
			lines = append(lines, fmt.Sprintf("%-36s %-5s %4d %4d %4d %4d", name, kind, c.tried, c.found, c.twin, c.wrong))
			if name != "" && !healRemoves(mutations) && !slices.Contains(mutations, "rephrased") {
				survivors = survivors.plus(c)
			}
		}
	}
	t.Logf("%s\nsurvivors: %+v", strings.Join(lines, "\n"), survivors)
	return survivors
}
