package e2e

import (
	"bufio"
	"fmt"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// question follows a session until it has one, and returns its id and the session's.
func (d dashboard) question() (session, id string) {
	d.t.Helper()
	session = capture(d.t, d.sessions(`"questions":1`), `"id":"(\w+)"`)
	response, err := http.Post("http://"+d.host+"/api/sessions/"+session+"?token="+d.token, "", strings.NewReader(`{"op":"follow"}`))
	check(d.t, err)
	defer response.Body.Close()
	return session, capture(d.t, must(bufio.NewReader(response.Body).ReadString('\n')).in(d.t), `"questions":\[\{"id":"(\w+)"`)
}

func (d dashboard) agree(session, question string) string {
	_, _, body := d.fetch("/api/sessions/"+session+"?token=TOKEN", encode(object{"op": "answer", "question": question, "answer": object{"yes": true}}))
	return body
}

// The person is xdotool, so no key passes through the server.
func TestAFlowAsksAPersonAtAWindow(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{
		"/":     `<title>Gate</title><input style="width:600px;height:500px" onchange="sessionStorage.word = value; location = '/home'">`,
		"/home": `<body style="background:#00ff00"><p>Welcome <script>document.write(sessionStorage.word)</script>`,
	})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+web.host)
	page, desk, home := box.watchPage(), box.withDisplay(), web.hold("/home")
	home.release()
	box.savedFlow("in", fmt.Sprintf("steps:\n  - {kind: navigate, url: '%s'}\n  - {kind: ask, text: Give the word, expect: Welcome}\n  - {kind: extract, format: text}\n", web.url))
	run := desk.raw("flow", "run", "in", "--headed", "--record", "flow.gif")
	session, question := page.question()
	for _, args := range [][]string{
		{"search", "--sync", "--onlyvisible", "--name", "^Gate", "windowfocus", "--sync", "%1", "mousemove", "--window", "%1", "60", "300", "click", "1"},
		{"type", "meadowsweet\n"},
	} {
		if end := desk.runProgram("xdotool", "", args...); end.code != 0 {
			t.Fatal(end)
		}
	}
	await(t, "the sign-in", home.arrived)
	wantText(t, page.agree(session, "another"), "no longer open")
	page.agree(session, question)
	end := run.wait()
	if wantText(t, end.stdout, "Welcome •••"); end.code != 0 || !shows(recording(t, filepath.Join(box.work, "flow.gif")), color.RGBA{0, 255, 0, 255}) {
		t.Errorf("the run failed, or its last page is not recorded: %s", end)
	}
	box.wantInNoFile("meadowsweet")
}

func TestASessionIsListedAndRecordedUntilItsProcessEnds(t *testing.T) {
	t.Parallel()
	web := newSite(t, map[string]string{"/": `<body style="background:#0000ff">Blue`})
	box := newShell(t).with("LEANBROWSER_ALLOW=" + web.host)
	taken := filepath.Join(box.work, "a.gif")
	check(t, os.WriteFile(taken, []byte("mine"), 0o600))
	wantText(t, box.run("", "jsonl", "--record", "a.mp4").stderr, "ends in .gif")
	wantText(t, box.run("", "jsonl", "--record", "none/a.gif").stderr, "is not a folder")
	folder := filepath.Join(box.state, "watch")
	wantEmpty(t, folder)

	page, server := box.watchPage(), box.raw("jsonl", "--record", "a.gif")
	server.send(request(1, "browser_open", object{"url": web.url}))
	server.reply(1)
	wantText(t, page.sessions(web.url), `"command":"jsonl"`)
	if mode := must(os.Stat(folder)).in(t).Mode().Perm(); mode != 0o700 {
		t.Errorf("the folder of the sockets has mode %o", mode)
	}
	check(t, server.cmd.Process.Signal(syscall.SIGTERM))
	wantText(t, server.wait().stderr, "a.gif exists", "a (2).gif")
	if !shows(recording(t, filepath.Join(box.work, "a (2).gif")), color.RGBA{0, 0, 255, 255}) || string(must(os.ReadFile(taken)).in(t)) != "mine" {
		t.Error("the page is not recorded, or the other file was written over")
	}

	box.do(0, "navigate", web.url)
	session := capture(t, page.sessions(`"command":"do"`), `"id":"(\w+)"`)
	check(t, unix.PidfdSendSignal(box.server(), syscall.SIGKILL, nil, 0))
	// A list that no longer had it may have been made just before its lock ended.
	for deadline := time.Now().Add(patience); len(must(filepath.Glob(filepath.Join(folder, session+"*"))).in(t)) > 0; page.sessions("[]") {
		if time.Now().After(deadline) {
			t.Fatal("the files of the killed session stay")
		}
	}
	for _, id := range []string{session, "..%2Fsessions"} {
		wantText(t, page.agree(id, ""), "has ended")
	}
}
