// Package doctor checks that this machine can run the browser. It contacts nothing but loopback, and the browser of --cdp-url or --grid-url.
package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// Report is the findings, in the order of the checks.
type Report struct {
	Schema  string  `json:"schema"`
	Version string  `json:"version"`
	OK      bool    `json:"ok"`
	Checks  []Check `json:"checks"`
}

// Check is one finding. The Detail of a failure includes its remedy.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Add records a finding, which failed if err is set, and tells whether it passed.
func (r *Report) Add(name, detail string, err error) bool {
	if err != nil {
		detail = code.Message(err)
	}
	r.Checks, r.OK = append(r.Checks, Check{name, err == nil, detail}), r.OK && err == nil
	return err == nil
}

// String is the report for a person.
func (r *Report) String() string {
	text := "leanbrowser-mcp " + r.Version + "\n"
	for _, check := range r.Checks {
		mark := "ok"
		if !check.OK {
			mark = "FAIL"
		}
		text += fmt.Sprintf("%-4s  %-14s  %s\n", mark, check.Name, check.Detail)
	}
	return text
}

// Run launches Chrome with the options and loads a page through the gate.
func Run(ctx context.Context, options browser.Options) *Report {
	r := &Report{Schema: "leanbrowser-doctor/1", Version: version.String(), OK: true}
	configured, err := browser.Launch(ctx, options)
	if err != nil {
		r.Add("settings", "", err)
		return r
	}
	defer configured.Close()
	can := configured.Capabilities()
	r.Add("authority", authority(can), nil)
	if can.Attached != nil {
		for _, weaker := range can.Attached.Weaker {
			r.Add("weaker", weaker, nil)
		}
		if r.Add("state", can.StateDir, checkWritable(can.StateDir)) {
			options.Attach = &browser.Attachment{URL: options.Attach.URL, Headers: options.Attach.Headers, Grid: options.Attach.Grid}
			r.tryChrome(ctx, options)
		}
		return r
	}
	if can.Proxy != "" {
		r.Add("proxy", can.Proxy+" (not contacted); the address is not pinned, since the proxy resolves each name again", nil)
	} else if advice := systemProxy(ctx).advice(); advice != "" {
		r.Add("proxy", advice, nil)
	}
	sandbox := "on"
	if !can.Sandbox {
		sandbox = "off, because Chrome refuses it to root; run as another user to have it"
	}
	r.Add("sandbox", sandbox, nil)
	writable := r.Add("state", can.StateDir, checkWritable(can.StateDir))
	path, err := launch.FindExecutable(options.Executable)
	if r.Add("browser", path, err) && writable {
		r.tryChrome(ctx, options)
	}
	return r
}

func authority(can *browser.Capabilities) string {
	text := can.Authority
	for i, hosts := range [][]string{can.Allow, can.Only, can.Deny, can.ReadOnly, can.Confirm} {
		if len(hosts) > 0 {
			text += "; " + []string{"allow", "only", "deny", "read-only", "confirm"}[i] + " " + strings.Join(hosts, ", ")
		}
	}
	return text
}

func checkWritable(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(dir, "probe"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("%w; set LEANBROWSER_HOME to a folder that can be written", err)
	}
	return nil
}

// tryChrome loads a page of our own, which also asks for a server that the gate must keep it from.
func (r *Report) tryChrome(ctx context.Context, options browser.Options) {
	start, guard := "launch", "gate"
	if options.Attach != nil {
		start, guard = "attach", "intercept"
	}
	var leaked, reached atomic.Bool
	forbidden, stopForbidden, err := serve(func(http.ResponseWriter, *http.Request) { leaked.Store(true) })
	if err != nil {
		r.Add(guard, "", err)
		return
	}
	defer stopForbidden()
	word := rand.Text()
	allowed, stopAllowed, err := serve(func(w http.ResponseWriter, _ *http.Request) {
		reached.Store(true)
		_, _ = io.WriteString(w, `<!doctype html><script src="http://`+forbidden+`/"></script><p>`+word)
	})
	if err != nil {
		r.Add(guard, "", err)
		return
	}
	defer stopAllowed()

	options.Allow, options.Only, options.Deny, options.Profile = []string{allowed}, []string{allowed}, nil, ""
	b, err := browser.Launch(ctx, options)
	if err != nil {
		r.Add(start, "", err)
		return
	}
	defer b.Close()
	opened, err := b.Open(ctx, browser.OpenRequest{URL: "http://" + allowed})
	product := b.Capabilities().Version
	if product == "" {
		r.Add(start, "", cmp.Or(err, errors.New("the browser ended right after its start; try another --executable")))
		return
	}
	r.Add(start, product, nil)
	switch {
	case options.Attach != nil && !reached.Load():
		r.Add(guard, "not tried: the browser cannot reach this machine's loopback, as when it is on another", nil)
		return
	case err == nil && !strings.Contains(opened.Observation.Text, word):
		err = errors.New("the test page loaded, but could not be read; update the browser")
	case leaked.Load() && options.Attach != nil:
		err = errors.New("a forbidden request got past interception, so no destination is enforced; update that browser, or leave --cdp-url out")
	case leaked.Load():
		err = errors.New("the browser went around the gate, so no destination is enforced; a managed policy or a wrapper script may set its proxy: remove that, or pass another --executable")
	}
	r.Add(guard, "an allowed page loaded, and a forbidden request was stopped", err)
}

func serve(handler http.HandlerFunc) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("%w; the gate needs to listen on 127.0.0.1", err)
	}
	server, done := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}, make(chan struct{})
	go func() { _ = server.Serve(listener); close(done) }()
	return listener.Addr().String(), func() { _ = server.Close(); <-done }, nil
}
