package rows

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

// sample copies a version's files, and returns the path of the head.
func sample(t *testing.T, version int) string {
	dir := t.TempDir()
	paths, _ := filepath.Glob(fmt.Sprintf("../../../../testdata/formats/flow-rows-%d.json*", version))
	for _, path := range paths {
		check(t, os.WriteFile(filepath.Join(dir, "rows"+filepath.Ext(path)), contents(t, path), 0o600))
	}
	return filepath.Join(dir, "rows.json")
}

func open(t *testing.T, path string, titles ...string) (*Ledger, []*Entry) {
	t.Helper()
	l, err := Open(path, true)
	check(t, err)
	t.Cleanup(l.Close)
	var rows []map[string]string
	for _, title := range titles {
		rows = append(rows, map[string]string{"title": title})
	}
	return l, l.Match(rows, []string{"title"})
}

func TestEveryFormatResumes(t *testing.T) {
	for version := 1; version <= ledgerFormat.Version; version++ {
		path := sample(t, version)
		for _, newRow := range []string{"", "failed"} {
			l, entries := open(t, path, "Ponds", "Hedges", "Walls")
			if entries[0].Status != "unknown" || !entries[1].Wrote || entries[1].Status != "passed" || entries[1].Run != "20310309-143000123-k3qa" || entries[2].Status != newRow {
				t.Errorf("version %d: %+v, %+v, %+v", version, entries[0], entries[1], entries[2])
			}
			check(t, l.Begin(entries[2], "unknown"))
			check(t, l.End(entries[2], Outcome{Status: "failed"}))
			l.Close()
		}
	}
}

func TestALastLineThatIsCutShortLeavesItsRowAsItBegan(t *testing.T) {
	path := sample(t, 2)
	whole := contents(t, path+"l")
	for cut := bytes.LastIndex(whole, []byte(`{"entry"`)); cut < len(whole)-1; cut++ {
		check(t, os.WriteFile(path+"l", whole[:cut], 0o600))
		l, entries := open(t, path, "Hedges")
		if l.Close(); entries[0].Status != "unknown" {
			t.Fatalf("cut at %d: %+v", cut, entries[0])
		}
	}
}

func TestALedgerThatHasLostRowsIsRefused(t *testing.T) {
	for name, damage := range map[string]func(log string) error{
		"is gone": os.Remove,
		"line 1": func(log string) error {
			return os.WriteFile(log, bytes.SplitN(contents(t, log), []byte("\n"), 2)[1], 0o600)
		},
		"line 2": func(log string) error {
			return os.WriteFile(log, bytes.Replace(contents(t, log), []byte(`"entry":2`), nil, 1), 0o600)
		},
	} {
		path := sample(t, 2)
		check(t, damage(path+"l"))
		if _, err := Open(path, true); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAMarkAddsOneLineAndRewritesNothing(t *testing.T) {
	path := sample(t, 2)
	l, entries := open(t, path, "Walls", "Gates")
	check(t, l.Begin(entries[0], "unknown"))
	before := contents(t, path+"l")
	file, _ := os.Stat(path + "l")
	check(t, l.Begin(entries[1], "unknown"))
	added, kept := bytes.CutPrefix(contents(t, path+"l"), before)
	if now, _ := os.Stat(path + "l"); !kept || !os.SameFile(file, now) || bytes.Count(added, []byte("\n")) != 1 {
		t.Errorf("the mark added %q", added)
	}
}
