package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sendingSite has a page for each way in which a click can lead to a write. Each says Sent once that is out.
func sendingSite(t *testing.T) (url, host string) {
	const post = `fetch('/save', {method: 'POST', body: '{}'})`
	const sent = `document.body.append('Sent')`
	button := func(script string) string { return `<button onclick="` + script + `">Send</button>` }
	files := map[string]string{
		"/next":       `<a href=/placing>Send</a>`,
		"/placing":    `<body><script>` + post + `.then(() => ` + sent + `)</script>`,
		"/beacon":     button(`navigator.sendBeacon('/save', '{}'); fetch('/saved').then(() => ` + sent + `)`),
		"/worker":     button(`new Worker('/worker.js').onmessage = () => ` + sent),
		"/worker.js":  post + `.then(() => postMessage(1))`,
		"/shared":     button(`new SharedWorker('/shared.js').port.onmessage = () => ` + sent),
		"/shared.js":  `onconnect = e => ` + post + `.then(() => e.ports[0].postMessage(1))`,
		"/service":    button(`const s = navigator.serviceWorker; s.onmessage = () => ` + sent + `; s.register('/service.js'); s.ready.then(r => r.active.postMessage(1))`),
		"/service.js": `onmessage = e => e.waitUntil(` + post + `.then(() => e.source.postMessage(1)))`,
		"/late":       button(`setTimeout(() => ` + post + `.then(() => ` + sent + `), 2500)`),
		"/refused":    button(`fetch('/refuse', {method: 'POST'}).then(() => ` + sent + `)`),
		"/analytics":  button(`fetch('http://localhost:' + location.port + '/other', {method: 'POST', mode: 'no-cors'}).finally(() => ` + sent + `)`),
		"/loading":    `<script>fetch('/other', {method: 'POST'})</script>` + button(sent),
	}
	saves := make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch w.Header().Set("Content-Type", "text/html"); {
		case r.URL.Path == "/save" && strings.Contains(r.Referer(), "/beacon"):
			saves <- struct{}{}
		case r.URL.Path == "/saved":
			<-saves
		case r.URL.Path == "/refuse":
			w.WriteHeader(http.StatusUnprocessableEntity)
		case strings.HasSuffix(r.URL.Path, ".js"):
			w.Header().Set("Content-Type", "text/javascript")
		}
		io.WriteString(w, files[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return server.URL, server.Listener.Addr().String()
}

func TestAWriteIsSeenWhoeverSendsIt(t *testing.T) {
	t.Parallel()
	url, _ := sendingSite(t)
	for page, wrote := range map[string]bool{"next": true, "beacon": true, "worker": true, "shared": true, "service": true, "late": true, "refused": false, "analytics": false, "loading": false} {
		t.Run(page, func(t *testing.T) {
			s := newSandbox(t, "LEANBROWSER_AUTHORITY=local")
			s.flowFile("send.yml", `
- {kind: navigate, url: `+url+`/`+page+`}
- {kind: click, name: Send}
- {kind: wait, text: Sent, timeout_ms: 45000}
- {kind: wait, text: "Thanks, ${who}", timeout_ms: 1}`)
			s.flowFile("rows.csv", "who\nada\n")
			args := []string{"run", "send.yml", "--each", "rows.csv", "--json"}
			parseMessage(t, s.flow(1, args...).stdout).want(t, "rows.0.error.step", "3", "rows.0.wrote", fmt.Sprint(wrote))
			parseMessage(t, s.flow(0, append(args, "--dry-run")...).stdout).want(t, "rows.0.skipped", fmt.Sprint(wrote))
		})
	}
}

func TestNoWayOfRunningRowsAgainRepeatsThem(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": `<h1>Welcome, ada</h1>`})
	s := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)
	file := s.flowFile("greet.yaml", `[{kind: navigate, url: "`+web.url+`/?day=${day}"}, {kind: extract, expect: "${who}", timeout_ms: 1}]`)
	s.flowFile("rows.csv", "who\nada\nbob\n")
	job := func(code int, flow string, more ...string) finished {
		t.Helper()
		return s.flow(code, append([]string{"run", flow, "--each", "rows.csv", "--var", "day=monday"}, more...)...)
	}
	wantText(t, job(1, file, "--restart").stdout, "this command without --restart runs those")
	again := parseMessage(t, job(1, file, "--redo", "1", "--json").stdout)
	again.want(t, "rows.0.skipped", "false", "rows.0.read.0.step", "1", "rows.0.read.0.content", "# Welcome, ada")

	check(t, os.MkdirAll(filepath.Join(s.state, "flows"), 0o700))
	check(t, os.Symlink(file, filepath.Join(s.state, "flows", "saved.yaml")))
	check(t, os.Symlink(file, filepath.Join(s.work, "link.yaml")))
	check(t, os.Symlink(s.work, filepath.Join(s.work, "folder")))
	for _, way := range []string{"link.yaml", "folder/greet.yaml", "saved"} {
		parseMessage(t, job(0, way, "--dry-run", "--json").stdout).want(t, "rows.0.skipped", "true", "rows.1.skipped", "false")
	}
	parseMessage(t, job(0, file, "--dry-run", "--json").stdout).want(t, "rows.0.read.0.content", "# Welcome, ada")

	tuesday := []string{"run", file, "--each", "rows.csv", "--var", "day=tuesday", "--dry-run"}
	wantText(t, s.flow(1, tuesday...).stderr, "row 1 (line 2) was run earlier with another --var day", "--key who to skip", "--key day,who")
	wantText(t, s.flow(0, append(tuesday, "--key", "who")...).stdout, "row 1 (line 2): passed earlier")
	wantText(t, s.flow(0, append(tuesday, "--key", "day,who")...).stdout, "row 1 (line 2): would be run")
}
