package goal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// page is one look at a tab, with all of its words scrubbed.
type page struct {
	tab, snapshot, url, title string
	// sequence is the number of the browser's latest step.
	sequence int
	lines    []*line
	controls []*control
	// below means that the screen can be scrolled down, and failed that the document could not be loaded.
	below, failed bool
	dialog        *dialog
	// state is a hash of what the page says and holds.
	state string
}

// line is a paragraph, a heading or a row.
type line struct {
	// text is as the core renders it. pieces are the same, taken apart.
	text     string
	pieces   []piece
	onScreen bool
}

type piece struct {
	text    string
	control *control
}

type control struct {
	browser.Ref
	// options are those of a native list, which has more if cut.
	options       []string
	cut, onScreen bool
	// row is what tells it from its namesakes, or else the words beside it.
	row  string
	line int
}

// dialog is an alert, confirm, prompt or leave-page warning.
type dialog struct{ kind, message string }

func (c *control) is(roles ...string) bool { return slices.Contains(roles, c.Role) }
func (c *control) has(state string) bool   { return slices.Contains(c.States, state) }

func (c *control) takesText() bool {
	return c.is("textbox", "searchbox", "spinbutton", "slider", "date", "time", "datetime", "month", "week", "color") || (c.is("combobox") && c.options == nil)
}

func (c *control) secret() bool { return c.takesText() && (c.Value == mask || soundsSecret(c.Name)) }

// fieldsNamed tells whether an ordinary field, and whether a secret one, has all the words of a name.
func (p *page) fieldsNamed(name string) (ordinary, secret bool) {
	wanted := wordsOf(name)
	for _, c := range p.controls {
		if !c.takesText() && c.options == nil {
			continue
		}
		if words := wordsOf(c.Name); len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) }) {
			ordinary, secret = ordinary || !c.secret(), secret || c.secret()
		}
	}
	return ordinary, secret
}

// words is the line with each control as show gives it.
func (l *line) words(show func(*control) string) string {
	var b strings.Builder
	for _, p := range l.pieces {
		if p.control != nil {
			p.text = " " + show(p.control) + " "
		}
		b.WriteString(p.text)
	}
	return fold.Spaces(b.String())
}

// listed tells whether the line is a table's row or a list's item.
func (l *line) listed() bool {
	return strings.HasPrefix(l.text, "| ") || strings.HasPrefix(l.text, "- ")
}

func byName(c *control) string { return c.Name }

var (
	controlEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?: options: "((?:[^"\\]|\\.)*)"( \+\d+)?)?\]`) })
	escaped    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(.)`) })
	// ticking is what changes by itself: a clock, a time stamp, an age.
	ticking = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d+:\d\d(:\d\d(\.\d+)?)?|\d{10,}(\.\d+)?|[\d.]+ ?(ms|s|sec|seconds?)\b`)
	})
)

// parse takes an observation apart. Each control is found by the very text that the core renders for it.
func parse(o *browser.Observation, scrub func(string) string) (lines []*line) {
	refs := o.Refs
	for text := range strings.Lines(o.Text) {
		text = strings.TrimSuffix(text, "\n")
		l := &line{text: scrub(text)}
		for len(refs) > 0 {
			before, end, ok := cutControl(text, refs[0])
			if !ok {
				break
			}
			c := &control{Ref: refs[0], cut: end[2] != ""}
			c.Name, c.Value = scrub(c.Name), scrub(c.Value)
			if end[1] != "" {
				c.options = splitOptions(scrub(escaped().ReplaceAllString(end[1], "$1")))
			}
			l.pieces = append(l.pieces, piece{text: scrub(before)}, piece{control: c})
			text, refs = end[3], refs[1:]
		}
		l.pieces = append(l.pieces, piece{text: scrub(text)})
		lines = append(lines, l)
	}
	return lines
}

