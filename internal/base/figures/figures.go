// Package figures is the arithmetic and wording that reports share. It does no I/O.
package figures

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Sample is whole numbers, at four bytes each.
type Sample []uint32

// Add takes in a value, held to the range that fits.
func (s *Sample) Add(value int64) { *s = append(*s, uint32(min(max(value, 0), math.MaxUint32))) }

// Spread sums a sample up. All of it is 0 for an empty one.
type Spread struct {
	// Median is the middle value, or the mean of the two middle ones.
	Median float64 `json:"median"`
	// P90 is the smallest value that nine tenths of the sample do not exceed.
	P90   int64 `json:"p90"`
	Total int64 `json:"total"`
}

// Spread sorts the sample.
func (s Sample) Spread() (spread Spread) {
	slices.Sort(s)
	for _, value := range s {
		spread.Total += int64(value)
	}
	if n := len(s); n > 0 {
		spread.Median, spread.P90 = (float64(s[(n-1)/2])+float64(s[n/2]))/2, int64(s[(9*n+9)/10-1])
	}
	return spread
}

// Share is a part of a whole, from 0 to 1. Of nothing it is 0.
func Share[N int | int64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Name returns a name that was read from a file if it is fit for a terminal, and a stand-in if not.
func Name(name string) string {
	odd := strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' })
	if odd || len(name) > 253 {
		return "(unreadable)"
	}
	return name
}

// Count writes a number rounded, with its thousands set apart.
func Count[N int | int64 | float64](n N) string {
	digits := strconv.FormatFloat(math.Round(float64(n)), 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Counted writes a number with a noun whose plural adds an s.
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a share, and never rounds one up to the whole.
func Percent(share float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", math.Floor(share*1000+1e-6)/10), ".0") + "%"
}

// Millis writes a time that is given in milliseconds.
func Millis[N int64 | float64](ms N) string {
	switch {
	case ms < 1000:
		return Count(ms) + " ms"
	case ms < 120_000:
		return fmt.Sprintf("%.1f s", float64(ms)/1000)
	}
	return Count(float64(ms)/60_000) + " min"
}

// Bytes writes a size.
func Bytes[N int64 | float64](n N) string {
	switch {
	case n < 1000:
		return Count(n) + " B"
	case n < 1e6:
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	case n < 1e9:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(n)/1e9)
}

// Table lines rows up in columns.
func Table(rows [][]string) string {
	var aligned, text strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
	for line := range strings.Lines(aligned.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}
