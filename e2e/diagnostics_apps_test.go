//go:build apps && unix

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

func lighthouseModules(t *testing.T) string {
	modules := must(filepath.Abs("../.cache/lighthouse/node_modules")).in(t)
	if _, err := os.Stat(modules); err != nil {
		t.Fatalf("%v; run scripts/install-lighthouse.sh", err)
	}
	return modules
}

func TestAppLighthouse(t *testing.T) {
	modules, box, forbidden := lighthouseModules(t), newSandbox(t), newSite(t, nil)
	// The real program runs behind a script that notes its port, so that the page can try that too.
	noted := filepath.Join(box.root, "arguments")
	check(t, os.WriteFile(filepath.Join(box.root, "lighthouse"), fmt.Appendf(nil, "#!/bin/sh\necho \"$@\" >'%s'\nexec '%s/.bin/lighthouse' \"$@\"\n", noted, modules), 0o700))
	port := func() string {
		arguments, _ := os.ReadFile(noted)
		_, rest, _ := strings.Cut(string(arguments), "--port=")
		number, _, _ := strings.Cut(rest, " ")
		return number
	}
	var signedIn atomic.Bool
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, `<!doctype html><title>Shop</title><h1>Shop</h1><img width=9 height=9 src="`+forbidden.url+`/pixel">`)
		if port() != "" && r.URL.Path == "/" {
			signedIn.Store(r.Header.Get("Cookie") == "sid=saved-login")
			io.WriteString(w, `<script src="http://127.0.0.1:`+port()+`/json/version"></script>`)
		}
	}))
	defer web.Close()
	check(t, os.WriteFile(filepath.Join(box.work, "state.json"), []byte(`{"cookies":[{"name":"sid","value":"saved-login","domain":"127.0.0.1","path":"/","expires":-1}],"origins":[]}`), 0o600))
	wantText(t, box.run("", "site", "add", "shop", "--url", web.URL).String(), "exit 0")
	wantText(t, box.run("", "login", "shop", "--storage-state", "state.json").String(), "exit 0")

	end := box.with("PATH="+box.root+":"+os.Getenv("PATH")).run("", "audit", web.URL+"/?key=hush", "--lighthouse", "--json",
		"--site", "shop", "--authority", "local", "--only", "127.0.0.1", "--deny", forbidden.host)
	if end.code != 0 {
		t.Fatal(end)
	}
	report := parseMessage(t, end.stdout).want(t, "lighthouse.version", "12.8.2")
	for _, path := range []string{"scores.performance", "scores.accessibility", "scores.best-practices", "scores.seo", "metrics.largest-contentful-paint"} {
		if must(strconv.ParseFloat(report.at("lighthouse."+path), 64)).in(t) <= 0 {
			t.Errorf("%s: %s", path, report)
		}
	}
	wantText(t, report.at("lighthouse.failing"), "[alt]")
	wantText(t, report.at("lighthouse.notices"), forbidden.host, "127.0.0.1:"+port())
	wantNoText(t, end.String(), "hush")
	if asked := forbidden.asked("/"); len(asked) > 0 || !signedIn.Load() {
		t.Errorf("the forbidden server was asked for %q; signed in: %t", asked, signedIn.Load())
	}
	// Listening on it shows that it is free, and connects to nothing.
	must(net.Listen("tcp", "127.0.0.1:"+port())).in(t).Close()
	wantEmpty(t, filepath.Join(box.state, "run"))
}

func TestAppLighthouseSendsNoWriteToAReadOnlyHost(t *testing.T) {
	box := newSandbox(t, "PATH="+filepath.Join(lighthouseModules(t), ".bin")+":"+os.Getenv("PATH"))
	web := newSite(t, map[string]string{"/": `<title>Shop</title><h1>Shop</h1><script>
		fetch('/write', {method: 'POST'}); new WebSocket('/write'); onpagehide = () => navigator.sendBeacon('/write')</script>`})
	end := box.run("", "audit", web.url, "--lighthouse", "--json", "--allow", web.host, "--read-only", web.host)
	wantText(t, parseMessage(t, end.stdout).at("lighthouse.notices"), "--read-only")
	if asked := web.asked("/write"); len(asked) > 0 {
		t.Errorf("the site got %q", asked)
	}
}

func TestAppHARPassesAnotherValidator(t *testing.T) {
	modules, box := lighthouseModules(t), newSandbox(t)
	web := newSite(t, map[string]string{"/": `<img src="/a b|c?x=1&y"><script src="http://blocked.localhost/"></script><script>new WebSocket('/socket')</script>`})
	end := box.run(request(1, "browser_open", object{"url": web.url + "/?q=1#top"})+"\n"+request(2, "browser_inspect", object{"har": true}), "jsonl", "--allow", web.host)
	const script = `const har = JSON.parse(fs.readFileSync(process.argv[2]));
		require(process.argv[1]).har(har).then(() => console.log('valid', har.log.entries.length >= 4), error => console.log(error.errors))`
	wantText(t, box.runProgram("node", "", "-e", script, filepath.Join(modules, "har-validator"), parseMessages(t, end.stdout)[1].at("result.har_path")).String(), "valid true")
}
