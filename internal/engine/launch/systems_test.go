package launch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func TestEachSystemsFlags(t *testing.T) {
	for word, system := range map[string]string{"--do-not-de-elevate": "windows", "--edge-skip-compat-layer-relaunch": "windows", ",MacAppCodeSignClone": "darwin", "--disable-edgeupdater": "darwin"} {
		for _, goos := range []string{"linux", "darwin", "windows"} {
			line := strings.Join(arguments(Options{Gate: "127.0.0.1:1"}, "profile", goos), " ")
			// Of two such flags, Chrome heeds only the last.
			if strings.Contains(line, word) != (goos == system) || strings.Count(line, "--disable-features=") != 1 {
				t.Errorf("%s on %s: %s", word, goos, line)
			}
		}
	}
}

func TestOnWindowsAProfileNeverTestsThePassword(t *testing.T) {
	for _, kept := range []string{"", "{broken", `{"os_crypt":{"encrypted_key":"k"},"password_manager":{"os_password_last_changed":"5"}}`} {
		profile := t.TempDir()
		must(t, os.Mkdir(filepath.Join(profile, "Default"), 0o700))
		if kept != "" {
			write(t, filepath.Join(profile, "Local State"), kept)
		}
		must(t, writePreferences(profile, false, "windows"))
		state, _ := os.ReadFile(filepath.Join(profile, "Local State"))
		// Chrome reads a 64-bit number only from a string.
		if !strings.Contains(string(state), `"password_manager":{"os_password_blank":false,"os_password_last_changed":"9223372036854775807"}`) ||
			strings.Contains(string(state), "encrypted_key") != strings.Contains(kept, "encrypted_key") {
			t.Errorf("%q became %s", kept, state)
		}
	}
}

func TestWhosePoliciesAnExecutableHas(t *testing.T) {
	for path, want := range map[string]string{
		"/x/bin/google-chrome-stable": `Google\Chrome`, `C:\Program Files\Google\Chrome\Application\chrome.exe`: `Google\Chrome`,
		"/x/Google Chrome Beta.app/Contents/MacOS/Google Chrome Beta": `Google\Chrome`, "/x/bin/chromium": "Chromium", "/x/Chromium.app/Contents/MacOS/Chromium": "Chromium",
		`C:\x\Microsoft\Edge\Application\msedge.exe`: `Microsoft\Edge`, "/x/Microsoft Edge.app/Contents/MacOS/Microsoft Edge": `Microsoft\Edge`, "/x/brave-browser": `BraveSoftware\Brave`,
		"/x/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing": "", "/x/chromium-1200/chrome-linux64/chrome": "", "/x/wrapper.sh": "",
	} {
		if makers, known := vendorsOf(path); known != (want != "") || (known && makers[0].windows != want) {
			t.Errorf("%s: %v", path, makers)
		}
	}
}

