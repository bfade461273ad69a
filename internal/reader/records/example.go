package records

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Limits on an example.
const (
	maxFields     = 50
	maxValueBytes = 10_000
	maxNameRunes  = 100
)

// wanted is one value of an example.
type wanted struct {
	name, text, key string
	// number is set if the text reads as one, and typed if it was given as one.
	number []string
	typed  bool
	// cutOff means that the text ended in an ellipsis.
	cutOff bool
	// list means that the value is the first item of one, and several that it has more.
	list, several bool
}

func checkNames(what string, fields ordered.Object) error {
	if len(fields) == 0 || len(fields) > maxFields {
		return code.Invalid("%s must have from 1 to %d fields", what, maxFields)
	}
	for _, f := range fields {
		if strings.TrimSpace(f.Name) == "" || utf8.RuneCountInString(f.Name) > maxNameRunes || oneLine(snapshot.Clean(f.Name)) != f.Name {
			return code.Invalid("%s cannot name a field; use up to %d plain characters, with no space around them", quote(f.Name), maxNameRunes)
		}
	}
	return nil
}

// CheckExample tells whether an example is one that Infer can look for.
func CheckExample(example ordered.Object) error {
	_, err := wantedIn(example)
	return err
}

func wantedIn(example ordered.Object) ([]wanted, error) {
	if err := checkNames("example", example); err != nil {
		return nil, err
	}
	var all []wanted
	for _, f := range example {
		w, value := wanted{name: f.Name}, f.Value
		if items, ok := value.([]any); ok && len(items) > 0 {
			w.list, w.several, value = true, len(items) > 1, items[0]
		}
		if _, nested := value.(ordered.Object); nested {
			return nil, code.Invalid("%s in example is an object; give each of its values as a field of its own", quote(f.Name))
		}
		if len(plain(value)) > maxValueBytes {
			return nil, code.Invalid("%s in example is longer than %d bytes; give its start, and end it with …", quote(f.Name), maxValueBytes)
		}
		if w.text = oneLine(snapshot.Clean(plain(value))); w.text == "" {
			return nil, code.Invalid("%s in example is empty; take the example from a row that has every field", quote(f.Name))
		}
		if _, w.typed = value.(json.Number); w.typed {
			w.number = []string{w.text}
		} else if at := signedNumber().FindStringIndex(w.text); at != nil && at[0] == 0 && at[1] == len(w.text) && !strings.ContainsFunc(w.text, isCurrency) {
			point, comma := readings(w.text)
			w.number = filter([]string{point, comma}, func(number string) bool { return number != "" })
		}
		w.key = keyOf(w.text)
		all = append(all, w)
	}
	return all, nil
}

// plain is a value as text; "" for null, a list or an object.
func plain(value any) (text string) {
	if _, isList := value.([]any); !isList {
		text, _ = ordered.Scalar(value)
	}
	return text
}

var observedControl = lazy.Regexp(`\[e\d+ (?:(?:button|link|clickable|img|tab|checkbox) )?([^\]]*)\]`)

// asObserved reads the value as one that was copied from an observation or from Markdown, or says that this changes nothing.
func (w wanted) asObserved() (_ wanted, changed bool) {
	text := observedControl().ReplaceAllString(w.text, "$1")
	text = strings.NewReplacer(`\|`, "|", `\[`, "[", `\]`, "]", `\_`, "_", `\*`, "*", "**", "", "`", "").Replace(text)
	for _, ellipsis := range []string{"…", "..."} {
		if start, ok := strings.CutSuffix(text, ellipsis); ok && len(start) > 3 {
			text, w.cutOff = start, true
		}
	}
	changed = text != w.text && keyOf(text) != ""
	w.text, w.key = text, keyOf(text)
	return w, changed
}
