package rhetoric

import (
	"strings"
	"testing"
)

func TestMarks(t *testing.T) {
	for text, want := range map[string]string{
		"Hurry! Only 3 left, so don’t\u00a0miss it.":                 "pressure:Hurry|pressure:Only 3 left|pressure:don’t\u00a0miss",
		"It always works, for everyone, 100%.":                       "absolutes:always|absolutes:everyone|absolutes:100%",
		"It may help, and seems cheap. We open in May.":              "hedges:may|hedges:seems",
		"A truly massive success":                                    "intensifiers:truly|intensifiers:massive",
		"Experts say so, and it was reported twice.":                 "unnamed_sources:Experts say|unnamed_sources:it was reported",
		"Mistakes were made. The files have been quietly deleted.":   "agentless_passives:were made|agentless_passives:have been quietly deleted",
		"The bridge was closed on Monday by the council.":            "",
		"The bridge was closed. By then it was dark.":                "agentless_passives:was closed",
		"Every delivery is mighty; nevertheless, the mayor was red.": "",
		"Véry, überlikely, veryü":                                    "",
	} {
		var got []string
		for _, mark := range Marks(text) {
			got = append(got, mark.Family+":"+mark.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func TestAMarkIsQuotedWithWholeWordsOfItsLine(t *testing.T) {
	long := strings.Repeat("größer ", 20)
	marks := Marks("Title\nIt is very " + long + "never done.\nFooter")
	if marks[0].Context != "It is very größer größer größer größer größer" || marks[1].Context != "größer größer größer größer größer never done." {
		t.Errorf("%+v", marks)
	}
}
