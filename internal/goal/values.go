package goal

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Where a value comes from.
const (
	fromInput  = "input"
	fromSecret = "secret"
	fromGoal   = "quoted"
)

// value is something that may be typed or chosen.
//
// Nobody knows beforehand which field an input will go to, so the judge is told
// its name alone until the value is plainly no password.
type value struct {
	source, name string
	// key is its option in type_value.
	key string
	// text is unknown for a secret.
	text string
	// concealed values are also kept out of whatever a page shows. Shown ones may be sent.
	concealed, shown bool
}

// label names a value without giving it away.
func (v *value) label() string {
	switch {
	case v.source != fromGoal:
		return "the " + v.source + " " + snapshot.Quote(v.name)
	case v.shown:
		return quote(v.text, 100)
	case v.name != fromGoal:
		return "the " + v.name + " quoted in the goal"
	}
	return "a string quoted in the goal"
}

func (v *value) description() string {
	switch {
	case v.source == fromGoal && v.shown:
		return v.label() + ", quoted in the goal"
	case v.shown:
		return v.label() + ": " + quote(v.text, 100)
	}
	return v.label() + " (its value is not shown)"
}

// values are a run's, and what must be kept out of all that it sends or stores.
type values struct {
	list   []*value
	hidden policy.Secrets
}

// add replaces an input or secret of the same name.
func (vs *values) add(source, name, text string) *value {
	v := &value{source: source, name: name, text: text, key: name}
	vs.list = slices.DeleteFunc(vs.list, func(old *value) bool { return source != fromGoal && old.source == source && old.name == name })
	for n := 2; v.key == none || slices.ContainsFunc(vs.list, func(old *value) bool { return old.key == v.key }); n++ {
		v.key = fmt.Sprintf("%s_%d", name, n)
	}
	vs.list = append(vs.list, v)
	if source == fromSecret || soundsSecret(name) {
		vs.conceal(v)
	}
	return v
}

var quotedString = lazy.Regexp(`"([^"]+)"|„([^“”]+)[“”]|“([^”]+)”|«([^»]+)»|「([^」]+)」|` + "`([^`]+)`" + `|(?:^|[\s(:=])['‘](\S(?:.*?\S)??)['’](?:$|[^\pL\pN])`)

var announcesPassword = lazy.Regexp(`(?i)\b(pass ?(?:word|code|phrase)|pin|token|secret|api key)(?: is| to| of|:|=)?\s*\S$`)

// addQuoted takes the quoted strings of a goal. One that the goal calls a password is concealed.
func (vs *values) addQuoted(goal string) {
	for range maxValues {
		at := quotedString().FindStringSubmatchIndex(goal)
		if at == nil {
			return
		}
		group := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
		before, text := goal[:at[group]], strings.TrimSpace(goal[at[group]:at[group+1]])
		// The match may have taken the space that the next one starts with.
		_, closing := utf8.DecodeRuneInString(goal[at[group+1]:])
		goal = goal[at[group+1]+closing:]
		if text == "" || slices.ContainsFunc(vs.list, func(v *value) bool { return v.source == fromGoal && v.text == text }) {
			continue
		}
		if word := announcesPassword().FindStringSubmatch(before); word != nil {
			vs.conceal(vs.add(fromGoal, strings.ToLower(word[1]), text))
		} else {
			v := vs.add(fromGoal, fromGoal, text)
			v.shown = vs.scrub(text) == text
		}
	}
}

// canSignIn tells whether there is anything to sign in with on a page.
func (vs *values) canSignIn(p *page) bool {
	wantsPassword := slices.ContainsFunc(p.controls, (*control).secret)
	return slices.ContainsFunc(vs.list, func(v *value) bool {
		named, _ := p.fieldsNamed(v.name)
		return !v.shown || (named && !wantsPassword)
	})
}
