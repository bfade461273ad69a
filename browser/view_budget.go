package browser

import (
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// viewTokens is about what a screen may cost. Digits, refs and CJK text reach it long before defaultChars.
const viewTokens = 1050

// viewBudget is the characters that lines may fill when the caller has set no limit.
func viewBudget(lines []snapshot.Line) int {
	text := snapshot.Render(lines, snapshot.Position{}, defaultChars, func(*snapshot.Control) string { return "e1000" }).Text
	chars, tokens, run, class := 0, 0, 0, 0
	for _, r := range text {
		// A token holds up to seven Latin letters, three digits or two marks, or one other character.
		now := 1
		switch {
		case r == ' ':
			now = 0
		case unicode.IsLetter(r) && r < 0x250:
			now = 7
		case unicode.IsDigit(r) || (unicode.IsLetter(r) && r < 0x2000):
			now = 3
		case r < 0x80:
			now = 2
		}
		if run++; now != class || run >= now {
			// A space joins the token after it, unless that is a number.
			tokens += oneIf(now > 0) + oneIf(class == 0 && unicode.IsDigit(r))
			run, class = 0, now
		}
		if chars++; tokens > viewTokens {
			return chars
		}
	}
	return defaultChars
}
