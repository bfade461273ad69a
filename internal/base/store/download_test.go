package store

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzSafeName(f *testing.F) {
	for _, seed := range []string{"../../etc/passwd", ".bashrc", "CON.txt", "a\u202egpj.exe", "", "..", `C:\x`, "-rf", strings.Repeat("語", 200) + ".pdf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, suggested string) {
		name := SafeName(suggested)
		if name != filepath.Base(name) || strings.ContainsAny(name[:1], ".-") || strings.ContainsAny(name, "\\:\n\u202e") || len(name) > 151 || !utf8.ValidString(name) || reservedOnWindows.MatchString(name) {
			t.Errorf("%q became %q", suggested, name)
		}
	})
}
