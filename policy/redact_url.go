package policy

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/percent"
)

const (
	hidden         = "…"
	maxDataHeader  = 48
	maxShownDigits = 5
)

// RedactURL replaces with … the userinfo of a URL, every query value, and the
// values of a fragment of that shape (#a=b, #/route?a=b). Keys stay, unless one
// looks like a secret itself, and so does the path. A data: URL is cut after
// its media type.
//
// The URL need not be valid or have a scheme. Redacting twice changes nothing.
func RedactURL(url string) string {
	return redact(url, func(_, _ string) bool { return true })
}

// RedactPageURL is like [RedactURL] but keeps a value of up to five digits, such as
// a page's or a post's number, unless a word of its key says that it is secret.
func RedactPageURL(url string) string {
	return redact(url, func(key, value string) bool {
		return len(value) > maxShownDigits || !allDigits(value) || secretKey(percent.Decode(key))
	})
}

// RedactLink is like [RedactURL] but keeps the values that do not look secret,
// so that most links stay usable. A value looks secret when a word of its key
// says so (access_token and apiKey, but not keyword), when it holds a JWT or a
// long random string, or when it holds a URL that has a secret. This is a
// guess: a short secret under a bland key gets through.
func RedactLink(url string) string {
	return redact(url, func(key, value string) bool { return secretKey(percent.Decode(key)) || secretValue(value) })
}

func redact(url string, hide func(key, value string) bool) string {
	url = clean(url)
	if scheme, _ := cutScheme(url); scheme == "data" {
		return cutData(url)
	}
	url, fragment, hasFragment := strings.Cut(redactUserinfo(url), "#")
	if path, query, ok := strings.Cut(url, "?"); ok {
		url = path + "?" + redactPairs(query, hide)
	}
	if !hasFragment {
		return url
	}
	route, rest := cutBefore(fragment, "?=")
	switch {
	case strings.HasPrefix(rest, "?"):
		fragment = route + "?" + redactPairs(rest[1:], hide)
	case rest != "":
		// The route stays out of the first key, where an id in it would pass for a secret.
		i := strings.LastIndexByte(route, '/') + 1
		fragment = fragment[:i] + redactPairs(fragment[i:], hide)
	case hasJWT(fragment):
		fragment = hidden
	}
	return url + "#" + fragment
}

func cutData(url string) string {
	end := len("data:")
	for end < min(len(url), maxDataHeader) && (isAlphanumeric(url[end]) || strings.IndexByte("/+-.;=", url[end]) >= 0) {
		end++
	}
	if end < len(url) && url[end] == ',' {
		end++
	}
	if end == len(url) {
		return url
	}
	return url[:end] + hidden
}

func redactUserinfo(url string) string {
	scheme, rest := cutScheme(url)
	for scheme == "view-source" || scheme == "blob" || scheme == "filesystem" {
		scheme, rest = cutScheme(rest)
	}
	switch {
	case networkScheme(scheme):
		rest = strings.TrimLeft(rest, `/\`)
	case strings.HasPrefix(rest, "//"):
		rest = rest[2:]
	case scheme != "":
		return url
	}
	prefix := url[:len(url)-len(rest)]
	authority, tail := cutBefore(rest, `/\?#`)
	at := strings.LastIndexByte(authority, '@')
	if _, port := splitPort(authority[at+1:]); port != "" && !allDigits(port) && strings.Contains(tail, "@") {
		// A password with an unescaped / ? or # in it: there is no telling where it ends.
		return prefix + hidden
	}
	if at < 0 {
		return url
	}
	return prefix + hidden + rest[at:]
}

func redactPairs(query string, hide func(key, value string) bool) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		switch {
		case secretValue(key): // a bare token, perhaps with base64 padding
			pairs[i] = hidden
		case value != "" && hide(key, value):
			pairs[i] = key + "=" + hidden
		}
	}
	return strings.Join(pairs, "&")
}

// RedactText returns text with each http, https, ws and wss URL in it replaced
// by what redact, usually [RedactURL] or [RedactLink], makes of it. Punctuation
// and brackets around a URL stay. Text with no URL costs one scan and no
// allocation.
func RedactText(text string, redact func(string) string) string {
	var out strings.Builder
	copied := 0
	for from := 0; ; {
		i := strings.Index(text[from:], "://")
		if i < 0 {
			break
		}
		colon := from + i
		scheme := webSchemeSuffix(text[from:colon])
		from = colon + len("://")
		if scheme == 0 {
			continue
		}
		start := colon - scheme
		from += urlLength(text[from:], strings.HasSuffix(text[:start], "'"))
		if url := redact(text[start:from]); url != text[start:from] {
			out.WriteString(text[copied:start])
			out.WriteString(url)
			copied = from
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// webSchemeSuffix returns the length of the web scheme that s ends in, or 0.
func webSchemeSuffix(s string) int {
	for _, scheme := range []string{"https", "http", "wss", "ws"} {
		if n := len(scheme); len(s) >= n && strings.EqualFold(s[len(s)-n:], scheme) {
			return n
		}
	}
	return 0
}

// urlLength returns how much of s, the text after a ://, belongs to the URL.
func urlLength(s string, quoted bool) int {
	end, depth, inPath := len(s), 0, true
scan:
	for i, r := range s {
		switch {
		case r <= ' ', r == '<', r == '>', r == '"', r == '`', r == '\'' && quoted,
			r >= utf8.RuneSelf && (unicode.IsSpace(r) || strings.ContainsRune("“”«»。、，；（）「」", r)):
			end = i
			break scan
		case r == '?', r == '#':
			inPath = false
		case r == '(', r == '[', r == '{':
			depth++
		case r == ')', r == ']', r == '}':
			if depth > 0 {
				depth--
			} else if !continuesURL(s[i+1:]) {
				end = i
				break scan
			}
		case r == ':' && inPath && strings.HasPrefix(s[i:], "://"):
			// Paths are not redacted, so a URL inside one must be seen by itself.
			if n := webSchemeSuffix(s[:i]); n > 0 {
				end = i - n
				break scan
			}
		}
	}
	return len(strings.TrimRight(s[:end], ".,;:!?'*"))
}

// continuesURL reports whether s, which follows a stray closing bracket, reads
// as more of the URL. Stopping there would leave later values in the clear.
func continuesURL(s string) bool {
	return s != "" && (isAlphanumeric(s[0]) || strings.IndexByte("&%/?#@=_-+", s[0]) >= 0)
}
