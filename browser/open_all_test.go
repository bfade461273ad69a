package browser

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testpdf"
)

func (d *driver) openAll(request OpenAllRequest) []Page {
	d.Helper()
	result, err := d.b.OpenAll(d.Context(), request)
	if err != nil || len(result.Pages) != len(request.URLs) {
		d.Fatalf("%+v, %v", result, err)
	}
	return result.Pages
}

func (d *driver) hasTabs(count int) {
	d.Helper()
	if list, err := d.b.Tabs(context.Background()); err != nil || len(list.Tabs) != count {
		d.Errorf("want %d tabs: %+v, %v", count, list, err)
	}
}

func TestOpenAllLoadsSideBySideAndLeavesTheCallersTab(t *testing.T) {
	var told atomic.Int32
	d := driveOwn(t, Options{OnAttempt: func(context.Context, Attempt) { told.Add(1) }})
	before := d.show(`<button onclick="say('Pressed')">Press</button>`)
	ref, toldBefore := d.ref("Press", 0), told.Load()
	ashAsked, giveAsh := d.gateAt("/ash", `<html><title>Ash</title><nav>Menu</nav><p>The <a href=/more>ash</a> tree`)
	elmAsked, giveElm := d.gateAt("/elm", "<html><p>The elm tree")
	go func() { <-ashAsked; <-elmAsked; giveAsh(); giveElm() }()
	pages := d.openAll(OpenAllRequest{URLs: []string{d.URL + "/ash", d.URL + "/elm"}})
	if got := pages[0]; got.Content != "The ash tree" || got.Title != "Ash" || got.URL != d.URL+"/ash" || got.Truncated || pages[1].Content != "The elm tree" {
		t.Errorf("%+v", pages)
	}
	if d.hasTabs(1); told.Load() != toldBefore {
		t.Error("the loads were told as steps")
	}
	acted, err := d.b.Act(t.Context(), ActRequest{Step: Step{Kind: "click", Ref: ref}, SnapshotID: before.SnapshotID})
	if err != nil || !acted.Observation.Diff || len(acted.Observation.Notices) > 0 {
		t.Fatalf("%+v, %v", acted, err)
	}
	d.has(acted.Observation.Text, "Pressed")
}

func TestOpenAllGoesOnPastEveryFailure(t *testing.T) {
	long(t)
	d := drive(t)
	serve := func(path, header, value string, status int, body []byte) string {
		d.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header, value)
			w.WriteHeader(status)
			w.Write(body)
		})
		return d.URL + path
	}
	cases := []struct{ url, failure, says string }{
		{"http://", code.InvalidURL, ""},
		{d.URL + "/never", code.Timeout, ""},
		{serve("/file", "Content-Disposition", "attachment", 200, []byte("data")), code.NotPermitted, "download"},
		{serve("/login", "WWW-Authenticate", "Basic", 401, []byte("Who?")), code.NavigationFailed, "HTTP login"},
		{serve("/empty", "Content-Type", "text/html", 204, nil), code.NavigationFailed, "no page"},
		{serve("/gone", "Content-Type", "text/html", 404, []byte("<p>Not here")), "", "HTTP 404"},
		{serve("/paper", "Content-Type", "application/pdf", 200, testpdf.Of("On oaks")), "", "On oaks"},
		{d.put("/asks", `<script>alert('Hello'); say('Answered ' + confirm('Sure?'))</script>`), "", "Answered false"},
	}
	request := OpenAllRequest{TimeoutMS: 10_000}
	for _, c := range cases {
		request.URLs = append(request.URLs, c.url)
	}
	for i, page := range d.openAll(request) {
		if failure := page.Error; (failure == nil) != (cases[i].failure == "") || (failure != nil && failure.Code != cases[i].failure) {
			t.Errorf("%s: got %v, want %q", cases[i].url, failure, cases[i].failure)
		}
		d.has(fmt.Sprint(page), cases[i].says)
	}
	d.hasTabs(0)
}

func TestOpenAllGivesUpOnAPageThatHangs(t *testing.T) {
	long(t)
	d := driveOwn(t, Options{})
	// A synchronous request holds the page's script without burning a core.
	hangs := d.put("/hangs", `<p>Text<script>const r = new XMLHttpRequest(); r.open('GET', '/never', false); r.send()</script>`)
	pages := d.openAll(OpenAllRequest{URLs: []string{hangs, d.put("/fine", "<p>Fine")}, TimeoutMS: 5000})
	if d.hasTabs(0); pages[0].Error == nil || pages[0].Error.Code != code.Timeout || pages[1].Content != "Fine" {
		t.Errorf("%+v", pages)
	}
}

func TestOpenAllClosesItsTabsWhenCancelled(t *testing.T) {
	d := drive(t)
	asked, _ := d.gateAt("/slow", "")
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-asked; cancel() }()
	if result, err := d.b.OpenAll(ctx, OpenAllRequest{URLs: []string{d.URL + "/slow"}}); err == nil {
		t.Errorf("%+v", result)
	}
	d.hasTabs(0)
}

func TestOpenAllInAJarAndWithAQuery(t *testing.T) {
	d := driveOwn(t, Options{})
	d.mux.HandleFunc("/who", func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, "<html><p>Other words<footer>Cookie is "+r.Header.Get("Cookie")+".</footer>")
	})
	opened, err := d.b.Open(t.Context(), OpenRequest{URL: d.put("/in", `<script>document.cookie = 'who=buyer'</script>`), As: "buyer"})
	if err != nil {
		t.Fatal(err)
	}
	urls := []string{d.URL + "/who"}
	for want, request := range map[string]OpenAllRequest{"Cookie is who=buyer.": {As: "buyer"}, "Cookie is .": {As: "default"}} {
		if request.URLs, request.Query = urls, "cookie"; d.openAll(request)[0].Content != want {
			t.Errorf("as %s lacks %q", request.As, want)
		}
	}
	d.has(d.openAll(OpenAllRequest{URLs: urls, TabID: opened.Observation.TabID, Query: "cookie"})[0].Content, "who=buyer")
	for _, request := range []OpenAllRequest{{URLs: urls}, {As: "buyer"}, {As: "buyer", URLs: make([]string, 11)}, {As: "buyer", URLs: urls, MaxChars: 5}} {
		if _, err := d.b.OpenAll(t.Context(), request); codeOf(err) != code.InvalidParams {
			t.Errorf("%+v: %v", request, err)
		}
	}
}

func TestShareBudget(t *testing.T) {
	pages := []Page{{Content: strings.Repeat("é", 900)}, {Content: "short"}, {}, {Content: strings.Repeat("b", 500)}}
	shareBudget(pages, 405)
	for i, want := range []Page{{Content: strings.Repeat("é", 200), Truncated: true}, {Content: "short"}, {}, {Content: strings.Repeat("b", 200), Truncated: true}} {
		if pages[i].Content != want.Content || pages[i].Truncated != want.Truncated {
			t.Errorf("page %d: %+v", i, pages[i])
		}
	}
}
