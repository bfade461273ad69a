package browser

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// slow serves a body after a delay, as a slow server does.
func (s *site) slow(path string, delay time.Duration, body string) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			s.mu.Lock()
			s.hits = append(s.hits, "answered "+path)
			s.mu.Unlock()
			io.WriteString(w, body)
		case <-r.Context().Done():
		}
	})
}

func TestAnActionAnswersWithWhatItSetOff(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"a request":          `fetch('/slow').then(done)`,
		"a chain":            `fetch('/slow').then(() => fetch('/slow')).then(r => r.text()).then(done)`,
		"a debounce":         `setTimeout(() => fetch('/slow').then(done), 700)`,
		"frames":             `let n = 0; (function step() { out.style.width = n + 'px'; ++n < 10 ? requestAnimationFrame(step) : done() })()`,
		"idle frames":        `let n = 0; (function step() { ++n < 8 ? requestAnimationFrame(step) : done() })()`,
		"an animation":       `out.animate({opacity: [0, 1]}, 700).finished.then(done)`,
		"a script":           `document.head.append(Object.assign(document.createElement('script'), {src: '/slow', onload: done}))`,
		"a spinner's result": `out.ariaBusy = true; setTimeout(() => { out.ariaBusy = false; done() }, 1500)`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.slow("/slow", 700*time.Millisecond, "")
			d.show(`<p>Stays</p><button onclick="out.textContent = 'Working'; go()">Go</button><p id=out></p>
				<script>const done = () => out.textContent = 'Finished'; function go() { ` + script + ` }</script>`)
			d.effect(d.do(`{'kind':'click','name':'Go'}`), receipts.Changed)
			if !d.seen.Diff || d.seen.Text != "Finished" {
				t.Errorf("diff %v: %q", d.seen.Diff, d.seen.Text)
			}
		})
	}
}

func TestWhatWasGoingOnAnywayIsNoEffectAndHoldsNothing(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a clock":      `<p id=c>0</p><script>setInterval(() => c.textContent = Date.now(), 100)</script>`,
		"a poll":       `<script>(function poll() { fetch('/hit/poll?' + Date.now()).then(r => r.text()).then(() => setTimeout(poll, 100)) })()</script>`,
		"an animation": `<style>@keyframes a { to { rotate: 1turn } }</style><p style="animation:a 1s infinite;width:20px">o</p>`,
		"frames":       `<script>onclick = function draw() { requestAnimationFrame(draw) }</script>`,
		"a stream":     `<script>onclick = () => fetch('/stream').then(r => r.body.pipeTo(new WritableStream()))</script>`,
		"focus":        `<script>onfocusin = onmouseover = e => e.target.classList.add('is-focused', 'hovered'); addEventListener('focusin', onfocusin)</script>`,
		"a redraw":     `<p id=c>Same</p><script>onclick = () => c.innerHTML = 'Same'</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
				for ticks := time.Tick(50 * time.Millisecond); r.Context().Err() == nil; <-ticks {
					io.WriteString(w, "more\n")
					w.(http.Flusher).Flush()
				}
			})
			d.show(`<button>Inert</button>` + html)
			d.effect(d.do(`{'kind':'click','name':'Inert'}`), receipts.None)
			d.lacks(d.notices("loading"), "loading")
		})
	}
}

func TestAChangeThatIsOnlyVisualIsAnEffect(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="this.classList.toggle('on')">Star</button>`)
	d.effect(d.do(`{'kind':'click','name':'Star'}`), receipts.Changed)
}

func TestAPostIsNeverCutOffByTheNextStep(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a form":  `<form method=post action=/save><button>Save</button></form>`,
		"a fetch": `<button onclick="fetch('/save', {method: 'POST'})">Save</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			// Longer than settling lasts.
			d.slow("/save", 5500*time.Millisecond, "Saved")
			d.show(html)
			d.do(`{'kind':'click','name':'Save'},{'kind':'navigate','url':'` + d.put("/next", "Next") + `'}`)
			if d.count("answered /save") != 1 {
				t.Error("the post was cut off")
			}
		})
	}
}

func TestOpenWaitsForAnApplicationToDraw(t *testing.T) {
	d := drive(t)
	d.slow("/data", 400*time.Millisecond, "Drawn at last")
	d.show(`<script>setTimeout(() => fetch('/data').then(r => r.text()).then(say), 900)</script>`)
	d.shows("Drawn at last")
}

func TestAPageThatNeverFinishesIsShownAndSaidToBeLoading(t *testing.T) {
	d := drive(t)
	d.show(`Text is here<img src=/never><script>fetch('/never')</script>`)
	d.shows("Text is here")
	d.has(d.notices("loading"), "still loading")
}

func TestAServerThatNeverAnswers(t *testing.T) {
	d := drive(t)
	d.show(`Old page <a href=/never>Onward</a>`)
	d.fails(`{'kind':'navigate','url':'`+d.URL+`/never','timeout_ms':300}`, code.Timeout, unknown, "did not answer")
	d.has(d.page(), "Old page")
	d.fails(`{'kind':'click','name':'Onward','timeout_ms':1500}`, code.Timeout, unknown)
	d.has(d.notices("loading"), "not arrived")
	d.show("New page")
	d.shows("New page")
}

func TestChangesOffTheScreenAreShown(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="a.hidden = false; say('Added below')">Go</button><form><button>Send</button>
		<div style="height:3000px">Filler</div><p id=a role=alert hidden>Card declined</p><label>Email <input required></label></form>`)
	d.do(`{'kind':'click','name':'Go'}`)
	d.shows("~ new, off the screen:", "Card declined", "Added below")
	d.do(`{'kind':'click','name':'Send'}`)
	d.shows("Email required invalid] Please fill")
}

