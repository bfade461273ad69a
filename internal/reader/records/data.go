package records

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// each stands in a path for every item of a list, or every member of an object.
const each = "*"

// maxDataDepth bounds the search in embedded data.
const maxDataDepth = 30

// Data says where the rows are in a page's embedded JSON.
type Data struct {
	// Keys lead from the list of the page's documents to the rows.
	Keys []string `json:"keys"`
	// Type is the @type or __typename that a row must have.
	Type string `json:"type,omitempty"`
}

// members gives the keys and values of an object, or the indexes and items of a list.
func members(value any) ordered.Object {
	object, _ := value.(ordered.Object)
	items, _ := value.([]any)
	for i, item := range items {
		object = append(object, ordered.Field{Name: strconv.Itoa(i), Value: item})
	}
	return object
}

// dig returns what keys lead to. JSON-LD writes one thing where it could write a list of them, so the two count alike.
func dig(value any, keys []string) (found []any) {
	if len(keys) == 0 {
		return []any{value}
	}
	items, isList := value.([]any)
	if _, err := strconv.Atoi(keys[0]); isList && len(items) > 0 && keys[0] != each && err != nil {
		return dig(items[0], keys)
	}
	for _, member := range members(value) {
		if keys[0] == each || keys[0] == member.Name {
			found = append(found, dig(member.Value, keys[1:])...)
		}
	}
	if len(found) == 0 && !isList && value != nil && keys[0] == "0" {
		return dig(value, keys[1:])
	}
	return found
}

func typeOf(value any) string {
	object, _ := value.(ordered.Object)
	for _, member := range object {
		if member.Name == "@type" || member.Name == "__typename" {
			return identityOf(member.Value)
		}
	}
	return ""
}

func dataText(value any) string { return oneLine(html.UnescapeString(plain(value))) }

// areRelatedTypes tells whether two types are of one family, as Product is with a list that has it, or MusicEvent with TheaterEvent.
func areRelatedTypes(a, b string) bool {
	const stem = 5
	return len(a) >= stem && len(b) >= stem && (strings.Contains(a, b) || strings.Contains(b, a) || a[len(a)-stem:] == b[len(b)-stem:])
}

func (r *Recipe) dataCells(p *Page, reading *Reading) (cells [][]cell) {
	var foreign []string
	for _, item := range dig(p.data, r.Data.Keys) {
		row := mapped(r.Fields, func(f Field) cell { return f.dataCell(item) })
		switch filled, kind := count(row, cell.isFilled), typeOf(item); {
		case (kind == r.Data.Type && filled > 0) || (filled == len(row) && areRelatedTypes(kind, r.Data.Type) && !strings.HasPrefix(kind, "sponsored") && !strings.HasPrefix(kind, "promoted")):
			cells = append(cells, row)
		case filled == len(row):
			foreign = append(foreign, row[0].text)
		}
	}
	reading.noteCount(foreign, "item", "left out %s of another type than the example's, such as %s")
	return cells
}

func (f *Field) dataCell(item any) cell {
	values := dig(item, f.Keys)
	c := f.cellFrom(mapped(values, dataText))
	if len(values) > 0 && f.Pattern == "" {
		switch values[0].(type) {
		case json.Number, bool:
			if c.literal = true; !f.List {
				c.written = []string{c.text}
			}
		}
	}
	return c
}

// leaf is a place in embedded data that has a value of the example.
type leaf struct {
	match
	keys []string
}

// dataSearch looks for the example in a page's embedded data.
type dataSearch struct {
	page    *Page
	wants   []wanted
	finders []func(text, key string) (match, bool)
	tried   int
	best    *draft
}

// inferData returns nil if the embedded data does not have the example.
func (p *Page) inferData(wants []wanted) *draft {
	s := dataSearch{page: p, wants: wants, finders: mapped(wants, wanted.matcher)}
	s.search(p.data, nil)
	return s.best
}

// search returns, for each value of the example, its best place under value. path leads there, with each for a list's index.
func (s *dataSearch) search(value any, path []string) []*leaf {
	found := s.leavesAt(value, path)
	_, isList := value.([]any)
	for _, member := range members(value) {
		if len(path) == maxDataDepth {
			break
		}
		key := member.Name
		if isList {
			key = each
		}
		below := s.search(member.Value, append(slices.Clip(path), key))
		for i, l := range below {
			if l != nil && (found[i] == nil || l.cost+0.01 < found[i].cost) {
				found[i] = &leaf{l.match, append([]string{member.Name}, l.keys...)}
				found[i].cost += 0.01
			}
		}
		s.tryAsRow(member.Value, path, key, below)
	}
	return found
}

// leavesAt matches each value of the example against a string, a number or a truth value.
func (s *dataSearch) leavesAt(value any, path []string) []*leaf {
	found, text := make([]*leaf, len(s.wants)), dataText(value)
	for i, find := range s.finders {
		if m, ok := find(text, keyOf(text)); ok && text != "" {
			m.cost -= pointsIf(0.3, nameKey(path[len(path)-1]) == nameKey(s.wants[i].name))
			found[i] = &leaf{match: m}
		}
	}
	return found
}

// tryAsRow takes value for the example's row, if it is an object with all of the example.
func (s *dataSearch) tryAsRow(value any, path []string, key string, leaves []*leaf) {
	if _, isObject := value.(ordered.Object); !isObject || slices.Contains(leaves, nil) || s.tried == maxDrafts {
		return
	}
	s.tried++
	// The members of an object may be rows too, under their ids.
	for _, last := range slices.Compact([]string{key, each}) {
		if d := s.draft(&Data{append(slices.Clip(path), last), typeOf(value)}, leaves); d != nil && (s.best == nil || d.score > s.best.score) {
			s.best = d
		}
	}
}

func (s *dataSearch) draft(data *Data, leaves []*leaf) *draft {
	recipe, indexes := &Recipe{Data: data}, map[int]string{}
	for i, l := range leaves {
		keys, sameRow := fieldKeys(l.keys, s.wants[i].list, indexes)
		if !sameRow {
			return nil
		}
		f := Field{Name: s.wants[i].name, Keys: keys}
		f.take(s.wants[i], l.match, func() []string { return mapped(dig(s.page.data, slices.Concat(data.Keys, keys)), dataText) })
		f.Decimal = cmp.Or(f.Decimal, ".") // data is written for programs
		recipe.Fields = append(recipe.Fields, f)
	}
	if recipe.Check() != nil {
		return nil
	}
	reading, set := recipe.Apply(s.page), mapped(leaves, func(l *leaf) hit { return hit{match: l.match} })
	own := slices.IndexFunc(reading.Records, func(record ordered.Object) bool { return isExample(record, s.wants, set) })
	if own < 0 {
		return nil
	}
	reading.example = reading.Records[own]
	return &draft{recipe: recipe, reading: reading, score: float64(min(len(reading.Records), 2)) - costOf(set) + float64(len(reading.Records))/1e6}
}

// fieldKeys returns a leaf's keys, for a list with each in place of the last index.
// indexes holds those of the earlier fields by depth; a field that passes through another index is of another row.
func fieldKeys(leafKeys []string, list bool, indexes map[int]string) (keys []string, sameRow bool) {
	keys = slices.Clone(leafKeys)
	for depth, key := range slices.Backward(keys) {
		if _, err := strconv.Atoi(key); err != nil {
			continue
		}
		if list && !slices.Contains(keys, each) {
			keys[depth] = each
		} else if known, ok := indexes[depth]; ok && known != key && depth < len(keys)-1 {
			return nil, false
		}
		indexes[depth] = key
	}
	return keys, true
}
