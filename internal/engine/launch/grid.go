package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// gridAnswerWait bounds each request to a Grid but the one for a session, which its queue bounds.
	gridAnswerWait = 10 * time.Second
	// keepAliveEvery is short enough for a node's death to be known before a step runs out of time.
	keepAliveEvery = time.Second
	// hangUpWait is how long a Grid is given to answer or close, once told that its answer is not wanted.
	hangUpWait = 2 * time.Second
)

// Grid is a Selenium Grid, which lends browsers as WebDriver sessions. As with an Endpoint, its errors hold no credential.
type Grid struct{ *Endpoint }

// ParseGrid reads an http(s) URL, and headers written as "Name: value".
func ParseGrid(address string, headers []string) (Grid, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if e, err := ParseEndpoint(address, nil); err != nil || !strings.HasPrefix(e.url.Scheme, "http") {
		return Grid{}, errors.New("--grid-url must be an http or https URL, as in http://127.0.0.1:4444; percent-encode any / ? # or % in its password")
	}
	e, err := ParseEndpoint(address, headers)
	if err == nil {
		// The address of the Grid's own page is what people have at hand.
		e.url.Path, e.url.RawPath = strings.TrimSuffix(strings.TrimRight(e.url.Path, "/"), "/ui"), ""
	}
	return Grid{e}, err
}

// GridSession is a browser that a Grid has lent. It must be released.
type GridSession struct {
	// Endpoint is where the browser is debugged.
	Endpoint *Endpoint
	// Release gives it back. It can be repeated.
	Release func()
}

// NewSession waits in the Grid's queue for a Chrome, until the Grid gives up or ctx ends.
func (g Grid) NewSession(ctx context.Context, o Options) (*GridSession, error) {
	var answer struct {
		ID           string `json:"sessionId"`
		Capabilities struct {
			CDP string `json:"se:cdp"`
		} `json:"capabilities"`
	}
	asking, done := untilHungUp(ctx)
	err := g.ask(asking, http.MethodPost, "/session", capabilities(o), &answer)
	done()
	if err == nil && answer.ID == "" {
		err = errNotGrid
	}
	if err != nil {
		return nil, fmt.Errorf("the Grid at %s gave no browser: %w", g, err)
	}
	lives, release := g.hold("/session/" + answer.ID)
	s := &GridSession{Endpoint: g.debugging(answer.ID, answer.Capabilities.CDP), Release: release}
	if err = context.Cause(ctx); err == nil && s.Endpoint == nil {
		err = fmt.Errorf("the Grid at %s gives its sessions no se:cdp; it takes Selenium 4, with --enable-cdp on its nodes", g)
	}
	if err != nil {
		s.Release()
		return nil, err
	}
	s.Endpoint.session = lives
	return s, nil
}

// untilHungUp returns the context for a request that ends with ctx, and yet loses no answer that is on its way.
// A Grid takes a request out of its queue when the client closes, so only the sending half is closed at first.
func untilHungUp(ctx context.Context) (_ context.Context, done func()) {
	asking, cancel := context.WithCancel(context.WithoutCancel(ctx))
	connected := make(chan net.Conn, 1)
	stop := context.AfterFunc(ctx, func() {
		defer cancel()
		select {
		case conn := <-connected:
			if half, ok := conn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
				select {
				case <-asking.Done():
				case <-time.After(hangUpWait):
				}
			}
		default:
		}
	})
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		select {
		case connected <- got.Conn:
		default:
		}
	}}
	return httptrace.WithClientTrace(asking, trace), func() { stop(); cancel() }
}

// nodesOwn are the starts of the arguments that are the node's to choose, or that need this machine.
var nodesOwn = []string{"--remote-debugging-", "--user-data-dir", "--no-startup-window", "--no-sandbox", "--proxy-", "--host-resolver-rules"}

// capabilities ask for a Chrome that behaves as one of our own does.
func capabilities(o Options) any {
	args := slices.DeleteFunc(arguments(o, "", ""), func(arg string) bool {
		return slices.ContainsFunc(nodesOwn, func(start string) bool { return strings.HasPrefix(arg, start) })
	})
	return map[string]any{"capabilities": map[string]any{"alwaysMatch": map[string]any{
		"browserName": "chrome", "se:name": "leanbrowser-mcp", "unhandledPromptBehavior": "ignore",
		"goog:chromeOptions": map[string]any{"args": args, "excludeSwitches": []string{"disable-popup-blocking"}},
	}}}
}