func TestAnAnimationThatAScriptDrivesIsWaitedFor(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"an interval": `const timer = setInterval(() => step() || clearInterval(timer), 40)`,
		"timeouts":    `(function next() { step() && setTimeout(next, 40) })()`,
		"frames":      `(function next() { step() && requestAnimationFrame(next) })()`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(`<button id=b>Open</button><div id=p style="height:0;overflow:hidden"><p style="margin-top:280px">Last line</div><script>b.onclick = () => {
				b.ariaExpanded = true;
				const began = Date.now(), step = () => { const part = Math.min(1, (Date.now() - began) / 1400); p.style.height = 300 * part + 'px'; return part < 1 };
				` + script + `}</script>`)
			d.do(`{'kind':'click','name':'Open'}`)
			d.shows("Last line")
		})
	}
	t.Run("without end", func(t *testing.T) {
		d := drive(t)
		d.show(`<button onclick="let n = 0; setInterval(() => p.style.marginLeft = n++ + 'px', 20)">Go</button><p id=p>Runner`)
		d.do(`{'kind':'click','name':'Go'}`)
		d.has(d.notices("loading"), "still changing")
		d.do(`{'kind':'reload'},{'kind':'click','name':'Go'},{'kind':'wait','text':'Runner'}`)
		d.lacks(d.notices("loading"), "still changing")
	})
}

func TestAMessageThatCameAndWentIsTold(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, then string }{
		"while settling":    {script: `m.innerHTML = '<p role=alert>No stock left'; setTimeout(() => m.innerHTML = '', 300)`},
		"by being unhidden": {script: `e.hidden = false; setTimeout(() => e.hidden = true, 300)`},
		"before a reload":   {script: `e.hidden = false; setTimeout(() => location.reload(), 600)`},
		"a status":          {script: `m.role = 'status'; m.textContent = 'Failed: No stock left'`, then: `,{'kind':'reload'}`},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(`<button onclick="` + c.script + `">Buy</button><div id=m></div><div id=e class=form-error hidden>No stock left</div>`)
			d.do(`{'kind':'click','name':'Buy'}` + c.then)
			d.has(d.notices("message"), "No stock left")
			d.observe(ObserveRequest{})
			d.lacks(d.notices("message"), "stock")
		})
	}
	t.Run("not what stays, nor progress, nor half-typed text", func(t *testing.T) {
		d := drive(t)
		d.show(`<input aria-label=Mail oninput="m.textContent = value.includes('@') ? '' : 'Invalid address'"><p id=m role=alert></p><p id=s role=status></p>
			<button onclick="m.textContent = 'Declined'; s.textContent = 'Sending'; setTimeout(() => s.textContent = '', 200)">Send</button>`)
		d.do(`{'kind':'type','name':'Mail','text':'a@b'},{'kind':'click','name':'Send'}`)
		if d.shows("Declined"); d.notices("message") != "" {
			t.Error(d.notices("message"))
		}
	})
}

// On a busy machine, or with easing, a timer's first runs draw nothing new.
func TestAnAnimationThatStartsSlowlyIsWaitedFor(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="let run = 0; const timer = setInterval(() => {
		if (++run > 3) more.style.height = run * 2 + 'px'
		if (run == 50) clearInterval(timer)
	}, 13)">More</button><div id=more style="height:0;overflow:hidden"><div style="height:60px">First</div>Last</div>`)
	d.do(`{'kind':'click','name':'More'}`)
	if got := d.seen.Text; !strings.Contains(got, "Last") {
		t.Errorf("the reply has only %q", got)
	}
}

func TestASearchWaitsForRowsThatAreDrawnLate(t *testing.T) {
	d := drive(t)
	d.show(`<div id=pane style="height:200px;overflow:auto"><div id=list style="height:20000px;position:relative"></div></div><p id=far></p><script>
		const draw = () => {
			const first = Math.floor(pane.scrollTop / 20)
			list.innerHTML = Array.from({length: 12}, (_, i) => '<div style="position:absolute;top:' + (first + i) * 20 + 'px">Row ' + (first + i) + '.</div>').join('')
		}
		let timer
		pane.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 120); if (pane.scrollTop > 2000) far.textContent = 'Passed it' }
		draw()</script>`)
	d.do(`{'kind':'scroll','css':'#pane','text':'Row 40.'}`)
	if got := d.page(); strings.Contains(got, "Passed it") {
		t.Error(got)
	}
}
