package e2e

import (
	"bytes"
	"fmt"
	"image/color"
	"image/gif"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// watchPage starts watch.
func (s *sandbox) watchPage() dashboard {
	s.t.Helper()
	c := s.raw("watch")
	s.t.Cleanup(func() { _ = c.cmd.Process.Kill(); c.wait() })
	address := await(s.t, "the address", c.lines)
	u := must(url.Parse(address)).in(s.t)
	return dashboard{c, address, u.Host, u.Query().Get("token")}
}

// sessions waits until the list of sessions holds some text, and returns it.
func (d dashboard) sessions(text string) string {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if _, _, body := d.fetch("/api/sessions?token=TOKEN", ""); strings.Contains(body, text) {
			return body
		} else if time.Now().After(deadline) {
			d.t.Fatalf("%q never came in %s", text, body)
		}
	}
}

// watcher is a person at the page of watch: a second Chrome, whose state folder is another.
type watcher struct{ *mcpClient }

func (w watcher) do(lines ...string) string {
	w.t.Helper()
	return w.ok("browser_batch", object{"do": strings.Join(lines, "\n")})
}

func (w watcher) sees(text string) {
	w.t.Helper()
	w.do("wait timeout_ms=40000 text=" + strconv.Quote(text))
}

// at is the target of a point of the agent's page, which is 1280 wide, wherever the picture now shows it.
func (w watcher) at(x, y float64) (target string, scale float64) {
	w.t.Helper()
	w.do(`wait timeout_ms=40000 css='.screen.lent[aria-busy=false]'`)
	measured := w.ok("browser_inspect", object{"kind": "value", "query": "'wide' + document.querySelector('canvas').clientWidth"})
	scale = must(strconv.ParseFloat(capture(w.t, measured, `wide(\d+)`), 64)).in(w.t) / 1280
	return fmt.Sprintf("css=canvas x=%.1f y=%.1f", x*scale, y*scale), scale
}

func (w watcher) click(x, y float64) { w.t.Helper(); target, _ := w.at(x, y); w.do("click " + target) }

func (w watcher) press(keys ...string) { w.t.Helper(); w.do("press " + strings.Join(keys, "\npress ")) }

func recording(t *testing.T, path string) *gif.GIF {
	t.Helper()
	return must(gif.DecodeAll(bytes.NewReader(must(os.ReadFile(path)).in(t)))).in(t)
}

// shows tells whether any frame has a colour.
func shows(animation *gif.GIF, want color.RGBA) bool {
	for _, frame := range animation.Image {
		for _, index := range frame.Pix {
			if frame.Palette[index] == want {
				return true
			}
		}
	}
	return false
}

// signInPages lead through a form, a slider, a popup with a dialog, and a button below the screen. Each stage asks for a path.
var signInPages = map[string]string{
	"/notes": `<input aria-label=Note value=hazel-9-lantern>`,
	"/": `<title>Sign in</title><style>body{margin:0;height:3000px;background:#0000ff} body>*{position:absolute;left:600px;width:200px;height:30px;box-sizing:border-box}</style>
		<input id=user aria-label=User style=top:100px oninput="document.body.style.background = '#ff00ff'">
		<input id=password aria-label=Password type=password style=top:150px onchange="fetch('/typed?' + new URLSearchParams({user: user.value, password: value}))">
		<input type=range aria-label=Slide value=0 style=top:200px onchange="value > 90 && fetch('/slid')">
		<button style=top:250px onclick="window.open('/popup', '', 'width=500,height=400')">Confirm</button>
		<button style=top:2900px onclick="sessionStorage.who = user.value + ' ' + password.value; location = '/home'">Enter</button>
		<script>onscroll = () => scrollY == 2280 && fetch('/scrolled')</script>`,
	"/popup": `<button style="position:fixed;inset:0;width:100%" onclick="if (confirm('` + strings.ReplaceAll(dashboardHostile, "<", "&lt;") + `')) fetch('/confirmed').then(() => window.close())">Yes</button>`,
	"/home":  `<title>Home</title><body style="background:#00ff00"><p>Welcome <script>document.write(sessionStorage.who); console.log(sessionStorage.who)</script>`,
}

