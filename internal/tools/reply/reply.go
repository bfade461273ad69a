// Package reply words the results of tools for a model.
package reply

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Text words a call's result for a model. Whatever a page wrote is inside the
// fence, or quoted on one line, so it cannot pass for a line of ours.
func Text(result any, failure *code.Error) string {
	r := Builder{failed: failure != nil}
	if failure != nil {
		where := ""
		if failure.Step != nil {
			where = fmt.Sprintf(" at step %d", *failure.Step)
		}
		r.Line("error %s%s: %s", failure.Code, where, failure.Message)
	}
	switch v := result.(type) {
	case nil:
	case Worded:
		v.Word(&r)
	case *browser.ActResult:
		r.startAt(v.From)
		if v.Receipt != nil {
			r.receipt("", v.Receipt)
		}
		r.Observation(v.Observation)
	case *browser.BatchResult:
		r.startAt(v.From)
		r.batch(v)
	case *browser.Observation:
		r.Observation(v)
	case *browser.Extraction:
		r.extraction("", v)
	case *browser.Pages:
		r.pages(v)
	case *browser.Screenshot:
		r.screenshot("", v)
	case *browser.TabList:
		r.tabs(v)
	case *browser.Closed:
		r.Line("closed")
	default:
		text, _ := lines.Marshal(v)
		r.Line("%s", text)
	}
	return strings.Join(r.lines, "\n")
}

// Worded is a feature's result that words itself for a model. Any other is shown as JSON.
type Worded interface {
	Word(*Builder)
}

// Builder is the text of a result as it is put together.
type Builder struct {
	lines []string
	// navigated means that the address is shown, even in a diff.
	navigated bool
	// changed means that a step has changed the page.
	changed, failed bool
	known           place
}

// startAt spares the reply what the last one said of the page. After a failure all is said again.
func (r *Builder) startAt(page browser.Location) {
	if !r.failed {
		r.known = place{page.URL, page.Title}
	}
}

