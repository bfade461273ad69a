package browser

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// pageCase is an entry of a folder's index.json: a page, and one batch on it.
// The page sets its title to PASS only when it was worked as a person would.
type pageCase struct {
	Name, Page string
	Steps      []Step
	// Shows and Hides are patterns that the reply must match, and must not.
	Shows, Hides []string
	// Title is false where the reply alone decides, and Refused true where the right answer is an error.
	Title   *bool
	Refused bool
}

func TestHardPages(t *testing.T) {
	runCases(t, "../testdata/sites/hard", http.FileServer(http.Dir("../testdata/sites/hard")))
}

func TestReportedPages(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("../testdata/sites/reports")))
	mux.HandleFunc("/basic", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	runCases(t, "../testdata/sites/reports", mux)
}

func runCases(t *testing.T, folder string, pages http.Handler) {
	t.Parallel()
	index, err := os.ReadFile(folder + "/index.json")
	var cases []pageCase
	if err != nil || json.Unmarshal(index, &cases) != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, c := range cases {
		t.Run(cmp.Or(c.Name, strings.TrimSuffix(c.Page, ".html")), func(t *testing.T) {
			var d *driver
			if c.usesFiles() {
				t.Parallel()
				d = driveOwn(t, Options{UploadDir: folder, DownloadDir: t.TempDir()})
			} else {
				d = drive(t)
			}
			d.mux.Handle("/", pages)
			c.run(d)
		})
	}
}

// usesFiles tells the cases that give a file, or look for the name of one.
func (c pageCase) usesFiles() bool {
	return slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Files != nil }) || strings.Contains(strings.Join(c.Shows, " "), `\.txt`)
}

func (c pageCase) run(d *driver) {
	tab := d.open(d.URL + "/" + c.Page).TabID
	reply := replyOf(d.seen)
	d.overlooksNothing()
	defer d.overlooksNothing()
	if len(c.Steps) > 0 {
		result, err := d.b.Batch(d.Context(), BatchRequest{Steps: c.Steps})
		if result == nil {
			d.Fatal(err)
		}
		if reply = replyOf(result.Observation); err != nil {
			reply += err.Error()
		}
		for _, step := range result.Steps {
			if read, ok := step.Result.(*Observation); ok {
				reply += replyOf(read)
			}
		}
		if (err != nil) != c.Refused || codeOf(err) == code.Internal {
			d.Fatalf("the batch ended with %v\n%s", err, reply)
		}
	}
	d.Log("reply:\n" + reply)
	for _, pattern := range slices.Concat(c.Shows, c.Hides) {
		if want := slices.Contains(c.Shows, pattern); regexp.MustCompile(pattern).MatchString(reply) != want {
			d.Errorf("/%s/ in the reply: want %t", pattern, want)
		}
	}
	if title := d.observe(ObserveRequest{TabID: tab}).Title; title != "PASS" && (c.Title == nil || *c.Title) {
		d.Errorf("title %q", title)
	}
}

func replyOf(o *Observation) (text string) {
	for _, n := range o.Notices {
		text += n.Kind + ": " + n.Text + "\n"
	}
	return text + o.Text + "\n"
}
