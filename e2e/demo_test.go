package e2e

import (
	"path/filepath"
	"testing"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	box, demo := newSandbox(t), must(demoBinary()).in(t)
	end := box.runProgram(demo, "", binary(t))
	if end.code != 0 || end.stderr != "" {
		t.Fatal(end)
	}
	wantText(t, end.stdout, "> browser_open", "type Password (the password)", "In the cart: Teapot.", "# Order confirmed", "The shop has this order on record")
	wantEmpty(t, box.tmp, box.state, box.work)

	end = box.with("LEANBROWSER_EXECUTABLE="+filepath.Join(box.root, "none")).runProgram(demo, "", binary(t))
	if wantText(t, end.stdout, "browser_launch_failed"); end.code != 1 {
		t.Errorf("with no browser: %v", end)
	}
}
