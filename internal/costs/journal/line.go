// Package journal keeps one line for each tool call, and sums the lines up.
// A line holds no word of a caller's or of a page's, other than the site's host.
package journal

import (
	"net/url"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

var format = store.Format{Name: "journal", Version: 1}

const (
	// The first two are OpenTelemetry's names. A commandRun is a flow or a reader that a command ran, and a commandStep has nothing around it.
	toolCall    = "execute_tool"
	commandRun  = "invoke_workflow"
	commandStep = "execute_step"
	// unfinished is the failure mode of a call whose end was never written.
	unfinished = "unknown"
	// maxSteps bounds a line. Past it, each step takes the place of the last.
	maxSteps = 1000
)

// line is one call. Its stepRecord is that of its last step, but with the call's own failure mode and duration.
type line struct {
	Schema    string    `json:"schema"`
	Time      time.Time `json:"time"`
	TraceID   string    `json:"trace_id"`
	SpanID    string    `json:"span_id"`
	Operation string    `json:"gen_ai_operation_name"`
	Tool      string    `json:"gen_ai_tool_name"`
	stepRecord
	BytesIn  int64 `json:"bytes_in"`
	BytesOut int64 `json:"bytes_out"`
	// Steps is set when there were several.
	Steps []stepRecord `json:"steps,omitempty"`
}

func (l *line) stopped() bool { return l.Failure == underway.Stopped }
func (l *line) failed() bool  { return l.Failure != "" && !l.stopped() }

// stepRecord is what became of a step.
type stepRecord struct {
	Kind       string           `json:"step_kind,omitempty"`
	Host       string           `json:"host,omitempty"`
	Target     string           `json:"target_kind,omitempty"`
	DurationMS int64            `json:"duration_ms"`
	Outcome    receipts.Outcome `json:"outcome,omitempty"`
	Effect     receipts.Effect  `json:"effect,omitempty"`
	Failure    string           `json:"failure_mode,omitempty"`
	// ExpectHeld is nil when there was no expect, or the step failed before it was checked.
	ExpectHeld *bool `json:"expect_held,omitempty"`
	Healed     bool  `json:"healed,omitempty"`
}

func recordOf(attempt browser.Attempt, now time.Time) stepRecord {
	step := attempt.Step
	// A kind that is none has no name in its row, so no caller's word is kept.
	row := kind.Of(step.Kind)
	f := stepRecord{Kind: row.Name, Host: hostOf(attempt.URL), Target: targetKind(step), Outcome: receipts.Unknown, Healed: attempt.Healed}
	if row.Loads {
		f.Host = destination(step.URL)
	}
	receipt := attempt.Receipt
	if receipt == nil {
		return f
	}
	f.DurationMS, f.Outcome, f.Effect, f.Failure = now.Sub(attempt.Began).Milliseconds(), receipt.Outcome, receipt.Effect, receipt.ErrorCode
	if row.Loads && f.Failure == "" {
		f.Host = hostOf(attempt.EndURL)
	}
	if strings.TrimSpace(step.Expect) != "" && (f.Failure == "" || f.Failure == code.ExpectationFailed) {
		f.ExpectHeld = new(f.Failure == "")
	}
	return f
}

func targetKind(step browser.Step) string {
	switch {
	case step.Ref != "":
		return "ref"
	case step.Name != "":
		return "name"
	case step.CSS != "":
		return "css"
	case step.Role != "":
		return "role"
	case step.X != nil || (step.Path != "" && step.Intent == "" && step.Pick == nil):
		return "point"
	case step.Intent != "":
		return "intent"
	case step.Pick != nil:
		return "fingerprint"
	case step.URL != "":
		return "url"
	case step.MS > 0:
		return "time"
	case step.Text != "" && (kind.Of(step.Kind).Waits || kind.Of(step.Kind).Scrolls):
		return "text"
	}
	return ""
}

// hostOf is the host of a web address, without its port. Any other address has none.
func hostOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	u, err := url.Parse(scheme + "://" + rest)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
		return ""
	}
	host, err := policy.CanonicalHost(u.Hostname())
	if err != nil {
		return ""
	}
	return host
}

// destination is the host that a caller asked for. What may be no address at all, such as a lone word or a number, has none.
func destination(address string) string {
	if address = strings.TrimSpace(address); strings.Contains(address, "://") {
		return hostOf(address)
	}
	if host := hostOf("https://" + address); strings.HasPrefix(strings.ToLower(address), host) && (host == "localhost" || strings.Contains(host, ".")) {
		return host
	}
	return ""
}
