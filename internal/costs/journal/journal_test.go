package journal

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func summarize(t testing.TB, dir string) *Stats {
	t.Helper()
	stats, err := Summarize(t.Context(), dir, time.Time{})
	check(t, err)
	return stats
}

func quiet(t *testing.T, dir string) *Journal {
	return New(dir, "flow run", func(err error) { t.Error(err) })
}

// serve makes one call of a watched tool whose work is given. It must succeed.
func serve(t testing.TB, j *Journal, work func(context.Context)) {
	tool := tools.Define(tools.Tool{Name: "browser_batch"}, func(ctx context.Context, _ tools.Env, _ struct{}) (*struct{}, error) {
		work(ctx)
		return nil, nil
	})
	j.Watch(tool).Serve(t.Context(), tools.Env{}, json.RawMessage("{}"), func(_ any, failure *code.Error) int {
		if failure != nil {
			t.Error(failure)
		}
		return 10
	})
}

// click tells of a step's dispatch, and returns the telling of its end.
func click(ctx context.Context, j *Journal, address string) (end func()) {
	attempt := browser.Attempt{Step: browser.Step{Kind: "click", Name: "Pay"}, URL: address, Began: time.Now()}
	j.OnAttempt(ctx, attempt)
	return func() {
		attempt.Receipt = &receipts.Receipt{Outcome: receipts.Completed, Effect: receipts.Changed}
		j.OnAttempt(ctx, attempt)
	}
}

func wantCounts(t *testing.T, dir string, calls, steps, unknown, skipped int) {
	t.Helper()
	if s := summarize(t, dir); s.Calls != calls || s.Steps != steps || s.Unknown != unknown || s.SkippedLines != skipped {
		t.Errorf("got %d calls, %d steps, %d unknown, %d skipped; want %d, %d, %d, %d", s.Calls, s.Steps, s.Unknown, s.SkippedLines, calls, steps, unknown, skipped)
	}
}

func TestACallCountsOnceAtEveryMoment(t *testing.T) {
	dir := t.TempDir()
	j := quiet(t, dir)
	var draft string
	var left []byte
	var inCall context.Context
	serve(t, j, func(ctx context.Context) {
		inCall = ctx
		// The later steps make a shorter draft than the one with the long host.
		for i, host := range []string{"a.test", strings.Repeat("long.", 48) + "test", "a.test"} {
			end := click(ctx, j, "https://"+host)
			wantCounts(t, dir, 1, i+1, 1, 0)
			end()
		}
		drafts, _ := filepath.Glob(filepath.Join(dir, "*running*"))
		draft = drafts[0]
		left, _ = os.ReadFile(draft)
	})
	wantCounts(t, dir, 1, 3, 0, 0)
	if names, _ := store.Names(dir, suffix); len(names) != 1 {
		t.Errorf("the folder holds %v", names)
	}
	// As after a kill between the line's writing and the draft's removal.
	check(t, os.WriteFile(draft, left, 0o600))
	wantCounts(t, dir, 1, 3, 0, 0)

	end := click(inCall, j, "https://a.test")
	wantCounts(t, dir, 2, 4, 1, 0)
	end()
	wantCounts(t, dir, 2, 4, 0, 0)
	if s := summarize(t, dir); s.ByTool[1].Tool != "flow run" {
		t.Errorf("a step after its call's end is put down to %v", s.ByTool)
	}
}

func TestALongCallStaysReadable(t *testing.T) {
	dir := t.TempDir()
	j := quiet(t, dir)
	serve(t, j, func(ctx context.Context) {
		for range maxSteps + 5 {
			j.OnAttempt(ctx, browser.Attempt{Step: browser.Step{Kind: "wait"}, URL: "https://" + strings.Repeat("long.", 49) + "test", Receipt: &receipts.Receipt{Outcome: receipts.Completed}})
		}
	})
	wantCounts(t, dir, 1, maxSteps, 0, 0)
}

