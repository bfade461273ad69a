package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the stored answers in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){programName: func() { os.Exit(Run(os.Args[1:])) }})
}

// TestScripts runs each file of testdata in a folder of its own. No script starts Chrome.
func TestScripts(t *testing.T) {
	formats, err := filepath.Abs("../../testdata/formats")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+filepath.Join(env.WorkDir, "home"), "LEANBROWSER_HOME="+filepath.Join(env.WorkDir, "state"),
				"LEANBROWSER_NO_KEYRING=true", "TZ=UTC", "FORMATS="+formats, "GORACE=atexit_sleep_ms=0")
			return nil
		},
	})
}

var (
	age     = regexp.MustCompile(`-?[\d,]+ (minute|hour|day)s?\b|"saved":"[^"]+"`)
	padding = regexp.MustCompile(`  +`)
)

// exits is the command "exits CODE ARG...". It runs the program, checks its exit code, and adds what
// it printed to the file "got", with ! before each line of standard error. A script ends with "cmp got want".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(programName, args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); fmt.Sprint(code) != args[0] {
		ts.Fatalf("the exit code is %d", code)
	}
	printed := ts.ReadFile("stdout")
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		printed += "! " + line
	}
	// An age and the script's folder differ from run to run, and so does the width of their columns.
	folderInColumn := regexp.MustCompile(regexp.QuoteMeta(ts.Getenv("WORK")) + `\S*  `).MatchString(printed)
	if (age.MatchString(printed) || folderInColumn) && args[1] != "help" {
		printed = padding.ReplaceAllString(age.ReplaceAllString(printed, "AGE"), "  ")
	}
	got, _ := os.ReadFile(ts.MkAbs("got"))
	got = fmt.Appendf(got, "$ %s\n%s", strings.TrimSpace(strings.Join(args[1:], " ")), printed)
	ts.Check(os.WriteFile(ts.MkAbs("got"), []byte(strings.NewReplacer(ts.Getenv("WORK"), "$WORK", ts.Getenv("FORMATS"), "$FORMATS").Replace(string(got))), 0o600))
}
