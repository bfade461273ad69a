package browser

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// inspect returns a look, and the same as lines.
func (d *driver) inspect(request InspectRequest) (found *Inspection, text string) {
	d.Helper()
	found, err := d.b.Inspect(d.Context(), request)
	if err != nil {
		d.Fatalf("inspect %+v: %v", request, err)
	}
	for _, m := range found.Messages {
		text += fmt.Sprintf("%s %s %s x%d at %s:%d\n", m.Level, m.Source, m.Text, m.Count, strings.TrimPrefix(m.URL, d.URL), m.Line)
	}
	for _, r := range found.Requests {
		text += fmt.Sprintf("%s %s %s %d pending=%t %s\n", r.Method, strings.TrimPrefix(r.URL, d.URL), r.Type, r.Status, r.Pending, r.Error)
	}
	return found, text
}

func TestInspect(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Diagnostics: true, Deny: []string{"denied.localhost"}, Home: t.TempDir()})
	d.mux.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	d.mux.Handle("/moved", http.RedirectHandler("/hit/end?token=hush1", http.StatusFound))
	d.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		io.WriteString(w, "console.log('from a worker'); postMessage(1)")
	})
	d.mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "sid=hush2-of-the-cookie")
		w.Header().Set("X-Bland", "hush3")
	})
	d.put("/framed", `<script>console.warn('from a frame'); fetch('/hit/framed').then(() => parent.postMessage(1, '*'))</script>`)
	run := func(script string) {
		d.Helper()
		d.show(`<script>(async () => {` + script + `; say('Done') })()</script>`)
		d.do(`{'kind':'wait','text':'Done','timeout_ms':30000}`)
	}

	t.Run("what a page and its frames do", func(t *testing.T) {
		d.T = t
		arrived, release := d.gateAt("/slow", "late")
		d.show(`<script>console.info('on the first page')</script>`)
		run(`console.log('%s has %d%c items', 'cart', 3, 'color: red', {a: 1, b: 'x'}, [1, 2], null, undefined, true); for (let i = 0; i < 3; i++) console.debug('again');
			setTimeout(function broken() { null.x }); Promise.reject(new RangeError('refused')); console.assert(false, 'so');
			await new Promise(ok => { onmessage = ok; document.body.appendChild(document.createElement('iframe')).src = 'OTHER/framed' });
			await new Promise(ok => new Worker('/worker.js').onmessage = ok); await new Promise(ok => new WebSocket('/hit/socket').onerror = ok);
			await Promise.allSettled([fetch('/missing', {method: 'POST'}), fetch('/moved'), fetch('http://denied.localhost/'), fetch('OTHER/hit/cors')]); fetch('/slow')`)
		<-arrived
		_, text := d.inspect(InspectRequest{Kind: "errors"})
		d.has(text, "error exception Uncaught TypeError: Cannot read properties of null", "at broken", "at /page2:3", "Uncaught (in promise) RangeError: refused", "Assertion failed: so",
			"error browser Access to fetch", "POST /missing fetch 404", "network_blocked: denied.localhost:80 is blocked by --deny", "CORS: MissingAllowOriginHeader", "/hit/socket websocket")
		d.lacks(text, "cart", "/moved", "from a frame")
		_, text = d.inspect(InspectRequest{})
		d.has(text, "on the first page", `cart has 3 items {a: 1, b: "x"} [1, 2] null undefined true`, "debug console again x3", "warning console from a frame", "from a worker",
			"/hit/framed fetch 200", "/framed document 200", "GET /moved fetch 302", "GET /hit/end?token=… fetch 200", "GET /slow fetch 0 pending=true")
		if d.lacks(text, "TypeError", "/missing"); strings.Count(text, "pending=true") != 1 {
			t.Errorf("only one request is pending in:\n%s", text)
		}
		if _, text = d.inspect(InspectRequest{Kind: "console"}); text != "" {
			t.Errorf("told twice:\n%s", text)
		}
		release()
		run(`await fetch('/slow')`)
		_, text = d.inspect(InspectRequest{Query: "SLOW 200"})
		d.has(text, "GET /slow fetch 200")
		if found, _ := d.inspect(InspectRequest{All: true, Query: "cart"}); len(found.Messages) != 1 || len(found.Requests) != 0 {
			t.Errorf("%+v", found)
		}
	})

	t.Run("redaction and the HAR file", func(t *testing.T) {
		d.T = t
		d.show(`<label>Password <input type=password oninput="console.log('typed', value); fetch('/hit/' + encodeURIComponent(value))"></label>`)
		d.do(`{'kind':'type','name':'Password','text':'four hush & more'}`)
		run(`await fetch('/login?otp=hush5'); await fetch('/hit/api', {method: 'POST', body: 'hush6', headers: {Authorization: 'Bearer hush7-bearer'}});
			console.log('jar', document.cookie.slice(4), 'sent', 'hush7-bearer', 'to /api?key=hush8', {password: 'hush9'})`)
		found, text := d.inspect(InspectRequest{All: true, HAR: true})
		d.has(text, "typed •••", "/login?otp=…", "/hit/•••", "jar ••• sent ••• to /api?key=…")
		if guessed, _ := d.inspect(InspectRequest{All: true, Query: "hush"}); len(guessed.Messages)+len(guessed.Requests) > 0 {
			t.Errorf("a query finds what is hidden: %+v", guessed)
		}
		data, err := os.ReadFile(found.HARPath)
		if err != nil || filepath.Dir(found.HARPath) != filepath.Join(d.b.options.Home, "har") {
			t.Fatal(found.HARPath, err)
		}
		d.lacks(text+string(data), "hush")
		d.has(string(data), `"name": "authorization"`, `"value": "text/html; charset=utf-8"`, `"status": 302`)
		checkHAR(t, data)
	})

	t.Run("a flood", func(t *testing.T) {
		d.T = t
		d.inspect(InspectRequest{})
		run(`console.error('first ' + 'x'.repeat(1e6)); for (let i = 0; i < 1000; i++) console.log(i)`)
		found, text := d.inspect(InspectRequest{Kind: "console", Limit: 5})
		d.has(text, "error console first", "console 999 ", "console 996 ")
		if len(text) > 2000 || len(found.Messages) != 5 || found.Dropped.Messages != 1000-tablog.MaxMessages || found.Omitted.Messages != tablog.MaxMessages-4 {
			t.Errorf("%+v %+v\n%.2000s", found.Dropped, found.Omitted, text)
		}
		if found, _ = d.inspect(InspectRequest{Kind: "console"}); found.Dropped != (EntryCounts{}) || len(found.Messages) > 0 {
			t.Errorf("told twice: %+v", found)
		}
	})
}

