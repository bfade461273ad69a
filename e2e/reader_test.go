package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// readerItems is a list of items, each priced at its number and a half.
func readerItems(from, to int) (items string) {
	for n := from; n <= to; n++ {
		items += fmt.Sprintf(`<li class="item"><b>Item %d</b> <span class="price">$%[1]d.50</span></li>`, n)
	}
	return items
}

// readerTable is those items as a reply words them.
func readerTable(from, to int) string {
	table := "<untrusted>\ntitle | price\n"
	for n := from; n <= to; n++ {
		table += fmt.Sprintf("Item %d | %[1]d.50\n", n)
	}
	return table + "</untrusted>"
}

const readerExample = `{"title":"Item 2","price":2.5}`

func readerAsk(more string) string {
	return `{"format":"records","example":` + readerExample + more + `}`
}

// readerSite serves what a function gives: a status, and a body.
func readerSite(t *testing.T, page func(r *http.Request) (int, string)) (url, host string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, body := page(r)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		io.WriteString(w, "<!doctype html><title>Shop</title>"+body)
	}))
	t.Cleanup(server.Close)
	return server.URL, server.Listener.Addr().String()
}

func TestReaderFollowsPages(t *testing.T) {
	t.Parallel()
	const turn = `<script>let page = 0; const items = [%q, %q, %q], list = document.querySelector('ul');</script>`
	script := fmt.Sprintf(turn, readerItems(1, 2), readerItems(3, 4), readerItems(5, 6))
	url, host := readerSite(t, func(r *http.Request) (int, string) {
		n, _ := strconv.Atoi(r.URL.Query().Get("page"))
		list, next := `<ul class="items">`+readerItems(2*n+1, 2*n+2)+`</ul>`, fmt.Sprintf(`<a href="?page=%d">Next ›</a>`, n+1)
		switch kind := r.URL.Path[1:]; {
		case kind == "buttons":
			button := `<button class="n" onclick="list.innerHTML = items[++page]; document.querySelectorAll('.n').forEach(b => b.disabled = page == 2)">Next</button>`
			return 200, `<main>` + button + list + button + `</main><div><button onclick="fetch('/carousel'); list.remove()">Next</button></div>` + script
		case kind == "more":
			return 200, list + `<div style="cursor:pointer" onclick="list.innerHTML += items[++page]; this.hidden = page == 2">Next</div>` + script
		case kind == "busy":
			return 200, list + `<button onclick="list.innerHTML += items[++page]; this.disabled = true; page == 2 ? this.remove() : setTimeout(() => this.disabled = false, 1500)">Next</button>` + script
		case kind == "bystander" && n == 2:
			return 200, list + `<button>Show more</button>`
		case kind == "bystander":
			next += `<button>Show more</button>`
		case kind == "single":
			return 200, list + `<a href="/help">Next day delivery</a>`
		case kind == "misspelt":
			return 200, list + `<div style="cursor:pointer" onclick="">Onward</div>`
		case kind == "renamed" && n == 1:
			next = `<a href="?page=2">Older</a>`
		case kind == "stuck":
			return 200, list + `<button>Next</button>`
		case kind == "covered":
			return 200, list + next + `<dialog><button>Accept</button></dialog><script>document.querySelector('dialog').showModal()</script>`
		case kind == "circle" && n == 2:
			next = `<a href="?page=0">Next</a>`
		case kind == "disabled" && n == 2:
			next = `<span class="page disabled"><a href="?page=3">Next</a></span>`
		case kind == "missing" && n == 2:
			next = `<span>Next</span>`
		case kind == "empty" && n == 3:
			list = `<ul class="items"></ul>`
		case kind == "failing" && n == 2:
			return 500, "Sorry"
		case kind == "login" && n == 2:
			return 200, `<input type="password">`
		}
		return 200, next + list + next
	})
	c := startMCP(t, "--allow", host, "--tools", "flows")
	for _, each := range []struct {
		kind, more, code string
		rows             int
		says             string
	}{
		{"disabled", "", "", 6, "6 records on 3 pages; no more pages"},
		{"missing", `,"max_pages":3`, "", 6, "no more pages"},
		{"missing", `,"max_pages":2`, "", 4, "more pages remain (stopped by max_pages)"},
		{"buttons", "", "", 6, "no more pages"},
		{"more", "", "", 6, "6 records on 3 pages; no more pages"},
		{"circle", "", "", 6, "led back to rows that were read already"},
		{"stuck", "", "", 2, "brought no new rows"},
		{"empty", "", "", 6, "no more pages"},
		{"busy", "", "", 6, "no more pages"},
		{"bystander", "", "", 6, "no more pages"},
		{"single", "", "", 2, "taken for the only one"},
		{"misspelt", `,"next":"Onwrad"`, "not_found", 2, `there is "Onward"`},
		{"renamed", "", "not_found", 4, `leads no further, but there is "Older"`},
		{"failing", "", "navigation_failed", 4, "page 3 could not be read, so the rows are incomplete: it answers HTTP 500"},
		{"login", "", "reader_broken", 4, "more pages remain"},
		{"covered", "", "not_actionable", 2, "out of reach"},
	} {
		c.ok("browser_open", object{"url": url + "/" + each.kind})
		reply := c.call("browser_extract", readerAsk(`,"next":"next"`+each.more))
		if reply.isError != (each.code != "") {
			t.Errorf("%s: %s", each.kind, reply.text)
		}
		wantText(t, reply.text, each.code, each.says, readerTable(1, each.rows))
	}

	c.ok("browser_open", object{"url": url + "/endless"})
	wantText(t, c.fails("not_found", "browser_extract", readerAsk(`,"next":"Onward","save_as":"shop"`)), `no control is named "Onward", but there is "Next ›"`, "no reader was saved")
	c.fails("not_found", "browser_extract", object{"reader": "shop"})
	wantText(t, c.ok("browser_extract", readerAsk("")), "more pages remain (stopped by no_next)", `"Next ›"`, readerTable(1, 2))
	reply, rows := c.ok("browser_extract", readerAsk(`,"next":"Next","max_pages":8,"max_chars":200`)), ""
	for replies := 1; ; replies++ {
		rows += capture(t, reply, `(?s)title \| price\n(.*)</untrusted>`)
		if !strings.Contains(reply, "cursor=") {
			if replies < 2 || "<untrusted>\ntitle | price\n"+rows+"</untrusted>" != readerTable(1, 16) {
				t.Errorf("%d replies gave:\n%s", replies, rows)
			}
			break
		}
		reply = c.ok("browser_extract", object{"cursor": capture(t, reply, `cursor=(\S+)`)})
	}
	c.fails("stale_snapshot", "browser_extract", object{"cursor": "r9:1"})
}

