package lighthouse

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for report, want := range map[string]string{
		`Runtime error`: "no report",
		`{"lighthouseVersion":"12.0.0","runtimeError":{"message":"Status code: 404"}}`: "Status code: 404",
		`{"lighthouseVersion":"12.0.0","categories":{"seo":{"score":null},"performance":{"score":0.875,"auditRefs":[
			{"id":"lcp","weight":1,"group":"metrics"},{"id":"tbt","weight":3,"group":"metrics"},{"id":"fine","weight":5},{"id":"advice","weight":0}]}},
			"audits":{"lcp":{"title":"LCP","score":0,"numericValue":4000.12345},"tbt":{"title":"TBT","score":0.5},"fine":{"title":"Fine","score":0.9},"advice":{"title":"Advice","score":0}}}`: `"Scores":{"performance":88,"seo":null},"Metrics":{"lcp":4000.123},"Failing":["TBT","LCP"],"Warnings":[]`,
	} {
		found, err := read([]byte(report))
		if text, _ := json.Marshal(found); !strings.Contains(fmt.Sprint(string(text), err), want) {
			t.Errorf("got %s and %v, want %s", text, err, want)
		}
	}
}

func TestABatchFileIsNeverRun(t *testing.T) {
	dir := t.TempDir()
	batch, script := filepath.Join(dir, "lighthouse.CMD"), filepath.Join(dir, "node_modules", "lighthouse", "cli", "index.js")
	if command, err := commandOf(batch); err == nil {
		t.Error(command)
	}
	if err := os.MkdirAll(script, 0o700); err != nil {
		t.Fatal(err)
	}
	if command, err := commandOf(batch); !slices.Equal(command, []string{"node", script}) {
		t.Error(command, err)
	}
}
