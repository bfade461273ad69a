package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestDashboardRanksByCostInTheViewersDays(t *testing.T) {
	t.Parallel()
	// The server's noon is the same day in Tokyo, and its evening the next.
	day := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -10)
	call := func(times int, at time.Time, host, failure string, ms, written int) string {
		return strings.Repeat(encode(object{"schema": "leanbrowser-journal/1", "time": at, "gen_ai_operation_name": "execute_tool", "gen_ai_tool_name": "browser_act",
			"host": host, "failure_mode": failure, "duration_ms": ms, "bytes_in": written, "bytes_out": 40})+"\n", times)
	}
	box := newSandbox(t, "TZ=UTC")
	check(t, os.MkdirAll(filepath.Join(box.state, "journal"), 0o700))
	check(t, os.WriteFile(filepath.Join(box.state, "journal", time.Now().Format(time.DateOnly)+".001.jsonl"), []byte(
		call(9, day.Add(12*time.Hour), "often.test", "not_found", 10, 40)+call(1, day.Add(20*time.Hour), "slow.test", "timeout", 30_000, 40)+
			call(2, day.AddDate(0, 0, 5), "wordy.test", "ambiguous", 10, 8000)+"torn\n"), 0o600))
	costsTranscript(t, filepath.Join(box.home, ".claude"), costsRow(1, "playwright", "claude-opus-5-5", day.Format(time.RFC3339), false, 99_000)+
		costsRow(2, "leanbrowser", "new-model", day.Format(time.RFC3339), true, 0)+costsRow(3, "playwright", "claude-opus-5-5", "", false, 0)+"torn\n")
	v := newViewer(t, box.dashboard(), "TZ=Asia/Tokyo")

	overview := v.do("Unpriced, not free", v.see("Calls a day"), v.see("US dollars a day"), v.click("Calls as a table"))
	warned := 0
	for line := range strings.Lines(box.run("", "measure", "--since", "30d").stdout + box.run("", "stats").stdout) {
		if strings.HasPrefix(line, "Left out") || strings.HasPrefix(line, "With no time") || strings.HasPrefix(line, "Unpriced") {
			wantText(t, overview, strings.TrimSpace(line))
			warned++
		}
	}
	if warned != 4 {
		t.Errorf("the commands gave %d warnings", warned)
	}
	table := func(label string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(v.text(`table[aria-label="`+label+`"]`), "|", " ")), " ")
	}
	wantText(t, table("Calls a day"), day.AddDate(0, 0, 1).Format("Jan 2")+" 0 1 0 "+day.Format("Jan 2")+" 0 9 0")
	capture(t, table("Calls by site"), `(slow.test 1 30.0 s .* wordy.test 2 20 ms 4,000 20 .* often.test)`)
	v.accessible()
	v.do("Failure modes", v.click("Failures"))
	capture(t, table("Failure modes"), `(timeout 1 30.0 s .* ambiguous .* not_found 9)`)
	capture(t, table("Failures by site"), `(slow.test .* wordy.test .* often.test)`)
	v.accessible()
}
