package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// StorageState is what keeps a person signed in. Its JSON is Playwright's storage state. It is secret, and no tool returns it.
type StorageState struct {
	Cookies []Cookie        `json:"cookies"`
	Origins []OriginStorage `json:"origins"`
}

// Cookie is one cookie. A Domain with a leading dot covers the subdomains.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, or -1 for a cookie that ends with the browser.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is "Strict", "Lax", "None" or empty.
	SameSite string `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site of a partitioned cookie.
	PartitionKey string `json:"partitionKey,omitempty"`
	// HasCrossSiteAncestor is the rest of that key: whether the cookie was set under a frame of another site. Nil is true.
	HasCrossSiteAncestor *bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

// OriginStorage is the local storage of one origin.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
}

// StorageItem is one entry of local storage.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// StorageState returns the default jar's cookies, and its local storage of each origin that has been loaded.
// It works after the last tab has closed, too.
func (b *Browser) StorageState(ctx context.Context) (*StorageState, error) {
	state := &StorageState{Cookies: []Cookie{}, Origins: []OriginStorage{}}
	err := b.Exclusively(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		b.mu.Lock()
		s := b.session
		b.mu.Unlock()
		if s == nil {
			return fail(code.TabNotFound, "no page has been opened; start with browser_open")
		}
		cookies, err := s.chrome.Cookies(ctx, chrome.Jar{})
		if err != nil {
			return err
		}
		for _, cookie := range cookies {
			state.Cookies = append(state.Cookies, Cookie(cookie))
		}
		stored, err := s.chrome.LocalStorage(ctx)
		for _, origin := range slices.Sorted(maps.Keys(stored)) {
			kept := OriginStorage{Origin: origin}
			for _, name := range slices.Sorted(maps.Keys(stored[origin])) {
				kept.LocalStorage = append(kept.LocalStorage, StorageItem{name, stored[origin][name]})
			}
			state.Origins = append(state.Origins, kept)
		}
		return err
	})
	if err != nil {
		return nil, b.explain(err)
	}
	return state, nil
}

// restoreStorage gives a new Chrome the saved login.
func (b *Browser) restoreStorage(ctx context.Context, c *chrome.Browser) error {
	return restore(ctx, c, chrome.Jar{}, cmp.Or(b.login, b.options.Storage))
}

func restore(ctx context.Context, c *chrome.Browser, jar chrome.Jar, state *StorageState) error {
	if state == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, navigationTimeout)
	defer cancel()
	var cookies []chrome.Cookie
	for _, cookie := range state.Cookies {
		cookies = append(cookies, chrome.Cookie(cookie))
	}
	stored := map[string]map[string]string{}
	for _, kept := range state.Origins {
		for _, item := range kept.LocalStorage {
			if stored[kept.Origin] == nil {
				stored[kept.Origin] = map[string]string{}
			}
			stored[kept.Origin][item.Name] = item.Value
		}
	}
	err := c.SetCookies(ctx, jar, cookies)
	if err == nil {
		err = c.SetLocalStorage(ctx, jar, stored)
	}
	if err != nil {
		return fail(code.LaunchFailed, "the saved login could not be restored (%v); save it again", err)
	}
	return nil
}
