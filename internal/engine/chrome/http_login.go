package chrome

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/icholy/digest"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Chrome's prompt for an HTTP login takes the tab's input, and CDP can answer it only if
// every request is paused. So a Chrome that we launch knows no scheme of authentication,
// and gives the page the 401. A login that is given is added to its origin's requests here.

// errProxyLogin is how Chrome ends a request that a site, not a proxy, has answered with 407.
const errProxyLogin = "net::ERR_UNEXPECTED_PROXY_AUTH"

// Challenge is a request for an HTTP login that can be answered.
type Challenge struct {
	Origin string
	// Document means that a page or a frame asked, which LogIn loads again.
	Document bool

	url   string
	frame cdp.FrameID
	// digest is nil for Basic.
	digest *digest.Challenge
}

// loginKey keeps a login to one origin in one cookie jar.
type loginKey struct {
	context cdp.BrowserContextID
	origin  string
}

type login struct {
	user, password string
	digest         *digest.Challenge
	// uses counts the requests under the digest's nonce.
	uses int
	// retried is the last request that was sent again for a new nonce.
	retried string
}

// originOf is the origin of an address as Chrome writes it.
func originOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host[strings.LastIndexByte(host, '@')+1:]
}

// parseChallenges reads WWW-Authenticate, one header a line. asks means that Chrome would prompt for it.
func parseChallenges(header string) (byDigest *digest.Challenge, basic, asks bool) {
	for line := range strings.Lines(header) {
		switch scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(line)), " "); scheme {
		case "basic":
			basic, asks = true, true
		case "digest":
			if c, err := digest.ParseChallenge(strings.TrimSpace(line)); err == nil && digest.CanDigest(c) && byDigest == nil {
				byDigest = c
			}
			asks = true
		case "ntlm", "negotiate":
			asks = true
		}
	}
	return byDigest, basic, asks
}

// challenged looks at a response for a request for a login. The lock is held.
func (t *Tab) challenged(e requestEvent) {
	if e.Response.Status == http.StatusProxyAuthRequired {
		t.happened(Prompt, "proxy")
	}
	if e.Response.Status != http.StatusUnauthorized {
		return
	}
	byDigest, basic, asks := parseChallenges(e.Response.Header("WWW-Authenticate"))
	c := &Challenge{Origin: originOf(e.Response.URL), Document: e.Type == "Document", url: e.Response.URL, frame: e.FrameID, digest: byDigest}
	switch {
	case !asks:
	case c.Document && t.isMain(e.FrameID) && (basic || byDigest != nil):
		// It belongs to the document that is about to come.
		t.nav.challenge = c
		t.happened(LoginAsked, c.Origin)
	case !basic && byDigest == nil,
		// Neither another site's picture nor a latecomer may get the password that was meant for the one that was told of.
		!c.Document && e.Type != "Fetch" && e.Type != "XHR" && c.Origin != originOf(t.doc.url),
		t.doc.challenge != nil && t.doc.challenge.Origin != c.Origin && (t.act.challenged || !t.traffic.armed):
		t.happened(LoginRefused, c.Origin)
		return
	default:
		if t.doc.challenge == nil || !t.doc.challenge.Document || t.doc.challenge.Origin != c.Origin {
			t.doc.challenge = c
		}
		t.happened(LoginAsked, c.Origin)
	}
	t.act.challenged = t.act.challenged || asks
}

// authRequired keeps an attached Chrome from prompting. The page then gets the 401.
func (*Browser) authRequired(t *Tab, s cdp.Session, e pausedEvent) {
	answer := fetch.AuthChallengeResponseResponseCancelAuth
	if t != nil && t.withOwner() {
		answer = fetch.AuthChallengeResponseResponseDefault // Its owner is there to be asked.
	}
	cdp.Post(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: answer}})
}

// LogIn answers a challenge for as long as the browser runs, and starts to load again the document that asked.
func (t *Tab) LogIn(ctx context.Context, c *Challenge, user, password string) error {
	frame := t.session
	t.browser.update(func() {
		t.doc.challenge = nil
		t.setLogin(c.Origin, &login{user: user, password: password, digest: c.digest})
		if remote, ok := t.remote[c.frame]; ok {
			frame = remote
		}
	})
	ctx, done := t.unblocked(ctx)
	defer done()
	// The page's own requests are paused only once its process has heard of it.
	var renewed cdp.Pending
	t.browser.update(func() { renewed = t.interceptOn(ctx, t.session) })
	switch err := renewed.Wait(); {
	case err != nil || !c.Document:
		return err
	case t.isMain(c.frame):
		return t.Reload(ctx)
	}
	return cdp.Do(ctx, frame, page.Navigate, page.NavigateParams{URL: c.url, FrameID: c.frame})
}

