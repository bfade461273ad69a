package browser

import (
	"cmp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// developersPage returns nil if the call's tab shows a developer's page: one from loopback, as
// --serve's files.localhost is too, in a cookie jar that holds nothing of the person's.
// Only there may what a caller has written be evaluated, or reach the page as a server's reply.
func (c *call) developersPage() error {
	if address := c.tab.State().URL; !onLoopback(address) {
		return fail(code.NotPermitted, "this is only for a page from localhost or --serve, and the tab is at %s", c.quote(c.safeURL(address)))
	}
	return c.developersJar()
}

// developersJar is the half of developersPage that is about the jar.
func (c *call) developersJar() error {
	if c.attached != nil || c.options.Attended {
		return fail(code.NotPermitted, "this is not done in a person's own browser; use a server that has no --cdp-url or --grid-url")
	}
	if held := c.personalIn(c.tab.jar); held != "" {
		return errJarHolds(held)
	}
	return nil
}

const storedSecret, personsInput = "a stored secret", "a person's input"

func errJarHolds(what string) error {
	return fail(code.NotPermitted, "this is not done in a cookie jar that holds %s; open the page in an empty one, as with browser_open as=dev", what)
}

// personalIn says what a jar holds of the person's, if anything.
func (b *Browser) personalIn(jar string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case jar == defaultJar && b.options.Profile != "":
		return "a kept profile"
	case jar == defaultJar && b.options.Storage != nil, b.options.Jars[jar] != nil:
		return "a saved login"
	case b.session != nil && b.session.given[jar] != mockText:
		return b.session.given[jar]
	}
	return ""
}

const mockText = "a mock's text"

// giveTo records that a jar gets something of the person's or a mockText, unless it has had the other:
// a page may run that text as script, which can stay in the jar's storage and wait for a secret.
func (b *Browser) giveTo(jar, what string) (given bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.session
	if s == nil {
		return false
	}
	if s.given == nil {
		s.given = map[string]string{}
	}
	s.given[jar] = cmp.Or(s.given[jar], what)
	return (s.given[jar] == mockText) == (what == mockText)
}

// admitMockText lets a mock have a text on a developer's page, and in an empty tab that may become one.
func (c *call) admitMockText() error {
	check := c.developersPage
	if c.tab.State().URL == "about:blank" {
		check = c.developersJar
	}
	err := check()
	if err == nil && !c.giveTo(c.tab.jar, mockText) {
		return errJarHolds(storedSecret)
	}
	return err
}

// admitSecret lets a stored secret into the jar of the call's tab, which then shows no developer's page.
func (c *call) admitSecret() error {
	if !c.giveTo(c.tab.jar, storedSecret) {
		return fail(code.NotPermitted, "no stored secret is given in a cookie jar where a mock has had a text; use another jar, as with browser_open as=user, or start afresh with browser_close")
	}
	return nil
}
