package browser

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// sourceFinder finds positions in the sources of the scripts that the call's tab is running.
func (c *call) sourceFinder(ctx context.Context) sources.Finder {
	finder := sources.Finder{Client: &http.Client{Transport: gateTransport{c.Browser}}, Cache: &c.tab.sourceMaps}
	if !c.tab.stuck && !c.tab.State().Navigating {
		finder.Scripts = c.tab.MappedScripts(ctx)
	}
	return finder
}

// gateTransport sends a request of the server's own through the gate, with none of the browser's cookies.
type gateTransport struct{ *Browser }

func (t gateTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.mu.Lock()
	var g *gate.Gate
	if t.session != nil {
		g = t.session.gate
	}
	t.mu.Unlock()
	if g == nil {
		// An attached browser has none.
		own, err := gate.Start(gate.Options{Policy: t.policy, Resolve: t.resolve})
		if err != nil {
			return nil, err
		}
		g = own
		context.AfterFunc(request.Context(), func() { _ = own.Close() })
	}
	excused := t.insecure()
	return (&http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "socks5", Host: g.Addr()}), DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: excused != nil && excused(request.URL.String())}}).RoundTrip(request) //nolint:gosec // --insecure names the host
}

// placeOfError says where in a stack an error arose: at the first frame that is not a library's, if there is one.
func (c *call) placeOfError(stack string) string {
	frames := sources.InStack(stack)
	if frames == nil {
		return ""
	}
	ctx, cancel := c.extraTime()
	defer cancel()
	finder := c.sourceFinder(ctx)
	var top string
	for i, frame := range frames {
		at, mapped := finder.Original(ctx, frame)
		name := at.File
		if !mapped {
			name, _, _ = strings.Cut(strings.ReplaceAll(name, "#", "?"), "?")
			_, name = path.Split(name)
		}
		place := fmt.Sprintf("%s:%d", cmp.Or(name, "(index)"), at.Line)
		if !strings.Contains(at.File, "node_modules") {
			return place
		} else if i == 0 {
			top = place
		}
	}
	return top
}

// mapPositions puts the sources' positions into the errors and warnings of the present page.
// An earlier one may have run other code under the same addresses.
func (c *call) mapPositions(ctx context.Context, messages []tablog.Message, all bool) {
	wanted := func(m tablog.Message) bool {
		return (m.Level == "error" || m.Level == "warning") && !m.Earlier && (all || !m.Seen)
	}
	if !slices.ContainsFunc(messages, wanted) {
		return
	}
	finder := c.sourceFinder(ctx)
	for i, m := range messages {
		if !wanted(m) {
			continue
		}
		messages[i].Text = finder.Rewrite(ctx, m.Text)
		if at, mapped := finder.Original(ctx, sources.Position{File: m.URL, Line: m.Line, Column: m.Column}); mapped {
			messages[i].Original = at.String()
		}
	}
}
