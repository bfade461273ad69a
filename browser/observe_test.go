package browser

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

var anyRef = regexp.MustCompile(`\[e\d+`)

func TestHowAPageReads(t *testing.T) {
	t.Parallel()
	for html, want := range map[string]string{
		`<h2>Plans</h2><div><div><p>See the <a href=/p?x=1><b>pricing</b></a> page</div></div>`:                                       "## Plans\nSee the [e pricing] page",
		`<label for=a>Email:</label> <input id=a required value=a@b.test>`:                                                            `[e textbox Email: = "a@b.test" required]`,
		`<table><tr><th>Item<th>Price<tr><td><p>Tulip<td><del>5</del> 4</table>`:                                                      "| Item | Price\n| Tulip | ~~5~~ 4",
		`<ul><li>One<li>Two</ul><pre>if a:` + "\n" + `  b</pre>`:                                                                      "- One\n- Two\nif a:\n  b",
		`<div><span>Town</span><div><input></div></div><button><svg width=9 height=9><use href=#gear /></svg></button>`:               "[e textbox Town]\n[e button gear]",
		`<select aria-label=Size><option>S<option selected>M</select>`:                                                                `[e combobox Size = "M" options: "S|M"]`,
		`<details><summary>More</summary>Folded</details>`:                                                                            "[e button More collapsed]",
		`<span id=a>Listens</span><script>a.addEventListener('click', () => {})</script>`:                                             "[e clickable Listens]",
		`<ul style="cursor:pointer"><li>One<li>Two</ul>`:                                                                              "[e clickable One]\n[e clickable Two]",
		`<label><input type=checkbox checked style="display:none"><i>Agree</i></label>`:                                               "[e checkbox Agree checked]",
		`<div style="height:0;overflow:hidden"><div><p style="position:fixed;top:9px">Toast</div></div>`:                              "Toast",
		`Behind<dialog id=m aria-label=Terms>Read <button>OK</button></dialog><script>m.showModal()</script>`:                         "[e dialog Terms]Read [e button OK]\n~ the rest of the page is behind this layer",
		`<div style="position:fixed;inset:0;z-index:-1;background:#eee"></div>Over a backdrop`:                                        "Over a backdrop",
		`Under<div style="position:absolute;inset:0 0 auto;height:100vh;background:#ccc">Hero</div><div style="height:2000px"></div>`: "Under\nHero",
		`<p>Other section</p><hr><div><input></div>`:                                                                                  "Other section\n[e textbox]",
		"<pre><b>def</b> f():\n    <b>pass</b>\nend</pre>":                                                                            "def f():\n    pass\nend",
		`<div style="display:flex"><ul style="margin:0;list-style:none"><li>One<li>Two</ul></div>`:                                    "One\nTwo",
		`<div><a href=#a>Write</a> <a href=#b>Preview</a></div><div><textarea name=body></textarea></div>`:                            "[e Write] [e Preview]\n[e textbox body]",
		`Shown<p hidden>a<p style="opacity:0">b<p style="visibility:hidden">c<p style="position:absolute;left:-9999px">d<p inert>e</p>` +
			`<div style="height:0;overflow:hidden">f</div><input type=hidden value=g><input style="position:absolute;left:-9999px">`: "Shown",
	} {
		t.Run(html, func(t *testing.T) {
			d := drive(t)
			for _, text := range []string{d.show(html).Text, d.page()} {
				if got := anyRef.ReplaceAllString(strings.TrimSuffix(text, "\n~ 2 screens below"), "[e"); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			}
		})
	}
}

