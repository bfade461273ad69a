package browser

import (
	"context"
	"slices"
)

type targetRule int

const (
	noTarget targetRule = iota
	mayTarget
	needsTarget
)

// kind is all that the core knows of one kind of step.
type kind struct {
	name   string
	target targetRule
	// fields are those that it takes beside a target, expect and timeout_ms.
	fields string
	check  func(Step) error
	// run is nil for the kinds that only read, and that exist only in a batch.
	run func(*attempt, context.Context) error
	// pointed kinds take x and y beside their target, as a point inside it.
	pointed bool
	// standalone kinds need no page that answers.
	standalone bool
	// effects and repeatSafe are what a plan says of it.
	effects    string
	repeatSafe bool
}

const (
	loads = "navigation request download"
	// anything is what input may lead to: a page decides.
	anything = "page_change request navigation new_tab download"
)

// kinds is filled by init, as the steps' code refers back to it.
var kinds []kind

func init() {
	kinds = []kind{
		{name: "navigate", fields: "url", check: needsURL, run: (*attempt).navigate, standalone: true, effects: loads},
		{name: "new_tab", fields: "url as", check: checkNewTab, run: (*attempt).newTab, standalone: true, effects: "new_tab " + loads},
		{name: "back", run: (*attempt).back, standalone: true, effects: loads},
		{name: "forward", run: (*attempt).forward, standalone: true, effects: loads},
		{name: "reload", run: (*attempt).reload, standalone: true, effects: loads},
		{name: "close_tab", run: (*attempt).closeTab, standalone: true, effects: "closes_tab"},
		{name: "click", target: needsTarget, pointed: true, fields: "button count modifiers ms", check: checkClick, run: (*attempt).click, effects: anything},
		{name: "hover", target: needsTarget, pointed: true, run: (*attempt).hover, effects: "page_change request", repeatSafe: true},
		{name: "type", target: mayTarget, pointed: true, fields: "text secret submit insert", check: checkTyping, run: (*attempt).typeText, effects: "sends_text " + anything},
		{name: "select", target: needsTarget, fields: "values text", check: checkSelect, run: (*attempt).choose, effects: anything},
		{name: "check", target: needsTarget, fields: "checked", run: (*attempt).check, effects: anything, repeatSafe: true},
		{name: "press", target: mayTarget, fields: "key count", check: checkPress, run: (*attempt).press, effects: anything},
		{name: "scroll", target: mayTarget, pointed: true, fields: "dx dy text", check: checkScroll, run: (*attempt).scroll, effects: "page_change request", repeatSafe: true},
		{name: "drag", target: mayTarget, pointed: true, fields: "to dx dy path", check: checkDrag, run: (*attempt).drag, effects: anything},
		{name: "upload", target: needsTarget, fields: "files", check: checkUpload, run: (*attempt).upload, effects: "sends_files " + anything},
		{name: "dialog", fields: "accept text secret", check: checkType, run: (*attempt).answer, standalone: true, effects: anything},
		{name: "wait", target: mayTarget, fields: "text url gone ms", check: checkWait, run: (*attempt).wait, standalone: true, repeatSafe: true},
		{name: "observe", fields: "scope query within max_chars cursor", check: func(s Step) error { return s.observeRequest().check() }, repeatSafe: true},
		{name: "extract", fields: "format within css max_chars cursor", check: func(s Step) error { return s.extractRequest().check() }, repeatSafe: true},
		{name: "screenshot", fields: "within full_page scale annotate save", check: func(s Step) error { return s.screenshotRequest().check() }, repeatSafe: true},
	}
}

func kindNamed(name string) (kind, bool) {
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })
	if i < 0 {
		return kind{}, false
	}
	return kinds[i], true
}

// StepKinds lists the values that Step.Kind may have.
func StepKinds() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

func (s Step) observeRequest() ObserveRequest {
	return ObserveRequest{Scope: s.Scope, Query: s.Query, Within: s.Within, MaxChars: s.MaxChars, Cursor: s.Cursor}
}

func (s Step) screenshotRequest() ScreenshotRequest {
	return ScreenshotRequest{Within: s.Within, FullPage: s.FullPage, Scale: s.Scale, Annotate: s.Annotate, Save: s.Save}
}

func (s Step) extractRequest() ExtractRequest {
	return ExtractRequest{Format: s.Format, Within: s.Within, CSS: s.CSS, MaxChars: s.MaxChars, Cursor: s.Cursor}
}
