package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/debug"
)

// Audit is a page to measure, and how.
type Audit struct {
	URL        string `arg:"" help:"The page to measure."`
	Trace      string `placeholder:"FILE" help:"Write a redacted Chrome trace of the load, for DevTools' Performance panel."`
	Lighthouse bool   `env:"LEANBROWSER_LIGHTHOUSE" help:"Run the installed Lighthouse too, under the same policy."`
}

// Audit measures a page. If only the trace or Lighthouse fails, the report comes with the error.
func (a *App) Audit(ctx context.Context, c Audit) (report debug.Report, err error) {
	err = a.wired(nil, func(w *wiring) error {
		w.options.Diagnostics = true
		program, err := c.check(w.options)
		if err != nil {
			return err
		}
		return launch(ctx, w.options, func(b *browser.Browser) error {
			report, err = c.measure(ctx, b, program)
			return err
		})
	})
	return report, err
}

func (c Audit) measure(ctx context.Context, b *browser.Browser, lighthouse string) (report debug.Report, err error) {
	var trace bytes.Buffer
	request := browser.AuditRequest{URL: c.URL}
	if c.Trace != "" {
		request.Trace, report.TracePath = &trace, ExpandHome(c.Trace)
	}
	if report.Audit, err = b.Audit(ctx, request); err != nil {
		return debug.Report{}, err
	}
	var traceErr error
	if c.Trace != "" {
		if err := store.Replace(report.TracePath, trace.Bytes(), 0o600); err != nil {
			report.TracePath, traceErr = "", fmt.Errorf("the trace could not be written: %w", err)
		}
	}
	if c.Lighthouse {
		// The page that is open would take time from Lighthouse's.
		b.Close()
		report.Lighthouse, err = b.Lighthouse(ctx, lighthouse, c.URL)
	}
	return report, errors.Join(traceErr, err)
}

// check refuses what would fail only after the page has loaded, and finds Lighthouse if it is wanted.
func (c Audit) check(options browser.Options) (program string, err error) {
	if options.Attach != nil && (c.Trace != "" || c.Lighthouse) {
		return "", Usagef("--trace and --lighthouse cannot go with --cdp-url or --grid-url: the one would record the owner's tabs, and the other needs the gate")
	}
	if path := ExpandHome(c.Trace); path != "" {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return "", Usagef("--trace %s is not a plain file; name one, as in trace.json", c.Trace)
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return "", Usagef("--trace %s: there is no folder %s; create it first", c.Trace, filepath.Dir(path))
		}
	}
	if c.Lighthouse {
		if program, err = exec.LookPath("lighthouse"); err != nil {
			return "", errors.New("there is no lighthouse on PATH; install it with `npm install -g lighthouse`, or leave out --lighthouse")
		}
	}
	return program, nil
}