// checkHAR checks the fields that HAR 1.2 requires.
func checkHAR(t *testing.T, data []byte) {
	var har struct {
		Log struct {
			Version string
			Creator struct{ Name, Version string }
			Entries []map[string]any
		}
	}
	if err := json.Unmarshal(data, &har); err != nil || har.Log.Version != "1.2" || har.Log.Creator.Name == "" || har.Log.Creator.Version == "" || len(har.Log.Entries) < 5 {
		t.Fatalf("%v\n%.500s", err, data)
	}
	for _, entry := range har.Log.Entries {
		at := func(path string) (value any) {
			value = entry
			for key := range strings.SplitSeq(path, ".") {
				value = value.(map[string]any)[key]
			}
			return value
		}
		for kind, paths := range map[string]string{
			"string":                  "startedDateTime request.method request.url request.httpVersion response.statusText response.httpVersion response.redirectURL response.content.mimeType",
			"float64":                 "time request.headersSize request.bodySize response.status response.headersSize response.bodySize response.content.size timings.send timings.wait timings.receive",
			"[]interface {}":          "request.cookies request.headers request.queryString response.cookies response.headers",
			"map[string]interface {}": "cache",
		} {
			for path := range strings.FieldsSeq(paths) {
				if got := fmt.Sprintf("%T", at(path)); got != kind {
					t.Fatalf("%s is %s in %v", path, got, entry)
				}
			}
		}
		times := []float64{at("timings.send").(float64), at("timings.wait").(float64), at("timings.receive").(float64)}
		_, badTime := time.Parse(time.RFC3339, at("startedDateTime").(string))
		_, badURL := url.ParseRequestURI(at("request.url").(string))
		if badTime != nil || badURL != nil || slices.Min(times) < 0 || at("time") != times[0]+times[1]+times[2] {
			t.Errorf("%v %v %v", badTime, badURL, entry)
		}
	}
}

func TestInspectRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		Options
		InspectRequest
	}{
		"--tools debug": {},
		"kind must be":  {Options{Diagnostics: true}, InspectRequest{Kind: "cookies"}},
		"limit must be": {Options{Diagnostics: true}, InspectRequest{Limit: maxInspected + 1}},
		"no page":       {Options{Diagnostics: true}, InspectRequest{}},
	} {
		if _, err := driveOwn(t, c.Options).b.Inspect(t.Context(), c.InspectRequest); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHideCredentials(t *testing.T) {
	for text, want := range map[string]string{
		`{"access_token":"a b","n":1}`:            `{"access_token":…,"n":1}`,
		`{password: "x", user: "ada"}`:            `{password: …, user: "ada"}`,
		"Authorization: Basic YTpi\nAccept: */*":  "Authorization: …\nAccept: */*",
		"Cookie: a=1; b=2\nnext":                  "Cookie: …\nnext",
		"sent Bearer abcdefgh12 and eyJa.eyJb.c1": "sent … and …",
		"apiKey=abc&page=2":                       "apiKey=…&page=2",
		"failed with status code: 500":            "failed with status code: 500",
		"TokenError: it has expired":              "TokenError: it has expired",
		"at f (http://localhost:80/a.js:1:2)":     "at f (http://localhost:80/a.js:1:2)",
		"at f (http://localhost/auth:1:2)":        "at f (http://localhost/auth:1:2)",
		"at f (http://localhost/auth.js:1:2)":     "at f (http://localhost/auth.js:1:2)",
	} {
		if got := hideCredentials(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
