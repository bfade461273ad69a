package fold

import "testing"

func TestFolds(t *testing.T) {
	const text = " “Café”\u00a0–\u200b Ｎo.\n1 "
	for got, want := range map[string]string{
		Spaces(text):  "“Café” –\u200b Ｎo. 1",
		Name(text):    `"café" - no. 1`,
		Search(text):  `"cafe" - no. 1`,
		Letters(text): "caféｎo1",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
