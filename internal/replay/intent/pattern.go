package intent

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/urlid"
)

// place is where an intent holds: a site, and the pattern of its pages.
type place struct{ origin, pattern string }

// placeOf reads a page's address. Only web pages have a place.
func placeOf(address string) (place, bool) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return place{}, false
	}
	pattern := patternOf(u.Path)
	// An application that routes by the fragment has its pages there.
	if route, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?"); len(route) > 1 && route[0] == '/' {
		pattern += "#" + patternOf(route)
	}
	return place{u.Scheme + "://" + strings.ToLower(u.Host), pattern}, true
}

// patternOf puts :id for each part of a path that names one record among many.
func patternOf(path string) string {
	path, _, _ = strings.Cut(path, ";")
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for i, part := range parts {
		if urlid.Of(part) >= urlid.Code {
			parts[i] = ":id"
		}
	}
	return "/" + strings.Join(parts, "/")
}

// fileName is readable, and safe on every system. The hash keeps apart origins that read alike.
func (p place) fileName() string {
	_, host, _ := strings.Cut(p.origin, "://")
	host = strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-') {
			return r
		}
		return '_'
	}, host)
	sum := sha256.Sum256([]byte(p.origin))
	return fmt.Sprintf("%.60s-%x.json", host, sum[:4])
}
