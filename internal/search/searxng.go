// Package search asks the operator's SearXNG, and no other address.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

const (
	defaultResults = 8
	maxResults     = 50
	maxQueryChars  = 1000
	maxPage        = 100
	maxReplyBytes  = 4 << 20
	maxRedirects   = 3
	defaultTimeout = 30 * time.Second
)

// Settings are the operator's.
type Settings struct {
	// URL is the instance's address, or empty.
	URL string
	// Deny and Proxy are as the browser's.
	Deny  []string
	Proxy string
	// Strict hides every query value of a result's URL.
	Strict bool
}

// Client searches. It holds no connection between searches.
type Client struct {
	Settings
	// endpoint is nil if no address is set.
	endpoint *url.URL
	port     int
	timeout  time.Duration
}

// New checks the address, which may be the instance's front page or a search pasted from a browser. An error never repeats it, as it may hold a password.
func New(settings Settings) (*Client, error) {
	c := &Client{Settings: settings, timeout: defaultTimeout}
	address := strings.TrimSpace(settings.URL)
	if address == "" {
		return c, nil
	}
	invalid := errors.New("--searxng-url: give an http or https address, as in http://localhost:8080")
	typed := address
	if !strings.Contains(address, "://") {
		typed = "//" + address
	}
	u, err := url.Parse(typed)
	if err != nil {
		return nil, invalid
	}
	anywhere, _ := policy.New(policy.Config{Authority: policy.Sovereign})
	origin, err := anywhere.CheckURL(strings.TrimPrefix(u.Scheme+"://"+u.Host, "://"))
	if err == nil {
		c.endpoint, err = url.Parse(origin)
	}
	if err != nil {
		return nil, invalid
	}
	c.endpoint.User, c.endpoint.RawQuery = u.User, u.RawQuery
	c.endpoint.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/search") + "/search"
	c.port, _ = strconv.Atoi(cmp.Or(c.endpoint.Port(), map[string]string{"http": "80", "https": "443"}[c.endpoint.Scheme]))
	return c, nil
}

// Request is the arguments of browser_search.
type Request struct {
	Query      string   `json:"query"`
	MaxResults int      `json:"max_results"`
	Page       int      `json:"page"`
	Language   string   `json:"language"`
	TimeRange  string   `json:"time_range"`
	Categories []string `json:"categories"`
}

func (r Request) check() error {
	switch {
	case strings.TrimSpace(r.Query) == "":
		return code.Invalid("query is empty; give the words to search for")
	case utf8.RuneCountInString(r.Query+r.Language+strings.Join(r.Categories, ",")) > maxQueryChars:
		return code.Invalid("a search may have %d characters; give fewer words", maxQueryChars)
	case r.MaxResults < 0 || r.MaxResults > maxResults:
		return code.Invalid("max_results must be from 1 to %d", maxResults)
	case r.Page < 0 || r.Page > maxPage:
		return code.Invalid("page must be from 1 to %d", maxPage)
	}
	return nil
}

func (c *Client) address(r Request) string {
	address, values := *c.endpoint, c.endpoint.Query()
	values.Set("pageno", strconv.Itoa(max(1, r.Page)))
	for name, value := range map[string]string{"q": strings.TrimSpace(r.Query), "format": "json", "language": r.Language, "time_range": r.TimeRange, "categories": strings.Join(r.Categories, ",")} {
		if value != "" {
			values.Set(name, value)
		}
	}
	address.RawQuery = values.Encode()
	return address.String()
}

// Search returns one page of results. redact is Browser.Redact. Each error is a *code.Error.
func (c *Client) Search(ctx context.Context, r Request, redact func(string) string) (*Results, error) {
	if c.endpoint == nil {
		return nil, code.Fail(code.SearchNotConfigured, "no SearXNG is set; start with --searxng-url URL, or run: leanbrowser-mcp config set searxng-url URL")
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	answer, err := c.fetch(ctx, c.address(r))
	if refusal, ok := errors.AsType[*policy.Error](err); ok {
		return nil, code.Fail(refusal.Code, "SearXNG was not asked: %s", refusal.Message)
	} else if err != nil && ctx.Err() != nil {
		return nil, code.Fail(code.Timeout, "SearXNG at %s had not answered when the search ended (the limit is %s); try again", c.endpoint.Host, c.timeout)
	} else if err != nil {
		return nil, code.Fail(code.SearchFailed, "SearXNG at %s: %s; check that it runs, and --searxng-url", c.endpoint.Host, redact(err.Error()))
	}
	link := policy.RedactLink
	if c.Strict {
		link = policy.RedactURL
	}
	return decoder{redact, link}.read(answer, cmp.Or(r.MaxResults, defaultResults))
}

// answer is the instance's last response.
type answer struct {
	status   int
	location string
	body     []byte
}

// fetch goes through a gate of its own, which opens the one address, and so keeps --deny and the proxy as the browser does.
func (c *Client) fetch(ctx context.Context, address string) (*answer, error) {
	one := []string{net.JoinHostPort(c.endpoint.Hostname(), strconv.Itoa(c.port))}
	rules, err := policy.New(policy.Config{Allow: one, Only: one, Deny: c.Deny})
	if err != nil {
		return nil, err
	}
	upstream, err := gate.ParseUpstream(c.Proxy, os.Getenv)
	if err != nil {
		return nil, err
	}
	g, err := gate.Start(gate.Options{Policy: rules, Upstream: upstream})
	if err != nil {
		return nil, err
	}
	defer g.Close()
	client := http.Client{
		Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "socks5", Host: g.Addr()}), DisableKeepAlives: true},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects || next.URL.Scheme != c.endpoint.Scheme || next.URL.Host != c.endpoint.Host {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "leanbrowser-mcp/"+version.String())
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		// The error around it holds the whole address.
		return nil, cmp.Or(g.Failure(c.endpoint.Hostname(), c.port), errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if len(body) > maxReplyBytes {
		err = fmt.Errorf("its answer is over %d MiB", maxReplyBytes>>20)
	}
	return &answer{response.StatusCode, response.Header.Get("Location"), body}, err
}
