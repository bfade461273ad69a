package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func docPages(t *testing.T) (paths []string) {
	for _, pattern := range []string{"../*.md", "../docs/*.md", "../skills/*/*.md"} {
		paths = append(paths, must(filepath.Glob(pattern)).in(t)...)
	}
	return paths
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]*))?\)`), regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for _, path := range docPages(t) {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(string(must(os.ReadFile(path)).in(t)), ""), -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if found[2] != "" && !slices.Contains(anchorsOf(string(must(os.ReadFile(target)).in(t))), found[2]) {
				t.Errorf("%s: %s has no heading for #%s", path, target, found[2])
			}
		}
	}
}
