package flow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFlowSkipsReadsAndRunsOthers(t *testing.T) {
	r := newRig(t)
	const page = `<p id=n> R_1/${who}?&amp; </p><p id=key>k3y-v4lue</p><p>Order 70</p><input aria-label=Note id=note>
		<button onclick="did(encodeURIComponent(note.value))">Save entry</button><button onclick="did('sure-' + confirm('Really?'))">Drop</button>`
	r.serve(page)
	r.write("read", `[{kind: extract, css: '#n', into: number}]`)
	r.write("save", `
vars: {note: , mark: '!'}
steps:
- {kind: type, name: Note, text: '${note}${mark}'}
- {kind: click, name: Save entry, role: button, timeout_ms: 100, fingerprint: {role: button, name: Save entry}}`)
	r.write("all", `
vars: {key: {concealed: true}, spare: none}
steps:
- {kind: navigate, url: URL, unless: Order}
- {kind: click, name: Drop, if: Order 7}
- {flow: save, vars: {note: never}, unless: order 70}
- {flow: read, if: Order 70}
- {flow: save, vars: {Note: '${who} ${number}'}}
- {kind: click, name: Drop}
- {kind: dialog, if: really}
- {kind: extract, css: '#key', into: key}
- {kind: extract, css: '#n', into: spare, if: Absent}
- {kind: navigate, url: 'URL/did/${number}'}`)
	const run = `{"op":"run","name":"all","vars":{"who":"Ann"}}`
	reply := r.call("flow", run, `passed: 8 of 12 steps, 4 skipped|into number in flow read:|R_1/${who}?&|mark of save`)
	r.wantDone("Ann R_1/${who}?&! sure-true R_1/${who}?&")
	results := r.server.last.run.Results
	if strings.Contains(reply, "k3y") || len(results) != 3 || results["number"] != "R_1/${who}?&" || results["key"] != hiddenMark || results["spare"] != "none" {
		t.Errorf("%q\n%s", results, reply)
	}

	r.write("twice", `[{kind: navigate, url: URL}, {flow: save, vars: {note: a}}, {flow: save, vars: {note: b}}]`)
	r.serve(strings.Replace(page, "Save entry", "Save this entry", 1))
	r.call("flow", `{"op":"run","name":"twice"}`, "passed|now has the healed")
	r.call("flow", `{"op":"show","name":"save"}`, "name: Save this entry|${note}${mark}")
	r.call("flow", `{"op":"show","name":"twice"}`, "{flow: save, vars: {note: a}}, {flow")
	r.serve(`<input aria-label=Note><p id=n>Long enough</p>`)
	r.call("flow", `{"op":"run","name":"twice"}`, `error not_found at step 2|click "Save this entry" in flow save (line 5)`)

	r.write("unread", `[{flow: read, if: Absent}, {kind: type, name: Note, text: '${number}'}]`)
	r.call("flow", `{"op":"run","name":"unread"}`, "error not_found at step 1|the step that reads it was skipped")
	r.serve(`<p id=n>` + strings.Repeat("word ", 3000))
	r.write("long", `[{kind: navigate, url: URL}, {flow: read}]`)
	r.call("flow", `{"op":"run","name":"long"}`, "error invalid_params at step 1|only the start of the text")
}

func TestAFaultAmongFlowsIsRefusedBeforeAnyStep(t *testing.T) {
	r := newRig(t)
	r.write("go", `[{kind: navigate, url: '${to}'}]`)
	r.write("back", `[{flow: f}]`)
	r.write("wide", strings.Repeat("- {kind: back}\n", 300))
	const read = "- {kind: extract, into: x}\n"
	for text, want := range map[string]string{
		"- flow: back":                                         "for ever: f, back, then f again",
		"- flow: gone":                                         "line 1: there is no flow gone",
		"- flow: ../flows/go":                                  "line 1",
		"- flow: go":                                           "go: the flow needs a value for to",
		"- {flow: go, vars: {too: a}}":                         "did you mean to?",
		"- {flow: go, kind: click}":                            "not both",
		"- flow: wide\n- flow: wide":                           "line 2: with the flows that it runs",
		"- {kind: click, name: A, into: x}":                    "into is for an extract step",
		"- {kind: back, if: true}":                             "if takes a text",
		"- {kind: wait, text: '${x}'}\n" + read:                "x is used before this step reads it",
		read + "- {kind: wait, text: '${X}'}":                  "spell it one way",
		read + "- {kind: navigate, url: '${x}'}":               "cannot choose a host",
		read + "- {kind: navigate, url: 'URL${x}'}":            "cannot choose a host",
		read + "- {kind: navigate, url: '//${x}/a'}":           "cannot choose a host",
		read + "- {kind: navigate, url: 'http:///${x}'}":       "cannot choose a host",
		read + "- {kind: navigate, url: 'URL/${x:raw}'}":       "cannot be raw",
		read + "- {flow: go, vars: {to: 'a${x}'}}":             "go.yaml: line 1: to holds text from a page",
		read + "- {kind: type, name: A, secret: '${x}'}":       "cannot stand in the secret",
		read + "- {kind: upload, name: A, files: ['${x}']}":    "cannot stand in the files",
		read + "- {kind: press, key: '${x}'}":                  "cannot stand in the key",
		read + "- {kind: new_tab, url: URL, as: '${x}'}":       "cannot stand in the as",
		read + "- {kind: call, name: a, text: '{\"b\":${x}}'}": "cannot stand in the text of call",
	} {
		r.write("f", text)
		r.call("flow", `{"op":"run","name":"f"}`, "error invalid_params|"+want)
	}
}

func TestARowsWriteIsSeenThroughAnInnerFlow(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"outer.yaml":      `[{kind: type, name: Pin, secret: pin, if: Pin}, {flow: parts/inner, vars: {text: 'Re ${title}', word: '${phrase}'}}]`,
		"parts/inner.yml": `{vars: {word: {concealed: true}}, steps: [{kind: click, name: New}, {kind: type, name: A, text: '${text}', submit: true}]}`,
	} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	source, err := Library{t.TempDir()}.Locate(filepath.Join(dir, "outer.yaml"))
	check(t, err)
	check(t, source.Read())
	if v, _ := source.Var("phrase"); !v.Concealed {
		t.Error("a var that fills a concealed one is not concealed")
	}
	for name, c := range map[string]struct {
		steps []StepRun
		want  bool
	}{
		"a sign-in":                       {[]StepRun{{}, {Wrote: true}}, false},
		"a sign-in that was skipped":      {[]StepRun{{Status: Skipped}, {Wrote: true}}, true},
		"a column that the inner one has": {[]StepRun{{}, {}, {Wrote: true}}, true},
	} {
		r := newReplay(nil, source, Options{}, nil)
		if r.run.Steps = c.steps; r.wroteRow([]string{"title"}) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
