//go:build apps

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// managed returns a program that runs the binary where Chromium's policies are the test's own, and the file that holds them.
func (s *sandbox) managed() (program, policies string) {
	s.t.Helper()
	etc := filepath.Join(s.root, "etc")
	program, policies = filepath.Join(s.root, "managed"), filepath.Join(etc, "policies", "managed", "company.json")
	check(s.t, os.MkdirAll(filepath.Dir(policies), 0o700))
	script := fmt.Sprintf(`#!/bin/sh
exec unshare --map-root-user --mount sh -c 'mount --bind "$0" /etc/chromium && exec "$@"' %s %s "$@" --executable chromium
`, etc, binary(s.t))
	check(s.t, os.WriteFile(program, []byte(script), 0o700))
	return program, policies
}

func TestAppAManagedChromium(t *testing.T) {
	web, proxy := newSite(t, map[string]string{"/": "<p>Loaded"}), newSite(t, nil)
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)
	program, file := box.managed()
	const pastGate = "through the gate"
	for _, c := range []struct {
		policies object
		says     []string
	}{
		{object{"ProxySettings": object{"ProxyMode": "direct"}}, []string{pastGate, "ProxySettings (in /etc/chromium/policies/managed/company.json)"}},
		{object{"ProxySettings": object{"ProxyMode": "fixed_servers", "ProxyServer": proxy.host, "ProxyBypassList": "<-loopback>"}}, []string{pastGate, "ProxySettings"}},
		{object{"ProxySettings": object{"ProxyMode": "pac_script", "ProxyPacUrl": "data:,function FindProxyForURL() { return 'PROXY " + proxy.host + "; DIRECT' }"}}, []string{pastGate, "ProxySettings"}},
		{object{"ProxyMode": "system"}, []string{pastGate, "ProxyMode"}},
		{object{"RemoteDebuggingAllowed": false}, []string{"RemoteDebuggingAllowed", "administrator"}},
		{object{"DeveloperToolsAvailability": 2}, []string{"DeveloperToolsAvailability"}},
		{object{"HeadlessMode": 2}, []string{"HeadlessMode", "--headed"}},
		{object{"WebRtcIPHandling": "default"}, []string{"WebRtcIPHandling"}},
		// Linux knows no UserDataDir.
		{object{"DeveloperToolsAvailability": 1, "IncognitoModeAvailability": 1, "UserDataDir": filepath.Join(box.work, "everyday"), "HomepageLocation": proxy.url, "RestoreOnStartup": 4, "RestoreOnStartupURLs": []string{proxy.url}}, nil},
	} {
		check(t, os.WriteFile(file, []byte(encode(c.policies)), 0o600))
		end := box.runProgram(program, "", "observe", web.url)
		if c.says == nil {
			wantText(t, end.String(), "exit 0", "Loaded")
		} else if wantText(t, end.String(), append(c.says, "exit 1")...); len(web.asked("")) > 0 {
			t.Fatalf("under %v the page was asked for", c.policies)
		}
	}
	if asked := proxy.asked(""); len(asked) > 0 {
		t.Errorf("the company's server was asked for %q", asked)
	}
	wantEmpty(t, box.work, filepath.Join(box.state, "run"))
}

// An extension that sets the proxy changes the same setting, and as late.
func TestAppAPolicyThatComesAfterTheStartOpensNothing(t *testing.T) {
	away := newSite(t, nil)
	web := newSite(t, map[string]string{"/": `<script>
		const reach = url => fetch(url, {mode: 'no-cors'}).then(() => true, () => false)
		const watch = async () => {
			if (await reach('/ping')) return setTimeout(watch, 200)
			document.body.append('The gate is out of force; reached: ' + await reach('` + away.url + `'))
		}
		watch()</script><body>`})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)
	program, file := box.managed()
	check(t, os.WriteFile(file, []byte("{}"), 0o600))
	server := box.command(t.Context(), program, "jsonl")
	input, output := must(server.StdinPipe()).in(t), must(server.StdoutPipe()).in(t)
	check(t, server.Start())
	defer func() { _, _ = input.Close(), server.Wait() }()
	call := func(method string, params object) string {
		fmt.Fprintln(input, request(1, method, params))
		return readUntil(t, output, "\n")
	}
	wantText(t, call("browser_open", object{"url": web.url}), `"ok":true`)
	said := ""
	for limit := time.Now().Add(patience); !strings.Contains(said, "reached: ") && time.Now().Before(limit); {
		// Chrome misses a change that comes before it has begun to watch the folder.
		check(t, os.WriteFile(file, []byte(`{"ProxySettings": {"ProxyMode": "direct"}}`), 0o600))
		said = call("browser_act", object{"kind": "wait", "text": "out of force", "timeout_ms": 10000})
	}
	if wantText(t, said, "reached: false"); len(away.asked("")) > 0 {
		t.Error("the forbidden server was reached")
	}
}
