// Package percent decodes the escapes of a URL.
package percent

import (
	"strconv"
	"strings"
)

// Decode leaves a % that starts no escape as it is, as browsers do and net/url does not.
func Decode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(value), i+2
			}
		}
		decoded = append(decoded, c)
	}
	return string(decoded)
}