func TestARunOfNamelessControlsIsCut(t *testing.T) {
	d := drive(t)
	screen := d.show(strings.Repeat(`<i style="float:left;width:9px;height:9px;cursor:pointer"></i>`, 40)).Text
	for got, want := range map[string]string{
		screen:   strings.Repeat("[e clickable] ", 5) + "(more such, listed by scope page)",
		d.page(): strings.Repeat("[e clickable] ", 10) + "(more such, reached by x and y)",
	} {
		if anyRef.ReplaceAllString(got, "[e") != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func longPage(paragraphs int) string {
	var b strings.Builder
	for n := range paragraphs {
		if n%40 == 0 {
			fmt.Fprintf(&b, "<h2>Part %d</h2>", n/40)
		}
		fmt.Fprintf(&b, "<p>Paragraph %d tells of <a href=#%[1]d>hedge %[1]d</a> in winter.</p>", n)
	}
	return b.String()
}

func TestViewQueryWithinAndCursor(t *testing.T) {
	d := drive(t)
	d.show(longPage(200) + `<div style="height:60px;overflow:auto" aria-label=Log>First entry<div style="height:400px"></div>Last entry</div>
		<div style="position:fixed;bottom:0;right:0">Pinned</div>`)
	d.shows("Paragraph 0 ", "Pinned", "screens below: Part 1 | Part 2")
	d.lacks(d.seen.Text, "Paragraph 50 ")

	if text := d.observe(ObserveRequest{Query: "hedge 150"}).Text; !strings.HasPrefix(text, "Paragraph 150 ") {
		t.Errorf("query:\n%s", text)
	}
	d.observe(ObserveRequest{Query: "Log"})
	d.observe(ObserveRequest{Within: d.ref("Log", 0)})
	d.shows("First entry", "Last entry")
	d.lacks(d.seen.Text, "Paragraph")
	opened, err := d.b.Open(t.Context(), OpenRequest{URL: d.URL + "/page1", Query: "hedge 199"})
	if err != nil || !strings.HasPrefix(opened.Observation.Text, "Paragraph 199 ") {
		t.Errorf("open with a query: %v", err)
	}

	whole, cursor := d.page(), ""
	var parts []string
	for request := (ObserveRequest{Scope: "page", MaxChars: 700}); ; request = (ObserveRequest{Cursor: d.seen.Cursor}) {
		if parts = append(parts, d.observe(request).Text); utf8.RuneCountInString(d.seen.Text) > 700 || d.seen.Truncated != (d.seen.Cursor != "") {
			t.Fatalf("%+v", d.seen)
		} else if !d.seen.Truncated {
			break
		}
		cursor = d.seen.Cursor
	}
	if strings.Join(parts, "\n") != whole {
		t.Error("the pages do not add up to the whole")
	}
	d.do(`{'kind':'scroll'}`)
	if _, err := d.b.Observe(t.Context(), ObserveRequest{Cursor: cursor}); codeOf(err) != code.StaleSnapshot {
		t.Errorf("an outdated cursor: %v", err)
	}
}

func TestABarThatWasSeenIsFolded(t *testing.T) {
	d := drive(t)
	bar := "<nav>"
	for n := range 12 {
		bar += fmt.Sprintf("<a href=/two?%d>Section %[1]d</a> ", n)
	}
	d.put("/two", bar+"</nav><p>Second")
	d.show(bar + "</nav><p>First")
	d.do(`{'kind':'click','name':'Section 3'}`)
	d.shows("region as before", "Second")
	d.lacks(d.seen.Text, "Section 11")
	d.has(d.observe(ObserveRequest{Within: d.seen.Refs[0].Ref}).Text, "Section 11]")
	d.has(d.observe(ObserveRequest{}).Text, "Section 11]")
}

func TestResponse(t *testing.T) {
	d := drive(t)
	d.mux.HandleFunc("/doc", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", `</next?key=private>; rel="next"`)
		w.Header().Set("X-Kingdom", strings.Repeat("k", 5000))
		w.Header().Set("Set-Cookie", "a=private")
		io.WriteString(w, `<!doctype html><button onclick="history.pushState(0, '', '/other')">Route</button>`)
	})
	r := d.open(d.URL + "/doc?q=private").Response
	all, _ := json.Marshal(d.seen)
	d.lacks(string(all), "private")
	if r.Status != 200 || r.MediaType != "text/html" || !r.Truncated || len(r.Headers) != 2 || len(r.Headers["link"]+r.Headers["x-kingdom"]) > maxHeaderBytes {
		t.Errorf("%+v", r)
	}
	d.has(r.Headers["link"], "/next?key=", `rel="next"`)
	if d.effect(d.do(`{'kind':'click','name':'Route'}`), receipts.Navigated); d.seen.Response != nil {
		t.Error("the response outlived its URL")
	}
}

const onePagePDF = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>"

func TestWhatIsNotAPageGetsATrueAnswer(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		status             int
		header, value      string
		body, code, answer string
	}{
		"PDF":        {200, "Content-Type", "application/pdf", onePagePDF, "", "PDF page 1 of 1: blank"},
		"image":      {200, "Content-Type", "image/gif", "GIF89a\x01\x00\x01\x00\x00\x00\x00;", "", "image/gif"},
		"JSON":       {200, "Content-Type", "application/json", `{"answer":42}`, "", `{"answer":42}`},
		"204":        {204, "X", "", "", "", "HTTP 204"},
		"404":        {404, "X", "", "<p>No such bulb", "", "HTTP 404 Not Found"},
		"empty 500":  {500, "X", "", "", code.NavigationFailed, "HTTP 500"},
		"a password": {401, "WWW-Authenticate", `Basic realm="x"`, "<p>Who are you", "", "asks for an HTTP login"},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.mux.HandleFunc("/it", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set(c.header, c.value)
				w.WriteHeader(c.status)
				io.WriteString(w, c.body)
			})
			for _, step := range []string{`{'kind':'navigate','url':'` + d.URL + `/it'}`, `{'kind':'click','name':'It'}`} {
				d.show(`<a href=/it>It</a>`)
				_, failure := d.try(step)
				if failure == nil {
					failure = &Error{}
				}
				answer := fmt.Sprint(failure.Message, d.seen.Notices, d.seen.Text)
				if d.has(answer, c.answer); failure.Code != c.code || len(answer) > 400 || d.notices("loading") != "" {
					t.Errorf("%s: %s %s", step, failure.Code, answer)
				}
			}
		})
	}
}

