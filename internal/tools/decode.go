package tools

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
)

// decode reads arguments as models send them: "3" for 3, "true", JSON inside a
// string, one item for a list, null for absent. No error repeats a value, which may be a password in the wrong place.
func (t Tool) decode(arguments json.RawMessage) (any, error) {
	var given any
	if len(arguments) > 0 {
		var ok bool
		if given, ok = ordered.Parse(string(arguments)); !ok {
			return nil, code.Invalid("the arguments are not JSON")
		}
	}
	request := reflect.New(t.request).Elem()
	if err := fill(request, t.Params, given); err != nil {
		return nil, err
	}
	return request.Interface(), nil
}

// unwrapped returns the list or object that a string holds, or else the value itself.
func unwrapped(value any) any {
	if text, ok := value.(string); ok && strings.IndexAny(strings.TrimSpace(text), "[{") == 0 {
		if inner, ok := ordered.Parse(text); ok {
			return inner
		}
	}
	return value
}

func fill(into reflect.Value, params []Param, given any) error {
	fields, ok := unwrapped(given).(ordered.Object)
	if !ok && given != nil {
		return code.Invalid("expected a JSON object of named arguments")
	}
	object := map[string]any{}
	for _, field := range fields {
		object[field.Name] = field.Value
	}
	if err := readLines(object, params); err != nil {
		return err
	}
	kindName, _ := ordered.Scalar(object["kind"])
	kindName = fold.Name(kindName)
	if err := checkKeys(object, params, kindName); err != nil {
		return err
	}
	// A missing text would otherwise clear the field.
	row := kind.Of(kindName)
	needsText := row.Fills && row.EntersText && (object["secret"] == nil || object["secret"] == "")
	for _, p := range params {
		value := object[p.Name]
		if value == nil {
			if p.Required || (p.Name == "text" && needsText) {
				return code.Invalid("%s is missing", p.Name)
			}
			continue
		}
		if err := set(into.FieldByIndex(fieldNamed(into.Type(), p.Name).Index), p, value); err != nil {
			return err
		}
	}
	return nil
}

// readLines puts the steps that an argument has as lines in the place of their JSON.
func readLines(object map[string]any, params []Param) (err error) {
	for _, p := range params {
		if p.LinesOf == "" {
			continue
		}
		text, isText := object[p.Name].(string)
		if list, ok := unwrapped(object[p.Name]).([]any); ok {
			text, isText = linesIn(list)
		}
		objects, _ := object[p.LinesOf].([]any)
		switch given := object[p.Name] != nil && object[p.Name] != ""; {
		case (given && len(objects) > 0) || (!given && object[p.LinesOf] == nil):
			return code.Invalid("give either %s, with one step a line, or %s", p.Name, p.LinesOf)
		case given && !isText:
			return code.Invalid("%s must be text, with one step a line; steps as JSON go in %s", p.Name, p.LinesOf)
		case given:
			list := params[slices.IndexFunc(params, func(other Param) bool { return other.Name == p.LinesOf })]
			object[p.LinesOf], err = stepsOfLines(text, list.Items)
		}
		delete(object, p.Name)
	}
	return err
}

func linesIn(list []any) (text string, ok bool) {
	for _, item := range list {
		line, ok := item.(string)
		if !ok {
			return "", false
		}
		text += line + "\n"
	}
	return text, true
}

// checkKeys refuses a key that is no parameter's name.
func checkKeys(object map[string]any, params []Param, kindName string) error {
	names := namesOf(params)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch {
		case object[key] == nil || slices.Contains(names, key):
		case kind.Instead(key) != "":
			return code.Invalid("unknown key %.40q; %s", key, kind.Instead(key))
		case len(names) == 0:
			return code.Invalid("unknown key %.40q; this tool takes no arguments", key)
		default:
			return code.Invalid("unknown key %.40q; did you mean %s?", key, Meant(key, names, kindName))
		}
	}
	return nil
}

func set(field reflect.Value, p Param, value any) error {
	if field.Type() == reflect.TypeFor[ordered.Object]() {
		object, ok := unwrapped(value).(ordered.Object)
		if !ok && value != "" {
			return code.Invalid("%s must be a JSON object", p.Name)
		}
		field.Set(reflect.ValueOf(object))
		return nil
	}
	if field.Kind() == reflect.Slice {
		return setList(field, p, value)
	}
	text, ok := ordered.Scalar(value)
	if field.Kind() == reflect.String {
		if !ok {
			return code.Invalid("%s must be a string", p.Name)
		}
		if p.Enum != nil || p.Keyword {
			text = fold.Name(text)
		}
		field.SetString(text)
		return nil
	}
	if text = fold.Name(text); ok && (text == "" || text == "null") {
		return nil
	}
	return setNumberOrBool(field, p, text)
}

func setNumberOrBool(field reflect.Value, p Param, text string) error {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	if field.Kind() == reflect.Bool {
		flag, err := strconv.ParseBool(text)
		if err != nil {
			return code.Invalid("%s must be true or false", p.Name)
		}
		field.SetBool(flag)
		return nil
	}
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(number) || math.Abs(number) > 1e9:
		return code.Invalid("%s must be a number, of a billion at most", p.Name)
	case field.Kind() == reflect.Float64:
		field.SetFloat(number)
	case number != math.Trunc(number):
		return code.Invalid("%s must be a whole number", p.Name)
	default:
		field.SetInt(int64(number))
	}
	return nil
}

func setList(field reflect.Value, p Param, value any) error {
	items, ok := unwrapped(value).([]any)
	if !ok && value != "" {
		items = []any{value}
	}
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		if p.Items == nil {
			if err := set(field.Index(i), Param{Name: "each of " + p.Name}, item); err != nil {
				return err
			}
		} else if failure, ok := errors.AsType[*code.Error](fill(field.Index(i), p.Items, item)); ok {
			failure.Step = &i
			return failure
		}
	}
	return nil
}

// synonyms are what other browser tools call our arguments.
var synonyms = map[string]string{
	"selector": "css", "action": "kind", "type": "kind", "label": "name", "target": "name", "element": "name", "uid": "ref", "id": "ref",
	"value": "text", "option": "values", "options": "values", "path": "files", "paths": "files", "timeout": "timeout_ms", "time": "ms",
	"actions": "steps", "search": "query", "q": "query", "href": "url", "tab": "tab_id", "snapshot": "snapshot_id", "direction": "dy", "limit": "max_chars",
}

// Meant returns the one of names that an unknown key most likely stands for, in a step of a kind.
func Meant(key string, names []string, kindName string) string {
	word := synonyms[fold.Name(key)]
	if word == "text" && kind.Of(kindName).Takes("values") {
		word = "values"
	}
	if slices.Contains(names, word) {
		return word
	}
	return spell.Nearest(key, names)
}
