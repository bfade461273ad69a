//go:build widgets

package browser

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWidgetComponents(t *testing.T) {
	const folder = "../testdata/components"
	modules, _ := filepath.Abs("../.cache/components/node_modules")
	sources, _ := filepath.Glob(folder + "/src/*")
	built := t.TempDir()
	// Without its install script, bin/esbuild is a Node program that starts the real one.
	cmd := exec.CommandContext(t.Context(), "node", append([]string{filepath.Join(modules, "esbuild/bin/esbuild"), "--bundle", "--minify", "--jsx=automatic",
		"--loader:.ttf=dataurl", "--log-level=error", `--define:process.env.NODE_ENV="production"`, "--define:process.env={}", "--outdir=" + built}, sources...)...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("bundling (make test-widgets installs the libraries): %v\n%s", err, output)
	}
	mux := http.NewServeMux()
	mux.Handle("/built/", http.StripPrefix("/built/", http.FileServer(http.Dir(built))))
	mux.HandleFunc("/{page}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><html lang=en><meta charset=utf-8><title>Task</title><link rel=stylesheet href="/built/%[1]s.css"><div id=app></div><script src="/built/%[1]s.js"></script>`,
			strings.TrimSuffix(r.PathValue("page"), ".html"))
	})
	runCases(t, folder, mux)
}
