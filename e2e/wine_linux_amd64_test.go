//go:build apps

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
)

// wine is a Windows machine of the test's own, with the Windows build on it.
type wine struct {
	*sandbox
	// drive is C:, and user the folder of its user.
	drive, user string
}

const wineProgram = `C:\Program Files\lean browser\leanbrowser-mcp.exe`

func newWine(t *testing.T) *wine {
	box := newSandbox(t)
	prefix := filepath.Join(box.root, "wine")
	// Without the two overrides Wine would offer to download Mono and Gecko.
	box.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + box.home, "LANG=C.UTF-8", "USER=ada", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="}
	check(t, os.Mkdir(prefix, 0o700))
	// Wine's own processes start here, where they inherit no pipe that a later command would wait on.
	check(t, box.command(t.Context(), "wineserver", "--persistent").Run())
	t.Cleanup(func() {
		_ = box.command(context.Background(), "wineserver", "--kill").Run()
		_ = box.command(context.Background(), "wineserver", "--wait").Run()
	})
	check(t, box.command(t.Context(), "wine", "wineboot", "--init").Run())
	w := &wine{sandbox: box, drive: filepath.Join(prefix, "drive_c")}
	w.user, w.work = filepath.Join(w.drive, "users", "ada"), w.drive
	check(t, os.WriteFile(w.path(`C:\windows\system32\bcryptprimitives.dll`), must(os.ReadFile("../.cache/wine/bcryptprimitives.dll")).in(t), 0o600))
	w.build(wineProgram, "build", "../cmd/leanbrowser-mcp")
	return w
}

