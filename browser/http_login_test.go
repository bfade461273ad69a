package browser

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/icholy/digest"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// guarded serves a path that wants a Basic login, and then shows what it was sent.
func (s *site) guarded(path, user, password string) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if u, p, _ := r.BasicAuth(); u != user || p != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			w.WriteHeader(http.StatusUnauthorized)
			if !r.URL.Query().Has("empty") {
				io.WriteString(w, "Who is there")
			}
			return
		}
		fmt.Fprintf(w, "Staff room, by %s and %s", r.Header.Get("Authorization"), password)
	})
}

// logsIn is the whole of an HTTP login on a page, for a launched or an attached Chrome.
func (d *driver) logsIn() {
	d.guarded("/staff", "ada", "lan:tern")
	d.mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "Sent %d logins and %d cookies", len(r.Header["Authorization"]), len(r.Cookies()))
	})
	other := strings.Replace(d.URL, "127.0.0.1", "localhost", 1)
	d.mux.Handle("/away", http.RedirectHandler(other+"/echo", http.StatusFound))
	d.show(`<script>document.cookie = 'a=1'</script>`)

	d.open(d.URL + "/staff")
	d.has(d.notices("prompt"), d.URL, "dialog step")
	d.fails(`{'kind':'dialog','text':'lantern'}`, code.InvalidParams, rejected, "user:password")
	d.fails(`{'kind':'dialog','text':'ada:candle'}`, code.ValueRejected, completed, "did not accept")
	d.do(`{'kind':'dialog','text':'ada:lan:tern'}`)
	d.shows("Staff room")
	d.lacks(d.seen.Text, "lan:tern", "YWRhOmxhbjp0ZXJu")
	d.fails(`{'kind':'dialog','text':'ada:lan:tern','timeout_ms':1}`, code.NotFound, rejected)

	d.do(`{'kind':'new_tab','url':'` + d.URL + `/echo'}`)
	d.shows("Sent 1 logins and 1 cookies")
	d.mux.Handle("/hop", http.RedirectHandler("/echo", http.StatusFound))
	d.open(d.URL + "/hop")
	d.shows("Sent 1 logins")
	d.open(d.URL + "/away")
	d.shows("Sent 0 logins")
	d.do(`{'kind':'navigate','url':'` + other + `/staff?empty'}`)
	d.has(d.notices("prompt"), other, "dialog step")
	d.do(`{'kind':'dialog','text':'ada:lan:tern','expect':'Staff room'}`)
}

func TestAnHTTPLoginIsForItsOriginAlone(t *testing.T) {
	t.Parallel()
	var told strings.Builder
	driveOwn(t, Options{OnAttempt: func(_ context.Context, a Attempt) { told.WriteString(a.Step.Text) }}).logsIn()
	if told.Len() > 0 {
		t.Errorf("the journal and flows were told %q", told.String())
	}
}

func TestAnHTTPLoginForAFetchOrAFrame(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.guarded("/staff", "ada", "lantern")
	d.show(`<button onclick="fetch('/staff').then(r => r.text()).then(say)">Load</button><input aria-label=Draft value=kept>`)
	d.do(`{'kind':'click','name':'Load','expect':'Who is there'},{'kind':'dialog','accept':false}`)
	d.fails(`{'kind':'dialog','text':'ada:lantern','timeout_ms':1}`, code.NotFound, rejected)
	d.do(`{'kind':'click','name':'Load'},{'kind':'dialog','text':'ada:lantern'}`)
	d.has(d.notices("unverified"), "repeat the step")
	d.lacks(d.notices("prompt"), "login")
	d.do(`{'kind':'click','name':'Load','expect':'Staff room'}`)

	d.show(`<iframe src="OTHER/staff"></iframe>`)
	d.do(`{'kind':'dialog','text':'ada:lantern','expect':'Staff room'}`)
	if n := d.count("/page1") + d.count("/page2"); n != 2 {
		t.Errorf("the pages were loaded %d times", n)
	}
}

