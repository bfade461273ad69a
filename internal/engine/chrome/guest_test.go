package chrome

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/fetch"
)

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

func TestSocketPattern(t *testing.T) {
	for address, want := range map[string]string{
		"wss://a.test": "wss://a.test/*", "ws://a.test:81": "ws://a.test:81/*", "ws://[::1]:81": `ws://[\:\:1]:81/*`,
		"ws://*": "", "ws://*.test": "", "ws://a.test(.*)": "", "http://a.test": "", "ws://": "",
	} {
		if _, got := socketPattern(address); got != want {
			t.Errorf("%s gives %q, want %q", address, got, want)
		}
	}
}

func TestWhichResponsesAreDownloads(t *testing.T) {
	for _, c := range [][3]string{
		{"text/html; charset=utf-8", "", " false"}, {"application/ld+json", "inline", " false"}, {"application/pdf", "", " false"}, {"", "", " false"},
		{"application/zip", "", " true"}, {"Text/CSV", "inline; filename=a.csv", "a.csv true"},
		{"text/html", "attachment; filename=my report.txt", "my report.txt true"}, {"text/plain", "Attachment; filename*=UTF-8''%C3%A9.txt", "é.txt true"},
	} {
		e := pausedEvent{Status: 200, NetworkID: "1", Headers: []*fetch.HeaderEntry{{Name: "content-type", Value: c[0]}, {Name: "content-disposition", Value: c[1]}}}
		if name, saved := e.fileName(); fmt.Sprint(name, " ", saved) != c[2] {
			t.Errorf("%q gives %q %t", c, name, saved)
		}
	}
}

func TestEverydayFolders(t *testing.T) {
	home := t.TempDir()
	getenv := func(name string) string { return map[string]string{"HOME": home, "UserProfile": home}[name] }
	for goos, paths := range map[string]map[string]bool{
		"linux":   {".config/chromium": true, ".config/google-chrome-beta/Default": true, "snap/chromium/common": true, ".config/chromium-tests": false, ".leanbrowser/profiles/chromium": false},
		"darwin":  {"Library/Application Support/Google/Chrome Canary": true, "library/application support/Microsoft Edge/x": true, "Library/Application Support/Google/Drive": false},
		"windows": {"AppData/Local/Google/Chrome/User Data": true, "AppData/Local/BraveSoftware/Brave-Browser": true, "AppData/Local/leanbrowser": false},
	} {
		for path, want := range paths {
			if got := everydayFolderOf(filepath.Join(home, path), everydayFolders(goos, getenv)); (got != "") != want {
				t.Errorf("%s %s: %q", goos, path, got)
			}
		}
	}
	link := filepath.Join(t.TempDir(), "profiles")
	if os.Symlink(home, link) == nil && everydayFolderOf(filepath.Join(link, ".config", "chromium", "new"), everydayFolders("linux", getenv)) == "" {
		t.Error("a link leads in unnoticed")
	}
}
