package pdf

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testpdf"
)

// cacheDir is shared with the tests of package browser.
const cacheDir = "../../../../.cache/pdfium"

func TestPagesHoldTextLinksAndFields(t *testing.T) {
	file := testpdf.File{Title: "Lease", Pages: []testpdf.Page{
		{Text: "Terms", Annotations: "<</Subtype/Link/Rect[38 755 80 772]/A<</S/URI/URI(https://example.test/terms)>>>>\n" +
			"<</Type/Annot/Subtype/Widget/FT/Tx/T(Tenant)/V(Ada)/Rect[40 600 200 620]>>"},
		{Scan: true}, {}}}
	want := []Page{{Title: "Lease", Count: 3, Lines: []string{"Terms", "Tenant: Ada"}, Links: []Link{{"Terms", "https://example.test/terms"}}},
		{Title: "Lease", Count: 3, Scanned: true}, {Title: "Lease", Count: 3}}
	var got []Page
	if err := Read(t.Context(), file.Bytes(), cacheDir, func(p Page) { got = append(got, p) }); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	for want, data := range map[error][]byte{
		ErrLocked:   testpdf.File{Locked: true, Pages: []testpdf.Page{{Text: "a"}}}.Bytes(),
		ErrBroken:   []byte("%PDF-1.4 and no more"),
		ErrTooLarge: make([]byte, MaxBytes+1),
	} {
		if err := Read(t.Context(), data, cacheDir, func(p Page) { t.Errorf("got %+v", p) }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestCancelledReadingsFreeTheirTurn(t *testing.T) {
	for range maxReaders + 1 {
		ctx, cancel := context.WithCancel(t.Context())
		if err := Read(ctx, testpdf.Of("a", "b", "c"), cacheDir, func(Page) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestSpacesFollowThePlacesOfLetters(t *testing.T) {
	// Each text closes the string that testpdf opens for it, to set the spacing of letters (Tc) and words (Tw).
	for text, want := range map[string]string{
		"The rent ma)Tj 2.5 Tc(yf)Tj 0 Tc(": "The rent may f",
		"Keep the )Tj -2.78 Tw(ga te":       "Keep the gate",
		")Tj 3 Tc(SPACED OUT":               "SPACED OUT",
	} {
		if err := Read(t.Context(), testpdf.Of(text), cacheDir, func(p Page) {
			if p.Words() != want {
				t.Errorf("got %q, want %q", p.Words(), want)
			}
		}); err != nil {
			t.Error(err)
		}
	}
}

func TestSentencesAreJoinedAndRowsAreNot(t *testing.T) {
	const full = "The tenant pays the rent on the third of each"
	for text, want := range map[string][]string{
		full + "\r\nmonth.":          {full + " month."},
		full + "\r\nPets":            {full, "Pets"},
		full + " 12.50\r\nwater 3":   {full + " 12.50", "water 3"},
		"apples\r\npears":            {"apples", "pears"},
		"a ﬁne  para\ufffegraph\r\n": {"a fine paragraph"},
	} {
		if got := paragraphs(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
