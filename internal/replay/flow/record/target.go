package record

import (
	"errors"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

var errOnScreen = errors.New("it rests on a point of the screen; do the task again, with a name, a ref or css for that step, from which x, y and path are then measured")

// giveTarget gives a step a target that outlasts the session.
func (d *draft) giveTarget(step flowfile.Step, attempt browser.Attempt) (flowfile.Step, error) {
	given, element := attempt.Step, d.withoutTypedText(attempt)
	if attempt.To != nil {
		step = step.WithDropTarget(*attempt.To, d.known(step, attempt.To))
	} else if isRef(given.To) {
		return step, errors.New("what it was dragged onto could not be described; give to as a name")
	}
	named := given.Ref+given.Name+given.Role+given.CSS != "" || given.Pick != nil
	onScreen := given.X != nil && !named
	if onScreen {
		delete(step.Args, "x")
		delete(step.Args, "y")
	}
	sessionOnly := given.Ref != "" || onScreen || given.Pick != nil
	switch {
	case given.Path != "" && !named && (onScreen || given.Intent == ""):
		return step, errOnScreen
	case element == nil && sessionOnly:
		return step, errors.New("its element could not be described; do the task again, with a name or css for that step")
	case onScreen && !kind.Of(given.Kind).Scrolls && isSurface(*element):
		return step, errOnScreen
	case given.Nth != 0, !named && !onScreen && given.Intent == "":
		// It means a place in an order, or the caret, whichever element is there.
		return step, nil
	case element == nil, kind.Of(given.Kind).Waits && given.Name+given.Role+given.CSS != "":
		// What a wait names is an assertion, which healing would soften.
		return step, nil
	case given.CSS != "" || (given.Name != "" && element.Name == "") || (given.Role != "" && given.Name == ""):
		if step.Vars("css", "name", "near") != nil {
			return step, nil
		}
		return step.WithFallback(*element, d.known(step)), nil
	}
	return d.withTarget(step, element, given.Near != ""), nil
}

// withTarget gives a step the element's fingerprint, unless that misses one of the target's vars and so would lead back to the recorded element.
func (d *draft) withTarget(step flowfile.Step, element *browser.Element, rowNamed bool) flowfile.Step {
	vars := d.known(step, element)
	if rowNamed {
		// The caller has said which row is meant, whatever other values it shows.
		vars = d.vars.Known(nil, step.Vars("name", "near")...)
	}
	targeted, entered := step.WithTarget(*element, vars), step.Vars("text", "values", "files")
	for _, name := range step.Vars("name", "near") {
		if !slices.Contains(flowfile.VarsIn(targeted.Fingerprint.Texts()...), name) && !slices.Contains(entered, name) {
			return step
		}
	}
	return targeted
}

// withoutTypedText is a step's target, less any nearby text that holds what was just typed into the field beside it.
// A list that is about to be searched shows the value by chance, and a run with another value must find the button too.
func (d *draft) withoutTypedText(attempt browser.Attempt) *browser.Element {
	const sameLine = 20
	e := attempt.Target
	if e == nil || e.InRow || e.Namesakes > 0 || attempt.Step.Near != "" {
		return e
	}
	e = new(*e)
	for _, step := range slices.Backward(d.Steps) {
		if step.Check.Changed {
			break
		}
		field := step.Fingerprint
		if field == nil || len(field.Position) < 2 {
			continue
		}
		if slices.Contains(strings.Split(e.Path, "/"), "form") || max(e.Y-field.Position[1], field.Position[1]-e.Y) <= sameLine {
			typed := d.vars.Known(nil, step.Vars("text")...)
			e.Near = slices.DeleteFunc(slices.Clone(e.Near), func(text string) bool { return typed.Found(text) != nil })
		}
	}
	return e
}

func isRef(to string) bool {
	_, ok := fold.Ref(to)
	return ok
}

// isSurface tells whether it matters where on an element a click lands.
func isSurface(e browser.Element) bool {
	tag := e.Path[strings.LastIndexAny(e.Path, "> /")+1:]
	return e.Role == "slider" || e.Role == "scrollable" || (e.Role == "text" && e.Name == "") || strings.HasPrefix(tag, "canvas")
}
