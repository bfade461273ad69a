package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// draft is a flow in the making.
type draft struct {
	flowfile.Flow
	// attempts has the one that each step was made of.
	attempts []browser.Attempt
	vars     flowfile.Templater
	Options
	notes []string
	// tabs are those that the steps have been in, and tab the one that the last ended in.
	tabs []string
	tab  string
	// jar is the cookie jar of that tab.
	jar string
}

func build(attempts []browser.Attempt, vars []flowfile.Var, options Options) (*flowfile.Flow, []string, error) {
	if len(attempts) > maxAttempts {
		return nil, nil, errTooLong
	}
	if err := checkVars(vars); err != nil {
		return nil, nil, err
	}
	d, err := compose(attempts, vars, nil, options)
	if err == nil && d.unused() != nil {
		// A short value is looked for inside longer text only when it is nowhere else.
		d, err = compose(attempts, vars, d.unused(), options)
	}
	if err == nil {
		err = d.nameConcealed()
	}
	if err != nil {
		return nil, nil, err
	}
	if unused := d.unused(); unused != nil {
		return nil, nil, fmt.Errorf("the value of %s is in none of the steps, so nothing was saved; give each value just as it was typed, chosen or opened", strings.Join(unused, ", "))
	}
	return &d.Flow, d.notes, nil
}

var errTooLong = fmt.Errorf("there are more steps since the last browser_open than the %d that a flow may have; record the task in parts", flowfile.MaxSteps)

func checkVars(vars []flowfile.Var) error {
	for i, v := range vars {
		if err := flowfile.CheckVarName(v.Name); err != nil {
			return err
		} else if v.Default == nil || strings.TrimSpace(*v.Default) == "" {
			return fmt.Errorf("the var %s needs the value that the steps used", v.Name)
		}
		for _, other := range vars[:i] {
			if fold.Letters(other.Name) == fold.Letters(v.Name) {
				return fmt.Errorf("%s and %s are too much alike to name two vars", other.Name, v.Name)
			} else if *other.Default == *v.Default {
				return fmt.Errorf("%s and %s have the same value, so their places cannot be told apart; keep one, or do the steps with values that differ", other.Name, v.Name)
			}
		}
	}
	return nil
}

func compose(attempts []browser.Attempt, vars []flowfile.Var, eager []string, options Options) (*draft, error) {
	d := &draft{Options: options, vars: flowfile.Templater{Values: map[string]string{}, Eager: eager}}
	for _, v := range vars {
		if d.vars.Values[v.Name] = *v.Default; d.isSecret(*v.Default) || holdsSecretLink(*v.Default) {
			v.Default, v.Concealed = nil, true
		}
		d.Vars = append(d.Vars, v)
	}
	for _, attempt := range attempts {
		if code := attempt.Receipt.ErrorCode; code != "" {
			d.notes = append(d.notes, fmt.Sprintf("left out %s, which was sent but failed (%s); if it did its work, the flow needs it", describe(attempt), code))
		} else if attempt.Step.Within != "" {
			d.notes = append(d.notes, fmt.Sprintf("left out %s, since the ref in its within lasts only as long as this session", describe(attempt)))
		} else if err := d.add(attempt); err != nil {
			return nil, fmt.Errorf("%s cannot be replayed: %w", describe(attempt), err)
		}
	}
	switch {
	case len(d.Steps) == 0:
		return nil, errors.New("no step has succeeded since the last browser_open; do the task first, then save it")
	case len(d.Steps) > flowfile.MaxSteps:
		return nil, errTooLong
	}
	d.markOptional()
	d.reviewChecks()
	return d, nil
}

func describe(attempt browser.Attempt) string {
	if attempt.Target == nil || attempt.Target.Name == "" {
		return "a " + attempt.Receipt.Kind + " step"
	}
	return attempt.Receipt.Kind + " " + snapshot.Quote(snapshot.Shorten(attempt.Target.Name, 60))
}

