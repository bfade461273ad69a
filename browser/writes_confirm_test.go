//go:build unix

package browser

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// approver says yes to so many questions and then no, each time after a thought of the test's.
type approver struct {
	yeses  int
	thinks func(context.Context)
	asked  []string
}

func (p *approver) ask(ctx context.Context, q Question) (Answer, error) {
	if p.asked = append(p.asked, q.Text); p.thinks != nil {
		p.thinks(ctx)
	}
	return Answer{Yes: len(p.asked) <= p.yeses && q.Topic == TopicWrite && q.Choices == nil}, nil
}

func TestOneYesCoversWhatWasShown(t *testing.T) {
	t.Parallel()
	l, p := newLedger(t, false), new(approver)
	d := driveLedger(t, l, Options{Confirm: []string{"127.0.0.1", "localhost", "bücher.localhost"}, Ask: p.ask})
	for name, c := range map[string]struct {
		script                string
		yeses, asked, written int
		shown, failure        string
	}{
		"form":        {script: `form('TO')`, yeses: 1, asked: 1, written: 1, shown: `POST "` + l.URL + `/w/form"`},
		"declined":    {script: `form('TO')`, asked: 1, shown: `click "Go"`, failure: "--confirm 127.0.0.1, as the person said no"},
		"spelt":       {script: `form('TO'.replace('127.0.0.1', 'BÜCHER.localhost.'))`, yeses: 1, asked: 1, written: 1, shown: "xn--bcher-kva.localhost."},
		"popup":       {script: `form('TO', '_blank')`, yeses: 1, asked: 1, written: 1},
		"sync":        {script: `const x = new XMLHttpRequest; x.open('PUT', 'TO', false); x.send(); say(x.response)`, yeses: 1, asked: 1, written: 1, shown: "PUT"},
		"worker":      {script: `await ended(new Worker(run("fetch('TO', {method: 'POST'})"))); say('Written')`, yeses: 1, asked: 1, written: 1},
		"relayed":     {script: `await serve('onfetch = e => e.respondWith(fetch(e.request))', '/w/relayed'); form('TO')`, yeses: 1, asked: 1, written: 1},
		"together":    {script: `await Promise.all([post('TO'), post('TO')]); say('Written')`, yeses: 1, asked: 1, written: 2, shown: "(2 times)"},
		"new-body":    {script: `await post('TO'); post('TO', {body: 'more'})`, yeses: 1, asked: 2, written: 1, failure: "Other writes of this step were sent"},
		"unlisted":    {script: `for (let i = 0; i < 9; i++) post('TO?n=' + i)`, yeses: 1, asked: 2, written: maxAskedWrites, failure: "said no"},
		"same-origin": {script: `form('/hop/307?TO')`, yeses: 1, asked: 1, written: 1},
		"moved-on":    {script: `form('OTHER/hop/308?TO')`, yeses: 1, asked: 2, failure: "said no"},
		"nagging":     {script: `for (let i = 0; i < 5; i++) await post('TO').catch(() => {})`, asked: 1, failure: "said no"},
		"endless":     {script: `for (;;) await post('TO')`, yeses: 99, asked: maxQuestions, written: maxQuestions, failure: "may ask only"},
		"socket":      {script: `new WebSocket('TO')`, yeses: 1, failure: "could not see what it carries"},
		"worded":      {script: `post('TO?%22%0A"', {method: 'It_is_safe'})`, asked: 1, shown: `"It_is_safe" "http`, failure: "said no"},
	} {
		t.Run(name, func(t *testing.T) {
			d.T = t
			d.button(l.script(name, c.script))
			*p = approver{yeses: c.yeses}
			if step := `{'kind':'click','role':'button','expect':'Written','timeout_ms':20000}`; c.failure == "" {
				d.do(step)
			} else {
				d.fails(step, code.NotPermitted, completed, c.failure)
				d.has(d.notices("blocked"), "--confirm")
				d.has(d.page(), "Ready")
			}
			d.has(strings.Join(p.asked, "\n"), c.shown)
			if written := slices.DeleteFunc(l.written(), func(w string) bool { return w != name }); len(written) != c.written || len(p.asked) != c.asked {
				t.Errorf("%d writes after %q", len(written), p.asked)
			}
			d.do(`{'kind':'close_tab'}`)
		})
	}
}

