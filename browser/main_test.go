package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testpdf"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

var (
	testHome string
	// spare holds the browsers that tests with plain options share, since each start costs a second.
	spare struct {
		sync.Mutex
		browsers []*Browser
	}
)

func TestMain(m *testing.M) {
	var err error
	if testHome, err = os.MkdirTemp("", "lb"); err != nil {
		panic(err)
	}
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "LEANBROWSER_HOME"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("HOME", testHome)
	// Compiling PDFium can take longer than a step may, and with the race detector minutes. make test has filled this cache without.
	if err := pdf.Read(context.Background(), testpdf.Of("Ready"), "../.cache/pdfium", func(pdf.Page) {}); err != nil {
		panic(err)
	}
	code := m.Run()
	for _, b := range spare.browsers {
		b.Close()
	}
	_ = os.RemoveAll(testHome)
	os.Exit(code)
}

// mustLaunch returns a browser that can reach loopback and nothing else, unless the options say otherwise.
func mustLaunch(options Options) *Browser {
	if options.Authority == "" {
		options.Authority = policy.Local
	}
	if options.Only == nil {
		options.Only = []string{"127.0.0.1", "localhost", "*.localhost"}
	}
	if options.Home == "" {
		options.Home = testHome
	}
	if options.Executable == "" {
		options.Executable = os.Getenv("LEANBROWSER_EXECUTABLE")
	}
	b, err := Launch(context.Background(), options)
	if err != nil {
		panic(err)
	}
	return b
}

// driver is a browser, a site, and the ways that the tests use them.
type driver struct {
	*testing.T
	*site
	b *Browser
	// seen is the latest observation.
	seen *Observation
}

// drive borrows a shared browser.
func drive(t *testing.T) *driver {
	t.Parallel()
	spare.Lock()
	defer spare.Unlock()
	if len(spare.browsers) == 0 {
		spare.browsers = append(spare.browsers, mustLaunch(Options{}))
	}
	b := spare.browsers[0]
	spare.browsers = spare.browsers[1:]
	d := &driver{T: t, site: newSite(t), b: b}
	t.Cleanup(func() {
		list, _ := b.Tabs(context.Background())
		for _, tab := range list.Tabs {
			_, _ = b.Act(context.Background(), ActRequest{TabID: tab.TabID, Step: Step{Kind: "close_tab"}})
		}
		b.mu.Lock()
		b.notices, b.blocked = nil, blockedList{}
		b.mu.Unlock()
		spare.Lock()
		defer spare.Unlock()
		spare.browsers = append(spare.browsers, b)
	})
	return d
}

// driveOwn starts a browser for one test.
func driveOwn(t *testing.T, options Options) *driver {
	d := &driver{T: t, site: newSite(t), b: mustLaunch(options)}
	t.Cleanup(func() { d.b.Close() })
	return d
}

// site is a loopback server. "localhost" on its port is a second origin.
type site struct {
	*httptest.Server
	mux *http.ServeMux
	// done ends the requests that are held open.
	done  chan struct{}
	mu    sync.Mutex
	hits  []string
	pages int
}

func newSite(t *testing.T) *site {
	s := &site{mux: http.NewServeMux(), done: make(chan struct{})}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.hits = append(s.hits, r.URL.RequestURI())
		s.mu.Unlock()
		s.mux.ServeHTTP(w, r)
	}))
	s.mux.HandleFunc("/hit/", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "ok") })
	s.mux.HandleFunc("/never", func(http.ResponseWriter, *http.Request) { <-s.done })
	t.Cleanup(func() { close(s.done); s.CloseClientConnections(); s.Close() })
	return s
}

// prelude gives pages say, which writes a line that tests look for.
const prelude = `<!doctype html><meta charset=utf-8><script>
const say = text => document.body.append(Object.assign(document.createElement('p'), {textContent: text}))</script><body>`

// put serves a page and returns its URL. OTHER in it becomes the site's second origin.
func (s *site) put(path, html string) string {
	html = prelude + strings.ReplaceAll(html, "OTHER", strings.Replace(s.URL, "127.0.0.1", "localhost", 1))
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, html) })
	return s.URL + path
}

// gateAt serves a path that answers only once open is called, and tells of each arrival.
func (s *site) gateAt(path, body string) (arrived <-chan struct{}, open func()) {
	arrivals, opened := make(chan struct{}, 100), make(chan struct{})
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		arrivals <- struct{}{}
		select {
		case <-opened:
			io.WriteString(w, body)
		case <-s.done:
		}
	})
	return arrivals, sync.OnceFunc(func() { close(opened) })
}

