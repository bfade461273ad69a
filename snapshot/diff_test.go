package snapshot

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

func apply(t rapid.TB, before []Line, edits []Edit) (after []Line) {
	next := 0
	for _, edit := range edits {
		if edit.At < next || whole(before[edit.At:edit.At+len(edit.Removed)]...) != whole(edit.Removed...) {
			t.Fatalf("the edit at %d removes lines that are not there", edit.At)
		}
		after, next = slices.Concat(after, before[next:edit.At], edit.Added), edit.At+len(edit.Removed)
	}
	return append(after, before[next:]...)
}

// fewLines often repeat, and some differ only in a control's key or state.
var fewLines = rapid.SliceOfN(rapid.SampledFrom([]Line{words("a"), words("b"), words("c"), Note("a"), row("", button(1, "Go")), row("", button(2, "Go")),
	row("", Span{Control: &Control{Key: 1, Role: "button", Name: "Go", States: []string{"disabled"}}})}), 0, 20)

func TestApplyingADiffGivesTheNewLines(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		before, after := fewLines.Draw(t, "before"), fewLines.Draw(t, "after")
		if got := whole(apply(t, before, Diff(before, after))...); got != whole(after...) {
			t.Fatalf("got\n%s\nwant\n%s", got, whole(after...))
		}
	})
}

func TestADiffOfInsertionsHoldsOnlyThem(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		after := fewLines.Draw(t, "after")
		before := slices.DeleteFunc(slices.Clone(after), func(Line) bool { return rapid.Bool().Draw(t, "is new") })
		if changes := Changes(Diff(before, after)); len(changes) != len(after)-len(before) {
			t.Fatalf("%d lines are new, but the changes are\n%s", len(after)-len(before), whole(changes...))
		}
	})
}

func TestADiffTooLargeToCompareStillApplies(t *testing.T) {
	before, after := []Line{words("same")}, []Line{words("same")}
	for i := range 1100 {
		before, after = append(before, words(fmt.Sprint(i))), append(after, words(fmt.Sprint(-i-1)))
	}
	if edits := Diff(before, after); len(edits) != 1 || edits[0].At != 1 || whole(apply(t, before, edits)...) != whole(after...) {
		t.Errorf("%d edits", len(edits))
	}
}

func TestChanges(t *testing.T) {
	a, b, c := words("a"), words("b"), words("c")
	for name, test := range map[string]struct {
		before, after []Line
		want          string
	}{
		"same":      {[]Line{a, b}, []Line{a, b}, ""},
		"rewritten": {[]Line{a, words("1 item"), b}, []Line{a, words("2 items"), b}, "2 items"},
		"gone":      {[]Line{a, row("Milk ", button(1, "Delete")), b}, []Line{a, b}, `~ no longer shown: "Milk Delete"`},
		"many gone": {[]Line{a, b, c, words("d"), words("e")}, nil, `~ no longer shown: "a", "b", "c" and 2 more lines`},
		"nameless":  {[]Line{a, row("", button(1, "")), row("", button(2, ""))}, []Line{a}, "~ no longer shown: 2 without a name"},
		"moved":     {[]Line{a, b, c}, []Line{b, c, a}, "a"},
		"note gone": {[]Line{a, Note("1 screen below")}, []Line{a}, ""},
		"regrouped": {[]Line{row("x ", button(1, "Go"))}, []Line{a, row("y ", button(1, "Go"))}, "a\ny [e1 button Go]"},
	} {
		if got := whole(Changes(Diff(test.before, test.after))...); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
