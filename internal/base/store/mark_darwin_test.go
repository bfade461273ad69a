package store

import (
	"os/exec"
	"strings"
	"testing"
)

func TestASavedFileIsQuarantined(t *testing.T) {
	path, _, err := SaveAs(strings.NewReader("data"), t.TempDir(), "a.command")
	if err != nil {
		t.Fatal(err)
	}
	if mark, err := exec.Command("xattr", "-p", "com.apple.quarantine", path).Output(); !strings.Contains(string(mark), ";leanbrowser-mcp;") {
		t.Errorf("the attribute is %q: %v", mark, err)
	}
}
