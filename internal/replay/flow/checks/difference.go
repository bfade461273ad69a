package checks

import (
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// Difference is the lines that a step took from its page, and those that it brought. Both are empty if it went to another page.
func Difference(attempt browser.Attempt) (lost, gained []browser.Phrase) {
	if c, known := changeOf(attempt); known && stayed(attempt) {
		return c.lost, c.gained
	}
	return nil, nil
}

// Shows tells whether one of some lines has a text as whole words.
func Shows(phrases []browser.Phrase, text string) bool {
	return fold.Letters(text) != "" && slices.ContainsFunc(phrases, showing(text))
}

// Revealed tells whether a step brought a control or a line that is just a name, of which its page had none.
func Revealed(attempt browser.Attempt, name string) bool {
	_, gained := Difference(attempt)
	return hasLine(gained, name) && !hasLine(attempt.Before, name)
}

// Hid is the reverse of Revealed.
func Hid(attempt browser.Attempt, name string) bool {
	attempt.Before, attempt.After = attempt.After, attempt.Before
	return Revealed(attempt, name)
}

func hasLine(phrases []browser.Phrase, name string) bool {
	name = fold.Letters(name)
	return name != "" && slices.ContainsFunc(phrases, func(p browser.Phrase) bool { return fold.Letters(p.Text) == name })
}
