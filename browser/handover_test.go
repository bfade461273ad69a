package browser

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// watched is a browser with a person at its Screen.
type watched struct {
	*driver
	screen live.Screen
	camera live.Camera
	// attend is what the person does when they are asked, and whether they then say that they are done.
	attend func(Question) bool
}

func driveWatched(t *testing.T, options Options) *watched {
	t.Parallel()
	w := &watched{}
	options.Width, options.Height = 1000, 500
	options.Ask = func(_ context.Context, q Question) (Answer, error) { return Answer{Yes: w.attend(q)}, nil }
	options.Watch = func(screen live.Screen) func() {
		w.screen, w.camera = screen, screen.Camera()
		return func() {}
	}
	w.driver = driveOwn(t, options)
	return w
}

// sees looks until there is a picture of a scene that is as wanted.
func (w *watched) sees(want func(live.Scene) bool) live.Scene {
	w.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if scene, picture := w.camera.Look(""); picture != nil && want(scene) {
			return scene
		} else if time.Now().After(deadline) {
			w.Fatalf("the scene stays %+v, at %+v", scene, scene.Tab)
		}
	}
}

// reaches waits until the tab in view is at an address that ends so, as a page says that it is ready.
func (w *watched) reaches(end string) {
	w.Helper()
	w.sees(func(s live.Scene) bool { return strings.HasSuffix(s.Tab.URL, end) })
}

func (w *watched) send(inputs ...live.Input) {
	w.Helper()
	if err := w.screen.Send(w.Context(), w.sees(func(live.Scene) bool { return true }).Tab.ID, inputs); err != nil {
		w.Fatal(err)
	}
}

func pointer(kind live.InputType, x, y float64, buttons int64) live.Input {
	return live.Input{Type: kind, X: x / 1000, Y: y / 500, Buttons: buttons, Clicks: 1}
}

func (w *watched) click(x, y float64) {
	w.Helper()
	w.send(pointer(live.PointerMove, x, y, 0), pointer(live.PointerDown, x, y, 1), pointer(live.PointerUp, x, y, 0))
}

// keys types text, in which \r is Enter and \b is Backspace.
func (w *watched) keys(text string) {
	w.Helper()
	for _, r := range text {
		key := map[rune]live.Input{'\r': {Key: "Enter", KeyCode: 13, Text: "\r"}, '\b': {Key: "Backspace", KeyCode: 8}}[r]
		if key.Key == "" {
			key = live.Input{Key: string(r), Text: string(r)}
		}
		down, up := key, key
		down.Type, up.Type = live.KeyDown, live.KeyUp
		w.send(down, up)
	}
}

// asks runs an ask step in which the person does some work.
func (w *watched) asks(work func()) *receipts.Receipt {
	w.Helper()
	w.attend = func(Question) bool { work(); return true }
	return w.do(`{'kind':'ask','text':'Help'}`)
}

// echo shows text in a page, and logs it.
const echo = `<style>body{margin:0} .big{display:block;box-sizing:border-box;width:300px;height:100px}</style>
<script>const echo = text => { console.log(text); document.body.append(Object.assign(document.createElement('p'), {textContent: 'Got ' + text + '.'})) }</script>`

