package main

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// recall is how much of what a page holds was in a reply.
type recall struct {
	wanted int
	missed []string
}

func (r *recall) add(other recall) {
	r.wanted += other.wanted
	r.missed = append(r.missed, other.missed...)
}

func (r *recall) percent() float64 {
	if r.wanted == 0 {
		return 100
	}
	return 100 * float64(r.wanted-len(r.missed)) / float64(r.wanted)
}

// wordRecall wants each word as many times as the page has it, so a dropped
// paragraph shows even if its words occur elsewhere. A word may be part of a
// longer one, because markup splits words that a server rightly joins.
func wordRecall(texts []string, reply string) recall {
	wanted, given := countWords(strings.Join(texts, " ")), countWords(reply)
	var r recall
	for _, word := range slices.Sorted(maps.Keys(wanted)) {
		r.wanted += wanted[word]
		if given[word] >= wanted[word] {
			continue
		}
		found := 0
		for longer, n := range given {
			found += n * strings.Count(longer, word)
		}
		for range wanted[word] - found {
			r.missed = append(r.missed, word)
		}
	}
	return r
}

// countWords leaves out short words, which any reply would hold by chance.
func countWords(text string) map[string]int {
	counts := map[string]int{}
	for _, word := range split(text) {
		n := utf8.RuneCountInString(word)
		if n >= 4 || n >= 2 && strings.ContainsFunc(word, isCJK) {
			counts[word]++
		}
	}
	return counts
}

func isCJK(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

// controlRecall pairs each of a page's controls with a ref of its own, by name.
// The closest kind of match goes first, so that a loose one takes no ref from it.
func controlRecall(names []string, given []control) recall {
	bare := func(name string) string { return strings.Join(split(name), "") }
	var free []string
	for _, c := range given {
		free = append(free, bare(c.name))
	}
	missed := slices.Clone(names)
	for _, matches := range []func(name, shown string) bool{
		func(name, shown string) bool { return name == shown },
		// A role, a value or states may stand beside the name.
		func(name, shown string) bool { return name != "" && strings.Contains(shown, name) },
		// A long name may be cut short.
		func(name, shown string) bool { return len(shown) >= 20 && strings.HasPrefix(name, shown) },
		// A server may make up a name for a control that has none.
		func(name, _ string) bool { return name == "" },
	} {
		missed = slices.DeleteFunc(missed, func(name string) bool {
			name = bare(name)
			i := slices.IndexFunc(free, func(shown string) bool { return matches(name, shown) })
			if i >= 0 {
				free = slices.Delete(free, i, i+1)
			}
			return i >= 0
		})
	}
	return recall{len(names), missed}
}