// debugging is the endpoint that a session's se:cdp names, or nil.
func (g Grid) debugging(id, cdp string) *Endpoint {
	socket, err := url.Parse(cdp)
	if err != nil || (socket.Scheme != "ws" && socket.Scheme != "wss") {
		return nil
	}
	// Selenium serves this path wherever it is reached, while the host that a node announces may be known only inside the Grid.
	if path := "/session/" + id + "/se/cdp"; strings.HasSuffix(socket.Path, path) {
		socket = new(*g.url)
		socket.Scheme, socket.Path = strings.Replace(socket.Scheme, "http", "ws", 1), strings.TrimSuffix(socket.Path, "/wd/hub")+path
	}
	if socket.Host != g.url.Host || secure(socket) != secure(g.url) {
		return &Endpoint{url: socket}
	}
	return &Endpoint{url: socket, header: g.header}
}

// hold keeps a session from being ended as unused, until it is released. lives ends when the Grid says that it is gone.
func (g Grid) hold(session string) (lives context.Context, release func()) {
	// A Grid that is only slow has refused nothing.
	refuses := func(ctx context.Context, method, path string) bool {
		ctx, cancel := context.WithTimeout(ctx, gridAnswerWait)
		defer cancel()
		return g.ask(ctx, method, path, nil, new(any)) != nil && ctx.Err() == nil
	}
	lives, end := context.WithCancel(context.Background())
	go func() {
		defer end()
		// One refusal may be a proxy's slip.
		for refusals := 0; refusals < 2 && lives.Err() == nil; {
			select {
			case <-lives.Done():
			case <-time.After(keepAliveEvery):
			}
			if refusals++; !refuses(lives, http.MethodGet, session+"/timeouts") {
				refusals = 0
			}
		}
	}()
	return lives, sync.OnceFunc(func() {
		end()
		refuses(context.Background(), http.MethodDelete, session)
	})
}

// leased is a connection that is closed when its session is gone. A hub leaves it open if the node dies in mid-message.
type leased struct {
	chromedp.Transport
	stop func() bool
}

func whileAlive(session context.Context, transport chromedp.Transport) chromedp.Transport {
	return leased{transport, context.AfterFunc(session, func() { _ = transport.Close() })}
}

func (l leased) Close() error {
	if !l.stop() {
		return nil
	}
	return l.Transport.Close()
}

var errNotGrid = errors.New("it does not answer as a Selenium Grid does; check the URL's scheme, port and path")

// ask sends a WebDriver command, with no proxy and following no redirect, since either would be given the headers.
func (g Grid) ask(ctx context.Context, method, path string, parameters, value any) error {
	var body []byte
	if parameters != nil {
		body, _ = json.Marshal(parameters)
	}
	u := *g.url
	u.Path += path
	request, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return errNotGrid
	}
	request.Header, request.Host = g.header.Clone(), g.header.Get("Host")
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return fmt.Errorf("%w; start the Grid, or check --grid-url", failure.Err)
	} else if err != nil && !errors.Is(dialFailure(err), errNotChrome) {
		return dialFailure(err)
	} else if err != nil {
		return errNotGrid
	}
	defer response.Body.Close()
	var refusal struct{ Message string }
	if response.StatusCode != http.StatusOK {
		value = &refusal
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&struct{ Value any }{value})
	switch reason, _, _ := strings.Cut(refusal.Message, "\n"); {
	case response.StatusCode == http.StatusOK && err == nil:
		return nil
	case response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden:
		return fmt.Errorf("it answered HTTP %d; check the user name and password in --grid-url", response.StatusCode)
	case response.StatusCode >= http.StatusInternalServerError:
		reason = cmp.Or(strings.TrimSpace(reason), http.StatusText(response.StatusCode))
		return fmt.Errorf("it says %.300q; see on its page whether it has a free slot for chrome", reason)
	}
	return errNotGrid
}
