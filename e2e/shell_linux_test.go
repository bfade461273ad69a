package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const counter = `<input aria-label=Note oninput="o.textContent = 'Noted ' + value"><button onclick="o.textContent = 'Bought ' + ++n">Buy</button><p id=o></p><script>n = 0</script>`

// newShell is a sandbox whose default session is closed with the test. Its state folder's path is too long for a socket.
func newShell(t *testing.T) *sandbox {
	box := newSandbox(t)
	box.state = filepath.Join(box.state, strings.Repeat("long", 30))
	box = box.with("LEANBROWSER_HOME=" + box.state)
	t.Cleanup(func() {
		// The test's context has ended by now.
		if out, err := box.command(context.Background(), binary(t), "session", "close").CombinedOutput(); err != nil {
			t.Errorf("session close: %v\n%s", err, out)
		}
	})
	return box
}

// do returns all that a command printed, and checks its exit code.
func (s *sandbox) do(code int, args ...string) string {
	s.t.Helper()
	end := s.run("", append([]string{"do"}, args...)...)
	if end.code != code {
		s.t.Fatalf("do %q: want exit %d, got %v", args, code, end)
	}
	return end.stdout + end.stderr
}

// server returns a descriptor of the one session's server.
func (s *sandbox) server() int {
	s.t.Helper()
	var list struct{ Sessions []struct{ PID int } }
	check(s.t, json.Unmarshal([]byte(s.run("", "session", "list", "--json").stdout), &list))
	if len(list.Sessions) != 1 {
		s.t.Fatalf("the sessions are %v", list.Sessions)
	}
	fd := must(unix.PidfdOpen(list.Sessions[0].PID, 0)).in(s.t)
	s.t.Cleanup(func() { _ = unix.Close(fd) })
	return fd
}

func TestAJourneyFromTheShell(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, map[string]string{"/": counter}), newShell(t)
	wantText(t, box.do(2, "tabs", "--serve", "nowhere"), "is not a folder")
	wantText(t, box.do(1, "navigate", web.url), "`leanbrowser-mcp session close`", "--allow "+web.host, "--dev")
	wantText(t, box.do(2, "navigate", web.url, "--dev"), "--dev would change them", "session close")
	box.run("", "session", "close")

	buy := refIn(t, box.do(0, "navigate", web.url, "--dev"), "button Buy")
	wantText(t, box.do(0, "click", buy), "click: changed", "Bought 1")
	wantText(t, box.do(0, "--dev", "click", "Buy", "--json"), `"version":"leanbrowser-jsonl/1"`, `"ok":true`, "Bought 2")
	wantText(t, box.run("click Buy\r\nclick Buy\r\n", "do", "tab_id=t1").stdout, "0-1 changed", "Bought 4")
	wantText(t, box.do(0, "type", "Note", "--", "--secret=a"), "Noted --secret=a")
	wantText(t, box.do(1, "click", "Sell", "timeout_ms=1"), "error not_found")
	wantText(t, box.do(2, "type", "Note", "caf\xe9"), "not UTF-8")
	wantText(t, box.do(0, "inspect", "requests"), "GET "+web.url)
	must(os.Stat(capture(t, box.do(0, "screenshot"), ` in (\S+)`))).in(t)
	wantText(t, box.with("LEANBROWSER_DENY=example.com").do(2, "tabs"), "LEANBROWSER_DENY would change them")

	elsewhere := box.with()
	elsewhere.work = box.home
	wantText(t, elsewhere.run("", "session", "close").stderr, "no such session")

	check(t, filepath.Walk(filepath.Join(box.state, "sessions"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", path, info.Mode())
		}
		return err
	}))
	running := append(box.chromeProcesses(), box.server())
	box.run("", "session", "close")
	wantEmpty(t, filepath.Join(box.state, "run"), box.tmp, box.work)
	awaitExits(t, running)
}