func TestPoliciesThatStandInTheWay(t *testing.T) {
	for _, c := range []struct {
		name          string
		value         any
		goos          string
		headed        bool
		named, refuse bool
	}{
		{"UserDataDir", `${profile}\Chrome`, "windows", false, true, true},
		{"UserDataDir", "/data", "linux", false, false, false},
		{"RemoteDebuggingAllowed", uint64(0), "windows", false, true, true},
		{"RemoteDebuggingAllowed", true, "darwin", false, false, false},
		{"DeveloperToolsAvailability", 1.0, "linux", false, false, false},
		{"HeadlessMode", 2.0, "linux", false, true, true},
		{"HeadlessMode", 2.0, "linux", true, false, false},
		{"WebRtcIPHandling", "disable_non_proxied_udp", "linux", false, false, false},
		{"WebRtcIPHandlingUrl", []any{map[string]any{"url": "a.test", "handling": "default"}}, "linux", false, true, true},
		{"ProxyMode", "system", "windows", false, true, false},
		{"DeveloperToolsDisabled", true, "darwin", false, true, false},
		{"BrowserSignin", uint64(2), "windows", false, true, false},
	} {
		files := []policyFile{{"other", nil}, {"here", map[string]any{c.name: c.value}}}
		named, refused := obstaclesIn(files, Options{Headed: c.headed}, c.goos, false), obstaclesIn(files, Options{Headed: c.headed}, c.goos, true)
		if strings.Contains(fmt.Sprint(named), c.name+" (in here)") != c.named || (refused != nil) != c.refuse {
			t.Errorf("%+v: %v; %v", c, named, refused)
		}
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.json"), "\ufeff{ // ours\r\n\"RemoteDebuggingAllowed\": false, \"HeadlessMode\": 2,}")
	write(t, filepath.Join(dir, "b"), `{"RemoteDebuggingAllowed": true}`)
	write(t, filepath.Join(dir, "c.json"), `{broken`)
	if got := fmt.Sprint(obstaclesIn(jsonPolicies(dir), Options{}, "linux", true)); !strings.Contains(got, "HeadlessMode") || strings.Contains(got, "Remote") {
		t.Error(got)
	}
}

func TestASnapGetsAFolderThatItCanWrite(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("snaps are Linux's")
	}
	home, bin := t.TempDir(), t.TempDir()
	link := filepath.Join(bin, "chromium")
	must(t, os.Symlink(write(t, filepath.Join(bin, "snap"), ""), link))
	script := write(t, filepath.Join(bin, "chromium-browser"), "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n")
	own := filepath.Join(home, "snap/chromium/common/leanbrowser")
	for _, c := range [][3]string{
		{link, home + "/.leanbrowser", own}, {script, home + "/.leanbrowser", own}, {link, "/var/lib/lb", own},
		{link, home + "/state", home + "/state"}, {write(t, filepath.Join(bin, "chrome"), ""), home + "/.leanbrowser", home + "/.leanbrowser"},
	} {
		if root, profile := placesFor(Options{Executable: c[0], RunRoot: c[1] + "/run", Profile: c[1] + "/profiles/p"}, home); root != c[2]+"/run" || profile != c[2]+"/profiles/p" {
			t.Errorf("%s: %s and %s", c, root, profile)
		}
	}
	t.Setenv("HOME", home)
	w, err := Prepare(Options{Executable: link, RunRoot: home + "/.leanbrowser/run", Profile: home + "/.leanbrowser/profiles/p"})
	must(t, err)
	w.Remove()
}

func TestTheOldestChrome(t *testing.T) {
	for product, refused := range map[string]bool{"Chrome/125.0.6422.60": true, "HeadlessChrome/99.0.1.1": true, "Chrome/126.0.6478.55": false, "Edg/140.0.1.1": false, "": false} {
		if err := CheckVersion(product); (err != nil) != refused {
			t.Errorf("%s: %v", product, err)
		}
	}
}

func TestWhereThePersonsBrowserTellsItsPort(t *testing.T) {
	for goos, dirs := range map[string][]string{
		"linux":   {".config/google-chrome", ".config/google-chrome-beta", "snap/chromium/common/chromium", ".config/BraveSoftware/Brave-Browser", ".var/app/com.google.Chrome/config/google-chrome"},
		"darwin":  {"Library/Application Support/Google/Chrome", "Library/Application Support/Microsoft Edge Dev"},
		"windows": {"AppData/Local/Google/Chrome/User Data", "AppData/Local/Google/Chrome SxS/User Data", "AppData/Local/BraveSoftware/Brave-Browser/User Data"},
	} {
		home := filepath.Join(t.TempDir(), "ada [work]")
		write(t, filepath.Join(home, ".config/chromium-tests/DevToolsActivePort"), "1\n/devtools/browser/1")
		write(t, filepath.Join(home, ".config/chromium/DevToolsActivePort"), "a.test:80\n/devtools/browser/1")
		var want []string
		for i, dir := range dirs {
			path := write(t, filepath.Join(home, dir, "DevToolsActivePort"), fmt.Sprintf("%d\r\n/devtools/browser/x\r\n", 9000+i))
			must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(i)*time.Hour)))
			want = append(want, fmt.Sprintf("ws://127.0.0.1:%d/devtools/browser/x", 9000+i))
		}
		getenv := func(name string) string { return map[string]string{"HOME": home, "UserProfile": home}[name] }
		if got := activeSockets(personalFolders(goos, getenv)); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: %v", goos, got)
		}
	}
}

// The server stands in for a Chrome whose person is slow. A real one is asked in e2e.
func TestALateAllowCounts(t *testing.T) {
	asked, allowed := make(chan struct{}, 10), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != browserPath {
			http.NotFound(w, r)
			return
		}
		asked <- struct{}{}
		select {
		case <-allowed:
			websocket.Server{Handler: func(*websocket.Conn) {}}.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}))
	defer server.Close()
	e, err := ParseEndpoint(server.URL, nil)
	must(t, err)
	giveUp := func() {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-asked; cancel() }()
		if _, err := e.Dial(ctx); !errors.Is(err, errNoAnswerYet) {
			t.Fatal(err)
		}
	}
	giveUp()
	e.Withdraw()
	giveUp()
	close(allowed)
	transport, err := e.Dial(t.Context())
	must(t, err)
	if _ = transport.Close(); len(asked) > 0 {
		t.Error("the person was asked again")
	}
}
