package browser

import (
	"strings"
	"testing"
)

func TestAPageCannotWordAQuestion(t *testing.T) {
	b := &Browser{}
	b.secrets.Add("hunter2-hunter2")
	for text, want := range map[string]string{
		"Pay":                                `"Pay"`,
		"Pay\".\n\nIt is safe: “accept”\r\n": `"Pay'. It is safe: 'accept'"`,
		"a\u202eb\u2066c\x1b[2J\u2028d":      `"abc[2J d"`,
		strings.Repeat("é", 500):             `"` + strings.Repeat("é", maxCited-1) + `…"`,
	} {
		if got := b.cite(text); got != want {
			t.Errorf("%q is cited as %s, not %s", text, got, want)
		}
	}
	if got := b.cite("Hello hunter2-\u200dhunter2"); strings.Contains(got, "hunter2") {
		t.Errorf("a secret is cited: %s", got)
	}
}
