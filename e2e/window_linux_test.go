package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// withDisplay starts an X server of the test's own.
func (s *sandbox) withDisplay() *sandbox {
	s.t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset")
	output := must(server.StdoutPipe()).in(s.t)
	check(s.t, server.Start())
	s.t.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() })
	return s.with("DISPLAY=:" + strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n')).in(s.t)))
}

// readUntil returns what r gives, up to some words.
func readUntil(t testing.TB, r io.Reader, words string) string {
	t.Helper()
	var got bytes.Buffer
	for !strings.Contains(got.String(), words) {
		if _, err := io.CopyN(&got, r, 1); err != nil {
			t.Fatalf("%q never came (%v):\n%s", words, err, &got)
		}
	}
	return got.String()
}

// The person is xdotool: keys go through the X server to a real window.
func TestAPersonSignsInAtAWindow(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"Enter", "closing"} {
		t.Run(ending, func(t *testing.T) {
			url, host, signedIn := newClub(t)
			box := newSandbox(t, "LEANBROWSER_ALLOW="+host)
			box.must("", "site", "add", "club", "--url", url)
			desk := box.withDisplay()
			login := desk.command(t.Context(), binary(t), "login", "club")
			input, output := must(login.StdinPipe()).in(t), must(login.StderrPipe()).in(t)
			check(t, login.Start())
			readUntil(t, output, "close the window.")
			person := func(args ...string) {
				t.Helper()
				if end := desk.runProgram("xdotool", "", args...); end.code != 0 {
					t.Fatal(end)
				}
			}
			// The field is tall, so that this point is on it whatever the window's bars take.
			person("search", "--sync", "--onlyvisible", "--name", "^Club", "windowfocus", "--sync", "%1", "mousemove", "--window", "%1", "60", "300", "click", "1")
			person("type", clubPassword+"\n")
			await(t, "the sign-in", signedIn)
			if ending == "Enter" {
				must(io.WriteString(input, "\n")).in(t)
			} else {
				check(t, input.Close())
				person("key", "ctrl+w")
			}
			wantText(t, string(must(io.ReadAll(output)).in(t)), "Saved club/default (cookies: 1, storage items: 1)")
			check(t, login.Wait())
			wantText(t, box.must("", "observe", url, "--site", "club").stdout, "Signed in", "token true")
			box.wantInNoFile(clubPassword, clubSession, clubToken)
		})
	}
}

func TestWithNoDisplayLoginSaysWhatElseToDo(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, "LEANBROWSER_AUTHORITY=local")
	box.must("", "site", "add", "club", "--url", newSite(t, nil).url)
	box.refuses(1, "--storage-state", "", "login", "club")
}

// newTerminal returns a person's end of a pseudo-terminal, and a program's.
func newTerminal(t *testing.T) (screen, terminal *os.File) {
	screen = must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)).in(t)
	check(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	terminal = must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)).in(t)), os.O_RDWR|unix.O_NOCTTY, 0)).in(t)
	t.Cleanup(func() { terminal.Close(); screen.Close() })
	return screen, terminal
}

func TestAFlowAsksOnItsTerminal(t *testing.T) {
	t.Parallel()
	screen, terminal := newTerminal(t)
	box, web := newSandbox(t), newSite(t, nil)
	run := box.command(t.Context(), binary(t), "flow", "run", box.flowFile("visit.yaml", `[{kind: navigate, url: "`+web.url+`/page"}]`))
	run.Stdin, run.Stdout, run.Stderr = terminal, terminal, terminal
	check(t, run.Start())
	// So that the screen ends with the command, and a missing question is no hang.
	check(t, terminal.Close())
	wantText(t, readUntil(t, screen, "[once/always/no] "), web.host)
	must(screen.WriteString("once\r")).in(t)
	if check(t, run.Wait()); len(web.asked("/page")) != 1 {
		t.Errorf("the site had %q", web.asked("/"))
	}
}

func TestAtATerminalASecretIsNotEchoed(t *testing.T) {
	t.Parallel()
	screen, terminal := newTerminal(t)
	echoes := func() bool {
		return must(unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)).in(t).Lflag&unix.ECHO != 0
	}

	box := newSandbox(t)
	for typed, says := range map[string]string{"hunter22\r": "is stored", "hunter\x03": "nothing was stored"} {
		set := box.command(t.Context(), binary(t), "secret", "set", "pw", "--origin", "a.test")
		set.Stdin, set.Stdout, set.Stderr = terminal, terminal, terminal
		check(t, set.Start())
		readUntil(t, screen, "(not shown): ")
		must(screen.WriteString(typed)).in(t)
		wantNoText(t, readUntil(t, screen, says), "hunter")
		if _ = set.Wait(); !echoes() {
			t.Error("the terminal was left without its echo")
		}
	}
}