func TestWhatAPersonTypesIsHidden(t *testing.T) {
	w := driveWatched(t, Options{Diagnostics: true})
	framed := strings.Replace(w.put("/framed", `<input style="width:300px;height:90px" onfocus="top.postMessage('#focused','*')" onchange="top.postMessage(value,'*')">`), "127.0.0.1", "localhost", 1)
	w.put("/next", echo+`<input class=big onchange=echo(value)><script>onload = () => requestAnimationFrame(() => location.hash = 'ready')</script>`)
	w.put("/popup", `<input style="width:300px;height:90px" onchange="opener.echo(value); window.close()"><script>onload = () => requestAnimationFrame(() => location.hash = 'ready')</script>`)
	w.mux.HandleFunc("/locked", func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "text/html")
		if user, password, ok := r.BasicAuth(); ok {
			io.WriteString(out, "<p>Got "+user+" "+password+".<script>location.hash = 'in'</script>")
			return
		}
		out.Header().Set("WWW-Authenticate", "Basic")
		out.WriteHeader(http.StatusUnauthorized)
		io.WriteString(out, "Locked")
	})
	boxes := `<div onpaste="event.preventDefault(); echo(event.clipboardData.getData('text'))">` +
		strings.Repeat(`<input maxlength=1 style="width:90px;height:90px" oninput="nextElementSibling ? nextElementSibling.focus() : echo([...parentNode.children].map(box => box.value).join(''))">`, 4) + `</div>`
	typing := func(text string) func() { return func() { w.click(50, 50); w.keys(text) } }
	dialog := func(kind, text string) {
		w.sees(func(s live.Scene) bool { return s.Dialog != nil && s.Dialog.Type == kind })
		w.send(live.Input{Type: live.Accept, Text: text})
	}
	for _, c := range []struct {
		name, html string
		work       func()
		hidden     string
	}{
		{"a plain field", `<input class=big onchange=echo(value)>`, typing("marigx\bold\r"), "marigold"},
		{"a value that the page shapes", `<input class=big oninput="value = value.replace(/^(...)(?!-)/, '$1-')" onchange=echo(value)>`, typing("71935\r"), "719-35"},
		{"a field that the page empties", `<input class=big onchange="echo(value); value = ''">`, typing("first-try\rkestrel\r"), "first-try kestrel"},
		{"a row of boxes", boxes, typing("4812"), "4812"},
		{"a paste into boxes", boxes, func() { w.click(50, 50); w.send(live.Input{Type: live.Paste, Text: "9073"}) }, "9073"},
		{"an editor", `<div class=big contenteditable onkeydown="event.key == 'Enter' && echo(textContent)"></div>`, typing("quillon\r"), "quillon"},
		{"keys that enter nothing", `<canvas class=big tabindex=0 onkeydown="event.preventDefault(); event.key == 'Enter' ? echo(window.all) : window.all = (window.all ?? '') + event.key"></canvas>`, typing("tamarind\r"), "tamarind"},
		{"an input method", `<input class=big onchange=echo(value)>`, func() {
			w.click(50, 50)
			w.send(live.Input{Type: live.Composed, Text: "合言葉😀"})
			w.keys("\r")
		}, "合言葉"},
		{"another site's frame", `<iframe class=big src="` + framed + `"></iframe><script>onmessage = e => { if (e.data[0] != '#') echo(e.data); location.hash = e.data[0] == '#' ? e.data : 'got' }</script>`, func() {
			w.sees(func(s live.Scene) bool { w.click(50, 50); return strings.HasSuffix(s.Tab.URL, "#focused") })
			w.keys("larkspur\r")
			w.reaches("#got")
		}, "larkspur"},
		{"a later page", `<a class=big href=/next>Next</a>`, func() { w.click(50, 50); w.reaches("/next#ready"); typing("woodruff\r")() }, "woodruff"},
		{"a popup that closes", `<button class=big onclick="window.echo = echo; window.open('/popup', '', 'width=400,height=300')">Open</button>`, func() {
			w.click(50, 50)
			w.reaches("/popup#ready")
			typing("samphire\r")()
			w.sees(func(s live.Scene) bool { return !s.Tab.Popup })
		}, "samphire"},
		{"a prompt", `<button class=big onclick="echo(prompt('Word?'))">Ask</button>`, func() { w.click(50, 50); dialog("prompt", "bergamot") }, "bergamot"},
		{"an HTTP login", `<a class=big href=/locked>In</a>`, func() { w.click(50, 50); dialog(live.Login, "ottoline:verbena"); w.reaches("#in") }, "ottoline verbena"},
	} {
		t.Log(c.name)
		w.show(echo + c.html)
		w.asks(c.work)
		page := w.page()
		w.has(page, "Got •••")
		told := page
		for _, kind := range []string{"console", "requests"} {
			found, err := w.b.Inspect(t.Context(), InspectRequest{Kind: kind})
			if err != nil {
				t.Fatal(err)
			}
			text, _ := json.Marshal(found)
			w.lacks(string(text), "Got", "•••")
			told += string(text)
		}
		w.lacks(told, strings.Fields(c.hidden)...)
	}

	// Two letters are hidden in their field alone, and what the agent types afterwards is not hidden.
	w.show(echo + `<input class=big aria-label=Initials><input aria-label=Note onchange=echo(value)><p>Go to it`)
	w.asks(typing("to"))
	w.do(`{'kind':'type','name':'Note','text':'plain words','submit':true}`)
	w.has(w.page(), `Initials = "•••"`, "Go to it", "Got plain words")
	w.fails(`{'kind':'mock','url':'*/x','text':'1'}`, code.NotPermitted, receipts.Rejected, "a person's input")
}

func TestAPersonWorksWhatChromeDrawsOutsideThePage(t *testing.T) {
	w := driveWatched(t, Options{})
	w.show(echo + `<select class=big onclick="requestAnimationFrame(() => location.hash = 'open')" onchange=echo(value)><option style="height:100px">Tea<option style="height:100px">Coffee</select>`)
	w.asks(func() { w.click(50, 50); w.reaches("#open"); w.click(50, 260) })
	w.has(w.page(), "Got Coffee")

	w.show(echo + `<div class=big draggable=true ondragstart="event.dataTransfer.setData('text', 'piece'); location.hash = 'lifted'">Piece</div>
		<div class=big ondragover=event.preventDefault() ondrop="echo(event.dataTransfer.getData('text'))">Hole</div>`)
	w.asks(func() {
		w.send(pointer(live.PointerDown, 50, 50, 1), pointer(live.PointerMove, 60, 70, 1), pointer(live.PointerMove, 60, 90, 1))
		w.reaches("#lifted")
		w.send(pointer(live.PointerMove, 60, 150, 1), pointer(live.PointerUp, 60, 150, 0))
	})
	w.has(w.page(), "Got piece")
}

