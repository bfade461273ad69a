package policy

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

const maxURLLength = 32 << 10

// CheckURL judges a URL that a caller typed, without DNS, and returns the URL
// to navigate to.
//
// The URL must be http or https, hold no credentials and be at most 32 KiB
// long. With no scheme it is https, or http for localhost names and IP
// addresses. As in Chrome, surrounding space and all tabs and newlines are
// dropped, and a backslash before the query is a slash. The result has the host
// of [CanonicalHost] and no default port; the rest is as typed.
//
// With the code network_blocked the URL is returned as well as the error.
func (p *Policy) CheckURL(raw string) (string, error) {
	if len(raw) > maxURLLength {
		return "", refuse(code.InvalidURL, "the URL is %d bytes long; the limit is %d", len(raw), maxURLLength)
	}
	if !utf8.ValidString(raw) {
		return "", refuse(code.InvalidURL, "the URL is not valid UTF-8; percent-encode its bytes")
	}
	scheme, rest := cutScheme(clean(raw))
	switch scheme {
	case "":
		rest = strings.TrimPrefix(rest, "//")
	case "http", "https":
		rest = strings.TrimLeft(rest, `/\`)
	case "file":
		return "", refuse(code.SchemeBlocked, "file: URLs cannot be opened under any authority; use http or https. --serve DIR puts a folder at http://files.localhost/")
	default:
		return "", refuse(code.SchemeBlocked, "%.32s: URLs cannot be opened under any authority; use http or https", scheme)
	}
	authority, rest := cutBefore(rest, `/\?#`)
	if authority == "" {
		return "", refuse(code.InvalidURL, "the URL has no host; write it like https://example.com/page")
	}
	if strings.Contains(authority, "@") {
		return "", refuse(code.CredentialsBlocked, "a URL cannot hold a user name or password; remove all up to the @ and sign in on the page")
	}
	name, port := splitPort(authority)
	h, err := parseHost(name)
	if err != nil {
		return "", err
	}
	addrs := h.fixedAddrs()
	if scheme == "" {
		scheme = "https"
		if addrs != nil {
			scheme = "http"
		}
	}
	usual := 443
	if scheme == "http" {
		usual = 80
	}
	d := destination{h, usual}
	if port != "" {
		if d.port, err = parsePort(port); err != nil {
			return "", err
		}
	}
	authority = strings.TrimSuffix(d.String(), ":"+strconv.Itoa(usual))
	path, rest := cutBefore(rest, "?#")
	return scheme + "://" + authority + strings.ReplaceAll(path, `\`, "/") + rest, p.check(d, addrs...)
}

// Origin returns the scheme, host and port of a URL as [Policy.CheckURL] reads
// it, in the form that a browser writes an origin in.
func Origin(raw string) (string, error) {
	address, err := new(Policy).CheckURL(raw)
	if address == "" {
		return "", err
	}
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _ := cutBefore(rest, "/?#")
	return scheme + "://" + authority, nil
}

// clean drops what a browser ignores in a URL.
func clean(s string) string {
	for _, ignored := range []string{"\t", "\n", "\r"} {
		s = strings.ReplaceAll(s, ignored, "")
	}
	return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) })
}

// cutScheme returns the lower-case scheme of s and what follows its colon, or
// "" and s. By the grammar localhost:3000 and ada:pw@example.com have a scheme,
// but nobody who types them means one.
func cutScheme(s string) (scheme, rest string) {
	scheme, rest, ok := strings.Cut(s, ":")
	if !ok || scheme == "" || !isLetter(scheme[0]) || strings.ContainsFunc(scheme, notInScheme) {
		return "", s
	}
	scheme = strings.ToLower(scheme)
	if knownScheme(scheme) || strings.HasPrefix(rest, "//") {
		return scheme, rest
	}
	next, _ := cutBefore(rest, `/\?#`)
	if allDigits(next) || strings.Contains(next, "@") || strings.Contains(scheme, ".") || scheme == "localhost" {
		return "", s
	}
	return scheme, rest
}

func notInScheme(r rune) bool {
	return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) && !strings.ContainsRune("+-.", r)
}

func knownScheme(scheme string) bool {
	switch scheme {
	case "about", "blob", "data", "file", "filesystem", "javascript", "mailto", "sms", "tel", "vbscript", "view-source":
		return true
	}
	return networkScheme(scheme)
}

// networkScheme reports whether a host follows scheme even without slashes.
func networkScheme(scheme string) bool {
	return scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss" || scheme == "ftp"
}

// cutBefore splits s in front of the first of chars, or at its end.
func cutBefore(s, chars string) (before, rest string) {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
