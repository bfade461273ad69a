package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// measure is a row of the table and, unless it is a recall, a panel of the chart.
type measure struct {
	name, unit string
	of         func(*result) float64
}

const percent = "%"

var measures = []measure{
	{"Tool definitions", "tokens", func(r *result) float64 { return r.definitions }},
	{"Whole pages", "tokens", func(r *result) float64 { return r.wholePages }},
	{"Words kept in whole pages", percent, func(r *result) float64 { return r.words.percent() }},
	{"Controls kept in whole pages", percent, func(r *result) float64 { return r.controls.percent() }},
	{"First view, median", "tokens", func(r *result) float64 { return median(r.firstViews) }},
	{"First view, worst", "tokens", func(r *result) float64 { return slices.Max(r.firstViews) }},
	{"Initialize and list tools", "ms", func(r *result) float64 { return median(r.ready) }},
	{"Process start to first page", "ms", func(r *result) float64 { return median(r.firstPage) }},
	{"Open a page and read it", "ms", func(r *result) float64 { return acrossPages(r.opens) }},
	{"Read it again", "ms", func(r *result) float64 { return acrossPages(r.rereads) }},
	{"Click and see the result", "ms", func(r *result) float64 { return median(r.clicks) }},
	{"Server memory", "MiB", func(r *result) float64 { return r.megabytes }},
}

func (m measure) values(results []result) []float64 {
	values := make([]float64, len(results))
	for i := range results {
		values[i] = m.of(&results[i])
	}
	return values
}

func (m measure) format(value float64) string {
	switch {
	case math.IsNaN(value):
		return "not measured"
	case m.unit == percent:
		// Rounded down, so that 100.0 means that nothing was missed.
		return fmt.Sprintf("%.1f", math.Floor(value*10+1e-9)/10)
	case m.unit != "tokens" && value < 10:
		return fmt.Sprintf("%.1f", value)
	}
	digits := strconv.Itoa(int(math.Round(value)))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// ratio is the first value over the lowest of the others that were measured.
func ratio(values []float64) float64 {
	peers := slices.DeleteFunc(slices.Clone(values[1:]), math.IsNaN)
	if len(peers) == 0 {
		return unmeasured
	}
	return values[0] / slices.Min(peers)
}
