package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/joshdk/go-junit"
)

// inbox is a form that keeps what it is sent, and tells a visitor whether they have been before.
type inbox struct {
	url, host string

	mu    sync.Mutex
	notes map[string]int
	// onRequest runs before a request is answered, and after its note has been kept.
	onRequest func(*http.Request)
}

func newInbox(t *testing.T) *inbox {
	b := &inbox{notes: map[string]int{}, onRequest: func(*http.Request) {}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		note := r.PostFormValue("note")
		b.mu.Lock()
		if note != "" {
			b.notes[note]++
		}
		hook := b.onRequest
		b.mu.Unlock()
		hook(r)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch {
		case note == "refused":
			w.WriteHeader(http.StatusUnprocessableEntity)
			io.WriteString(w, "<p>No")
		case note != "":
			fmt.Fprintf(w, "<p>Kept <b>=1+%d</b>", len(note))
		default:
			io.WriteString(w, `<form method=post><input name=note aria-label=Note></form>
				<script>document.write(document.cookie || localStorage.seen ? 'Welcome back' : 'First visit'); document.cookie = localStorage.seen = 'a=b'</script>`)
		}
	}))
	t.Cleanup(server.Close)
	b.url, b.host = server.URL, server.Listener.Addr().String()
	return b
}

func (b *inbox) hook(onRequest func(*http.Request)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.onRequest = onRequest
}

func (b *inbox) count(note string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.notes[note]
}

func (b *inbox) flow() string {
	return `
- {kind: navigate, url: '` + b.url + `', expect: First visit}
- {kind: type, name: Note, text: '${note}', submit: true, timeout_ms: 30000, check: {no_error: true}}
- {kind: extract, css: b, into: sum}
`
}

func (s *sandbox) sheet(name string) string {
	file := must(os.Open(filepath.Join(s.work, name))).in(s.t)
	defer file.Close()
	return fmt.Sprint(must(csv.NewReader(file).ReadAll()).in(s.t))
}

func (s *sandbox) junit(name string) (cases []string) {
	for _, suite := range must(junit.IngestFile(filepath.Join(s.work, name))).in(s.t) {
		for _, c := range suite.Tests {
			cases = append(cases, c.Name+" "+string(c.Status))
		}
	}
	return cases
}

func TestRowsRunSideBySideAndShareNothing(t *testing.T) {
	t.Parallel()
	site := newInbox(t)
	s := newSandbox(t, "LEANBROWSER_ALLOW="+site.host)
	// The first three rows get no answer until all three have been sent.
	var together sync.WaitGroup
	together.Add(3)
	site.hook(func(r *http.Request) {
		if len(r.PostFormValue("note")) == 1 {
			together.Done()
			together.Wait()
		}
	})
	args := []string{"run", s.flowFile("note.yaml", site.flow()), "--each", s.flowFile("rows.csv", "note,api_token\na,t0p\nb,\nc,\nrefused,\n@all,\n"),
		"--parallel", "3", "--out", "out/rows.csv", "--junit", "out/rows.xml"}
	// The second command runs only the refused row again, and still reports all.
	for range 2 {
		wantText(t, s.flow(1, args...).stdout, "5 rows: 4 passed, 1 failed")
		if got, want := s.sheet("out/rows.csv"), "[[\uFEFFnote api_token status sum] [a ••• passed '=1+1] [b  passed '=1+1] [c  passed '=1+1] [refused  failed ] ['@all  passed '=1+4]]"; got != want {
			t.Errorf("--out has %s, and not %s", got, want)
		}
		if got := s.junit("out/rows.xml"); !slices.Equal(got, []string{"row 1 passed", "row 2 passed", "row 3 passed", "row 4 failed", "row 5 passed"}) {
			t.Errorf("--junit has %q", got)
		}
	}
	if site.count("a") != 1 || site.count("@all") != 1 || site.count("refused") != 2 {
		t.Errorf("the site got %v", site.notes)
	}
	wantText(t, s.flow(2, append(args, "--out", "rows.csv")...).stderr, "would overwrite")
}

func TestRowsKilledAtAnyMomentAreNeitherLostNorRepeated(t *testing.T) {
	t.Parallel()
	site := newInbox(t)
	s := newSandbox(t, "LEANBROWSER_ALLOW="+site.host)
	const count = 24
	table := "note\n"
	for row := range count {
		table += fmt.Sprintf("row-%d\n", row+1)
	}
	args := []string{"run", s.flowFile("note.yaml", site.flow()), "--each", s.flowFile("rows.csv", table), "--parallel", "3", "--json"}

	// Each command is killed at another request, while the other workers are wherever they have come.
	for _, last := range []int{1, 4, 6, 9} {
		var seen int
		var mu sync.Mutex
		due := make(chan struct{})
		site.hook(func(*http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if seen++; seen == last {
				close(due)
			}
		})
		killed := s.command(t.Context(), binary(t), append([]string{"flow"}, args...)...)
		check(t, killed.Start())
		await(t, "the moment to kill", due)
		check(t, killed.Process.Kill())
		_ = killed.Wait()
	}

	var report struct {
		Rows []struct {
			Row    int
			Status string
		}
	}
	check(t, json.Unmarshal([]byte(s.flow(1, args...).stdout), &report))
	var absent []string
	for _, row := range report.Rows {
		switch sent := site.count(fmt.Sprint("row-", row.Row)); {
		case row.Status == "unknown" && sent == 0:
			absent = append(absent, fmt.Sprint(row.Row))
		case sent != 1 || (row.Status != "passed" && row.Status != "unknown"):
			t.Errorf("row %d is %s, and was sent %d times", row.Row, row.Status, sent)
		}
	}
	s.run("", append([]string{"flow"}, append(args, "--redo", strings.Join(absent, ","))...)...)
	for row := range count {
		if sent := site.count(fmt.Sprint("row-", row+1)); sent != 1 {
			t.Errorf("after --redo %s, row %d was sent %d times", absent, row+1, sent)
		}
	}
}

func TestSeveralFlowsRunApartAndOneThatFailsStopsNoOther(t *testing.T) {
	t.Parallel()
	site := newInbox(t)
	s := newSandbox(t, "LEANBROWSER_ALLOW="+site.host)
	s.flowFile("first.yaml", site.flow())
	s.flowFile("broken.yaml", strings.ReplaceAll(site.flow(), "${note}", "refused"))
	s.flowFile("last.yaml", strings.ReplaceAll(site.flow(), "${note}", "${other}"))
	args := []string{"run", "first.yaml", "broken.yaml", "last.yaml", "--var", "note=one", "--junit", "all.xml", "--out", "all.csv"}

	wantText(t, s.flow(2, args...).stderr, "last", "needs a value for other")
	if site.count("one") > 0 {
		t.Error("a flow ran before all were checked")
	}
	wantText(t, s.flow(1, append(args, "--var", "other=three")...).stdout, "3 flows: 2 passed, 1 failed")
	if got := s.junit("all.xml"); !slices.Equal(got, []string{"first passed", "broken failed", "last passed"}) {
		t.Errorf("--junit has %q", got)
	}
	wantText(t, s.sheet("all.csv"), "[last passed '=1+5]")
}
