package main

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

// formDoor answers every call with the same form.
type formDoor struct{}

func (formDoor) close() {}

func (formDoor) do(context.Context, call) (string, error) {
	return "- generic [ref=e1]: Size\n- combobox [ref=e2]\n- button \"Buy\" [ref=e3]", nil
}

func TestAScriptKnowsOnlyWhatItWasShown(t *testing.T) {
	for _, tt := range []struct {
		name   string
		target func(*attempt) string
		want   string
	}{
		{"a shown name", func(*attempt) string { return "text=«Buy»" }, "text=Buy"},
		{"a guess", func(*attempt) string { return "«Help»" }, "Help"},
		{"an unseen name", func(*attempt) string { return "«Sell»" }, `no reply has shown "Sell"`},
		{"a ref", func(a *attempt) string { return a.ref(`button "Buy"`) }, "e3"},
		{"a ref under its label", func(a *attempt) string { return a.ref(`Size\n.*combobox`) }, "e2"},
		{"an unseen ref", func(a *attempt) string { return a.ref("link") }, "no reply has shown /.*link.*/"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			a := &attempt{ctx: t.Context(), door: formDoor{}, guesses: []string{"Help"}}
			var got any
			cleaned := false
			if err := a.run(func() {
				a.Cleanup(func() { cleaned = true })
				a.call("look", object{})
				a.call("click", object{"target": tt.target(a)})
				got = a.history[1].arguments["target"]
			}); err != nil {
				got = err
			}
			if fmt.Sprint(got) != tt.want || !cleaned {
				t.Errorf("got %q, want %q; cleaned up: %v", got, tt.want, cleaned)
			}
		})
	}
}

func TestABillCountsTheToolAndItsCompactArguments(t *testing.T) {
	const written, read = `click{"name":"<b> & c","nth":2}`, "It is done."
	one := exchange{call{"click", object{"nth": 2, "name": "<b> & c"}}, read}
	got, transcript, err := billFor([]exchange{one, one})
	must(t, err)
	w, err := countTokens(written)
	must(t, err)
	r, err := countTokens(read)
	must(t, err)
	if got != (bill{2, 2 * r, 2 * w}) || got.cost() != 2*r+10*w || !strings.Contains(transcript, written) {
		t.Errorf("got %+v, which costs %v, for:\n%s", got, got.cost(), transcript)
	}
}
