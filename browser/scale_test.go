package browser

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// BenchmarkRows shows how time and memory grow with the page: compare the two sizes of each operation.
func BenchmarkRows(b *testing.B) {
	browser := mustLaunch(Options{})
	defer browser.Close()
	for _, rows := range []int{5000, 50_000} {
		var page strings.Builder
		page.WriteString(`<!doctype html><script>let n = 0; onclick = () => document.title = ++n</script>`)
		for n := range rows {
			fmt.Fprintf(&page, `<div>Entry %d <a href=#%[1]d>Open %[1]d</a> <button>Remove</button></div>`, n)
		}
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, page.String()) }))
		last := fmt.Sprint("Entry ", rows-1)
		for _, step := range []Step{
			{Kind: "navigate", URL: site.URL}, {Kind: "observe"}, {Kind: "observe", Query: last}, {Kind: "extract", Format: "text"},
			{Kind: "click", Name: fmt.Sprint("Open ", rows-1)}, {Kind: "click", Name: "Remove", Near: last},
		} {
			if _, err := browser.Open(b.Context(), OpenRequest{URL: site.URL}); err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprintf("%d/%s", rows, strings.Join(append([]string{step.Kind}, step.given()[1:]...), "-")), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := browser.Batch(b.Context(), BatchRequest{Steps: []Step{step}}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		site.Close()
	}
}
