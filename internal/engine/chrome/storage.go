package chrome

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// maxOrigins is how many origins' storage is read.
const maxOrigins = 200

// noteOrigin is told of each new document. The lock is held.
func (b *Browser) noteOrigin(address string) {
	if u, err := url.Parse(address); err == nil && (u.Scheme == "http" || u.Scheme == "https") && len(b.origins) < maxOrigins {
		b.origins[u.Scheme+"://"+u.Host] = true
	}
}

// LocalStorage returns the default jar's items of each origin that has been loaded and has any.
func (b *Browser) LocalStorage(ctx context.Context) (map[string]map[string]string, error) {
	origins := locked(b, func() []string { return slices.Sorted(maps.Keys(b.origins)) })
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

// ClearSite removes the cookies of the tab's site, and all that its origin has stored.
func (t *Tab) ClearSite(ctx context.Context, origin string) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	sent := cdp.Send(ctx, t.session, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "all"})
	// That leaves the session storage, which is the tab's.
	sent.Add(cdp.Send(ctx, t.session, domstorage.Clear, domstorage.ClearParams{StorageID: &domstorage.StorageID{StorageKey: domstorage.SerializedStorageKey(origin + "/")}}))
	return sent.Wait()
}
