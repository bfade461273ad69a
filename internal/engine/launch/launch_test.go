package launch

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSweepRemovesOnlyWhatNobodyHolds(t *testing.T) {
	root := t.TempDir()
	live, err := OpenWorkspace(root, "")
	must(t, err)
	defer live.Remove()
	left, other := filepath.Join(root, "run-1-1"), filepath.Join(root, "notes")
	must(t, os.MkdirAll(filepath.Join(left, "profile"), 0o700))
	must(t, os.Mkdir(other, 0o700))
	Sweep(root)
	for path, want := range map[string]bool{live.profile: true, other: true, left: false, left + ".lock": false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestEachSystemHasPlacesForAllFourBrowsers(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		places := usualPlaces(goos, func(string) string { return "" })
		for _, name := range []string{"chrome", "chromium", "edge", "brave"} {
			if !slices.ContainsFunc(places, func(place string) bool { return strings.Contains(strings.ToLower(place), name) }) {
				t.Errorf("%s: no place for %s", goos, name)
			}
		}
	}
}

func TestSocketURL(t *testing.T) {
	for _, c := range [][3]string{
		{"http://localhost:9333", "ws://127.0.0.1:9222/devtools/browser/1", "ws://localhost:9333/devtools/browser/1 true"},
		{"https://pool.test/a/?token=t", "ws://0.0.0.0:3000/devtools/browser/1", "wss://pool.test/a/devtools/browser/1?token=t true"},
		{"https://pool.test/a/json/version?token=t", "wss://pool.test/a/ws?id=1", "wss://pool.test/a/ws?id=1&token=t true"},
		{"https://pool.test?token=t", "wss://other.test/ws?id=1", "wss://other.test/ws?id=1 false"},
	} {
		asked, _ := url.Parse(c[0])
		announced, _ := url.Parse(c[1])
		if socket, same := socketURL(*asked, *announced); fmt.Sprint(socket, same) != c[2] {
			t.Errorf("%s gives %s %t", c, socket, same)
		}
	}
}

func TestPersonalFolders(t *testing.T) {
	home := t.TempDir()
	getenv := func(name string) string { return map[string]string{"HOME": home, "UserProfile": home}[name] }
	for goos, paths := range map[string]map[string]bool{
		"linux":   {".config/chromium": true, ".config/google-chrome-beta/Default": true, "snap/chromium/common": true, ".config/chromium-tests": false, ".leanbrowser/profiles/chromium": false},
		"darwin":  {"Library/Application Support/Google/Chrome Canary": true, "library/application support/Microsoft Edge/x": true, "Library/Application Support/Google/Drive": false},
		"windows": {"AppData/Local/Google/Chrome/User Data": true, "AppData/Local/BraveSoftware/Brave-Browser": true, "AppData/Local/leanbrowser": false},
	} {
		for path, want := range paths {
			if got := personalFolderOf(filepath.Join(home, path), personalFolders(goos, getenv)); (got != "") != want {
				t.Errorf("%s %s: %q", goos, path, got)
			}
		}
	}
	link := filepath.Join(t.TempDir(), "profiles")
	if os.Symlink(home, link) == nil && personalFolderOf(filepath.Join(link, ".config", "chromium", "new"), personalFolders("linux", getenv)) == "" {
		t.Error("a link leads in unnoticed")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