func TestOnlyAStepRaisesAQuestion(t *testing.T) {
	t.Parallel()
	l, p := newLedger(t, false), &approver{yeses: 1}
	l.mux.HandleFunc("/w/locked", func(w http.ResponseWriter, r *http.Request) {
		if _, _, given := r.BasicAuth(); !given {
			w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		io.WriteString(w, "<!doctype html><form method=post><button>Pay</button></form>"+r.Method+r.Header.Get("Authorization")[:min(5, len(r.Header.Get("Authorization")))])
	})
	d := driveLedger(t, l, Options{Confirm: []string{"*"}, Ask: p.ask})
	d.show(helpers + `<button onclick="say('Opened')">Menu</button><script>let n = 0; setInterval(() => post('/w/beat').catch(() => ++n == 3 && say('Beating')), 50)</script>`)
	d.do(`{'kind':'wait','text':'Beating'},{'kind':'click','name':'Menu'}`)
	if d.has(d.notices("blocked"), "/w/beat", "no step set it off"); p.asked != nil {
		t.Errorf("a heartbeat asked %q", p.asked)
	}

	// The write goes with the HTTP login. Sending it again is another write.
	d.open(l.URL + "/w/locked")
	d.do(`{'kind':'dialog','text':'ada:lantern'},{'kind':'click','name':'Pay','expect':'POSTBasic'}`)
	d.fails(`{'kind':'reload'}`, code.NotPermitted, completed, "said no")
	d.lacks(d.notices("prompt"), "sent again")
	d.do(`{'kind':'navigate','url':'` + l.URL + `/echo/?html=Next'}`)
	d.fails(`{'kind':'back'}`, code.NotPermitted, completed, "said no")
	if got := l.written(); !slices.Equal(got, []string{"locked"}) {
		t.Errorf("written: %v", got)
	}
}

func TestAWriteWaitsForAsLongAsThePersonThinks(t *testing.T) {
	t.Parallel()
	l, p := newLedger(t, false), new(approver)
	// Each page reports here once a time has passed that is longer than its step may take.
	passed := l.reports(t, "/passed")
	d := driveLedger(t, l, Options{Confirm: []string{"*"}, Ask: p.ask, Profile: "thinking", Home: t.TempDir()})
	const clock = `await ended(new Worker(run("setTimeout(() => fetch('/passed'), 2500)"))); `
	for i, script := range []string{`form('/w/form')`, `const x = new XMLHttpRequest; x.open('POST', '/w/sync', false); x.send(); say(x.response)`} {
		d.button(`if (!window.ready) { ` + clock + ` say(ready = 'Set') } else { ` + script + ` }`)
		*p = approver{yeses: 1, thinks: func(context.Context) {
			if passed(); len(l.written()) != i {
				t.Errorf("sent meanwhile: %v", l.written())
			}
		}}
		d.do(`{'kind':'click','name':'Go','expect':'Set'},{'kind':'click','name':'Go','timeout_ms':1000}`)
		d.shows("Written")
	}

	// A page hears of its abort before the browser does, so it makes a round trip first.
	d.button(`post('/w/impatient', {signal: AbortSignal.timeout(1000)}).catch(() => fetch('/echo/')).then(() => fetch('/passed'))`)
	*p = approver{yeses: 1, thinks: func(context.Context) { passed() }}
	d.fails(`{'kind':'click','name':'Go'}`, code.NotPermitted, completed, "given it up")

	// Chrome lets go what is paused when it closes.
	d.button(`post('/w/closing', {keepalive: true})`)
	closed := make(chan Closed)
	*p = approver{yeses: 1, thinks: func(ctx context.Context) { go func() { closed <- d.b.Close() }(); <-ctx.Done() }}
	if _, failure := d.try(`{'kind':'click','name':'Go'}`); failure == nil {
		t.Error("the step succeeded")
	}
	if <-closed; fmt.Sprint(l.written()) != "[form sync]" {
		t.Errorf("written: %v", l.written())
	}
}

func TestAPersonsWritesNeedNoSecondQuestion(t *testing.T) {
	w := driveWatched(t, Options{Confirm: []string{"127.0.0.1"}, ReadOnly: []string{"localhost"}})
	l := newLedger(t, false)
	arrived, goOn := w.gateAt("/later", "")
	w.put("/next", helpers+`<script>post('`+l.URL+`/w/on-load').then(() => location.hash = 'loaded')</script>`)
	w.show(helpers + `<button style="width:300px;height:100px" onclick="Promise.allSettled([post('` + l.URL + `/w/own'), post('` + l.other() + `/w/shut')]).then(() => location = '/next')">Send</button>
		<script>setTimeout(() => fetch('/later').then(() => post('` + l.URL + `/w/unattended')).catch(() => location.hash = 'stopped'), 1500)</script>`)
	<-arrived
	questions := 0
	w.attend = func(Question) bool {
		questions++
		goOn()
		w.reaches("#stopped")
		w.click(50, 50)
		w.reaches("#loaded")
		w.has(strings.Join(w.screen.Scene("").Problems, "\n"), "/w/shut", "--read-only")
		return true
	}
	w.do(`{'kind':'ask','text':'Send it'}`)
	w.has(w.notices("blocked"), "/w/unattended", "/w/shut")
	if got := strings.Join(l.written(), " "); got != "on-load own" || questions != 1 {
		t.Errorf("the site got %q after %d questions", got, questions)
	}

	w.button(`await post('` + l.URL + `/w/agent')`)
	w.attend = func(Question) bool { return false }
	w.fails(`{'kind':'click','name':'Go'}`, code.NotPermitted, "", "--confirm")
}
