package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestARefusalOfLocalhostGivesACommandThatWorks(t *testing.T) {
	t.Parallel()
	web, box := newSite(t, map[string]string{"/": "<p>My application"}), newSandbox(t)
	wantText(t, box.run("", "observe", web.url).stderr, "run the command again with --allow "+web.host)
	box.run("", "config", "set", "allow", "shop.test")
	for _, c := range []struct {
		flags []string
		want  string
	}{{nil, "config set allow shop.test " + web.host}, {[]string{"--allow", "other.test"}, "config set dev true"}} {
		refusal := box.mcp(olderRevision, c.flags...).fails("network_blocked", "browser_open", object{"url": web.url})
		wantText(t, refusal, c.want, "restart")
		box.run("", strings.Fields(capture(t, refusal, "`leanbrowser-mcp (.*)`"))...)
		wantText(t, box.mcp(olderRevision, c.flags...).ok("browser_open", object{"url": web.url}), "My application")
	}
}

func TestAServedFolderIsForItsOwnPages(t *testing.T) {
	t.Parallel()
	const served = "http://files.localhost/"
	box := newSandbox(t)
	write := func(name, text string) { check(t, os.WriteFile(filepath.Join(box.work, name), []byte(text), 0o600)) }
	write("index.html", "<p id=o>No script</p><script src=app.js></script>")
	write("app.js", "o.textContent = 'First draft'")
	other := newSite(t, map[string]string{"/": "<p id=o>No script</p><script src=" + served + "app.js></script>"})
	c := box.mcp(olderRevision, "--serve", ".", "--allow", other.host)
	wantText(t, c.ok("browser_open", object{"url": served}), "First draft")
	write("app.js", "o.textContent = 'Second draft'")
	wantText(t, c.ok("browser_act", object{"kind": "reload"}), "Second draft")
	wantText(t, c.ok("browser_open", object{"url": other.url}), "No script")
	wantText(t, c.ok("browser_act", object{"kind": "back"}), "Second draft")
	c.fails("network_blocked", "browser_open", object{"url": strings.Replace(other.url, "127.0.0.1", "files.localhost", 1)})
}
