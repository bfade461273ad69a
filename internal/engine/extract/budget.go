package extract

import (
	"slices"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Cost is the characters that cells take, with a separator each.
func Cost(cells ...string) (chars int) {
	for _, cell := range cells {
		chars += utf8.RuneCountInString(cell) + 3
	}
	return chars
}

// Squeezed shortens the longest of some cells until they fit, as one item that is larger than a whole reply must.
func Squeezed(cells []string, budget int) []string {
	cells = slices.Clone(cells)
	for limit := budget; Cost(cells...) > budget && limit > 0; limit -= limit/8 + 1 {
		for i, cell := range cells {
			cells[i] = snapshot.Shorten(cell, limit)
		}
	}
	return cells
}
