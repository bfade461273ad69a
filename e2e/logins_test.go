package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/login/sites"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/vault"
)

// must runs a command that has to succeed.
func (s *sandbox) must(stdin string, args ...string) finished {
	s.t.Helper()
	end := s.run(stdin, args...)
	if end.code != 0 {
		s.t.Fatalf("%q: %v", args, end)
	}
	return end
}

// refuses runs a command that has to end with a code and say why.
func (s *sandbox) refuses(code int, says, stdin string, args ...string) finished {
	s.t.Helper()
	end := s.run(stdin, args...)
	if end.code != code || !strings.Contains(end.stderr, says) {
		s.t.Errorf("%q: want exit %d and %q: %v", args, code, says, end)
	}
	return end
}

// wantInNoFile looks in every file of the sandbox, also for UTF-16, which Chrome stores.
func (s *sandbox) wantInNoFile(values ...string) {
	s.t.Helper()
	check(s.t, filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			for _, value := range values {
				if bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte(value)) {
					s.t.Errorf("%s holds %q", path, value)
				}
			}
		}
		return nil
	}))
}

const (
	clubPassword = "c0rrect h&rse"
	clubSeed     = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	clubSession  = "session-51f3a9c07be2"
	clubToken    = "stored-88d1e4"
)

// newClub is a site with a login. It wants a one-time code too if the form has one.
func newClub(t testing.TB) (url, host string, signedIn <-chan struct{}) {
	arrived := make(chan struct{}, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		cookie, _ := r.Cookie("session")
		switch {
		case r.URL.Path == "/arrived":
			arrived <- struct{}{}
		case r.PostFormValue("password") == clubPassword && (r.URL.Path != "/strict" || totp.Validate(r.PostFormValue("code"), clubSeed)):
			http.SetCookie(w, &http.Cookie{Name: "session", Value: clubSession, HttpOnly: true})
			fmt.Fprintf(w, `<title>Members</title>Welcome. Your password is %s<script>localStorage.token = %q; fetch('/arrived')</script>`, clubPassword, clubToken)
		case cookie != nil && cookie.Value == clubSession:
			fmt.Fprintf(w, `Signed in with %s <script>document.write(innerWidth, ' wide, token ', localStorage.token == %q)</script>`, r.UserAgent(), clubToken)
		default:
			fmt.Fprint(w, `<title>Club</title><form method=post><input type=password name=password aria-label=Password style="height:400px"><input name=code aria-label=Code><button>Enter</button></form>`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, server.Listener.Addr().String(), arrived
}

func TestAnAgentSignsInWithSecretsThatItNeverSees(t *testing.T) {
	t.Parallel()
	url, host, _ := newClub(t)
	other, otherHost, _ := newClub(t)
	box := newSandbox(t)
	// The server is running already, as a host's would be.
	c := box.mcp(olderRevision, "--allow", host, "--allow", otherHost)
	c.ok("browser_open", object{"url": other})
	output := box.must("\uFEFF"+clubPassword+"\r\n", "secret", "set", "club", "--origin", url+"/strict").String()
	output += box.must(clubSeed, "secret", "set", "club-code", "--totp", "--origin", host).String()

	wantText(t, c.ok("browser_capabilities", nil), `"secrets":[{"name":"club","origins":["`+url+`"]},{"name":"club-code"`)
	c.fails("not_permitted", "browser_act", object{"kind": "type", "name": "Password", "secret": "club"})
	wantText(t, c.ok("browser_batch", steps(object{"kind": "navigate", "url": url + "/strict"},
		object{"kind": "type", "name": "Password", "secret": "club"}, object{"kind": "type", "name": "Code", "secret": "club-code", "submit": true})), "Welcome. Your password is •••")
	box.wantInNoFile(clubPassword, clubSeed)

	listed := box.must("", "secret", "list").stdout
	wantText(t, listed, "club-code  totp", url)
	parseMessage(t, box.must("", "secret", "list", "--json").stdout).want(t, "secrets.0.name", "club", "secrets.1.totp", "true")
	wantText(t, box.must("", "doctor").stdout, filepath.Join(box.state, "vault", "key.json"))
	box.must("", "secret", "rm", "club")
	c.fails("not_found", "browser_act", object{"kind": "type", "css": "body", "secret": "club"})
	wantNoText(t, output+listed+c.transcript.String()+c.close(), clubPassword, clubSeed)
}

func TestSecretCommandsRefuseBadInput(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	set := func(more ...string) []string { return append([]string{"secret", "set", "--origin", "a.test"}, more...) }
	for _, end := range []finished{
		box.refuses(2, "never taken from arguments", "", set("pw", "hunter22")...),
		box.refuses(2, "never taken from arguments", "", set("pw=hunter22")...),
		box.refuses(2, "--origin is missing", "hunter22", "secret", "set", "pw"),
		box.refuses(2, "--origin", "hunter22", set("pw", "--origin", "*.a.test")...),
		box.refuses(2, "cannot name a secret", "hunter22", set("../pw")...),
		box.refuses(1, "empty", "\n", set("pw")...),
		box.refuses(1, "16 KiB", strings.Repeat("hunter22", 20_000), set("pw")...),
		box.refuses(1, "setup key", "hunter22", set("pw", "--totp")...),
		box.refuses(1, "no secret", "", "secret", "rm", "pw"),
	} {
		wantNoText(t, end.String(), "hunter22")
	}
	wantText(t, box.must("", "secret", "list", "--json").stdout, `{"secrets":[]}`)
}

func TestAnImportedLoginStartsSignedIn(t *testing.T) {
	t.Parallel()
	url, host, _ := newClub(t)
	box := newSandbox(t, "LEANBROWSER_ALLOW="+host)
	box.refuses(1, "site add club", "", "login", "club")
	box.must("", "site", "add", "club", "--url", url+"/?next=private", "--viewport", "640x480", "--user-agent", "Porter/1")
	wantText(t, box.must("", "site", "add", "club", "--url", url+"/?next=private").stderr, "is changed")
	save := func(account, session string, expires time.Time) finished {
		path := filepath.Join(t.TempDir(), "state.json")
		check(t, os.WriteFile(path, []byte("\uFEFF"+encode(object{
			"cookies": []object{{"name": "session", "value": session, "domain": "127.0.0.1", "path": "/", "expires": expires.Unix(), "httpOnly": true, "secure": false, "sameSite": "Lax"}},
			"origins": []object{{"origin": url, "localStorage": []object{{"name": "token", "value": clubToken}}}}})+"\r\n"), 0o600))
		return box.must("", "login", "club", "--as", account, "--storage-state", path)
	}
	output := save("ada", clubSession, time.Now().Add(240*time.Hour)).String()
	wantText(t, box.must("", "observe", url, "--site", "club").stdout, "Signed in with Porter/1 640 wide, token true")

	save("old", clubSession, time.Now().Add(-72*time.Hour))
	box.refuses(1, "several logins (ada, old)", "", "mcp", "--site", "club")
	box.refuses(1, "login club --as bo", "", "mcp", "--site", "club/bo")
	wantText(t, box.must("", "observe", url, "--site", "club/old").String(), "has expired", "Password")
	c := box.mcp(olderRevision, "--site", "club/ada", "--viewport", "500x400")
	for range 2 {
		wantText(t, c.ok("browser_open", object{"url": url}), "500 wide, token true")
		c.ok("browser_close", nil)
	}

	// Each value of --site fills the jar of its name, and the last one the default jar too. One value may be stored as a string.
	c = box.mcp(olderRevision, "--site", "club/ada", "--site", "club/old")
	wantText(t, c.ok("browser_open", object{"url": url}), "Password")
	wantText(t, c.ok("browser_open", object{"url": url, "as": "club/ada"}), "token true")
	wantText(t, c.ok("browser_tabs", nil), `t1 as "default"`, `t2 (current) as "club/ada"`)
	check(t, os.WriteFile(filepath.Join(box.state, "config.json"), []byte(`{"site":"club/ada"}`), 0o600))
	wantText(t, box.must("", "observe", url).stdout, "token true")
	wantText(t, box.must("", "observe", url, "--site", "").stdout, "Password")
	box.must("", "config", "unset", "site")

	for _, args := range []string{"site list", "site show club", "site list --json", "site show club --json"} {
		output += box.must("", strings.Fields(args)...).stdout
	}
	wantText(t, output, "in 10 days", "expired 3 days ago", `"account":"ada"`, "640x480")
	wantNoText(t, output, clubSession, clubToken, "private")
	box.wantInNoFile(clubSession, clubToken)

	box.must("", "site", "rm", "club/old")
	wantNoText(t, box.must("", "site", "list").stdout, "old")
	box.must("", "site", "rm", "club")
	wantEmpty(t, filepath.Join(box.state, "logins"))
	box.refuses(1, "no site", "", "site", "show", "club")
}

// sampleState fills a state folder with the stored samples of version 1.
func sampleState(t *testing.T) (box *sandbox, paths []string) {
	box = newSandbox(t)
	for sample, path := range map[string]string{"config": "config.json", "key": "vault/key.json", "secret": "secrets/club.json", "site": "sites/club.json", "login": "logins/club/default.json"} {
		path = filepath.Join(box.state, path)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, must(os.ReadFile("../testdata/formats/"+sample+"-1.json")).in(t), 0o600))
		paths = append(paths, path)
	}
	return box, paths
}

func TestNewerAndDamagedFilesAreNamedAndKept(t *testing.T) {
	t.Parallel()
	state := filepath.Join(t.TempDir(), "state.json")
	check(t, os.WriteFile(state, []byte(`{"cookies":[{"name":"a","value":"b","domain":"a.test"}]}`), 0o600))
	writers := map[string][]string{
		"config.json": {"config", "set", "headed", "true"}, "vault/key.json": {"secret", "set", "new", "--origin", "a.test"},
		"secrets/club.json": {"secret", "set", "club", "--origin", "a.test"}, "sites/club.json": {"site", "add", "club", "--url", "a.test"},
		"logins/club/default.json": {"login", "club", "--storage-state", state},
	}
	box, paths := sampleState(t)
	for _, path := range paths {
		whole := string(must(os.ReadFile(path)).in(t))
		for says, content := range map[string]string{"update leanbrowser-mcp": strings.Replace(whole, `/1"`, `/99"`, 1), "damaged": whole[:len(whole)/2]} {
			check(t, os.WriteFile(path, []byte(content), 0o600))
			wantText(t, box.refuses(1, says, "value", writers[filepath.ToSlash(must(filepath.Rel(box.state, path)).in(t))]...).stderr, path)
			if after := must(os.ReadFile(path)).in(t); string(after) != content {
				t.Errorf("%s was overwritten", path)
			}
		}
		check(t, os.WriteFile(path, []byte(whole), 0o600))
	}
}

func TestVersion2OfALoginOpensWhole(t *testing.T) {
	t.Parallel()
	box, _ := sampleState(t)
	check(t, os.WriteFile(filepath.Join(box.state, "logins", "club", "default.json"), must(os.ReadFile("../testdata/formats/login-2.json")).in(t), 0o600))
	state, _, err := sites.Store{Home: box.state, Vault: vault.Open(box.state, true)}.State("club", "")
	check(t, err)
	wantText(t, encode(state), `"value":"sample-session"`, `"partitionKey":"https://club.example","_crHasCrossSiteAncestor":false`)
}

func TestVersion1OfLoginsAndSettingsOpensWhole(t *testing.T) {
	t.Parallel()
	box, _ := sampleState(t)
	settings := box.settings()
	wantText(t, settings["deny"].Value+" "+settings["redact"].Value+" "+settings["no-guards"].Value, "ads.example,tracker.example strict true")
	parseMessage(t, box.must("", "site", "show", "club", "--json").stdout).want(t, "url", "https://club.example/login", "viewport", "800x600", "user_agent", "Porter/1",
		"logins.0.expires", "2100-01-01T00:00:00Z", "logins.0.cookies", "1", "logins.0.storage_items", "1")
	parseMessage(t, box.must("", "secret", "list", "--json").stdout).want(t, "secrets.0.origins", `["https://club.example"]`, "secrets.0.totp", "false")

	// No command shows a value.
	book := sites.Store{Home: box.state, Vault: vault.Open(box.state, true)}
	state, _, err := book.State("club", "")
	check(t, err)
	wantText(t, must(book.Vault.Value("club")).in(t)+fmt.Sprint(*state),
		"sample-password{[{session sample-session club.example / 4.1024448e+09 true true Lax  <nil>}] [{https://club.example [{token sample-token}]}]}")
}
