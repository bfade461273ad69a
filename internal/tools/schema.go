package tools

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// Param is an argument. Its type is that of the request's field with that JSON name:
// a string, bool, int or float64, a pointer to or a slice of one, or an ordered.Object.
type Param struct {
	Name     string
	About    string
	Enum     []string
	Required bool
	// Keyword is read as an enum is, whatever its case, though the schema does not list its values.
	Keyword bool
	// Unlisted is taken, but left out of the schema to save tokens.
	Unlisted bool
	// Group, if set, lists it only for a server that has that group of tools. It is taken all the same.
	Group string
	// More is what a group adds to its Enum, with the About that it then has.
	More *Param
	// LinesOf names the list of steps that this text may stand for. The request has no field for it.
	LinesOf string
	// Items are the fields of each element of a list of objects.
	Items []Param
}

func unlisted(params []Param) []Param {
	params = slices.Clone(params)
	for i := range params {
		params[i].Unlisted = true
	}
	return params
}

func namesOf(params []Param) []string {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	return names
}

func fieldNamed(t reflect.Type, name string) reflect.StructField {
	for _, field := range reflect.VisibleFields(t) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
			return field
		}
	}
	panic(fmt.Sprintf("%s has no field %s", t, name))
}

func (p Param) typeIn(request reflect.Type) reflect.Type {
	if p.LinesOf != "" {
		return reflect.TypeFor[string]()
	}
	return fieldNamed(request, p.Name).Type
}

// Schema is the tool's JSON Schema, in the plain form that every host keeps: one type a property, no unions, no $ref.
func (t Tool) Schema() json.RawMessage {
	return json.RawMessage(objectSchema(t.request, t.Params))
}

// objectSchema writes the text itself, to keep the properties in the table's order.
func objectSchema(t reflect.Type, params []Param) string {
	var properties, required []string
	for _, p := range params {
		if p.Required {
			required = append(required, p.Name)
		}
		if p.Unlisted {
			continue
		}
		kind := p.typeIn(t)
		property := `"type":"` + typeName(kind) + `"`
		if kind == reflect.TypeFor[ordered.Object]() {
			property += `,"properties":{},"additionalProperties":true`
		} else if p.Items != nil {
			property += `,"items":` + objectSchema(kind.Elem(), p.Items)
		} else if kind.Kind() == reflect.Slice {
			property += `,"items":{"type":"string"}`
		}
		if p.Enum != nil {
			property += `,"enum":` + asJSON(p.Enum)
		}
		if p.About != "" {
			property += `,"description":` + asJSON(p.About)
		}
		properties = append(properties, asJSON(p.Name)+":{"+property+"}")
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if required != nil {
		schema += `,"required":` + asJSON(required)
	}
	return schema + "}"
}

func typeName(t reflect.Type) string {
	if t == reflect.TypeFor[ordered.Object]() {
		return "object"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem())
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	default:
		return "string"
	}
}

func asJSON(value any) string {
	text, _ := lines.Marshal(value)
	return string(text)
}
