package goal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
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
	snapshot.Line
	// text is as the judge reads it.
	text     string
	onScreen bool
}

type control struct {
	*snapshot.Control
	onScreen bool
	// row is what tells it from its namesakes, or else the words beside it.
	row  string
	line int
}

// dialog is an alert, confirm, prompt or leave-page warning.
type dialog struct{ kind, message string }

func (c *control) is(roles ...string) bool { return slices.Contains(roles, c.Role) }
func (c *control) has(state string) bool   { return slices.Contains(c.States, state) }

func (c *control) isNativeList() bool { return len(c.Options) > 0 }

func (c *control) takesText() bool {
	return c.is("textbox", "searchbox", "spinbutton", "slider", "date", "time", "datetime", "month", "week", "color") || (c.is("combobox") && !c.isNativeList())
}

func (c *control) secret() bool { return c.takesText() && (c.Value == mask || soundsSecret(c.Name)) }

// namedLike tells whether the control's name has all the words of another.
func (c *control) namedLike(name string) bool {
	wanted, words := wordsOf(name), wordsOf(c.Name)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}

// fieldsNamed tells whether an ordinary field, and whether a secret one, is named like a value.
func (p *page) fieldsNamed(name string) (ordinary, secret bool) {
	for _, c := range p.controls {
		if (c.takesText() || c.isNativeList()) && c.namedLike(name) {
			ordinary, secret = ordinary || !c.secret(), secret || c.secret()
		}
	}
	return ordinary, secret
}

// words is the line without its prefix, and with each control as show gives it.
func (l *line) words(show func(*snapshot.Control) string) string {
	var b strings.Builder
	for _, span := range l.Spans {
		if span.Control != nil {
			span.Text = " " + show(span.Control) + " "
		}
		b.WriteString(span.Text)
	}
	return fold.Spaces(b.String())
}

func byName(c *snapshot.Control) string { return c.Name }

// newPage joins the screen and the lines of the whole page, which it scrubs in place.
func newPage(screen *browser.Observation, whole []snapshot.Line, scrub func(string) string) *page {
	p := &page{tab: screen.TabID, url: scrub(screen.URL), title: scrub(screen.Title), sequence: screen.AttemptSequence,
		below: screen.ScreensBelow > 0, failed: screen.LoadFailed, dialog: dialogOf(screen.Dialog, scrub)}
	shown := map[string]bool{}
	for _, ref := range screen.Refs {
		shown[ref.Ref] = true
	}
	for _, l := range screen.Lines {
		shown[l.Text()] = true
	}
	for at, l := range whole {
		text := l.Text()
		p.lines = append(p.lines, &line{l, scrub(text), shown[text]})
		for i, span := range l.Spans {
			l.Spans[i].Text = scrub(span.Text)
			if c := span.Control; c != nil {
				c.Name, c.Value, c.Options = scrub(c.Name), scrub(c.Value), scrubEach(c.Options, scrub)
				p.controls = append(p.controls, &control{Control: c, line: at, onScreen: shown[c.Ref]})
			}
		}
	}
	p.findRows()
	p.state = p.hash(false)
	return p
}

func scrubEach(texts []string, scrub func(string) string) (scrubbed []string) {
	for _, text := range texts {
		scrubbed = append(scrubbed, scrub(text))
	}
	return scrubbed
}

func dialogOf(d *browser.Dialog, scrub func(string) string) *dialog {
	if d == nil {
		return nil
	} else if d.Type == "beforeunload" {
		return &dialog{"leave-page warning", "Leave this page? Changes may be lost."}
	}
	message := quote(scrub(d.Message), 500)
	if d.DefaultPrompt != "" {
		message += " (default " + quote(scrub(d.DefaultPrompt), 100) + ")"
	}
	return &dialog{d.Type, message}
}

func quote(text string, chars int) string { return snapshot.Quote(snapshot.Shorten(text, chars)) }

// ticking is what changes by itself: a clock, a time stamp, an age.
var ticking = lazy.Regexp(`\d+:\d\d(:\d\d(\.\d+)?)?|\d{10,}(\.\d+)?|[\d.]+ ?(ms|s|sec|seconds?)\b`)

// hash leaves out refs, which differ at each visit, the scroll position, and unless exact what may tick.
func (p *page) hash(exact bool) string {
	sum := sha256.New()
	fmt.Fprintln(sum, p.url, p.dialog)
	for _, l := range p.lines {
		fmt.Fprint(sum, l.Prefix)
		for _, span := range l.Spans {
			if c := span.Control; c != nil {
				fmt.Fprint(sum, c.Role, c.Name, c.Value, slices.DeleteFunc(slices.Clone(c.States), func(state string) bool { return state == "onhover" }))
			} else if !exact && strings.ContainsAny(span.Text, "0123456789") {
				span.Text = ticking().ReplaceAllString(span.Text, "0")
			}
			fmt.Fprintln(sum, span.Text)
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
