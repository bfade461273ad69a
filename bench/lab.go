package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	viewportWidth, viewportHeight = 1280, 720

	flagIsolation = "Chrome flags that let only 127.0.0.1 resolve"
)

// lab is what all servers share: one Chrome with one set of flags, and a
// scratch folder for their homes.
type lab struct {
	binary, modules, scratch string
	// chrome is a script that runs the real one with chromeFlags.
	chrome string
}

func newLab(binary, chrome, modules string) (*lab, error) {
	binary, err := absoluteProgram(binary)
	if err != nil {
		return nil, fmt.Errorf("%w; run make build, or correct -binary", err)
	}
	if chrome, err = findChrome(chrome); err != nil {
		return nil, err
	}
	if modules, err = filepath.Abs(modules); err != nil {
		return nil, err
	}
	// Not TMPDIR: sockets go under here, and on macOS their paths would be too long.
	scratch, err := os.MkdirTemp("/tmp", "leanbench")
	if err != nil {
		return nil, err
	}
	l := &lab{binary: binary, modules: modules, scratch: scratch, chrome: filepath.Join(scratch, "chrome")}
	script := fmt.Sprintf("#!/bin/sh\nexec %s \"$@\"\n", shellWords(append([]string{chrome}, chromeFlags()...)...))
	if err := os.WriteFile(l.chrome, []byte(script), 0o700); err != nil {
		return nil, errors.Join(err, l.close())
	}
	return l, nil
}

func (l *lab) close() error { return os.RemoveAll(l.scratch) }

// chromeFlags come before a server's own. Only leanbrowser-mcp has a resolver rule too, a stricter one that its gate needs.
func chromeFlags() []string {
	flags := []string{
		// The rule covers literal addresses as well as names.
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-quic", "--no-first-run",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// command runs a program in a new, empty home. Its environment is built from
// nothing, so that no proxy, key or setting of the user's reaches a server.
func (l *lab) command(argv []string, env ...string) (*exec.Cmd, error) {
	home, err := os.MkdirTemp(l.scratch, "")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = home
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "LANG=C.UTF-8", "DO_NOT_TRACK=1"}, env...)
	// In its own group a server misses Ctrl-C, and can still be closed in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd, nil
}

func findChrome(given string) (string, error) {
	if given != "" {
		return absoluteProgram(given)
	}
	for _, name := range []string{
		"google-chrome-stable", "google-chrome", "chromium", "chromium-browser",
		"microsoft-edge-stable", "microsoft-edge", "brave-browser", "brave",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		"/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
	} {
		if path, err := absoluteProgram(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chrome was found; install one, or name it in LEANBROWSER_EXECUTABLE")
}

func absoluteProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
