package pdf

import (
	"math"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// Some files part their words by letter spacing, and kern with spaces. PDFium takes both
// at their word, and reads "mayfol low". The places of the letters tell the truth.

const (
	// A gap of wordGap, in heights of a line, parts two words, and one within kernGap does not.
	wordGap, kernGap = 0.13, 0.06
	// trialLetters is how many letters of a file are placed to learn whether it is such a one.
	trialLetters = 6000
	// lettersPerFault is the rate of wrong spaces from which it is.
	lettersPerFault = 1000
)

// letter is a character and its box. A line break or a space has no box.
type letter struct {
	char                     rune
	left, right, bottom, top float64
}

// spacing is what has been learnt of a file's spaces.
type spacing struct{ letters, faults int }

// inDoubt tells whether to go on placing letters, which is slow.
func (s spacing) inDoubt() bool {
	return s.letters < trialLetters || s.faults*lettersPerFault > s.letters
}

// placedText is a page's text, with spaces where the letters leave them.
func (f *file) placedText(page references.FPDF_TEXTPAGE, count int) (string, error) {
	var text strings.Builder
	var line []letter
	for i := range count {
		char, err := f.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})
		if err != nil {
			return "", err
		}
		l := letter{char: rune(char.Unicode)}
		if l.char > ' ' {
			// Without a box, its spaces stay as they are.
			if box, err := f.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: page, Index: i}); err == nil {
				l.left, l.right, l.bottom, l.top = float64(box.Rect.Left), float64(box.Rect.Right), float64(box.Rect.Bottom), float64(box.Rect.Top)
			}
		}
		if l.char != 0 {
			line = append(line, l)
		}
		if l.char == '\n' || i == count-1 {
			text.WriteString(f.spacing.respace(line))
			line = line[:0]
		}
	}
	return text.String(), nil
}

func (s *spacing) respace(line []letter) string {
	// gaps are those before each letter, from the last one that is no space.
	gaps, last := make([]float64, len(line)), letter{}
	for i, l := range line {
		if gaps[i] = gapBetween(last, l); l.char != ' ' {
			last = l
		}
	}
	// A heading may be spaced out as a whole.
	usual := 0.0
	if known := slices.DeleteFunc(slices.Clone(gaps), math.IsNaN); len(known) > 2 {
		slices.Sort(known)
		usual = max(0, known[len(known)/4])
	}
	var out []rune
	for i, l := range line {
		switch spaced := i > 0 && line[i-1].char == ' '; {
		case !spaced && gaps[i]-usual > wordGap:
			out, s.faults = append(out, ' '), s.faults+1
		case spaced && math.Abs(gaps[i]) < kernGap:
			out, s.faults = out[:len(out)-1], s.faults+1
		}
		out = append(out, l.char)
	}
	s.letters += len(line)
	return string(out)
}

// gapBetween is in heights of the line. It is NaN unless the two stand side by side.
func gapBetween(a, b letter) float64 {
	height := min(a.top-a.bottom, b.top-b.bottom)
	if height <= 0 || math.Abs(a.bottom-b.bottom) > height/4 {
		return math.NaN()
	}
	return (b.left - a.right) / height
}
