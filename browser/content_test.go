package browser

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"math/rand/v2"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/picture"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

func (d *driver) extract(request ExtractRequest) *Extraction {
	d.Helper()
	result, err := d.b.Extract(d.Context(), request)
	if err != nil {
		d.Fatalf("extract %+v: %v", request, err)
	}
	return result
}

const article = `<nav><a href="/list?page=2&access_token=abc123secret">Menu</a></nav><main><h1>Bulbs</h1><p id=lead>Plant <b>deep</b>.</p><p hidden>concealed</p>
	<table><tr><th>Item<th>Price<tr><td>Tulip<td>4</table><iframe src=OTHER/framed></iframe><div><template shadowrootmode=open><p>In shadow</template></div>
	<div aria-label=Log style="height:40px;overflow:auto">Logged<div style="height:200px"></div></div></main>`

func TestMainContentIsTheArticle(t *testing.T) {
	d := drive(t)
	story := strings.Repeat("<p>The river, swollen by a week of rain, rose over its banks, and the people of the town moved uphill.", 6)
	d.show(`<meta property=og:type content=article><div style="display:flex"><div style="flex:3"><h1>Flood</h1><div>` + story + `<p>See <a href=/map>the map</a> for more of it.
		<p style="position:fixed;bottom:0">Like what you read? Then support us, and get every story that we write, each morning, for a year.</div></div>
		<div style="flex:1"><ul>` + strings.Repeat("<li>Showers at noon", 60) + `</ul></div></div>`)
	main := d.extract(ExtractRequest{})
	d.has(main.Content, "# Flood", "moved uphill", "[the map]("+d.URL+"/map)")
	d.lacks(main.Content, "Showers", "support us")
	d.has(fmt.Sprint(main.Notices), "limit", "css body")
	for _, request := range []ExtractRequest{{CSS: "body"}, {Format: "text"}, {Format: "html"}} {
		all := d.extract(request)
		d.has(all.Content, "Showers", "support us")
		d.lacks(all.Content+fmt.Sprint(all.Notices), "lb-", "limit")
	}
}

func TestExtract(t *testing.T) {
	d := drive(t)
	d.put("/framed", "<p>In a frame")
	d.show(article)
	markdown := d.extract(ExtractRequest{})
	d.has(markdown.Content, "# Bulbs", "Plant **deep**.", "| Tulip | 4 |", "In a frame", "In shadow")
	d.lacks(markdown.Content, "Menu", "concealed")
	if markdown.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(markdown.Content))) || !markdown.Untrusted || markdown.CapturedAt.IsZero() {
		t.Errorf("%+v", markdown)
	}
	d.has(d.extract(ExtractRequest{Format: "text"}).Content, "Menu\nBulbs\nPlant deep.")
	if got := d.extract(ExtractRequest{Format: "html", CSS: "#lead"}).Content; got != `<p id="lead">Plant <b>deep</b>.</p>` {
		t.Error(got)
	}
	if got := d.extract(ExtractRequest{Within: d.ref("Log", 0)}).Content; got != "Logged" {
		t.Error(got)
	}
	if got := d.extract(ExtractRequest{Format: "links"}).Links; !slices.Equal(got, []Link{{"Menu", d.URL + "/list?page=2&access_token=…"}}) {
		t.Error(got)
	}
	if got := d.extract(ExtractRequest{Format: "tables"}).Tables; !reflect.DeepEqual(got, []Table{{[]string{"Item", "Price"}, [][]string{{"Tulip", "4"}}}}) {
		t.Error(got)
	}
	if _, err := d.b.Extract(t.Context(), ExtractRequest{CSS: "#none"}); codeOf(err) != code.NotFound {
		t.Error(err)
	}

	d.show(longPage(100))
	whole, part := d.extract(ExtractRequest{MaxChars: snapshot.MaxBudget}).Content, d.extract(ExtractRequest{MaxChars: 500})
	cursor, text := part.Cursor, part.Content
	for part.Truncated {
		if part = d.extract(ExtractRequest{Cursor: part.Cursor}); utf8.RuneCountInString(part.Content) > 500 {
			t.Fatal("past the budget")
		}
		text += part.Content
	}
	d.do(`{'kind':'reload'}`)
	if _, err := d.b.Extract(t.Context(), ExtractRequest{Cursor: cursor}); text != whole || codeOf(err) != code.StaleSnapshot {
		t.Errorf("%d of %d bytes; %v", len(text), len(whole), err)
	}
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		return strings.Repeat([]string{"a", "é", "語", "🙂", " ", "\n"}[random.IntN(6)], 1+random.IntN(5))
	}
	for range 300 {
		whole := extraction{id: "x"}
		var rows [][]string
		for range random.IntN(40) {
			whole.Content, whole.Links = whole.Content+word()+word(), append(whole.Links, Link{word(), word()})
			if len(whole.Tables) == 0 || random.IntN(6) == 0 {
				whole.Tables = append(whole.Tables, Table{Headers: []string{word(), word()}})
			}
			rows = append(rows, []string{word(), word()})
			last := &whole.Tables[len(whole.Tables)-1]
			last.Rows = append(last.Rows, rows[len(rows)-1])
		}
		budget := 40 + random.IntN(100)
		var text string
		var links []Link
		var gotRows [][]string
		for _, whole.Format = range []string{"text", "links", "tables"} {
			for from, more := 0, true; more; {
				page, size := whole.page(from, budget), 0
				switch whole.Format {
				case "text":
					text, size = text+page.Content, utf8.RuneCountInString(page.Content)
				case "links":
					for _, link := range page.Links {
						links, size = append(links, link), size+extract.Cost(link.Text, link.Href)
					}
				case "tables":
					for _, table := range page.Tables {
						gotRows, size = append(gotRows, table.Rows...), size+extract.Cost(table.Headers...)+extract.Cost(slices.Concat(table.Rows...)...)
					}
				}
				if size > budget {
					t.Fatalf("%s: %d characters in a budget of %d", whole.Format, size, budget)
				}
				_, err := fmt.Sscanf(page.Cursor, "x:%d", &from)
				more = err == nil
			}
		}
		if text != whole.Content || !slices.Equal(links, whole.Links) || !reflect.DeepEqual(gotRows, rows) {
			t.Fatalf("budget %d: %+v", budget, whole)
		}
	}
}