func (s *site) count(uri string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.hits), func(hit string) bool { return hit != uri }))
}

// show opens a new page.
func (d *driver) show(html string) *Observation {
	d.Helper()
	d.pages++
	return d.open(d.put(fmt.Sprintf("/page%d", d.pages), html))
}

func (d *driver) open(url string) *Observation {
	d.Helper()
	result, err := d.b.Open(d.Context(), OpenRequest{URL: url})
	if err != nil {
		d.Fatalf("open %s: %v", url, err)
	}
	d.seen = result.Observation
	return d.seen
}

func (d *driver) observe(request ObserveRequest) *Observation {
	d.Helper()
	seen, err := d.b.Observe(d.Context(), request)
	if err != nil {
		d.Fatalf("observe %+v: %v", request, err)
	}
	d.seen = seen
	return seen
}

// parse reads steps that are written as JSON with single quotes.
func (d *driver) parse(steps string) (parsed []Step) {
	d.Helper()
	decoder := json.NewDecoder(strings.NewReader("[" + strings.ReplaceAll(steps, "'", `"`) + "]"))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&parsed); err != nil {
		d.Fatalf("%s: %v", steps, err)
	}
	return parsed
}

// try runs a batch, with the latest snapshot if a step needs it, and returns its last receipt.
func (d *driver) try(steps string) (*receipts.Receipt, *Error) {
	d.Helper()
	request := BatchRequest{Steps: d.parse(steps)}
	if slices.ContainsFunc(request.Steps, Step.usesRef) {
		request.SnapshotID = d.seen.SnapshotID
	}
	result, err := d.b.Batch(d.Context(), request)
	failure, _ := errors.AsType[*Error](err)
	if result == nil {
		return nil, failure
	}
	if result.Observation != nil {
		d.seen = result.Observation
	}
	if len(result.Steps) == 0 {
		return nil, failure
	}
	return result.Steps[len(result.Steps)-1].Receipt, failure
}

// lastView is for a failure's message, which may come before any view.
func (d *driver) lastView() string {
	if d.seen == nil {
		return ""
	}
	return d.seen.Text
}

func (d *driver) do(steps string) *receipts.Receipt {
	d.Helper()
	receipt, failure := d.try(steps)
	if failure != nil {
		d.Fatalf("%s: %v\n%s", steps, failure, d.lastView())
	}
	return receipt
}

// fails runs steps that must end with a code and an outcome, and a message that holds some words.
func (d *driver) fails(steps, code string, outcome receipts.Outcome, words ...string) (message string) {
	d.Helper()
	receipt, failure := d.try(steps)
	if failure == nil || failure.Code != code {
		d.Fatalf("%s: got %v, want %s\n%s", steps, failure, code, d.lastView())
	}
	if outcome != "" && (receipt.Outcome != outcome || receipt.ErrorCode != code) {
		d.Errorf("%s: receipt %+v, want %s", steps, receipt, outcome)
	}
	d.has(failure.Message, words...)
	return failure.Message
}

func (d *driver) has(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func (d *driver) lacks(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			d.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

// shows checks the latest observation.
func (d *driver) shows(parts ...string) {
	d.Helper()
	d.has(d.seen.Text, parts...)
}

// page is all that the page holds now.
func (d *driver) page() string {
	d.Helper()
	return d.observe(ObserveRequest{Scope: "page", MaxChars: snapshot.MaxBudget}).Text
}

func (d *driver) notices(kind string) (text string) {
	for _, n := range d.seen.Notices {
		if n.Kind == kind {
			text += n.Text + "\n"
		}
	}
	return text
}

// ref is that of the nth control with a name in the latest observation.
func (d *driver) ref(name string, nth int) string {
	d.Helper()
	for _, r := range d.seen.Refs {
		if r.Name == name {
			if nth--; nth < 0 {
				return r.Ref
			}
		}
	}
	d.Fatalf("no ref for %q in:\n%s", name, d.seen.Text)
	return ""
}

func (d *driver) effect(receipt *receipts.Receipt, want receipts.Effect) {
	d.Helper()
	if receipt.Effect != want {
		d.Errorf("%s: effect %q, want %q\n%s", receipt.Kind, receipt.Effect, want, d.seen.Text)
	}
}

func codeOf(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return fmt.Sprint(err)
}

const (
	rejected  = receipts.Rejected
	completed = receipts.Completed
	unknown   = receipts.Unknown
)

// long marks a sweep or a test at a size limit, which CI has no time for.
func long(t *testing.T) {
	if testing.Short() {
		t.Skip("make test-long runs it")
	}
}
