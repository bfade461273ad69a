package browser

import "github.com/leanbrowser/leanbrowser-mcp/internal/base/code"

// developersPage returns nil if the call's tab shows a developer's page: one from loopback, as
// --serve's files.localhost is too, in a cookie jar that holds nothing of the person's.
// Only there may what a caller has written be evaluated, or reach the page as a server's reply.
func (c *call) developersPage() error {
	if address := c.tab.State().URL; !onLoopback(address) {
		return fail(code.NotPermitted, "this is only for a page from localhost or --serve, and the tab is at %s", c.quote(c.safeURL(address)))
	}
	if c.attached != nil || c.options.Attended {
		return fail(code.NotPermitted, "this is not done in a person's own browser; use a server that has no --cdp-url")
	}
	if held := c.personalIn(c.tab.jar); held != "" {
		return fail(code.NotPermitted, "this is not done in a cookie jar that holds %s; open the page in an empty one, as with browser_open as=dev", held)
	}
	return nil
}

// personalIn says what a jar holds of the person's, if anything.
func (b *Browser) personalIn(jar string) string {
	switch {
	case jar == defaultJar && b.options.Profile != "":
		return "a kept profile"
	case jar == defaultJar && b.options.Storage != nil, b.options.Jars[jar] != nil:
		return "a saved login"
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.session == nil {
		return ""
	}
	return b.session.personal[jar]
}

// entrust records that the jar of the call's tab is about to get something of the person's.
func (c *call) entrust(what string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.session; s != nil {
		if s.personal == nil {
			s.personal = map[string]string{}
		}
		s.personal[c.tab.jar] = what
	}
}
