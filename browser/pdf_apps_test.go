//go:build apps

package browser

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// manuals are those of scripts/install-manuals.sh.
var manuals = []string{"debian-reference/debian-reference.en.pdf", "developers-reference/developers-reference.pdf", "doc/bash-doc/bash.pdf", "doc/bash-doc/bashref.pdf",
	"doc/debian-policy/fhs/fhs-3.0.pdf.gz", "doc/debian-policy/policy.pdf.gz", "doc/debian/FAQ/debian-faq.en.pdf.gz", "doc/libtasn1-doc/libtasn1.pdf", "doc/maint-guide/maint-guide.en.pdf"}

// countWords counts each run of letters and digits.
func countWords(text string) map[string]int {
	counts := map[string]int{}
	for word := range strings.FieldsFuncSeq(norm.NFKC.String(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		counts[word]++
	}
	return counts
}

func TestManualsKeepTheWordsOfPdftotext(t *testing.T) {
	d := drive(t)
	allKept, allWords := 0, 0
	for _, manual := range manuals {
		data, err := exec.Command("gzip", "-cdf", filepath.Join("/usr/share", manual)).Output()
		if err != nil {
			t.Fatalf("%s: %v: run scripts/install-manuals.sh", manual, err)
		}
		oracle := exec.Command("pdftotext", "-", "-")
		oracle.Stdin = bytes.NewReader(data)
		want, err := oracle.Output()
		if err != nil {
			t.Fatalf("pdftotext: %v: run scripts/install-manuals.sh", err)
		}

		d.open(d.putPDF("/"+manual, data))
		var text strings.Builder
		for request := (ExtractRequest{Format: "text", MaxChars: snapshot.MaxBudget}); text.Len() == 0 || request.Cursor != ""; {
			got := d.extracted(request)
			text.WriteString(got.Content)
			request.Cursor = got.Cursor
		}
		ours, kept, words := countWords(text.String()), 0, 0
		for word, n := range countWords(string(want)) {
			kept, words = kept+min(n, ours[word]), words+n
		}
		t.Logf("%s: %.2f%% of %d words", manual, 100*float64(kept)/float64(words), words)
		if words == 0 || kept*100 < words*97 {
			t.Errorf("%s: under 97%%", manual)
		}
		allKept, allWords = allKept+kept, allWords+words
	}
	t.Logf("in all: %.2f%% of %d words", 100*float64(allKept)/float64(allWords), allWords)
}
