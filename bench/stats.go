package main

import (
	"math"
	"slices"
)

// unmeasured stands for a figure that was not taken, and failed for one of work that a server could not do.
var unmeasured, failed = math.NaN(), math.Inf(1)

func missing(value float64) bool { return math.IsNaN(value) || value == failed }

func median(values []float64) float64 {
	if len(values) == 0 {
		return unmeasured
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// acrossPages is the geometric mean of each page's median. With it every page
// weighs the same in a ratio, however long the page takes.
func acrossPages(pages [][]float64) float64 {
	sum := 0.0
	for _, samples := range pages {
		sum += math.Log(median(samples))
	}
	return math.Exp(sum / float64(len(pages)))
}