func (w *wine) path(windows string) string {
	return filepath.Join(w.drive, strings.ReplaceAll(strings.TrimPrefix(windows, "C:"), `\`, "/"))
}

func (w *wine) build(program string, command ...string) {
	w.t.Helper()
	// Wine 8 answers the newer way of deleting a file with an error after which Go does not try the older one.
	patch, overlay := filepath.Join(w.root, "delete.go"), filepath.Join(w.root, "overlay.json")
	goroot := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()).in(w.t)))
	check(w.t, os.WriteFile(patch, []byte("package windows\n\nfunc init() { TestDeleteatFallback = true }\n"), 0o600))
	check(w.t, os.WriteFile(overlay, []byte(encode(object{"Replace": object{filepath.Join(goroot, "src/internal/syscall/windows/wine_windows.go"): patch}})), 0o600))
	cmd := exec.Command("go", append([]string{command[0], "-overlay", overlay, "-buildvcs=false", "-ldflags=-w", "-o", w.path(program)}, command[1:]...)...)
	cmd.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
}

// says runs a Windows program, and checks its exit code.
func (w *wine) says(t *testing.T, code int, stdin string, args ...string) string {
	t.Helper()
	box := w.with()
	box.t = t
	// Under Wine even a detached process inherits standard error, so that cannot be a pipe.
	end := box.runProgram("sh", stdin, append([]string{"-c", `wine "$@" 2>"$0"; code=$?; cat "$0" >&2; exit $code`, filepath.Join(w.root, "stderr")}, args...)...)
	if end.code != code {
		t.Fatalf("%q: want exit %d, got %v", args, code, end)
	}
	return end.stdout + end.stderr
}

func (w *wine) lean(t *testing.T, code int, stdin string, args ...string) string {
	t.Helper()
	return w.says(t, code, stdin, append([]string{wineProgram}, args...)...)
}

func TestAppTheWindowsBuildUnderWine(t *testing.T) {
	w, owner := newWine(t), testchrome.Start(t)
	web := newSite(t, map[string]string{"/": counter + `<input type=password aria-label=Password oninput="o.textContent = 'Length ' + value.length"><a href=/file download="nul.txt">Get</a>`, "/file": "kept"})
	attach := []string{"--cdp-url", owner.URL, "--allow", web.host}
	read := func(t *testing.T, path ...string) string {
		return string(must(os.ReadFile(filepath.Join(path...))).in(t))
	}

	t.Run("state and secrets", func(t *testing.T) {
		for _, size := range []string{"800x600", "900x700"} {
			w.lean(t, 0, "", "config", "set", "viewport", size)
		}
		wantText(t, read(t, w.user, ".leanbrowser", "config.json"), "900x700")
		w.lean(t, 0, "lantern-9\r\n", "secret", "set", "shop", "--origin", web.url)
		wantText(t, w.lean(t, 0, "", "secret", "list"), "shop")
		wantNoText(t, read(t, w.user, ".leanbrowser", "vault", "key.json"), `"key":`)
	})
	t.Run("install", func(t *testing.T) {
		for host, config := range map[string]string{"claude-desktop": "AppData/Roaming/Claude/claude_desktop_config.json", "cursor": ".cursor/mcp.json", "codex": ".codex/config.toml"} {
			w.lean(t, 0, "", "install", host)
			wantText(t, strings.ReplaceAll(read(t, w.user, config), `\\`, `\`), wineProgram)
			w.lean(t, 0, "", "uninstall", host)
			if left, _ := os.ReadFile(filepath.Join(w.user, config)); strings.Contains(string(left), "leanbrowser") {
				t.Errorf("%s still has %s", host, left)
			}
		}
	})
	t.Run("a task", func(t *testing.T) {
		calls := request(1, "browser_open", object{"url": web.url}) + "\r\n" + request(2, "browser_batch", object{"steps": []object{
			{"kind": "type", "name": "Note", "text": "café"}, {"kind": "type", "name": "Note", "text": "thé", "expect": "Noted thé"},
			{"kind": "type", "name": "Password", "secret": "shop", "expect": "Length 9"}, {"kind": "click", "name": "Get"}, {"kind": "click", "name": "Buy"}}}) + "\r\n"
		said := w.lean(t, 0, calls, append([]string{"jsonl", "--download-dir", `C:\my files`}, attach...)...)
		wantText(t, said, "Bought 1")
		wantNoText(t, said, `"ok":false`, "lantern-9")
		wantText(t, read(t, w.path(`C:\my files\_nul.txt`)), "kept")
		wantEmpty(t, filepath.Join(w.user, ".leanbrowser", "run"))
	})
	t.Run("the shell door", func(t *testing.T) {
		wantText(t, w.lean(t, 0, "", append([]string{"do", "navigate", web.url}, attach...)...), "button Buy")
		wantText(t, w.lean(t, 0, "click Buy\r\nclick Buy\r\n", "do"), "Bought 2")
		w.lean(t, 0, "", "session", "close")
		if tabs := owner.Tabs(); len(tabs) != 1 {
			t.Errorf("the tabs left are %q", tabs)
		}
	})
	t.Run("starting a browser", func(t *testing.T) {
		const folder, policies = `C:\Program Files\Google\Chrome\Application\`, `HKLM\SOFTWARE\Policies\Google\Chrome`
		w.build(folder+"chrome.exe", "build", "./testdata/oldchrome")
		wantText(t, w.lean(t, 1, "", "observe", web.url, "--allow", web.host, "--profile", "kept"), "it is version 100")
		wantText(t, read(t, w.path(folder+"arguments")), "--do-not-de-elevate")
		wantText(t, read(t, w.user, ".leanbrowser", "profiles", "kept", "Local State"), `"os_password_blank":false`)
		wantEmpty(t, filepath.Join(w.user, ".leanbrowser", "run"))

		check(t, os.Remove(w.path(folder+"arguments")))
		w.says(t, 0, "", "reg", "add", policies, "/v", "UserDataDir", "/d", `C:\everyday`, "/f")
		w.says(t, 0, "", "reg", "add", policies, "/v", "RemoteDebuggingAllowed", "/t", "REG_DWORD", "/d", "0", "/f")
		w.says(t, 0, "", "reg", "add", `HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings`, "/v", "AutoConfigURL", "/d", web.url+"/p.pac", "/f")
		wantText(t, w.lean(t, 1, "", "doctor"), "UserDataDir (in "+policies, "RemoteDebuggingAllowed", "PAC file names ("+web.url+"/p.pac)", "keyring")
		if _, err := os.Stat(w.path(folder + "arguments")); err == nil {
			t.Error("the browser was started on the everyday profile")
		}
	})
	t.Run("the tests of stored files and of starting", func(t *testing.T) {
		for _, pkg := range []string{"base/store", "base/socket", "engine/launch"} {
			w.build(`C:\unit.exe`, "test", "-c", "-vet=off", "../internal/"+pkg)
			// Wine 8 says that it has made a symbolic link, and makes none.
			w.says(t, 0, "", `C:\unit.exe`, "-test.skip", "TestPersonalFolders")
		}
	})
}
