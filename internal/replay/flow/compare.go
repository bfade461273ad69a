package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Comparison is how a run differs from another. Times are told, but are no difference.
type Comparison struct {
	Flow string `json:"flow"`
	// Before and After are the runs' ids.
	Before      string       `json:"before"`
	After       string       `json:"after"`
	BeforeMS    int64        `json:"before_ms"`
	AfterMS     int64        `json:"after_ms"`
	Same        bool         `json:"same"`
	Differences []Difference `json:"differences"`
}

// Difference is one thing that two runs disagree on. Of a text it holds the lines that only one has.
type Difference struct {
	// Step is empty for the run as a whole.
	Step   string `json:"step"`
	What   string `json:"what"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Compare pairs steps by their words, so that one added to the flow shifts no other.
func Compare(before, after *Run) Comparison {
	c := Comparison{Flow: after.Flow, Before: before.ID, After: after.ID, BeforeMS: before.MS, AfterMS: after.MS, Differences: []Difference{}}
	add := func(step, what, was, is string) {
		if was != is {
			c.Differences = append(c.Differences, Difference{step, what, was, is})
		}
	}
	addText := func(step, what, was, is string) {
		if was, is = linesOnlyIn(was, is), linesOnlyIn(is, was); was+is != "" {
			c.Differences = append(c.Differences, Difference{step, what, was, is})
		}
	}
	add("", "status", before.Status, after.Status)
	add("", "error", before.reason(), after.reason())
	for _, name := range slices.Sorted(maps.Keys(after.Vars)) {
		if was, known := before.Vars[name]; known {
			add("", "var "+name, was, after.Vars[name])
		}
	}
	const notRun = "not run"
	rest := before.Steps
	for i, is := range after.Steps {
		label := fmt.Sprintf("%d %s", i+1, is.Step)
		at := slices.IndexFunc(rest, func(s StepRun) bool { return s.Step == is.Step })
		if at < 0 {
			add(label, "status", notRun, is.Status)
			continue
		}
		for _, dropped := range rest[:at] {
			add(dropped.Step, "status", dropped.Status, notRun)
		}
		was := rest[at]
		rest = rest[at+1:]
		add(label, "status", was.Status, is.Status)
		add(label, "effect", was.effect(), is.effect())
		add(label, "url", was.URL, is.URL)
		add(label, "healed", was.Healed, is.Healed)
		addText(label, "appeared", strings.Join(was.Appeared, "\n"), strings.Join(is.Appeared, "\n"))
		addText(label, "content", was.Content, is.Content)
	}
	for _, dropped := range rest {
		add(dropped.Step, "status", dropped.Status, notRun)
	}
	was, is := cmp.Or(before.Page, &Page{}), cmp.Or(after.Page, &Page{})
	add("", "last title", was.Title, is.Title)
	addText("", "last screen", was.Text, is.Text)
	c.Same = len(c.Differences) == 0
	return c
}

func (r *Run) reason() string {
	if r.Error == nil {
		return ""
	}
	return r.Error.Error()
}

func (s StepRun) effect() string {
	if s.Receipt == nil {
		return ""
	}
	return string(s.Receipt.Effect)
}

// linesOnlyIn returns the lines of text that a diff with other would remove.
func linesOnlyIn(text, other string) string {
	asLines := func(text string) (lines []snapshot.Line) {
		for line := range strings.Lines(text) {
			lines = append(lines, snapshot.Line{Spans: []snapshot.Span{{Text: strings.TrimSuffix(line, "\n")}}})
		}
		return lines
	}
	var only []string
	for _, edit := range snapshot.Diff(asLines(text), asLines(other)) {
		for _, line := range edit.Removed {
			only = append(only, line.Spans[0].Text)
		}
	}
	return strings.Join(only, "\n")
}
