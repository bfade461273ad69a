// Package launch finds and starts Chrome, with its flags and profile, or dials one that is running.
package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Options say which Chrome to start, and how.
type Options struct {
	Executable string
	// Gate is the address of the SOCKS5 proxy that every connection must pass.
	Gate string
	// SocketGate, if set, takes its place for WebSockets. It means that writes are guarded.
	SocketGate string
	Headed     bool
	// Attended leaves Chrome's own prompts to a person at the window.
	Attended      bool
	Width, Height int
	// UserAgent, if set, replaces Chrome's own.
	UserAgent string
	// RunRoot holds a folder for each run. Profile, if set, is kept in place of a throwaway one.
	RunRoot, Profile string
	// OpenPort opens a debugging port on loopback beside the pipe.
	OpenPort bool
	// WebMCP lets pages offer tools.
	WebMCP bool
	// ManyContexts means that browser contexts will come and go all the time.
	ManyContexts bool
}

// Process is a running Chrome and the pipe to it.
type Process struct {
	Pipe   chromedp.Transport
	cmd    *exec.Cmd
	output tail
	exited chan struct{}
}

// Start runs Chrome in a workspace, with no tab. Its crash dumps, which hold what pages held,
// go there too, and its desktop settings are not written to the user's home.
func Start(o Options, w *Workspace) (*Process, error) {
	if err := writePreferences(w.profile, o.Attended, runtime.GOOS); err != nil {
		return nil, err
	}
	_ = os.Remove(w.portFile()) // a kept profile may hold an earlier run's
	childIn, toChild, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromChild, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childIn.Close(), toChild.Close())
	}
	defer func() { _, _ = childIn.Close(), childOut.Close() }()

	p := &Process{cmd: exec.Command(o.Executable, arguments(o, w.profile, runtime.GOOS)...), Pipe: cdp.NewPipe(fromChild, toChild), exited: make(chan struct{})}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.output, 200*time.Millisecond
	p.cmd.Env = append(os.Environ(), "BREAKPAD_DUMP_LOCATION="+filepath.Join(w.Dir, "crashes"), "GSETTINGS_BACKEND=memory")
	attachPipes(p.cmd, childIn, childOut)
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so this one is kept.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait()
			// Chrome's helpers may outlive it, and go on writing to the profile.
			killGroup(p.cmd.Process)
			close(p.exited)
		}
	}()
	if err := <-started; err != nil {
		_ = p.Pipe.Close()
		return nil, fmt.Errorf("%s could not be run: %w", o.Executable, err)
	}
	return p, nil
}

// Stop gives Chrome some time to end by itself, then kills it and all its helpers.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.exited:
		return
	default:
	}
	select {
	case <-p.exited:
	case <-time.After(grace):
		killGroup(p.cmd.Process)
		<-p.exited
	}
}

// Failure waits for the end of a Chrome that has closed its pipe as it started, and explains that.
func (p *Process) Failure() error {
	p.Stop(time.Second)
	words := p.output.lastWords()
	return fmt.Errorf("%s ended as it started (%s); %s. It said: %s", p.cmd.Args[0], p.cmd.ProcessState, remedy(words), words)
}

// tail keeps the end of Chrome's error output.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-4096):]
	return len(p), nil
}

// lastWords returns the last lines, without the D-Bus complaints that every container brings.
func (t *tail) lastWords() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for line := range strings.Lines(string(t.text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.Contains(line, "dbus") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-4):], " | ")
}

// remedy suggests what to do about the words that Chrome died with.
func remedy(words string) string {
	switch lower := strings.ToLower(words); {
	case strings.Contains(lower, "sandbox"):
		return "Chrome's sandbox cannot start here: allow unprivileged user namespaces, or install the browser's sandbox package (Debian: chromium-sandbox)"
	case strings.Contains(lower, "display") || strings.Contains(lower, "x server"):
		return "there is no display: set DISPLAY, or ask for no window (--headed, login)"
	case strings.Contains(lower, "shared librar"):
		return "install the library that it names, or the system's own browser package"
	}
	return "check that --executable is a Chrome, Chromium, Edge or Brave that starts by itself"
}
