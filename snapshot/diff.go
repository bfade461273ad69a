package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// Edit replaces a run of the old lines.
type Edit struct {
	// At is the index in the old lines at which the run starts.
	At             int
	Removed, Added []Line
}

// maxDiffCells bounds the comparison table; past it all between the common ends is one edit.
const maxDiffCells = 1 << 20

// Diff returns the edits, in order, that turn one list of lines into another.
func Diff(before, after []Line) []Edit {
	a, b, start := withoutCommonEnds(identities(before), identities(after))
	before, after = before[start:], after[start:]
	if len(a)*len(b) > maxDiffCells {
		return []Edit{{At: start, Removed: before[:len(a)], Added: after[:len(b)]}}
	}

	common, width := commonLengths(a, b), len(b)+1
	var edits []Edit
	for i, j := 0, 0; i < len(a) || j < len(b); i, j = i+1, j+1 {
		fromA, fromB := i, j
		for (i < len(a) || j < len(b)) && (i == len(a) || j == len(b) || a[i] != b[j]) {
			if j == len(b) || (i < len(a) && common[(i+1)*width+j] >= common[i*width+j+1]) {
				i++
			} else {
				j++
			}
		}
		if i > fromA || j > fromB {
			edits = append(edits, Edit{At: start + fromA, Removed: before[fromA:i], Added: after[fromB:j]})
		}
	}
	return edits
}

// withoutCommonEnds returns what lies between the common start and the common end, and where that begins.
func withoutCommonEnds(a, b []string) (_, _ []string, start int) {
	for start < len(a) && start < len(b) && a[start] == b[start] {
		start++
	}
	for len(a) > start && len(b) > start && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a[start:], b[start:], start
}

// commonLengths has, at i*(len(b)+1)+j, the length of the longest subsequence common to a[i:] and b[j:].
func commonLengths(a, b []string) []int32 {
	width := len(b) + 1
	common := make([]int32, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				common[i*width+j] = common[(i+1)*width+j+1] + 1
			} else {
				common[i*width+j] = max(common[(i+1)*width+j], common[i*width+j+1])
			}
		}
	}
	return common
}

func identities(lines []Line) []string {
	ids := make([]string, len(lines))
	for i, line := range lines {
		ids[i] = line.identity()
	}
	return ids
}

// Changes words edits for a reader: the new lines, then a note on those that
// went without being replaced.
func Changes(edits []Edit) []Line {
	var added, gone []Line
	shown := map[int64]bool{}
	for _, edit := range edits {
		added = append(added, edit.Added...)
		for _, line := range edit.Added {
			for _, control := range line.controls() {
				shown[control.Key] = true
			}
		}
	}
	moved := map[string]bool{}
	for _, id := range identities(added) {
		moved[id] = true
	}
	for _, edit := range edits {
		for _, line := range edit.Removed {
			controls := line.controls()
			lost := slices.ContainsFunc(controls, func(c *Control) bool { return !shown[c.Key] })
			rewritten := len(edit.Added) == len(edit.Removed) || (len(controls) > 0 && !lost)
			if !line.Note && !rewritten && !moved[line.identity()] {
				gone = append(gone, line)
			}
		}
	}
	if len(gone) == 0 {
		return added
	}
	return append(added, Note("no longer shown: "+nameSome(gone)))
}

func nameSome(gone []Line) string {
	var names []string
	for _, line := range gone {
		if words := fold.Spaces(line.words()); words != "" && len(names) < 3 {
			names = append(names, Quote(Shorten(words, 40)))
		}
	}
	switch len(names) {
	case 0:
		return fmt.Sprintf("%d without a name", len(gone))
	case len(gone):
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more lines", strings.Join(names, ", "), len(gone)-len(names))
}
