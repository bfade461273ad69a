//go:build apps

package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// The person is xdotool, at a Chromium whose remote debugging is turned on as chrome://inspect does it.
func TestAppThePersonsOwnChromeAsksThemFirst(t *testing.T) {
	web := newSite(t, map[string]string{"/": "<title>Mine</title><script>document.cookie = 'who=ada'; fetch('/ready')</script>", "/who": "<script>document.write('Hello ', document.cookie)</script>"})
	desk := newSandbox(t, "LEANBROWSER_ALLOW="+web.host).withDisplay()
	observe := []string{"observe", web.url + "/who", "--cdp-url", "auto"}
	wantText(t, desk.run("", observe...).String(), "exit 1", "chrome://inspect/#remote-debugging")

	// Chrome takes the port of its last run, and else 9222.
	free := must(net.Listen("tcp", "127.0.0.1:0")).in(t)
	check(t, free.Close())
	profile := filepath.Join(desk.home, ".config", "chromium")
	check(t, os.MkdirAll(profile, 0o700))
	check(t, os.WriteFile(filepath.Join(profile, "DevToolsActivePort"), fmt.Append(nil, free.Addr().(*net.TCPAddr).Port), 0o600))
	check(t, os.WriteFile(filepath.Join(profile, "Local State"), []byte(`{"devtools":{"remote_debugging":{"user-enabled":true}}}`), 0o600))
	ready := web.hold("/ready")
	chrome := desk.command(t.Context(), must(launch.FindExecutable(os.Getenv("LEANBROWSER_EXECUTABLE"))).in(t), "--user-data-dir="+profile, "--no-first-run", "--disable-gpu", "--password-store=basic",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-background-networking", "--window-position=0,0", "--window-size=1000,700", web.url)
	if !launch.Sandboxed() {
		chrome.Args = append(chrome.Args, "--no-sandbox")
	}
	chrome.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, chrome.Start())
	t.Cleanup(func() { _, _ = syscall.Kill(-chrome.Process.Pid, syscall.SIGKILL), chrome.Wait() })
	await(t, "the person's page", ready.arrived)

	// The dialog has no window of its own to wait for, so the person acts until the command ends.
	// Chrome ignores a click that follows another too soon.
	answer := func(action ...string) string {
		done := make(chan finished, 1)
		go func() { done <- desk.run("", observe...) }()
		for {
			select {
			case end := <-done:
				return end.String()
			case <-time.After(time.Second):
				desk.runProgram("xdotool", "", action...)
			}
		}
	}
	wantText(t, answer("search", "--onlyvisible", "--name", "^Mine", "windowfocus", "key", "Escape"), "exit 1", "did not allow")
	if asked := web.asked("/who"); len(asked) > 0 {
		t.Errorf("a refused connection loaded %q", asked)
	}
	wantText(t, answer("mousemove", "663", "306", "click", "1"), "exit 0", "press Allow", "Hello who=ada")
}
