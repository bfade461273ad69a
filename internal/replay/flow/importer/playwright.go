package importer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
)

// playwright is what the calls so far have set up.
type playwright struct {
	tabs, contexts int
	tested         bool
	// popup means that the next action opens one, which is then the current tab.
	popup bool
	// dialog is the answer to the one that the next action raises.
	dialog *browser.Step
	// answer is what a dialog's handler has said so far.
	answer *browser.Step
}

// page is a tab of the script. Its number is 0 until it has been opened.
type page struct{ tab int }

// The events that a script waits for, and the dialog that its handler is given.
type (
	download    struct{}
	fileChooser struct{}
	dialog      struct{}
)

// named is the value of a name. In a test, codegen uses a second page without declaring it.
func (s *script) named(name string) any {
	if _, known := s.names[name]; !known && regexp.MustCompile(`^page\d*$`).MatchString(name) {
		s.names[name] = &page{}
	} else if !known {
		return global(name)
	}
	return s.names[name]
}

// call is one call of the script.
type call struct {
	*script
	name      string
	arguments []any
}

func (s *script) call(callee any, arguments []any) any {
	if s.failure != "" {
		return nil
	}
	switch callee := callee.(type) {
	case *js.BlockStmt:
		s.run(callee.List)
	case global:
		return call{s, string(callee), arguments}.onGlobal()
	case method:
		return call{s, callee.name, arguments}.on(callee.of)
	default:
		s.fail("a flow cannot take this call")
	}
	return nil
}

func (c call) refuse() any {
	c.fail("a flow has nothing for %.60s(); take it out, or record that part in another way", c.name)
	return nil
}

// argument is the one at an index, which must be of a type.
func argument[T any](c call, index int) (value T) {
	ok := false
	if index < len(c.arguments) {
		value, ok = c.arguments[index].(T)
	}
	if !ok {
		c.fail("%s() lacks a plain value as its argument %d; write it out, or use process.env.NAME, which becomes a var", c.name, index+1)
	}
	return value
}

// options is the object that may end the arguments. One that is not known could change what is meant, and is refused.
func (c call) options(known ...string) (given object) {
	if len(c.arguments) > 0 {
		given, _ = c.arguments[len(c.arguments)-1].(object)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, key) && !slices.Contains([]string{"timeout", "delay", "force", "noWaitAfter", "waitUntil", "useInnerText"}, key) {
			c.fail("a flow has nothing for the option %.40s of %s()", key, c.name)
		}
	}
	return given
}

// step begins one for a page, with the call's time limit.
func (c call) step(on *page, name string, options ...string) step {
	if on.tab == 0 && c.tabs > 0 && !kind.Of(name).Loads {
		c.fail("this page has not been opened; go to an address in it first")
	} else if on.tab == 0 {
		if c.tabs++; c.tabs > 1 {
			name = "new_tab"
		}
		on.tab = c.tabs
	}
	timeout, _ := c.options(options...)["timeout"].(float64)
	return step{Step: browser.Step{Kind: name, TimeoutMS: max(0, int(timeout))}, tab: on.tab}
}

// act adds a step, and then the answer to the dialog that it was expected to raise.
func (c call) act(s step) any {
	if c.add(s); kind.Of(s.Kind).Waits {
		return nil
	}
	if c.dialog != nil {
		c.add(step{Step: *c.dialog})
	}
	if c.popup {
		c.tab = 0
	}
	c.dialog, c.popup = nil, false
	return nil
}

func (c call) onGlobal() any {
	switch owner, name, _ := strings.Cut(c.name, "."); {
	case c.name == "expect" || c.name == "expect.soft":
		return expectation{argument[any](c, 0)}
	case c.name == "Promise.all":
		return argument[[]any](c, 0)
	case c.name == "require" && strings.HasPrefix(argument[string](c, 0), "puppeteer"), owner == "puppeteer":
		c.fail("this is a script for Puppeteer; in Chrome's Recorder, export the recording as JSON")
	case c.name == "require", owner == "console", name == "close", c.name == "test.setTimeout", c.name == "test.slow":
	case owner == "test":
		c.onTest(name)
	case name == "launch" || name == "launchPersistentContext":
		return global("browser")
	case name == "newContext":
		if c.contexts++; c.contexts > 1 {
			c.fail("a second context has cookies of its own; import its part apart, or give as to a new_tab step")
		}
		c.setUp()
		return global("context")
	case name == "newPage":
		return &page{}
	case owner == "context":
		return call{c.script, name, c.arguments}.onContext()
	default:
		return c.refuse()
	}
	return nil
}

