package checks

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// withChange adds to a check what came and went across the last of some steps.
func withChange(check flowfile.Check, steps []flowfile.Step, attempt browser.Attempt, values map[string]string) flowfile.Check {
	c, known := changeOf(attempt)
	// Merely going elsewhere takes everything away, and a page that is at work has not shown its result.
	if !known || (!attempt.Wrote && !stayed(attempt)) || slices.ContainsFunc(c.gained, isBusy) {
		return check
	}
	// The latest comes first.
	steps = slices.Clone(steps)
	slices.Reverse(steps)
	first := func(templates []string, holds func(text string) bool) string {
		for _, template := range templates {
			if text := flowfile.Fill(template, values); fold.Letters(text) != "" && holds(text) {
				return template
			}
		}
		return ""
	}
	// A search also brings rows with the typed words, but may find none on another run.
	// So a step that wrote nothing, and has a text to check, asks for no other.
	entered := slices.DeleteFunc(enteredIn(steps, values), func(template string) bool { return !attempt.Wrote && check.Text != "" && template != check.Text })
	check.Added = first(entered, func(text string) bool {
		return c.added(text) && !c.edited(text) && (attempt.Wrote || count(c.before, showing(text)) == 0)
	})
	went := func(text string) bool { return c.surelyGone(text, attempt.Wrote && stayed(attempt)) }
	if check.Gone = first(rowsIn(steps), went); check.Gone == "" && attempt.Wrote {
		check.Gone = first(varsIn(steps, "name", "css", "url"), func(text string) bool { return c.inPage(text) && went(text) })
	}
	// A button that ends no form, such as one that loads more, may go only with this run's data.
	endsForm := attempt.Wrote || attempt.Step.Submit || (len(steps) > 1 && steps[1].Kind().Fills)
	check.Closed = first(controlsIn(steps, attempt.Target), func(name string) bool { return c.surelyClosed(name, endsForm) })
	return check
}

// surelyGone is the stricter gone that a recording asks. Unless the step wrote, no line may be left that lists the text.
func (c change) surelyGone(text string, wrote bool) bool {
	listed := func(p browser.Phrase) bool { return p.Kind != "message" && !p.Floating && listing(text)(p) }
	return c.gone(text) && count(c.gained, listed) == 0 && (wrote || count(c.after, listed) == 0)
}

// surelyClosed is the stricter closed that a recording asks: the control was in a dialog or ended a form, and none of its name is left there.
func (c change) surelyClosed(name string, endsForm bool) bool {
	floated := slices.ContainsFunc(c.lost, func(p browser.Phrase) bool { return p.Floating && named(name)(p) })
	left := count(c.after, func(p browser.Phrase) bool { return named(name)(p) && (p.Floating || !floated) })
	return c.closed(name) && left == 0 && (floated || endsForm)
}

// edited tells that a text took the place of another. That is no check, since a run may set what is set already.
func (c change) edited(text string) bool {
	at := slices.IndexFunc(c.after, func(p browser.Phrase) bool { return listing(text)(p) && slices.Contains(c.gained, p) })
	return at >= 0 && len(c.before) == len(c.after) && c.before[at].Kind == c.after[at].Kind && slices.Contains(c.lost, c.before[at])
}

// isBusy is narrower than isProgressText, since it is asked of content too.
func isBusy(p browser.Phrase) bool {
	return len(p.Text) < 25 && p.Kind != "item" && isProgressText(p.Text)
}

// enteredIn lists the vars that were typed, the first field of the latest form first, as that is what names a thing.
// A page writes numbers and dates in its own way, and may do anything to the lines of a long text.
func enteredIn(steps []flowfile.Step, values map[string]string) (templates []string) {
	values = maps.Clone(values)
	maps.DeleteFunc(values, func(_, value string) bool {
		return !strings.ContainsFunc(value, unicode.IsLetter) || strings.Contains(value, "\n")
	})
	form := 0
	for i, step := range steps {
		if i > 0 && step.Check.Changed {
			form = len(templates)
		}
		for _, name := range step.Vars("text") {
			if values[name] != "" && !step.Kind().Waits {
				templates = slices.Insert(templates, form, flowfile.Reference(name))
			}
		}
	}
	return templates
}

// rowsIn lists the texts by which steps have said which row they mean.
func rowsIn(steps []flowfile.Step) (templates []string) {
	for i, step := range steps {
		// A row without a var is meant only by its own step, and by the one that confirms it.
		if (step.Fingerprint == nil || step.Fingerprint.InRow) && (i < 2 || step.Vars("near") != nil) {
			templates = append(templates, step.Arg("near"))
		}
	}
	return append(templates, varsIn(steps, "near")...)
}

func varsIn(steps []flowfile.Step, keys ...string) (templates []string) {
	for _, step := range steps {
		for _, name := range step.Vars(keys...) {
			templates = append(templates, flowfile.Reference(name))
		}
	}
	return templates
}

// controlsIn lists the names of the first step's target, and of the fields that were filled in for it.
func controlsIn(steps []flowfile.Step, target *browser.Element) (templates []string) {
	for i, step := range steps {
		if i > 0 && step.Check.Changed {
			break
		}
		name := step.Arg("name")
		if name == "" && step.Fingerprint != nil {
			name = step.Fingerprint.Name
		}
		// The next row's button may take the place of a row's own.
		inRow := i == 0 && target != nil && target.InRow && len(target.Key) > 0
		if !inRow && !step.Kind().Waits && !strings.ContainsFunc(flowfile.Fill(name, nil), unicode.IsDigit) {
			templates = append(templates, name)
		}
	}
	return templates
}
