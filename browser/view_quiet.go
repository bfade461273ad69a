package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// This file leaves out of a diff what its reader has seen already, or did not ask for.

const (
	// minToolbar is how many buttons in a row are worth folding.
	minToolbar = 4
	// maxToolbarLines bounds what a tab remembers of them.
	maxToolbarLines = 500
)

func controlsIn(lines ...snapshot.Line) (controls []*snapshot.Control) {
	for _, line := range lines {
		for _, span := range line.Spans {
			if span.Control != nil {
				controls = append(controls, span.Control)
			}
		}
	}
	return controls
}

// withoutKnownOptions drops the options of each list that offered the same ones before, under the same name.
func withoutKnownOptions(lines, before []snapshot.Line) []snapshot.Line {
	offer := func(c *snapshot.Control) string { return fmt.Sprintf("%q %q %d", c.Name, c.Options, c.MoreOptions) }
	known := map[string]bool{}
	for _, control := range controlsIn(before...) {
		known[offer(control)] = true
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i].Spans = slices.Clone(line.Spans)
		for j, span := range line.Spans {
			if span.Control != nil && known[offer(span.Control)] {
				bare := *span.Control
				bare.Options, bare.MoreOptions = nil, 0
				lines[i].Spans[j].Control = &bare
			}
		}
	}
	return lines
}

// toolbars holds how each line of buttons last read, by its buttons' names.
type toolbars map[string]string

// toolbarKey is empty for a line that is not just named buttons. Those of a row or card are told apart by their place alone, so they do not count.
func toolbarKey(line snapshot.Line) (key string) {
	for _, span := range line.Spans {
		switch c := span.Control; {
		case c == nil && strings.TrimSpace(span.Text) == "":
		case c == nil || c.Name == "" || line.Group != 0 || (c.Role != "button" && c.Role != "combobox"):
			return ""
		default:
			key += c.Name + "\n"
		}
	}
	return key
}

func (t toolbars) remember(lines []snapshot.Line) {
	if len(t) > maxToolbarLines {
		clear(t)
	}
	for i, line := range lines {
		if key := toolbarKey(line); key != "" {
			t[key] = plain(lines[i : i+1])
		}
	}
}

// fold puts a note in the place of each toolbar that has come back as it last was.
func (t toolbars) fold(lines []snapshot.Line) (out []snapshot.Line) {
	for len(lines) > 0 {
		end := slices.IndexFunc(lines, func(line snapshot.Line) bool {
			last, seen := t[toolbarKey(line)]
			return !seen || last != plain([]snapshot.Line{line})
		})
		if end < 0 {
			end = len(lines)
		}
		if run := lines[:end]; len(controlsIn(run...)) >= minToolbar {
			out = append(out, snapshot.Note("as before, to be targeted by name: "+snapshot.Quote(firstNames(run))))
		} else {
			end = max(end, 1)
			out = append(out, lines[:end]...)
		}
		lines = lines[end:]
	}
	return out
}

var (
	// dayName is a number alone, or one in a date with its year.
	dayName   = regexp.MustCompile(`^\d\d?$|\b(19|20)\d\d\b`)
	dayNumber = regexp.MustCompile(`(?:^|[^\d-]|-\d\d-)0?(\d\d?)(?:st|nd|rd|th)?(?:$|[^\d-])`)
)

// dayOf is the day of the month that a control may stand for, or zero.
func dayOf(c *snapshot.Control) int {
	match := dayNumber.FindStringSubmatch(c.Name)
	if match == nil || !dayName.MatchString(c.Name) {
		return 0
	}
	day, _ := strconv.Atoi(match[1])
	return day
}

// foldCalendars puts a note in the place of each month's days. One who has typed a date has no use for them.
func foldCalendars(lines []snapshot.Line) (out []snapshot.Line) {
	isWeek := func(line snapshot.Line) bool {
		days := controlsIn(line)
		return len(days) > 0 && !slices.ContainsFunc(days, func(c *snapshot.Control) bool { return dayOf(c) == 0 })
	}
	for len(lines) > 0 {
		end := 0
		for end < len(lines) && isWeek(lines[end]) {
			end++
		}
		next := 1
		for _, day := range controlsIn(lines[:end]...) {
			next += oneIf(dayOf(day) == next)
		}
		if end = max(end, 1); next > 28 && next <= 32 {
			out = append(out, snapshot.Note("a calendar's days are left out"))
		} else {
			out = append(out, lines[:end]...)
		}
		lines = lines[end:]
	}
	return out
}
