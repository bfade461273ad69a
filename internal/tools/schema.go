package tools

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// param is an argument. Its type is that of the request's field with that JSON name.
type param struct {
	name     string
	about    string
	enum     []string
	required bool
	// keyword is read as an enum is, whatever its case, though the schema does not list its values.
	keyword bool
	// unlisted is taken, but left out of the schema to save tokens.
	unlisted bool
	// items are the fields of each element of a list of objects.
	items []param
}

func undescribed(params []param) []param {
	params = slices.Clone(params)
	for i := range params {
		params[i].about = ""
	}
	return params
}

func unlisted(params []param) []param {
	params = slices.Clone(params)
	for i := range params {
		params[i].unlisted = true
	}
	return params
}

func fieldNamed(t reflect.Type, name string) reflect.StructField {
	for _, field := range reflect.VisibleFields(t) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
			return field
		}
	}
	panic(fmt.Sprintf("%s has no field %s", t, name))
}

// Schema is the tool's JSON Schema, in the plain form that every host keeps: one type a property, no unions, no $ref.
func (t Tool) Schema() json.RawMessage {
	return json.RawMessage(objectSchema(t.request, t.params))
}

// objectSchema writes the text itself, to keep the properties in the table's order.
func objectSchema(t reflect.Type, params []param) string {
	var properties, required []string
	for _, p := range params {
		if p.required {
			required = append(required, p.name)
		}
		if p.unlisted {
			continue
		}
		kind := fieldNamed(t, p.name).Type
		property := `"type":"` + typeName(kind) + `"`
		if p.items != nil {
			property += `,"items":` + objectSchema(kind.Elem(), p.items)
		} else if kind.Kind() == reflect.Slice {
			property += `,"items":{"type":"string"}`
		}
		if p.enum != nil {
			property += `,"enum":` + asJSON(p.enum)
		}
		if p.about != "" {
			property += `,"description":` + asJSON(p.about)
		}
		properties = append(properties, asJSON(p.name)+":{"+property+"}")
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if required != nil {
		schema += `,"required":` + asJSON(required)
	}
	return schema + "}"
}

func typeName(t reflect.Type) string {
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
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(b.String(), "\n")
}
