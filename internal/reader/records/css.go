package records

import (
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// Manual marks a recipe whose fields are CSS selectors.
type Manual struct {
	// Parts means that each element to which reading is narrowed is a row.
	Parts bool `json:"parts,omitempty"`
}

var attributeSuffix = lazy.Regexp(`\s*(?:@([\w:.-]+)|::attr\(([\w:.-]+)\)|::text)$`)

// compileCSS returns nil for a field that is the row itself.
func compileCSS(f *Field) (cascadia.Matcher, error) {
	if f.CSS == "" {
		return nil, nil
	}
	selector, err := cascadia.ParseGroup(f.CSS)
	if err != nil {
		return nil, code.Invalid("%s in fields is not a CSS selector that can be used here; write one as h3 a, or for an attribute as h3 a@href", quote(f.Name))
	}
	return selector, nil
}

// FromCSS makes a recipe of names and selectors, which are text or end in @attribute.
// The fields for which an example has a number, or a list, give those.
func FromCSS(fields, example ordered.Object) (*Recipe, error) {
	if err := checkNames("fields", fields); err != nil {
		return nil, err
	}
	var wants []wanted
	if len(example) > 0 {
		var err error
		if wants, err = wantedIn(example); err != nil {
			return nil, err
		}
	}
	r := &Recipe{Manual: &Manual{}}
	for _, given := range fields {
		css, _ := given.Value.(string)
		if css = strings.TrimSpace(css); css == "" || len(css) > maxValueBytes {
			return nil, code.Invalid("%s in fields must be a CSS selector", quote(given.Name))
		}
		f := Field{Name: given.Name, CSS: css}
		if m := attributeSuffix().FindStringSubmatch(css); m != nil {
			f.CSS, f.Attr = strings.TrimSuffix(css, m[0]), strings.ToLower(m[1]+m[2])
		}
		f.CSS = strings.TrimLeft(strings.TrimPrefix(f.CSS, ":scope"), "> ")
		if at := slices.IndexFunc(wants, func(w wanted) bool { return w.name == f.Name }); at >= 0 {
			f.Number, f.List = wants[at].typed, wants[at].list
			wants = slices.Delete(wants, at, at+1)
		}
		if _, err := compileCSS(&f); err != nil {
			return nil, err
		}
		r.Fields = append(r.Fields, f)
	}
	if len(wants) > 0 {
		return nil, code.Invalid("%s is in example but not in fields; give example alone, or fields for all of it", quote(wants[0].name))
	}
	return r, nil
}

// Start applies a recipe of FromCSS for the first time. Every selector must find something.
func (r *Recipe) Start(p *Page) (*Reading, error) {
	matches := r.matches(p)
	for x, f := range r.Fields {
		if len(matches[x]) == 0 && f.CSS != "" {
			return nil, code.Fail(code.NotFound, "nothing matches %s, the selector of %s; format html shows the page's structure", quote(f.CSS), quote(f.Name))
		}
	}
	// Parts are lists, and not rows, if one has every field twice.
	r.Manual.Parts = len(p.parts) > 0 && !slices.ContainsFunc(p.parts, func(part *node) bool {
		return !slices.ContainsFunc(matches, func(nodes []*node) bool { return len(part.among(nodes)) < 2 })
	})
	reading := r.Apply(p)
	for x, f := range r.Fields {
		if !slices.ContainsFunc(reading.Records, func(record ordered.Object) bool { return isFilled(record[x].Value) }) {
			return nil, code.Fail(code.NotFound, "%s, the selector of %s, gives no value in any row; for an attribute, end it with @href or the like", quote(f.CSS), quote(f.Name))
		}
	}
	r.keepDecimalMarks(reading)
	return reading, nil
}

// matches returns what each field's selector finds, in the page's order.
func (r *Recipe) matches(p *Page) [][]*node {
	matches := make([][]*node, len(r.Fields))
	for x := range r.Fields {
		selector, _ := compileCSS(&r.Fields[x])
		matches[x] = p.body.findAll(func(n *node) bool {
			return selector != nil && n.tag != textTag && selector.Match(n.src) && p.inScope(n)
		}, never)
	}
	return matches
}

func (r *Recipe) cssCells(p *Page, reading *Reading) (rows []row, cells [][]cell) {
	matches := r.matches(p)
	candidates := mapped(p.parts, elementRow)
	if !r.Manual.Parts {
		candidates = rowsAround(matches)
	}
	taken := map[*node]bool{}
	for _, candidate := range candidates {
		var line []cell
		for x := range r.Fields {
			f, texts := &r.Fields[x], []string{}
			if f.CSS == "" {
				texts = append(texts, f.textIn(candidate.head))
			}
			for _, n := range candidate.among(matches[x]) {
				texts, taken[n] = append(texts, f.textIn(n)), true
			}
			c := f.cellFrom(texts)
			c.unsure = !f.List && slices.ContainsFunc(texts, func(text string) bool { return text != "" && text != c.text })
			line = append(line, c)
		}
		if slices.ContainsFunc(line, cell.isFilled) && !candidate.head.namesColumns() {
			rows, cells = append(rows, candidate), append(cells, line)
		}
	}
	for x, f := range r.Fields {
		outside := filter(matches[x], func(n *node) bool { return !taken[n] })
		reading.noteCount(mapped(outside, f.textIn), "value", "left out %[1]s of %[3]s outside the rows, such as %[2]s; css can name the rows", quote(f.Name))
	}
	return rows, cells
}

// among returns the nodes, which are in the page's order, that are n or under it.
func (n *node) among(nodes []*node) []*node {
	return spanned(n, nodes, func(each *node) *node { return each })
}

// rowsAround groups the matches of some selectors into rows. A row is a lowest element that has all
// the fields, widened to where it has a sibling like it. Its siblings with some of the fields are rows too.
func rowsAround(matches [][]*node) (rows []row) {
	all, has := slices.Concat(matches...), fieldCounts(matches)
	if len(all) == 0 {
		return nil
	}
	fields := has[common(all)]
	if fields == 1 {
		return mapped(all, elementRow)
	}
	hasAll := func(n *node) bool { return has[n] == fields }
	lowest := filter(slices.Collect(maps.Keys(has)), func(n *node) bool { return hasAll(n) && !slices.ContainsFunc(n.kids, hasAll) })
	slices.SortFunc(lowest, func(a, b *node) int { return a.first - b.first })
	lists := map[*node]bool{}
	for _, n := range lowest {
		if runs := runsAround(n, matches); len(runs) > 1 {
			rows = append(rows, runs...)
			continue
		}
		at := n
		isLike := func(kid *node) bool { return kid.tag == at.tag && has[kid] > 0 }
		for at.parent != nil && !lists[at.parent] && count(at.parent.kids, isLike) < 2 {
			at = at.parent
		}
		if at.parent == nil {
			rows = append(rows, elementRow(n))
		} else if !lists[at.parent] {
			lists[at.parent] = true
			rows = append(rows, mapped(filter(at.parent.kids, func(kid *node) bool { return hasAll(kid) || isLike(kid) }), elementRow)...)
		}
	}
	return innermost(rows)
}

// fieldCounts tells for each element how many of the selectors match in it.
func fieldCounts(matches [][]*node) map[*node]int {
	counts := map[*node]int{}
	for _, nodes := range matches {
		seen := map[*node]bool{}
		for _, n := range nodes {
			for at := n; at != nil && !seen[at]; at = at.parent {
				seen[at] = true
				counts[at]++
			}
		}
	}
	return counts
}

// innermost puts rows in the page's order, without those that hold another.
func innermost(rows []row) (inner []row) {
	slices.SortStableFunc(rows, func(a, b row) int { return a.first - b.first })
	for y, r := range rows {
		if y+1 == len(rows) || rows[y+1].first > r.last {
			inner = append(inner, r)
		}
	}
	return inner
}

// runsAround splits an element's children where the field that comes first starts again, if every field does.
func runsAround(n *node, matches [][]*node) (runs []row) {
	var starts []int
	for _, nodes := range matches {
		var places []int
		for _, inner := range n.among(nodes) {
			if inner != n {
				places = append(places, n.branch(inner).index)
			}
		}
		if places = slices.Compact(places); len(places) > 1 && (starts == nil || places[0] < starts[0]) {
			starts = places
		} else if len(places) == 1 && (starts == nil || places[0] < starts[0]) {
			return nil
		}
	}
	for i, start := range starts {
		end := len(n.kids)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		runs = append(runs, runOf(n.kids[start:end]))
	}
	return runs
}
