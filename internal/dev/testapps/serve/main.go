//go:build apps

// Serve keeps the named applications, or all, running for use by hand, until it
// gets SIGINT or SIGTERM:
//
//	scripts/install-apps.sh
//	go run -tags apps ./internal/dev/testapps/serve [NAME...]
package main

import (
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// starters start an application each, and say how to use it.
var starters = map[string]func(testapps.TB) string{
	"gitea": func(t testapps.TB) string {
		app := testapps.Gitea(t)
		return app.URL + "  user " + app.User + "  password " + app.Password
	},
	"jupyter": func(t testapps.TB) string {
		app := testapps.Jupyter(t)
		return app.URL + "  files in " + app.Dir
	},
	"dokuwiki": func(t testapps.TB) string { return testapps.DokuWiki(t).URL + "/doku.php?id=start" },
	"node-red": func(t testapps.TB) string { return testapps.NodeRED(t).URL },
	"wordpress": func(t testapps.TB) string {
		app := testapps.WordPress(t)
		return app.URL + "/wp-admin/  user " + app.User + "  password " + app.Password
	},
	"code-server": func(t testapps.TB) string {
		app := testapps.CodeServer(t)
		return app.URL + "  files in " + app.Dir
	},
}

func main() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var r runner
	defer r.close()

	all, names := slices.Sorted(maps.Keys(starters)), os.Args[1:]
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if starters[name] == nil {
			r.Fatalf("there is no application %q; there are %s", name, strings.Join(all, ", "))
		}
		fmt.Printf("%-12s %s\n", name, starters[name](&r))
	}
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