func TestOnlyAHostIsKeptOfAnAddress(t *testing.T) {
	for address, want := range map[string]string{
		"https://Shop.Test:8443/a/b?q=1#x": "shop.test", "shop.test/cart": "shop.test", "localhost:3000": "localhost", "http://[::1]:80/": "::1", "http://intranet": "intranet",
		"https://ann:pw@shop.test/": "shop.test", "https://shop.test/%zz": "shop.test", `https://shop.test\path`: "shop.test", "https://bücher.test": "xn--bcher-kva.test",
		"hunter2": "", "123456": "", "my pass.word": "", "ann@mail.test": "", "file:///etc/passwd": "", "data:text/html,a.b": "", "javascript:a.b": "", "about:blank": "", "": "",
	} {
		if got := recordOf(browser.Attempt{Step: browser.Step{Kind: "navigate", URL: address}}, time.Now()).Host; got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
	if got := recordOf(browser.Attempt{Step: browser.Step{Kind: "hunter2"}}, time.Now()).Kind; got != "" {
		t.Errorf("an unknown kind is kept as %q", got)
	}
}

func TestWritersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for range 4 {
		j := quiet(t, dir)
		j.folder.limits.fileBytes = 20_000
		for range 2 {
			writers.Go(func() {
				for range 100 {
					serve(t, j, func(ctx context.Context) { click(ctx, j, "https://a.test")() })
				}
			})
		}
	}
	writers.Wait()
	wantCounts(t, dir, 800, 800, 0, 0)
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, dayOf(time.Now())+".001"+suffix)
	check(t, os.WriteFile(path, []byte(`{"schema":"leanbrowser-journal/1","time":"20`), 0o600))
	j := quiet(t, dir)
	serve(t, j, func(context.Context) {})
	wantCounts(t, dir, 1, 0, 0, 1)

	check(t, os.RemoveAll(dir))
	serve(t, j, func(context.Context) {})
	wantCounts(t, dir, 1, 0, 0, 0)
}

func TestAFolderThatTakesNoWritesFailsNoCall(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o600))
	dirs := []string{filepath.Join(file, "journal")}
	if _, err := os.Stat("/dev/full"); err == nil {
		full := t.TempDir()
		for _, day := range []time.Time{time.Now(), time.Now().AddDate(0, 0, 1)} {
			check(t, os.Symlink("/dev/full", filepath.Join(full, dayOf(day)+".001"+suffix)))
		}
		dirs = append(dirs, full)
	}
	for _, dir := range dirs {
		var warnings []error
		j := New(dir, "", func(err error) { warnings = append(warnings, err) })
		for range 3 {
			serve(t, j, func(ctx context.Context) { click(ctx, j, "")() })
		}
		if len(warnings) != 1 {
			t.Errorf("%s: warned of %v", dir, warnings)
		}
	}
}

func TestSizeAndAgeAreCapped(t *testing.T) {
	dir, now := t.TempDir(), time.Date(2026, 10, 25, 9, 0, 0, 0, time.UTC)
	for _, name := range []string{"2026-07-01.001", "2026-07-01.running-ab", "2026-10-01.001", "mine"} {
		check(t, os.WriteFile(filepath.Join(dir, name+suffix), nil, 0o600))
	}
	f := &folder{dir: dir, limits: limits{fileBytes: 10_000, totalBytes: 40_000, days: 90}, warn: func(err error) { t.Error(err) }}
	add := func(lines int, at time.Time, want ...string) {
		t.Helper()
		for range lines {
			check(t, f.append([]byte(strings.Repeat("x", 999)+"\n"), at))
		}
		if names, _ := store.Names(dir, suffix); !slices.Equal(names, want) {
			t.Errorf("got %v, want %v", names, want)
		}
	}
	add(1, now, "2026-10-01.001", "2026-10-25.001", "mine")
	add(59, now, "2026-10-25.003", "2026-10-25.004", "2026-10-25.005", "2026-10-25.006", "mine")
	add(1, now.AddDate(0, 0, 1), "2026-10-25.004", "2026-10-25.005", "2026-10-25.006", "2026-10-26.001", "mine")
	add(1, now.AddDate(1, 0, 0), "2027-10-25.001", "mine")
}

func BenchmarkClick(b *testing.B) {
	j := New(b.TempDir(), "", func(err error) { b.Error(err) })
	for b.Loop() {
		serve(b, j, func(ctx context.Context) { click(ctx, j, "https://a.test")() })
	}
}
