package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

func (c call) onPage(on *page) any {
	switch c.name {
	case "goto":
		s := c.step(on, "navigate")
		s.URL = argument[string](c, 0)
		c.load(s)
	case "goBack", "goForward", "reload":
		c.act(c.step(on, strings.ToLower(strings.TrimPrefix(c.name, "go"))))
	case "waitForTimeout":
		s := c.step(on, "wait")
		if s.MS = min(int(argument[float64](c, 0)), maxTimeoutMS); s.MS > 0 {
			c.add(s)
		}
	case "waitForURL":
		c.awaitURL(on, true)
	case "on", "once":
		c.handle()
	case "waitForEvent":
		// The page is numbered before any popup of its own.
		c.step(on, "wait")
		return c.onContext()
	case "context":
		return global("context")
	case "waitForSelector", "click", "dblclick", "hover", "fill", "type", "press", "check", "uncheck", "selectOption", "setInputFiles":
		// The older form, with a selector for its first argument.
		target := locator{page: on}.then(c.selector(argument[string](c, 0))...)
		return call{c.script, strings.TrimSuffix(c.name, "Selector"), c.arguments[min(1, len(c.arguments)):]}.onLocator(target)
	default:
		if narrowed, ok := c.narrow(locator{page: on}); ok {
			return narrowed
		}
		return c.onContext()
	}
	return nil
}

// handle reads the handler of a dialog, whose answer goes after the next action.
func (c call) handle() {
	event, handler := argument[string](c, 0), argument[*js.BlockStmt](c, 1)
	if event != "dialog" {
		c.note("the listener for %.40q is left out", event)
		return
	} else if c.failure != "" {
		return
	}
	if c.name == "on" {
		c.note("the handler answers one dialog, that of the next action; add a dialog step for any other")
	}
	// A function's parameters are the first names of its scope.
	if len(handler.Declared) > 0 {
		c.names[string(handler.Declared[0].Data)] = dialog{}
	}
	if c.answer = nil; c.failure == "" {
		c.run(handler.List)
	}
	if c.dialog = c.answer; c.dialog == nil {
		c.fail("the handler neither accepts nor dismisses the dialog")
	}
}

// onDevice is a call to a page's keyboard or mouse.
func (c call) onDevice(on *page) any {
	var s step
	switch c.name {
	case "keyboard.press":
		s = c.step(on, "press")
		s.Key = argument[string](c, 0)
	case "keyboard.type", "keyboard.insertText":
		s = c.step(on, "type")
		if s.Text, s.Insert = argument[string](c, 0), true; len(c.steps) > 0 {
			s.field = c.steps[len(c.steps)-1].field
		}
	case "mouse.click", "mouse.dblclick":
		s = c.click(on)
		s.X, s.Y = new(argument[float64](c, 0)), new(argument[float64](c, 1))
	case "mouse.wheel":
		s = c.step(on, "scroll")
		s.DX, s.DY = argument[float64](c, 0), argument[float64](c, 1)
	default:
		return c.refuse()
	}
	return c.act(s)
}

func (c call) click(on *page) step {
	known := []string{"button", "modifiers", "clickCount", "position"}
	s, given := c.step(on, "click", known...), c.options(known...)
	s.Button, _ = given["button"].(string)
	if count, _ := given["clickCount"].(float64); count > 1 {
		s.Count = min(int(count), 3)
	} else if strings.HasSuffix(c.name, "dblclick") {
		s.Count = 2
	}
	if given["modifiers"] != nil {
		s.Modifiers = call{c.script, c.name, []any{given["modifiers"]}}.texts()
	}
	return s
}

func (c call) onLocator(l locator) any {
	var s step
	switch c.name {
	case "click", "dblclick", "tap":
		s = c.click(l.page)
	case "hover":
		s = c.step(l.page, "hover", "position")
	case "fill", "pressSequentially", "type":
		s = c.step(l.page, "type")
		s.Text, s.Insert = argument[string](c, 0), c.name != "fill"
	case "clear":
		s = c.step(l.page, "type")
	case "press":
		s = c.step(l.page, "press")
		s.Key = argument[string](c, 0)
	case "check", "uncheck", "setChecked":
		if s = c.step(l.page, "check"); c.name == "uncheck" || c.name == "setChecked" && !argument[bool](c, 0) {
			s.Checked = new(false)
		}
	case "selectOption":
		s = c.step(l.page, "select", "label", "value")
		s.Values = c.texts()
	case "setInputFiles":
		s = c.step(l.page, "upload")
		s.Files = c.texts()
	case "scrollIntoViewIfNeeded":
		s = c.step(l.page, "scroll")
	case "dragTo":
		if s = c.step(l.page, "drag"); len(argument[locator](c, 0).chain) != 1 || argument[locator](c, 0).name == "" {
			c.fail("a flow drags only onto what has a name; give dragTo() one getByText(), getByLabel() or getByRole()")
		}
		s.To = argument[locator](c, 0).name
	case "waitFor":
		s = c.step(l.page, "wait", "state")
		state := c.options("state")["state"]
		s.Gone = state == "hidden" || state == "detached"
	case "screenshot", "highlight":
		c.note("%s() is left out", c.name)
		return nil
	default:
		if narrowed, ok := c.narrow(l); ok {
			return narrowed
		}
		return c.refuse()
	}
	if len(c.arguments) > 0 {
		given, _ := c.arguments[len(c.arguments)-1].(object)
		if at, ok := given["position"].(object); ok {
			point := call{c.script, c.name, []any{at["x"], at["y"]}}
			s.X, s.Y = new(argument[float64](point, 0)), new(argument[float64](point, 1))
		}
	}
	// Codegen gives the body as the target of a key that no control had the focus for.
	if s.field = l.field(); s.Key == "" || !slices.Equal(l.chain, chain{"body"}) {
		s.CSS = l.String()
	}
	return c.act(s)
}

// texts is a first argument that is one text or a list of them. An option may be an object with its label or value.
func (c call) texts() (texts []string) {
	items, isList := argument[any](c, 0).([]any)
	if !isList {
		items = c.arguments[:min(1, len(c.arguments))]
	}
	for _, item := range items {
		if option, ok := item.(object); ok {
			if item = option["label"]; item == nil {
				item = option["value"]
			}
		}
		texts = append(texts, argument[string](call{c.script, c.name, []any{item}}, 0))
	}
	if texts == nil {
		c.fail("a flow cannot take %s() with an empty list", c.name)
	}
	return texts
}

// awaitURL waits for a part of the address: all of a text but its outer stars, or a pattern that is only text.
func (c call) awaitURL(on *page, wanted bool) {
	s := c.step(on, "wait")
	if expression, ok := argument[any](c, 0).(pattern); !ok {
		s.URL = strings.Trim(argument[string](c, 0), "*")
	} else if plain := regexp.MustCompile(`^/\^?(?:\.\*)?((?:[^\\^$*+?()[\]{}|]|\\\W)+?)(?:\.\*|\$)?/$`).FindStringSubmatch(string(expression)); plain != nil {
		s.URL = regexp.MustCompile(`\\(.)`).ReplaceAllString(plain[1], "$1")
	}
	if s.Gone = !wanted; s.URL == "" || strings.Contains(s.URL, "*") {
		c.fail("a flow waits for a plain part of the address; give %s() one with no pattern inside it", c.name)
	}
	c.note("an address that is waited for may be any that holds the text given")
	c.add(s)
}
