package goal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// The options of the action question, and the one that pads every list.
const (
	click  = "click"
	typing = "type"
	choose = "select"
	scroll = "scroll"
	back   = "back"
	wait   = "wait"
	stop   = "stop"
	none   = "none"
)

// move is one thing that could be done on a page.
type move struct {
	action string
	step   browser.Step
	// key is its option. target is the control's role, name and row, and detail what it holds now.
	key, target, detail string
	// id is the same for the same move at another visit of the page.
	id string
	// control is nil for a move that has none, and value for one that enters none.
	control *control
	value   *value
	// option is the label that a select chooses.
	option string
	// undo puts back what the move changes within the page, if that is known.
	undo *browser.Step
	// named are the inputs and secrets that a field is named like.
	named []*value
	// repeats means that it has been made on this page before.
	repeats bool
	// prior is set by rank.
	prior float64
}

func (m *move) description() string { return m.target + m.detail }

// typed names the value that the move types, if any.
func (m *move) typed() string {
	if m.action != typing || m.value == nil {
		return ""
	}
	return m.value.label()
}

// place is the same for a move whatever value it types.
func (m *move) place() string { return m.action + " " + m.target }

// candidates are the values for a field: the one that has its very name, or else all, with those that it is named like first.
func (m *move) candidates(all []*value) []*value {
	if len(m.named) == 1 && slices.Equal(wordsOf(m.named[0].name), wordsOf(m.control.Name)) {
		return m.named
	}
	return slices.Concat(m.named, slices.DeleteFunc(slices.Clone(all), func(v *value) bool { return slices.Contains(m.named, v) }))
}

// family is shared by all the moves that might send the same thing to the site again.
func (m *move) family() string {
	if m.control == nil {
		return m.id
	}
	return fmt.Sprint(m.action, " ", m.control.Role, " ", m.control.Name)
}

// entering is a type move with its value.
func (m move) entering(v *value, submit bool) *move {
	m.value, m.step.Text = v, v.text
	if v.source == fromSecret {
		m.step.Secret = v.name
	}
	m.step.Submit = submit && kind.Of(m.step.Kind).Takes("submit")
	m.id += fmt.Sprint(" ", v.key, " ", m.step.Submit)
	return &m
}

// offer is the moves that are possible now, by action, best first.
type offer map[string][]*move

// offerOn lists a page's moves, but for those that are banned.
func offerOn(p *page, values []*value, terms []string, banned, repeats func(*move) bool) offer {
	all := dialogMoves(p.dialog)
	if p.dialog == nil {
		all = pageMoves(p, values)
	}
	o := offer{}
	for _, m := range all {
		if m.repeats = repeats(m); !banned(m) && (m.action != typing || len(values) > 0) {
			o[m.action] = append(o[m.action], m)
		}
	}
	for action, moves := range o {
		o[action] = rank(moves, terms, firstOfAList)
	}
	return o
}

func dialogMoves(d *dialog) (moves []*move) {
	if d == nil {
		return nil
	}
	add := func(action, key, target string, step browser.Step) {
		target += " in the " + d.kind + " dialog"
		moves = append(moves, &move{action: action, key: key, target: target, id: target + d.message, step: step})
	}
	add(click, "accept", `button "OK" (accept)`, browser.Step{Kind: "dialog"})
	add(click, "dismiss", `button "Cancel" (dismiss)`, browser.Step{Kind: "dialog", Accept: new(false)})
	if d.kind == "prompt" {
		add(typing, "prompt", "textbox "+d.message, browser.Step{Kind: "dialog"})
	}
	return moves
}

func pageMoves(p *page, values []*value) (moves []*move) {
	if p.below {
		moves = append(moves, &move{action: scroll, id: scroll, step: browser.Step{Kind: "scroll"}})
	}
	alike := map[string]int{}
	for _, c := range p.controls {
		target := c.Role + " " + quote(c.Name, 100)
		if c.row != "" {
			target += " in " + snapshot.Quote(c.row)
		}
		alike[target]++
		for _, m := range controlMoves(c, values) {
			m.control, m.step.Ref, m.key, m.target = c, c.Ref, c.Ref+m.key, target+m.target
			m.id = fmt.Sprint(m.action, " ", m.target, " ", alike[target])
			if m.undo != nil {
				m.undo.Ref = c.Ref
			}
			moves = append(moves, m)
		}
	}
	return append(moves, &move{action: wait, id: wait})
}

