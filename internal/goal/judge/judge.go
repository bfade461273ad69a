// Package judge puts typed questions to a small model that only chooses: a
// System One server, or one token read out of a llama-server.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

const (
	hostedBase   = "https://api.typesafe.ai"
	defaultModel = "jev-latest"
	// hostedPrice is in USD per million input tokens.
	hostedPrice = 0.042
)

// ErrNone means that no judge is set.
var ErrNone = errors.New("no judge is set. 'leanbrowser-mcp model setup' runs one on this machine. Or set TYPESAFE_API_KEY for the hosted System One, " +
	"or give --judge-url for a System One server such as Kev, or --llama-url for a llama-server of your own")

// Config is the operator's choice of a judge.
type Config struct {
	// URL is the base of a System One server, or LlamaURL that of a llama-server. Key is for either.
	URL, LlamaURL, Key string
	// HostedKey goes only to HostedURL, which defaults to the hosted service, and which is the judge if no other is.
	HostedURL, HostedKey string
	Model                string
	// Price, in USD per million input tokens, and Bar, for goal_done, replace the judge's own.
	Price, Bar *float64
	// Fitted is a bar that was fitted to the model at LlamaURL, or 0.
	Fitted float64
	// Proxy is for a judge that is not on loopback. It defaults to HTTPS_PROXY.
	Proxy string
	// Dial is a seam for tests.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Judge answers questions. It is safe for concurrent use.
type Judge struct {
	server *server
	// readout is nil for a System One server.
	readout *readout
	model   string
	price   float64
	bar     *float64
	fitted  float64

	mu sync.Mutex
	// known is the profile, once the judge has told what it is.
	known *Profile
}

// New checks a configuration, and contacts nothing.
func New(c Config) (*Judge, error) {
	switch {
	case c.URL != "" && c.LlamaURL != "":
		return nil, errors.New(`--judge-url and --llama-url are both set; keep one, or clear the other with ""`)
	case c.Price != nil && !(*c.Price >= 0 && *c.Price < math.Inf(1)):
		return nil, errors.New("--judge-price must be 0 or more")
	case c.Bar != nil && !(*c.Bar > 0 && *c.Bar <= 1):
		return nil, errors.New("--judge-bar must be above 0, and 1 at most")
	}
	base, key, keyName, err := c.endpoint()
	if err != nil {
		return nil, err
	}
	s, err := newServer(base, key, keyName, c)
	if err != nil {
		return nil, err
	}
	j := &Judge{server: s, model: cmp.Or(c.Model, defaultModel), bar: c.Bar, fitted: c.Fitted}
	if c.LlamaURL != "" {
		j.readout = &readout{}
	} else if !s.local {
		j.price = hostedPrice
	}
	if c.Price != nil {
		j.price = *c.Price
	}
	return j, nil
}

// endpoint pairs the judge's address with the one key that is meant for it.
func (c Config) endpoint() (base *url.URL, key, keyName string, err error) {
	const ownName, hostedName = "LEANBROWSER_JUDGE_KEY", "TYPESAFE_API_KEY"
	own, hostedKey := strings.TrimSpace(c.Key), strings.TrimSpace(c.HostedKey)
	if c.LlamaURL != "" {
		base, err = parseBase("--llama-url", c.LlamaURL)
		return base, own, ownName, err
	}
	hosted, err := parseBase("TYPESAFE_BASE_URL", cmp.Or(strings.TrimSpace(c.HostedURL), hostedBase))
	if c.URL == "" {
		if err == nil && hostedKey == "" && hosted.String() == hostedBase {
			err = ErrNone
		}
		return hosted, hostedKey, hostedName, err
	}
	if base, err = parseBase("--judge-url", c.URL); err == nil && own == "" && hosted != nil && *base == *hosted {
		return base, hostedKey, hostedName, nil
	}
	return base, own, ownName, err
}

// parseBase also takes a base that ends in the API's own path. Its errors leave the text out, since it may hold a key.
func parseBase(setting, text string) (*url.URL, error) {
	anywhere, err := policy.New(policy.Config{Authority: policy.Sovereign})
	if err == nil {
		text, err = anywhere.CheckURL(text)
	}
	var base *url.URL
	if err == nil {
		base, err = url.Parse(text)
	}
	if err != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, fmt.Errorf("%s must be an http or https address with no password or query, such as http://127.0.0.1:8080; a key goes in a variable", setting)
	}
	path := strings.TrimRight(base.Path, "/")
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: strings.TrimSuffix(strings.TrimSuffix(path, "/v1/systemone"), "/v1")}, nil
}

func namesLoopback(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return namesLoopback(host) || (err == nil && addr.Unmap().IsLoopback())
}

// Local tells whether the judge is on loopback, so that nothing leaves the machine.
func (j *Judge) Local() bool { return j.server.local }

// Cost is what input tokens cost, in USD.
func (j *Judge) Cost(inputTokens int) float64 { return float64(inputTokens) * j.price / 1e6 }

// Body is a request as a System One server gets it. A nil Judge gives that for the hosted service.
func (j *Judge) Body(r Request) any {
	model := defaultModel
	if j != nil {
		model = j.model
	}
	return r.wire(model)
}

// Ask answers every question, or fails. It tries twice more after a failure that may pass.
func (j *Judge) Ask(ctx context.Context, r Request) (*Reply, error) { return j.ask(ctx, r, retries) }

// AskOnce is Ask with no second attempt.
func (j *Judge) AskOnce(ctx context.Context, r Request) (*Reply, error) { return j.ask(ctx, r, 0) }

func (j *Judge) ask(ctx context.Context, r Request, retries int) (reply *Reply, err error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	c := caller{j.server, retries}
	if j.readout != nil {
		reply, err = j.readout.ask(ctx, c, r)
	} else {
		var raw rawReply
		if err = c.call(ctx, "/v1/systemone", j.Body(r), &raw); err == nil {
			reply, err = raw.checked(r)
		}
	}
	if err != nil {
		return nil, err
	}
	reply.Model, reply.CostUSD = j.server.safe(reply.Model), j.Cost(reply.Usage.InputTokens)
	return reply, nil
}