// cutControl returns the text before a control, and then its end, options, count of more options, and the text after it.
func cutControl(text string, ref browser.Ref) (before string, end []string, found bool) {
	spans := []snapshot.Span{{Control: &snapshot.Control{Role: ref.Role, Name: ref.Name, Value: ref.Value, States: ref.States}}}
	head := strings.TrimSuffix(snapshot.Render([]snapshot.Line{{Spans: spans}}, snapshot.Position{}, 1<<30, func(*snapshot.Control) string { return ref.Ref }).Text, "]")
	for from := 0; ; {
		at := strings.Index(text[from:], head)
		if at < 0 {
			return "", nil, false
		}
		at, from = from+at, from+at+len(head)
		if end = controlEnd().FindStringSubmatch(text[from:]); end != nil {
			return text[:at], append(end, text[from+len(end[0]):]), true
		}
	}
}

// splitOptions keeps a label such as "Team | $20" whole: no label starts or ends with a space.
func splitOptions(text string) (options []string) {
	for part := range strings.SplitSeq(text, "|") {
		if n := len(options); n > 0 && (strings.HasPrefix(part, " ") || strings.HasSuffix(options[n-1], " ")) {
			options[n-1] += "|" + part
		} else {
			options = append(options, part)
		}
	}
	return options
}

// newPage joins the screen and the parts of the whole page.
func newPage(screen *browser.Observation, parts []*browser.Observation, scrub func(string) string) *page {
	p := &page{tab: screen.TabID, snapshot: screen.SnapshotID, url: scrub(screen.URL), title: scrub(screen.Title), sequence: screen.AttemptSequence}
	shown := map[string]bool{}
	for _, ref := range screen.Refs {
		shown[ref.Ref] = true
	}
	for text := range strings.SplitSeq(screen.Text, "\n") {
		shown[scrub(text)] = true
		if note, ok := strings.CutPrefix(text, "~ "); ok {
			p.below = p.below || strings.Contains(note, "screen below") || strings.Contains(note, "screens below")
			p.failed = p.failed || strings.HasPrefix(note, "no page is shown")
		}
	}
	for _, part := range parts {
		p.lines, p.snapshot = append(p.lines, parse(part, scrub)...), part.SnapshotID
	}
	for i, l := range p.lines {
		l.onScreen = shown[l.text]
		for _, piece := range l.pieces {
			if c := piece.control; c != nil {
				c.line, c.onScreen = i, shown[c.Ref.Ref]
				p.controls = append(p.controls, c)
			}
		}
	}
	for _, notice := range screen.Notices {
		// The notice of another tab's dialog has "in t2" before these words.
		what, open := strings.CutSuffix(notice.Text, " is open; answer it with a dialog step")
		if kind, message, _ := strings.Cut(what, " "); notice.Kind == "dialog" && open && strings.ContainsAny(what[len(what)-1:], `")g`) {
			if p.dialog = (&dialog{kind, scrub(message)}); kind == "a" {
				p.dialog = &dialog{"leave-page warning", "Leave this page? Changes may be lost."}
			}
		}
	}
	p.findRows()
	p.state = p.hash(false)
	return p
}

// hash leaves out refs, which differ at each visit, the scroll position, and unless exact what may tick.
func (p *page) hash(exact bool) string {
	sum := sha256.New()
	fmt.Fprintln(sum, p.url, p.dialog)
	for _, l := range p.lines {
		for _, piece := range l.pieces {
			if c := piece.control; c != nil {
				fmt.Fprint(sum, c.Role, c.Name, c.Value, slices.DeleteFunc(slices.Clone(c.States), func(state string) bool { return state == "onhover" }))
			} else if !exact && strings.ContainsAny(piece.text, "0123456789") {
				piece.text = ticking().ReplaceAllString(piece.text, "0")
			}
			fmt.Fprintln(sum, piece.text)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// onlyTyped tells whether text is in a field and nowhere else, so that the run may have put it there itself.
func (p *page) onlyTyped(text string) bool {
	text = fold.Search(text)
	typed := func(c *control) bool { return c.takesText() && strings.Contains(fold.Search(c.Value), text) }
	return slices.ContainsFunc(p.controls, typed) && !slices.ContainsFunc(p.lines, func(l *line) bool { return strings.Contains(fold.Search(l.words(byName)), text) })
}
