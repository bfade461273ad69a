package launch

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
	"golang.org/x/net/http/httpguts"
)

// Endpoint is where a running Chrome is debugged. Its URL and headers may hold
// credentials, so no error repeats more of them than String does.
type Endpoint struct {
	url    *url.URL
	header http.Header
	// found takes the place of url, which is nil for auto, once a browser has been found.
	found    atomic.Pointer[url.URL]
	question question
	// session, on a Grid, ends when the browser is gone.
	session context.Context
}

// ParseEndpoint reads an http(s) or ws(s) URL or auto, and headers written as "Name: value".
func ParseEndpoint(address string, headers []string) (*Endpoint, error) {
	switch address = strings.TrimSpace(address); {
	case address == auto && len(headers) > 0:
		return nil, errors.New("--cdp-header cannot go with --cdp-url auto, since your own browser takes none; leave it out")
	case address == auto:
		return &Endpoint{}, nil
	case !strings.Contains(address, "://"):
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) || u.Hostname() == "" || strings.Trim(u.Hostname(), "0123456789") == "" {
		return nil, errors.New("--cdp-url must be an http, https, ws or wss URL, as in http://127.0.0.1:9222, or auto")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("--cdp-url must have a port from 1 to 65535, as in http://127.0.0.1:9222")
	}
	if strings.Contains(u.Path, "/devtools/page/") {
		return nil, errors.New("--cdp-url names one tab; give the browser's URL, which holds /devtools/browser, or just http://HOST:PORT")
	}
	e := &Endpoint{url: u, header: http.Header{}}
	for i, line := range headers {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf(`--cdp-header number %d is not of the form "Name: value" on one line`, i+1)
		}
		e.header.Add(name, value)
	}
	if password, _ := u.User.Password(); u.User != nil && e.header.Get("Authorization") == "" {
		e.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	u.User, u.Fragment = nil, ""
	return e, nil
}

// String is the scheme, host and port, or auto.
func (e *Endpoint) String() string {
	if e.url == nil {
		return auto
	}
	return e.url.Scheme + "://" + e.url.Host
}

// Credentials returns each part that may be one.
func (e *Endpoint) Credentials() []string {
	if e.url == nil {
		return nil
	}
	parts := slices.DeleteFunc(strings.Split(e.url.Path, "/"), func(segment string) bool { return len(segment) < 12 })
	for _, values := range e.url.Query() {
		parts = append(parts, values...)
	}
	if _, password, given := (&http.Request{Header: e.header}).BasicAuth(); given {
		parts = append(parts, password)
	}
	for _, values := range e.header {
		for _, value := range values {
			parts = append(parts, value[strings.LastIndex(value, " ")+1:])
		}
	}
	return parts
}

// Is tells whether a host, at one of its addresses, may be the endpoint as Chrome itself would reach it.
func (e *Endpoint) Is(host string, addr netip.AddrPort) bool {
	u := cmp.Or(e.url, e.found.Load())
	if u == nil || u.Port() != strconv.Itoa(int(addr.Port())) {
		return false
	}
	own := strings.ToLower(u.Hostname())
	return host == own || addr.Addr().String() == own || addr.Addr().IsLoopback() || addr.Addr().IsUnspecified()
}

// statusError is an answer of HTTP's other than the one that was needed.
type statusError int

func (s statusError) Error() string {
	advice := "check that the URL is that of Chrome's debugging port"
	if s == http.StatusUnauthorized || s == http.StatusForbidden {
		advice = "check the URL's token and --cdp-header"
	}
	return fmt.Sprintf("it answered HTTP %d %s; %s", int(s), http.StatusText(int(s)), advice)
}

var errNotChrome = errors.New("it does not answer as Chrome's debugging port does; check the URL's scheme and port")

