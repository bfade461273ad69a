package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// chain is the parts of a selector in Playwright's manner, which a step takes as its css. The page script's chain.js follows it.
type chain []string

// pattern is a regular expression as JavaScript writes it.
type pattern string

const joint = " >> "

// enginePrefix starts a part that is not CSS.
var enginePrefix = regexp.MustCompile(`^[a-z:-]+=`)

func (c chain) then(parts ...string) chain { return slices.Concat(c, parts) }

// String is plain CSS where an id or an attribute says enough. That is looked for in every frame, and a chain only in its own.
func (c chain) String() string {
	if len(c) == 1 && !enginePrefix.MatchString(c[0]) && !strings.ContainsAny(c[0], "#[") {
		return "css=" + c[0]
	}
	return strings.Join(c, joint)
}

// quoted is a text as a string of CSS, which cannot be taken for the end of its part.
func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `, "\r", `\d `, ">>", `\3e \3e `).Replace(text) + `"`
}

// exactly asks for a whole text, in its case.
func exactly(text string) string { return quoted(text) + "s" }

func (p pattern) written() string { return strings.ReplaceAll(string(p), joint, ` \x3e\x3e `) }

// inState is the part that keeps the elements that have a state of ARIA or HTML, or those that lack it.
func inState(state string, wanted bool) string {
	css := `[aria-` + state + `="true"]`
	switch state {
	case "checked", "disabled":
		css = ":" + state + "," + css
	case "selected":
		css = "option:checked," + css
	}
	if !wanted {
		css = ":not(" + css + ")"
	}
	return "is=" + css
}

// awaitCount adds the waits by which a chain has from least to most matches; -1 is no most.
func (d *draft) awaitCount(s step, c chain, least, most int) {
	s.Kind = "wait"
	nth := func(n int) string {
		if n == 0 {
			return c.String()
		}
		return c.then("nth=" + strconv.Itoa(n)).String()
	}
	if least > 0 {
		s.CSS = nth(least - 1)
		d.add(s)
	}
	if most >= 0 {
		s.CSS, s.Gone = nth(most), true
		d.add(s)
	}
}
