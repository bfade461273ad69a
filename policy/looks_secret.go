package policy

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/percent"
)

// The words of a key that mark its value as secret.
var (
	secretWords = []string{
		"assertion", "auth", "authorization", "bearer", "code", "cookie", "csrf", "cvc", "cvv", "hmac", "jwt", "key",
		"nonce", "otp", "pass", "pin", "pw", "pwd", "sid", "sig", "ssn", "ticket", "totp", "verifier", "xsrf",
	}
	// These count at the end of a word too: accesstoken, PHPSESSID.
	secretEndings = []string{
		"accesskey", "apikey", "authcode", "authkey", "credential", "credentials", "passcode", "passphrase", "passwd",
		"password", "privatekey", "secret", "secretkey", "sessid", "session", "sessionid", "sesskey", "signature", "token",
	}
	// After one of these, "code" and "key" only select something: country_code, sortKey.
	plainQualifiers = []string{
		"airport", "area", "category", "city", "country", "currency", "error", "issue", "lang", "language", "locale",
		"post", "postal", "product", "project", "region", "sort", "status", "zip",
	}
)

const (
	maxNesting = 4 // layers of percent-encoding that are looked through

	minRandomLength = 24
	// minRandomPiece is the unbroken run that text in one case needs: one more
	// than the longest group of a UUID, which is an id more often than a secret.
	minRandomPiece = 13
	// From alwaysRandomPiece on, any unbroken mix of letters and digits counts.
	alwaysRandomPiece = 32
)

// LooksSecret reports whether [RedactLink] would hide a value under a name,
// which may as well be a header's, a field's or a variable's. Neither is escaped.
func LooksSecret(name, value string) bool {
	link := "?" + url.QueryEscape(name) + "=" + url.QueryEscape(value)
	return RedactLink(link) != link
}

// secretKey reports whether a word of key says that its value is secret.
func secretKey(key string) bool {
	previous := ""
	for _, word := range words(key) {
		plain := (word == "code" || word == "key") && slices.Contains(plainQualifiers, previous)
		if !plain && slices.Contains(secretWords, word) ||
			slices.ContainsFunc(secretEndings, func(end string) bool { return strings.HasSuffix(word, end) }) {
			return true
		}
		previous = word
	}
	return false
}

// words returns the runs of letters in key, in lower case, also split where
// camel case starts a word: X-APIKey2 is x, api, key.
func words(key string) []string {
	var list []string
	for start := 0; start < len(key); {
		if !isLetter(key[start]) {
			start++
			continue
		}
		end := start + 1
		for ; end < len(key) && isLetter(key[end]); end++ {
			if isUpper(key[end]) && (isLower(key[end-1]) || end+1 < len(key) && isLower(key[end+1])) {
				break
			}
		}
		list = append(list, strings.ToLower(key[start:end]))
		start = end
	}
	return list
}

// secretValue reports whether a query value looks secret whatever its key: by
// its shape, or by the userinfo or the pairs of a URL inside it.
func secretValue(value string) bool {
	for range maxNesting {
		value = percent.Decode(value)
	}
	if hasJWT(value) || hasRandom(value) {
		return true
	}
	for rest, ok := value, true; ok; {
		_, rest, ok = strings.Cut(rest, "//")
		if authority, _ := cutBefore(rest, "/?#"); strings.Contains(authority, "@") {
			return true
		}
	}
	for rest := value; ; {
		before, after, _ := strings.Cut(rest, "=")
		if after == "" {
			return false
		}
		if after[0] != '&' && secretKey(before[strings.LastIndexAny(before, "?&#;/ ")+1:]) {
			return true
		}
		rest = after
	}
}

// hasJWT looks for the base64 of `{"` at the start of three dotted parts.
func hasJWT(s string) bool {
	_, rest, ok := strings.Cut(s, "eyJ")
	return ok && strings.Count(rest, ".") >= 2 && len(rest) >= minRandomLength
}

// hasRandom reports whether s holds a long stretch of base64, hex or the like.
func hasRandom(s string) bool {
	ends := func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) && !isJoiner(r) }
	for stretch := range strings.FieldsFuncSeq(s, ends) {
		if isRandom(stretch) {
			return true
		}
	}
	return false
}

func isJoiner(r rune) bool { return strings.ContainsRune("-_+/", r) }

// isRandom judges pieces of letters and digits with joiners between them. Random text switches
// between digits, capitals and small letters far more often than words, slugs and camel case do.
func isRandom(stretch string) bool {
	var length, switches, humps, longest int
	for piece := range strings.FieldsFuncSeq(stretch, isJoiner) {
		before := switches
		for i := 1; i < len(piece); i++ {
			if isDigit(piece[i]) != isDigit(piece[i-1]) {
				switches++
			} else if isUpper(piece[i]) && isLower(piece[i-1]) {
				humps++
			}
		}
		if len(piece) >= alwaysRandomPiece && switches > before {
			return true
		}
		length, longest = length+len(piece), max(longest, len(piece))
	}
	return length >= minRandomLength && (longest >= minRandomPiece || humps > 1) && (switches+humps)*5 >= length
}
