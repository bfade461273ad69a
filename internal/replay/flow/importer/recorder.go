package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// recorded is a step of Chrome's Recorder, as the schema of @puppeteer/replay has it.
type recorded struct {
	Type, Target   string
	Frame          []int
	Selectors      []selector
	URL, Key       string
	Value          *string
	Button         string
	OffsetX, X     float64
	OffsetY, Y     float64
	Duration       float64
	Timeout        int
	AssertedEvents []struct{}
	Operator       string
	Count          *int
	Visible        *bool
	Attributes     map[string]string
	Properties     map[string]any
}

// selector is one way to an element: a string, or several that lead through shadow roots and ancestors.
type selector []string

func (s *selector) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// recording is what one step of the Recorder leaves for the next.
type recording struct {
	*draft
	timeout int
	// held are the modifier keys that are down.
	held []string
	// scrolled is the position of each pane, by its selector.
	scrolled map[string][2]float64
	// popups means that some step is for another page than the first, and frames that some step is for a frame.
	popups, frames bool
}

func (d *draft) readRecording() {
	text := store.PlainJSON(d.text)
	var file struct {
		Title   string
		Timeout int
		Steps   []json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			d.offset = min(max(0, int(syntax.Offset)-1), len(d.text))
			d.fail("not valid JSON")
			return
		}
	}
	root, _ := hujson.Parse([]byte(text))
	list := root.Find("/steps")
	if list == nil || list.Value.Kind() != '[' {
		d.fail(`a file of Chrome's Recorder has a list of "steps"; export it there as JSON`)
		return
	}
	steps := make([]recorded, len(file.Steps))
	elements := list.Value.(*hujson.Array).Elements
	r := &recording{draft: d, timeout: file.Timeout, scrolled: map[string][2]float64{}}
	for i := range min(len(steps), len(elements)) {
		d.offset = elements[i].StartOffset
		if err := json.Unmarshal(file.Steps[i], &steps[i]); err != nil {
			field := "form"
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
				field = strings.ToLower(wrong.Field[:1]) + wrong.Field[1:]
			}
			d.fail("this step's %s has the wrong type", field)
		}
		r.popups, r.frames = r.popups || !steps[i].inMain(), r.frames || len(steps[i].Frame) > 0
	}
	for i := 0; i < min(len(steps), len(elements)) && d.failure == ""; i++ {
		d.offset = elements[i].StartOffset
		r.take(steps[i])
	}
	d.description = file.Title
}

func (s recorded) inMain() bool { return s.Target == "" || s.Target == "main" }

func (r *recording) take(from recorded) {
	s := step{Step: browser.Step{TimeoutMS: max(0, cmp.Or(from.Timeout, r.timeout))}, tab: 1, field: r.plain(strings.Join(slices.Concat(from.Selectors...), "\n"))}
	if s.check.Changed = len(from.AssertedEvents) > 0; s.check.Changed {
		defer clear(r.scrolled)
	}
	if !from.inMain() && from.Type != "close" {
		s.tab = 0
		r.note("the Recorder does not tell a popup from another site's frame. Steps for either run in the current tab, with its frames; give tab: 2 to one that goes back to a popup")
	}
	switch from.Type {
	case "setViewport":
		r.note("the viewport is left out; the run takes --viewport")
	case "emulateNetworkConditions":
		r.note("the network's speed is left out")
	case "close":
	case "navigate":
		s.Kind, s.URL, s.TimeoutMS, s.check.Changed = "navigate", r.plain(from.URL), max(0, from.Timeout), false
		if !strings.Contains(s.URL, ":") {
			r.fail("a navigate step needs a whole url")
		}
		r.load(s)
	case "click", "doubleClick", "hover":
		r.point(s, from)
	case "change":
		r.change(s, from)
	case "keyDown", "keyUp":
		r.key(s, from)
	case "scroll":
		r.scroll(s, from)
	case "waitForElement":
		r.await(s, from)
	case "waitForExpression":
		r.fail("a flow runs no JavaScript, so it cannot take waitForExpression; use waitForElement")
	default:
		r.fail("a flow has nothing for a step of the type %.40q; take it out", from.Type)
	}
	if r.popups && from.mayChangeTab() {
		r.tab = 0
	}
}

// mayChangeTab tells that a step may have opened a popup, which is then the current tab.
func (s recorded) mayChangeTab() bool {
	return s.Type == "click" || s.Type == "doubleClick" || s.Type == "keyDown" || !s.inMain()
}

var ariaSelector = regexp.MustCompile(`(?s)^aria/(.*?)(?:\[role="([\w-]+)"\])?$`)

// aim gives a step its target: by name, which outlasts new markup, if the Recorder found that enough.
// It judged that within one frame, and a name is looked for in all.
func (r *recording) aim(s *step, from recorded) {
	for _, way := range from.Selectors {
		if aria := ariaSelector.FindStringSubmatch(strings.Join(way, "")); len(way) == 1 && aria != nil && !r.frames && aria[2] == "" && fold.Letters(aria[1]) != "" {
			s.Name = strings.TrimFunc(aria[1], func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Co, r) })
			return
		}
	}
	if c := r.chainOf(from); from.inMain() {
		s.CSS = c.String()
	} else {
		s.CSS = strings.Join(c, joint)
	}
}