// provesHuman names the control of a CAPTCHA, which a weak judge may not know for one.
var provesHuman = lazy.Regexp(`(?i)not a robot|(am|are) (a )?human`)

// detail words what a control holds, and its states.
func (c *control) detail() (detail string) {
	if c.Value != "" {
		detail = ", showing " + quote(c.Value, 60)
	} else if c.takesText() {
		detail = ", empty"
	}
	if len(c.States) > 0 {
		detail += ", " + strings.Join(c.States, ", ")
	}
	return detail
}

func controlMoves(c *control, values []*value) (moves []*move) {
	detail := c.detail()
	plainClick := &move{action: click, detail: detail, step: browser.Step{Kind: "click"}}
	switch checked := c.has("checked"); {
	case c.has("disabled") || c.is("dialog", "region", "drawing", "canvas", "file", "draggable") || (c.is("radio") && checked):
		return nil
	case c.is("checkbox", "button") && provesHuman().MatchString(c.Name):
		return nil
	case c.is("scrollable"):
		return []*move{{action: scroll, step: browser.Step{Kind: "scroll", DY: 400}}}
	case c.is("radio"):
		return []*move{{action: click, detail: detail, step: browser.Step{Kind: "check"}}}
	case c.is("checkbox", "switch"):
		return []*move{{action: click, detail: detail, step: browser.Step{Kind: "check", Checked: new(!checked)}, undo: &browser.Step{Kind: "check", Checked: &checked}}}
	case c.isNativeList():
		return listMoves(c, values)
	case c.is("listbox"):
		return nil // its options are controls
	case !c.takesText() || c.has("readonly"):
		return []*move{plainClick}
	}
	field := &move{action: typing, detail: detail, step: browser.Step{Kind: "type"}}
	for _, v := range values {
		if v.source != fromGoal && c.namedLike(v.name) {
			field.named = append(field.named, v)
		}
	}
	if !c.is("combobox") {
		// A long value is shown cut short, and so cannot be put back.
		if !strings.ContainsAny(c.Value, "•…") {
			field.undo = &browser.Step{Kind: "type", Text: c.Value}
		}
		return []*move{field}
	}
	// A custom dropdown shows its options only once it is open.
	for i, v := range values {
		if v.concealed || v.text == "" || fold.Search(v.text) == fold.Search(c.Value) {
			continue
		}
		m := &move{action: choose, key: fmt.Sprintf("_%d", i+1), target: ": choose " + v.label(), value: v, step: browser.Step{Kind: "select", Values: []string{v.text}}}
		if v.shown && v.source == fromInput {
			m.detail = ", which is " + quote(v.text, 100)
		}
		moves = append(moves, m)
	}
	return append(moves, field, plainClick)
}

// listMoves has one move for each option of a native list that is not chosen yet.
func listMoves(c *control, values []*value) (moves []*move) {
	chosen := slices.DeleteFunc(slices.Clone(c.Options), func(option string) bool {
		return option != c.Value && (!c.is("listbox") || !strings.Contains(", "+c.Value+", ", ", "+option+", "))
	})
	for i, option := range c.Options {
		if slices.Contains(chosen, option) {
			continue
		}
		m := &move{action: choose, key: fmt.Sprintf("_%d", i+1), target: ": choose " + quote(option, 100), option: option,
			step: browser.Step{Kind: "select", Values: []string{option}}}
		if len(chosen) > 0 {
			m.undo = &browser.Step{Kind: "select", Values: chosen}
		}
		if at := slices.IndexFunc(values, func(v *value) bool { return !v.concealed && fold.Search(v.text) == fold.Search(option) }); at >= 0 {
			if m.value = values[at]; m.value.source == fromInput {
				m.detail = ", which is " + m.value.label()
			}
		}
		moves = append(moves, m)
		if c.is("listbox") && len(chosen) > 0 {
			more := *m
			more.key, more.target, more.step.Values = m.key+"_too", m.target+" as well", append(slices.Clone(chosen), option)
			moves = append(moves, &more)
		}
	}
	return moves
}
