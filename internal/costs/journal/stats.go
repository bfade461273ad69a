package journal

import (
	"context"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// Stats sums up a journal. Sites and failures have the costliest first, and its other lists the most frequent.
type Stats struct {
	Schema string `json:"schema"`
	// From and To are the times of the first and the last call, if there was one.
	From *time.Time `json:"from"`
	To   *time.Time `json:"to"`
	Totals
	Steps int `json:"steps"`
	// Unknown counts the steps that were sent and not seen to end.
	Unknown int `json:"unknown"`
	Healed  int `json:"healed"`
	// ExpectChecked counts the completed steps whose expect was checked, and ExpectMissed those that it failed.
	ExpectChecked int `json:"expect_checked"`
	ExpectMissed  int `json:"expect_missed"`

	ByTool       []ToolTotals           `json:"by_tool"`
	BySite       []SiteTotals           `json:"by_site"`
	FailureModes []FailureMode          `json:"failure_modes"`
	FailedSites  []FailedSite           `json:"failed_sites"`
	MissedExpect []Miss                 `json:"missed_expect"`
	OverTime     figures.Series[Period] `json:"over_time"`
	// SkippedLines are torn or damaged, and NewerLines are of a later format.
	SkippedLines int      `json:"skipped_lines"`
	NewerLines   int      `json:"newer_lines"`
	Advice       []Advice `json:"advice"`
	// Quarters are the quarter hours of OverTime, each with a moment in it as its start, for a reader in another time zone.
	Quarters []Period `json:"-"`
}

// Totals are the figures of a set of calls.
type Totals struct {
	Calls  int `json:"calls"`
	Failed int `json:"failed"`
	// Stopped calls were ended by their caller. They have not failed, and SuccessRate leaves them out.
	Stopped     int            `json:"stopped"`
	SuccessRate float64        `json:"success_rate"`
	DurationMS  figures.Spread `json:"duration_ms"`
	BytesOut    figures.Spread `json:"bytes_out"`
	Spent       Spent          `json:"spent"`
}

// ToolTotals are those of one tool, or of one command's steps.
type ToolTotals struct {
	Tool string `json:"tool"`
	Totals
}

// SiteTotals are those of one host.
type SiteTotals struct {
	Host string `json:"host"`
	Totals
}

// FailureMode is how often calls failed with one code, and the site where they did so most.
type FailureMode struct {
	Mode    string `json:"failure_mode"`
	Calls   int    `json:"calls"`
	TopHost string `json:"top_host"`
	Remedy  string `json:"remedy"`
	Spent   Spent  `json:"spent"`
}

// FailedSite is the calls that failed on one host.
type FailedSite struct {
	Host  string `json:"host"`
	Calls int    `json:"calls"`
	Spent Spent  `json:"spent"`
}

// Miss counts the steps of one kind on one site that completed, but missed their expect.
type Miss struct {
	Host  string `json:"host"`
	Kind  string `json:"step_kind"`
	Steps int    `json:"steps"`
}

// Period is the calls of an hour or a day.
type Period struct {
	Start    time.Time `json:"start"`
	Calls    int       `json:"calls"`
	Failed   int       `json:"failed"`
	Stopped  int       `json:"stopped"`
	BytesOut int64     `json:"bytes_out"`
}

// Summarize reads the calls that began at since or later. A journal that does not exist has none.
func Summarize(ctx context.Context, dir string, since time.Time) (*Stats, error) {
	t := tally{Stats: Stats{Schema: "leanbrowser-stats/1"}, misses: map[Miss]int{}, timeline: figures.Timeline[Period]{},
		patterns: patterns{traces: map[string]*trace{}, sequences: map[sequenceKey]*sequence{}}}
	if err := t.read(ctx, dir, since); err != nil {
		return nil, fmt.Errorf("the journal cannot be read: %w", err)
	}
	return t.finish(), nil
}
