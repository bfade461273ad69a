package lazy

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// The linter checks only what is given straight to package regexp.
func TestEachLiteralPatternInTheSourceCompiles(t *testing.T) {
	literal := Regexp("lazy\\.Regexp\\(`([^`]*)`\\)")
	root, found := os.DirFS("../../.."), 0
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".cache" || path == ".git" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		for _, match := range literal().FindAllSubmatch(source, -1) {
			found++
			if _, err := regexp.Compile(string(match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Errorf("found %d patterns: %v", found, err)
	}
}
