package chrome

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// maxOrigins is how many origins' storage is read.
const maxOrigins = 200

// Cookie is a cookie of the browser.
type Cookie struct {
	Name, Value, Domain, Path string
	// Expires is in Unix seconds, or -1.
	Expires                float64
	HTTPOnly, Secure       bool
	SameSite, PartitionKey string
}

// wireCookie stands in for cdproto's two types, which differ and decode strictly.
type wireCookie struct {
	Name      string     `json:"name"`
	Value     string     `json:"value"`
	Domain    string     `json:"domain"`
	Path      string     `json:"path"`
	Expires   float64    `json:"expires,omitzero"`
	HTTPOnly  bool       `json:"httpOnly"`
	Secure    bool       `json:"secure"`
	SameSite  string     `json:"sameSite,omitzero"`
	Partition *partition `json:"partitionKey,omitzero"`
}

type partition struct {
	Site      string `json:"topLevelSite"`
	CrossSite bool   `json:"hasCrossSiteAncestor"`
}

type cookieJar struct {
	Cookies []wireCookie         `json:"cookies,omitzero"`
	Context cdp.BrowserContextID `json:"browserContextId,omitzero"`
}

var (
	getCookies = cdp.Command[cookieJar, cookieJar]{Method: "Storage.getCookies"}
	setCookies = cdp.Command[cookieJar, cdp.Empty]{Method: "Storage.setCookies"}
)

// Cookies returns all of a jar.
func (b *Browser) Cookies(ctx context.Context, of Jar) (cookies []Cookie, err error) {
	jar, err := cdp.Call(ctx, b.root, getCookies, cookieJar{Context: b.contextOf(of)})
	for _, c := range jar.Cookies {
		cookie := Cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, c.SameSite, ""}
		if c.Partition != nil {
			cookie.PartitionKey = c.Partition.Site
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

// SetCookies adds those that have not expired.
func (b *Browser) SetCookies(ctx context.Context, jar Jar, cookies []Cookie) error {
	var sent cdp.Pending
	for _, c := range cookies {
		cookie := wireCookie{c.Name, c.Value, c.Domain, c.Path, max(c.Expires, 0), c.HTTPOnly, c.Secure, c.SameSite, nil}
		if c.PartitionKey != "" {
			cookie.Partition = &partition{c.PartitionKey, true}
		}
		// One at a time, so that a refusal can be named.
		sent.Add(cdp.Send(ctx, b.root, setCookies, cookieJar{[]wireCookie{cookie}, b.contextOf(jar)}))
	}
	var first error
	for i, wait := range sent {
		if err := wait(); err != nil && first == nil {
			first = fmt.Errorf("the cookie %.40q of %.80q: %w", cookies[i].Name, cookies[i].Domain, err)
		}
	}
	return first
}

// noteOrigin is told of each new document. The lock is held.
func (b *Browser) noteOrigin(address string) {
	if u, err := url.Parse(address); err == nil && (u.Scheme == "http" || u.Scheme == "https") && len(b.origins) < maxOrigins {
		b.origins[u.Scheme+"://"+u.Host] = true
	}
}

// LocalStorage returns the default jar's items of each origin that has been loaded and has any.
func (b *Browser) LocalStorage(ctx context.Context) (map[string]map[string]string, error) {
	b.mu.Lock()
	origins := slices.Sorted(maps.Keys(b.origins))
	b.mu.Unlock()
	stored := map[string]map[string]string{}
	return stored, b.visit(ctx, Jar{}, origins, func(origin string, w *world) error {
		var items [][2]string
		err := w.call(ctx, "readStorage", nil, &items)
		for _, item := range items {
			if stored[origin] == nil {
				stored[origin] = map[string]string{}
			}
			stored[origin][item[0]] = item[1]
		}
		return err
	})
}

// SetLocalStorage adds items, by origin.
func (b *Browser) SetLocalStorage(ctx context.Context, jar Jar, stored map[string]map[string]string) error {
	return b.visit(ctx, jar, slices.Sorted(maps.Keys(stored)), func(origin string, w *world) error {
		var items [][2]string
		for name, value := range stored[origin] {
			items = append(items, [2]string{name, value})
		}
		return w.call(ctx, "writeStorage", args{"items": items}, nil)
	})
}

// visit shows an empty page of each origin in a tab of its own, since storage
// can be reached only from a document. No request leaves the browser.
func (b *Browser) visit(ctx context.Context, jar Jar, origins []string, work func(origin string, w *world) error) error {
	if len(origins) == 0 {
		return nil
	}
	t, err := b.NewTabIn(ctx, jar)
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = t.Close(ctx)
	}()
	b.update(func() { t.scratch = true })
	if err := cmp.Or(cdp.Do(ctx, t.session, fetch.Enable, fetch.EnableParams{}),
		cdp.Do(ctx, t.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})); err != nil {
		return err
	}
	for _, origin := range origins {
		before := t.State().Document
		if err := cdp.Do(ctx, t.session, page.Navigate, page.NavigateParams{URL: origin + "/"}); err != nil {
			return err
		}
		if err := b.await(ctx, func() bool { return t.doc.number > before }); err != nil {
			return err
		}
		if t.State().Failure != "" {
			// Chrome shows no page at some ports, so nothing can be stored for them.
			continue
		}
		w, err := t.mainWorld(ctx)
		if err == nil {
			err = work(origin, w)
		}
		if err != nil {
			return fmt.Errorf("the storage of %s: %w", origin, err)
		}
	}
	return nil
}

func answerEmpty(s cdp.Session, request string) {
	cdp.Post(s, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: fetch.RequestID(request), ResponseCode: 200,
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}}, Body: []byte("<!doctype html>")})
}
