package gate

import (
	"context"
	"sync"
	"time"
)

const (
	// verdictLife is how long a Checker's verdict stands, which spares each of a page's requests a lookup.
	verdictLife = 5 * time.Second
	maxVerdicts = 1024
)

// Checker judges destinations as a Gate does, for a browser that makes its own
// connections. That browser resolves each name again, so no address is pinned.
// Its methods are safe for concurrent use.
type Checker struct {
	*resolver
	trusted func(host string, port int) bool

	mu       sync.Mutex
	verdicts map[target]verdict
}

type verdict struct {
	expires time.Time
	get     func() error
}

// NewChecker uses neither Upstream nor Dial. A name that does not resolve here
// fails, unless trusted says that the browser may resolve it to anything.
func NewChecker(opts Options, trusted func(host string, port int) bool) *Checker {
	return &Checker{resolver: newResolver(opts, defaultLimits), trusted: trusted, verdicts: map[target]verdict{}}
}

// Admit judges a request, and makes a failure known through OnBlocked and Failure.
func (c *Checker) Admit(ctx context.Context, host string, port int) error {
	err := c.Check(ctx, host, port)
	c.record(newTarget(host, port), err)
	return err
}

// Check judges a destination and tells no one. Its errors are fit to show.
func (c *Checker) Check(ctx context.Context, host string, port int) error {
	t := newTarget(host, port)
	// Before DNS: a lookup of a forbidden name would carry data out by itself.
	if err := c.opts.Policy.CheckHost(t.host, t.port); err != nil {
		return err
	}
	c.mu.Lock()
	v := c.verdicts[t]
	if time.Now().After(v.expires) {
		if len(c.verdicts) >= maxVerdicts {
			clear(c.verdicts)
		}
		v = verdict{time.Now().Add(verdictLife), sync.OnceValue(func() error { return c.lookUp(ctx, t) })}
		c.verdicts[t] = v
	}
	c.mu.Unlock()
	err := v.get()
	if ctx.Err() != nil {
		// A lookup that its caller cut short says nothing of the name.
		c.mu.Lock()
		delete(c.verdicts, t)
		c.mu.Unlock()
	}
	return err
}

// Forget drops the verdicts, for when the policy has changed.
func (c *Checker) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.verdicts)
}

func (c *Checker) lookUp(ctx context.Context, t target) error {
	ctx, cancel := context.WithTimeout(ctx, c.limits.connect)
	defer cancel()
	_, err := c.allowedAddrs(ctx, t, c.trusted(t.host, t.port))
	return err
}