func TestAPersonSignsInThroughAskAndWatch(t *testing.T) {
	t.Parallel()
	const user, password = "Zoë-Ж漢", "hazel-9-lantern"
	web, box := newSite(t, signInPages), newSandbox(t)
	page := box.watchPage()
	person := watcher{startMCP(t, "--dev", "--no-guards", "--viewport", "1000x900")}
	person.do("navigate "+web.url+"/notes", "click Note", "press Mod+a", "press Mod+c", "navigate '"+page.address+"' expect='No browser is running'")

	agent := box.mcp(olderRevision, "--dev", "--tools", "flows", "--record", "run.gif")
	wantText(t, agent.fails("network_blocked", "browser_open", object{"url": "http://" + page.host + "/"}), "it is the dashboard")
	agent.ok("browser_open", object{"url": web.url})
	person.sees("The agent has the tab")
	asked := make(chan string, 1)
	go func() {
		defer close(asked)
		// A person may take longer than a call.
		for t.Context().Err() == nil {
			if reply := agent.call("browser_batch", object{"do": "ask 'Sign in " + dashboardHostile + "' expect=Welcome"}); !strings.HasPrefix(reply.text, "error waiting_for_person") {
				asked <- reply.text
				return
			}
		}
	}()
	person.sees(dashboardHostile)
	person.sees("You have the tab")
	stage := func(path string, work func()) {
		t.Helper()
		reached := web.hold(path)
		reached.release()
		work()
		await(t, path, reached.arrived)
	}
	stage("/typed", func() {
		person.click(700, 115)
		person.press("x", "Mod+a", "Shift+z", "o", "ë", "q", "Backspace", "-", "Ж")
		// It comes as an input method's text does, and leaves the field that took it empty.
		person.call("browser_act", object{"kind": "type", "text": "漢", "insert": true, "timeout_ms": 100})
		person.press("Tab", "Mod+v", "Enter")
	})
	wantText(t, web.asked("/typed")[0], url.Values{"user": {user}}.Encode(), password)
	stage("/slid", func() {
		person.do("emulate 1500x1000")
		target, scale := person.at(608, 215)
		person.do(fmt.Sprintf("drag %s dx=%.0f dy=0", target, 200*scale))
	})
	stage("/confirmed", func() {
		person.do("emulate 600x1200")
		person.click(700, 265)
		person.sees("/popup")
		person.click(100, 100)
		person.sees("The page says")
		wantText(t, person.ok("browser_extract", object{"format": "text", "css": ".dialog"}), dashboardHostile)
		person.press("Enter")
	})
	person.do("wait text=/popup gone timeout_ms=40000")
	stage("/scrolled", func() { target, _ := person.at(300, 300); person.do("scroll dy=3000 " + target) })
	stage("/home", func() { person.click(700, 635) })
	person.press("Shift+Escape", "Enter")
	wantText(t, await(t, "the reply", asked), "ask: navigated", "Welcome ••• •••")

	// The person can also take the tab unasked, and closing their page hands it back.
	person.do("click 'Take over'")
	person.sees("You have the tab")
	person.ok("browser_close", nil)
	wantText(t, agent.ok("browser_observe", nil), "yours again")

	agent.ok("browser_extract", object{"format": "html"})
	agent.ok("browser_inspect", object{"kind": "console"})
	agent.ok("browser_inspect", object{"kind": "requests"})
	wantText(t, agent.fails("not_permitted", "browser_inspect", object{"kind": "value", "query": "sessionStorage.who"}), "a person's input")
	agent.ok("browser_flow", object{"op": "save", "name": "in"})
	wantText(t, string(must(os.ReadFile(filepath.Join(box.state, "flows", "in.yaml"))).in(t)), "ask")
	secrets := []string{user, url.QueryEscape(user), password, page.token}
	wantNoText(t, agent.transcript.String()+agent.close(), secrets...)
	box.wantInNoFile(secrets...)
	recorded := recording(t, filepath.Join(box.work, "run.gif"))
	if typing := (color.RGBA{255, 0, 255, 255}); !shows(recorded, color.RGBA{0, 0, 255, 255}) || !shows(recorded, color.RGBA{0, 255, 0, 255}) || shows(recorded, typing) {
		t.Errorf("the recording must have the pages before and after the person, and none between; it has their typing: %t", shows(recorded, typing))
	}
	wantText(t, page.sessions("["), "[]")
}