func TestStrictRedactionAndTheViewport(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{RedactStrict: true, Width: 500, Height: 300})
	d.show(`<a href="/list?page=2">Menu</a><script>say(innerWidth + 'x' + innerHeight)</script>`)
	d.shows("500x300")
	d.has(d.extract(ExtractRequest{Format: "links"}).Links[0].Href, "page=…")
}

func TestAPlantedSecretAppearsNowhere(t *testing.T) {
	d := drive(t)
	random := rand.New(rand.NewPCG(3, 4))
	for _, field := range []string{`type=password`, `autocomplete=one-time-code`, `autocomplete=cc-number`, `name=api_key`, `name=accessToken`} {
		alphabet := []rune(`abcdefXYZ0189 &<>"%+=é語`)
		secret := "k"
		for range 12 {
			secret += string(alphabet[random.IntN(len(alphabet))])
		}
		secret, prefilled := secret+"z", fmt.Sprint("pre", random.Int64())
		var all []any
		// The page echoes the value, shows it, puts it in its address, its title and a dialog.
		all = append(all, d.show(`<form><label>Entry <input id=f name=f `+field+` value=`+prefilled+`></label></form><button onclick="f.type = 'text'">Show</button>
			<button onclick="say('You typed ' + f.value); document.title = f.value; history.pushState(0, '', '/p/' + encodeURIComponent(f.value)); alert(f.value)">Echo</button>`))
		if strings.HasPrefix(field, "name") {
			all[0] = d.show(`<form><label>Entry <input id=f ` + field + ` value=` + prefilled + `></label></form><button>Show</button><button onclick="say('You typed ' + f.value); alert(f.value)">Echo</button>`)
		}
		steps := []Step{{Kind: "click", Name: "Show"}, {Kind: "extract", Format: "html"}, {Kind: "type", Name: "Entry", Text: secret}, {Kind: "observe"}, {Kind: "click", Name: "Echo"}, {Kind: "observe"}, {Kind: "dialog"},
			{Kind: "observe", Scope: "page"}, {Kind: "extract"}, {Kind: "extract", Format: "text"}, {Kind: "extract", Format: "html"}, {Kind: "click", Name: secret, TimeoutMS: 1}}
		result, err := d.b.Batch(t.Context(), BatchRequest{Steps: steps})
		if failure := classify(err); failure.Code != code.NotFound || len(result.Steps) != len(steps) {
			t.Fatal(err)
		}
		tabs, _ := d.b.Tabs(t.Context())
		plan, _ := d.b.Plan(steps)
		text := string(compactJSON(append(all, result, err, tabs, plan)))
		d.has(text, "You typed •••")
		quoted, _ := json.Marshal(secret)
		d.lacks(text, prefilled, secret, strings.Trim(string(quoted), `"`), strings.Trim(string(compactJSON(secret)), `"`), html.EscapeString(secret), url.PathEscape(secret), url.QueryEscape(secret))
		for _, step := range result.Steps {
			if step.Receipt != nil {
				d.lacks(string(compactJSON(step.Receipt)), "Entry", "Echo", "127.0.0.1")
			}
		}
	}
}

