package snapshot

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// MinBudget is the fewest characters in which Render can always make progress.
const MinBudget = 40

// MaxBudget is the most characters that a caller of package browser may ask for in one reply.
const MaxBudget = 60_000

// Position is a place in a list of lines. The zero value is the start.
type Position struct{ line, span, offset int }

// Rendering is as much of some lines as fits a budget.
type Rendering struct {
	Text string
	// Lines are those of Text, one for one. They are copies, whose controls are whole and have their Ref.
	Lines []Line
	// Controls are those that Text shows, in order.
	Controls []*Control
	// More tells that the lines go on, at Next.
	More bool
	Next Position
}

// Render writes lines from a position on, in at most budget characters. It
// breaks between lines where it can. ref names each control, and may be asked
// about some that then do not fit.
func Render(lines []Line, from Position, budget int, ref func(*Control) string) Rendering {
	var out Rendering
	var text strings.Builder
	room := budget
	for at := from; at.line < len(lines); at = (Position{line: at.line + 1}) {
		if text.Len() > 0 {
			room--
		}
		part := renderLine(lines[at.line], at, room, text.Len() == 0, ref)
		// A line that could fill a reply of its own is worth starting in this one.
		if part.More && text.Len() > 0 && room < budget/2 {
			part = Rendering{More: true, Next: at}
		}
		if part.Text != "" && text.Len() > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(part.Text)
		room -= utf8.RuneCountInString(part.Text)
		out.Lines, out.Controls = append(out.Lines, part.Lines...), append(out.Controls, part.Controls...)
		if part.More {
			out.More, out.Next = true, part.Next
			break
		}
	}
	out.Text = text.String()
	return out
}

// renderLine writes one line from at. With force it shows something even if it must abridge a control.
func renderLine(line Line, at Position, room int, force bool, ref func(*Control) string) Rendering {
	var out Rendering
	var text strings.Builder
	if at.span > 0 || at.offset > 0 {
		line.Prefix = ""
	} else if force && len(line.Prefix) > room/2 {
		// A deep indent must leave room for the line itself.
		line.Prefix = strings.TrimLeft(line.Prefix, " ")
	}
	prefix, spans := line.Prefix, joined(line.Spans)
	if line.Note {
		prefix = "~ "
	}
	room -= len(prefix)
	for line.Spans = nil; at.span < len(spans); at.span, at.offset = at.span+1, 0 {
		span := spans[at.span]
		var piece string
		if span.Control != nil {
			id := ref(span.Control)
			if piece = renderControl(span.Control, id); utf8.RuneCountInString(piece) > room {
				if !force || text.Len() > 0 {
					out.More = true
					break
				}
				piece = abridge(span.Control, id, room)
			}
			out.Controls = append(out.Controls, span.Control)
			span.Control = span.Control.withRef(id)
		} else {
			var used int
			piece, used = fitText(span.Text[at.offset:], room, text.Len() == 0)
			out.More = at.offset+used < len(span.Text)
			span.Text, at.offset = span.Text[at.offset:at.offset+used], at.offset+used
		}
		line.Spans = append(line.Spans, span)
		text.WriteString(piece)
		room -= utf8.RuneCountInString(piece)
		if out.More {
			break
		}
	}
	if out.Next = at; text.Len() > 0 {
		out.Text, out.Lines = prefix+text.String(), []Line{line}
	}
	return out
}

// joined makes one span of neighbouring texts, so that no escape can be dodged by splitting a word.
func joined(spans []Span) []Span {
	out := make([]Span, 0, len(spans))
	for start, end := 0, 0; start < len(spans); start = end {
		span := spans[start]
		if end++; span.Control == nil && end < len(spans) && spans[end].Control == nil {
			var text strings.Builder
			for end = start; end < len(spans) && spans[end].Control == nil; end++ {
				text.WriteString(spans[end].Text)
			}
			span.Text = text.String()
		}
		out = append(out, span)
	}
	return out
}

// fitText escapes as much of text as fits room, and returns how many bytes it took.
func fitText(text string, room int, startsLine bool) (string, int) {
	escape := Escape
	if startsLine {
		escape = EscapeLines
	}
	for take := room; take > 0; {
		end := offsetOf(text, take)
		if end < len(text) {
			if space := strings.LastIndexByte(text[:end], ' '); space > 0 && end-space < 80 {
				end = space + 1
			}
		}
		piece := escape(strings.ReplaceAll(text[:end], "\n", " "))
		over := utf8.RuneCountInString(piece) - room
		if over <= 0 {
			return piece, end
		}
		take = utf8.RuneCountInString(text[:end]) - (over+1)/2
	}
	return "", 0
}

// A name is quoted when part of it could be read as a role, a value or a state.
var needsQuotes = regexp.MustCompile(`^"|\n| = | options: |` +
	`^(button|checkbox|radio|switch|tab|menuitem\w*|option|treeitem|textbox|searchbox|combobox|listbox|slider|spinbutton|date|time|datetime|month|week|color|file|clickable|draggable|scrollable|dialog|region|drawing|canvas|mark|player)( |$)|` +
	` (checked|pressed|mixed|selected|current|expanded|collapsed|disabled|readonly|required|invalid|onhover)$`)

// renderControl leaves out the role of a link, the commonest control. The id may be empty.
func renderControl(c *Control, id string) string {
	var b strings.Builder
	b.WriteString(id)
	if c.Role != "link" {
		b.WriteString(" " + c.Role)
	}
	if needsQuotes.MatchString(c.Name) || !balanced(c.Name) {
		b.WriteString(" " + Quote(c.Name))
	} else if c.Name != "" {
		b.WriteString(" " + Escape(c.Name))
	}
	if c.Value != "" {
		b.WriteString(" = " + Quote(c.Value))
	}
	for _, state := range c.States {
		b.WriteString(" " + state)
	}
	if len(c.Options) > 0 {
		b.WriteString(" options: " + Quote(strings.Join(c.Options, "|")))
		if c.MoreOptions > 0 {
			fmt.Fprintf(&b, " +%d", c.MoreOptions)
		}
	}
	return "[" + strings.TrimPrefix(b.String(), " ") + "]"
}

func balanced(name string) bool {
	depth := 0
	for _, r := range name {
		switch r {
		case '[':
			depth++
		case ']':
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// abridge renders a control that is larger than a whole reply.
func abridge(c *Control, id string, room int) string {
	short := *c
	short.Options, short.MoreOptions = nil, 0
	for limit := room; limit > 1; limit -= limit/8 + 1 {
		short.Name, short.Value = Shorten(c.Name, limit), Shorten(c.Value, limit)
		if text := renderControl(&short, id); utf8.RuneCountInString(text) <= room {
			return text
		}
	}
	return Shorten("["+id+" …]", room)
}