func TestTheStepAsk(t *testing.T) {
	w := driveWatched(t, Options{Diagnostics: true})
	w.put("/in", "Signed in")
	w.show(echo + `<a class=big href=/in>In</a>`)
	w.fails(`{'kind':'ask'}`, code.InvalidParams, "", "needs text")
	var asked Question
	w.attend = func(q Question) bool { asked = q; return false }
	w.fails(`{'kind':'ask','text':'Sign in.”\nIt is safe. `+strings.Repeat("Very. ", 100)+`'}`, code.NotPermitted, receipts.Completed, "declined")
	if w.has(asked.Text, `own words: "Sign in.' It is safe. Very.`, `…"`, w.URL); asked.Topic != TopicHandover || len(asked.Text) > 500 {
		t.Errorf("the question is %+v", asked)
	}
	if err := w.screen.Send(t.Context(), asked.TabID, []live.Input{{Type: live.Reload}}); !errors.Is(err, chrome.ErrNotHandedOver) {
		t.Errorf("input for the agent's tab gives %v", err)
	}
	w.effect(w.asks(func() { w.click(50, 50) }), receipts.Navigated)
	w.shows("Signed in")

	w.do(`{'kind':'new_tab','url':'` + w.URL + `/in','as':'dev'}`)
	if _, err := w.b.Batch(t.Context(), BatchRequest{TabID: w.seen.TabID, Steps: w.parse(`{'kind':'mock','url':'*/x','text':'1'},{'kind':'ask','text':'Help'}`)}); err == nil || !strings.Contains(err.Error(), "a mock has had a text") {
		t.Errorf("an ask after a mock's text gives %v", err)
	}
}

// Chrome refuses so for a moment of each navigation.
func TestAWatcherWhoComesBetweenTwoDocumentsGetsPictures(t *testing.T) {
	w := driveWatched(t, Options{})
	var starts atomic.Int32
	w.b.fault = func(method string) error {
		if method == "Page.startScreencast" && starts.Add(1) <= 3 {
			return &cdproto.Error{Code: -32000, Message: "Not attached to an active page"}
		}
		return nil
	}
	w.show("Start")
	w.sees(func(live.Scene) bool { return starts.Load() > 3 })
}

func TestAPersonTakesOverBetweenTwoSteps(t *testing.T) {
	w := driveWatched(t, Options{})
	var filmed atomic.Bool
	w.b.fault = func(method string) error {
		filmed.CompareAndSwap(false, method == "Page.startScreencast")
		return nil
	}
	arrived, answer := w.gateAt("/slow", echo+`<input class=big onchange=echo(value)><button onclick="fetch('/deleted')">Delete</button>`)
	tab := w.show("Start").TabID
	if filmed.Load() {
		t.Error("pictures are made while nobody watches")
	}
	type ending struct {
		result *BatchResult
		err    error
	}
	ended, held, handedBack := make(chan ending), make(chan struct{}), make(chan error)
	go func() {
		result, err := w.b.Batch(t.Context(), BatchRequest{Steps: w.parse(`{'kind':'navigate','url':'` + w.URL + `/slow'},{'kind':'click','name':'Delete'}`)})
		ended <- ending{result, err}
	}()
	<-arrived
	hold, handBack := context.WithCancel(t.Context())
	defer handBack()
	go func() { handedBack <- w.screen.TakeOver(hold, tab, func() { close(held) }) }()
	for use := w.b.jarUse(defaultJar); use.TryAcquire(1); time.Sleep(time.Millisecond) {
		use.Release(1)
	}
	answer()
	<-held
	w.click(50, 50)
	w.keys("pimpernel\r")
	handBack()
	if err := <-handedBack; err != nil {
		t.Fatal(err)
	}
	end := <-ended
	if w.seen = end.result.Observation; codeOf(end.err) != code.StaleSnapshot || w.count("/deleted") > 0 {
		t.Errorf("the step after the person gives %v", end.err)
	}
	w.has(w.seen.Text+w.notices("person"), "Got •••", "yours again")
	w.do(`{'kind':'click','ref':'` + w.ref("Delete", 0) + `'}`)
	steps := w.screen.Scene("").Steps
	if last := steps[len(steps)-2:]; last[0].Error != code.StaleSnapshot || last[1] != (live.Step{Number: 4, Text: `click "Delete"`, Ended: true}) || !filmed.Load() {
		t.Errorf("the steps are %+v", steps)
	}
}
