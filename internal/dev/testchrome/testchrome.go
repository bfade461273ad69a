// Package testchrome starts, for tests, a Chrome that someone else owns: one with a debugging port on loopback.
package testchrome

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp/remote"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// Chrome is a running browser. It resolves no name but localhost and *.test, which are loopback.
type Chrome struct {
	// URL is its http address, Socket its ws one, and Downloads its owner's download folder.
	URL, Socket, Downloads string

	t testing.TB
}

// Start returns a Chrome with one blank tab. It ends with the test.
func Start(t testing.TB, flags ...string) *Chrome {
	t.Helper()
	executable, err := launch.FindExecutable(os.Getenv("LEANBROWSER_EXECUTABLE"))
	if err != nil {
		t.Fatal(err)
	}
	// Chrome makes a socket under TMPDIR, and the path of t.TempDir is too long for one.
	home, err := os.MkdirTemp("", "lb")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--disable-gpu", "--remote-debugging-port=0", "--user-data-dir=" + filepath.Join(home, "profile"), "--no-first-run",
		"--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--no-proxy-server", "--disable-background-networking",
		"--disable-component-update", "--disable-extensions", "--disable-popup-blocking", "--allow-loopback-in-peer-connection", "--password-store=basic", "--use-mock-keychain",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,MediaRouter", "about:blank"}
	if !launch.Sandboxed() {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(executable, append(args, flags...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home}
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		// Its helpers hold the pipe until they have gone too.
		giveUp := time.AfterFunc(10*time.Second, func() { _ = stderr.Close() })
		defer giveUp.Stop()
		_, _ = io.Copy(io.Discard, stderr)
		_ = cmd.Wait()
		_ = os.RemoveAll(home)
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if socket, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			return &Chrome{URL: "http://" + strings.Split(socket, "/")[2], Socket: socket, Downloads: filepath.Join(home, "Downloads"), t: t}
		}
	}
	t.Fatal("Chrome ended without opening a debugging port")
	return nil
}

func (c *Chrome) ask(method, path string, answer any) {
	c.t.Helper()
	request, _ := http.NewRequest(method, c.URL+path, nil)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		c.t.Fatalf("the owner's Chrome does not answer: %v", err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		c.t.Fatal(err)
	}
}

// Open opens a tab as the owner would, and does not wait for its page.
func (c *Chrome) Open(address string) {
	c.t.Helper()
	c.ask(http.MethodPut, "/json/new?"+url.PathEscape(address), new(any))
}

// Tabs returns the sorted addresses of all tabs, whoever opened them.
func (c *Chrome) Tabs() (addresses []string) {
	c.t.Helper()
	var targets []struct{ Type, URL string }
	c.ask(http.MethodGet, "/json/list", &targets)
	for _, target := range targets {
		if target.Type == "page" {
			addresses = append(addresses, target.URL)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// DropInput makes the tab at an address ignore all input until the test ends, as a prompt of the browser's does.
func (c *Chrome) DropInput(address string) {
	c.t.Helper()
	var targets []struct{ URL, WebSocketDebuggerURL string }
	c.ask(http.MethodGet, "/json/list", &targets)
	for _, target := range targets {
		if target.URL != address {
			continue
		}
		conn, err := remote.DialContext(c.t.Context(), target.WebSocketDebuggerURL)
		if err != nil {
			c.t.Fatal(err)
		}
		c.t.Cleanup(func() { _ = conn.Close() })
		command := &cdproto.Message{ID: 1, Method: "Input.setIgnoreInputEvents", Params: []byte(`{"ignore":true}`)}
		if err := errors.Join(conn.Write(c.t.Context(), command), conn.Read(c.t.Context(), new(cdproto.Message))); err != nil {
			c.t.Fatal(err)
		}
		return
	}
	c.t.Fatalf("no tab shows %s", address)
}