func (c call) onTest(name string) {
	switch name {
	case "use":
		c.setUp()
	case "", "only", "describe", "beforeEach", "step":
		if isTest := name == "" || name == "only"; isTest && c.tested {
			c.fail("a second test starts here, and a file makes one flow; put each in a file of its own")
		} else if isTest {
			c.tested, c.description = true, strings.ReplaceAll(argument[string](c, 0), varMark, "")
		}
		if body := argument[*js.BlockStmt](c, max(0, len(c.arguments)-1)); body != nil {
			c.run(body.List)
		}
	default:
		c.refuse()
	}
}

// setUp notes the options of a context, whose counterparts are settings of the run.
func (c call) setUp() {
	if len(c.arguments) == 0 {
		return
	}
	given := argument[object](c, 0)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if base, ok := given[key].(string); ok && key == "baseURL" && !strings.Contains(base, varMark) {
			c.variable("base_url", false)
			c.vars[c.varAt("base_url")].Default = new(strings.TrimSuffix(base, "/"))
			continue
		}
		instead := map[string]string{"viewport": "; the run takes --viewport", "storageState": "; the run takes a saved login with --site", "ignoreHTTPSErrors": "; the run takes --insecure"}
		c.note("the set-up %.40s is left out%s", strings.Replace(key, "...", "of a device", 1), instead[key])
	}
}

// onContext takes the calls that a page and its context share.
func (c call) onContext() any {
	switch c.name {
	case "waitForEvent":
		return c.event(argument[string](c, 0))
	case "close", "bringToFront", "waitForLoadState", "waitForNavigation", "setDefaultTimeout", "setDefaultNavigationTimeout":
	case "setViewportSize", "emulateMedia", "routeFromHAR", "storageState", "grantPermissions", "screenshot", "pause":
		c.note("%s() is left out", c.name)
	default:
		return c.refuse()
	}
	return nil
}

func (c call) event(name string) any {
	switch name {
	case "popup", "page":
		c.tabs, c.popup = c.tabs+1, true
		return &page{tab: c.tabs}
	case "download":
		c.note("the run needs --download-dir, where the file is saved under its own name")
		return download{}
	case "filechooser":
		return fileChooser{}
	}
	c.fail("a flow cannot wait for the event %.40q", name)
	return nil
}

func (c call) on(value any) any {
	switch value := value.(type) {
	case *page:
		return c.onPage(value)
	case locator:
		return c.onLocator(value)
	case expectation:
		return c.expect(value.subject, true)
	case method:
		if expected, ok := value.of.(expectation); ok && value.name == "not" {
			return c.expect(expected.subject, false)
		} else if on, ok := value.of.(*page); ok {
			return call{c.script, value.name + "." + c.name, c.arguments}.onDevice(on)
		}
	case dialog:
		return c.onDialog()
	case download:
		if c.name == "saveAs" || c.name == "path" || c.name == "suggestedFilename" {
			return ""
		}
	case fileChooser:
		if last := len(c.steps) - 1; c.name == "setFiles" && last >= 0 && kind.Of(c.steps[last].Kind).Clicks {
			click := c.steps[last]
			c.steps = c.steps[:last]
			return c.act(step{Step: browser.Step{Kind: "upload", CSS: click.CSS, Files: c.texts()}, tab: click.tab})
		}
	case nil:
		if c.name == "catch" {
			return nil
		}
	}
	return c.refuse()
}

// onDialog is a call in a dialog's handler.
func (c call) onDialog() any {
	switch c.name {
	case "message", "type", "defaultValue":
		return ""
	case "accept":
		if c.answer = (&browser.Step{Kind: "dialog"}); len(c.arguments) > 0 {
			c.answer.Text = argument[string](c, 0)
		}
	case "dismiss":
		c.answer = &browser.Step{Kind: "dialog", Accept: new(false)}
		c.note("the dialog is dismissed, which codegen writes whatever was chosen; to agree, set accept: true in the flow")
	default:
		c.refuse()
	}
	return nil
}