// unused lists the vars that decide nothing in any step.
func (d *draft) unused() (names []string) {
	for _, v := range d.Vars {
		if !slices.ContainsFunc(d.Steps, func(s flowfile.Step) bool { return slices.Contains(s.Vars(), v.Name) }) {
			names = append(names, v.Name)
		}
	}
	return names
}

func (d *draft) add(attempt browser.Attempt) error {
	given := attempt.Step
	jar := cmp.Or(attempt.Jar, defaultJar)
	switch row := kind.Of(given.Kind); {
	case len(d.Steps) == 0 && row.Loads:
		given = opening(given, jar)
	case len(d.Steps) == 0 && attempt.URL != "":
		// The work began on a page that was open already.
		d.Steps = append(d.Steps, flowfile.StepOf(opening(browser.Step{URL: attempt.URL}, jar), d.toTemplate))
		d.attempts = append(d.attempts, browser.Attempt{Receipt: &receipts.Receipt{}})
	case row.OpensTab && jar != d.jar:
		// A replay opens it beside the tab that it is in, which the call may not have done.
		given.As = jar
	}
	d.jar = jar
	step := flowfile.StepOf(given, d.toTemplate)
	if attempt.Concealed {
		step.Args["text"] = []string{d.conceal(fieldName(attempt))}
	}
	step, err := d.giveTarget(step, attempt)
	if err != nil {
		return err
	}
	if step.Tab, err = d.follow(attempt); err != nil {
		return err
	}
	step.Check = checks.Derive(d.Steps, step, attempt, d.known(step).Values)
	if row := step.Kind(); d.PageErrors && (row.Loads || row.Fills || row.Triggers) {
		step.Check.NoPageError = attempt.PageError == ""
	}
	d.Steps, d.attempts = append(d.Steps, step), append(d.attempts, attempt)
	return nil
}

const defaultJar = "default"

// opening makes a step that goes to an address the first of a flow, which starts in the default jar unless it names another.
func opening(step browser.Step, jar string) browser.Step {
	if step.Kind, step.As = "navigate", ""; jar != defaultJar {
		step.Kind, step.As = "new_tab", jar
	}
	return step
}

// known is the vars that the page can know of by this step, and those that say which of its elements is meant.
func (d *draft) known(step flowfile.Step, elements ...*browser.Element) flowfile.Templater {
	names := step.Vars()
	for _, e := range elements {
		names = slices.Concat(names, d.vars.Found(e.Name), d.vars.Found(e.Key...))
		if e.InRow || e.Namesakes > 0 {
			names = slices.Concat(names, d.vars.Found(e.Near...), d.vars.Found(e.Section))
		}
	}
	return d.vars.Known(d.Steps, names...)
}

// toTemplate makes a template of one field of a step.
func (d *draft) toTemplate(key, text string) string {
	switch key {
	case "url":
		return d.address(text)
	case "text", "values", "files", "name", "near", "css", "to", "expect", "query", "as", "save":
		template := d.vars.Text(text)
		if d.isSecret(flowfile.Fill(template, nil)) {
			return d.conceal(key)
		}
		return template
	}
	return flowfile.Literal(text)
}

// follow returns the number of the tab that a step has to switch to, or zero.
func (d *draft) follow(attempt browser.Attempt) (number int, err error) {
	// A step that goes to an address names the tab that it ended in, which may have replaced another.
	if began := attempt.Receipt.TabID; len(d.tabs) == 0 {
		d.tabs = []string{began}
	} else if number = slices.Index(d.tabs, began) + 1; began == d.tab || kind.Of(attempt.Step.Kind).OpensTab {
		number = 0
	} else if number == 0 && attempt.Step.URL == "" {
		return 0, errors.New("it was done in a tab from before the last browser_open; open further pages with a new_tab step")
	}
	if d.tab = attempt.EndTabID; d.tab != "" && !slices.Contains(d.tabs, d.tab) {
		d.tabs = append(d.tabs, d.tab)
	}
	return number, nil
}
