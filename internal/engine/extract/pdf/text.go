package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// fullLine is the length from which a printed line may have been broken for want of room.
const fullLine = 45

// plainLetters undoes what typesetting did to words. PDFium marks a hyphen at the end of a line with the first two.
var plainLetters = strings.NewReplacer("\x02", "", "\ufffe", "", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st")

func tidy(line string) string { return fold.Spaces(plainLetters.Replace(line)) }

// paragraphs splits a page's text into its printed lines, and joins those that a sentence runs over.
func paragraphs(text string) (lines []string) {
	var last string
	for line := range strings.Lines(text) {
		switch line = tidy(line); {
		case line == "":
		case runsOn(last, line):
			lines[len(lines)-1] += " " + line
		default:
			lines = append(lines, line)
		}
		last = line
	}
	return lines
}

// runsOn errs toward no, since two rows of a table that are joined would mislead, and a broken sentence does not.
func runsOn(line, next string) bool {
	end, _ := utf8.DecodeLastRuneInString(line)
	start, _ := utf8.DecodeRuneInString(next)
	return utf8.RuneCountInString(line) >= fullLine && (unicode.IsLetter(end) || end == ',') && unicode.IsLower(start)
}
