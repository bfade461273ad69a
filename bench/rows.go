package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// formRows is how many rows each runner sends.
const formRows = 200

const (
	formPage = `<!doctype html><title>Notes</title><form method=post><label>Note <input name=note></label> <button>Save</button></form>`
	formFlow = `
- {kind: navigate, url: '%s'}
- {kind: type, name: Note, text: '${note}'}
- {kind: click, name: Save, check: {text: Saved}}
`
	formSpec = `const {test, expect} = require('playwright/test');
for (let row = 0; row < %d; row++) test('row ' + row, async ({page}) => {
  await page.goto(%q);
  await page.getByLabel('Note').fill('row ' + row);
  await page.getByRole('button', {name: 'Save'}).click();
  await expect(page.getByText('Saved')).toBeVisible();
});
`
	formConfig = `module.exports = {fullyParallel: true, reporter: 'dot', use: {launchOptions: {executablePath: %q}}};`
)

// form counts the notes that it is sent.
type form struct {
	mu    sync.Mutex
	notes map[string]int
}

func (f *form) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page := formPage
	if note := r.PostFormValue("note"); note != "" {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.notes[note]++
		page = "<!doctype html><p>Saved"
	}
	_, _ = io.WriteString(w, page)
}

// rowRunner gives the files and the command with which one program sends every row to a form.
type rowRunner func(l *lab, url string, workers int) (files map[string]string, argv []string)

func flowRows(l *lab, url string, workers int) (map[string]string, []string) {
	var table strings.Builder
	for row := range formRows {
		fmt.Fprintf(&table, "row %d\n", row)
	}
	return map[string]string{"note.yaml": fmt.Sprintf(formFlow, url), "rows.csv": "note\n" + table.String()},
		append([]string{l.binary, "flow", "run", "note.yaml", "--each", "rows.csv", "--parallel", fmt.Sprint(workers)}, l.settings()...)
}

func playwrightRows(l *lab, url string, workers int) (map[string]string, []string) {
	return map[string]string{"note.spec.js": fmt.Sprintf(formSpec, formRows, url), "playwright.config.js": fmt.Sprintf(formConfig, l.chrome)},
		[]string{"node", filepath.Join(l.modules, "playwright", "cli.js"), "test", "--workers", fmt.Sprint(workers)}
}

// measureRows times a flow beside Playwright Test. Both give each row a new browser context.
func (b *bench) measureRows(ctx context.Context) (*table, error) {
	log.Print("Sending rows to a form.")
	t := newTable(fmt.Sprintf("%d rows into a form", formRows), &leanbrowser, &server{name: "Playwright Test"})
	for _, workers := range []int{1, 2, 4} {
		var times []float64
		for _, runner := range []rowRunner{flowRows, playwrightRows} {
			spent, err := b.sendRows(ctx, runner, workers)
			if err != nil {
				return nil, err
			}
			times = append(times, milliseconds(spent)/formRows)
		}
		t.add(fmt.Sprintf("A row, %d at a time", workers), "ms", func(i int) float64 { return times[i] })
	}
	return t, nil
}

// sendRows returns the time of the whole command.
func (b *bench) sendRows(ctx context.Context, runner rowRunner, workers int) (time.Duration, error) {
	f := &form{notes: map[string]int{}}
	site := httptest.NewServer(f)
	defer site.Close()
	files, argv := runner(b.lab, site.URL, workers)
	cmd, err := b.lab.command(argv, "NODE_PATH="+b.lab.modules)
	if err != nil {
		return 0, err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600); err != nil {
			return 0, err
		}
	}
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(os.Interrupt) })()
	if err := cmd.Wait(); err != nil {
		return 0, fmt.Errorf("%s: %w: %s", argv[0], err, output.String()[max(0, output.Len()-400):])
	}
	spent := time.Since(began)
	f.mu.Lock()
	defer f.mu.Unlock()
	for row := range formRows {
		if sent := f.notes[fmt.Sprint("row ", row)]; sent != 1 {
			return 0, fmt.Errorf("%s sent row %d %d times", argv[0], row, sent)
		}
	}
	return spent, nil
}
