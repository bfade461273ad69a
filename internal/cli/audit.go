package cli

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
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type auditCommand struct {
	URL        string `arg:"" help:"The page to measure."`
	Trace      string `placeholder:"FILE" help:"Write a redacted Chrome trace of the load, for DevTools' Performance panel."`
	Lighthouse bool   `env:"LEANBROWSER_LIGHTHOUSE" help:"Run the installed Lighthouse too, under the same policy."`
	output
}

func addDiagnostics(_ *flags, k *kit) error {
	k.options.Diagnostics, k.table = k.serves(tools.Debug), append(k.table, debug.Tool())
	return nil
}

func (c auditCommand) Run(ctx context.Context, f *flags) error {
	k, err := f.kit()
	if err != nil {
		return err
	}
	k.options.Diagnostics = true
	program, err := c.check(k.options)
	if err != nil {
		return err
	}
	return k.run(ctx, func(b *browser.Browser) (err error) {
		var trace bytes.Buffer
		request, report := browser.AuditRequest{URL: c.URL}, debug.Report{TracePath: expandHome(c.Trace)}
		if c.Trace != "" {
			request.Trace = &trace
		}
		if report.Audit, err = b.Audit(ctx, request); err != nil {
			return err
		}
		warn(report.Notices...)
		var late []error
		if c.Trace != "" {
			if err := store.Replace(report.TracePath, trace.Bytes(), 0o600); err != nil {
				report.TracePath, late = "", append(late, fmt.Errorf("the trace could not be written: %w", err))
			}
		}
		if c.Lighthouse {
			// The page that is open would take time from Lighthouse's.
			b.Close()
			if report.Lighthouse, err = b.Lighthouse(ctx, program, c.URL); err == nil {
				warn(report.Lighthouse.Notices...)
			}
			late = append(late, err)
		}
		return c.report(report, report.String(), errors.Join(late...))
	})
}

// check refuses what would fail only after the page has loaded, and finds Lighthouse if it is wanted.
func (c auditCommand) check(options browser.Options) (program string, err error) {
	if options.Attach != nil && (c.Trace != "" || c.Lighthouse) {
		return "", usageError{errors.New("--trace and --lighthouse cannot go with --cdp-url: the one would record the owner's tabs, and the other needs the gate")}
	}
	if path := expandHome(c.Trace); path != "" {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return "", usageError{fmt.Errorf("--trace %s is not a plain file; name one, as in trace.json", c.Trace)}
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return "", usageError{fmt.Errorf("--trace %s: there is no folder %s; create it first", c.Trace, filepath.Dir(path))}
		}
	}
	if c.Lighthouse {
		if program, err = exec.LookPath("lighthouse"); err != nil {
			return "", errors.New("there is no lighthouse on PATH; install it with `npm install -g lighthouse`, or leave out --lighthouse")
		}
	}
	return program, nil
}
