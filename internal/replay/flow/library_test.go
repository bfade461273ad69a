package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

const formats = "../../../testdata/formats/"

func TestTheStoredFormatsOpenWhole(t *testing.T) {
	for _, file := range []string{"flow-1.yaml", "flow-2.yaml"} {
		source, err := Library{t.TempDir()}.Locate(formats + file)
		check(t, err)
		check(t, source.parse())
		if again := flowfile.Encode(source.Flow); again != source.Text {
			t.Errorf("%s lost something:\n%s", file, again)
		}
	}

	var h History
	var run *Run
	for _, file := range []string{"flow-run-2.json", "flow-run-1.json"} {
		h, run = History{t.TempDir()}, &Run{}
		check(t, runFormat.Load(formats+file, run))
		check(t, h.save(run))
		if again := contents(t, h.runPath(run.ID)); again != strings.Replace(contents(t, formats+file), "leanbrowser-flow-run/1", runFormat.String(), 1) {
			t.Errorf("%s lost something:\n%s", file, again)
		}
	}
	check(t, os.WriteFile(h.pinPath(), []byte(contents(t, formats+"flow-pin-1.json")), 0o600))
	if pinned, err := h.Run(Pinned); err != nil || !pinned.Pinned || pinned.Screenshot != filepath.Join(h.dir, run.ID, "step-001.png") {
		t.Errorf("%+v, %v", pinned, err)
	}
}

func TestRetentionSparesFailuresAndThePin(t *testing.T) {
	h := History{t.TempDir()}
	for i := range keptRuns + 5 {
		status := Passed
		if i == 1 {
			status = Failed
		}
		path := h.runPath(fmt.Sprintf("%03d", i))
		check(t, os.Mkdir(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, fmt.Appendf(nil, `{"schema":%q,"status":%q}`, runFormat, status), 0o600))
	}
	check(t, h.Pin("000"))
	check(t, os.WriteFile(h.runPath("002"), []byte(`{"schema":"leanbrowser-flow-run/99"}`), 0o600))
	h.prune()
	if ids := h.ids(); strings.Join(ids[keptRuns-1:], " ") != "005 002 001 000" {
		t.Errorf("kept %q", ids)
	}
}

func TestSavingLosesNoEarlierFlow(t *testing.T) {
	l := Library{t.TempDir()}
	f, err := flowfile.Parse("", "- kind: back")
	check(t, err)
	source, _, err := l.Save("a", f)
	check(t, err)
	for text, replaced := range map[string]bool{"- kind: reload # mine\n": true, "schema: leanbrowser-flow/99\n": false, "- kind: [\n": false} {
		check(t, os.WriteFile(source.Path, []byte(text), 0o600))
		kept := source.Path
		if _, backup, err := l.Save("a", f); (err == nil) != replaced {
			t.Errorf("%q: %v", text, err)
		} else if replaced {
			kept = backup
		}
		if contents(t, kept) != text {
			t.Errorf("%q is lost", text)
		}
	}
	if _, _, err := l.Save("../a", f); err == nil {
		t.Error("a path was taken for a name")
	}
}

func TestAUsersFileIsHealedOnlyOnRequest(t *testing.T) {
	const text = "\uFEFF# mine\r\n- kind: click\r\n  name: Save\r\n"
	dir := t.TempDir()
	path := filepath.Join(dir, "mine.yml")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	for _, c := range []struct {
		update bool
		want   string
	}{{false, text}, {true, "\uFEFF# mine\r\n- kind: click\r\n  name: Store\r\n  fingerprint: {name: Store, position: [0, 0]}\r\n"}} {
		source, err := Library{t.TempDir()}.Locate(path)
		check(t, err)
		check(t, source.Read())
		r := newReplay(nil, source, Options{Update: c.update}, nil)
		r.healed[0] = source.Steps[0].WithTarget(browser.Element{Name: "Store"}, flowfile.Templater{})
		r.storeHealedTargets()
		if left, _ := os.ReadDir(dir); contents(t, path) != c.want || r.run.Updated != c.update || len(left) != 1 {
			t.Errorf("update %t: %q, %q, %v", c.update, contents(t, path), r.run.Notes, left)
		}
	}
}