// chainOf takes the step's CSS if it has any, and else its first selector.
func (r *recording) chainOf(from recorded) (c chain) {
	ways := slices.DeleteFunc(slices.Clone(from.Selectors), func(way selector) bool { return len(way) == 0 || slices.Contains(way, "") })
	if len(ways) == 0 {
		r.fail("the step has no selectors")
		return nil
	}
	for _, index := range from.Frame {
		c = c.then("iframe,frame", "nth="+strconv.Itoa(index), "frame")
	}
	special := regexp.MustCompile(`^(aria|text|xpath)/`)
	for _, part := range ways[max(0, slices.IndexFunc(ways, func(way selector) bool { return !slices.ContainsFunc(way, special.MatchString) }))] {
		switch engine, rest, _ := strings.Cut(part, "/"); engine {
		case "aria":
			aria := ariaSelector.FindStringSubmatch(part)
			if part = "role=" + cmp.Or(strings.Replace(aria[2], "image", "img", 1), "*"); aria[1] != "" {
				part += "[name=" + exactly(aria[1]) + "]"
			}
		case "text":
			part = "text=" + quoted(rest)
		case "xpath":
			part = "xpath=" + rest
		case "pierce":
			part = rest
		}
		c = c.then(part)
	}
	return c
}

// holdMS is how long a button must have been down for that to be meant.
const holdMS = 500

func (r *recording) point(s step, from recorded) {
	r.aim(&s, from)
	if s.Kind = "hover"; from.Type != "hover" {
		s.Kind, s.Modifiers = "click", slices.Clone(r.held)
		var known bool
		if s.Button, known = map[string]string{"": "", "primary": "", "secondary": "right", "auxiliary": "middle"}[from.Button]; !known {
			r.fail("a flow clicks only with the left, right or middle button")
		}
		if from.Type == "doubleClick" {
			s.Count = 2
		} else if from.Duration >= holdMS {
			s.MS = min(int(from.Duration), 10*holdMS)
		}
		// In what has no words, such as a canvas or the page's margin, the place matters.
		if !strings.Contains(s.field, "aria/") && !strings.Contains(s.field, "text/") && (from.OffsetX > 0 || from.OffsetY > 0) {
			s.X, s.Y = new(math.Round(from.OffsetX)), new(math.Round(from.OffsetY))
		}
	}
	r.add(s)
}

// change is a type step for a native list too, as the Recorder does not tell the two apart.
func (r *recording) change(s step, from recorded) {
	if r.aim(&s, from); from.Value == nil {
		r.fail("a change step needs a value")
	} else if file, chosen := strings.CutPrefix(r.plain(*from.Value), `C:\fakepath\`); chosen {
		s.Kind, s.Files = "upload", []string{file}
	} else {
		s.Kind, s.Text = "type", *from.Value
	}
	r.add(s)
}

func (r *recording) key(s step, from recorded) {
	modifier := strings.TrimSuffix(strings.TrimSuffix(from.Key, "Left"), "Right")
	switch down := from.Type == "keyDown"; {
	case slices.Contains([]string{"Shift", "Control", "Alt", "Meta"}, modifier):
		// What was recorded on a Mac is replayed on any system.
		modifier = strings.Replace(modifier, "Meta", "ControlOrMeta", 1)
		if r.held = slices.DeleteFunc(r.held, func(key string) bool { return key == modifier }); down {
			r.held = append(r.held, modifier)
		}
	// The last four only compose a character, which the next change has.
	case down && !slices.Contains([]string{"Dead", "Process", "Unidentified", "AltGraph"}, from.Key):
		s.Kind, s.Key = "press", strings.Join(append(slices.Clone(r.held), strings.NewReplacer(" ", "Space", "\n", "Enter", "\r", "Enter").Replace(from.Key)), "+")
		r.add(s)
	}
}

func (r *recording) scroll(s step, from recorded) {
	if len(from.Selectors) > 0 {
		s.CSS = r.chainOf(from).String()
	}
	was := r.scrolled[s.CSS]
	if s.Kind, s.DX, s.DY = "scroll", from.X-was[0], from.Y-was[1]; s.DX != 0 || s.DY != 0 {
		r.scrolled[s.CSS] = [2]float64{from.X, from.Y}
		r.add(s)
	}
}

func (r *recording) await(s step, from recorded) {
	c, count := r.chainOf(from), 1
	for _, name := range slices.Sorted(maps.Keys(from.Attributes)) {
		c = c.then("is=[" + r.plain(name) + "=" + quoted(r.plain(from.Attributes[name])) + "]")
	}
	for _, name := range slices.Sorted(maps.Keys(from.Properties)) {
		text, isText := from.Properties[name].(string)
		switch set, isFlag := from.Properties[name].(bool); {
		case isFlag && (name == "checked" || name == "disabled" || name == "selected"):
			c = c.then(inState(name, set))
		case isText && (name == "innerText" || name == "textContent"):
			c = c.then("has-text=" + exactly(r.plain(text)))
		case isText && name == "value" && secretField(s.field):
			r.note(secretUnchecked)
		case isText && name == "value":
			c = c.then("value=" + quoted(r.plain(text)))
		default:
			r.fail("a flow cannot wait for the property %.40q; it knows value, innerText, textContent, checked, selected and disabled", name)
		}
	}
	if from.Count != nil {
		count = *from.Count
	}
	bounds, known := map[string][2]int{">=": {count, -1}, "==": {count, count}, "<=": {0, count}}[cmp.Or(from.Operator, ">=")]
	switch hidden := from.Visible != nil && !*from.Visible; {
	case !known || count < 0:
		r.fail("the operator must be >=, == or <=, with a count from 0")
	case hidden && bounds[1] != -1:
		r.fail("a flow cannot wait for a count to be untrue; give the count that is wanted, without visible")
	case hidden:
		bounds = [2]int{0, count - 1}
	}
	r.awaitCount(s, c, bounds[0], bounds[1])
}
