package policy

import (
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// An encoding is one way of escaping characters in text.
type encoding struct {
	// leads are the characters that can start an escape.
	leads string
	// decode reads the escape at the start of s and returns what it stands for
	// and its length, which is 0 when there is none.
	decode func(s string) (string, int)
}

var (
	literal   = encoding{}
	encodings = []encoding{literal, {"%", decodePercent}, {"%+", decodeForm}, {"&", decodeHTML}, {`\`, decodeJSON}}
)

// fold returns text with the escapes of e decoded and each run of white space
// as one space. If offsets is not nil it receives, for each byte of the result
// and for its end, the position in text that it came from.
func (e encoding) fold(text string, offsets *[]int) string {
	var out strings.Builder
	out.Grow(len(text))
	inSpace := false
	for i := 0; i < len(text); {
		var unit string
		var n int
		if strings.IndexByte(e.leads, text[i]) >= 0 {
			unit, n = e.decode(text[i:])
		}
		if n == 0 {
			_, n = utf8.DecodeRuneInString(text[i:])
			unit = text[i : i+n]
		}
		r, _ := utf8.DecodeRuneInString(unit)
		space := unicode.IsSpace(r)
		if space {
			unit = " "
		}
		if !space || !inSpace {
			out.WriteString(unit)
			for j := 0; offsets != nil && j < len(unit); j++ {
				*offsets = append(*offsets, i)
			}
		}
		inSpace = space
		i += n
	}
	if offsets != nil {
		*offsets = append(*offsets, len(text))
	}
	return out.String()
}

// decodePercent reads as many %XX as make up one character.
func decodePercent(s string) (string, int) {
	char := make([]byte, 0, utf8.UTFMax)
	for ; len(s) >= 3 && s[0] == '%' && !utf8.FullRune(char); s = s[3:] {
		b, err := strconv.ParseUint(s[1:3], 16, 8)
		if err != nil {
			break
		}
		char = append(char, byte(b))
	}
	return string(char), 3 * len(char)
}

func decodeForm(s string) (string, int) {
	if s[0] == '+' {
		return " ", 1
	}
	return decodePercent(s)
}

func decodeHTML(s string) (string, int) {
	const longest = len("&DiacriticalGrave;")
	n := strings.IndexByte(s[:min(len(s), longest)], ';') + 1
	if char := html.UnescapeString(s[:n]); utf8.RuneCountInString(char) == 1 {
		return char, n
	}
	return "", 0
}

func decodeJSON(s string) (string, int) {
	if len(s) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(`"'\/bfnrt`, s[1]); i >= 0 {
		return "\"'\\/\b\f\n\r\t"[i : i+1], 2
	}
	first, ok := codeUnit(s)
	if !ok {
		return "", 0
	}
	if second, ok := codeUnit(s[6:]); ok && utf16.IsSurrogate(first) {
		return string(utf16.DecodeRune(first, second)), 12
	}
	return string(first), 6
}

// codeUnit reads a \uXXXX at the start of s.
func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
