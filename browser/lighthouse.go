package browser

import (
	"context"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/lighthouse"
)

// lighthouseTimeout bounds a run of Lighthouse, which takes some 15 s as a rule.
const lighthouseTimeout = 5 * time.Minute

// LighthouseReport is the gist of Lighthouse's report, redacted.
type LighthouseReport struct {
	Version string `json:"version"`
	// Scores are from 0 to 100, by category; nil is one that Lighthouse could not score.
	Scores map[string]*int `json:"scores"`
	// Metrics are by Lighthouse's ids, under its simulated throttling.
	Metrics map[string]float64 `json:"metrics"`
	// Failing are the titles of the audits that cost points, the costliest first.
	Failing  []string `json:"failing"`
	Warnings []string `json:"warnings"`
	Notices  []Notice `json:"notices"`
}

// Lighthouse runs the Lighthouse program at a path on a page. That gets a Chrome
// of its own, behind a gate with the same policy, and with Options.Storage but
// not Options.Profile. Its debugging port on loopback is open for the run, and shut to pages.
func (b *Browser) Lighthouse(ctx context.Context, program, url string) (report *LighthouseReport, _ error) {
	if b.attached != nil {
		return nil, fail(code.NotPermitted, "Lighthouse needs a browser behind the gate, so it cannot go with %s", b.options.Attach.flag())
	}
	url, err := b.policy.CheckURL(url)
	if err == nil {
		err = b.Exclusively(ctx, func(ctx context.Context) (err error) {
			report, err = b.lighthouse(ctx, program, url)
			return err
		})
	}
	if err != nil {
		return nil, b.explain(err)
	}
	return report, nil
}

func (b *Browser) lighthouse(ctx context.Context, program, url string) (*LighthouseReport, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, lighthouseTimeout, fail(code.Timeout, "Lighthouse did not finish in %s, and was stopped", lighthouseTimeout))
	defer cancel()
	var port atomic.Int64
	config := b.chromeConfig()
	config.OpenPort, config.Diagnostics, config.DownloadDir, config.Profile = true, false, "", ""
	s, err := b.launch(ctx, config, func(_ string, addr netip.AddrPort) bool {
		return int64(addr.Port()) == port.Load() && (addr.Addr().IsLoopback() || addr.Addr().IsUnspecified())
	})
	if err != nil {
		return nil, fail(code.LaunchFailed, "%v", err)
	}
	defer s.close()
	waitCtx, stop := context.WithTimeout(ctx, 2*navigationTimeout)
	defer stop()
	// Session cookies last only while a tab is open.
	if _, err := s.chrome.NewTab(waitCtx); err != nil {
		return nil, err
	}
	b.hideSecrets()
	if err := b.restoreStorage(ctx, s.chrome); err != nil {
		return nil, err
	}
	opened, err := s.chrome.Detach(waitCtx)
	if err != nil {
		return nil, fail(code.LaunchFailed, "%v", err)
	}
	port.Store(int64(opened))
	b.mu.Lock()
	clear(b.blocked.told)
	b.mu.Unlock()
	// If it cannot reach our Chrome, Lighthouse starts one of its own, whose requests nobody would intercept.
	spareGate := s.gate.Addr()
	if b.policy.GuardsWrites() {
		spareGate = launch.Nowhere
	}
	found, err := lighthouse.Run(ctx, lighthouse.Job{Program: program, URL: url, Port: opened, KeepStorage: b.options.Storage != nil,
		UserAgent: b.options.UserAgent, ChromeFlags: launch.GateFlags(spareGate)})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		if cause := b.causeOf(s, url); cause != nil && classify(cause).Code == code.NetworkBlocked {
			return nil, cause
		}
		return nil, fail(code.NavigationFailed, "%v", err)
	}
	for _, texts := range [][]string{found.Failing, found.Warnings} {
		for i := range texts {
			texts[i] = b.safe(texts[i])
		}
	}
	notices := append((&call{Browser: b}).takeNotices(), b.stoppedNotices(s.chrome.TakeStoppedWrites(), nil)...)
	return &LighthouseReport{b.safe(found.Version), found.Scores, found.Metrics, found.Failing, found.Warnings, notices}, nil
}
