package importer

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// expectation is what expect() returns.
type expectation struct{ subject any }

const secretUnchecked = "what a secret field holds is never read, so that check is left out"

// expect makes a wait of an assertion: for the element, narrowed to the state that is asked of it.
func (c call) expect(subject any, wanted bool) any {
	on, isPage := subject.(*page)
	l, isLocator := subject.(locator)
	switch {
	case isPage && c.name == "toHaveURL":
		c.awaitURL(on, wanted)
		return nil
	case isPage && c.name == "toHaveTitle":
		l = locator{page: on}.then(":root", "has="+quoted("title:not(svg *)"+joint+"has-text="+c.textOrPattern(argument[any](c, 0), true)))
	case !isLocator:
		c.fail("a flow checks only a page or a locator, so it cannot take this %s()", c.name)
		return nil
	}
	s := c.step(l.page, "wait")
	switch c.name {
	case "toBeVisible", "toHaveTitle":
	case "toBeHidden":
		wanted = !wanted
	case "toBeChecked":
		l, wanted = l.then(inState("checked", wanted)), true
	case "toBeDisabled", "toBeEnabled":
		l, wanted = l.then(inState("disabled", wanted == (c.name == "toBeDisabled"))), true
	case "toBeFocused":
		l = l.then("is=:focus")
	case "toHaveText", "toContainText":
		l, wanted = l.then(map[bool]string{true: "has-text=", false: "has-not-text="}[wanted]+c.textOrPattern(argument[any](c, 0), c.name == "toHaveText")), true
	case "toHaveValue", "toBeEmpty":
		if l = l.then("value=" + quoted(c.valueOrNone())); secretField(subject.(locator).field()) {
			c.note(secretUnchecked)
			return nil
		}
	case "toHaveAttribute":
		l = l.then("is=[" + argument[string](c, 0) + "=" + quoted(argument[string](c, 1)) + "]")
	case "toHaveCount", "toMatchAriaSnapshot":
		if !wanted {
			c.fail("a flow cannot take not.%s()", c.name)
		} else if c.name == "toHaveCount" {
			c.awaitCount(s, l.chain, int(argument[float64](c, 0)), int(argument[float64](c, 0)))
		} else {
			c.awaitSnapshot(s, l)
		}
		return nil
	default:
		return c.refuse()
	}
	s.CSS, s.Gone = l.String(), !wanted
	c.add(s)
	return nil
}

func (c call) valueOrNone() string {
	if c.name == "toBeEmpty" {
		return ""
	}
	return argument[string](c, 0)
}

// awaitSnapshot waits for each role, name and text of an ARIA snapshot.
func (c call) awaitSnapshot(s step, l locator) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(argument[string](c, 0)), &document) != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.SequenceNode {
		c.fail("the snapshot is not a list in YAML")
		return
	}
	c.note("of a snapshot, the roles, names and texts are checked, but not their order, nesting or states")
	entry := regexp.MustCompile(`^([a-z]+)(?: (".*"|/.*/))?(?: \[.*\])?$`)
	var visit func(list *yaml.Node)
	visit = func(list *yaml.Node) {
		for _, item := range list.Content {
			key, inner := item, &yaml.Node{}
			if item.Kind == yaml.MappingNode && len(item.Content) == 2 {
				key, inner = item.Content[0], item.Content[1]
			}
			found := entry.FindStringSubmatch(c.plain(key.Value))
			if strings.HasPrefix(key.Value, "/") {
				continue
			} else if found == nil {
				c.fail("an entry of the snapshot cannot be read")
				return
			}
			if parts := snapshotEntry(found[1], found[2], c.plain(inner.Value)); parts != nil {
				s.CSS = l.then(parts...).String()
				c.add(s)
			}
			visit(inner)
		}
	}
	visit(document.Content[0])
}

// snapshotEntry is the parts that keep an element if it holds the entry. The text of a field is its value, which is not checked.
func snapshotEntry(role, name, text string) chain {
	written := func(text string) string {
		if len(text) > 2 && text[0] == '/' && text[len(text)-1] == '/' {
			return pattern(text).written()
		}
		return quoted(text)
	}
	if role == "text" {
		return chain{"has-text=" + written(text)}
	}
	inner := chain{"role=" + role + "[self]"}
	if plain, err := strconv.Unquote(name); err == nil {
		inner[0] = "role=" + role + "[name=" + exactly(plain) + "][self]"
	} else if name != "" {
		inner[0] = "role=" + role + "[name=" + written(name) + "][self]"
	}
	if text != "" && !regexp.MustCompile(`box$|spinbutton|slider`).MatchString(role) {
		inner = inner.then("has-text=" + written(text))
	}
	return chain{"has=" + quoted(strings.Join(inner, joint))}
}
