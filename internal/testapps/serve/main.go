//go:build apps

// Serve keeps Gitea, JupyterLab and DokuWiki running for use by hand, until it
// gets SIGINT or SIGTERM:
//
//	scripts/install-apps.sh
//	go run -tags apps ./internal/testapps/serve
package main

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/leanbrowser/leanbrowser-mcp/internal/testapps"
)

func main() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var r runner
	defer r.close()

	gitea := testapps.Gitea(&r)
	fmt.Printf("Gitea       %s  user %s  password %s\n", gitea.URL, gitea.User, gitea.Password)
	jupyter := testapps.Jupyter(&r)
	fmt.Printf("JupyterLab  %s  files in %s\n", jupyter.URL, jupyter.Dir)
	fmt.Printf("DokuWiki    %s/doku.php?id=start\n", testapps.DokuWiki(&r).URL)
	// "go run" does not pass SIGTERM on, so name the process that must get it.
	fmt.Printf("Ready. Stop with Ctrl-C or: kill %d\n", os.Getpid())
	<-signals
}

// A runner is a [testapps.TB] outside a test.
type runner struct{ cleanups []func() }

func (r *runner) Helper() {}

func (r *runner) Cleanup(f func()) { r.cleanups = append(r.cleanups, f) }

func (r *runner) Fatalf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	r.close()
	os.Exit(1)
}

func (r *runner) close() {
	for _, f := range slices.Backward(r.cleanups) {
		f()
	}
}
