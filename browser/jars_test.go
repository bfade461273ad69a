//go:build linux

package browser

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
)

// serveAccounts signs in at /in?NAME, and says at /who whose cookie and local storage it is given.
func (s *site) serveAccounts() {
	s.put("/in", `<script>document.cookie = 'who=' + (localStorage.who = location.search.slice(1))</script>Signed in`)
	s.put("/who", `<script>say('cookie ' + (document.cookie || 'none') + ', storage ' + localStorage.who)</script><a href=/who target=_blank>Popup</a> <a href=/file>Export</a>`)
	s.mux.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=export.txt")
		io.WriteString(w, r.Header.Get("Cookie"))
	})
}

func (d *driver) openAs(jar, url string) *Observation {
	d.Helper()
	result, err := d.b.Open(d.Context(), OpenRequest{URL: url, As: jar})
	if err != nil {
		d.Fatalf("open %s as %s: %v", url, jar, err)
	}
	d.seen = result.Observation
	return d.seen
}

func (d *driver) doIn(tab, steps string) *Observation {
	d.Helper()
	result, err := d.b.Batch(d.Context(), BatchRequest{TabID: tab, Steps: d.parse(steps)})
	if err != nil {
		d.Fatalf("%s in %s: %v", steps, tab, err)
	}
	d.seen = result.Observation
	return d.seen
}

func TestJarsKeepTheirOwn(t *testing.T) {
	t.Parallel()
	secure, _ := selfSigned(t)
	d := driveOwn(t, Options{DownloadDir: t.TempDir(), Insecure: []string{secure}})
	d.serveAccounts()
	d.open(d.URL + "/in?owner")
	d.has(d.openAs("buyer", d.URL+"/who").Text, "cookie none, storage undefined")
	buyer, seller := d.openAs("buyer", d.URL+"/in?buyer").TabID, d.openAs("seller", d.URL+"/in?seller").TabID
	if d.has(d.openAs("buyer", d.URL+"/who").Text, "cookie who=buyer, storage buyer"); d.seen.TabID != buyer {
		t.Errorf("the buyer's page opened in %s, not %s", d.seen.TabID, buyer)
	}
	d.has(d.openAs("default", d.URL+"/who").Text, "who=owner")

	popup := d.doIn(buyer, `{'kind':'click','name':'Popup'}`).TabID
	d.shows("who=buyer")
	d.has(d.doIn(seller, `{'kind':'new_tab','url':'`+d.URL+`/who'},{'kind':'click','name':'Export'},{'kind':'reload'}`).Text, "who=seller")
	d.has(string(d.saved("export.txt")), "who=seller")
	if d.has(d.openAs("buyer", "https://"+secure).Text, "Staging"); d.seen.TabID != popup {
		t.Errorf("the jar's latest tab is %s, not %s", popup, d.seen.TabID)
	}
	list, _ := d.b.Tabs(t.Context())
	var jars []string
	for _, tab := range list.Tabs {
		jars = append(jars, tab.As)
	}
	d.has(fmt.Sprint(jars), "[default buyer seller buyer seller]")

	// The last tab of a jar gives way to none of another's, and the jar outlasts it.
	d.has(d.doIn(popup, `{'kind':'close_tab'},{'kind':'close_tab'},{'kind':'navigate','url':'`+d.URL+`/who'}`).Text, "who=buyer")
}

