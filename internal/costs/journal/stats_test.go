package journal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func sample(t testing.TB) []byte {
	data, err := os.ReadFile("../../../testdata/formats/journal-1.jsonl")
	check(t, err)
	return data
}

func folderOf(t *testing.T, parts ...[]byte) string {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "2026-10-26.001"+suffix), bytes.Join(parts, nil), 0o600))
	return dir
}

func TestFormatOneOpensWhole(t *testing.T) {
	for text := range bytes.Lines(sample(t)) {
		var l line
		if check(t, json.Unmarshal(text, &l)); !bytes.Equal(encode(l), text) {
			t.Errorf("read as\n%sfrom\n%s", encode(l), text)
		}
	}
	s := summarize(t, folderOf(t, sample(t)))
	for _, c := range [][2]string{
		{fmt.Sprint(s.Totals), "{5 2 0 0.6 {340 5200 5900} {1200 20000 21600} {5900 55 5400}}"},
		{fmt.Sprint(s.Steps, s.Unknown, s.Healed, s.ExpectChecked, s.ExpectMissed, s.SkippedLines), "5 1 1 2 1 0"},
		{fmt.Sprint(s.BySite), "[{shop.test {4 2 0 0.5 {600 5200 5820} {1200 20000 21600} {5820 55 5400}}} {wiki.test {1 0 0 1 {80 80 80} {0 0 0} {80 0 0}}}]"},
		{fmt.Sprint(s.ByTool[1]), "{browser_batch {1 1 0 0 {5200 5200 5200} {400 400 400} {5200 35 100}}}"},
		{fmt.Sprint(s.FailureModes), fmt.Sprint([]FailureMode{{"expectation_failed", 1, "shop.test", remedy("expectation_failed"), Spent{5200, 35, 100}}, {"unknown", 1, "shop.test", remedy("unknown"), Spent{0, 12, 0}}})},
		{fmt.Sprint(s.MissedExpect), "[{shop.test click 1}]"},
		{fmt.Sprint(s.OverTime.Unit, len(s.OverTime.Periods), s.OverTime.Periods[0].Calls), "hour2 4"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestSitesAndFailuresAreRankedByWhatTheyCost(t *testing.T) {
	var lines [][]byte
	add := func(times int, tool, host, failure string, ms, in, out int64) {
		l := line{Schema: format.String(), Time: time.Now(), Operation: toolCall, Tool: tool, BytesIn: in, BytesOut: out, stepRecord: stepRecord{Host: host, Failure: failure, DurationMS: ms}}
		lines = append(lines, bytes.Repeat(encode(l), times))
	}
	add(20, "browser_act", "often.test", "not_found", 10, 40, 40)
	add(1, "browser_act", "slow.test", "timeout", 30_000, 40, 40)
	add(2, "browser_batch", "wordy.test", "ambiguous", 10, 8000, 40)
	add(1, "browser_screenshot", "picture.test", "", 10, 2, 900_000)
	add(1, "browser_open", "left.test", "stopped", 10, 40, 40)
	s, got := summarize(t, folderOf(t, lines...)), ""
	for _, site := range s.BySite {
		got += site.Host + " "
	}
	for i, mode := range s.FailureModes {
		got += mode.Mode + "@" + s.FailedSites[i].Host + " "
	}
	got += fmt.Sprint(s.Failed, s.Stopped, s.SuccessRate == 1.0/24)
	if want := "slow.test wordy.test picture.test often.test left.test timeout@slow.test ambiguous@wordy.test not_found@often.test 23 1 true"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSinceLeavesOutOlderCalls(t *testing.T) {
	s, err := Summarize(t.Context(), folderOf(t, sample(t)), time.Date(2026, 10, 25, 9, 0, 15, 0, time.UTC))
	if check(t, err); s.Calls != 3 {
		t.Errorf("got %d calls", s.Calls)
	}
}

func TestOddLinesAreCountedAndNeverShown(t *testing.T) {
	odd := "\n[]\nnull\n\x00\xff\n" + strings.Repeat("x", 3*maxLineBytes) + "\n" + `{"schema":"leanbrowser-journal/2","time":7}` + "\n"
	s := summarize(t, folderOf(t, []byte(odd), bytes.ReplaceAll(sample(t), []byte("shop.test"), []byte(`\u001b[2J`))))
	if text := s.String(); s.Calls != 5 || s.SkippedLines != 4 || s.NewerLines != 1 || strings.Contains(text, "\x1b") || !strings.Contains(text, "1 line from a newer") {
		t.Errorf("%d skipped:\n%s", s.SkippedLines, text)
	}
}

func TestAdviceFollowsTheFigures(t *testing.T) {
	step := func(tool, kind string) line {
		return line{Tool: tool, BytesOut: 100, stepRecord: stepRecord{Kind: kind, Host: "a.test", Outcome: receipts.Completed, Effect: receipts.Changed}}
	}
	open, act, look, tabs := step("browser_open", "navigate"), step("browser_act", "click"), line{Tool: "browser_observe"}, line{Tool: "browser_tabs"}
	blocked, pause, idle, batch := open, step("browser_batch", "wait"), act, step("browser_batch", "click")
	blocked.Failure, pause.Target, pause.DurationMS, idle.Effect, batch.Steps = "network_blocked", "time", 20_000, receipts.None, []stepRecord{act.stepRecord, act.stepRecord}
	large := line{Tool: "browser_extract", BytesOut: 48_000}
	for _, c := range []struct {
		calls []line
		want  string
	}{
		{[]line{open, batch, tabs, look, act}, ""},
		{[]line{open, act, act, act, look}, "batch 3 300 0, second_look 1 0 0, "},
		{[]line{blocked, blocked, look, idle}, "failures 2 200 0, idle_clicks 1 100 0, "},
		{[]line{open, act, look, large, pause, pause}, "large_replies 0 40000 0, pauses 0 0 40000, batch 1 100 0, "},
		{[]line{open, batch, open, batch, open, batch}, "flow 2 0 0, "},
		{[]line{open, batch, open, batch}, ""},
	} {
		var lines [][]byte
		for _, l := range c.calls {
			l.Schema, l.Time, l.Operation = format.String(), time.Now(), toolCall
			lines = append(lines, encode(l))
		}
		got := ""
		for _, a := range summarize(t, folderOf(t, lines...)).Advice {
			got += fmt.Sprintf("%s %d %d %d, ", a.ID, a.SavesCalls, a.SavesBytes, a.SavesMS)
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