func TestCommandsThatStartAtOnceGetOneServer(t *testing.T) {
	t.Parallel()
	const commands = 5
	web, box := newSite(t, map[string]string{"/": counter}), newShell(t)
	var all sync.WaitGroup
	for range commands {
		all.Go(func() {
			if end := box.run("", "do", "new_tab", web.url, "--allow", web.host); end.code != 0 {
				t.Error(end)
			}
		})
	}
	all.Wait()
	if tabs := box.do(0, "tabs"); strings.Count(tabs, web.url) != commands {
		t.Errorf("want %d tabs:\n%s", commands, tabs)
	}
}

func TestASessionOutlastsItsServer(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, map[string]string{"/": counter}), newShell(t)
	box.with("LEANBROWSER_DENY=localhost").do(0, "navigate", web.url, "--dev")

	running := append(box.chromeProcesses(), box.server())
	check(t, unix.PidfdSendSignal(box.server(), syscall.SIGKILL, nil, 0))
	awaitExits(t, running)
	wantText(t, box.run("", "session", "list").stderr, "No session")
	wantText(t, box.do(1, "click", "Buy"), "error browser_closed", "was killed")
	wantText(t, box.do(0, "navigate", web.url), "restart: ", "Buy")
	wantText(t, box.do(1, "navigate", strings.Replace(web.url, "127.0.0.1", "localhost", 1)), "--deny localhost")

	running = append(box.chromeProcesses(), box.server())
	newer := filepath.Join(t.TempDir(), "leanbrowser-mcp")
	check(t, os.WriteFile(newer, must(os.ReadFile(binary(t))).in(t), 0o700))
	wantText(t, box.runProgram(newer, "", "do", "navigate", web.url).stdout, "another build", "Buy")
	awaitExits(t, running)

	// With its folder gone, no command could reach it.
	running = append(box.chromeProcesses(), box.server())
	check(t, os.RemoveAll(filepath.Join(box.state, "sessions")))
	awaitExits(t, running)
	wantEmpty(t, filepath.Join(box.state, "run"))
}

func TestAServerThatHangsIsReplaced(t *testing.T) {
	long(t)
	t.Parallel()
	web, box := newSite(t, map[string]string{"/": counter}), newShell(t)
	box.do(0, "navigate", web.url, "--allow", web.host)
	running := append(box.chromeProcesses(), box.server())
	check(t, unix.PidfdSendSignal(box.server(), syscall.SIGSTOP, nil, 0))
	wantText(t, box.do(0, "navigate", web.url), "did not answer", "Buy")
	awaitExits(t, running)
}

func TestAnInterruptedCommandFreesItsTab(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, map[string]string{"/": counter}), newShell(t)
	told := web.hold("/told")
	told.release()
	command := box.command(t.Context(), binary(t), "do", "--dev")
	command.Stdin = strings.NewReader(fmt.Sprintf("navigate %s/told\nwait ms=20000\nnavigate %[1]s/later", web.url))
	check(t, command.Start())
	await(t, "the first step", told.arrived)
	check(t, command.Process.Kill())
	_ = command.Wait()
	wantText(t, box.do(0, "navigate", web.url), "Buy")
	if later := web.asked("/later"); len(later) > 0 {
		t.Errorf("the batch went on: %v", later)
	}
}

func TestIdleClosesChromeOnEveryDoor(t *testing.T) {
	t.Parallel()
	for _, door := range []string{"do", "mcp"} {
		t.Run(door, func(t *testing.T) {
			web, box := newSite(t, map[string]string{"/": counter}), newShell(t)
			open := func() string { return box.run("", "do", "open", web.url, "--dev", "--idle", "1ms").stdout }
			if door == "mcp" {
				c := box.mcp(olderRevision, "--dev", "--idle", "1ms")
				open = func() string { return c.call("browser_open", object{"url": web.url}).text }
			}
			page, replied := web.hold("/"), make(chan string)
			go func() { replied <- open() }()
			await(t, "the request", page.arrived)
			chrome := box.chromeProcesses()
			page.release()
			wantText(t, await(t, "the reply", replied), "Buy")
			awaitExits(t, chrome)
			wantText(t, open(), "after 1ms without a call (--idle)", "Buy")
		})
	}
}
