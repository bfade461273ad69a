package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// jsonSyntax is JSON with comments and trailing commas, whose servers are under this key.
type jsonSyntax string

const space = " \t\r\n"

func (s jsonSyntax) section() string { return string(s) }

// parseJSON takes a text of nothing but space and comments to end in an empty object.
func parseJSON(text, newline string) (hujson.Value, error) {
	if hujson.Extra(text).IsValid() {
		text += "{}" + newline
	}
	return hujson.Parse([]byte(text))
}

func (s jsonSyntax) decode(text string) (values map[string]any, err error) {
	root, err := parseJSON(text, "\n")
	if err != nil {
		return nil, jsonError(err)
	}
	at := &root
	for _, key := range []string{"", s.section(), serverName} {
		if key != "" {
			if at = member(at.Value.(*hujson.Object), key); at == nil || at.Value.Kind() == 'n' {
				break
			}
		}
		if at.Value.Kind() != '{' {
			return nil, fmt.Errorf("line %d: %s must be an object, in { }", lineAt(text, at.StartOffset), cmp.Or(key, "the config"))
		}
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	return values, decoder.Decode(&values)
}

// jsonError leaves out the value that the parser quotes, which may be another server's key.
func jsonError(err error) error {
	message := strings.TrimPrefix(err.Error(), "hujson: ")
	if where, value, quoted := strings.Cut(message, "invalid literal: "); quoted {
		message = where + "not a JSON value"
		if strings.HasPrefix(value, `"`) {
			message = where + `a string is not closed, or holds a \ that is not doubled`
		}
	}
	return errors.New(message)
}

func (s jsonSyntax) set(text, newline string, f field) string {
	root, _ := parseJSON(text, newline)
	object := root.Value.(*hujson.Object)
	unit, indent := cmp.Or(indentOf(object), "  "), ""
	// An empty object is laid out as the one around it is.
	oneLine := false
	for depth, key := range []string{s.section(), serverName, f.key} {
		if len(object.Members) > 0 {
			oneLine = !bytes.Contains(object.Members[len(object.Members)-1].Name.BeforeExtra, []byte("\n"))
		}
		inner := cmp.Or(indentOf(object), indent+unit)
		value := member(object, key)
		if value == nil && oneLine {
			value = addMember(object, key, "", "")
		} else if value == nil {
			value = addMember(object, key, newline+inner, newline+indent)
		}
		if depth == 2 {
			value.Value = jsonValue(f.value)
			break
		}
		if value.Value.Kind() != '{' {
			value.Value = &hujson.Object{}
		}
		object, indent = value.Value.(*hujson.Object), inner
	}
	return root.String()
}

func jsonValue(value any) hujson.ValueTrimmed {
	text, _ := lines.Marshal(value)
	parsed, _ := hujson.Parse(text)
	if list, ok := parsed.Value.(*hujson.Array); ok {
		for i := 1; i < len(list.Elements); i++ {
			list.Elements[i].BeforeExtra = hujson.Extra(" ")
		}
	}
	return parsed.Value
}

func (s jsonSyntax) remove(text string, tidy bool) string {
	root, _ := parseJSON(text, "\n")
	top := root.Value.(*hujson.Object)
	servers := member(top, s.section()).Value.(*hujson.Object)
	for member(servers, serverName) != nil {
		dropMember(servers, serverName)
	}
	if tidy && len(servers.Members) == 0 && len(servers.AfterExtra) == 0 {
		dropMember(top, s.section())
	}
	return root.String()
}

// indexOf finds the last member of a name, which is the one that hosts use.
func indexOf(object *hujson.Object, key string) int {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

func member(object *hujson.Object, key string) *hujson.Value {
	if i := indexOf(object, key); i >= 0 {
		return &object.Members[i].Value
	}
	return nil
}

// indentOf is the space before the first member that starts a line.
func indentOf(object *hujson.Object) string {
	for _, m := range object.Members {
		before := string(m.Name.BeforeExtra)
		if at := strings.LastIndexByte(before, '\n'); at >= 0 && strings.Trim(before[at:], space) == "" {
			return before[at+1:]
		}
	}
	return ""
}

// splitExtra parts comments from the space after them.
func splitExtra(extra hujson.Extra) (comments, rest string) {
	comments = strings.TrimRight(string(extra), space)
	return comments, string(extra[len(comments):])
}

// joinExtra keeps a line comment from swallowing what comes after it.
func joinExtra(comments, rest, next string) hujson.Extra {
	if joined := hujson.Extra(comments + next); joined.IsValid() && (comments == "" || !strings.Contains(rest, "\n") || strings.HasPrefix(strings.TrimLeft(next, " \t\r"), "\n")) {
		return joined
	}
	return hujson.Extra(comments + rest + next)
}

// addMember appends a null. Comments that closed the object stay with the member that they followed.
func addMember(object *hujson.Object, key, before, closing string) *hujson.Value {
	comments, rest := splitExtra(object.AfterExtra)
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: joinExtra(comments, rest, before), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{} // a trailing comma, as before
	} else if n == 0 && !strings.Contains(rest, "\n") {
		rest = closing
	}
	object.Members, object.AfterExtra = append(object.Members, added), hujson.Extra(rest)
	return &object.Members[len(object.Members)-1].Value
}

// dropMember undoes addMember, and keeps the comments around the member.
func dropMember(object *hujson.Object, key string) {
	i := indexOf(object, key)
	dropped, next := object.Members[i], &object.AfterExtra
	object.Members = slices.Delete(object.Members, i, i+1)
	if i < len(object.Members) {
		next = &object.Members[i].Name.BeforeExtra
	} else if i > 0 && dropped.Value.AfterExtra == nil {
		// No trailing comma may be left where there was none.
		last := &object.Members[i-1].Value
		dropped.Name.BeforeExtra, last.AfterExtra = slices.Concat(last.AfterExtra, dropped.Name.BeforeExtra), nil
	} else if i > 0 && object.Members[i-1].Value.AfterExtra == nil {
		object.Members[i-1].Value.AfterExtra = hujson.Extra{}
	}
	around := dropped.Name.BeforeExtra
	for _, extra := range []hujson.Extra{dropped.Name.AfterExtra, dropped.Value.BeforeExtra, dropped.Value.AfterExtra} {
		if !extra.IsStandard() {
			around = slices.Concat(around, extra)
		}
	}
	comments, rest := splitExtra(around)
	if *next = joinExtra(comments, rest, string(*next)); len(object.Members) == 0 && strings.Trim(string(*next), space) == "" {
		*next = nil
	}
}
