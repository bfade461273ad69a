package measure

import "io"

// maxString is more characters than any id or name has.
const maxString = 1024

// shortener reads lines of JSON, and cuts each string to maxString characters. A tool's
// result can be a string of a hundred megabytes, which a JSON decoder would hold whole.
type shortener struct {
	source io.Reader
	// The rest is the state of the current line. An escape counts as one character, so none is split.
	inString, afterBackslash bool
	hexDigits, length        int
}

func (s *shortener) Read(p []byte) (kept int, err error) {
	for kept == 0 && err == nil && len(p) > 0 {
		var n int
		n, err = s.source.Read(p)
		for _, c := range p[:n] {
			if s.advance(c); s.length <= maxString {
				p[kept] = c
				kept++
			}
		}
	}
	return kept, err
}

func (s *shortener) advance(c byte) {
	switch {
	case c == '\n':
		*s = shortener{source: s.source}
	case s.afterBackslash:
		if s.afterBackslash = false; c == 'u' {
			s.hexDigits = 4
		}
	case s.hexDigits > 0:
		s.hexDigits--
	case c == '"':
		s.inString, s.length = !s.inString, 0
	case s.inString:
		s.afterBackslash, s.length = c == '\\', s.length+1
	}
}
