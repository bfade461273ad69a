// Package e2e tests the built binary, with a real Chrome, as its users meet it.
package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the stored files under testdata")

// patience turns a hang into a failure. No test that passes waits for it.
const patience = 2 * time.Minute

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "lb-bin"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

var (
	plainBinary = sync.OnceValues(func() (string, error) { return build("cmd/leanbrowser-mcp", false) })
	demoBinary  = sync.OnceValues(func() (string, error) { return build("internal/dev/demo", false) })
	// serverBinary has the race detector if the tests do. That makes a start ten times as dear,
	// so it is for the servers, whose calls run side by side, and not for each short command.
	serverBinary = sync.OnceValues(func() (string, error) {
		if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
			return build("cmd/leanbrowser-mcp", true)
		}
		return plainBinary()
	})
)

// build compiles a command of this module.
func build(pkg string, race bool) (string, error) {
	// go test keeps a result until a file that the test looked at changes, and it cannot see what go build reads.
	for _, dir := range []string{"browser", "cmd", "internal", "mcp", "policy", "receipts", "snapshot", "skills", "agents", "plugin.go", "go.mod"} {
		_ = filepath.WalkDir(filepath.Join("..", dir), func(_ string, _ fs.DirEntry, err error) error { return err })
	}
	path := filepath.Join(buildDir, fmt.Sprint("race-", race), filepath.Base(pkg))
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	args := []string{"build", "-buildvcs=false", "-ldflags=-w", "-o", path}
	if race {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "../"+pkg)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build %s: %w\n%s", pkg, err, out)
	}
	return path, nil
}

// binary is the path of leanbrowser-mcp.
func binary(t testing.TB) string {
	t.Helper()
	return must(plainBinary()).in(t)
}

type fallible[T any] struct {
	value T
	err   error
}

// must(f()).in(t) is the value of f, whose error ends the test.
func must[T any](value T, err error) fallible[T] { return fallible[T]{value, err} }

func (f fallible[T]) in(t testing.TB) T {
	t.Helper()
	check(t, f.err)
	return f.value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sandbox is the folders and variables that a run of the binary has. It inherits only PATH, so no proxy.
type sandbox struct {
	t testing.TB
	// root holds the others: HOME, LEANBROWSER_HOME, the working folder and TMPDIR.
	root, home, state, work, tmp string
	env                          []string
}

// newSandbox takes further variables as NAME=VALUE.
func newSandbox(t testing.TB, env ...string) *sandbox {
	t.Helper()
	// Chrome makes a socket under TMPDIR, and the path of t.TempDir is too long for one.
	root := must(os.MkdirTemp("", "lb")).in(t)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	s := &sandbox{t: t, root: root, home: filepath.Join(root, "home"), state: filepath.Join(root, "state"), work: filepath.Join(root, "work"), tmp: filepath.Join(root, "tmp")}
	for _, dir := range []string{s.home, s.work, s.tmp} {
		check(t, os.Mkdir(dir, 0o700))
	}
	s.env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "LEANBROWSER_HOME=" + s.state, "TMPDIR=" + s.tmp,
		// No test may reach the keyring of the person who runs it.
		"LEANBROWSER_NO_KEYRING=true", "GORACE=halt_on_error=1 atexit_sleep_ms=0"}, env...)
	return s
}

// with returns the same folders with more variables.
func (s *sandbox) with(env ...string) *sandbox {
	more := *s
	more.env = slices.Concat(s.env, env)
	return &more
}

func (s *sandbox) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = s.env, s.work, patience
	return cmd
}

// finished is a command that has ended.
type finished struct {
	stdout, stderr string
	code           int
}

func (f finished) String() string {
	return fmt.Sprintf("exit %d\n-- stdout\n%s\n-- stderr\n%s", f.code, f.stdout, f.stderr)
}

// run runs the binary to its end, with stdin as all of its input.
func (s *sandbox) run(stdin string, args ...string) finished {
	s.t.Helper()
	return s.runProgram(binary(s.t), stdin, args...)
}

func (s *sandbox) runProgram(program, stdin string, args ...string) finished {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := s.command(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return finished{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNoText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%s", part, text)
		}
	}
}

// await returns the next value of a channel, or its zero value once it is closed.
func await[T any](t testing.TB, what string, c <-chan T) T {
	t.Helper()
	select {
	case value := <-c:
		return value
	case <-time.After(patience):
		t.Fatalf("still waiting for %s", what)
		panic("unreachable")
	}
}

// wantEmpty checks that folders hold nothing, or do not exist.
func wantEmpty(t testing.TB, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Errorf("%s holds %v", dir, entries)
		}
	}
}

// long marks a sweep or a test at a size limit, which CI has no time for.
func long(t *testing.T) {
	if testing.Short() {
		t.Skip("make test-long runs it")
	}
}
