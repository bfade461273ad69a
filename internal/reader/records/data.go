package records

import (
	"encoding/json"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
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

// areKin tells whether two types are of one family, as Product is with a list that has it, or MusicEvent with TheaterEvent.
func areKin(a, b string) bool {
	const stem = 5
	return len(a) >= stem && len(b) >= stem && (strings.Contains(a, b) || strings.Contains(b, a) || a[len(a)-stem:] == b[len(b)-stem:])
}

func (r *Recipe) dataCells(p *Page, reading *Reading) (cells [][]cell) {
	var foreign []string
	for _, item := range dig(p.data, r.Data.Keys) {
		var row []cell
		for x := range r.Fields {
			f, texts := &r.Fields[x], []string{}
			values := dig(item, f.Keys)
			for _, value := range values {
				texts = append(texts, dataText(value))
			}
			c := f.cellFrom(texts)
			if len(values) > 0 && f.Pattern == "" && c.text != "" {
				_, isNumber := values[0].(json.Number)
				_, isTruth := values[0].(bool)
				if c.literal = isNumber || isTruth; c.literal && !f.List {
					c.written = texts[:1]
				}
			}
			row = append(row, c)
		}
		switch filled, kind := count(row, func(c cell) bool { return len(c.written) > 0 }), typeOf(item); {
		case (kind == r.Data.Type && filled > 0) || (filled == len(row) && areKin(kind, r.Data.Type) && !strings.HasPrefix(kind, "sponsored") && !strings.HasPrefix(kind, "promoted")):
			cells = append(cells, row)
		case filled == len(row):
			foreign = append(foreign, row[0].text)
		}
	}
	if len(foreign) > 0 {
		reading.note("left out %s of another type than the example's, such as %s", figures.Counted(len(foreign), "item"), quote(foreign[0]))
	}
	return cells
}

// leaf is a place in embedded data that has a value of the example.
type leaf struct {
	match
	keys []string
}

// inferData finds the example in the page's embedded data, or returns nil.
func (p *Page) inferData(wants []wanted) (best *draft) {
	var finders []func(text, key string) (match, bool)
	for _, w := range wants {
		finders = append(finders, w.matcher())
	}
	tried := 0
	// search returns, for each value of the example, its best place under value. path leads there, with each for a list's index.
	var search func(value any, path []string) []*leaf
	search = func(value any, path []string) []*leaf {
		found := make([]*leaf, len(wants))
		if text := dataText(value); text != "" {
			for i, find := range finders {
				if m, ok := find(text, keyOf(text)); ok {
					m.cost -= 0.3 * float64(flag(nameKey(path[len(path)-1]) == nameKey(wants[i].name)))
					found[i] = &leaf{match: m}
				}
			}
		}
		_, isList := value.([]any)
		for _, member := range members(value) {
			if len(path) == maxDataDepth {
				break
			}
			key := member.Name
			if isList {
				key = each
			}
			below := search(member.Value, append(slices.Clip(path), key))
			if _, isObject := member.Value.(ordered.Object); isObject && !slices.Contains(below, nil) && tried < maxDrafts {
				tried++
				// The members of an object may be rows too, under their ids.
				for _, last := range slices.Compact([]string{key, each}) {
					if d := p.tryData(&Data{append(slices.Clip(path), last), typeOf(member.Value)}, wants, below); d != nil && (best == nil || d.score > best.score) {
						best = d
					}
				}
			}
			for i, l := range below {
				if l != nil && (found[i] == nil || l.cost+0.01 < found[i].cost) {
					found[i] = &leaf{l.match, append([]string{member.Name}, l.keys...)}
					found[i].cost += 0.01
				}
			}
		}
		return found
	}
	search(p.data, nil)
	return best
}

func (p *Page) tryData(data *Data, wants []wanted, leaves []*leaf) *draft {
	recipe, cost := &Recipe{Data: data}, 0.0
	indexes := map[int]string{}
	for i, l := range leaves {
		f := Field{Name: wants[i].name, Keys: slices.Clone(l.keys)}
		for depth, key := range slices.Backward(f.Keys) {
			if _, err := strconv.Atoi(key); err != nil {
				continue
			}
			if wants[i].list && !slices.Contains(f.Keys, each) {
				f.Keys[depth] = each
			} else if known, ok := indexes[depth]; ok && known != key && depth < len(f.Keys)-1 {
				return nil // the values are of different rows
			}
			indexes[depth] = key
		}
		f.take(wants[i], l.match, func() (texts []string) {
			for _, value := range dig(p.data, slices.Concat(data.Keys, f.Keys)) {
				texts = append(texts, dataText(value))
			}
			return texts
		})
		if f.Decimal == "" {
			f.Decimal = "." // data is written for programs
		}
		recipe.Fields, cost = append(recipe.Fields, f), cost+l.cost
	}
	if recipe.Check() != nil {
		return nil
	}
	reading := recipe.Apply(p)
	own := slices.IndexFunc(reading.Records, func(record ordered.Object) bool {
		for x, l := range leaves {
			if !wants[x].isIn(record[x].Value, l.match) {
				return false
			}
		}
		return true
	})
	if own < 0 {
		return nil
	}
	reading.example = reading.Records[own]
	return &draft{recipe: recipe, reading: reading, score: float64(min(len(reading.Records), 2)) - cost + float64(len(reading.Records))/1e6}
}
