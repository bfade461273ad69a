package browser

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

const (
	once, always = "once", "always"
	// maxDeclined is how many addresses a person declines before they are asked about no more, which ends a search of ports.
	maxDeclined = 3
	// maxShownAddresses is as many as a person will read.
	maxShownAddresses = 8
)

// askAddressAhead asks the person what a step with this URL would ask, so that a flow can be refused before its first step.
// It fails if they decline. Otherwise Plan tells whether the URL is now allowed.
func (b *Browser) askAddressAhead(ctx context.Context, url string) error {
	url, refusal := b.policy.CheckURL(url)
	if refusal == nil || url == "" {
		return nil
	}
	defer b.idleTimer.Use()()
	c := &call{Browser: b}
	err := c.askAddress(ctx, url, nil)
	b.mu.Lock()
	for _, note := range c.notes {
		b.notices = addNotice(b.notices, note)
	}
	b.mu.Unlock()
	if err != nil {
		return b.explain(err)
	}
	return nil
}

// callerURL is policy's CheckURL for the step's own URL, about which a person may be asked.
func (a *attempt) callerURL(ctx context.Context) (string, error) {
	url, refusal := a.policy.CheckURL(a.step.URL)
	if refusal == nil || url == "" {
		return url, refusal
	}
	if err := a.askAddress(ctx, url, nil); err != nil {
		return url, err
	}
	return a.policy.CheckURL(url)
}

// loadCallerURL goes to a URL that callerURL has passed. That a name leads to a local address shows only when the gate has looked it up.
func (a *attempt) loadCallerURL(ctx context.Context, url string) error {
	start := func(ctx context.Context) error { return a.tab.Navigate(ctx, url) }
	earlier := len(a.policy.Approved())
	err := a.load(ctx, start)
	if !code.Is(err, code.NetworkBlocked, code.NavigationFailed) {
		return err
	}
	a.mu.Lock()
	s := a.session
	cause := a.causeOf(s, url)
	a.mu.Unlock()
	// If it was a redirect that was refused, the caller's destination has no failure.
	if refusal, refused := errors.AsType[*gate.Refusal](cause); refused {
		if err := a.askAddress(ctx, url, refusal.Answers); err != nil {
			return err
		}
	}
	// The approval may also be one that a page which loads beside this one has asked for.
	host, port := destinationOf(url)
	if s == nil || !slices.ContainsFunc(a.policy.Approved()[earlier:], func(given policy.Approval) bool { return given.Host == host && given.Port == port }) {
		return err
	}
	if s.checker != nil {
		s.checker.Forget()
	}
	return a.load(ctx, start)
}

// askAddress has a person approve a URL's destination at these addresses, if one may be asked.
// Its error is for a no, or for the call's end. Where nobody answers, the policy's refusal stands.
func (c *call) askAddress(ctx context.Context, url string, answers []netip.Addr) error {
	if o := c.options; o.NoAsk || o.Authority != "" || len(o.Only) > 0 {
		return nil
	}
	if c.askingAddress != nil {
		c.askingAddress.Lock()
		defer c.askingAddress.Unlock()
	}
	host, port := destinationOf(url)
	needed, ok := c.policy.ApprovalFor(host, port, answers)
	if !ok || len(needed.Destination()) > maxCited || len(needed.Addresses) > maxShownAddresses {
		return nil
	}
	declined := fail(code.NetworkBlocked, "%s is blocked: the user was asked and has declined, and is not asked again until the server restarts", needed.Destination())
	c.mu.Lock()
	before := c.declined
	c.mu.Unlock()
	if slices.Contains(before, needed.Destination()) {
		return declined
	} else if len(before) >= maxDeclined {
		return nil
	}
	answer, err := c.askPerson(ctx, c.addressQuestion(needed))
	switch {
	case err != nil:
		return context.Cause(ctx)
	case !answer.Yes:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.declined = append(c.declined, needed.Destination())
		return declined
	}
	if c.policy.Approve(needed); answer.Choice == always {
		if err := c.options.KeepApproval(needed); err != nil {
			c.note("limit", "%s is open only until this server ends, since the approval could not be stored: %v", needed.Destination(), err)
		}
	}
	return nil
}

func (b *Browser) addressQuestion(needed policy.Approval) Question {
	where := "on this computer"
	if slices.ContainsFunc(needed.Addresses, func(addr netip.Addr) bool { return !addr.IsLoopback() }) {
		where = "on a private network"
	}
	if needed.Host != needed.Addresses[0].String() {
		where += " (" + strings.Trim(fmt.Sprint(needed.Addresses), "[]") + ")"
	}
	q := Question{Topic: TopicAddress, Choices: []string{once}, Text: fmt.Sprintf(
		"Let the agent's browser open %s? It is %s. Every page in that browser can then send requests to it.\nonce: until this server ends.", b.cite(needed.Destination()), where)}
	if b.options.KeepApproval != nil {
		q.Choices, q.Text = append(q.Choices, always), q.Text+"\nalways: until you run `leanbrowser-mcp config unset approved`."
	}
	return q
}
