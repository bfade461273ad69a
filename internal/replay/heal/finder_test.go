//go:build unix

package heal

import (
	"context"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

func lookAt(ctx context.Context, t *testing.T, picker browser.Picker, last bool, elements ...browser.Element) browser.Choice {
	t.Helper()
	choice, err := picker(ctx, browser.Look{Last: last, Elements: func(browser.Element) ([]browser.Element, error) { return elements, nil }})
	if err != nil {
		t.Fatal(err)
	}
	return choice
}

func TestAFingerprintThatAPersonWrote(t *testing.T) {
	page := []browser.Element{
		{Role: "button", Name: "Edit", Near: []string{"7", "Ann"}, InRow: true, Path: "tr/button"},
		{Role: "button", Name: "Edit", Near: []string{"8", "Bob"}, InRow: true, Path: "tr[2]/button"},
		{Role: "textbox", Name: "Find", Label: "Type a name", Attributes: map[string]string{"id": "q"}, Frame: "Side"},
	}
	for text, want := range map[string][]int{
		"{name: edit, key: Bob}": {1}, "{name: Edit, key: [7, Ann]}": {0}, "{name: Edit, near: Bob}": {1}, "{name: Edit}": {0, 1}, "{name: Edit, key: Cy}": nil,
		"{name: Edit, near: Cy}": nil, "{name: Edit, section: Staff}": nil, "{label: Type a name}": {2}, "{attributes: {id: q}}": {2}, "{attributes: {id: z}}": nil, "{name: Search}": {2},
	} {
		var f Fingerprint
		if err := yaml.Unmarshal([]byte(text), &f); err != nil {
			t.Fatal(err)
		}
		if got := lookAt(t.Context(), t, Finder{}.Picker(f), true, page...); !reflect.DeepEqual(got.Matches, want) {
			t.Errorf("%s: %+v, want %v", text, got, want)
		}
	}
}

func TestRescue(t *testing.T) {
	f := Fingerprint{Role: "button", Name: "Save", Path: "button"}
	page := []browser.Element{{Role: "button", Name: "Don't save"}, {Role: "button", Name: "Keep"}}
	ask := func(ctx context.Context, last bool, command ...string) browser.Choice {
		return lookAt(ctx, t, Finder{Rescue: command}.Picker(f), last, page...)
	}
	// The contrary button is not offered, so the first candidate is the page's second.
	for _, answer := range []string{`{"choice": 0, "why": "x"}`, "0\r\n", `{"choice":"0"}`} {
		if got := ask(t.Context(), true, "echo", answer); !reflect.DeepEqual(got.Matches, []int{1}) || !got.Healed {
			t.Errorf("%s: %+v", answer, got)
		}
	}
	if got := ask(t.Context(), false, "echo", "0"); got.Matches != nil {
		t.Errorf("it was asked before the last look: %+v", got)
	}
	for script, want := range map[string]string{
		`echo '{"choice":null}'`: "chose none", `echo none`: "chose none", `true`: "chose none", `echo 1`: "N from 0 to 0", `echo '{"choice":[0]}'`: "answered",
		`echo '{"index":0}'`: "answered", `echo 0; echo no key >&2; exit 3`: `failed (exit status 3): "no key"`, `yes`: "wrote more than 64 KiB",
	} {
		if got := ask(t.Context(), true, "sh", "-c", script); got.Matches != nil || !strings.Contains(got.Reason, want) {
			t.Errorf("%s: %+v", script, got)
		}
	}
	if got := ask(t.Context(), true, "./no such program"); !strings.Contains(got.Reason, "no such file") {
		t.Errorf("%+v", got)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 400*time.Millisecond)
	defer cancel()
	if got := ask(ctx, true, "sh", "-c", "sleep 600; echo 0"); got.Matches != nil || !strings.Contains(got.Reason, "gave no answer") {
		t.Errorf("%+v", got)
	}
}
