package sites

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

const (
	// MaxStateBytes bounds a storage state file.
	MaxStateBytes = 20 << 20
	// maxCookieBytes is Chrome's limit on a name and value together.
	maxCookieBytes = 4096
	// lastSecond is the end of the year 9999. A later date is in milliseconds, or means never.
	lastSecond = 253402300799
)

// ParseState reads Playwright's storage state. leftOut names what it holds that is not kept. No error repeats a value.
func ParseState(text string) (state *browser.StorageState, leftOut []string, err error) {
	const shape = `Playwright's storage state is {"cookies":[…],"origins":[…]}`
	var file struct {
		Cookies []struct {
			browser.Cookie
			URL string `json:"url"`
		} `json:"cookies"`
		Origins []struct {
			browser.OriginStorage
			IndexedDB []json.RawMessage `json:"indexedDB"`
		} `json:"origins"`
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, nil, fmt.Errorf("%s; %s", store.ExplainJSON(text, err), shape)
	}
	if file.Cookies == nil && file.Origins == nil {
		return nil, nil, errors.New("it has neither cookies nor origins; " + shape)
	}
	state = &browser.StorageState{}
	for i, given := range file.Cookies {
		if address, err := url.Parse(given.URL); err == nil && given.Domain == "" {
			given.Domain, given.Secure = address.Hostname(), given.Secure || address.Scheme == "https"
		}
		cookie, err := checkCookie(given.Cookie)
		if err != nil {
			return nil, nil, fmt.Errorf("cookie %d (%.40q) %w", i+1, given.Name, err)
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	for i, given := range file.Origins {
		if given.Origin, err = policy.Origin(given.Origin); err != nil {
			return nil, nil, fmt.Errorf("origin %d: %w", i+1, err)
		}
		if len(given.IndexedDB) > 0 {
			leftOut = append(leftOut, "the IndexedDB of "+given.Origin)
		}
		state.Origins = append(state.Origins, given.OriginStorage)
	}
	return state, leftOut, nil
}

// checkCookie refuses now what Chrome would refuse at each start.
func checkCookie(c browser.Cookie) (browser.Cookie, error) {
	_, hostErr := policy.CanonicalHost(strings.TrimPrefix(c.Domain, "."))
	sameSite, known := map[string]string{"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None", "unspecified": "", "": ""}[fold.Name(c.SameSite)]
	switch {
	case hostErr != nil:
		return c, errors.New("has no valid domain")
	case c.Name+c.Value == "" || strings.Contains(c.Name, "=") || strings.ContainsFunc(c.Name+c.Value, func(r rune) bool { return r == ';' || unicode.IsControl(r) }):
		return c, errors.New("has a name or value that no cookie can have")
	case len(c.Name)+len(c.Value) > maxCookieBytes:
		return c, fmt.Errorf("is longer than Chrome's limit of %d bytes", maxCookieBytes)
	case !known:
		return c, errors.New("must have a sameSite of Strict, Lax or None")
	}
	c.Path, c.SameSite = cmp.Or(c.Path, "/"), sameSite
	// Other browsers write None for a cookie that said nothing, and Chrome drops such a one unless it is secure.
	if c.SameSite == "None" && !c.Secure {
		c.SameSite = ""
	}
	if c.Expires > lastSecond {
		c.Expires = min(c.Expires/1000, lastSecond)
	} else if c.Expires <= 0 {
		c.Expires = -1
	}
	return c, nil
}
