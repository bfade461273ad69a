package flowfile

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

func parsed(t *testing.T, text string) *Flow {
	t.Helper()
	f, err := Parse("f.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestValuesMeanWhatWasWritten(t *testing.T) {
	f := parsed(t, `
Vars: {Zip Code: 007}
Steps:
- {Kind: Type, name: no, text: "${Zip Code}", submit: yes, timeout_ms: 900}
- {kind: select, name: 1.10, values: null}
- &again {kind: check, name: 2031-03-09, checked: "${on}"}
- *again
---
`)
	values, err := f.Values(map[string]string{"ON": "No"})
	if err != nil {
		t.Fatal(err)
	}
	unchecked := browser.Step{Kind: "check", Name: "2031-03-09", Checked: new(false)}
	for i, want := range []browser.Step{{Kind: "Type", Name: "no", Text: "007", Submit: true, TimeoutMS: 900}, {Kind: "select", Name: "1.10", Values: []string{"null"}}, unchecked, unchecked} {
		bound, err := f.Steps[i].Bind(values)
		if bound.Step.Kind = want.Kind; err != nil || !reflect.DeepEqual(bound.Step, want) {
			t.Errorf("step %d: got %+v, %v", i, bound.Step, err)
		}
	}
}

func TestAFaultIsToldWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                                       "line 1: the file is empty",
		"step:\n- kind: back":                               `line 1: unknown key "step" in a flow; did you mean steps?`,
		"- kind: clik":                                      `line 1: unknown kind "clik"; did you mean click?`,
		"- kind: back\n- name: A":                           "line 2: the step has no kind",
		"- kind: back\n  kind: click":                       "line 2: kind is given twice",
		"- kind: click\n  ref: e4":                          "line 2: ref lasts only",
		"- kind: click\n  selector: a":                      "did you mean css?",
		"- kind: click\n  css: #save":                       "line 2: css has no value",
		"- kind: click\n  css: [name]":                      "line 2: css takes one value",
		"- kind: click\n\tname: A":                          "line 2: YAML is indented with plain spaces",
		"- kind: back\n- {kind: wait, text: ${a}}":          "put quotes around",
		"- kind: wait\n  text: ${a":                         "line 2: a var is written ${name}",
		"- kind: back\n  check: {txt: A}":                   `line 2: unknown key "txt" in a check; did you mean text?`,
		"- kind: back\n  fingerprint: {position: x}":        "line 2: the fingerprint cannot be read",
		"- kind: back\n---\n- kind: back":                   "line 2: a second document",
		"vars: {a: 1}\nsteps:\n- kind: wait\n  text: ${A}":  "line 3: the var A is spelt a elsewhere",
		"vars: {title: x}\nsteps:\n- kind: back\n  tab: t1": "line 4: tab is a number",
		strings.Repeat("- kind: back\n", MaxSteps+1):        "1 to 500 steps",
	} {
		if _, err := Parse("f.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse("f.yaml", "schema: leanbrowser-flow/99\nstages: []"); !errors.Is(err, store.ErrNewer) {
		t.Errorf("a newer file: %v", err)
	}
}

func TestAnEmptyValueNeverWidensAStep(t *testing.T) {
	for _, text := range []string{`[{kind: click, name: Delete, near: "${v}"}]`, `[{kind: check, name: A, checked: "${v}"}]`, `[{kind: wait, css: p, text: "${v}"}]`} {
		if _, err := parsed(t, text).Steps[0].Bind(map[string]string{"v": " "}); err == nil {
			t.Errorf("%s was bound", text)
		}
	}
}

func TestAnEditedTargetBeatsItsFingerprint(t *testing.T) {
	for target, counts := range map[string]bool{"name: Save, role: button": true, "name: Save as, role: button": false, "name: Save, role: button, near: Draft": false, "css: a": false} {
		bound, err := parsed(t, "- {kind: click, "+target+", fingerprint: {role: button, name: Save}}").Steps[0].Bind(nil)
		if err != nil || (bound.Target != nil) != counts {
			t.Errorf("%s: %+v, %v", target, bound.Target, err)
		}
	}
}

func TestAnUpdateKeepsTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct{ before, after string }{{
		`# Top
steps:
    -   kind:   back   # spaced

    # Above
    - name: Save   # the name
      # Within
      kind: click
      near: Draft # gone
      fingerprint: {name: Save}
      # Under

    # Next
    - kind: "back"
vars: {}
`, `# Top
steps:
    -   kind:   back   # spaced

    # Above
    - name: Store # the name
      # Within
      kind: click
      fingerprint: {role: button, name: Store, position: [0, 0]}
      # gone
      role: button
      # Under

    # Next
    - kind: "back"
vars: {}
`}, {
		"[{kind: back}, {kind: click, name: Save}] # one line\n",
		"[{kind: back}, {kind: click, name: Store, role: button, fingerprint: {role: button, name: Store, position: [0, 0]}}] # one line\n",
	}} {
		old := parsed(t, c.before).Steps[1]
		now := old.WithTarget(browser.Element{Role: "button", Name: "Store"}, Templater{})
		if got, err := Update("f.yaml", c.before, 1, old, now); got != c.after {
			t.Errorf("got %v:\n%s", err, got)
		}
		if _, err := Update("f.yaml", strings.Replace(c.before, "Save", "Send", 1), 1, old, now); !errors.Is(err, errEdited) {
			t.Errorf("an edited step: %v", err)
		}
	}
}
