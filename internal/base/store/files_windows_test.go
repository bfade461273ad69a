package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestASavedFileHasTheMarkOfTheWeb(t *testing.T) {
	path, _, err := SaveAs(strings.NewReader("data"), t.TempDir(), "a.exe")
	if err != nil {
		t.Fatal(err)
	}
	if mark, err := os.ReadFile(path + ":Zone.Identifier"); !strings.Contains(string(mark), "ZoneId=3") {
		t.Errorf("the mark is %q: %v", mark, err)
	}
}

func TestReplaceOutlastsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "held")
	if err := Replace(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	// The delay is the fault itself: a scanner that holds the file for a moment.
	defer time.AfterFunc(200*time.Millisecond, func() { _ = held.Close() }).Stop()
	if err := Replace(path, []byte("new"), 0o600); err != nil {
		t.Error(err)
	}
}
