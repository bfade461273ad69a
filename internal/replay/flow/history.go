package flow

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// The statuses of a run. A step has the first three, or the last.
const (
	Passed = "passed"
	Failed = "failed"
	// Unknown means that something was sent and it is not known what became of it. A run that was stopped or killed reads so.
	Unknown = "unknown"
	// Running is never stored: it is how a run reads while its process is at it.
	Running = underway.Running
	// Paused means that a call ran out of time between two steps.
	Paused = "paused"
	// Skipped is a step that its if or unless left out.
	Skipped = "skipped"
)

// The words that stand for a run's id.
const (
	Last     = "last"
	Previous = "previous"
	Pinned   = "pinned"
)

// keptRuns is how many of a flow's runs that passed are kept, and how many of the others. The pinned one is kept beside them.
const keptRuns = 50

var (
	runFormat = store.Format{Name: "flow-run", Version: 2}
	pinFormat = store.Format{Name: "flow-pin", Version: 1}
)

// Run is what became of one replay. Whatever in it comes from a page is untrusted.
type Run struct {
	ID   string `json:"id"`
	Flow string `json:"flow"`
	// Row is its row's number in a CSV, from 1, or zero.
	Row    int       `json:"row,omitempty"`
	Status string    `json:"status"`
	Began  time.Time `json:"began"`
	MS     int64     `json:"ms"`
	// Vars holds the values that are known not to be secret.
	Vars map[string]string `json:"vars"`
	// Results are what its extract steps read into vars.
	Results map[string]string `json:"results,omitempty"`
	// Total counts the flow's steps, and Steps are those that were tried.
	Total int       `json:"total_steps"`
	Steps []StepRun `json:"steps"`
	// Error's step is an index into Steps.
	Error *code.Error `json:"error"`
	// Screenshot is the file that shows the page at a failure.
	Screenshot string `json:"screenshot,omitempty"`
	// Page is the screen at the end.
	Page *Page `json:"page"`
	// Updated means that healed targets were written into the flow's file.
	Updated bool     `json:"updated"`
	Notes   []string `json:"notes"`
	Pinned  bool     `json:"pinned"`
}

// Standing is the status, unless the run was cut short. The status still says whether anything may have been sent.
func (r *Run) Standing() string {
	switch {
	case r.Error != nil && r.Error.Code == code.Interrupted:
		return underway.Stopped
	case r.Error == nil && r.Status == Unknown:
		return underway.Interrupted
	}
	return r.Status
}

// StepRun is what became of one step.
type StepRun struct {
	// Step names it as the flow does, with no value of a var.
	Step    string            `json:"step"`
	Line    int               `json:"line"`
	Status  string            `json:"status"`
	MS      int64             `json:"ms"`
	Receipt *receipts.Receipt `json:"receipt"`
	// URL is the redacted address at which it ended.
	URL string `json:"url"`
	// Wrote means that it sent a request that may have changed something, and that the site did not turn down.
	Wrote bool `json:"wrote"`
	// Appeared is the first of the text that it brought.
	Appeared []string `json:"appeared"`
	// Healed says what was taken for a target that had changed.
	Healed string `json:"healed,omitempty"`
	// Content is what an observe or extract step read.
	Content string           `json:"content,omitempty"`
	Notices []browser.Notice `json:"notices"`
	// Picture is the file that shows the page after it.
	Picture string `json:"picture,omitempty"`
}

// Page is a screen's words and controls, without refs.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// History is the kept runs of one flow, a folder each.
type History struct {
	dir string
}

type pin struct {
	Run string `json:"run"`
}

// newRunID sorts by age.
func newRunID(now time.Time) string {
	return strings.Replace(now.UTC().Format("20060102-150405.000-"), ".", "", 1) + strings.ToLower(rand.Text()[:4])
}

func (h History) runPath(id string) string { return filepath.Join(h.dir, id, "run.json") }
func (h History) pinPath() string          { return filepath.Join(h.dir, "pin.json") }

func (h History) lock(id string) underway.Lock {
	return underway.Lock(filepath.Join(h.dir, id, ".running"))
}

