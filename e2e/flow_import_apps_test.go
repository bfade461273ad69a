//go:build apps

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// The script also has @puppeteer/replay parse the Recorder's files. With -update, what it records replaces the stored recordings.
func TestAppWhatPlaywrightRecordsNowReplays(t *testing.T) {
	data, folder := must(filepath.Abs(importData)).in(t), t.TempDir()
	if *update {
		folder = filepath.Join(data, "codegen")
	}
	s := newSandbox(t, "NODE_PATH="+must(filepath.Abs("../.cache/import/node_modules")).in(t))
	s.mustRun("node", filepath.Join(data, "record.cjs"), must(launch.FindExecutable(os.Getenv("LEANBROWSER_EXECUTABLE"))).in(t), folder)
	importAndReplay(t, folder)
}
