//go:build apps && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testapps"
)

// developer does one job of docs/developers.md, in a cookie jar of its own.
type developer struct {
	*mcpClient
	jar, tab string
	calls    int
}

const callsPerJob = 3

func (d *developer) use(tool string, arguments object) string {
	d.t.Helper()
	if d.calls++; d.calls > callsPerJob {
		d.t.Fatalf("the job takes more than %d calls", callsPerJob)
	}
	if d.tab != "" {
		arguments["tab_id"] = d.tab
	}
	text := d.ok(tool, arguments)
	d.t.Logf("%s %v\n%s", tool, arguments, text)
	return text
}

func (d *developer) open(url string) {
	d.t.Helper()
	d.tab = capture(d.t, d.use("browser_open", object{"url": url, "as": d.jar}), `(?m)^s\d+ (t\d+)`)
}

func (d *developer) do(lines ...string) string {
	d.t.Helper()
	return d.use("browser_batch", object{"do": strings.Join(lines, "\n")})
}

func (d *developer) inspect(arguments object) string {
	d.t.Helper()
	return d.use("browser_inspect", arguments)
}

// plantedBug is the file and the line at which testdata/vite has some words.
func plantedBug(t *testing.T, file, words string) string {
	before, _, found := strings.Cut(string(must(os.ReadFile(filepath.Join("../testdata/vite", file))).in(t)), words)
	if !found {
		t.Fatalf("%s lacks %q", file, words)
	}
	return fmt.Sprintf("%s:%d", file, strings.Count(before, "\n")+1)
}

func TestAppDeveloper(t *testing.T) {
	shop, box := testapps.Vite(t), newSandbox(t)
	server := box.mcp(olderRevision, "--dev", "--download-dir", box.work)
	job := func(name, url string, work func(*testing.T, *developer)) {
		t.Run(name, func(t *testing.T) {
			d := &developer{mcpClient: &mcpClient{t: t, session: server.session}, jar: strings.ReplaceAll(name, " ", "-")}
			d.open(url)
			work(t, d)
		})
	}

	for name, url := range map[string]string{"an error in development": shop.URL, "an error in a build": shop.BuiltURL} {
		job(name, url, func(t *testing.T, d *developer) {
			wantText(t, d.do("click Add near=Sample", "click 'Add up'"), "page_error:", "reading 'cents'", plantedBug(t, "src/money.ts", "BUG"))
		})
	}
	job("a failed POST", shop.URL, func(t *testing.T, d *developer) {
		wantText(t, d.do("click Order"), "422", "quantity must be a number")
		wantText(t, d.inspect(object{"kind": "requests", "query": "post", "body": true}), `{"quantity":"0"}`)
	})
	job("overflow on a phone", shop.URL, func(t *testing.T, d *developer) {
		d.do("emulate phone")
		wantText(t, d.inspect(object{"kind": "layout"}), "1 fault;", "p.promo", "600px wide")
	})
	job("a hidden button", shop.URL, func(t *testing.T, d *developer) {
		d.do("emulate dark")
		wantText(t, d.inspect(object{"kind": "styles", "name": "Order"}), "hidden", "display: none", "prefers-color-scheme: dark", ".cart .primary", plantedBug(t, "src/shop.css", "display: none"))
	})
	job("three states", shop.URL, func(t *testing.T, d *developer) {
		wantText(t, d.do("mock */api/products status=500", "click Refresh expect='having trouble'", "mock */api/products text=[]", "click Refresh expect='Nothing is for sale'",
			"mock */api/products gone", "emulate offline", "click Refresh"), "You are offline")
	})
	job("storage read", shop.URL, func(t *testing.T, d *developer) {
		d.do("click Add near=Kettle", "type Name ada submit")
		wantText(t, d.inspect(object{"kind": "storage"}), `local cart = [{"name":"Kettle"`, "cookie user = …", "HttpOnly")
	})
	job("storage cleared", shop.URL, func(t *testing.T, d *developer) {
		d.do("click Add near=Kettle", "type Name ada submit", "reload expect='1 in the cart'", "clear", "reload expect='0 in the cart'")
		wantText(t, d.inspect(object{"kind": "storage"}), "0 items")
	})
	job("a value", shop.URL, func(t *testing.T, d *developer) {
		d.do("click Add near=Teapot")
		wantText(t, d.inspect(object{"kind": "value", "query": "store.getState().cart"}), `[{"name":"Teapot","price":{"cents":2400}}]`)
	})
	job("a missing label", shop.URL, func(t *testing.T, d *developer) {
		wantText(t, d.inspect(object{"kind": "a11y"}), "1 fault\n", "label: section.cart input.coupon")
	})
	job("a picture and a PDF", shop.URL, func(t *testing.T, d *developer) {
		d.do("screenshot save=shop.png full_page", "screenshot save=shop.pdf")
		for name, start := range map[string]string{"shop.png": "\x89PNG", "shop.pdf": "%PDF"} {
			if !strings.HasPrefix(string(must(os.ReadFile(filepath.Join(box.work, name))).in(t)), start) {
				t.Errorf("%s does not start with %q", name, start)
			}
		}
	})

	t.Run("two users at once", func(t *testing.T) {
		client := &mcpClient{t: t, session: server.session}
		seen := client.ok("browser_batch", object{"do": fmt.Sprintf("new_tab %[1]s as=ada\ntype Name ada submit expect='Signed in as ada'\nnew_tab %[1]s as=bob\ntype Name bob submit", shop.URL)})
		wantText(t, seen, "Signed in as bob")
		wantText(t, client.ok("browser_open", object{"url": shop.URL, "as": "ada"}), "Signed in as ada")
		wantText(t, client.ok("browser_open", object{"url": shop.URL, "as": "bob"}), "Signed in as bob")
	})

	t.Run("from the shell", func(t *testing.T) {
		shell := newSandbox(t)
		defer shell.run("", "session", "close")
		wantText(t, shell.run("", "do", "navigate", shop.URL, "--dev").String(), "exit 0", "Tea shop")
		wantText(t, shell.run("type Name ada submit\nclick Add near=Teapot\nclick Add near=Kettle\nclick 'Add up'\n", "do").String(), "exit 0", "Signed in as ada", "Total 55.00")
		wantText(t, shell.run("", "do", "inspect", "value", "query=store.getState().cart.length").String(), "exit 0", "\n2\n")
	})
}
