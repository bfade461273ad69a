package chrome

import (
	"cmp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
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
	// URL and Line, from 1, say where it arose, if that is known.
	URL  string
	Line int
	// Count is how often it came in a row.
	Count int

	order int
}

// logged is a value that a page has logged or thrown.
type logged struct {
	Type        string       `json:"type"`
	Subtype     string       `json:"subtype"`
	Value       jsonv2.Value `json:"value"`
	Special     string       `json:"unserializableValue"`
	Description string       `json:"description"`
	Preview     *struct {
		Overflow   bool `json:"overflow"`
		Properties []struct {
			Name  string `json:"name"`
			Type  string `json:"type"`
			Value string `json:"value"`
		} `json:"properties"`
	} `json:"preview"`
}

func (v logged) String() string {
	switch {
	case v.Type == "string":
		var text string
		_ = cdp.Decode(v.Value, &text)
		return text
	case v.Subtype == "null":
		return "null"
	case v.Preview == nil || (v.Subtype != "" && v.Subtype != "array"):
		return cmp.Or(v.Description, v.Special, string(v.Value), v.Type)
	}
	var members []string
	for _, p := range v.Preview.Properties {
		member := cmp.Or(p.Value, p.Type)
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
func consoleText(values []logged) string {
	if len(values) == 0 {
		return ""
	}
	var text strings.Builder
	format, rest := values[0].String(), values[1:]
	for values[0].Type == "string" && len(rest) > 0 {
		at := strings.IndexByte(format, '%')
		if at < 0 || at == len(format)-1 {
			break
		}
		text.WriteString(format[:at])
		switch format[at+1] {
		case 's', 'd', 'i', 'f', 'o', 'O':
			text.WriteString(rest[0].String())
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
		text.WriteString(" " + value.String())
	}
	return text.String()
}

type place struct {
	URL  string `json:"url"`
	Line int    `json:"lineNumber"`
}

type stack struct {
	Frames []place `json:"callFrames"`
}

func (d *diary) consoleCalled(s cdp.Session, e struct {
	Type  string   `json:"type"`
	Args  []logged `json:"args"`
	Stack stack    `json:"stackTrace"`
}) {
	m := Message{Level: "info", Source: "console", Text: consoleText(e.Args)}
	switch e.Type {
	case "error", "warning", "debug":
		m.Level = e.Type
	case "assert":
		m.Level, m.Text = "error", "Assertion failed: "+m.Text
	case "endGroup", "clear", "profile", "profileEnd":
		return
	}
	d.log(s, m, append(e.Stack.Frames, place{})[0])
}

func (d *diary) exceptionThrown(s cdp.Session, e struct {
	Details struct {
		URL       string  `json:"url"`
		Line      int     `json:"lineNumber"`
		Text      string  `json:"text"`
		Exception *logged `json:"exception"`
		Stack     stack   `json:"stackTrace"`
	} `json:"exceptionDetails"`
}) {
	thrown := e.Details
	if thrown.Exception != nil {
		// Chrome may have put the error's first line there already.
		lead := "Uncaught "
		if strings.HasPrefix(thrown.Text, "Uncaught (in promise)") {
			lead += "(in promise) "
		}
		thrown.Text = lead + thrown.Exception.String()
	}
	d.log(s, Message{Level: "error", Source: "exception", Text: thrown.Text}, append(thrown.Stack.Frames, place{thrown.URL, thrown.Line})[0])
}

func (d *diary) browserLogged(s cdp.Session, e struct {
	Entry struct {
		URL    string `json:"url"`
		Line   int    `json:"lineNumber"`
		Source string `json:"source"`
		Level  string `json:"level"`
		Text   string `json:"text"`
	} `json:"entry"`
}) {
	m := Message{Level: strings.Replace(e.Entry.Level, "verbose", "debug", 1), Source: "browser", Text: e.Entry.Text}
	switch {
	case e.Entry.Source == "worker":
		m.Source = "console"
	case e.Entry.Source == "network" && (strings.HasPrefix(m.Text, "Failed to load resource") || strings.Contains(m.Text, launch.Nowhere)), m.Level == "debug":
		// The request's own entry says the one, and the other is advice on style.
		return
	}
	d.log(s, m, place{e.Entry.URL, e.Entry.Line})
}

func (d *diary) log(s cdp.Session, m Message, at place) {
	if d.logged++; d.logged%100 == 0 {
		// The page could not free what it has logged while we hold handles to it.
		cdp.Post(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
	m.Text, m.At, m.Count, m.order = clip(m.Text, maxKeptText), time.Now(), 1, d.logged
	if at.URL != "" {
		m.URL, m.Line = clip(at.URL, maxKeptText), at.Line+1
	}
	list := &d.chatter
	if m.Level == "error" || m.Level == "warning" {
		list = &d.problems
	}
	if n := len(*list); n > 0 {
		if last := (*list)[n-1]; !last.Seen && !last.Earlier && last.order == d.logged-1 && last.Text == m.Text && last.Level == m.Level && last.URL == m.URL && last.Line == m.Line {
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