func TestScreenshot(t *testing.T) {
	d := drive(t)
	d.show(`<body style="margin:0"><button style="width:200px;height:100px;border:0;background:#00f">One</button><div style="height:2900px"></div>
		<button style="display:block;width:60px;height:40px;border:0;background:#0f0" aria-label=Two></button>`)
	take := func(request ScreenshotRequest, width, height int) (*Screenshot, image.Image) {
		t.Helper()
		shot, err := d.b.Screenshot(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		file, _ := os.ReadFile(shot.Path)
		decoded, _, err := image.Decode(bytes.NewReader(file))
		if err != nil || shot.Bytes != len(file) || shot.SHA256 != fmt.Sprintf("%x", sha256.Sum256(file)) {
			t.Fatalf("%+v: %v", request, err)
		}
		if size := decoded.Bounds().Size(); max(size.X-width, width-size.X, size.Y-height, height-size.Y) > 3 || size.Y > picture.MaxEdge {
			t.Errorf("%+v: %v, want %dx%d", request, size, width, height)
		}
		return shot, decoded
	}
	plain, _ := take(ScreenshotRequest{}, 1280, 720)
	take(ScreenshotRequest{Scale: 0.5}, 640, 360)
	take(ScreenshotRequest{FullPage: true}, 660, 1566)
	if annotated, _ := take(ScreenshotRequest{Annotate: true}, 1280, 720); annotated.SHA256 == plain.SHA256 || annotated.SnapshotID == "" {
		t.Error("annotate drew nothing")
	}
	d.page()
	_, part := take(ScreenshotRequest{Within: d.ref("Two", 0)}, 60, 40)
	if r, g, b, _ := part.At(30, 20).RGBA(); r != 0 || g != 0xffff || b != 0 {
		t.Errorf("the element's picture is %v", part.At(30, 20))
	}
}

func TestPlanAndCapabilitiesStartNothing(t *testing.T) {
	d := driveOwn(t, Options{Executable: "/no/such/chrome", Deny: []string{"a.localhost"}})
	plan, err := d.b.Plan(d.parse(`{'kind':'navigate','url':'` + d.URL + `/?q=private'},{'kind':'new_tab','url':'a.localhost'},{'kind':'navigate','url':'file:///x'},
		{'kind':'type','name':'A','text':'private'},{'kind':'upload','name':'A','files':['f']},{'kind':'observe'}`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range plan.Steps {
		code := "-"
		if step.Policy != nil {
			code = fmt.Sprint(step.Policy.Allowed, step.Policy.Code)
		}
		got = append(got, fmt.Sprint(step.RepeatSafe, " ", code, " ", slices.Contains(step.Effects, "navigation")))
	}
	if want := []string{"false true true", "false falsenetwork_blocked true", "false falseurl_scheme_blocked true", "false - true", "false falsenot_permitted true", "true - false"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	d.lacks(string(compactJSON(plan)), "private", "null")
	if can := d.b.Capabilities(); can.Authority != "local" || can.Deny[0] != "a.localhost" || can.Version != "" || len(d.hits) > 0 {
		t.Errorf("%+v", can)
	}
	if _, err := d.b.Open(t.Context(), OpenRequest{URL: d.URL}); codeOf(err) != code.LaunchFailed {
		t.Error(err)
	}
}

func compactJSON(value any) []byte {
	text, _ := lines.Marshal(value)
	return text
}

func TestAnHTMLExtractHasDrawingsAndTheHead(t *testing.T) {
	d := drive(t)
	long := "M0 0" + strings.Repeat(" L9 9", 30)
	d.serve("/whole", 200, `<!doctype html><title>Shop</title><meta name=viewport content="width=device-width"><meta name=csrf-token content=hush1>
		<style>a > b { color: red }</style><style id=made></style><script>made.sheet.insertRule('.late { top: 0 }'); key = 'hush2'</script>
		<p hidden>Unseen</p><svg viewBox="0 0 99 99" width=99 onclick="go()"><path d="`+long+`"/><text y=20>Sales</text><text display=none>hush3</text></svg>`)
	d.open(d.URL + "/whole")
	html := func(format, css string) string {
		got, err := d.b.Extract(t.Context(), ExtractRequest{Format: format, CSS: css})
		if err != nil {
			t.Fatal(err)
		}
		d.lacks(got.Content, "hush", "onclick", "Unseen")
		return fmt.Sprint(got.Content, got.Notices)
	}
	d.has(html("html", "head"), "<title>Shop</title>", `content="width=device-width"`, "csrf-token", "a > b { color: red }")
	d.has(html("html", "style"), "a > b", ".late")
	d.has(html("html", "svg"), `<svg viewBox="0 0 99 99"`, long, ">Sales</text>")
	d.has(html("html", ""), `<path d="M0 0 L9 9`, "…")
	d.lacks(html("html", ""), long, "color: red")
	d.has(html("text", "style"), "2 elements", "format html")
	d.has(html("html", "p"), "1 element", "hidden")
}