func TestBesideASecondJarEachCallNamesItsTab(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.serveAccounts()
	first := d.open(d.URL + "/who").TabID
	d.openAs("buyer", d.URL+"/who")
	ctx, url := t.Context(), d.URL+"/in?stray"
	errOf := func(_ any, err error) error { return err }
	for i, err := range []error{
		errOf(d.b.Open(ctx, OpenRequest{URL: url})), errOf(d.b.Open(ctx, OpenRequest{URL: url, NewTab: true})),
		errOf(d.b.Act(ctx, ActRequest{Step: Step{Kind: "click", Name: "Popup"}})), errOf(d.b.Observe(ctx, ObserveRequest{})),
		errOf(d.b.Extract(ctx, ExtractRequest{})), errOf(d.b.Screenshot(ctx, ScreenshotRequest{})),
		errOf(d.b.Open(ctx, OpenRequest{URL: url, As: "buyer", TabID: first})),
	} {
		if codeOf(err) != code.InvalidParams || !strings.Contains(err.Error(), "tab_id") {
			t.Errorf("call %d: %v", i, err)
		}
	}
	if d.count("/in?stray") > 0 {
		t.Error("a refused call loaded its page")
	}
	// A snapshot and a cursor name their tab.
	d.observe(ObserveRequest{TabID: first, MaxChars: 40})
	d.observe(ObserveRequest{Cursor: d.seen.Cursor})
	d.do(`{'kind':'hover','ref':'` + d.ref("Export", 0) + `'}`)
	d.fails(`{'kind':'new_tab','url':'`+url+`','as':'a\nb'}`, code.InvalidParams, "", "short name")

	d.openAs("buyer", d.URL+"/who")
	// A run of several calls starts in the default jar, and stays with the tab that it comes to.
	if err := d.b.Exclusively(ctx, func(ctx context.Context) error {
		opened, err := d.b.Open(ctx, OpenRequest{URL: d.URL + "/who"})
		if err != nil || opened.Observation.TabID != first {
			return fmt.Errorf("opened %+v: %w", opened, err)
		}
		return errOf(d.b.Observe(ctx, ObserveRequest{}))
	}); err != nil {
		t.Error(err)
	}

	d.b.Close()
	d.open(d.URL + "/who")
}

func TestAgentsOpenTheirJarsSideBySide(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.serveAccounts()
	var agents sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		agents.Go(func() {
			_, _ = d.b.Open(t.Context(), OpenRequest{URL: d.URL + "/in?" + name, As: name})
			if got, err := d.b.Open(t.Context(), OpenRequest{URL: d.URL + "/who", As: name}); err != nil || !strings.Contains(got.Observation.Text, "who="+name+",") {
				t.Errorf("%s: %+v, %v", name, got, err)
			}
		})
	}
	agents.Wait()
}

func TestJarsStartFromTheirLoginsAgainAfterACrash(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.serveAccounts()
	login := &StorageState{Cookies: []Cookie{{Name: "who", Value: "saved", Domain: "127.0.0.1", Path: "/", Expires: -1}},
		Origins: []OriginStorage{{s.URL, []StorageItem{{"who", "saved"}}}}}
	d := driveOwn(t, Options{Home: t.TempDir(), Jars: map[string]*StorageState{"shop/buyer": login}})
	d.has(d.openAs("shop/buyer", s.URL+"/who").Text, "cookie who=saved, storage saved")
	d.has(d.openAs("default", s.URL+"/who").Text, "cookie none")
	d.openAs("shop/buyer", s.URL+"/in?later")

	for _, pid := range d.processes("") {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if _, err := d.b.Observe(t.Context(), ObserveRequest{TabID: d.seen.TabID}); codeOf(err) != code.BrowserCrashed {
		t.Fatalf("after the kill: %v", err)
	}
	d.has(d.openAs("shop/buyer", s.URL+"/who").Text, "cookie who=saved, storage saved")
	d.has(d.notices("restart"), "started again")
	d.fails(`{'kind':'reload'}`, code.InvalidParams, "", "tab_id")
}

func TestJarsAndInsecureInAnAttachedChrome(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.serveAccounts()
	mine, _ := selfSigned(t)
	other, _ := selfSigned(t)
	d := attachTo(t, testchrome.Start(t), s, Options{Allow: []string{mine, other}, Insecure: []string{mine}, DownloadDir: t.TempDir()})
	d.open(s.URL + "/in?owner")
	d.openAs("buyer", s.URL+"/in?buyer")
	d.has(d.doIn(d.openAs("buyer", s.URL+"/who").TabID, `{'kind':'click','name':'Export'},{'kind':'click','name':'Popup'}`).Text, "who=buyer")
	if file, _ := os.ReadFile(d.b.options.DownloadDir + "/export.txt"); string(file) != "who=buyer" {
		t.Errorf("the export holds %q", file)
	}
	d.has(d.openAs("default", s.URL+"/who").Text, "who=owner")
	d.has(d.openAs("buyer", s.putPDF("/bill.pdf", bill)).Text, "Amount due")
	d.has(d.openAs("buyer", "https://"+mine).Text, "Staging")
	_, err := d.b.Open(t.Context(), OpenRequest{URL: "https://" + other, As: "buyer"})
	d.has(fmt.Sprint(err), "--insecure "+other)
}
