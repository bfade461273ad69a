package tablog

import (
	"cmp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// Message is something in a tab's console.
type Message struct {
	Entry
	// Level is error, warning, info or debug.
	Level string
	// Source is console, exception, or browser for what Chrome itself says of the page.
	Source string
	Text   string
	// URL, Line and Column, from 1, say where it arose, if that is known.
	URL          string
	Line, Column int
	// Original is for whoever finds that place in the script's source.
	Original string
	// Count is how often it came in a row.
	Count int

	order int
}

// valueText words a value that a page has logged or thrown.
func valueText(v *runtime.RemoteObject) string {
	switch {
	case v.Type == "string":
		var text string
		_ = cdp.Decode(v.Value, &text)
		return text
	case v.Subtype == "null":
		return "null"
	case v.Preview == nil || (v.Subtype != "" && v.Subtype != "array"):
		return cmp.Or(v.Description, string(v.UnserializableValue), string(v.Value), string(v.Type))
	}
	var members []string
	for _, p := range v.Preview.Properties {
		member := cmp.Or(p.Value, string(p.Type))
		if p.Type == "string" {
			// Chrome cuts the middle out of a long one, and the ends of a secret would not be known as one.
			if member = `"` + p.Value + `"`; len(p.Value) >= 100 && strings.Contains(p.Value, "…") {
				member = `"…"`
			}
		}
		if v.Subtype != "array" {
			member = p.Name + ": " + member
		}
		members = append(members, member)
	}
	if v.Preview.Overflow {
		members = append(members, "…")
	}
	if v.Subtype == "array" {
		return "[" + strings.Join(members, ", ") + "]"
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// consoleText words the arguments of a console call as a console does, with %s and its kin filled in.
func consoleText(values []*runtime.RemoteObject) string {
	if len(values) == 0 {
		return ""
	}
	var text strings.Builder
	format, rest := valueText(values[0]), values[1:]
	for values[0].Type == "string" && len(rest) > 0 {
		at := strings.IndexByte(format, '%')
		if at < 0 || at == len(format)-1 {
			break
		}
		text.WriteString(format[:at])
		switch format[at+1] {
		case 's', 'd', 'i', 'f', 'o', 'O':
			text.WriteString(valueText(rest[0]))
			rest = rest[1:]
		case 'c':
			rest = rest[1:]
		case '%':
			text.WriteByte('%')
		default:
			text.WriteString(format[at : at+2])
		}
		format = format[at+2:]
	}
	text.WriteString(format)
	for _, value := range rest {
		text.WriteString(" " + valueText(value))
	}
	return text.String()
}

func (d *Recorder) consoleCalled(e runtime.EventConsoleAPICalled) {
	m := Message{Level: "info", Source: "console", Text: consoleText(e.Args)}
	switch e.Type {
	case "error", "warning", "debug":
		m.Level = string(e.Type)
	case "assert":
		m.Level, m.Text = "error", "Assertion failed: "+m.Text
	case "endGroup", "clear", "profile", "profileEnd":
		return
	}
	d.add(m, e.StackTrace, "", 0, 0)
}

func (d *Recorder) exceptionThrown(e runtime.EventExceptionThrown) {
	thrown := e.ExceptionDetails
	if thrown.Exception != nil {
		// Chrome may have put the error's first line there already.
		lead := "Uncaught "
		if strings.HasPrefix(thrown.Text, "Uncaught (in promise)") {
			lead += "(in promise) "
		}
		thrown.Text = lead + valueText(thrown.Exception)
	}
	d.add(Message{Level: "error", Source: "exception", Text: thrown.Text}, thrown.StackTrace, thrown.URL, thrown.LineNumber, thrown.ColumnNumber)
}

func (d *Recorder) browserLogged(e log.EventEntryAdded) {
	m := Message{Level: strings.Replace(string(e.Entry.Level), "verbose", "debug", 1), Source: "browser", Text: e.Entry.Text}
	switch {
	case e.Entry.Source == "worker":
		m.Source = "console"
	case e.Entry.Source == "network" && (strings.HasPrefix(m.Text, "Failed to load resource") || strings.Contains(m.Text, launch.Nowhere)), m.Level == "debug":
		// A failed request has an entry of its own, and Chrome's debug messages are advice on style.
		return
	}
	d.add(m, nil, e.Entry.URL, e.Entry.LineNumber, 0)
}

// add keeps a message. It arose at the top of stack, or without one at a line and column, from 0, of url.
func (d *Recorder) add(m Message, stack *runtime.StackTrace, url string, line, column int64) {
	if stack != nil && len(stack.CallFrames) > 0 {
		top := stack.CallFrames[0]
		url, line, column = top.URL, top.LineNumber, top.ColumnNumber
	}
	d.logged++
	m.Text, m.At, m.Count, m.order = clip(m.Text, maxKeptText), time.Now(), 1, d.logged
	if url != "" {
		m.URL, m.Line, m.Column = clip(url, maxKeptText), int(line)+1, int(column)+1
	}
	list := &d.others
	if m.Level == "error" || m.Level == "warning" {
		list = &d.problems
	}
	if n := len(*list); n > 0 {
		if last := (*list)[n-1]; !last.Seen && !last.Earlier && last.order == d.logged-1 && last.Text == m.Text && last.Level == m.Level && last.URL == m.URL && last.Line == m.Line && last.Column == m.Column {
			last.Count, last.order = last.Count+1, m.order
			d.renew(&last.Entry)
			return
		}
	}
	d.renew(&m.Entry)
	if dropped := push(list, &m, MaxMessages); dropped != nil && !dropped.Seen {
		d.droppedMessages += dropped.Count
	}
}
