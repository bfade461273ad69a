package reply

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// maxURLChars keeps a long address from costing more than its page.
const maxURLChars = 200

func address(url string) string {
	return snapshot.Escape(snapshot.Shorten(strings.Join(strings.Fields(url), "%20"), maxURLChars))
}

// place is the page that the reader knows a tab to be on. Of the next one, only what differs is said.
type place struct{ url, title string }

// moveTo words an address: as a path, if it has the origin of the one before.
func (p *place) moveTo(next string) string {
	origin := originOf(p.url)
	p.url = next
	// A path that starts with two slashes would read as another host.
	if path := strings.TrimPrefix(next, origin); origin != "" && originOf(next) == origin && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		return address(path)
	}
	p.title = ""
	return address(next)
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

var titleSeparator = regexp.MustCompile(` [-–—|·] `)

// retitle words a title without the parts that it ends with as the one before did, such as the site's name.
func (p *place) retitle(next string) string {
	before := p.title
	p.title = next
	for _, at := range titleSeparator.FindAllStringIndex(next, -1) {
		if strings.HasSuffix(before, next[at[0]:]) || before == next[at[1]:] {
			return next[:at[0]]
		}
	}
	return next
}
