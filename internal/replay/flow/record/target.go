package record

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

var errOnScreen = errors.New("it rests on a point of the screen; do the task again, with a name, a ref or css for that step, from which x, y and path are then measured")

// giveTarget gives a step a target that outlasts the session.
func (d *draft) giveTarget(step flowfile.Step, attempt browser.Attempt) (flowfile.Step, error) {
	given, element := attempt.Step, d.withoutMade(d.withoutTypedText(attempt))
	if attempt.To != nil {
		step = step.WithDropTarget(*d.withoutMade(attempt.To), d.known(step, attempt.To))
	} else if isRef(given.To) {
		return step, errors.New("what it was dragged onto could not be described; give to as a name")
	}
	named := given.Ref+given.Name+given.Role+given.CSS != "" || given.Pick != nil
	onScreen := !named && (given.X != nil || (given.Path != "" && given.Intent == ""))
	if onScreen {
		if err := leaveScreen(step, attempt, element); err != nil {
			return step, err
		}
	}
	sessionOnly := given.Ref != "" || onScreen || given.Pick != nil
	switch {
	case element == nil && sessionOnly:
		return step, errors.New("its element could not be described; do the task again, with a name or css for that step")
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

// leaveScreen takes a step's points off the screen: onto its element where the place in that matters, and else away.
func leaveScreen(step flowfile.Step, attempt browser.Attempt, element *browser.Element) error {
	switch given := attempt.Step; {
	case element == nil || (given.Path == "" && (kind.Of(given.Kind).Scrolls || !isSurface(*element))):
		delete(step.Args, "x")
		delete(step.Args, "y")
	case attempt.Corner == nil:
		return errOnScreen
	default:
		measureFrom(*attempt.Corner, step)
	}
	return nil
}

// measureFrom turns a step's points of the screen into points of the element that has a corner.
func measureFrom(corner [2]float64, step flowfile.Step) {
	less := func(number string, axis int) string {
		n, _ := strconv.ParseFloat(number, 64) // the step was done, so it is one
		return strconv.FormatFloat(math.Round((n-corner[axis])*100)/100, 'f', -1, 64)
	}
	if step.Args["x"] != nil {
		step.Args["x"], step.Args["y"] = []string{less(step.Arg("x"), 0)}, []string{less(step.Arg("y"), 1)}
	}
	var points []string
	for pair := range slices.Chunk(strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(step.Arg("path"))), 2) {
		points = append(points, less(pair[0], 0)+","+less(pair[1], 1))
	}
	if points != nil {
		step.Args["path"] = []string{strings.Join(points, " ")}
	}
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
	if e != nil && e.Namesakes == 0 && attempt.Step.Near == "" && slices.Contains(itemRoles, e.Role) && d.vars.Found(e.Name) != nil {
		// What stands by an item that a var names is the other items, which come and go.
		e = new(*e)
		e.Near, e.Slots, e.Key, e.InRow = nil, nil, nil, false
	}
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

// withoutMade is an element, less the names by it that the task has had made, such as "Sheet 2". The next run gets others.
func (d *draft) withoutMade(e *browser.Element) *browser.Element {
	if e == nil {
		return nil
	}
	return new(flowfile.WithoutSerials(*e, d.vars, func(text string) bool {
		return slices.ContainsFunc(d.attempts, func(earlier browser.Attempt) bool {
			makes := earlier.Wrote || earlier.To != nil || (earlier.Target != nil && mentions("add,new,create,insert,duplicate,plus", earlier.Target.Name))
			return makes && earlier.Before != nil && !checks.Shows(earlier.Before, text)
		})
	}))
}

var itemRoles = []string{"treeitem", "option", "tab", "menuitem"}

func isRef(to string) bool {
	_, ok := fold.Ref(to)
	return ok
}

// isSurface tells whether it matters where on an element a click lands.
func isSurface(e browser.Element) bool {
	tag := e.Path[strings.LastIndexAny(e.Path, "> /")+1:]
	return e.Role == "slider" || e.Role == "scrollable" || (e.Role == "text" && e.Name == "") || e.Role == "drawing" || strings.HasPrefix(tag, "canvas") || strings.HasPrefix(tag, "svg") && e.Name == ""
}
