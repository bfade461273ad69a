package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// StoredData is what a page's site keeps in the browser, redacted.
type StoredData struct {
	TabID   string        `json:"tab_id"`
	Entries []StoredEntry `json:"entries"`
	// Omitted counts the entries that matched but did not fit.
	Omitted int `json:"omitted"`
	// NamesOnly means that every value is hidden: the cookie jar holds something of the person's, or Options.RedactStrict is set.
	NamesOnly bool `json:"names_only"`
	Untrusted bool `json:"untrusted"`
}

// StoredEntry is a cookie, an item of storage, or by its name alone a database, a cache or a service worker.
type StoredEntry struct {
	// Area is "cookie", "local", "session", "indexeddb", "cache" or "worker".
	Area string `json:"area"`
	Name string `json:"name"`
	// Value has "…" for what looks secret, and is cut at 600 characters. Bytes is its whole size.
	Value string `json:"value,omitempty"`
	Bytes int    `json:"bytes,omitempty"`
	// Attributes are a cookie's, as Set-Cookie writes them.
	Attributes string `json:"attributes,omitempty"`
}

// StoredData lists the cookies of a page's host, and the storage of its origin. It needs Options.Diagnostics.
func (b *Browser) StoredData(ctx context.Context, request ListRequest) (*StoredData, error) {
	return inspectPage(ctx, b, request, func(ctx context.Context, c *call, hide *censor) (*StoredData, error) {
		stored, err := c.tab.StoredData(ctx)
		if err != nil {
			return nil, err
		}
		cookies, err := hide.session.chrome.Cookies(ctx, c.tab.Jar())
		if err != nil {
			return nil, err
		}
		found := &StoredData{TabID: c.tab.id, Entries: []StoredEntry{}, Untrusted: true,
			NamesOnly: c.options.RedactStrict || c.developersJar() != nil}
		for _, entry := range hide.storedEntries(cookies, stored, found.NamesOnly) {
			switch {
			case !request.matches(entry.Area, entry.Name, entry.Value):
			case len(found.Entries) == cmp.Or(request.Limit, defaultInspected):
				found.Omitted++
			default:
				entry.Value = snapshot.Shorten(entry.Value, messageChars)
				found.Entries = append(found.Entries, entry)
			}
		}
		return found, nil
	})
}

func (z *censor) storedEntries(cookies []chrome.Cookie, stored chrome.StoredData, namesOnly bool) (entries []StoredEntry) {
	add := func(area, name, value, attributes string, secret bool) {
		entry := StoredEntry{Area: area, Name: z.brief(name, selectorChars), Value: hiddenValue, Bytes: len(value), Attributes: z.brief(attributes, urlChars)}
		if value == "" || !secret && !namesOnly && !secretName(name) {
			entry.Value = z.data(value)
		}
		entries = append(entries, entry)
	}
	host, _ := destinationOf(z.page)
	slices.SortStableFunc(cookies, func(a, b chrome.Cookie) int { return cmp.Compare(a.Name, b.Name) })
	for _, cookie := range cookies {
		if strings.Trim(cookie.Domain, "[]") == host || (strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix("."+host, cookie.Domain)) {
			add("cookie", cookie.Name, cookie.Value, cookieAttributes(cookie), cookie.HTTPOnly)
		}
	}
	for i, items := range [][][2]string{stored.Local, stored.Session} {
		for _, item := range items {
			add([]string{"local", "session"}[i], item[0], item[1], "", false)
		}
	}
	for i, names := range [][]string{stored.Databases, stored.Caches, stored.Workers} {
		for _, name := range names {
			add([]string{"indexeddb", "cache", "worker"}[i], name, "", "", false)
		}
	}
	return entries
}

func cookieAttributes(cookie chrome.Cookie) string {
	var attributes []string
	add := func(set bool, attribute string) {
		if set {
			attributes = append(attributes, attribute)
		}
	}
	add(strings.HasPrefix(cookie.Domain, "."), "Domain="+cookie.Domain)
	add(cookie.Path != "/", "Path="+cookie.Path)
	add(cookie.Expires > 0, "Expires="+time.Unix(int64(cookie.Expires), 0).UTC().Format(time.RFC3339))
	add(cookie.HTTPOnly, "HttpOnly")
	add(cookie.Secure, "Secure")
	add(cookie.SameSite != "", "SameSite="+cookie.SameSite)
	add(cookie.PartitionKey != "", "Partitioned")
	return strings.Join(attributes, "; ")
}

// data redacts a value that a page keeps: JSON field by field, and anything else whole.
func (z *censor) data(text string) string {
	if redacted, ok := extract.RedactJSON(text, z.text, policy.LooksSecret); ok {
		return plainJSON(redacted)
	}
	if !strings.HasPrefix(text, "http") && policy.LooksSecret("v", text) {
		return hiddenValue
	}
	return z.text(text)
}

// plainJSON writes valid JSON with no escape that it can do without.
func plainJSON(text string) string {
	value := jsontext.Value(text)
	_ = value.Format(jsontext.AllowDuplicateNames(true))
	return string(value)
}
