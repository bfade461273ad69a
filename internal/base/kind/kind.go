// Package kind is the table of step kinds: what each takes, and what it does.
// Code asks a kind's row, and compares no names.
package kind

import (
	"slices"
	"strings"
)

// Target says whether a kind takes a target.
type Target int

const (
	NoTarget Target = iota
	MayTarget
	NeedsTarget
)

// Kind is one row of the table.
type Kind struct {
	Name   string
	Target Target
	// Fields are those that it takes beside a target, expect and timeout_ms.
	Fields string
	// Main is the field that a line's first argument fills, if not the target's name, and Values the one that the others do.
	Main, Values string
	// Pointed kinds take x and y beside their target, as a point inside it.
	Pointed bool
	// Standalone kinds need no page that answers.
	Standalone bool

	// Loads goes to the step's URL, and OpensTab does so in a new tab.
	Loads, OpensTab bool
	// Fills sets a control's value, and reads it back.
	Fills bool
	// Triggers sends input whose result only the page can show.
	Triggers bool
	// Clicks may toggle its target, so its effect depends on the target's state.
	Clicks bool
	// EntersText gives its text to the page. Any other kind's text is looked for.
	EntersText bool
	// Scrolls, Uploads, Answers (a dialog) and Waits do as they say.
	Scrolls, Uploads, Answers, Waits bool
	// Reads exists only in a batch, and has a result in place of a receipt.
	Reads bool
	// Debug kinds belong to that group of tools.
	Debug bool
	// Prepares sets its tab up for the pages to come, and opens an empty one if there is none.
	Prepares bool
	// Unseen changes what stands behind the page, such as its storage, and nothing in it.
	Unseen bool

	// Effects and RepeatSafe are what a plan says of it.
	Effects    string
	RepeatSafe bool
}

const (
	loading = "navigation request download"
	// anything is what input may lead to: a page decides.
	anything = "page_change request navigation new_tab download"
)

var table = []Kind{
	{Name: "navigate", Fields: "url", Main: "url", Standalone: true, Loads: true, Effects: loading},
	{Name: "new_tab", Fields: "url as", Main: "url", Standalone: true, Loads: true, OpensTab: true, Effects: "new_tab " + loading},
	{Name: "back", Standalone: true, Effects: loading},
	{Name: "forward", Standalone: true, Effects: loading},
	{Name: "reload", Standalone: true, Effects: loading},
	{Name: "close_tab", Standalone: true, Effects: "closes_tab"},
	{Name: "click", Target: NeedsTarget, Pointed: true, Fields: "button count modifiers ms", Triggers: true, Clicks: true, Effects: anything},
	{Name: "hover", Target: NeedsTarget, Pointed: true, Effects: "page_change request", RepeatSafe: true},
	{Name: "type", Target: MayTarget, Pointed: true, Fields: "text secret submit insert", Values: "text", Fills: true, EntersText: true, Effects: "sends_text " + anything},
	{Name: "select", Target: NeedsTarget, Fields: "values text", Values: "values", Fills: true, Effects: anything},
	{Name: "check", Target: NeedsTarget, Fields: "checked", Fills: true, Effects: anything, RepeatSafe: true},
	{Name: "press", Target: MayTarget, Fields: "key count", Main: "key", Triggers: true, Effects: anything},
	{Name: "scroll", Target: MayTarget, Pointed: true, Fields: "dx dy text", Scrolls: true, Effects: "page_change request", RepeatSafe: true},
	{Name: "drag", Target: MayTarget, Pointed: true, Fields: "to dx dy path", Triggers: true, Effects: anything},
	{Name: "upload", Target: NeedsTarget, Fields: "files", Values: "files", Triggers: true, Uploads: true, Effects: "sends_files " + anything},
	{Name: "dialog", Fields: "accept text secret", Standalone: true, Triggers: true, EntersText: true, Answers: true, Effects: anything},
	{Name: "wait", Target: MayTarget, Fields: "text url gone ms", Standalone: true, Waits: true, RepeatSafe: true},
	{Name: "ask", Fields: "text", Values: "text", Standalone: true, Effects: anything},
	{Name: "emulate", Fields: "values", Values: "values", Debug: true, Prepares: true, Effects: "page_change request", RepeatSafe: true},
	{Name: "mock", Fields: "url status text ms gone", Main: "url", Debug: true, Prepares: true, Unseen: true, EntersText: true, Effects: "page_change"},
	{Name: "clear", Debug: true, Unseen: true, Effects: "clears_storage", RepeatSafe: true},
	{Name: "call", Fields: "name text", Main: "name", Values: "text", Debug: true, Triggers: true, EntersText: true, Effects: "sends_text " + anything},
	{Name: "observe", Fields: "scope query within max_chars cursor", Main: "query", Reads: true, RepeatSafe: true},
	{Name: "extract", Fields: "format within css max_chars cursor", Main: "format", Reads: true, RepeatSafe: true},
	{Name: "screenshot", Fields: "within full_page scale annotate save", Reads: true, RepeatSafe: true},
}

// Of returns the row of a name, or the zero Kind if there is none.
func Of(name string) Kind {
	if i := slices.IndexFunc(table, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return table[i]
	}
	return Kind{}
}

// Instead says what to use for a word that other browser tools have as a kind or an argument, or returns "".
func Instead(word string) string {
	word = strings.ToLower(word)
	if strings.Contains(word, "viewport") || slices.Contains([]string{"resize", "device", "width", "height"}, word) {
		return "a page's size is set by the step emulate, as in emulate 375x667 (with --dev or --tools debug), or by the server's --viewport"
	}
	return ""
}

// All returns the table.
func All() []Kind { return slices.Clone(table) }

// Takes tells whether a field is one of the kind's own.
func (k Kind) Takes(field string) bool { return slices.Contains(strings.Fields(k.Fields), field) }
