package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	definitionsBudget = 1500
	firstViewBudget   = 1200
)

// budgetPages fill the screen many times over, each in a way that is dear in
// tokens. A view must hold the text in shows, since an empty one would be within any budget.
var budgetPages = []struct{ name, body, shows string }{
	{"article", "<h1>Tides</h1>" + repeat(200, func(i int) string {
		return fmt.Sprintf(`<p>In %d the harbour board measured the spring tide at the northern quay, and found that it
			rose later than <a href="/almanac/%d">the almanac</a> had foretold. Pilots blamed the new breakwater, while
			the surveyor thought that dredging had changed the shape of the channel.`, 1800+i, i)
	}), "harbour board"},
	{"table", `<table style="font-size:11px"><tr><th>Order<th>Date<th>Part<th>Count<th>Price<th>Account<th>Change<th>Action` +
		repeat(500, func(i int) string {
			return fmt.Sprintf(`<tr><td><a href="/order/%d">PO-%[1]d</a><td>2024-%02d-%02d<td>%X<td>%d<td>$%d.%02d<td>%08d<td>-%d.%d%%<td><button>Edit</button>`,
				70001+i, i%12+1, i%28+1, (i+1)*2654435, i*37%1000, i*131%9000, i%100, i*7919, i%17, i%10)
		}) + "</table>", "PO-70001"},
	{"cjk", "<h1>潮汐の記録</h1>" + repeat(200, func(i int) string {
		return fmt.Sprintf(`<p>第%d回の観測では、港湾局が北側の岸壁で大潮の高さを測り、<a href="/%[1]d">暦</a>の予測より満潮が遅いことを確かめた。`+
			`领航员认为原因在于新建的防波堤，测量师则怀疑疏浚改变了航道的形状。도선사들은 새 방파제 때문이라고 주장했다.`, i+1)
	}), "港湾局"},
	{"links", `<div style="font-size:11px">` + repeat(3000, func(i int) string {
		return fmt.Sprintf(`<a href="/tag/%d">tag%[1]d</a> `, i)
	}) + "</div>", "tag10"},
}

func repeat(n int, item func(i int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(item(i))
	}
	return b.String()
}

// TestTokenBudgets needs Chrome, but no peer and no fetched page.
func TestTokenBudgets(t *testing.T) {
	folder := t.TempDir()
	for _, page := range budgetPages {
		html := fmt.Sprintf("<!doctype html><meta charset=utf-8><title>%s</title>%s", page.name, page.body)
		must(t, os.WriteFile(filepath.Join(folder, page.name+".html"), []byte(html), 0o600))
	}
	site, err := serve(folder)
	must(t, err)
	defer site.close()
	lab, err := newLab(buildProduct(t), os.Getenv("LEANBROWSER_EXECUTABLE"), "")
	must(t, err)
	defer lab.close()
	d, err := lab.start(t.Context(), &leanbrowser)
	must(t, err)
	defer d.close()

	t.Run("definitions", func(t *testing.T) {
		text, err := d.client.definitions()
		must(t, err)
		checkBudget(t, text, "browser_open", definitionsBudget)
	})
	for _, page := range budgetPages {
		t.Run(page.name, func(t *testing.T) {
			view, err := d.firstView(t.Context(), site.url(page.name+".html"))
			must(t, err)
			checkBudget(t, view, page.shows, firstViewBudget)
			if len(d.controls(view)) == 0 {
				t.Errorf("no ref is in:\n%s", view)
			}
		})
	}
}

func checkBudget(t *testing.T, text, shows string, budget float64) {
	t.Helper()
	n, err := countTokens(text)
	must(t, err)
	t.Logf("%.0f tokens of %.0f", n, budget)
	if n > budget {
		t.Errorf("over budget; it begins:\n%.600s", text)
	}
	if !strings.Contains(text, shows) {
		t.Errorf("%q is not in:\n%s", shows, text)
	}
}

// buildProduct builds afresh, so that the test never passes on an old binary.
// go test cannot see those sources, hence -count=1.
func buildProduct(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "leanbrowser-mcp")
	// As the e2e tests do it, to share their cached packages.
	build := exec.Command("go", "build", "-C", "..", "-buildvcs=false", "-ldflags=-w", "-o", binary, "./cmd/leanbrowser-mcp")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building leanbrowser-mcp: %v\n%s", err, out)
	}
	return binary
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
