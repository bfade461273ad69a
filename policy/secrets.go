package policy

import (
	"slices"
	"strings"
	"sync"
	"unicode"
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
// were added last, and fewer when they pass 1 MiB in all, and apart from those
// as many that were kept. The zero value is empty and ready. It is safe for
// concurrent use and must not be copied.
type Secrets struct {
	mu          sync.RWMutex
	added, kept []secret // oldest first
}

type secret struct {
	text   string // with white space folded
	number bool   // text is digits that may be shown in groups
	// fragments is set for a kept value that is not short.
	fragments *fragments
}

func secretOf(value string) secret {
	s := secret{text: strings.TrimSpace(literal.fold(value, nil))}
	if digits := strings.ReplaceAll(strings.ReplaceAll(s.text, " ", ""), "-", ""); len(digits) >= minGroupedDigits && allDigits(digits) {
		s = secret{text: digits, number: true}
	}
	s.text = strings.Clone(s.text) // the bound must not hide a larger backing array
	return s
}

func (v secret) short() bool { return utf8.RuneCountInString(v.text) < minSecretLength }

// Add makes value known. A value of under 6 characters, not counting space
// around it, is ignored: hiding it would shred ordinary text.
func (s *Secrets) Add(value string) {
	if added := secretOf(value); !added.short() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.added = withLatest(s.added, added)
	}
}

// Keep is Add for a value that whoever reads the text has never seen. No number
// of added values pushes it out, and a short one is hidden where it stands as a
// word. It is also found in any case, with other characters between its letters
// and digits, anywhere inside base64, URL-encoded twice, and in part: each of its
// lines, any 16 of its letters and digits in a row, and what a cut has left.
func (s *Secrets) Keep(value string) {
	kept := secretOf(value)
	if kept.text == "" {
		return
	}
	if !kept.short() {
		kept.fragments = fragmentsOf(value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept = withLatest(s.kept, kept)
}

func withLatest(values []secret, latest secret) []secret {
	values = append(slices.DeleteFunc(values, func(v secret) bool { return v.text == latest.text }), latest)
	oldest, size := len(values)-1, len(latest.text)
	for ; oldest > 0 && len(values)-oldest < maxSecrets; oldest-- {
		if size += len(values[oldest-1].text); size > maxSecretBytes {
			break
		}
	}
	return slices.Delete(values, 0, oldest)
}

// Empty tells whether no value is known.
func (s *Secrets) Empty() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.added)+len(s.kept) == 0
}

// Scrub returns text with each known value replaced by •••. It also finds a
// value that is URL-encoded, HTML-escaped or JSON-escaped (one of these, in
// whole or in part) or whose white space differs, and a number of 12 or more
// digits however spaces and dashes group it. With no values known it is free.
func (s *Secrets) Scrub(text string) string {
	return masked(text, 0, merged(s.find(text)))
}

// ScrubParts is Scrub for a text that is held in parts, such as lines or runs
// of one style. A value that they split is taken out of each, and leaves one
// mask for each run of parts between blank ones.
func (s *Secrets) ScrubParts(parts []*string) {
	var whole strings.Builder
	for _, part := range parts {
		whole.WriteString(*part)
	}
	spans, offset, adjoins := merged(s.find(whole.String())), 0, false
	for _, part := range parts {
		for len(spans) > 0 && spans[0].end <= offset {
			spans = spans[1:]
		}
		text, blank := *part, strings.TrimSpace(*part) == ""
		if !blank {
			*part = masked(text, offset, spans)
		}
		if adjoins && len(spans) > 0 && spans[0].start < offset {
			*part = strings.TrimPrefix(*part, mask)
		}
		offset, adjoins = offset+len(text), !blank || (adjoins && text == "")
	}
}

// merged sorts spans, and makes one of those that overlap, so that no value's tail is left showing.
func merged(spans []span) (all []span) {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	for _, found := range spans {
		if last := len(all) - 1; last >= 0 && found.start < all[last].end {
			all[last].end = max(all[last].end, found.end)
		} else {
			all = append(all, found)
		}
	}
	return all
}

// masked puts a mask for what spans cover of a text that begins at offset. None of them ends before it.
func masked(text string, offset int, spans []span) string {
	var out strings.Builder
	done := 0
	for _, found := range spans {
		if found.start >= offset+len(text) {
			break
		}
		out.WriteString(text[done:max(0, found.start-offset)])
		out.WriteString(mask)
		done = min(len(text), found.end-offset)
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

type span struct{ start, end int }

// find returns where the values are in text. It decodes the text instead of
// encoding the values, because no two encoders escape the same characters.
func (s *Secrets) find(text string) []span {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.added)+len(s.kept) == 0 {
		return nil
	}
	var spans []span
	for _, e := range encodings {
		if e.decode != nil && !strings.ContainsAny(text, e.leads) {
			continue
		}
		folded := e.fold(text, nil)
		var offsets []int
		for _, found := range s.findPlain(folded) {
			if offsets == nil {
				e.fold(text, &offsets)
			}
			spans = append(spans, span{offsets[found.start], offsets[found.end]})
		}
	}
	return spans
}

// findPlain is find for a text that has been decoded.
func (s *Secrets) findPlain(text string) (spans []span) {
	for _, values := range [][]secret{s.added, s.kept} {
		for _, value := range values {
			for start, end := value.index(text, 0); start >= 0; start, end = value.index(text, end) {
				spans = append(spans, span{start, end})
			}
		}
	}
	if len(s.kept) == 0 {
		return spans
	}
	bare, placed := strings.Map(foldLetter, text), sync.OnceValue(func() letters { return lettersOf(text) })
	for _, value := range s.kept {
		if value.fragments != nil {
			spans = append(append(spans, value.fragments.find(text, bare, placed)...), findCut(text, value.text)...)
		}
	}
	return spans
}

// index returns the bounds of the first occurrence of v in folded[from:], or -1.
func (v secret) index(folded string, from int) (start, end int) {
	if v.number {
		return v.indexOfDigits(folded, from)
	}
	for at := from; ; at = start + 1 {
		i := strings.Index(folded[at:], v.text)
		if i < 0 {
			break
		}
		start, end = at+i, at+i+len(v.text)
		if !v.short() || standsAlone(folded, span{start, end}) {
			return start, end
		}
	}
	return -1, -1
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (v secret) indexOfDigits(folded string, from int) (start, end int) {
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
