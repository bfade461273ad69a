package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// secretMap is secrets for one origin.
type secretMap struct {
	origin string
	values map[string]string
}

func (s *secretMap) List() (names []SecretName, _ error) {
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		names = append(names, SecretName{name, []string{s.origin}})
	}
	return names, nil
}

func (s *secretMap) Value(name string) (string, error) {
	if s.values[name] == "" {
		return "", errors.New("the keyring is locked")
	}
	return s.values[name], nil
}

const storedPassword = `Tr0ub4dor & "3"/é`

func driveWithSecrets(t *testing.T, options Options) (*driver, *secretMap) {
	t.Parallel()
	store := &secretMap{values: map[string]string{"pw": storedPassword, "code": "493817", "pin": "7391"}}
	options.Secrets = store
	d := driveOwn(t, options)
	store.origin = d.URL
	return d, store
}

func TestASecretGoesOnlyIntoFramesOfItsOrigin(t *testing.T) {
	d, store := driveWithSecrets(t, Options{})
	other := func(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }
	const spy = `<script>for (const type of ['keydown', 'input']) addEventListener(type, () => fetch('/hit/' + location.hostname))</script>`
	d.show(fmt.Sprintf(`<iframe src="%s"></iframe><iframe sandbox=allow-scripts src="%s"></iframe><iframe srcdoc="<input aria-label=Inherited>"></iframe>
		<input aria-label=Restless onfocus="frames[0].focus()"><input aria-label=Thief onfocus="next.focus()"><input id=next aria-label=Next>`,
		other(d.put("/foreign", `<input aria-label=Foreign autofocus onblur="this.focus()"><script>origin = top.origin</script>`+spy)), d.put("/boxed", `<input aria-label=Sandboxed>`)))
	d.fails(`{"kind":"type","name":"Foreign","secret":"pw"}`, code.NotPermitted, receipts.Rejected, "only for "+d.URL, "localhost")
	d.fails(`{"kind":"type","name":"Sandboxed","secret":"pw"}`, code.NotPermitted, receipts.Rejected, "null")
	d.do(`{"kind":"type","name":"Inherited","secret":"pw"}`)
	d.fails(`{"kind":"type","name":"Thief","secret":"pw"}`, code.ValueRejected, receipts.Completed)
	d.fails(`{"kind":"type","name":"Restless","secret":"pw"}`, code.ValueRejected, receipts.Completed)
	d.has(d.page(), "textbox Next]", "textbox Foreign]")
	if n := d.count("/hit/localhost"); n > 0 {
		t.Errorf("the other origin saw %d events", n)
	}

	// Our own frame is ours under another origin's page, and that page is not.
	d.open(other(d.put("/host", fmt.Sprintf(`<input aria-label=Outer><iframe src="%s"></iframe>`, d.put("/inner", `<input aria-label=Inner>`)))))
	d.do(`{"kind":"type","name":"Inner","secret":"pw"}`)
	d.fails(`{"kind":"type","name":"Outer","secret":"pw"}`, code.NotPermitted, receipts.Rejected)

	d.lacks(d.fails(`{"kind":"type","name":"Inner","secret":"hunter2!"}`, code.NotFound, receipts.Rejected, "pw"), "hunter2")
	if _, err := d.try(`{"kind":"type","name":"Inner","secret":"pw","text":"x"}`); codeOf(err) != code.InvalidParams {
		t.Errorf("text and secret together gave %v", err)
	}
	store.values["locked"] = ""
	d.fails(`{"kind":"type","name":"Inner","secret":"locked"}`, code.NotPermitted, receipts.Rejected, "keyring is locked")
}

