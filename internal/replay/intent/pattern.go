package intent

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode"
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
		if isID(part) {
			parts[i] = ":id"
		}
	}
	return "/" + strings.Join(parts, "/")
}

// isID is true of 42, 42.html, 42-a-title, PROJ-42, a date, a UUID and a hash, and false of v2, 2fa and oauth2.
func isID(part string) bool {
	digits := 0
	for _, r := range part {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune("-_.", r) }) {
		if strings.TrimFunc(word, unicode.IsDigit) == "" {
			return true
		}
	}
	return digits >= 3 || (digits > 0 && (len(part) >= 16 || (len(part) >= 7 && strings.Trim(part, "0123456789abcdef") == "")))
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
