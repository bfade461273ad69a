package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Result is the answer of browser_flow. The op says which fields it has.
type Result struct {
	Flows       []Summary            `json:"flows,omitzero"`
	Flow        *Summary             `json:"flow,omitempty"`
	Saved       bool                 `json:"saved,omitempty"`
	Notes       []string             `json:"notes,omitempty"`
	YAML        string               `json:"yaml,omitempty"`
	Deleted     string               `json:"deleted,omitempty"`
	Run         *Run                 `json:"run,omitempty"`
	Observation *browser.Observation `json:"observation,omitempty"`

	// failedStep is the step at which the run failed, as the flow has it.
	failedStep string
}

// Word implements reply.Worded.
func (r *Result) Word(reply *reply.Builder) {
	switch {
	case r.Run != nil:
		r.wordRun(reply)
	case r.Saved:
		reply.Line("saved %s", r.Flow)
		reply.Line("file: %s", r.Flow.Path)
	case r.Flow != nil:
		reply.Line("%s, without its fingerprints:", r.Flow.Path)
		reply.Untrusted(flowfile.Brief(r.YAML))
	case r.Deleted != "":
		reply.Line("deleted %s", r.Deleted)
	case len(r.Flows) == 0:
		reply.Line("no flow is saved")
	}
	for _, summary := range r.Flows {
		reply.Line("%s", summary)
	}
	for _, note := range r.Notes {
		reply.Line("note: %s", note)
	}
}

func (r *Result) wordRun(reply *reply.Builder) {
	reply.Line("%s %s: %s", r.Run.Flow, r.Run.Status, r.Run.Progress())
	for i, step := range r.Run.Steps {
		if step.Healed != "" {
			reply.Line("%d %s: healed, %s", i, step.Step, step.Healed)
		}
		for _, notice := range step.Noteworthy() {
			reply.Line("%d %s: %s", i, notice.Kind, notice.Text)
		}
		if step.Content != "" {
			reply.Line("%d %s:", i, step.Step)
			reply.Untrusted(step.Content)
		}
	}
	for _, remark := range r.Run.Remarks() {
		reply.Line("%s", remark)
	}
	if r.Run.Status == Passed || r.Run.Status == Paused {
		r.wordEnd(reply)
		return
	}
	if r.failedStep != "" {
		reply.Line("the step is below; if it is wrong, and not the site, mend the flow with op show and op edit")
		reply.Untrusted(r.failedStep)
	}
	reply.Observation(r.Observation)
}

// wordEnd stands in for the screen: where the run ended, and what its last action brought unless a later step read the page.
func (r *Result) wordEnd(reply *reply.Builder) {
	o := r.Observation
	if o == nil {
		return
	}
	reply.Line("now at %s %s %s", o.TabID, snapshot.Quote(snapshot.Shorten(o.URL, 200)), snapshot.Quote(snapshot.Shorten(o.Title, 100)))
	for _, notice := range o.Notices {
		reply.Line("%s: %s", notice.Kind, notice.Text)
	}
	for _, step := range slices.Backward(withoutSkipped(r.Run.Steps)) {
		if step.Receipt != nil && kind.Of(step.Receipt.Kind).Waits {
			continue
		}
		var lines []string
		for _, text := range step.Appeared {
			lines = append(lines, snapshot.Shorten(text, 120))
		}
		if lines != nil {
			reply.Line("the last action brought (browser_observe shows all):")
			reply.Untrusted(strings.Join(lines, "\n"))
		}
		return
	}
}

// Noteworthy are the notices that still matter once the run is over.
func (s StepRun) Noteworthy() []browser.Notice {
	return slices.DeleteFunc(slices.Clone(s.Notices), func(n browser.Notice) bool {
		return n.Kind != "download" && n.Kind != "http_error" && n.Kind != "unverified" && n.Kind != "cleared"
	})
}

// Progress tells how many steps passed.
func (r *Run) Progress() string {
	passed := 0
	for _, step := range r.Steps {
		if step.Status == Passed {
			passed++
		}
	}
	if skipped := len(r.Steps) - len(withoutSkipped(r.Steps)); skipped > 0 {
		return fmt.Sprintf("%d of %d steps, %d skipped", passed, r.Total, skipped)
	}
	return fmt.Sprintf("%d of %d steps", passed, r.Total)
}

// Remarks are the lines that a report of the run ends with.
func (r *Run) Remarks() (lines []string) {
	if r.Status == Unknown {
		lines = append(lines, "the last step may have happened; check before running it again")
	}
	if r.Screenshot != "" {
		lines = append(lines, "screenshot: "+r.Screenshot)
	}
	if r.Updated {
		lines = append(lines, "the flow now has the healed targets")
	}
	return append(lines, r.Notes...)
}

// String is one line for a model.
func (s Summary) String() string {
	if s.Problem != "" {
		return s.Name + ": cannot be read: " + snapshot.Quote(s.Problem)
	}
	line := fmt.Sprintf("%s: %d steps", s.Name, s.Steps)
	if len(s.Vars) > 0 {
		line += "; vars " + s.VarList()
	}
	if s.Description != "" {
		line += "; " + snapshot.Quote(snapshot.Shorten(s.Description, 200))
	}
	return line
}

// VarList names the vars with their defaults.
func (s Summary) VarList() string {
	var vars []string
	for _, v := range s.Vars {
		if v.Default == nil {
			vars = append(vars, v.Name+" (required)")
		} else {
			vars = append(vars, v.Name+"="+snapshot.Quote(snapshot.Shorten(*v.Default, 30)))
		}
	}
	return strings.Join(vars, ", ")
}