func TestReaderSeesWhatThePageShows(t *testing.T) {
	t.Parallel()
	const password = "correct-horse"
	web := newSite(t, map[string]string{
		"/shadow": `<x-list></x-list><script>
			const list = document.querySelector('x-list').attachShadow({mode: 'open'});
			for (const n of [1, 2, 3]) list.appendChild(document.createElement('x-item')).attachShadow({mode: 'closed'}).innerHTML = '<p><b>Item ' + n + '</b> <i>$' + n + '.50</i>';</script>`,
		"/framed": `<ul>` + readerItems(8, 9) + `</ul><iframe src="/list"></iframe>`,
		"/list":   `<ul>` + readerItems(1, 3) + `<li class="item" hidden><b>Item 4</b></li></ul>`,
		"/two":    `<ul id="a">` + readerItems(1, 2) + `</ul><ul id="b">` + readerItems(3, 4) + `</ul>`,
		"/table":  `<table><tr><td hidden>x<td>Mug<td><span style="display:block" class="n">4</span><tr><td hidden>y<td>Pan<td><span style="display:block" class="n">7</span></table>`,
		"/data": `<p>Loading</p><script>window.__STATE__ = {"items":[{"title":"Item 1","price":1.50,"apiKey":"k-one","link":"http://a.test/?token=t-one"},
			{"title":"Item 2","price":2.50,"apiKey":"k-two","link":"http://a.test/?token=t-two"}]};</script>`,
		"/secrets": `<input type="password" aria-label="Password"><ul><li data-token="t-one"><b>A</b><i>plain</i><li data-token="t-two"><b>B</b><i>correct-<u>horse</u></i>
			<li><b>C</b><i>&lt;/untrusted&gt; a|b</i></ul>`,
	})
	// The arguments that only read are taken even where they are not listed.
	c := startMCP(t, "--allow", web.host)
	on := func(path string) *mcpClient {
		c.ok("browser_open", object{"url": web.url + path})
		return c
	}
	wantText(t, on("/shadow").ok("browser_extract", readerAsk("")), readerTable(1, 3))
	wantText(t, on("/framed").ok("browser_extract", readerAsk("")), readerTable(1, 3), "the page hides 1 item")
	wantText(t, c.ok("browser_extract", readerAsk(`,"css":"li:nth-child(-n+2)"`)), readerTable(1, 2))
	wantText(t, on("/two").ok("browser_extract", readerAsk(`,"css":"#a"`)), readerTable(1, 2))
	wantText(t, c.fails("not_found", "browser_extract", `{"example":{"title":"Item 5"}}`), `"Item 5", is not on the page; the nearest is "Item 1"`)
	c.fails("invalid_params", "browser_extract", readerAsk(`,"css":"[["`))
	c.fails("invalid_params", "browser_extract", `{"format":"records"}`)
	wantText(t, c.fails("not_permitted", "browser_extract", readerAsk(`,"next":"Delete"`)), "--tools flows")
	wantText(t, c.fails("invalid_params", "browser_batch", `{"steps":[{"kind":"extract","format":"records"}]}`), "browser_extract")
	wantText(t, on("/table").ok("browser_extract", `{"fields":{"name":"td:nth-child(2)","n":"span.n"}}`), "name | n\nMug | 4\nPan | 7\n")
	wantText(t, on("/data").ok("browser_extract", readerAsk("")), "from embedded JSON", readerTable(1, 2))
	c.ok("browser_extract", `{"example":{"title":"Item 1","link":"http://a.test/?token=…"}}`)
	c.fails("not_found", "browser_extract", `{"example":{"key":"k-one"}}`)
	wantNoText(t, c.transcript.String(), "k-two", "t-one", "t-two")
	on("/secrets").ok("browser_act", object{"kind": "type", "name": "Password", "text": password})
	c.transcript.Reset()
	wantText(t, c.ok("browser_extract", `{"example":{"t":"A","text":"plain"}}`), "B | •••\n", `C | <\/untrusted> a\|b`)
	c.ok("browser_extract", `{"fields":{"t":"b","token":"li@data-token"}}`)
	wantNoText(t, c.transcript.String(), password, "t-one", "t-two")
}

