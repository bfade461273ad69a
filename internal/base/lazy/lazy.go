// Package lazy puts off work that most runs never need, which spares them its time at the start and its memory.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is regexp.MustCompile at the first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
