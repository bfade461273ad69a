package browser

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// asker is a browser with the default authority, and a person who gives one answer to everything.
type asker struct {
	*testing.T
	b      *Browser
	answer Answer
	mu     sync.Mutex
	asked  []string
}

func newAsker(t *testing.T, options Options) *asker {
	a := &asker{T: t}
	options.Home, options.Ask = testHome, func(_ context.Context, q Question) (Answer, error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.asked = append(a.asked, q.Text)
		return a.answer, nil
	}
	var err error
	if a.b, err = Launch(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.b.Close() })
	return a
}

// open checks the error's code, and that there was one question with some text in it, or with "" none.
func (a *asker) open(url, failure, question string) {
	a.Helper()
	a.asked = nil
	_, err := a.b.Open(a.Context(), OpenRequest{URL: url})
	if code.Of(err) != failure || len(a.asked) != oneIf(question != "") || !strings.Contains(strings.Join(a.asked, ""), question) {
		a.Fatalf("%s: %v, after the questions %q", url, err, a.asked)
	}
}

func TestAPersonOpensTheAddressThatTheyWereShown(t *testing.T) {
	t.Parallel()
	a, web, other := newAsker(t, Options{}), newSite(t), newSite(t)
	var rebound atomic.Bool
	a.b.resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
		if !strings.HasSuffix(host, ".test") {
			return nil, &net.DNSError{IsNotFound: true}
		}
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, byte(1 + oneIf(rebound.Load()))})}, nil
	}
	named := func(name string, s *site) string { return strings.Replace(s.URL, "127.0.0.1", name, 1) }
	web.mux.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		// The next load must look the name up again.
		w.Header().Set("Connection", "close")
		http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
	})
	web.put("/page", `<img src="`+other.URL+`/hit/1"><a href="`+other.URL+`/hit/1">Inside</a>`)

	a.answer = Answer{Yes: true, Choice: once}
	a.open(web.URL+"/page", "", `"`+web.Listener.Addr().String()+`"? It is on this computer.`)
	if _, err := a.b.Act(t.Context(), ActRequest{Step: Step{Kind: "click", Name: "Inside"}}); !code.Is(err, code.NetworkBlocked) || len(a.asked) != 1 {
		t.Errorf("a link gave %v, after %q", err, a.asked)
	}
	a.open(web.URL+"/to?"+other.URL+"/hit/1", code.NetworkBlocked, "")
	a.open(web.URL+"/to?"+named("wiki.test", other)+"/hit/1", code.NetworkBlocked, "")
	a.open(named("wiki.test", web)+"/to?"+web.URL+"/hit/2", "", "(127.0.0.1)")

	a.asked = nil
	pages, err := a.b.OpenAll(t.Context(), OpenAllRequest{URLs: []string{named("a.test", web) + "/hit/3", named("a.test", web) + "/hit/3", named("localhost", web) + "/hit/3", named("localhost", web) + "/hit/3"}})
	if err != nil || len(a.asked) != 2 || web.count("/hit/3") != 4 {
		t.Errorf("several URLs gave %+v, %v, after %q", pages, err, a.asked)
	}

	// A new Chrome has no connection left, and the approvals outlast the old one.
	a.b.Close()
	rebound.Store(true)
	a.answer = Answer{}
	a.open(named("wiki.test", web)+"/hit/4", code.NetworkBlocked, "(127.0.0.2)")
	a.open(named("wiki.test", web)+"/hit/4", code.NetworkBlocked, "")
	a.open(web.URL+"/hit/2", "", "")
	if web.count("/hit/4")+other.count("/hit/1") > 0 {
		t.Errorf("the sites had %q and %q", web.hits, other.hits)
	}
}

func TestWhenNobodyIsAskedAboutAnAddress(t *testing.T) {
	web := newSite(t)
	for _, options := range []Options{{NoAsk: true}, {Authority: policy.Public}, {Only: []string{"127.0.0.1"}}, {Deny: []string{"127.0.0.1"}}} {
		newAsker(t, options).open(web.URL, code.NetworkBlocked, "")
	}
	a := newAsker(t, Options{})
	// Neither is a yes: a choice is needed, and always is none where it cannot be kept.
	for i, answer := range []Answer{{Yes: true}, {Yes: true, Choice: always}, {}} {
		a.answer = answer
		url := strings.Replace(web.URL, "127.0.0.1", "abc"[i:i+1]+".localhost", 1)
		a.open(url, code.NetworkBlocked, ".localhost")
		a.open(url, code.NetworkBlocked, "")
	}
	a.open(web.URL, code.NetworkBlocked, "")
}