func TestAnotherOriginCannotTakeOverAnHTTPLogin(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.guarded("/staff", "ada", "lantern")
	other := strings.Replace(d.URL, "127.0.0.1", "localhost", 1)
	d.mux.HandleFunc("/front", func(w http.ResponseWriter, r *http.Request) {
		if _, _, ok := r.BasicAuth(); ok {
			io.WriteString(w, "Welcome")
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Front"`)
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `<!doctype html><iframe src="%s/staff"></iframe><img src="%[1]s/staff">`, other)
	})
	d.open(d.URL + "/front")
	d.do(`{'kind':'dialog','text':'ada:lantern','expect':'Welcome'}`)
	d.open(other + "/staff")
	d.shows("Who is there")
}

func TestAPageCanGiveItsOwnHTTPLogin(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.guarded("/staff", "ada", "lantern")
	d.show(`<script>function ask(password) {
			const request = new XMLHttpRequest()
			request.open('GET', '/staff', true, 'ada', password)
			request.onloadend = () => say(password + ' got ' + request.status)
			request.send()
		}</script><button onclick="ask('candle')">Wrong</button><button onclick="ask('lantern')">Right</button>`)
	d.do(`{'kind':'click','name':'Wrong','expect':'candle got 401'},{'kind':'click','name':'Right','expect':'lantern got 200'}`)
	d.has(d.open(d.URL+"/staff").Text, "Staff room")
}

func TestAnHTTPLoginGetsPastAServiceWorkerAndStaysInItsJar(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.guarded("/staff", "ada", "lantern")
	d.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		io.WriteString(w, `onfetch = event => event.respondWith(fetch(event.request))`)
	})
	d.show(`<script>navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.ready.then(() => say('Installed'))</script>`)
	d.do(`{'kind':'wait','text':'Installed'},{'kind':'navigate','url':'` + d.URL + `/staff'},{'kind':'dialog','text':'ada:lantern','expect':'Staff room'},
		{'kind':'new_tab','as':'guest','url':'` + d.URL + `/staff','expect':'Who is there'}`)
}

type loginSecrets map[string][2]string

func (s loginSecrets) Value(name string) (string, error) { return s[name][1], nil }

func (s loginSecrets) List() (names []SecretName, _ error) {
	for name, secret := range s {
		names = append(names, SecretName{name, []string{secret[0]}})
	}
	return names, nil
}

func TestASecretAnswersADigestLogin(t *testing.T) {
	t.Parallel()
	secrets := loginSecrets{"elsewhere": {"https://example.com", "ada:wick"}}
	d := driveOwn(t, Options{Secrets: secrets})
	secrets["staff"] = [2]string{d.URL, "ada:wick"}
	var nonce atomic.Int32
	d.mux.HandleFunc("/staff", func(w http.ResponseWriter, r *http.Request) {
		challenge := &digest.Challenge{Realm: "Staff", Nonce: fmt.Sprint("n", nonce.Load()), QOP: []string{"auth"}, Algorithm: "SHA-256"}
		if given, err := digest.ParseCredentials(r.Header.Get("Authorization")); err == nil {
			want, _ := digest.Digest(challenge, digest.Options{Method: r.Method, URI: r.RequestURI, Count: given.Nc, Cnonce: given.Cnonce, Username: "ada", Password: "wick"})
			if challenge.Stale = given.Nonce != challenge.Nonce; given.Response == want.Response {
				fmt.Fprintf(w, "Staff room %d, by wick", nonce.Load())
				return
			}
		}
		w.Header().Set("WWW-Authenticate", challenge.String())
		http.Error(w, "Who is there", http.StatusUnauthorized)
	})
	d.open(d.URL + "/staff?a=1")
	d.fails(`{'kind':'dialog','secret':'elsewhere'}`, code.NotPermitted, rejected, "only for https://example.com")
	d.do(`{'kind':'dialog','secret':'staff','expect':'Staff room 0'}`)
	d.lacks(d.seen.Text, "wick")
	nonce.Add(1)
	d.do(`{'kind':'reload','expect':'Staff room 1'}`)
	d.show(`<script>prompt('Password')</script>`)
	d.fails(`{'kind':'dialog','secret':'staff'}`, code.InvalidParams, rejected, "only an HTTP login")
}