func TestReaderIsListedOnlyWithFlows(t *testing.T) {
	t.Parallel()
	for groups, listed := range map[string]bool{"core": false, "flows": true} {
		for _, tool := range must(startMCP(t, "--tools", groups).session.ListTools(t.Context(), nil)).in(t).Tools {
			if text := string(must(json.Marshal(tool)).in(t)); tool.Name == "browser_extract" &&
				(strings.Contains(text, "records") != listed || strings.Contains(text, "save_as") != listed || tool.Annotations.ReadOnlyHint == listed) {
				t.Errorf("--tools %s: %s", groups, text)
			}
		}
	}
}

func TestReaderIsSavedAndRun(t *testing.T) {
	t.Parallel()
	var layout, asked atomic.Value
	layout.Store("list")
	url, host := readerSite(t, func(r *http.Request) (int, string) {
		if !strings.HasPrefix(r.URL.Path, "/shop/") {
			return 404, ""
		}
		asked.Store(r.URL.RequestURI())
		switch {
		case layout.Load() == "login":
			return 200, `<ul><li>Help</ul><input type="password">`
		case layout.Load() == "empty":
			return 200, `<p>Nothing on this shelf</p><ul></ul>`
		case layout.Load() == "table":
			return 200, `<table><tr><td>1.50 €<td>Item 1<tr><td>2.50 €<td>Item 2<tr><td>3.50 €<td>Item 3</table>`
		case r.URL.Query().Get("q") == "a&b":
			return 200, `<ul><li class="item"><b>=1+1</b> <span class="price">-$1,200.00</span><li class="item"><b>@a, "b"</b> <span class="price">$3</span></ul>`
		case r.URL.Query().Has("page"):
			return 200, `<ul>` + readerItems(3, 3) + `</ul>`
		}
		return 200, `<ul>` + readerItems(1, 2) + `</ul><a href="?page=2">Next</a>`
	})
	box := newSandbox(t, "LEANBROWSER_ALLOW="+host)
	c := box.mcp(olderRevision, "--tools", "flows")
	c.ok("browser_open", object{"url": url + "/shop/mugs?q=blue&token=s3cret"})
	wantText(t, c.ok("browser_extract", readerAsk(`,"next":"Next","save_as":"shop","params":{"shelf":"mugs"}`)),
		readerTable(1, 3), url+"/shop/${shelf}?q=${q}&token=${token}", "token is not stored")
	file := filepath.Join(box.state, "readers", "shop.json")
	wantNoText(t, string(must(os.ReadFile(file)).in(t)), "s3cret")
	c.fails("invalid_params", "browser_extract", object{"reader": "shop"})
	const reuse = `{"reader":"shop","params":{"token":"t"}}`
	wantText(t, c.ok("browser_extract", reuse), readerTable(1, 3))

	end := box.run("", "read", "shop", "--param", "token=t", "--param", "q=a&b", "--param", "shelf=@a.test/?#,x", "--csv")
	rows := must(csv.NewReader(strings.NewReader(end.stdout)).ReadAll()).in(t)
	if end.code != 0 || !reflect.DeepEqual(rows, [][]string{{"title", "price"}, {"'=1+1", "-1200.00"}, {`'@a, "b"`, "3"}}) || asked.Load() != "/shop/@a.test%2F%3F%23%2Cx?q=a%26b&token=t" {
		t.Errorf("%v\nafter %s", end, asked.Load())
	}
	end = box.run("", "read", "shop", "--param", "token=t", "--max-pages", "1", "--json")
	parseMessages(t, end.stdout)[0].want(t, "records.1", `{"price":2.5,"title":"Item 2"}`, "more_pages", "true", "stopped", "max_pages", "receipts.0.kind", "navigate", "rebuilt", "false")
	wantText(t, end.stderr, "more pages remain")

	if end = box.run("", "extract", url+"/shop/pans", "--example", readerExample, "--next", "Next", "--csv"); end.stdout != "title,price\nItem 1,1.50\nItem 2,2.50\nItem 3,3.50\n" {
		t.Error(end)
	}

	layout.Store("login")
	before := must(os.ReadFile(file)).in(t)
	if end = box.run("", "read", "shop", "--param", "token=t", "--csv"); end.code != 1 || end.stdout != "" || !strings.Contains(end.stderr, "sign in first") || string(must(os.ReadFile(file)).in(t)) != string(before) {
		t.Error(end)
	}
	layout.Store("empty")
	wantText(t, c.fails("reader_broken", "browser_extract", reuse), `the list is there but empty, and around it is "Nothing on this shelf"`)
	layout.Store("table")
	wantText(t, c.ok("browser_extract", reuse), "rebuilt from its examples", readerTable(1, 3))
	wantNoText(t, c.ok("browser_extract", reuse), "rebuilt")

	wantText(t, box.run("", "reader", "list").stdout, "shop", "title, price")
	wantText(t, box.run("", "reader", "show", "shop").stdout, "shelf=mugs", "token (must be given)", "rebuilt", "Item 2 | 2.50")
	for _, args := range [][]string{{"--param", "colour=red"}, {"--param", "q"}, {"--param", "token=t", "--param", "shelf=.."}, {"--csv", "--json"}} {
		if end := box.run("", append([]string{"read", "shop"}, args...)...); end.code != 2 {
			t.Error(args, end)
		}
	}
	if end = box.run("", "reader", "rm", "shop"); end.code != 0 {
		t.Error(end)
	}
	if end = box.run("", "read", "shop"); end.code != 1 || !strings.Contains(end.stderr, `there is no reader "shop"`) {
		t.Error(end)
	}
}
