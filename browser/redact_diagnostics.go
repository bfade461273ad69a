package browser

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// hiddenValue stands for a value, as in a redacted URL.
const hiddenValue = "…"

const (
	// A cookie's value that is shorter than minLoneCookie is hidden only after its name, since it may well be an ordinary word.
	minLoneCookie = 10
	// The beginnings are known of keptKeyedSecrets values, each of up to maxKeyedSecret bytes.
	keptKeyedSecrets, maxKeyedSecret = 16, 128
)

// censor redacts diagnostics. Beyond what every reply hides, it hides cookies and
// credentials, which pages log and send far more freely than they show them.
type censor struct {
	*Browser
	session *session
	// page is the tab's address.
	page string
	// known are the cookies, and the credentials in the tab's requests. One set holds only so many.
	known []*policy.Secrets
	added map[string]bool
}

func (c *call) newCensor(ctx context.Context, logged tablog.Log) (*censor, error) {
	c.mu.Lock()
	z := &censor{Browser: c.Browser, session: c.session, added: map[string]bool{}}
	c.mu.Unlock()
	if z.session == nil {
		return nil, chrome.ErrBrowserGone
	}
	for _, part := range c.secrets.beginnings() {
		z.learn(part)
	}
	z.page = c.tab.State().URL
	addresses := []string{z.page}
	for _, r := range logged.Requests {
		addresses = append(addresses, r.URL)
		for _, header := range slices.Concat(r.RequestHeaders, r.ResponseHeaders) {
			if secretName(header.Name) && !strings.HasPrefix(header.Name, "access-control-") && header.Name != "www-authenticate" {
				z.learn(header.Value[strings.LastIndexByte(header.Value, ' ')+1:])
			}
		}
	}
	hosts := map[string]bool{}
	for _, address := range addresses {
		host, _ := destinationOf(address)
		for more := true; more; _, host, more = strings.Cut(host, ".") {
			hosts[host] = true
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cookies, err := z.session.chrome.Cookies(ctx, c.tab.Jar())
	for _, cookie := range cookies {
		if hosts[strings.Trim(cookie.Domain, ".[]")] && cookie.Value != "" {
			if len(cookie.Value) < minLoneCookie {
				cookie.Value = cookie.Name + "=" + cookie.Value
			}
			z.learn(cookie.Value)
		}
	}
	return z, err
}

func (z *censor) learn(value string) {
	if z.added[value] {
		return
	}
	if len(z.added)%200 == 0 {
		z.known = append(z.known, new(policy.Secrets))
	}
	z.added[value] = true
	z.known[len(z.known)-1].Add(value)
}

func (z *censor) scrub(text string) string {
	text = z.secrets.Scrub(text)
	// The longer beginnings of a value were learnt later, and must go first.
	for _, values := range slices.Backward(z.known) {
		text = values.Scrub(text)
	}
	return text
}

// secretName tells whether a header, a key or a variable is named like a credential.
func secretName(name string) bool {
	return strings.Contains(strings.ToLower(name), "cookie") || policy.LooksSecret(name, "x")
}

var censorPatterns = sync.OnceValue(func() (p struct{ name, value, bearer *regexp.Regexp }) {
	p.name = regexp.MustCompile(`([A-Za-z][\w-]*)\\?["']?[ \t]*[:=][ \t]*`)
	p.value = regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|(?i:(?:bearer|basic|token|digest) +)?[^\s,;&}\])]+)`)
	p.bearer = regexp.MustCompile(`\b[Bb]earer +[\w.~+/=-]{8,}|\bBasic +[\w+/]{14,}=*|\beyJ[\w-]+\.[\w-]+\.[\w-]*`)
	return p
})

// hideCredentials hides what follows a name such as "token:" or "password=", and what is shaped like a credential.
func hideCredentials(text string) string {
	patterns := censorPatterns()
	var out strings.Builder
	for {
		at := patterns.name.FindStringSubmatchIndex(text)
		if at == nil {
			return patterns.bearer.ReplaceAllString(out.String()+text, hiddenValue)
		}
		before, name := text[:at[2]], text[at[2]:at[3]]
		out.WriteString(text[:at[1]])
		text = text[at[1]:]
		value := patterns.value.FindString(text)
		if lower := strings.ToLower(name); strings.HasSuffix(lower, "cookie") && value != "" && value[0] != '"' && value[0] != '\'' {
			value, _, _ = strings.Cut(text, "\n")
		}
		// Neither "status code: 500" nor "TokenError: it has expired" holds a credential.
		prose := strings.EqualFold(name, "code") || strings.EqualFold(name, "key") || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")
		if inPath := strings.HasSuffix(before, "/"); value != "" && secretName(name) && !prose && !inPath {
			out.WriteString(hiddenValue)
			text = text[len(value):]
		}
	}
}

// text redacts what a page has logged, in which URLs may be relative.
func (z *censor) text(text string) string {
	text = policy.RedactText(z.scrub(snapshot.Clean(text)), z.redactURL)
	return hideCredentials(addressInText.ReplaceAllStringFunc(text, func(address string) string {
		if address[0] != '?' && address[0] != '#' {
			return address
		}
		return z.redactorFor(z.page)(address)
	}))
}

// addressInText finds a whole URL, or else the query of a relative one.
var addressInText = regexp.MustCompile(`(?i)\b(?:http|ws)s?://[^\s<>"'()]*|` + queryInHeader.String())