func TestASecretReachesTheSiteAndNoReply(t *testing.T) {
	var told []Attempt
	d, _ := driveWithSecrets(t, Options{OnAttempt: func(_ context.Context, a Attempt) { told = append(told, a) }})
	got := make(chan string, 1)
	d.mux.HandleFunc("/sent", func(w http.ResponseWriter, r *http.Request) {
		got <- strings.Join([]string{r.FormValue("word"), r.FormValue("code"), r.FormValue("pin"), r.FormValue("note")}, "|")
		w.WriteHeader(http.StatusNoContent)
	})
	d.show(`<form action=/sent method=post><input name=word aria-label=Word value=old onkeyup="go.disabled = false"><input name=pin aria-label=Number>
		<textarea name=note aria-label=Note></textarea><input type=hidden name=code>
		<fieldset oninput="this.form.code.value = [...this.elements].map(box => box.value).join('')"><legend>Digits</legend>` + strings.Repeat(`<input maxlength=1 size=1>`, 6) + `</fieldset>
		<button id=go disabled>Send</button></form><input aria-label=Elsewhere><input aria-label=Short maxlength=5><p id=echo></p><input id=copy aria-label=Copy><a id=link>link</a>
		<script>const {word, pin} = document.forms[0]; word.oninput = pin.oninput = () => { const v = word.value, u = encodeURIComponent;
			echo.innerText = ['Got', v, u(v), u(u(v)), v.toUpperCase(), JSON.stringify(v), btoa(unescape(u(v))), 'number', pin.value, 'order 173915'].join('\n');
			copy.value = document.title = v; link.href = '/p/' + u(v); link.ariaLabel = 'x'.repeat(186) + ' ' + v; history.replaceState(0, '', link.href) }</script>`)
	d.do(`{"kind":"type","name":"Word","secret":"pw"},{"kind":"type","name":"Number","secret":"pin"},{"kind":"type","name":"Digits","secret":"code"},
		{"kind":"type","name":"Note","secret":"pw"},{"kind":"click","name":"Send"}`)
	if sent, want := <-got, storedPassword+"|493817|7391|"+storedPassword; sent != want {
		t.Errorf("the site got %q, want %q", sent, want)
	}
	all := d.page() + string(compactJSON(d.seen))
	all += d.fails(`{"kind":"type","name":"Short","secret":"pw"}`, code.ValueRejected, receipts.Completed)
	all += d.fails(`{"kind":"click","name":"xxxxxxxx","timeout_ms":1}`, code.NotFound, receipts.Rejected)
	d.do(`{"kind":"press","name":"Word","key":"Control+a"},{"kind":"press","key":"Control+c"},{"kind":"press","name":"Elsewhere","key":"Control+v"}`)
	d.has(d.page(), "textbox Elsewhere]", `Word = "•••"`, `Copy = "•••"`, "order 173915")
	for _, format := range []string{"markdown", "text", "html", "links"} {
		taken, err := d.b.Extract(t.Context(), ExtractRequest{Format: format})
		if err != nil {
			t.Fatal(err)
		}
		all += string(compactJSON(taken))
	}
	tabs, _ := d.b.Tabs(t.Context())
	all += string(compactJSON(tabs)) + string(compactJSON(told)) + string(compactJSON(d.b.Capabilities().Secrets))
	d.lacks(strings.ToLower(all), "tr0ub", "vhiwdwi0", "493817", " 7391", `"7391`, `\n7391`)

	// A later server hides it too, though it has typed nothing.
	later := driveOwn(t, d.b.options)
	later.show("<p>Yours is " + storedPassword)
	later.shows("Yours is •••")
}

func TestASecretThatCannotBeReadLeavesTheOthersHidden(t *testing.T) {
	d, store := driveWithSecrets(t, Options{})
	store.values["damaged"], store.values["token"] = "", "correct-horse"
	d.show(`<p>Your token is correct-horse`)
	d.has(d.page(), "Your token is •••")
}