// Line adds a line of ours. A page's words go into it only through snapshot.Quote.
func (r *Builder) Line(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// Untrusted adds text that a page or another outsider wrote.
func (r *Builder) Untrusted(text string) {
	r.fenced("", snapshot.EscapeLines(strings.TrimRight(text, "\n")))
}

// fenced takes text that is escaped already.
func (r *Builder) fenced(title, text string) {
	if title != "" {
		title = " title=" + snapshot.Quote(title)
	}
	r.Line("<untrusted%s>\n%s\n</untrusted>", title, text)
}

func (r *Builder) receipt(index string, receipt *receipts.Receipt) {
	r.Line("%s%s: %s", index, receipt.Kind, r.outcome(receipt))
}

// outcome words how a step ended, and notes what that means for the rest of the reply.
func (r *Builder) outcome(receipt *receipts.Receipt) (what string) {
	switch {
	case receipt.Outcome == receipts.Rejected:
		what = "not done"
	case receipt.Outcome == receipts.Unknown:
		what = "sent, outcome unknown; check before repeating"
	case kind.Of(receipt.Kind).Waits:
		what = "ok"
	case receipt.Effect == receipts.None:
		what = "done, no effect seen"
	default:
		what = string(receipt.Effect)
	}
	if receipt.ErrorCode != "" && receipt.Outcome == receipts.Completed {
		what += ", then failed"
	}
	r.navigated = r.navigated || receipt.Effect == receipts.Navigated
	r.changed = r.changed || receipt.Effect == receipts.Changed
	return what
}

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

// Observation adds one, if it is not nil.
func (r *Builder) Observation(o *browser.Observation) {
	if o == nil {
		return
	}
	head := o.SnapshotID + " " + o.TabID
	if (!o.Diff && o.URL != r.known.url) || r.navigated {
		head += " " + r.known.moveTo(o.URL)
	}
	switch {
	case !o.Diff:
	case o.Text != "":
		head += " (changes only)"
	case r.changed && !r.failed:
		head += " (in looks only, or off the screen)"
	default:
		head += " (same on screen)"
	}
	r.Line("%s", head)
	r.notices(o.Notices)
	title := ""
	if !o.Diff {
		title = r.known.retitle(o.Title)
		if o.Response != nil {
			for _, name := range slices.Sorted(maps.Keys(o.Response.Headers)) {
				if value := hintsIn(name, o.Response.Headers[name]); value != "" {
					r.Line("header %s (untrusted): %s", name, snapshot.Quote(value))
				}
			}
		}
	}
	if o.Text != "" {
		r.fenced(title, o.Text)
	}
	r.more(o.Cursor)
}

var resourceHint = regexp.MustCompile(`<[^>]*>[^<]*\brel="?(modulepreload|preload|preconnect|prefetch|dns-prefetch|stylesheet|icon)\b[^<]*`)

// hintsIn leaves out the links that are meant for the browser and say nothing to an agent.
func hintsIn(name, value string) string {
	if name == "link" {
		value = resourceHint.ReplaceAllString(value, "")
	}
	return strings.Trim(value, ", ")
}

func (r *Builder) more(cursor string) {
	if cursor != "" {
		r.Line("more: cursor=%s", cursor)
	}
}

func (r *Builder) extraction(index string, e *browser.Extraction) {
	if e.URL == r.known.url {
		r.Line("%s%s:", index, e.Format)
	} else {
		r.Line("%s%s of %s", index, e.Format, r.known.moveTo(e.URL))
	}
	r.notices(e.Notices)
	if body := Content(e); strings.TrimSpace(body) == "" {
		r.Line("none found")
	} else {
		r.Untrusted(body)
	}
	if e.Truncated && e.Cursor == "" {
		r.Line("limit: some of the page could not be read")
	}
	r.more(e.Cursor)
}

func (r *Builder) notices(notices []browser.Notice) {
	for _, notice := range notices {
		r.Line("%s: %s", notice.Kind, notice.Text)
	}
}

func (r *Builder) pages(all *browser.Pages) {
	r.notices(all.Notices)
	for _, page := range all.Pages {
		r.Line("page %s", address(page.URL))
		r.notices(page.Notices)
		switch {
		case page.Error != nil:
			r.Line("error %s: %s", page.Error.Code, page.Error.Message)
		case page.Content == "" && !page.Truncated:
			r.Line("none found")
		default:
			r.fenced(page.Title, snapshot.EscapeLines(strings.TrimRight(page.Content, "\n")))
		}
		if page.Truncated {
			r.Line("more: give query or a larger max_chars, or open it alone")
		}
	}
}

// Content is an extraction as text: its links a line each, or its tables as rows.
func Content(e *browser.Extraction) string {
	var b strings.Builder
	b.WriteString(e.Content)
	for _, link := range e.Links {
		fmt.Fprintf(&b, "%s <%s>\n", link.Text, link.Href)
	}
	row := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		b.WriteString("|\n")
	}
	for i, table := range e.Tables {
		if i > 0 {
			b.WriteByte('\n')
		}
		if len(table.Headers) > 0 {
			row(table.Headers)
			b.WriteString(strings.Repeat("|-", len(table.Headers)) + "|\n")
		}
		for _, cells := range table.Rows {
			row(cells)
		}
	}
	return b.String()
}

func (r *Builder) screenshot(index string, shot *browser.Screenshot) {
	words := []string{index + "screenshot (untrusted)"}
	if shot.Saved {
		words[0] = fmt.Sprintf("%sscreenshot: saved %s (%d bytes)", index, snapshot.Escape(shot.Path), shot.Bytes)
	} else if shot.Path != "" {
		words[0] += " in " + snapshot.Escape(shot.Path)
	}
	if shot.SnapshotID != "" {
		words = append(words, "refs of "+shot.SnapshotID)
	}
	if shot.Scale != 1 {
		words = append(words, fmt.Sprintf("scale %g", shot.Scale))
	}
	if shot.Truncated {
		words = append(words, "the page goes on below")
	}
	r.Line("%s", strings.Join(words, "; "))
}

// Pictures returns those of a result that a model is to see, in order. One that was saved is only named.
func Pictures(result any) (shots []*browser.Screenshot) {
	switch v := result.(type) {
	case *browser.Screenshot:
		if !v.Saved {
			return append(shots, v)
		}
	case *browser.BatchResult:
		for _, step := range v.Steps {
			shots = append(shots, Pictures(step.Result)...)
		}
	}
	return shots
}

func (r *Builder) tabs(list *browser.TabList) {
	if len(list.Tabs) == 0 {
		r.Line("no tab is open")
	}
	for _, tab := range list.Tabs {
		current := ""
		if tab.Active {
			current = " (current)"
		}
		if tab.As != "" {
			current += " as " + snapshot.Quote(tab.As)
		}
		r.Line("%s%s %s %s", tab.TabID, current, address(tab.URL), snapshot.Quote(tab.Title))
	}
}
