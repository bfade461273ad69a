package record

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// What a step was for shows only in those that follow it. One that prepared the way is proved by their
// finding their targets, and any other text that it brought may have been there by chance.

// reach is how many steps later one may use what a step has opened.
const reach = 3

func (d *draft) reviewChecks() {
	for i := range d.Steps {
		if i == len(d.Steps)-1 {
			return
		}
		if next := d.Steps[i+1]; next.Kind().Waits && !next.Optional && next.Arg("ms") == "" {
			// The caller has said what to look for, and for how long.
			d.Steps[i].Check.Text = ""
		}
		if !d.followed(i) {
			return
		}
		d.reviewPreparation(i)
	}
}

// reviewPreparation takes from a step that only leads on the checks that may not hold again.
func (d *draft) reviewPreparation(i int) {
	step, attempt, check := &d.Steps[i], d.attempts[i], &d.Steps[i].Check
	*step = step.Opening(d.opened(i))
	prepares := step.Opens != "" || !attempt.Wrote
	meant := flowfile.VarsIn(check.Text) != nil || checks.TellsOfSuccess(check.Text)
	if prepares && (!meant || (!d.navigated(i) && checks.Shows(attempt.Before, flowfile.Fill(check.Text, d.vars.Values)))) {
		check.Text = ""
	}
	if prepares && check.Text == "" && (step.Opens != "" || d.mayBeDoneAlready(i)) {
		check.Changed = false
	}
}

// opened is the name of a later step's target, if a click or a key brought that onto the page and can be done again.
func (d *draft) opened(i int) string {
	step, attempt := d.Steps[i], d.attempts[i]
	if step.Optional || step.Check.Compares() || d.navigated(i) || (!step.Kind().Clicks && attempt.Step.Key == "") || (attempt.Target != nil && checks.Hid(attempt, attempt.Target.Name)) {
		return ""
	}
	for _, later := range d.attempts[i+1 : min(len(d.attempts), i+1+reach)] {
		if e := later.Target; e != nil && checks.Revealed(attempt, e.Name) {
			if d.vars.Found(e.Name) != nil {
				// A row that a value names may be there already, or come late.
				return ""
			}
			return flowfile.Literal(e.Name)
		}
	}
	return ""
}

// mayBeDoneAlready tells a step that only puts the focus or a selection somewhere, or that saves, as an editor may have by itself.
func (d *draft) mayBeDoneAlready(i int) bool {
	given, target := d.attempts[i].Step, d.attempts[i].Target
	if key := strings.ToLower(given.Key[strings.LastIndex(given.Key, "+")+1:]); key != "" {
		selectsOrSaves := strings.Contains(given.Key, "+") && (key == "a" || key == "s")
		return selectsOrSaves || isEscape(given) || strings.HasPrefix(key, "arrow") || slices.Contains([]string{"home", "end", "pageup", "pagedown", "tab"}, key)
	}
	return d.Steps[i].Kind().Clicks && target != nil && slices.Contains([]string{"tab", "treeitem", "option", "radio", "textbox", "searchbox", "gridcell", "row"}, target.Role)
}
