// Package importer makes flows of what other tools have recorded: the JSON of Chrome's
// Recorder, and the scripts of Playwright's codegen. It runs none of it, and does no I/O.
package importer

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// maxTimeoutMS is the most that a step takes for ms and timeout_ms.
const maxTimeoutMS = 45000

// Read converts the text of the file at a path. The notes tell what was left out, and what a run needs.
// An error names the line, and quotes no value from it.
func Read(path, text string) (_ *flowfile.Flow, notes []string, _ error) {
	d := &draft{text: text}
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case slices.Contains([]string{".py", ".java", ".cs"}, ending):
		return nil, nil, fmt.Errorf("%s: only Playwright's JavaScript and TypeScript are read; record with --target playwright-test, or choose that target in its window and copy the code", path)
	case ending == ".yaml" || ending == ".yml":
		return nil, nil, fmt.Errorf("%s: a flow in YAML needs no import; flow run takes its path", path)
	case ending == ".json" || strings.HasPrefix(strings.TrimSpace(text), `{`):
		d.readRecording()
	default:
		d.readScript()
	}
	if d.failure != "" {
		return nil, nil, fmt.Errorf("%s: line %d: %s. Nothing was stored", path, d.line(d.failedAt), d.failure)
	} else if len(d.steps) == 0 {
		return nil, nil, fmt.Errorf("%s: it holds no action; export JSON from Chrome's Recorder, or save what Playwright's codegen wrote", path)
	}
	flow := d.finish()
	return flow, d.notes, nil
}

// draft is a flow as it is being read. After its first failure it takes nothing more.
type draft struct {
	// text is the file's, and offset the place in it that is being read.
	text   string
	offset int

	description string
	steps       []step
	vars        []flowfile.Var
	notes       []string
	noted       map[string]bool
	// tab is the one that the steps so far end in, or 0 if that is not known.
	tab int

	failure  string
	failedAt int
}

// step is a batch step whose strings are plain text, but for what varMark encloses.
type step struct {
	browser.Step
	// tab is the one that it is for, or 0 for the current one.
	tab   int
	check flowfile.Check
	// field is all that the recording tells of its target.
	field  string
	offset int
}

func (d *draft) line(offset int) int { return 1 + strings.Count(d.text[:offset], "\n") }

func (d *draft) fail(format string, args ...any) {
	if d.failure == "" {
		d.failure, d.failedAt = fmt.Sprintf(format, args...), d.offset
	}
}

// note tells something once, with the first line that it is true of.
func (d *draft) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !d.noted[text] && len(d.notes) < flowfile.MaxSteps {
		if d.noted == nil {
			d.noted = map[string]bool{}
		}
		d.noted[text], d.notes = true, append(d.notes, fmt.Sprintf("line %d: %s", d.line(d.offset), text))
	}
}

func (d *draft) add(s step) {
	row := kind.Of(s.Kind)
	if s.Key == "CapsLock" {
		return
	} else if _, err := chrome.ParseChord(s.Key); err != nil && row.Takes("key") {
		d.fail("a flow cannot press that key; it takes such as Enter, ArrowDown or Control+a")
	}
	if row.Uploads {
		d.note("the run needs --upload-dir, with the files in it")
	}
	if !s.Insert {
		d.dropWhatIsReplaced(s, row)
	}
	there := len(d.steps) == 0 || s.tab == d.tab || row.OpensTab
	if d.tab = cmp.Or(s.tab, d.tab); there {
		s.tab = 0
	}
	s.offset, s.TimeoutMS = d.offset, min(s.TimeoutMS, maxTimeoutMS)
	if d.steps = append(d.steps, s); len(d.steps) > flowfile.MaxSteps {
		d.fail("a flow has %d steps at most; split the recording here", flowfile.MaxSteps)
	}
}

var editingKey = regexp.MustCompile(`^(Shift\+)?(.|Backspace|Delete|ArrowLeft|ArrowRight|Home|End)$`)

// dropWhatIsReplaced takes back the last steps if they only led up to this one: the stages
// of a text as it was typed and corrected, or the click that opened a file chooser.
func (d *draft) dropWhatIsReplaced(s step, row kind.Kind) {
	for len(d.steps) > 0 {
		last := d.steps[len(d.steps)-1]
		same := last.CSS == s.CSS && last.Name == s.Name
		typed := same && last.Kind == s.Kind && !last.Insert || editingKey.MatchString(last.Key) && (same || last.CSS+last.Name == "")
		replaced := row.Fills && row.EntersText && typed || row.Uploads && same && kind.Of(last.Kind).Clicks
		if !replaced || d.tab != 0 && s.tab != 0 && s.tab != d.tab {
			return
		}
		// The step that is taken back may be the one that chose the tab.
		if d.steps = d.steps[:len(d.steps)-1]; last.tab != 0 {
			d.tab = 0
		}
	}
}

// load adds a step that goes to an address.
func (d *draft) load(s step) {
	switch address, err := url.Parse(strings.ReplaceAll(s.URL, varMark, "")); {
	case strings.HasPrefix(s.URL, varMark) || err != nil && strings.HasPrefix(s.URL, "http"):
	case err == nil && (address.Scheme == "about" || address.Scheme == "chrome"):
		d.note("a page of the browser's own is left out")
		return
	case err == nil && address.User != nil:
		d.fail("the address holds a user or a password; take them out, and answer the login with a dialog step")
	case err == nil && address.Scheme == "" && address.Host == "":
		s.URL = d.variable("base_url", false) + "/" + strings.TrimLeft(strings.TrimPrefix(s.URL, "./"), "/")
	case err != nil || address.Scheme != "http" && address.Scheme != "https":
		d.fail("a flow opens only http and https addresses; for a folder, there is --serve")
	}
	d.add(s)
}

func (d *draft) finish() *flowfile.Flow {
	d.conceal()
	flow := &flowfile.Flow{Description: d.description, Vars: d.vars}
	for _, s := range d.steps {
		written := flowfile.StepOf(s.Step, func(_, text string) string { return template(text) })
		written.Tab, written.Check = s.tab, s.check
		flow.Steps = append(flow.Steps, written)
	}
	if d.offset = d.steps[0].offset; !kind.Of(d.steps[0].Kind).Loads {
		d.note("no page is opened first; put a navigate step before this one")
	}
	var needed []string
	for _, v := range d.vars {
		if v.Default == nil {
			needed = append(needed, "--var "+v.Name+"=…")
		}
	}
	if needed != nil {
		d.notes = append(d.notes, "each run needs "+strings.Join(needed, " "))
	}
	if last := d.steps[len(d.steps)-1]; !kind.Of(last.Kind).Waits {
		d.notes = append(d.notes, "nothing checks the last step's result, so a run passes even if the site refuses it; add a check or a wait step")
	}
	return flow
}
