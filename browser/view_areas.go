package browser

import (
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// minFoldedChars is the size from which a bar is worth folding.
	minFoldedChars = 120
	maxAreas       = 64
)

// foldAreas puts a ref in the place of each navigation bar or footer that an earlier page of the site showed just so.
func (t *tab) foldAreas(lines []snapshot.Line, state chrome.State) []snapshot.Line {
	host, port := destinationOf(state.URL)
	var out []snapshot.Line
	for start, end := 0, 0; start < len(lines); start = end {
		for end++; end < len(lines) && lines[start].Area != 0 && lines[end].Area == lines[start].Area; {
			end++
		}
		area := lines[start:end]
		if area[0].Area == 0 || size(area) < minFoldedChars {
			out = append(out, area...)
			continue
		}
		key := fmt.Sprint(host, port, plain(area))
		if document, seen := t.areas[key]; seen && document != state.Document {
			out = append(out, snapshot.Line{Spans: []snapshot.Span{{Control: &snapshot.Control{Key: area[0].Area, Role: "region", Name: "as before: " + firstNames(area)}}}})
			continue
		}
		if len(t.areas) >= maxAreas {
			clear(t.areas)
		}
		t.areas[key], out = state.Document, append(out, area...)
	}
	return out
}

func firstNames(lines []snapshot.Line) string {
	var names []string
	for _, control := range controlsIn(lines...) {
		if control.Name != "" && len(names) < 2 {
			names = append(names, snapshot.Shorten(control.Name, 20))
		}
	}
	return strings.Join(append(names, "…"), ", ")
}
