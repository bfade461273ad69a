package tools

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
)

// stepsOfLines reads steps that are written one a line into the objects that their JSON would be.
// No error repeats a value, which may be a password.
func stepsOfLines(text string, params []Param) (steps []any, _ error) {
	for i, source := range strings.Split(text, "\n") {
		if strings.TrimSpace(source) == "" {
			continue
		}
		step, err := stepOfLine(source, params)
		if err != nil {
			return nil, code.Invalid("line %d: %v. No step was run", i+1, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// line is a step's words, sorted by what they are.
type line struct {
	kind kind.Kind
	// params are the fields that it may have, and request the struct that they fill.
	params  []Param
	request reflect.Type
	// arguments are the main one and the values.
	arguments []word
	fields    ordered.Object
	// late are the arguments that follow an unquoted field, and so may be more of it.
	late int
	// flagAfterWords means that a boolean stands alone after an unquoted argument.
	flagAfterWords bool
}

func stepOfLine(source string, params []Param) (ordered.Object, error) {
	words, err := wordsOf(source)
	if err != nil {
		return nil, err
	}
	name := fold.Name(words[0].text)
	l := line{kind: kind.Of(name), params: params, request: reflect.TypeFor[browser.Step](), fields: ordered.Object{{Name: "kind", Value: name}}}
	if l.kind.Name == "" || words[0].field != "" {
		return nil, errNoKind(words[0], browser.StepKinds())
	}
	return l.read(words[1:])
}

func errNoKind(first word, known []string) error {
	if advice := kind.Instead(first.field + first.text); advice != "" {
		return errors.New(advice)
	}
	return fmt.Errorf("it must start with a kind, such as %s", spell.Nearest(fold.Name(first.text), known))
}

// read takes the words that follow the kind.
func (l line) read(words []word) (ordered.Object, error) {
	if err := l.sort(words); err != nil {
		return nil, err
	}
	main, values := l.split()
	for _, doubt := range doubts {
		if doubt.holds(l, main, values) {
			return nil, errors.New(strings.ReplaceAll(doubt.advice, "KIND", l.kind.Name))
		}
	}
	return l.step(main, values), nil
}

func (l *line) sort(words []word) error {
	names, open := namesOf(l.params), false
	for i, w := range words {
		switch {
		case kind.Instead(w.field) != "" && !slices.Contains(names, w.field):
			return fmt.Errorf("%.40s= is no field; %s", w.field, kind.Instead(w.field))
		case w.field != "" && !slices.Contains(names, w.field):
			return fmt.Errorf("%.40s= is no field; did you mean %s=? If it is text, quote it", w.field, Meant(w.field, names, l.kind.Name))
		case w.field != "":
			if err := l.set(w.field, w.text); err != nil {
				return err
			}
			open = !w.quoted && l.typeOf(w.field) == "string"
		case l.isFlag(w) && !slices.ContainsFunc(words[i:], func(w word) bool { return w.field == "" && !l.isFlag(w) }):
			l.flagAfterWords = l.flagAfterWords || (i > 0 && words[i-1].isBare() && !l.isFlag(words[i-1]))
			l.fields = append(l.fields, ordered.Field{Name: w.text, Value: true})
		default:
			if l.arguments = append(l.arguments, w); open && !w.quoted {
				l.late++
			}
		}
	}
	return nil
}

func (l *line) typeOf(field string) string {
	return typeName(l.params[slices.Index(namesOf(l.params), field)].typeIn(l.request))
}

func (l *line) isFlag(w word) bool {
	return w.isBare() && l.kind.Takes(w.text) && l.typeOf(w.text) == "boolean"
}

func (l *line) has(names ...string) bool {
	return slices.ContainsFunc(l.fields, func(f ordered.Field) bool { return slices.Contains(names, f.Name) })
}

// set gives a field its value, or adds one to a list.
func (l *line) set(name, value string) error {
	i := slices.IndexFunc(l.fields, func(f ordered.Field) bool { return f.Name == name })
	switch {
	case i < 0:
		l.fields = append(l.fields, ordered.Field{Name: name, Value: value})
	case l.typeOf(name) != "array":
		return fmt.Errorf("%s is given twice", name)
	default:
		list, several := l.fields[i].Value.([]any)
		if !several {
			list = []any{l.fields[i].Value}
		}
		l.fields[i].Value = slices.Concat(list, []any{value})
	}
	return nil
}

// mainField is the field that the first argument fills, if there is one that is not given already.
func (l *line) mainField() string {
	switch {
	case l.kind.Main != "" && !l.has(l.kind.Main):
		return l.kind.Main
	case l.kind.Main != "" || l.kind.Target == kind.NoTarget || l.has("name", "ref", "css"):
		return ""
	}
	return "name"
}

func (l *line) wantsValues() bool {
	return l.kind.Values != "" && !l.has(l.kind.Values, "text", "secret")
}

// split tells the words of the main argument from the values.
func (l *line) split() (main, values []word) {
	switch {
	case !l.wantsValues() || len(l.arguments) == 0:
		return l.arguments, nil
	case l.mainField() == "" || (len(l.arguments) == 1 && l.has("role", "x", "intent", "insert")):
		return nil, l.arguments
	}
	return l.arguments[:1], l.arguments[1:]
}

// fieldOf is the field that the words of the main argument fill.
func (l *line) fieldOf(main []word) string {
	switch field := l.mainField(); {
	case field == "name" && main[0].isRef():
		return "ref"
	case field == "query" && main[0].isRef():
		return "within"
	case field == "query" && len(main) == 1 && main[0].isBare() && slices.Contains(scopes, main[0].text):
		return "scope"
	default:
		return field
	}
}

func (l *line) step(main, values []word) ordered.Object {
	step := append(ordered.Object{}, l.fields...)
	if len(main) > 0 {
		step = append(step, ordered.Field{Name: l.fieldOf(main), Value: joined(main)})
	}
	if len(values) == 0 {
		return step
	}
	if l.typeOf(l.kind.Values) == "string" {
		return append(step, ordered.Field{Name: l.kind.Values, Value: joined(values)})
	}
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value.text
	}
	return append(step, ordered.Field{Name: l.kind.Values, Value: list})
}

var distance = regexp.MustCompile(`(?i)^(-?[\d.]+(ms|s|px)?|up|down|left|right|top|bottom)$`)

// doubts are the lines that could mean two things, or nothing, with how to write them. The first that holds counts.
var doubts = []struct {
	name   string
	holds  func(l line, main, values []word) bool
	advice string
}{
	{"no place for an argument", func(l line, main, _ []word) bool { return len(main) > 0 && l.mainField() == "" },
		"KIND has no place for a word that is not field=value; quote a value of several words, as in near='Green tea'"},
	{"a field that may go on", func(l line, _, values []word) bool { return l.late > 1 || (l.late == 1 && len(values) != 1) },
		"put the fields last, and quote a value of several words, as in near='Green tea'"},
	{"no value", func(l line, _, values []word) bool {
		return l.wantsValues() && len(values) == 0 && l.kind.Target != kind.NoTarget
	},
		"KIND needs a target and then a value, as in KIND Size 'Extra large'"},
	{"a name that may go on", func(l line, main, values []word) bool {
		return l.kind.EntersText && len(values) > 1 && len(main) > 0 && main[0].isBare() && !main[0].isRef()
	}, "quote the name and the text, as in KIND 'First name' 'Ada King'"},
	{"a text that may go on", func(l line, _, values []word) bool {
		return l.kind.EntersText && len(values) > 1 && (l.flagAfterWords || slices.ContainsFunc(values, word.isQuoted))
	}, "quote the whole text, as in KIND Search 'green tea' submit"},
	{"several main arguments", func(l line, main, _ []word) bool {
		return len(main) > 1 && (!slices.Contains([]string{"name", "query"}, l.mainField()) || slices.ContainsFunc(main, word.isQuoted) || slices.ContainsFunc(main, word.isRef))
	}, "KIND takes one argument; write any other as field=value, as in name='First name'"},
	{"a field without its =", func(l line, main, _ []word) bool {
		return len(main) > 2 && slices.ContainsFunc(main[1:len(main)-1], func(w word) bool { return l.kind.Takes(w.text) || w.text == "near" || w.text == "expect" })
	}, "quote the name, and write a field as field=value, as in KIND 'Add to cart' near=Teapot"},
	{"a distance or a time", func(l line, main, _ []word) bool {
		return (l.kind.Scrolls || l.kind.Waits) && len(main) > 0 && main[0].isBare() && distance.MatchString(main[0].text)
	}, "write an amount as a field, as in scroll dy=-500 or wait ms=500, and quote a name"},
	{"a point", func(_ line, main, _ []word) bool {
		return len(main) == 2 && !slices.ContainsFunc(main, func(w word) bool { return strings.Trim(w.text, "0123456789.") != "" })
	}, "write a point as x=10 y=20, and quote a name"},
}

// joined is words as they were written, with the spaces between them.
func joined(words []word) string {
	var text strings.Builder
	for i, w := range words {
		if i > 0 {
			text.WriteString(w.before)
		}
		text.WriteString(w.text)
	}
	return text.String()
}