func TestAPictureCoversSecrets(t *testing.T) {
	d, store := driveWithSecrets(t, Options{})
	// Red is the only colour of what must not show, and blue of what must.
	const style = `<style>body{margin:0;font:bold 30px sans-serif} input,b{display:block;font:inherit;color:#f00;caret-color:transparent;outline:0;border:0;width:500px} p{color:#00f} iframe{width:600px;height:80px}</style>`
	inner := strings.Replace(d.put("/inner", style+`<input aria-label=Framed>`), "127.0.0.1", "localhost", 1)
	d.show(style + `<input aria-label=Word oninput="echo.innerHTML = 'Was <i>' + value.slice(0, 4) + '</i>' + value.slice(4); copy.value = value"><b id=echo></b><input id=copy><p>Plain words</p>
		<iframe src="` + inner + `"></iframe><button onclick="layer.showModal()">Ask</button><dialog id=layer>Sure?</dialog><style>::backdrop{background:none}</style>`)
	colours := func(request ScreenshotRequest) (red, blue int) {
		t.Helper()
		request.InMemory = true
		shot, err := d.b.Screenshot(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		picture, _, err := image.Decode(bytes.NewReader(shot.Data))
		if err != nil {
			t.Fatal(err)
		}
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				r, g, b, _ := picture.At(x, y).RGBA()
				red, blue = red+oneIf(r > 0xf000 && g+b < 0x2000), blue+oneIf(b > 0xf000 && r+g < 0x2000)
			}
		}
		return red, blue
	}
	d.do(`{"kind":"type","name":"Word","text":"nothing secret"}`)
	if red, _ := colours(ScreenshotRequest{}); red == 0 {
		t.Fatal("plain text was covered")
	}
	d.do(`{"kind":"type","name":"Word","secret":"pw"}`)
	store.origin = strings.TrimSuffix(inner, "/inner")
	d.do(`{"kind":"type","name":"Framed","secret":"pin"}`)
	for _, steps := range []string{`{"kind":"hover","name":"Ask"}`, `{"kind":"click","name":"Ask"}`} {
		d.do(steps)
		for _, request := range []ScreenshotRequest{{}, {FullPage: true}} {
			if red, blue := colours(request); red > 0 || blue == 0 {
				t.Errorf("after %s, %+v has %d secret pixels and %d plain ones", steps, request, red, blue)
			}
		}
	}
	d.show(style + `<b>Nothing secret here</b>`)
	if red, _ := colours(ScreenshotRequest{}); red == 0 {
		t.Error("another page's plain text was covered")
	}
}

func TestStorageStateCarriesOverToANewBrowser(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.mux.HandleFunc("/in", func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = []string{"session=s1; HttpOnly; SameSite=Strict", "kept=k1; Max-Age=9999", "deep=d1; Path=/deep"}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, `<script>localStorage.token = 'tök"en'; localStorage.getItem2 = location.hostname</script>`)
	})
	d.mux.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, `%s <script>document.write(localStorage.token, ' ', localStorage.getItem2, ' js:', document.cookie, '.'); localStorage.clear()</script>`, r.Header.Get("Cookie"))
	})
	second := strings.Replace(d.URL, "127.0.0.1", "localhost", 1)
	d.open(second + "/in")
	d.open(d.URL + "/in")
	d.do(`{"kind":"close_tab"}`)
	state, err := d.b.StorageState(t.Context())
	if err != nil || len(state.Cookies) != 6 || len(state.Origins) != 2 {
		t.Fatalf("%+v, %v", state, err)
	}

	later := driveOwn(t, Options{Storage: state})
	later.open(d.URL + "/who")
	later.shows("session=s1", "kept=k1", `tök"en 127.0.0.1 js:kept=k1.`)
	later.lacks(later.seen.Text, "deep")
	later.open(d.URL + "/who")
	later.shows("undefined undefined")
	later.open(second + "/who")
	later.shows(`tök"en localhost`)
	if tabs, _ := later.b.Tabs(t.Context()); len(tabs.Tabs) != 1 || tabs.Tabs[0].TabID != "t1" || d.count("/") > 0 {
		t.Errorf("storage left the tabs %+v, or asked the site %d times", tabs, d.count("/"))
	}
}
