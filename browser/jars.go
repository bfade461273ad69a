package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// defaultJar is the name of the cookie jar that there always is.
	defaultJar = "default"
	// maxJars is how many others there may be.
	maxJars = 32
	// maxJarName is in bytes, and has room for a site and its account.
	maxJarName = 130
)

func checkJarName(name string) error {
	if len(name) > maxJarName || name != fold.Spaces(snapshot.Clean(name)) {
		return fail(code.InvalidParams, "as must be a short name, such as buyer")
	}
	return nil
}

// errNoTabNamed is the refusal of a call that would use whichever tab is current, once there is a second jar. The lock is held.
func (b *Browser) errNoTabNamed() error {
	if len(b.jars) == 0 {
		return nil
	}
	var open []string
	for _, t := range b.tabs {
		open = append(open, fmt.Sprintf("%s as %s", t.id, b.quote(t.jar)))
	}
	return fail(code.InvalidParams, `there are several cookie jars, so give a tab_id (open: %s), or open a page with as (%q is the first jar)`, cmp.Or(strings.Join(open, ", "), "none"), defaultJar)
}

// latestTab is the tab of a jar that was used last, or nil.
func (b *Browser) latestTab(jar string) (latest *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.syncTabs()
	for _, t := range b.tabs {
		if t.jar == jar && !t.State().Borrowed && (latest == nil || t.usedBy >= latest.usedBy) {
			latest = t
		}
	}
	return latest
}

// enterFor is enter for a batch, whose first step may choose the tab. With reuse, a new_tab step
// becomes a navigation in the latest tab of its jar, if that has one.
func (b *Browser) enterFor(ctx context.Context, request BatchRequest, first *Step, reuse bool) (context.Context, *call, func(), error) {
	tabID, unnamed := request.TabID, request.TabID == "" && request.SnapshotID == ""
	if first.kind().OpensTab && unnamed {
		tabID = order.NewTab
	}
	if reuse && unnamed {
		// Its place in the queue is behind the calls on that tab.
		if t := b.latestTab(first.As); t != nil {
			tabID = t.id
		}
	}
	ctx, c, leave, err := b.enter(ctx, tabID, request.SnapshotID)
	if reuse && unnamed && ctx.Err() == nil && c.tab == nil {
		// The calls before it may have opened one, or closed that one.
		err = c.useLatest(ctx, first.As)
	}
	switch {
	case err != nil:
	case reuse && c.tab != nil && c.tab.jar != first.As:
		err = fail(code.InvalidParams, "%s is in the jar %s; give as or tab_id, not both", c.tab.id, b.quote(c.tab.jar))
	case reuse && c.tab != nil:
		first.Kind, first.As = "navigate", ""
	case c.tab != nil || first.As != "":
	case c.inTurn && (first.kind().Loads || first.kind().Prepares) && !first.kind().OpensTab:
		// A flow or a goal has no way to name a jar for its first page.
		err = c.useLatest(ctx, defaultJar)
	case c.inTurn:
		// Its new tab goes beside the one that the turn is in.
		if t, _ := c.findOwnTab(""); t != nil {
			c.jar = t.jar
		}
	default:
		b.mu.Lock()
		defer b.mu.Unlock()
		err = b.errNoTabNamed()
	}
	return ctx, c, leave, err
}

func (c *call) useLatest(ctx context.Context, jar string) error {
	if t := c.latestTab(jar); t != nil {
		return c.use(ctx, t)
	}
	return nil
}

// openJar returns the session's jar of a name. It makes it on first use, and again after a restart.
func (b *Browser) openJar(ctx context.Context, s *session, name string) (chrome.Jar, error) {
	if name == defaultJar {
		return chrome.Jar{}, nil
	}
	b.starting.Lock()
	defer b.starting.Unlock()
	b.mu.Lock()
	jar, made := s.jars[name]
	full := len(b.jars) >= maxJars && !slices.Contains(b.jars, name)
	b.mu.Unlock()
	if made {
		return jar, nil
	} else if full {
		return jar, fail(code.NotPermitted, "there are %d cookie jars, which is the limit; use one of them, or end them all with browser_close", maxJars)
	}
	jar, err := s.chrome.NewJar(ctx)
	if err != nil && classify(err).Code == code.Internal {
		return jar, fail(code.NotPermitted, "this browser gives no further cookie jar, which a managed policy may forbid (%v)", err)
	} else if err != nil {
		return jar, err
	}
	if err := restore(ctx, s.chrome, jar, b.options.Jars[name]); err != nil {
		return jar, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.jars == nil {
		s.jars = map[string]chrome.Jar{}
	}
	if s.jars[name] = jar; !slices.Contains(b.jars, name) {
		b.jars = append(b.jars, name)
	}
	return jar, nil
}

// jarName is the name of a tab's jar. The Browser's lock is held.
func (s *session) jarName(page *chrome.Tab) string {
	for name, jar := range s.jars {
		if jar == page.Jar() {
			return name
		}
	}
	return defaultJar
}
