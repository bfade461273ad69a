package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// control is something that a reply lets an agent act on.
type control struct {
	ref string
	// name may have a role before it, and a value or states after it.
	name string
}

// named returns the first control that has a name in its own.
func named(controls []control, name string) (control, error) {
	i := slices.IndexFunc(controls, func(c control) bool { return strings.Contains(c.name, name) })
	if i < 0 {
		return control{}, fmt.Errorf("none of the reply's %d controls is named %q", len(controls), name)
	}
	return control{controls[i].ref, name}, nil
}

// controlRoles are the roles that count as controls, in Chrome's tree and in a peer's.
var controlRoles = map[string]bool{
	"link": true, "button": true, "textbox": true, "searchbox": true, "combobox": true, "listbox": true,
	"checkbox": true, "radio": true, "switch": true, "slider": true, "spinbutton": true, "tab": true, "menuitem": true,
}

var (
	inlineRef   = regexp.MustCompile(`\[(e\d+)\b`)
	outlineLine = regexp.MustCompile(`^( *)- '?([\w/-]+):?(.*)`)
	outlineRef  = regexp.MustCompile(`\bref=(\w+)`)
	attributes  = regexp.MustCompile(` \[[a-z]+(=[^\]]*)?(, [^\]]*)?\]`)
	uidLine     = regexp.MustCompile(`(?m)^ *uid=(\w+) (\w+)(?: "(.*?)"(?: [a-z]+)*(?: [a-z]+="|$))?`)
)

// inlineControls reads leanbrowser-mcp's form: See the [e4 pricing] page.
func inlineControls(reply string) []control {
	var controls []control
	refs := inlineRef.FindAllStringSubmatchIndex(reply, -1)
	for i, at := range refs {
		end := len(reply)
		if i+1 < len(refs) {
			end = refs[i+1][0]
		}
		controls = append(controls, control{reply[at[2]:at[3]], strings.TrimSpace(untilClosed(reply[at[1]:end]))})
	}
	return controls
}

// untilClosed returns the text before the bracket that closes one already open.
func untilClosed(text string) string {
	depth := 0
	for i, r := range text {
		switch {
		case r == '\n', r == ']' && depth == 0:
			return text[:i]
		case r == '[':
			depth++
		case r == ']':
			depth--
		}
	}
	return text
}

// outlineControls reads the form of playwright-mcp and agent-browser: - link "pricing" [ref=e4].
func outlineControls(reply string) []control {
	var controls []control
	// Playwright may leave a control's name, or its ref, to the lines under it.
	inside, unnamed := -1, false
	for line := range strings.Lines(reply) {
		parts := outlineLine.FindStringSubmatch(line)
		if parts == nil || parts[2] == "/url" {
			continue
		}
		indent, role := len(parts[1]), parts[2]
		here := control{name: strings.Trim(attributes.ReplaceAllString(parts[3], ""), ` "':`)}
		if ref := outlineRef.FindStringSubmatch(line); ref != nil {
			here.ref = ref[1]
		}
		switch {
		case controlRoles[role]:
			controls = append(controls, here)
			inside, unnamed = indent, here.name == ""
		case inside >= 0 && indent > inside:
			last := &controls[len(controls)-1]
			last.ref = cmp.Or(last.ref, here.ref)
			if unnamed {
				last.name = strings.TrimSpace(last.name + " " + here.name)
			}
		default:
			inside = -1
		}
	}
	return slices.DeleteFunc(controls, func(c control) bool { return c.ref == "" })
}

// uidControls reads chrome-devtools-mcp's form: uid=1_4 link "pricing".
func uidControls(reply string) []control {
	var controls []control
	for _, parts := range uidLine.FindAllStringSubmatch(reply, -1) {
		if controlRoles[parts[2]] {
			controls = append(controls, control{parts[1], parts[3]})
		}
	}
	return controls
}
