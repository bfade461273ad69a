//go:build apps

package e2e

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

func TestAppGiteaLogins(t *testing.T) {
	app := testapps.Gitea(t)
	host := must(url.Parse(app.URL)).in(t).Host
	box := newSandbox(t, "LEANBROWSER_ALLOW="+host, "LEANBROWSER_ONLY="+host)
	output := box.must(app.Password+"\n", "secret", "set", "gitea", "--origin", app.URL).String()
	c := box.mcp(olderRevision, "--tools", "all", "--profile", "kept")
	c.ok("browser_open", object{"url": app.URL + "/user/login"})
	wantText(t, c.ok("browser_batch", steps(appType("Username or Email Address", app.User), object{"kind": "type", "name": "Password", "secret": "gitea", "submit": true},
		object{"kind": "navigate", "url": app.URL + "/user/settings"})), "Public Profile")
	output += c.transcript.String() + c.close()

	// The state of a signed-in browser, as Playwright would have saved it.
	b := must(browser.Launch(t.Context(), browser.Options{Home: t.TempDir(), Allow: []string{host}, Only: []string{host}})).in(t)
	defer b.Close()
	must(b.Batch(t.Context(), browser.BatchRequest{Steps: []browser.Step{{Kind: "navigate", URL: app.URL + "/user/login"},
		{Kind: "type", Name: "Username or Email Address", Text: app.User}, {Kind: "type", Name: "Password", Text: app.Password, Submit: true}}})).in(t)
	state := filepath.Join(t.TempDir(), "state.json")
	check(t, os.WriteFile(state, []byte(encode(must(b.StorageState(t.Context())).in(t))), 0o600))
	output += box.must("", "site", "add", "gitea", "--url", app.URL+"/user/login").String() + box.must("", "login", "gitea", "--storage-state", state).String()

	wantText(t, box.must("", "observe", app.URL+"/user/settings").stdout, "Sign In")
	c = box.mcp(olderRevision, "--site", "gitea")
	c.ok("browser_batch", steps(object{"kind": "navigate", "url": app.URL + "/repo/create"}, appType("Repository Name", "later"), click("Create Repository")))
	check(t, app.API("/api/v1/repos/u/later", new(struct{})))
	wantNoText(t, output+c.transcript.String()+c.close(), app.Password)
	box.wantInNoFile(app.Password)
}

// daemon starts a program, and returns its output and the way to end it.
func (s *sandbox) daemon(stdin, program string, args ...string) (output io.Reader, stop func()) {
	s.t.Helper()
	cmd := s.command(s.t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	output = must(cmd.StdoutPipe()).in(s.t)
	check(s.t, cmd.Start())
	stop = func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() }
	s.t.Cleanup(stop)
	return output, stop
}

func TestAppKeyring(t *testing.T) {
	box := newSandbox(t, "LEANBROWSER_NO_KEYRING=false")
	// With no service folder in its config, the bus starts nothing by itself.
	settings := filepath.Join(box.root, "bus.conf")
	check(t, os.WriteFile(settings, []byte(`<busconfig><type>session</type><listen>unix:path=`+box.tmp+`/bus</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	bus, _ := box.daemon("", "dbus-daemon", "--config-file", settings, "--print-address", "--nofork")
	box = box.with("DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(readUntil(t, bus, "\n")), "XDG_RUNTIME_DIR="+box.tmp)
	wantText(t, box.must("", "doctor").stdout, "with no keyring")

	signals, _ := box.daemon("", "dbus-monitor", "--session", "member=NameOwnerChanged")
	readUntil(t, signals, "NameLost")
	_, stop := box.daemon("keyring password", "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	readUntil(t, signals, "org.freedesktop.secrets")

	address, host, _ := newClub(t)
	box.must(clubPassword, "secret", "set", "club", "--origin", address)
	wantText(t, box.must("", "doctor").stdout, "the key is in the system's keyring")
	wantNoText(t, string(must(os.ReadFile(filepath.Join(box.state, "vault", "key.json"))).in(t)), `"key"`)
	signIn := steps(object{"kind": "navigate", "url": address}, object{"kind": "type", "name": "Password", "secret": "club", "submit": true})
	wantText(t, box.mcp(olderRevision, "--allow", host).ok("browser_batch", signIn), "Welcome")

	stop()
	wantText(t, box.mcp(olderRevision, "--allow", host).fails("not_permitted", "browser_batch", signIn), "unlock the keyring")
	wantText(t, box.refuses(1, "a check failed", "", "doctor").stdout, "FAIL  vault")
}
