//go:build apps

package e2e

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// begin starts a command, whose output is all there once it has been waited for.
func (s *sandbox) begin(args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, out := s.command(s.t.Context(), binary(s.t), args...), new(bytes.Buffer)
	cmd.Stdout, cmd.Stderr = out, out
	check(s.t, cmd.Start())
	return cmd, out
}

// Each part ends with no session left, on a Grid of two nodes with a slot each.
func TestAppGridLendsAndTakesBack(t *testing.T) {
	grid := testapps.Grid(t, 2, 1)
	web := newSite(t, map[string]string{"/": counter + `<a href=/next target=_blank>More</a>`, "/next": "<p>The next page"})
	host, hub := strings.TrimPrefix(web.url, "http://"), must(url.Parse(grid.URL)).in(t)
	env := []string{"LEANBROWSER_GRID_URL=" + grid.URL, "LEANBROWSER_ALLOW=" + host}
	part := func(name string, test func(*testing.T, *sandbox)) {
		t.Run(name, func(t *testing.T) { test(t, newSandbox(t, env...)) })
		grid.Await(0, 0)
	}

	part("a task over MCP", func(t *testing.T, s *sandbox) {
		c := s.mcp(olderRevision, "--grid-url", grid.URL+"/wd/hub")
		c.ok("browser_open", object{"url": web.url})
		wantText(t, c.ok("browser_batch", object{"do": "type Note tea\nclick Buy expect='Bought 1'\nclick More"}), "The next page")
		if shot := c.call("browser_screenshot", nil); len(shot.images) != 1 {
			t.Errorf("no picture: %s", shot.text)
		}
		c.fails("network_blocked", "browser_open", object{"url": "http://" + hub.Host + "/status"})
		wantText(t, c.ok("browser_capabilities", nil), hub.Host, "hub and node see all")
		grid.Await(1, 0)
		c.ok("browser_close", nil)
		grid.Await(0, 0)
		c.ok("browser_open", object{"url": web.url})
		wantNoText(t, c.transcript.String()+c.close(), grid.Password)
	})
	part("a server outlasts the nodes' session timeout", func(t *testing.T, s *sandbox) {
		c := s.mcp(olderRevision)
		c.ok("browser_open", object{"url": web.url})
		// A later session that nobody uses is the clock.
		const unused = `{"capabilities": {"alwaysMatch": {"browserName": "chrome", "goog:chromeOptions": {"args": ["--headless"]}}}}`
		answer, err := new(http.Client{Transport: &http.Transport{}}).Post(grid.URL+"/session", "application/json; charset=utf-8", strings.NewReader(unused))
		check(t, err)
		if check(t, answer.Body.Close()); answer.StatusCode != http.StatusOK {
			t.Fatal(answer.Status)
		}
		grid.Await(2, 0)
		grid.Await(1, 0)
		wantText(t, c.ok("browser_observe", nil), "Buy")
	})
	part("the shell, until it is idle", func(t *testing.T, _ *sandbox) {
		s := newShell(t).with(env...)
		s.do(0, "navigate", web.url, "--idle", "3s")
		grid.Await(0, 0)
	})
	part("doctor", func(t *testing.T, s *sandbox) {
		report := s.run("", "doctor").String()
		wantText(t, report, "exit 0", "a forbidden request was stopped")
		wantNoText(t, report, grid.Password)
	})
	part("a wrong password", func(t *testing.T, s *sandbox) {
		report := s.run("", "observe", web.url, "--grid-url", "http://u:wr0ng-word@"+hub.Host).String()
		wantText(t, report, "exit 1", "HTTP 401")
		wantNoText(t, report, "wr0ng-word")
	})
	part("an attach that fails", func(t *testing.T, s *sandbox) {
		forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: hub.Host})
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Upgrade") != "" {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			forward.ServeHTTP(w, r)
		}))
		defer front.Close()
		wantText(t, s.run("", "observe", web.url, "--grid-url", strings.Replace(grid.URL, hub.Host, front.Listener.Addr().String(), 1)).String(), "exit 1", "HTTP 502", "WebSocket")
	})
	part("a full Grid", func(t *testing.T, s *sandbox) {
		stays := s.flowFile("stays.yaml", "[{kind: navigate, url: '"+web.url+"'}"+strings.Repeat(", {kind: wait, ms: 20000}", 20)+"]")
		first, _ := s.begin("flow", "run", stays)
		second, _ := s.begin("flow", "run", stays)
		grid.Await(2, 0)

		b := must(browser.Launch(t.Context(), browser.Options{Home: s.state, Allow: []string{host}, Attach: &browser.Attachment{URL: grid.URL, Grid: true}})).in(t)
		defer b.Close()
		short, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := b.Open(short, browser.OpenRequest{URL: web.url}); err == nil || !strings.Contains(err.Error(), "no browser free in time") {
			t.Errorf("a call that ran out of time: %v", err)
		}
		grid.Await(2, 0)

		cancelled, _ := s.begin("flow", "run", stays)
		grid.Await(2, 1)
		check(t, cancelled.Process.Signal(syscall.SIGTERM))
		_ = cancelled.Wait()
		grid.Await(2, 0)

		patient, out := s.begin("observe", web.url)
		grid.Await(2, 1)
		check(t, first.Process.Signal(syscall.SIGTERM))
		check(t, patient.Wait())
		wantText(t, out.String(), "Buy")
		check(t, second.Process.Signal(syscall.SIGTERM))
		_, _ = first.Wait(), second.Wait()
	})
	part("a node that dies under a server", func(t *testing.T, s *sandbox) {
		c := s.mcp(olderRevision)
		c.ok("browser_open", object{"url": web.url})
		grid.KillNode(slices.Index(grid.Await(1, 0), 1))
		c.fails("browser_crashed", "browser_observe", nil)
		wantText(t, c.ok("browser_open", object{"url": web.url}), "Buy")
	})
}
