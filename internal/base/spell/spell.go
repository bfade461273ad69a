// Package spell finds what a misspelt name stands for.
package spell

import (
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Nearest returns the name that the fewest edits turn word into. There must be one.
func Nearest(word string, names []string) string {
	word = strings.ToLower(word[:min(len(word), 40)])
	return slices.MinFunc(names, func(a, b string) int { return Distance(word, a) - Distance(word, b) })
}

// Distance counts insertions, deletions, replacements and swaps of neighbours.
func Distance(a, b string) int { return edlib.OSADamerauLevenshteinDistance(a, b) }
