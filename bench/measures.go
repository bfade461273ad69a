package main

import "slices"

// measures are the rows of the group "pages".
var measures = []struct {
	name, unit string
	of         func(*result) float64
}{
	{"Tool definitions", tokens, func(r *result) float64 { return r.definitions }},
	{"Whole pages", tokens, func(r *result) float64 { return r.wholePages }},
	{"Words kept in whole pages", percent, func(r *result) float64 { return r.words.percent() }},
	{"Controls kept in whole pages", percent, func(r *result) float64 { return r.controls.percent() }},
	{"First view, median", tokens, func(r *result) float64 { return median(r.firstViews) }},
	{"First view, worst", tokens, func(r *result) float64 { return slices.Max(r.firstViews) }},
	{"Written to open, click and see", tokens, func(r *result) float64 { return r.written }},
	{"Initialize and list tools", "ms", func(r *result) float64 { return median(r.ready) }},
	{"Process start to first page", "ms", func(r *result) float64 { return median(r.firstPage) }},
	{"Open a page and read it", "ms", func(r *result) float64 { return acrossPages(r.opens) }},
	{"Read it again", "ms", func(r *result) float64 { return acrossPages(r.rereads) }},
	{"Click and see the result", "ms", func(r *result) float64 { return median(r.clicks) }},
	{"Server memory", "MiB", func(r *result) float64 { return r.megabytes }},
}

func pagesTable(results []result) *table {
	t := &table{title: "Documentation pages"}
	for _, r := range results {
		t.columns = append(t.columns, r.name)
	}
	for _, m := range measures {
		t.add(m.name, m.unit, func(i int) float64 { return m.of(&results[i]) })
	}
	return t
}
