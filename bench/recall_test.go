package main

import (
	"slices"
	"testing"
)

func TestWordRecall(t *testing.T) {
	for _, tt := range []struct {
		name   string
		texts  []string
		reply  string
		wanted int
		missed []string
	}{
		{"case and punctuation", []string{"Hello, world"}, `text "hello" WORLD.`, 2, nil},
		{"short words are not asked for", []string{"it is a cat"}, "", 0, nil},
		{"a repeat is asked for again", []string{"apple pear", "apple"}, "apple pear", 3, []string{"apple"}},
		{"a repeat makes up for nothing", []string{"apple pear"}, "apple apple", 2, []string{"pear"}},
		{"split by markup", []string{"data", "base"}, "database", 2, nil},
		{"after an escape", []string{"first\nsecond"}, `first\nsecond`, 2, nil},
		{"numbers", []string{"23505 42601"}, "23505", 2, []string{"42601"}},
		{"Japanese", []string{"設定、言語"}, "設定", 2, []string{"言語"}},
	} {
		if got := wordRecall(tt.texts, tt.reply); got.wanted != tt.wanted || !slices.Equal(got.missed, tt.missed) {
			t.Errorf("%s: missed %q of %d, want %q of %d", tt.name, got.missed, got.wanted, tt.missed, tt.wanted)
		}
	}
}

func TestControlRecall(t *testing.T) {
	for _, tt := range []struct {
		name                 string
		names, shown, missed []string
	}{
		{"each needs its own ref", []string{"Edit", "Edit"}, []string{"Edit"}, []string{"Edit"}},
		{"other refs do not count", []string{"Save"}, []string{"Home", "Help"}, []string{"Save"}},
		{"role and value", []string{"Email:"}, []string{`textbox Email = "a"`}, nil},
		{"the exact match goes first", []string{"Save", "Save as"}, []string{"Save as"}, []string{"Save"}},
		{"cut short", []string{"The longest name that a link ever had"}, []string{"The longest name that a link…"}, nil},
		{"cut too short", []string{"Save as"}, []string{"Save"}, []string{"Save as"}},
		{"nameless", []string{"", "¶", "Go"}, []string{"Go", "button search"}, []string{"¶"}},
	} {
		var given []control
		for _, name := range tt.shown {
			given = append(given, control{name: name})
		}
		if got := controlRecall(tt.names, given); got.wanted != len(tt.names) || !slices.Equal(got.missed, tt.missed) {
			t.Errorf("%s: missed %q of %d, want %q", tt.name, got.missed, got.wanted, tt.missed)
		}
	}
}

func TestRecallAddsUpOverPages(t *testing.T) {
	var total recall
	total.add(recall{1, []string{"gone"}})
	total.add(recall{3, nil})
	if got := total.percent(); got != 75 {
		t.Errorf("got %v%%, want 75%%", got)
	}
}
