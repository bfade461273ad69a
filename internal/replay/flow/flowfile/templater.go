package flowfile

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// minPart is the length from which a value is looked for inside longer text. "1" is in too much.
const minPart = 3

// Templater makes templates of text that holds the values of vars.
type Templater struct {
	// Values are by the vars' names.
	Values map[string]string
	// Eager are the vars whose values are looked for inside longer text however short they are.
	Eager []string
	// AnyCase finds a value in text whatever its letters' case.
	AnyCase bool
}

// Known returns the templater of just the vars that some steps use. A page that shows the value of another does so by chance.
func (a Templater) Known(steps []Step, more ...string) Templater {
	for _, step := range steps {
		more = append(more, step.Vars()...)
	}
	a.Values = maps.Clone(a.Values)
	maps.DeleteFunc(a.Values, func(name, _ string) bool { return !slices.Contains(more, name) })
	return a
}

// Found lists the vars whose values are in some texts, in any case.
func (a Templater) Found(texts ...string) (names []string) {
	a.AnyCase = true
	for _, text := range texts {
		names = append(names, VarsIn(a.Text(text))...)
	}
	return names
}

// spelling is one way in which a var's value may be written.
type spelling struct {
	// reference is what takes its place.
	reference, written string
	// fits tells whether it may stand between two pieces of text.
	fits func(before, after string) bool
}

// names puts the longest value first, so that one that holds another is found whole.
func (a Templater) names() []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(a.Values)), func(name string) bool { return strings.TrimSpace(a.Values[name]) == "" })
	slices.SortStableFunc(names, func(x, y string) int { return cmp.Compare(len(a.Values[y]), len(a.Values[x])) })
	return names
}

func (a Templater) mayBePart(name string) bool {
	return utf8.RuneCountInString(a.Values[name]) >= minPart || slices.Contains(a.Eager, name)
}

// Text replaces each value that is all of the text, or whole words of it.
func (a Templater) Text(text string) string {
	var spellings []spelling
	for _, name := range a.names() {
		value := a.Values[name]
		spellings = append(spellings, spelling{Reference(name), value, func(before, after string) bool {
			return before+after == "" || (a.mayBePart(name) && StandsApart(before, value, after))
		}})
	}
	return replace(text, spellings, a.AnyCase)
}

// URL replaces each value that is the start, the host or a port of an address, or words of its path or its query's values.
func (a Templater) URL(address string) string {
	var spellings []spelling
	for _, name := range a.names() {
		value := a.Values[name]
		within := func(written string) func(before, after string) bool {
			return func(before, after string) bool {
				part := partAfter(before)
				whole := strings.ContainsAny(before[max(0, len(before)-1):], "/=#") && (after == "" || strings.ContainsAny(after[:1], "/?&#"))
				inKey := part == urlQuery && !strings.ContainsAny(before[strings.LastIndexAny(before, "?&#")+1:], "=/") && strings.Contains(after, "=")
				escaped := strings.LastIndexByte(before, '%') >= max(0, len(before)-2)
				// An escaped space ends a word, though it ends in a digit.
				apart := StandsApart(strings.ReplaceAll(before, "%20", " "), written, after)
				return part >= urlPath && !inKey && !escaped && (whole || (a.mayBePart(name) && apart))
			}
		}
		for _, written := range []string{escapeForURL(value), url.QueryEscape(value), url.PathEscape(value)} {
			spellings = append(spellings, spelling{Reference(name), written, within(written)})
		}
		spellings = append(spellings,
			spelling{Reference(name), value, func(before, after string) bool {
				ends := after == "" || strings.ContainsAny(after[:1], "/?#:") || strings.HasSuffix(value, "/")
				if partAfter(before) == urlHost {
					return !strings.Contains(value, "/") && ((ends && strings.ContainsAny(before[len(before)-1:], "/:")) ||
						(slices.Contains(a.Eager, name) && strings.HasSuffix(before, "/") && StandsApart(before, value, after)))
				}
				return before == "" && ends && !strings.HasPrefix(after, "://")
			}},
			spelling{Reference(name + ":raw"), value, func(before, after string) bool {
				return strings.Contains(value, "/") && partAfter(before+value[:1]) == urlPath && !strings.HasSuffix(before, ":/") && StandsApart(before, value, after)
			}},
			spelling{Reference(name), value, within(value)})
	}
	return replace(address, spellings, false)
}

// StandsApart tells whether no word or number goes on across either end of a value.
func StandsApart(before, value, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(value)
	end, _ := utf8.DecodeLastRuneInString(value)
	next, _ := utf8.DecodeRuneInString(after)
	return (!inWord(last) || !inWord(first)) && (!inWord(end) || !inWord(next))
}

// inWord is false for the scripts that put no space between words.
func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func replace(text string, spellings []spelling, anyCase bool) string {
	var template strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		for _, s := range spellings {
			end := min(at+len(s.written), len(text))
			if (text[at:end] == s.written || (anyCase && strings.EqualFold(text[at:end], s.written))) && s.fits(text[:at], text[end:]) {
				// Dollar signs before a var are doubled, as before any brace.
				template.WriteString(strings.TrimSuffix(Literal(text[copied:at]+"{"), "{") + s.reference)
				copied, at = end, end-1
				break
			}
		}
	}
	return template.String() + Literal(text[copied:])
}
