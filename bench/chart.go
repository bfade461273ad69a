package main

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

const (
	chartMargin = 20
	chartTitle  = 28
	panelWidth  = 420
	panelGap    = 24
	labelWidth  = 140
	barWidth    = 215
	lineHeight  = 20
)

// The chart paints its own background because an image follows the system's
// theme, which need not be that of the page around it.
const chartStyle = `<style>
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 13px; font-weight: 600 }
.note { fill: #59636e }
.back { fill: #ffffff } .ours { fill: #0969da } .peer { fill: #8c959f }
@media (prefers-color-scheme: dark) {
text { fill: #f0f6fc } .note { fill: #9198a1 }
.back { fill: #0d1117 } .ours { fill: #4493f8 } .peer { fill: #656c76 }
}
</style>
`

// chart is an SVG with a panel of bars for each measure in which less is better.
func chart(t *table) string {
	panels := slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return r.unit == percent })
	panelHeight := (len(t.columns)+1)*lineHeight + panelGap
	width := 2*chartMargin + 2*panelWidth + panelGap
	height := 2*chartMargin + chartTitle + (len(panels)+1)/2*panelHeight - panelGap

	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n", width, height)
	b.WriteString("<title>Tokens, time and memory of each server</title>\n" + chartStyle)
	b.WriteString(`<rect class="back" width="100%" height="100%" rx="6"/>` + "\n")
	fmt.Fprintf(&b, `<text class="note" x="%d" y="%d">Shorter is better. Each panel has its own scale, from zero.</text>`+"\n", chartMargin, chartMargin+10)
	for i, r := range panels {
		fmt.Fprintf(&b, `<g transform="translate(%d %d)">`+"\n", chartMargin+i%2*(panelWidth+panelGap), chartMargin+chartTitle+i/2*panelHeight)
		panel(&b, r, t.columns)
		b.WriteString("</g>\n")
	}
	return b.String() + "</svg>\n"
}

func panel(b *strings.Builder, r row, columns []string) {
	longest := slices.Max(slices.DeleteFunc(slices.Clone(r.values), missing))
	fmt.Fprintf(b, `<text y="13"><tspan class="title">%s</tspan><tspan class="note" dx="8">%s× the best peer</tspan></text>`+"\n", r.label(), r.ratio())
	for i, value := range r.values {
		top, length, class := (i+1)*lineHeight+2, 0.0, "peer"
		if i == 0 {
			class = "ours"
		}
		fmt.Fprintf(b, `<text y="%d">%s</text>`, top+11, html.EscapeString(columns[i]))
		if !missing(value) {
			length = max(1, barWidth*value/longest)
			fmt.Fprintf(b, `<rect class="%s" x="%d" y="%d" width="%.1f" height="14"/>`, class, labelWidth, top, length)
			length += 6
		}
		fmt.Fprintf(b, `<text x="%.1f" y="%d">%s</text>`+"\n", labelWidth+length, top+11, r.format(value))
	}
}
