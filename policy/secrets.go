package policy

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	mask = "•••"

	minSecretLength  = 6
	minGroupedDigits = 12
	maxSecrets       = 512
	maxSecretBytes   = 1 << 20
)

// Secrets is a set of values to keep out of text. It holds the 512 values that
// were added last, and fewer when they pass 1 MiB in all. The zero value is
// empty and ready. It is safe for concurrent use and must not be copied.
type Secrets struct {
	mu     sync.RWMutex
	values []secret // oldest first
}

type secret struct {
	text   string // with white space folded
	number bool   // text is digits that may be shown in groups
}

// Add makes value known. A value of under 6 characters, not counting space
// around it, is ignored: hiding it would shred ordinary text.
func (s *Secrets) Add(value string) {
	added := secret{text: strings.TrimSpace(literal.fold(value, nil))}
	if utf8.RuneCountInString(added.text) < minSecretLength {
		return
	}
	if digits := strings.ReplaceAll(strings.ReplaceAll(added.text, " ", ""), "-", ""); len(digits) >= minGroupedDigits && allDigits(digits) {
		added = secret{text: digits, number: true}
	}
	added.text = strings.Clone(added.text) // the bound must not hide a larger backing array

	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = append(slices.DeleteFunc(s.values, func(v secret) bool { return v == added }), added)
	oldest, size := len(s.values)-1, len(added.text)
	for ; oldest > 0 && len(s.values)-oldest < maxSecrets; oldest-- {
		if size += len(s.values[oldest-1].text); size > maxSecretBytes {
			break
		}
	}
	s.values = slices.Delete(s.values, 0, oldest)
}

// Scrub returns text with each known value replaced by •••. It also finds a
// value that is URL-encoded, HTML-escaped or JSON-escaped (one of these, in
// whole or in part) or whose white space differs, and a number of 12 or more
// digits however spaces and dashes group it. With no values known it is free.
func (s *Secrets) Scrub(text string) string {
	spans := s.find(text)
	if len(spans) == 0 {
		return text
	}
	// Overlapping finds become one mask, so that no value's tail is left showing.
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, found := range spans {
		if found.start >= done {
			out.WriteString(text[done:found.start])
			out.WriteString(mask)
		}
		done = max(done, found.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

type span struct{ start, end int }

// find returns where the values are in text. It decodes the text instead of
// encoding the values, because no two encoders escape the same characters.
func (s *Secrets) find(text string) []span {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.values) == 0 || len(text) < minSecretLength {
		return nil
	}
	var spans []span
	for _, e := range encodings {
		if e.decode != nil && !strings.ContainsAny(text, e.leads) {
			continue
		}
		folded := e.fold(text, nil)
		var offsets []int
		for _, value := range s.values {
			for from := 0; ; {
				start, end := value.index(folded, from)
				if start < 0 {
					break
				}
				if offsets == nil {
					e.fold(text, &offsets)
				}
				spans = append(spans, span{offsets[start], offsets[end]})
				from = end
			}
		}
	}
	return spans
}

// index returns the bounds of the first occurrence of v in folded[from:], or -1.
func (v secret) index(folded string, from int) (start, end int) {
	if !v.number {
		i := strings.Index(folded[from:], v.text)
		if i < 0 {
			return -1, -1
		}
		return from + i, from + i + len(v.text)
	}
	for start = from; ; start++ {
		i := strings.IndexByte(folded[start:], v.text[0])
		if i < 0 {
			return -1, -1
		}
		start += i
		matched := 0
		for end = start; end < len(folded) && matched < len(v.text); end++ {
			if c := folded[end]; c == v.text[matched] {
				matched++
			} else if c != ' ' && c != '-' {
				break
			}
		}
		if matched == len(v.text) {
			return start, end
		}
	}
}
