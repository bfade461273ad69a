package reply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// worked tells a step of which there is nothing to say but its effect.
func worked(step browser.StepResult) bool {
	r := step.Receipt
	return r != nil && r.Outcome == receipts.Completed && r.ErrorCode == "" && (r.Effect != receipts.None || kind.Of(r.Kind).Waits)
}

// run words the steps from first to before end, which all worked, in one line: "0-2 changed, 3 navigated".
func (r *Builder) run(steps []browser.StepResult, first, end int) {
	var parts []string
	for i := first; i < end; i++ {
		if what := r.outcome(steps[i].Receipt); i+1 == end || what != r.outcome(steps[i+1].Receipt) {
			span := fmt.Sprint(i)
			if first < i {
				span = fmt.Sprintf("%d-%d", first, i)
			}
			parts, first = append(parts, span+" "+what), i+1
		}
	}
	r.Line("%s", strings.Join(parts, ", "))
}

func (r *Builder) batch(batch *browser.BatchResult) {
	for i := 0; i < len(batch.Steps); i++ {
		end := i
		for end < len(batch.Steps) && worked(batch.Steps[end]) {
			end++
		}
		if end > i+1 {
			r.run(batch.Steps, i, end)
			i = end - 1
			continue
		}
		switch read := batch.Steps[i].Result.(type) {
		case *browser.Observation:
			// What has changed so far is in this reading.
			r.changed = false
			if i+1 < len(batch.Steps) {
				r.Line("%d observe:", i)
			}
			r.Observation(read)
		case *browser.Extraction:
			r.extraction(fmt.Sprintf("%d ", i), read)
		case *browser.Screenshot:
			r.screenshot(fmt.Sprintf("%d ", i), read)
		default:
			r.receipt(fmt.Sprintf("%d ", i), batch.Steps[i].Receipt)
		}
	}
	if n := len(batch.Steps); n > 0 && hasText(batch.Steps[n-1]) && batch.Observation != nil && !r.failed {
		r.afterReading(batch.Steps[n-1].Result, *batch.Observation)
	} else {
		r.Observation(batch.Observation)
	}
}

// maxAside is the most characters of a diff that follow a reading, as an alert does.
const maxAside = 240

// afterReading ends a batch whose last step has said what it wants of the page.
func (r *Builder) afterReading(read any, closing browser.Observation) {
	if closing.Diff && closing.Text != "" && len(closing.Text) <= maxAside {
		r.Observation(&closing)
		return
	}
	// An observation has given a snapshot that is as good as this one.
	if _, observed := read.(*browser.Observation); !observed {
		r.Line("%s %s", closing.SnapshotID, closing.TabID)
	}
	// A notice that lasts, as of a dialog, has come with the reading.
	r.notices(slices.DeleteFunc(slices.Clone(closing.Notices), func(n browser.Notice) bool { return slices.Contains(r.lines, n.Kind+": "+n.Text) }))
	if closing.Diff && closing.Text != "" {
		r.Line("more has changed on the screen")
	}
}

func hasText(step browser.StepResult) bool {
	_, pictured := step.Result.(*browser.Screenshot)
	return step.Result != nil && !pictured
}
