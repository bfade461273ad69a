package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// tomlSyntax splices text, since an encoder would lose the comments. Our entry
// may be a table, an inline table or dotted keys.
type tomlSyntax struct{}

// wrapAt is the width past which a list goes on to another line.
const wrapAt = 100

func (tomlSyntax) section() string { return "mcp_servers" }

func (s tomlSyntax) path() []string { return []string{s.section(), serverName} }

// item is a table's header, or a key with its value.
type item struct {
	// path is the whole key. Its first depth parts are those of the table that holds the item.
	path  []string
	depth int
	// The item is text[start:end], and its value starts at value.
	start, value, end int
	header            bool
	// inline means that it is inside braces, and braces that its own value has them.
	inline, braces bool
}

func (i item) under(path []string) bool {
	return len(i.path) >= len(path) && slices.Equal(i.path[:len(path)], path)
}

// items lists a text's headers and keys in order, up to any mistake.
func items(text string) (all []item) {
	var addPair func(pair *unstable.Node, table []string, inline bool)
	addPair = func(pair *unstable.Node, table []string, inline bool) {
		key, _, after := keyOf(pair)
		i := item{path: slices.Concat(table, key), depth: len(table), inline: inline, braces: pair.Value().Kind == unstable.InlineTable,
			start: int(pair.Raw.Offset), value: len(text) - len(strings.TrimLeft(text[after:], " \t=")), end: int(pair.Raw.Offset + pair.Raw.Length)}
		all = append(all, i)
		for inner := pair.Value().Children(); i.braces && inner.Next(); {
			addPair(inner.Node(), i.path, true)
		}
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			addPair(node, table, false)
		} else {
			var start, end int
			table, start, end = keyOf(node)
			all = append(all, item{path: table, depth: len(table), header: true, start: start, end: end})
		}
	}
	return all
}

func keyOf(node *unstable.Node) (key []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if key == nil {
			start = int(part.Raw.Offset)
		}
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, start, end
}

func (s tomlSyntax) decode(text string) (values map[string]any, err error) {
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := placed.Position()
			message = fmt.Sprintf("line %d, column %d: %s", line, column, message)
		}
		return nil, errors.New(message)
	}
	table := values
	for depth, key := range s.path() {
		value, present := table[key]
		if table, _ = value.(map[string]any); present && table == nil {
			all := items(text)
			at := slices.IndexFunc(all, func(i item) bool { return i.under(s.path()[:depth+1]) })
			return nil, fmt.Errorf("line %d: %s must be a table, as in [%s.NAME]", lineAt(text, all[at].start), key, s.section())
		}
	}
	return values, nil
}

func (s tomlSyntax) set(text, newline string, f field) string {
	path := append(s.path(), f.key)
	pair := func(depth int, newline string) string {
		return strings.Join(path[depth:], ".") + " = " + tomlValue(f.value, newline)
	}
	// last is the last item beside which a key of our entry can go, and braces the innermost that hold the entry.
	var last, braces *item
	for _, i := range items(text) {
		switch {
		case !i.header && slices.Equal(i.path, path):
			if i.inline {
				newline = ""
			}
			return text[:i.value] + tomlValue(f.value, newline) + text[i.end:]
		case i.under(s.path()) && i.depth <= 2 && (!i.braces || len(i.path) > 2):
			last = &i
		case i.braces && len(i.path) <= 2 && i.under(path[:len(i.path)]):
			braces = &i
		}
	}
	switch {
	case last != nil && last.inline:
		return text[:last.end] + ", " + pair(last.depth, "") + text[last.end:]
	case last != nil:
		end := lineEnd(text, last.end)
		return text[:end] + pair(last.depth, newline) + newline + text[end:]
	case braces != nil:
		added, rest := pair(len(braces.path), ""), text[braces.value+1:]
		if !strings.HasPrefix(strings.TrimLeft(rest, space), "}") {
			added += ","
		}
		return text[:braces.value+1] + " " + added + rest
	case text != "":
		text += newline
	}
	return text + "[" + strings.Join(s.path(), ".") + "]" + newline + pair(2, newline) + newline
}

// tomlValue writes a string or a list. With no newline it stays on one line.
func tomlValue(value any, newline string) string {
	var elements []string
	switch v := value.(type) {
	case string:
		// JSON's escapes are all TOML's too, which also wants DEL escaped.
		quoted, _ := lines.Marshal(v)
		return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
	case []string:
		for _, element := range v {
			elements = append(elements, tomlValue(element, ""))
		}
	case []any:
		for _, element := range v {
			elements = append(elements, tomlValue(element, ""))
		}
	default:
		var out strings.Builder
		_ = toml.NewEncoder(&out).SetTablesInline(true).Encode(map[string]any{"v": v}) // it was decoded from TOML
		return strings.TrimSpace(strings.TrimPrefix(out.String(), "v ="))
	}
	if short := strings.Join(elements, ", "); newline == "" || len(short) <= wrapAt {
		return "[" + short + "]"
	}
	list, width := "[", wrapAt
	for _, element := range elements {
		if width += len(element) + 2; width > wrapAt {
			list, width = list+newline+" ", len(element)+3
		}
		list += " " + element + ","
	}
	return list + newline + "]"
}

// remove has nothing to tidy, as set gives the section no header of its own.
func (s tomlSyntax) remove(text string, _ bool) string {
	for {
		all := items(text)
		// Keys go before their header, lest they fall to the table above.
		at := slices.IndexFunc(all, func(i item) bool { return !i.header && i.under(s.path()) })
		if at < 0 {
			at = slices.IndexFunc(all, func(i item) bool { return i.under(s.path()) })
		}
		if at < 0 {
			return text
		}
		i := all[at]
		if i.inline {
			text = strings.TrimSuffix(text[:i.start], " ") + strings.TrimPrefix(strings.TrimLeft(text[i.end:], " \t"), ",")
			continue
		}
		before, after := text[:strings.LastIndexByte(text[:i.start], '\n')+1], text[lineEnd(text, i.end):]
		if i.header && (after == "" || after[0] == '\r' || after[0] == '\n') {
			for _, blank := range []string{"\r\n", "\n"} {
				if strings.HasSuffix(before, "\n"+blank) {
					before = strings.TrimSuffix(before, blank)
					break
				}
			}
		}
		text = before + after
	}
}

// lineEnd is the offset after the line break that follows an offset.
func lineEnd(text string, offset int) int { return offset + strings.IndexByte(text[offset:], '\n') + 1 }
