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
	r.changed = r.changed || (receipt.Effect == receipts.Changed && !kind.Of(receipt.Kind).Unseen)
	return what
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

func (r *Builder) notices(notices []browser.Notice) {
	for _, notice := range notices {
		r.Line("%s: %s", notice.Kind, notice.Text)
	}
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
