package chrome

import (
	"regexp"
	"testing"
)

// A second function of one name would silently take the place of the first.
func TestTopLevelNamesAreUnique(t *testing.T) {
	declared := regexp.MustCompile(`(?m)^(?:export )?(?:async )?(?:function\*?|const|let|class) (\w+)`)
	folders, _ := modules.ReadDir(".")
	for _, folder := range folders {
		files, _ := modules.ReadDir(folder.Name())
		home := map[string]string{}
		for _, file := range files {
			source, _ := modules.ReadFile(folder.Name() + "/" + file.Name())
			for _, match := range declared.FindAllStringSubmatch(string(source), -1) {
				if other, taken := home[match[1]]; taken {
					t.Errorf("%s is declared in %s and in %s", match[1], other, file.Name())
				}
				home[match[1]] = file.Name()
			}
		}
		if len(home) == 0 {
			t.Errorf("no names in %s", folder.Name())
		}
	}
}