// LogOut forgets the login of an origin.
func (t *Tab) LogOut(origin string) {
	t.browser.update(func() { t.setLogin(origin, nil) })
}

// DismissChallenge leaves the challenge unanswered.
func (t *Tab) DismissChallenge() {
	t.browser.update(func() { t.doc.challenge = nil })
}

// setLogin is called with the lock held.
func (t *Tab) setLogin(origin string, l *login) {
	b, key := t.browser, loginKey{t.context, origin}
	if b.logins[key] = l; l == nil {
		delete(b.logins, key)
	}
	for _, other := range b.tabs {
		if other.context == t.context {
			other.renewInterception()
		}
	}
}

// withLogin is how a paused request goes on. Chrome keeps the header from the next hop of a redirect. The lock is held.
func (t *Tab) withLogin(e pausedEvent) fetch.ContinueRequestParams {
	plain := fetch.ContinueRequestParams{RequestID: e.RequestID}
	l := t.browser.logins[loginKey{t.context, originOf(e.Request.URL)}]
	if l == nil {
		return plain
	}
	value, ok := l.authorization(e.Request.Method, e.Request.URL)
	if !ok {
		return plain
	}
	params := plain
	for name, own := range e.Request.Headers {
		if !strings.EqualFold(name, "Authorization") {
			params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: own})
		} else if own != value && !digest.IsDigest(own) {
			// That is the page's own, and not ours from before a redirect.
			return plain
		}
	}
	params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: "Authorization", Value: value})
	if l.digest != nil {
		params.InterceptResponse = new(true)
	}
	return params
}

func (l *login) authorization(method, address string) (string, bool) {
	if l.digest == nil {
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(l.user+":"+l.password)), true
	}
	u, err := url.Parse(address)
	if err != nil {
		return "", false
	}
	l.uses++
	answer, err := digest.Digest(l.digest, digest.Options{Method: method, URI: u.RequestURI(), Count: l.uses, Username: l.user, Password: l.password})
	if err != nil {
		return "", false
	}
	return answer.String(), true
}

// retriesLogin has a request sent once more whose digest's nonce has run out, and tells whether it was one. The lock is held.
func (t *Tab) retriesLogin(s cdp.Session, e pausedEvent) bool {
	l := t.browser.logins[loginKey{t.context, originOf(e.Request.URL)}]
	if l == nil || l.digest == nil || e.Status != http.StatusUnauthorized || l.retried == e.NetworkID {
		return false
	}
	fresh, _, _ := parseChallenges(e.header("WWW-Authenticate"))
	if fresh == nil || !fresh.Stale {
		return false
	}
	if l.retried = e.NetworkID; fresh.Nonce != l.digest.Nonce {
		l.digest, l.uses = fresh, 0
	}
	e.sendAgain(s)
	return true
}

// adoptsLogin answers a challenge with the login in the request's own address, as Chrome would, and tells whether it did.
// The lock is held.
func (t *Tab) adoptsLogin(s cdp.Session, e pausedEvent) bool {
	u, err := url.Parse(e.Request.URL)
	if err != nil || u.User == nil || e.Status != http.StatusUnauthorized || t.browser.attachment != nil {
		return false
	}
	byDigest, basic, _ := parseChallenges(e.header("WWW-Authenticate"))
	password, _ := u.User.Password()
	known := t.browser.logins[loginKey{t.context, originOf(e.Request.URL)}]
	if (!basic && byDigest == nil) || (known != nil && known.user == u.User.Username() && known.password == password) {
		return false
	}
	t.setLogin(originOf(e.Request.URL), &login{user: u.User.Username(), password: password, digest: byDigest})
	e.sendAgain(s)
	return true
}

// sendAgain turns a paused response into a redirect to the same address. With no body, Chrome would not follow it.
func (e pausedEvent) sendAgain(s cdp.Session) {
	cdp.Post(s, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: e.RequestID, ResponseCode: http.StatusTemporaryRedirect,
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Location", Value: e.Request.URL}}, Body: []byte("\n")})
}
