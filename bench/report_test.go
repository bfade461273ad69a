package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sampleResults() []result {
	sample := func(name string, scale, megabytes float64) result {
		ms := []float64{2 * scale, scale, 90 * scale}
		return result{
			name: name, definitions: 1000 * scale, wholePages: 500000 * scale, written: 30 * scale, firstViews: []float64{400 * scale, 600 * scale},
			words: recall{10000, []string{"one"}}, controls: recall{4, nil},
			ready: ms, firstPage: ms, clicks: ms, opens: [][]float64{ms}, rereads: [][]float64{ms}, megabytes: megabytes,
		}
	}
	return []result{sample("ours", 1, 20), sample("slow", 10, 200), sample("a&b", 4, unmeasured)}
}

func TestTable(t *testing.T) {
	const want = `### Documentation pages

| Measure                                 |    ours |      slow |          a&b | Ratio to best peer |
| --------------------------------------- | ------: | --------: | -----------: | -----------------: |
| Tool definitions (tokens)               |   1,000 |    10,000 |        4,000 |               0.25 |
| Whole pages (tokens)                    | 500,000 | 5,000,000 |    2,000,000 |               0.25 |
| Words kept in whole pages (%)           |    99.9 |      99.9 |         99.9 |                    |
| Controls kept in whole pages (%)        |   100.0 |     100.0 |        100.0 |                    |
| First view, median (tokens)             |     500 |     5,000 |        2,000 |               0.25 |
| First view, worst (tokens)              |     600 |     6,000 |        2,400 |               0.25 |
| Written to open, click and see (tokens) |      30 |       300 |          120 |               0.25 |
| Initialize and list tools (ms)          |     2.0 |        20 |          8.0 |               0.25 |
| Process start to first page (ms)        |     2.0 |        20 |          8.0 |               0.25 |
| Open a page and read it (ms)            |     2.0 |        20 |          8.0 |               0.25 |
| Read it again (ms)                      |     2.0 |        20 |          8.0 |               0.25 |
| Click and see the result (ms)           |     2.0 |        20 |          8.0 |               0.25 |
| Server memory (MiB)                     |      20 |       200 | not measured |               0.10 |
`
	if got := pagesTable(sampleResults()).markdown(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAFailureIsShownAndNotCounted(t *testing.T) {
	figures := &table{title: "Tasks", columns: []string{"ours", "a", "b"}, rows: []row{
		{"One peer", count, []float64{2, failed, 8}},
		{"No peer", "ms", []float64{20, failed, unmeasured}},
		{"Not ours", tokens, []float64{failed, 3, 4}},
	}}
	figures.note("%s hung.", "a")
	const want = `### Tasks

| Measure           |   ours |      a |            b | Ratio to best peer |
| ----------------- | -----: | -----: | -----------: | -----------------: |
| One peer          |      2 | failed |            8 |               0.25 |
| No peer (ms)      |     20 | failed | not measured |                    |
| Not ours (tokens) | failed |      3 |            4 |                    |

a hung.
`
	if got := figures.markdown(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestChooseGroups(t *testing.T) {
	for _, tt := range []struct {
		options
		want string
	}{
		{options{write: true}, "pages article tasks shell rows large"},
		{options{only: "large,tasks"}, "tasks large"},
		{options{pages: "folder"}, "pages"},
		{options{only: "task"}, `-only: no group is named "task"; there are pages, article, tasks, shell, rows, large`},
		{options{only: "tasks", write: true}, "-write takes the figures of one whole run; leave out -only and -pages"},
	} {
		chosen, err := chooseGroups(tt.options)
		var got []string
		for _, g := range chosen {
			got = append(got, g.name)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%+v: got %q, want %q", tt.options, got, tt.want)
		}
	}
}

func TestChart(t *testing.T) {
	svg := chart(pagesTable(sampleResults()))
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
		t.Errorf("not XML: %v", err)
	}
	for _, want := range []string{">5,000,000<", ">not measured<", "0.10× the best peer"} {
		if !strings.Contains(svg, want) {
			t.Errorf("the chart lacks %q", want)
		}
	}
	if strings.Contains(svg, "NaN") {
		t.Error("the chart holds NaN")
	}
}

func TestWriteDocsChangesOnlyTheFigures(t *testing.T) {
	doc := filepath.Join(t.TempDir(), docFile)
	rewrite := func(text string) (string, error) {
		if err := os.WriteFile(doc, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		err := writeDocs(doc, "new\n", "<svg/>")
		after, _ := os.ReadFile(doc)
		return string(after), err
	}
	once, err := rewrite("before\n" + beginMarker + "\nold\n" + endMarker + "\nafter\n")
	if err != nil || !strings.HasPrefix(once, "before\n"+beginMarker+"\n\nnew\n") ||
		!strings.HasSuffix(once, endMarker+"\nafter\n") || strings.Contains(once, "old") {
		t.Errorf("got %q, %v", once, err)
	}
	if twice, _ := rewrite(once); twice != once {
		t.Errorf("a second write gave %q", twice)
	}
	for _, broken := range []string{"no markers", beginMarker, endMarker + beginMarker} {
		if after, err := rewrite(broken); err == nil || after != broken {
			t.Errorf("%q became %q, %v", broken, after, err)
		}
	}
}

func TestTheDocumentHasItsMarkers(t *testing.T) {
	if _, err := withFigures(filepath.Join("..", "docs", docFile), ""); err != nil {
		t.Error(err)
	}
}
