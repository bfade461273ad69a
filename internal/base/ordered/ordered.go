// Package ordered holds JSON objects whose fields keep their order.
package ordered

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// Object is a JSON object whose fields keep their order.
type Object []Field

// Field is one member of an Object. Decoded, Value is a string, json.Number, bool, nil, []any or Object.
type Field struct {
	Name  string
	Value any
}

// Strings returns the fields as text, and refuses one that is a list or an object. what names the argument.
func (o Object) Strings(what string) (map[string]string, error) {
	values := map[string]string{}
	for _, field := range o {
		text, ok := Scalar(field.Value)
		if !ok {
			return nil, code.Invalid("%.40q in %s must be a string or a number", field.Name, what)
		}
		values[field.Name] = text
	}
	return values, nil
}

// MarshalJSON writes the fields in their order.
func (o Object) MarshalJSON() ([]byte, error) {
	members := make([]string, len(o))
	for i, field := range o {
		name, _ := lines.Marshal(field.Name)
		value, err := lines.Marshal(field.Value)
		if err != nil {
			return nil, err
		}
		members[i] = string(name) + ":" + string(value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// UnmarshalJSON reads an object or null.
func (o *Object) UnmarshalJSON(data []byte) error {
	value, _ := Parse(string(data))
	object, ok := value.(Object)
	if !ok && value != nil {
		return &json.UnmarshalTypeError{Value: "a value that is no object", Type: reflect.TypeFor[Object]()}
	}
	*o = object
	return nil
}

// Parse reads JSON into the values that a Field holds.
func Parse(text string) (value any, ok bool) {
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return nextValue(decoder), true
}

// nextValue reads from text that is known to be valid. Of two fields with one name, the later counts.
func nextValue(decoder *json.Decoder) any {
	token, _ := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return token
	}
	defer decoder.Token() //nolint:errcheck // the closing bracket
	if token == json.Delim('[') {
		list := []any{}
		for decoder.More() {
			list = append(list, nextValue(decoder))
		}
		return list
	}
	object, places := Object{}, map[string]int{}
	for decoder.More() {
		field := Field{nextValue(decoder).(string), nextValue(decoder)}
		if at, seen := places[field.Name]; seen {
			object[at] = field
		} else {
			places[field.Name], object = len(object), append(object, field)
		}
	}
	return slices.Clip(object)
}

// Scalar returns a string, a number, a boolean, or a list of one such, as text.
func Scalar(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case bool:
		return strconv.FormatBool(v), true
	case []any:
		if len(v) == 1 {
			return Scalar(v[0])
		}
	}
	return "", false
}