// rowsPath is the file that tells which rows of a CSV have been run.
func (h History) rowsPath(csv string) string {
	return filepath.Join(h.dir, "rows", digest(csv), "rows.json")
}

// ids are the newest first.
func (h History) ids() []string {
	names, _ := store.Names(h.dir, "")
	names = slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Stat(h.runPath(name))
		return err != nil
	})
	slices.Reverse(names)
	return names
}

// pinnedID is the id of the pinned run, or "".
func (h History) pinnedID() (string, error) {
	var p pin
	if err := pinFormat.Load(h.pinPath(), &p); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return p.Run, nil
}

// Pin keeps a run past the retention, as the one to compare with. An empty id pins none.
func (h History) Pin(id string) error { return store.Save(pinFormat, h.pinPath(), pin{id}) }

// Runs returns the kept runs, the newest first. The error tells of those that cannot be read.
func (h History) Runs() ([]Run, error) {
	pinned, err := h.pinnedID()
	runs, problems := []Run{}, []error{err}
	for _, id := range h.ids() {
		run, err := h.load(id, pinned)
		if problems = append(problems, err); err == nil {
			runs = append(runs, *run)
		}
	}
	return runs, errors.Join(problems...)
}

// Run returns the run of an id, or the Last, the Previous or the Pinned one.
func (h History) Run(id string) (*Run, error) {
	pinned, err := h.pinnedID()
	if err != nil {
		return nil, err
	}
	ids := h.ids()
	switch at := slices.Index([]string{Last, Previous}, id); {
	case id == Pinned && pinned == "":
		return nil, code.Fail(code.NotFound, "no run of this flow is pinned; 'flow pin' pins one")
	case id == Pinned:
		id = pinned
	case at >= 0 && at < len(ids):
		id = ids[at]
	}
	if !slices.Contains(ids, id) {
		return nil, code.Fail(code.NotFound, "this flow has no run %.40q among the %d that are kept; 'flow runs' lists them", id, len(ids))
	}
	return h.load(id, pinned)
}

// Baseline is what a run is compared with by default: the pinned one, or else the one before it.
func (h History) Baseline(run *Run) (*Run, error) {
	if pinned, _ := h.pinnedID(); pinned != "" && pinned != run.ID {
		return h.Run(pinned)
	}
	ids := h.ids()
	if at := slices.Index(ids, run.ID) + 1; at < len(ids) {
		return h.Run(ids[at])
	}
	return nil, code.Fail(code.NotFound, "there is no earlier run to compare %s with; run the flow again", run.ID)
}

func (h History) load(id, pinned string) (*Run, error) {
	run := &Run{}
	held, err := h.lock(id).HeldDuring(func() error { return runFormat.Load(h.runPath(id), run) })
	if err != nil {
		return nil, err
	}
	if held && run.Standing() == underway.Interrupted {
		run.Status, run.MS = Running, time.Since(run.Began).Milliseconds()
	}
	run.ID, run.Pinned = id, id == pinned
	// The state folder may have moved since.
	place := func(file *string) {
		if *file != "" {
			*file = filepath.Join(h.dir, id, filepath.Base(*file))
		}
	}
	place(&run.Screenshot)
	for i := range run.Steps {
		place(&run.Steps[i].Picture)
	}
	return run, nil
}

// save does not wait for the disk for a row's run, since the ledger is what says whether the row was sent.
func (h History) save(run *Run) error {
	if run.Row > 0 {
		return runFormat.Jot(h.runPath(run.ID), run)
	}
	return store.Save(runFormat, h.runPath(run.ID), run)
}

// prune removes the runs past the retention. It leaves all alone while the pin cannot be read, and any run that cannot.
func (h History) prune() {
	if _, err := h.pinnedID(); err != nil || len(h.ids()) <= keptRuns {
		return
	}
	runs, _ := h.Runs()
	kept := map[bool]int{}
	for _, run := range runs {
		if run.Pinned || run.Status == Running {
			continue
		}
		if kept[run.Status == Passed]++; kept[run.Status == Passed] > keptRuns {
			_ = os.RemoveAll(filepath.Join(h.dir, run.ID))
		}
	}
}