// Dial connects. Its errors hold no credential.
func (e *Endpoint) Dial(ctx context.Context) (chromedp.Transport, error) {
	if e.url == nil {
		return e.dialOwn(ctx)
	}
	transport, err := e.connect(ctx, *e.url)
	if _, notAddress := netip.ParseAddr(e.url.Hostname()); notAddress != nil && errors.Is(err, statusError(http.StatusInternalServerError)) && !secure(e.url) && e.url.Port() != "" {
		// Chrome itself serves only requests that name it by its address, or as localhost.
		addrs, _ := net.DefaultResolver.LookupHost(ctx, e.url.Hostname())
		for _, addr := range addrs {
			direct := *e.url
			direct.Host = net.JoinHostPort(addr, e.url.Port())
			if transport, err = e.connect(ctx, direct); err == nil {
				break
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the browser at %s could not be reached: %w", e, err)
	} else if e.session != nil {
		return whileAlive(e.session, transport), nil
	}
	return transport, nil
}

func secure(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "wss" }

func (e *Endpoint) connect(ctx context.Context, u url.URL) (chromedp.Transport, error) {
	if strings.HasPrefix(u.Scheme, "ws") {
		transport, err := openSocket(ctx, &u, e.header)
		// A Chrome that asks its person answers 403 at every path but one.
		mayAsk := mayAskPerson(u) && errors.Is(err, statusError(http.StatusForbidden))
		if strings.Trim(u.Path, "/") != "" || (!mayAsk && !errors.Is(err, statusError(http.StatusNotFound))) {
			return transport, err
		}
		u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	}
	announced, err := e.announced(ctx, u)
	if errors.Is(err, statusError(http.StatusNotFound)) && mayAskPerson(u) {
		u.Scheme, u.Path = "ws", browserPath
		return e.question.ask(ctx, &u, e.header)
	}
	if err != nil {
		return nil, err
	}
	socket, same := socketURL(u, *announced)
	if !same {
		return openSocket(ctx, socket, nil)
	}
	return openSocket(ctx, socket, e.header)
}

// announced asks Chrome for the URL of its WebSocket. No proxy is used and no redirect followed, since either would be given the headers.
func (e *Endpoint) announced(ctx context.Context, u url.URL) (*url.URL, error) {
	u.Path, u.RawPath = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/json/version")+"/json/version", ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, errNotChrome
	}
	request.Header, request.Host = e.header.Clone(), e.header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, dialFailure(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&version) != nil {
		return nil, errNotChrome
	}
	socket, err := url.Parse(version.Socket)
	if err != nil || (socket.Scheme != "ws" && socket.Scheme != "wss") {
		return nil, errNotChrome
	}
	return socket, nil
}

// socketURL mends what a browser behind a tunnel or a proxy announces, which is
// the address that it has itself. same is false if it names another host,
// which is then not given the credentials.
func socketURL(asked, announced url.URL) (_ *url.URL, same bool) {
	host := announced.Hostname()
	addr, err := netip.ParseAddr(host)
	inside := host == "localhost" || (err == nil && (addr.IsLoopback() || addr.IsUnspecified() || addr.IsPrivate()))
	if !inside && !strings.EqualFold(host, asked.Hostname()) {
		return &announced, false
	}
	announced.Scheme, announced.Host = strings.Replace(asked.Scheme, "http", "ws", 1), asked.Host
	if prefix := strings.TrimSuffix(strings.TrimRight(asked.Path, "/"), "/json/version"); !strings.HasPrefix(announced.Path, prefix) {
		announced.Path = prefix + announced.Path
	}
	if announced.RawQuery == "" {
		announced.RawQuery = asked.RawQuery
	} else if query := announced.Query(); asked.RawQuery != "" {
		for name, values := range asked.Query() {
			if !query.Has(name) {
				query[name] = values
			}
		}
		announced.RawQuery = query.Encode()
	}
	return &announced, true
}

func openSocket(ctx context.Context, u *url.URL, header http.Header) (chromedp.Transport, error) {
	socket, err := remote.DialContext(ctx, u.String(), remote.WithConnHTTPHeader(header))
	if err != nil {
		return nil, dialFailure(err)
	}
	return socket, nil
}

// dialFailure words an error anew, since its own text may hold the URL or what the server sent back.
func dialFailure(err error) error {
	var status statusError
	if _, rest, found := strings.Cut(err.Error(), `unexpected status "`); found {
		if _, err := fmt.Sscanf(rest, "%d", &status); err == nil {
			return status
		}
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its name does not resolve; check the URL")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its certificate is not trusted on this machine")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it did not answer in time")
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return fmt.Errorf("%w; start Chrome with --remote-debugging-port and --user-data-dir, or check the URL", failure.Err)
	}
	return errNotChrome
}
