package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
)

const attachToken, attachKey = "token-in-the-url", "key-in-a-header, with a comma"

// attachPool puts a Chrome behind TLS, a path and two credentials, as a browser pool does. A refusal repeats what it was sent.
func attachPool(t *testing.T, owner *testchrome.Chrome) (address, certificates string) {
	inner := must(url.Parse(owner.URL)).in(t)
	proxy := http.StripPrefix("/pool", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("token") != attachToken || r.Header.Get("X-Key") != attachKey || r.Header.Get("X-Team") != "qa" {
			http.Error(w, fmt.Sprint(r.URL, r.Header), http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	certificates = filepath.Join(t.TempDir(), "pool.pem")
	check(t, os.WriteFile(certificates, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.URL + "/pool", certificates
}

func TestAttach(t *testing.T) {
	t.Parallel()
	owner := testchrome.Start(t)
	web := newSite(t, map[string]string{"/": `<h1>Ours</h1><a href=/popup target=_blank>More</a>`, "/theirs": `<title>Theirs</title><h1>The owner's page</h1><img src=/loaded>`})
	loaded := web.hold("/loaded")
	loaded.release()
	owner.Open(web.url + "/theirs")
	await(t, "the owner's page", loaded.arrived)
	before := owner.Tabs()
	wantOwnersTabs := func(t *testing.T) {
		t.Helper()
		if now := owner.Tabs(); !slices.Equal(now, before) {
			t.Errorf("the owner has %q, and had %q", now, before)
		}
	}
	pool, certificates := attachPool(t, owner)
	socket := strings.Replace(pool, "https", "wss", 1) + must(url.Parse(owner.Socket)).in(t).Path
	script := strings.Join([]string{request(1, "browser_open", object{"url": web.url}), request(2, "browser_act", object{"kind": "click", "name": "More"}),
		request(3, "browser_tabs", nil), request(4, "browser_capabilities", nil)}, "\n")

	t.Run("through a pool, to the end of input", func(t *testing.T) {
		box := newSandbox(t, "SSL_CERT_FILE="+certificates)
		for _, end := range []finished{
			box.run(script, "jsonl", "--allow", web.host, "--cdp-url", pool+"?token="+attachToken, "--cdp-header", "X-Key: "+attachKey, "--cdp-header", "X-Team:qa"),
			box.with("LEANBROWSER_CDP_URL="+socket+"?token="+attachToken, "LEANBROWSER_CDP_HEADER=X-Key: "+attachKey+"\r\nX-Team: qa\r\n").run(script, "jsonl", "--allow", web.host),
		} {
			replies := parseMessages(t, end.stdout)
			wantText(t, replies[0].want(t, "ok", "true").at("result.observation.text"), "Ours")
			replies[2].want(t, "result.tabs.1.url", web.url+"/popup", "result.tabs.2", "null")
			wantText(t, replies[3].want(t, "result.address_pinned", "false").at("result.attached.weaker"), "DNS rebinding")
			wantNoText(t, end.String(), attachToken, "key-in-a", "/theirs")
			wantOwnersTabs(t)
		}
	})

	t.Run("a refusal shows no credential", func(t *testing.T) {
		box := newSandbox(t)
		for _, address := range []string{pool, socket} {
			flags := []string{"--allow", web.host, "--cdp-url", strings.Replace(address, "://", "://ada:password-in-the-url@", 1) + "?token=" + attachToken, "--cdp-header", "X-Key: " + attachKey}
			for want, box := range map[string]*sandbox{"HTTP 401": box.with("SSL_CERT_FILE=" + certificates), "certificate is not trusted": box} {
				end := box.run("", append([]string{"observe", web.url}, flags...)...)
				wantText(t, end.String(), "exit 1", "browser_launch_failed", want)
				wantNoText(t, end.String()+box.run("", append([]string{"config", "show"}, flags...)...).String(), "in-the-url", "key-in-a", "/devtools/")
			}
		}
		wantText(t, box.run("", "observe", web.url, "--allow", web.host, "--cdp-url", web.url).stderr, "does not answer as Chrome's debugging port")
	})

	t.Run("doctor", func(t *testing.T) {
		end := newSandbox(t).run("", "doctor", "--cdp-url", owner.URL+"?token="+attachToken)
		wantText(t, end.String(), "exit 0", "ok    attach", "ok    intercept", "DNS rebinding")
		wantNoText(t, end.String(), attachToken)
		wantOwnersTabs(t)
	})

	t.Run("shared tabs, to a signal", func(t *testing.T) {
		c := newSandbox(t).rawMCP("--allow", web.host, "--cdp-url", owner.URL, "--share-tabs")
		never := web.hold("/never")
		c.send(toolCall(1, "browser_tabs", nil), toolCall(2, "browser_observe", object{"tab_id": "t1"}))
		wantText(t, c.reply(1).text(), "t1", web.url+"/theirs")
		wantText(t, c.reply(2).text(), "The owner's page")
		c.send(toolCall(3, "browser_open", object{"url": web.url + "/never", "new_tab": true}))
		await(t, "the request", never.arrived)
		check(t, c.cmd.Process.Signal(syscall.SIGTERM))
		if end := c.wait(); end.code != 0 {
			t.Error(end)
		}
		wantOwnersTabs(t)
	})
}

func TestAttachFlagsThatMakeNoSense(t *testing.T) {
	t.Parallel()
	box, unused := newSandbox(t), newSite(t, nil)
	with := "--cdp-url " + unused.url + "?token=" + attachToken + " "
	for flags, want := range map[string]string{
		with + "--profile kept":                       "--profile cannot go with --cdp-url",
		with + "--executable chromium":                "--executable cannot go with --cdp-url",
		with + "--proxy " + unused.url:                "--proxy cannot go with --cdp-url",
		with + "--cdp-header " + attachToken:          "--cdp-header number 1",
		"--cdp-url ftp://127.0.0.1/" + attachToken:    "must be an http, https, ws or wss URL",
		"--cdp-url http://127.0.0.1:x/" + attachToken: "must be an http, https, ws or wss URL",
		"--share-tabs":                                "need --cdp-url",
	} {
		end := box.run("", append([]string{"jsonl"}, strings.Fields(flags)...)...)
		wantText(t, end.String(), "exit 2", want)
		wantNoText(t, end.String(), attachToken)
	}
	if box.run(request(1, "browser_capabilities", nil), "jsonl", "--cdp-url", unused.url); len(unused.asked("/")) > 0 {
		t.Error("it connected before a page was asked for")
	}
}
