package chrome

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Jar is a browser context: cookies, storage and a cache that only its own tabs share. The zero value is the default jar.
type Jar struct{ id cdp.BrowserContextID }

// NewJar makes an empty jar, which is never on the disk and ends with the connection.
func (b *Browser) NewJar(ctx context.Context) (Jar, error) {
	made, err := b.createContext(ctx)
	if err == nil && b.attachment == nil {
		err = cdp.Do(ctx, b.root, browser.SetDownloadBehavior, b.downloadBehavior(made))
	}
	if err != nil {
		return Jar{}, err
	}
	b.update(func() { b.jars = append(b.jars, made) })
	return Jar{made}, nil
}

// Jar returns the tab's.
func (t *Tab) Jar() Jar {
	return locked(t.browser, func() Jar { return t.browser.jarOf(t.context) })
}

// InOwnersJar tells whether the tab shares its cookies and permissions with those of an attached Chrome's owner.
func (t *Tab) InOwnersJar() bool {
	return locked(t.browser, func() bool { return t.browser.attachment != nil && !t.browser.ownsContext(t.context) })
}

// jarOf takes any context that NewJar did not make for the default jar. The lock is held.
func (b *Browser) jarOf(id cdp.BrowserContextID) Jar {
	if slices.Contains(b.jars, id) {
		return Jar{id}
	}
	return Jar{}
}

func (b *Browser) contextOf(jar Jar) cdp.BrowserContextID { return cmp.Or(jar.id, b.context) }

// ownsContext tells whether we made a context, so that all tabs in it are ours. The lock is held.
func (b *Browser) ownsContext(id cdp.BrowserContextID) bool {
	return id != "" && (id == b.context || slices.Contains(b.jars, id))
}

// downloadBehavior stages a context's downloads in the workspace, or refuses them.
func (b *Browser) downloadBehavior(id cdp.BrowserContextID) browser.SetDownloadBehaviorParams {
	params := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDeny, EventsEnabled: new(true), BrowserContextID: id}
	if b.config.DownloadDir != "" {
		params.Behavior, params.DownloadPath = browser.SetDownloadBehaviorBehaviorAllowAndName, filepath.Join(b.workspace.Dir, "downloads")
	}
	return params
}

// cancelDownload tries each jar, since Chrome's events do not say whose a download is. The lock is held.
func (b *Browser) cancelDownload(guid string) {
	for _, id := range slices.Concat(b.jars, []cdp.BrowserContextID{b.context}) {
		cdp.Post(b.root, browser.CancelDownload, browser.CancelDownloadParams{GUID: guid, BrowserContextID: id})
	}
}

// Cookie is a cookie of the browser.
type Cookie struct {
	Name, Value, Domain, Path string
	// Expires is in Unix seconds, or -1.
	Expires                float64
	HTTPOnly, Secure       bool
	SameSite, PartitionKey string
	// HasCrossSiteAncestor goes with PartitionKey. Nil is true.
	HasCrossSiteAncestor *bool
}

// Cookies returns all of a jar.
func (b *Browser) Cookies(ctx context.Context, of Jar) (cookies []Cookie, err error) {
	jar, err := cdp.Call(ctx, b.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: b.contextOf(of)})
	for _, c := range jar.Cookies {
		cookie := Cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, string(c.SameSite), "", nil}
		if c.PartitionKey != nil {
			cookie.PartitionKey, cookie.HasCrossSiteAncestor = c.PartitionKey.TopLevelSite, &c.PartitionKey.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

// SetCookies adds those that have not expired.
func (b *Browser) SetCookies(ctx context.Context, jar Jar, cookies []Cookie) error {
	var sent cdp.Pending
	for _, c := range cookies {
		cookie := &network.CookieParam{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: cdp.TimeSinceEpoch(max(c.Expires, 0)),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: network.CookieSameSite(c.SameSite)}
		if c.PartitionKey != "" {
			cookie.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.HasCrossSiteAncestor == nil || *c.HasCrossSiteAncestor}
		}
		// One at a time, so that a refusal can be named.
		sent.Add(cdp.Send(ctx, b.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: b.contextOf(jar)}))
	}
	var first error
	for i, wait := range sent {
		if err := wait(); err != nil && first == nil {
			first = fmt.Errorf("the cookie %.40q of %.80q: %w", cookies[i].Name, cookies[i].Domain, err)
		}
	}
	return first
}
