// Package spell finds what a misspelt name stands for.
package spell

import (
	"slices"
	"strings"
)

// Nearest returns the name that the fewest edits turn word into. There must be one.
func Nearest(word string, names []string) string {
	word = strings.ToLower(word[:min(len(word), 40)])
	return slices.MinFunc(names, func(a, b string) int { return Distance(word, a) - Distance(word, b) })
}

// Distance counts insertions, deletions, replacements and swaps of neighbours.
func Distance(from, to string) int {
	a, b := []rune(from), []rune(to)
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d[i][j] = min(d[i][j], d[i-2][j-2]+1)
				}
			}
		}
	}
	return d[len(a)][len(b)]
}
