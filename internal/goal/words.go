package goal

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// wordsOf splits text into folded words, less a plural's s. In a script that has no spaces each character is one.
func wordsOf(text string) (words []string) {
	for _, word := range fold.Words(text) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }) {
			words = append(words, strings.Split(word, "")...)
		} else if len(word) > 3 && !strings.HasSuffix(word, "ss") {
			words = append(words, strings.TrimSuffix(word, "s"))
		} else {
			words = append(words, word)
		}
	}
	return words
}

// terms are the words of a goal or a claim that tell things apart.
func terms(text string) []string {
	filler := strings.Fields("a an and as at be by for from i in is it me my of on or that the then thi to with")
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(wordsOf(text), func(word string) bool { return slices.Contains(filler, word) }))))
}

// relevance rates each text by the terms that it holds. A term that few of them hold counts for more.
func relevance(texts, terms []string) []float64 {
	held, frequency := make([][]string, len(texts)), map[string]int{}
	for i, text := range texts {
		for _, word := range wordsOf(text) {
			if _, wanted := slices.BinarySearch(terms, word); wanted && !slices.Contains(held[i], word) {
				held[i] = append(held[i], word)
				frequency[word]++
			}
		}
	}
	scores := make([]float64, len(texts))
	for i := range texts {
		slices.Sort(held[i]) // equal sets must give equal sums
		for _, word := range held[i] {
			scores[i] += math.Log(1 + float64(len(texts))/float64(frequency[word]))
		}
	}
	return scores
}