func TestConnectionsThatFail(t *testing.T) {
	d := drive(t)
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	// A port that is bound but not listening refuses, and cannot be taken by another test.
	held, err := net.Dial("tcp", d.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	d.show("Start")
	for url, words := range map[string]string{untrusted.URL: "certificate is not trusted", held.LocalAddr().String(): "connection refused", strings.Replace(d.URL, "http", "https", 1): "try http://"} {
		d.fails(`{'kind':'navigate','url':'`+url+`/?q=private'}`, code.NavigationFailed, completed, words)
		d.shows("could not be loaded")
		d.lacks(d.seen.URL, "private", "chrome-error")
	}
}

func TestAnObservationIsAlsoTyped(t *testing.T) {
	d := drive(t)
	seen := d.show(`<h1>Sizes</h1><p>See https://a.test/?token=hunter2hunter2 <select aria-label=Size><option>S<option>M|L</select>` +
		`<button onclick="prompt('Who?', 'Ada')">Ask</button><div style="height:2000px"></div>End`)
	var texts []string
	for _, line := range seen.Lines {
		texts = append(texts, line.Text())
	}
	if got := strings.Join(texts, "\n"); got != seen.Text || strings.Contains(got, "hunter2") || seen.ScreensBelow == 0 || seen.Dialog != nil || seen.LoadFailed {
		t.Fatalf("the lines read\n%s\nin %+v", got, seen)
	}
	if list := seen.Lines[1].Spans[1].Control; list.Ref != seen.Refs[0].Ref || !slices.Equal(list.Options, []string{"S", "M|L"}) {
		t.Errorf("the list is %+v", list)
	}
	asked, err := d.b.Act(d.Context(), ActRequest{Step: Step{Kind: "click", Name: "Ask"}})
	if err != nil || asked.Observation.Dialog == nil || *asked.Observation.Dialog != (Dialog{"prompt", "Who?", "Ada"}) {
		t.Errorf("got %+v, %v", asked, err)
	}
}
