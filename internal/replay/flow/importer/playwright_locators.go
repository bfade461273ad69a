package importer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// locator is one of Playwright's.
type locator struct {
	chain
	page *page
	// name is the text that its last part asks for, if any.
	name string
}

func (l locator) then(parts ...string) locator {
	return locator{chain: l.chain.then(parts...), page: l.page}
}

// field is the part that says what the element is, with those that narrow it, but not the form or frame around it.
func (l locator) field() string {
	last := len(l.chain) - 1
	for last > 0 && regexp.MustCompile(`^(nth|is|visible|has[a-z-]*|description)=`).MatchString(l.chain[last]) {
		last--
	}
	return strings.Join(l.chain[max(0, last):], "\n")
}

// narrow takes the calls that make one locator of another.
func (c call) narrow(l locator) (_ locator, ok bool) {
	switch c.name {
	case "getByRole":
		l = c.byRole(l)
	case "getByText", "getByLabel", "getByPlaceholder", "getByAltText", "getByTitle":
		engine := strings.ToLower(strings.Replace(strings.TrimPrefix(c.name, "getBy"), "AltText", "alt", 1))
		l = l.then(engine + "=" + c.textOrPattern(argument[any](c, 0), c.options("exact")["exact"] == true))
		l.name, _ = argument[any](c, 0).(string)
	case "getByTestId":
		l = l.then("[data-testid=" + quoted(argument[string](c, 0)) + "]")
	case "locator":
		if inner, isLocator := argument[any](c, 0).(locator); isLocator {
			l = c.filter(l.then(inner.chain...))
		} else {
			l = c.filter(l.then(c.selector(argument[string](c, 0))...))
		}
	case "frameLocator":
		l = l.then(c.selector(argument[string](c, 0))...).then("frame")
	case "contentFrame":
		l = l.then("frame")
	case "filter":
		l = c.filter(l)
	case "visible":
		l = l.then("visible=true")
	case "first":
		l = l.nth(0)
	case "last":
		l = l.nth(-1)
	case "nth":
		l = l.nth(int(argument[float64](c, 0)))
	case "describe":
	default:
		return l, false
	}
	if len(l.String()) > flowfile.MaxBytes {
		c.fail("the locator is longer than a flow can be")
	}
	return l, true
}

// nth of a frame's locator counts the frames.
func (l locator) nth(n int) locator {
	if last := len(l.chain) - 1; last > 0 && l.chain[last] == "frame" {
		return locator{chain: l.chain[:last], page: l.page}.nth(n).then("frame")
	}
	return l.then(fmt.Sprint("nth=", n))
}

func (c call) textOrPattern(value any, exact bool) string {
	if expression, ok := value.(pattern); ok {
		return expression.written()
	}
	text := argument[string](call{c.script, c.name, []any{value}}, 0)
	if exact {
		return exactly(text)
	}
	return quoted(text)
}

func (c call) byRole(l locator) locator {
	states := []string{"checked", "disabled", "expanded", "pressed", "selected"}
	given := c.options(append(states, "name", "exact", "description", "level")...)
	role := "role=" + argument[string](c, 0)
	if given["name"] != nil {
		role += "[name=" + c.textOrPattern(given["name"], given["exact"] == true) + "]"
	}
	if l = l.then(role); given["description"] != nil {
		l = l.then("description=" + c.textOrPattern(given["description"], given["exact"] == true))
	}
	if level, ok := given["level"].(float64); ok {
		l = l.then(fmt.Sprintf(`is=h%d,[aria-level="%[1]d"]`, int(level)))
	}
	for _, state := range states {
		if given[state] != nil {
			l = l.then(inState(state, given[state] == true))
		}
	}
	l.name, _ = given["name"].(string)
	return l
}

func (c call) filter(l locator) locator {
	parts := map[string]string{"hasText": "has-text=", "hasNotText": "has-not-text=", "has": "has=", "hasNot": "has-not=", "visible": "visible="}
	given := c.options(slices.Collect(maps.Keys(parts))...)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		switch value := given[key].(type) {
		case locator:
			// A var in it would need escaping twice.
			if strings.Contains(value.String(), varMark) {
				c.fail("a flow cannot take a var inside %s; use hasText", key)
			}
			l = l.then(parts[key] + quoted(strings.Join(value.chain, joint)))
		case bool:
			l = l.then(fmt.Sprint(parts[key], value))
		default:
			l = l.then(parts[key] + c.textOrPattern(value, false))
		}
	}
	return l
}

// selector reads the string of locator(): CSS, XPath or text=, and the two additions to CSS that are common at its end.
func (c call) selector(written string) (parts chain) {
	const inQuotes = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
	hideStrings := func(text string) string {
		return regexp.MustCompile(inQuotes).ReplaceAllStringFunc(text, func(quoted string) string { return strings.ReplaceAll(quoted, ">>", `\3e \3e `) })
	}
	for part := range strings.SplitSeq(hideStrings(written), ">>") {
		part = strings.TrimPrefix(strings.TrimSpace(part), "css=")
		text, isText := strings.CutPrefix(part, "text=")
		extended := regexp.MustCompile(`^(.*?)(?::has-text\((` + inQuotes + `)\))?(:visible)?$`).FindStringSubmatch(part)
		switch bare := regexp.MustCompile(inQuotes).ReplaceAllString(part, ""); {
		case isText && bare == "text=" && text != "":
			parts = parts.then(`text="` + requote(text) + `"s`)
		case isText && regexp.MustCompile(`^/.+/[a-z]*$`).MatchString(text), strings.HasPrefix(part, "xpath="), strings.HasPrefix(part, "nth="):
			parts = parts.then(part)
		case isText:
			parts = parts.then("text=" + quoted(text))
		case regexp.MustCompile(`^(\(*//|\.\.)`).MatchString(part):
			parts = parts.then("xpath=" + part)
		case extended == nil || bare == "" || enginePrefix.MatchString(part) || regexp.MustCompile(`:(has-text|text|text-is|text-matches|visible|nth-match|near|above|below|left-of|right-of)\b`).MatchString(extended[1]):
			c.fail("a flow cannot take this kind of selector; use CSS, XPath or the getBy methods")
		default:
			if parts = parts.then(cmp.Or(extended[1], "*")); extended[2] != "" {
				parts = parts.then(`has-text="` + requote(extended[2]) + `"`)
			}
			if extended[3] != "" {
				parts = parts.then("visible=true")
			}
		}
	}
	return parts
}

// requote is the inside of a string of CSS, fit to stand in double quotes.
func requote(written string) string {
	return strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `"`, `\"`).Replace(written[1 : len(written)-1])
}
