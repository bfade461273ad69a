package judge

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
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/version"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	retries      = 2
	firstBackOff = 500 * time.Millisecond
	// longestPause is the longest Retry-After that is waited out.
	longestPause = time.Minute
	// A model on this machine's processor may take minutes over a long page.
	remoteTimeout = time.Minute
	localTimeout  = 5 * time.Minute
	maxReplyBytes = 4 << 20
)

// server is a judge's address and its key, which goes nowhere else.
type server struct {
	base         string
	local        bool
	key, keyName string
	client       *http.Client
	pause        func(context.Context, time.Duration) error
}

func newServer(base *url.URL, key, keyName string, c Config) (*server, error) {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, fmt.Errorf("%s holds a space or a character that no key has; set it to the key alone", keyName)
	}
	s := &server{base: base.String(), local: isLoopback(base.Hostname()), key: key, keyName: keyName, pause: pause}
	transport := &http.Transport{DialContext: c.Dial, ForceAttemptHTTP2: true, IdleConnTimeout: 30 * time.Second}
	if c.Dial == nil {
		transport.DialContext = dial
	}
	s.client = &http.Client{Transport: transport, Timeout: remoteTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	var err error
	if s.local {
		s.client.Timeout = localTimeout
	} else if c.Proxy != "" || c.Dial == nil {
		transport.Proxy, err = Proxy(c.Proxy)
	}
	return s, err
}

// Proxy is the one that --proxy names, or else the environment's.
func Proxy(setting string) (func(*http.Request) (*url.URL, error), error) {
	if setting == "" {
		return http.ProxyFromEnvironment, nil
	}
	if !strings.Contains(setting, "://") {
		setting = "http://" + setting
	}
	proxy, err := url.Parse(setting)
	if err != nil {
		return nil, errors.New("--proxy is not a URL")
	}
	return http.ProxyURL(proxy), nil
}

// dial asks no resolver about a localhost name, so a judge that counts as local is.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 10 * time.Second}
	host, port, _ := net.SplitHostPort(address)
	if !namesLoopback(host) {
		return dialer.DialContext(ctx, network, address)
	}
	conn, err := dialer.DialContext(ctx, network, net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		if conn, err := dialer.DialContext(ctx, network, net.JoinHostPort("::1", port)); err == nil {
			return conn, nil
		}
	}
	return conn, err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// safe makes a server's words fit to show: they may repeat the key.
func (s *server) safe(text string) string {
	text = snapshot.Clean(text)
	if s.key != "" {
		var key policy.Secrets
		key.Add(s.key)
		text = key.Scrub(strings.ReplaceAll(text, s.key, "•••"))
	}
	return snapshot.Shorten(fold.Spaces(policy.RedactText(text, policy.RedactURL)), 300)
}

// failure is an exchange that brought no answer.
type failure struct {
	// status is 0 if the connection failed.
	status     int
	detail     string
	retryAfter time.Duration
	message    string
}

func (f *failure) Error() string { return f.message }

func (f *failure) mayPass() bool {
	return f.status >= 500 || slices.Contains([]int{0, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooEarly, http.StatusTooManyRequests}, f.status)
}

// TooLong tells whether the judge refused a request for its size.
func TooLong(err error) bool {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		return false
	}
	says := func(word string) bool { return strings.Contains(strings.ToLower(f.detail), word) }
	return f.status == http.StatusRequestEntityTooLarge ||
		((f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity) && slices.ContainsFunc([]string{"tokens", "too long", "context"}, says))
}

// caller makes calls that each have so many retries.
type caller struct {
	*server
	retries int
}

// call posts a body, or with none gets, and decodes the reply.
func (c caller) call(ctx context.Context, path string, body, into any) error {
	for attempt := 0; ; attempt++ {
		data, failed := c.exchange(ctx, path, body)
		switch {
		case failed == nil && len(data) > maxReplyBytes:
			return malformed(fmt.Sprintf("it is larger than %d MiB", maxReplyBytes>>20))
		case failed == nil && json.Unmarshal(data, into) != nil:
			return malformed("it is not the JSON that " + path + " should give")
		case failed == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case failed.mayPass() && failed.retryAfter > longestPause:
			failed.message += fmt.Sprintf("; it asks for a wait of %s", failed.retryAfter.Round(time.Second))
			return failed
		case !failed.mayPass() || attempt == c.retries:
			return failed
		}
		if err := c.pause(ctx, max(failed.retryAfter, firstBackOff<<attempt)); err != nil {
			return err
		}
	}
}

func (s *server) exchange(ctx context.Context, path string, body any) ([]byte, *failure) {
	response, err := s.send(ctx, path, body)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	}
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, &failure{message: fmt.Sprintf("the judge at %s did not answer (%s); check the address, and that it is running", s.base, s.safe(err.Error()))}
	}
	if response.StatusCode/100 == 2 {
		return data, nil
	}
	f := &failure{status: response.StatusCode, detail: s.safe(detailOf(data)), retryAfter: retryAfter(response.Header.Get("Retry-After"), time.Now())}
	f.message = fmt.Sprintf("the judge at %s answered HTTP %d", s.base, f.status)
	if f.detail != "" {
		f.message += " " + snapshot.Quote(f.detail)
	}
	switch {
	case f.status == http.StatusUnauthorized || f.status == http.StatusForbidden:
		f.message += "; set " + s.keyName + " to a valid key"
	case f.status == http.StatusNotFound && body != nil:
		f.message += "; it has no " + path + ". A System One server goes in --judge-url, and a llama-server in --llama-url"
	case f.status/100 == 3:
		f.message += "; redirects are not followed, so give the final address"
	case f.mayPass():
		f.message += "; try again later"
	}
	return nil, f
}

func (s *server) send(ctx context.Context, path string, body any) (*http.Response, error) {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if data, err = lines.Marshal(body); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, s.base+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "leanbrowser-mcp/"+version.String())
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	return s.client.Do(request)
}

// detailOf finds the words in an error's body.
func detailOf(data []byte) string {
	var value any
	if json.Unmarshal(data, &value) == nil {
		return wordsOf(value)
	}
	if text := strings.TrimSpace(string(data)); !strings.HasPrefix(text, "<") {
		return text
	}
	return ""
}

// wordsOf also reads the nested errors of llama-server, and the lists of FastAPI.
func wordsOf(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case []any:
		var all []string
		for _, item := range v {
			all = append(all, wordsOf(item))
		}
		return strings.Join(all, "; ")
	case map[string]any:
		return cmp.Or(wordsOf(v["detail"]), wordsOf(v["error"]), wordsOf(v["message"]), wordsOf(v["msg"]))
	}
	return ""
}

// retryAfter reads seconds or a date. Anything else is no wait.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, date.Sub(now))
	}
	return 0
}