func (z *censor) url(url string) string { return z.scrub(snapshot.Clean(z.redactURL(url))) }

func (z *censor) redactURL(url string) string { return z.redactorFor(url)(url) }

// redactorFor gives the way to redact the addresses of a URL's site. One on loopback is a developer's own.
func (z *censor) redactorFor(url string) func(string) string {
	if onLoopback(url) {
		return z.redactLink
	}
	return z.redactPageURL
}

// plainHeaders are those whose values are shown. Any other may be a credential, whatever its name.
var plainHeaders = []string{"accept", "accept-encoding", "accept-language", "accept-ranges", "age", "allow", "cache-control", "connection", "content-encoding",
	"content-language", "content-length", "content-location", "content-range", "content-type", "date", "expires", "host", "keep-alive", "last-modified", "link",
	"location", "origin", "pragma", "priority", "range", "referer", "referrer-policy", "retry-after", "server", "strict-transport-security", "transfer-encoding",
	"upgrade", "upgrade-insecure-requests", "user-agent", "vary", "x-cache", "x-content-type-options", "x-frame-options"}

func (z *censor) header(name, value string) string {
	if !slices.Contains(plainHeaders, name) && !slices.ContainsFunc([]string{"access-control-", "cross-origin-", "sec-ch-ua", "sec-fetch-"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return hiddenValue
	}
	return z.text(strings.ReplaceAll(value, "\n", ", "))
}

func (z *censor) request(r tablog.Request) NetworkRequest {
	return NetworkRequest{Method: z.text(r.Method), URL: z.url(r.URL), Type: strings.ToLower(r.Type), Status: r.Status, Error: z.failure(r),
		Pending: !r.Ended && r.Status == 0, Cached: r.Cached, Bytes: r.Bytes, DurationMS: r.Took.Round(time.Millisecond).Milliseconds(), Time: r.At.UTC()}
}

// failure puts our own reason in place of the error that Chrome has for each of the gate's.
func (z *censor) failure(r tablog.Request) string {
	why := strings.Replace(r.Failure, "net::", "", 1)
	if why == "ERR_ABORTED" {
		return cancelledRequest
	}
	if stoppedByUs(why) {
		cause := z.causeOf(z.session, r.URL)
		if refusal, ok := errors.AsType[*policy.Error](cause); ok {
			why = code.NetworkBlocked + ": " + refusal.Message
		} else if cause != nil {
			why = cause.Error()
		}
	}
	return z.safe(why)
}
