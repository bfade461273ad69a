package e2e

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// chromeProcesses returns a descriptor for each process that names the sandbox on its command line.
func (s *sandbox) chromeProcesses() (descriptors []int) {
	s.t.Helper()
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")).in(s.t) {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(s.root+"/")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			if fd, err := unix.PidfdOpen(pid, 0); err == nil {
				descriptors = append(descriptors, fd)
				s.t.Cleanup(func() { _ = unix.Close(fd) })
			}
		}
	}
	if len(descriptors) < 3 {
		s.t.Fatalf("only %d processes of Chrome were found", len(descriptors))
	}
	return descriptors
}

func awaitExits(t *testing.T, descriptors []int) {
	t.Helper()
	for _, fd := range descriptors {
		for {
			n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(patience/time.Millisecond))
			if n == 1 {
				break
			} else if !errors.Is(err, unix.EINTR) {
				t.Fatalf("a process of Chrome lives on (%v)", err)
			}
		}
	}
}

// stuck starts a door, and returns once a call of it is waiting for a page that never comes.
func (s *sandbox) stuck(door string) *rawClient {
	web := newSite(s.t, nil)
	never := web.hold("/")
	c, line := s.raw(door, "--allow", web.host), request
	if door == "mcp" {
		line = toolCall
	}
	c.send(line(1, "browser_open", object{"url": web.url}))
	await(s.t, "the request", never.arrived)
	return c
}

func TestASignalLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for door, signal := range map[string]os.Signal{"mcp": syscall.SIGTERM, "jsonl": syscall.SIGINT} {
		t.Run(door, func(t *testing.T) {
			box := newSandbox(t)
			c := box.stuck(door)
			chrome := box.chromeProcesses()
			check(t, c.cmd.Process.Signal(signal))
			if end := c.wait(); end.code != 0 {
				t.Error(end)
			}
			wantEmpty(t, filepath.Join(box.state, "run"), box.tmp, box.work)
			awaitExits(t, chrome)
		})
	}
}

func TestAHostThatStopsReadingLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	c := box.stuck("mcp")
	chrome := box.chromeProcesses()
	check(t, c.stdout.Close())
	c.send(rpc(2, "ping", nil))
	if end := c.wait(); end.code != 1 {
		t.Error(end)
	}
	wantEmpty(t, filepath.Join(box.state, "run"), box.tmp)
	awaitExits(t, chrome)
}

func TestSIGKILLEndsChromeAndTheNextStartSweeps(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	c := box.stuck("mcp")
	chrome := box.chromeProcesses()
	profiles := func() []string { return must(filepath.Glob(filepath.Join(box.state, "run", "*", "profile"))).in(t) }
	if box.run("", "jsonl"); len(profiles()) != 1 {
		t.Fatalf("beside a second server, the live one has the profiles %q", profiles())
	}
	check(t, c.cmd.Process.Kill())
	c.wait()
	awaitExits(t, chrome)
	box.run("", "jsonl")
	wantEmpty(t, filepath.Join(box.state, "run"), box.tmp)
}

func TestStateIsPrivateAndKeptOutOfOtherFolders(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": `<p id=out></p><script>out.textContent = "visit " + (localStorage.n = +(localStorage.n ?? 0) + 1)</script>`})
	box := newSandbox(t, "LEANBROWSER_HOME=")
	script := request(1, "browser_open", object{"url": web.url}) + "\n" + request(2, "browser_screenshot", nil)
	for _, visit := range []string{"visit 1", "visit 2"} {
		// The widest mask shows the modes that the server itself asks for.
		end := box.runProgram("sh", script, "-c", `umask 0 && exec "$@"`, "sh", binary(t), "jsonl", "--allow", web.host, "--profile", "kept")
		wantText(t, end.stdout, visit, ".png")
	}
	state := filepath.Join(box.home, ".leanbrowser")
	check(t, filepath.WalkDir(state, func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		want := fs.FileMode(0o600)
		if entry.IsDir() {
			want = 0o700
		}
		if got := must(entry.Info()).in(t).Mode().Perm(); got != want {
			t.Errorf("%s has the mode %o, want %o", path, got, want)
		}
		if path == filepath.Join(state, "profiles", "kept") {
			// Chrome chooses the modes inside.
			return fs.SkipDir
		}
		return nil
	}))
	wantEmpty(t, box.work, box.tmp)
}

func TestASignalEndsAServerWhoseOutputIsUnread(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": "<p>" + strings.Repeat("word ", 20_000)})
	for door, line := range map[string]func(any, string, object) string{"mcp": toolCall, "jsonl": request} {
		t.Run(door, func(t *testing.T) {
			box := newSandbox(t)
			output, input, err := os.Pipe()
			check(t, err)
			defer output.Close()
			room := must(unix.FcntlInt(input.Fd(), unix.F_SETPIPE_SZ, 4096)).in(t)
			server := box.command(t.Context(), binary(t), door, "--allow", web.host)
			server.Stdout = input
			server.Stdin = strings.NewReader(line(1, "browser_batch", object{"steps": []object{{"kind": "navigate", "url": web.url}, {"kind": "extract", "max_chars": min(60_000, 4*room)}}}))
			check(t, errors.Join(server.Start(), input.Close()))
			// The reply has begun, and is longer than the pipe.
			must(output.Read(make([]byte, 1))).in(t)
			chrome := box.chromeProcesses()
			check(t, server.Process.Signal(syscall.SIGTERM))
			ended := make(chan error)
			go func() { ended <- server.Wait() }()
			check(t, await(t, "the server's end", ended))
			wantEmpty(t, filepath.Join(box.state, "run"), box.tmp)
			awaitExits(t, chrome)
		})
	}
}
