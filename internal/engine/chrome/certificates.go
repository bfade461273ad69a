package chrome

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/security"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// maxRefusedCertificates bounds what TakeRefusedCertificates keeps.
const maxRefusedCertificates = 16

// The protocol marks these two as deprecated, so cdproto lacks them. What it offers in their place would trust every host.
var (
	overrideCertificateErrors = cdp.Command[map[string]bool, cdp.Empty]{Method: "Security.setOverrideCertificateErrors"}
	handleCertificateError    = cdp.Command[certificateVerdict, cdp.Empty]{Method: "Security.handleCertificateError"}
)

type certificateEvent struct {
	ID    int64  `json:"eventId"`
	Error string `json:"errorType"`
	URL   string `json:"requestURL"`
}

type certificateVerdict struct {
	ID     int64  `json:"eventId"`
	Action string `json:"action"`
}

// askAboutCertificates has Chrome ask about each certificate that it does not trust, if Config.Insecure is set.
// s is the browser, or in an attached one a tab, since the owner's are not ours to judge.
func (b *Browser) askAboutCertificates(ctx context.Context, s cdp.Session) cdp.Pending {
	if b.config.Insecure == nil {
		return nil
	}
	return slices.Concat(cdp.Send(ctx, s, security.Enable, cdp.Empty{}), cdp.Send(ctx, s, overrideCertificateErrors, map[string]bool{"override": true}))
}

func (b *Browser) certificateFailed(_ *Tab, s cdp.Session, e certificateEvent) {
	if b.config.Insecure != nil && b.config.Insecure(e.URL) {
		cdp.Post(s, handleCertificateError, certificateVerdict{e.ID, "continue"})
		return
	}
	cdp.Post(s, handleCertificateError, certificateVerdict{e.ID, "cancel"})
	// Chrome shows no error page for a request that was cancelled, and tells no cause.
	address, _, _ := strings.Cut(e.URL, "#")
	failure := Failure{URL: e.URL, Error: "net::" + e.Error}
	for _, t := range b.tabs {
		if t.nav.request != "" && t.nav.url == address && t.traffic.armed {
			t.act.Failure = &failure
			return
		}
	}
	if len(b.refusedCertificates) < maxRefusedCertificates && !slices.Contains(b.refusedCertificates, failure) {
		b.refusedCertificates = append(b.refusedCertificates, failure)
	}
}

// TakeRefusedCertificates returns the requests that Config.Insecure has refused since the last call, but for those that failed an action.
func (b *Browser) TakeRefusedCertificates() []Failure { return take(b, &b.refusedCertificates) }
