package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// tab is a Chrome tab and what the agent has been told of it. The call whose
// turn it is owns the fields, but for snapshots, usedBy and unreported, which the Browser's lock guards.
type tab struct {
	*chrome.Tab
	id string
	// jar is the name of its cookie jar, and usedBy the ticket of the last call on it.
	jar    string
	usedBy int64
	// unreported marks a popup that no reply in its jar has told of yet.
	unreported bool
	snapshots  []kept
	refs       refTable
	shown      shownView
	// areas are the navigation bars and footers that have been shown, and in which document.
	areas      map[string]int
	toolbars   toolbars
	extract    *extraction
	sourceMaps sources.Cache
	// busy means that the page had not come to rest when the last action ended.
	busy bool
	// stuck means that the page has failed to answer.
	stuck bool
	// personHad means that a person has taken it over since the last reply about it.
	personHad bool
	// typedInto is the field that the last input was typed into, if any.
	typedInto chrome.Node
	// beforeDialog is the page before the step that opened a dialog.
	beforeDialog baseline
}

// syncTabs brings the list of tabs up to date with Chrome's. The lock is held.
func (b *Browser) syncTabs() {
	if b.session == nil {
		return
	}
	if lostBy := b.session.chrome.Err(); lostBy != nil {
		if b.absence == nil {
			var lost []string
			for _, t := range b.tabs[:min(len(b.tabs), 5)] {
				lost = append(lost, t.id+" "+snapshot.Shorten(b.safeURL(t.State().URL), 100))
			}
			what := "Chrome had exited and was started again"
			if b.attached != nil {
				what = "the connection to the browser was lost and made again"
			}
			b.notices = addNotice(b.notices, notice("restart", "%s; lost are its unsaved state, its refs and its tabs (%s)", what, strings.Join(lost, ", ")))
			b.absence, b.tabs, b.current = b.explain(lostBy), nil, nil
		}
		return
	}
	open := slices.DeleteFunc(b.session.chrome.Tabs(), func(page *chrome.Tab) bool { return !b.mayShow(page) })
	for _, page := range open {
		if b.tabOf(page) == nil {
			b.lastTab++
			b.tabs = append(b.tabs, &tab{Tab: page, id: fmt.Sprintf("t%d", b.lastTab), jar: b.session.jarName(page), unreported: page.Opener != nil, areas: map[string]int{}, toolbars: toolbars{}})
		}
	}
	b.tabs = slices.DeleteFunc(b.tabs, func(t *tab) bool { return !slices.Contains(open, t.Tab) })
	if b.current != nil && !slices.Contains(b.tabs, b.current) {
		b.current = b.tabAfter(b.current)
	}
}

func (b *Browser) tabOf(page *chrome.Tab) *tab {
	if i := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.Tab == page }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

// tabAfter is the tab that becomes current when one closes: its opener, else the newest of its jar. The lock is held.
func (b *Browser) tabAfter(closed *tab) *tab {
	if opener := b.tabOf(closed.Opener); opener != nil && opener.jar == closed.jar {
		return opener
	}
	return b.newestTab(closed.jar)
}

// newestTab is never a borrowed one, which is used only when it is asked for. The lock is held.
func (b *Browser) newestTab(jar string) *tab {
	for _, t := range slices.Backward(b.tabs) {
		if t.jar == jar && !t.State().Borrowed {
			return t
		}
	}
	return nil
}

// known returns the tab for a Chrome tab, or nil if it has closed.
func (b *Browser) known(page *chrome.Tab) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.syncTabs()
	return b.tabOf(page)
}

// findTab returns the tab that has an id, or for none the current one.
func (b *Browser) findTab(id string) (*tab, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.syncTabs()
	var ids []string
	for _, t := range b.tabs {
		if t.id == id || (id == "" && t == b.current) {
			t.Take()
			return t, nil
		}
		ids = append(ids, t.id)
	}
	switch {
	case b.absence != nil:
		return nil, b.absence
	case len(ids) == 0 && b.attached != nil && b.attached.share:
		return nil, fail(code.TabNotFound, "no page is open; start with browser_open, or with browser_tabs for those of the browser's owner")
	case len(ids) == 0:
		return nil, fail(code.TabNotFound, "no page is open; start with browser_open")
	case id == "" && b.newestTab(defaultJar) != nil:
		return b.newestTab(defaultJar), nil
	case id == "":
		return nil, fail(code.TabNotFound, "no tab is in use; start with browser_open, or give the tab_id of a shared one: %s", strings.Join(ids, ", "))
	}
	return nil, fail(code.TabNotFound, "there is no tab %s; open are %s", b.quote(id), strings.Join(ids, ", "))
}

// openTab moves the call to a new, empty tab in its jar.
func (c *call) openTab(ctx context.Context) error {
	s, err := c.start(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, navigationTimeout)
	defer cancel()
	jar, err := c.openJar(ctx, s, c.jar)
	if err != nil {
		return err
	}
	page, err := s.chrome.NewTabIn(ctx, jar)
	if errors.Is(err, chrome.ErrTabCrashed) {
		// What killed one tab may have killed the process that Chrome keeps ready for the next.
		page, err = s.chrome.NewTabIn(ctx, jar)
	}
	if err != nil {
		return err
	}
	t := c.known(page)
	if t == nil {
		return chrome.ErrTabClosed
	}
	return c.use(ctx, t)
}

// leaveClosedTab moves the call on from a tab that has closed.
func (c *call) leaveClosedTab(ctx context.Context) {
	c.mu.Lock()
	c.syncTabs()
	next, where := c.tabAfter(c.tab), ""
	if len(c.jars) > 0 {
		where = " as " + c.quote(c.tab.jar)
	}
	c.mu.Unlock()
	if next == nil {
		c.note("tab_closed", "%s has closed; no tab is open%s", c.tab.id, where)
		c.tab, c.noTab = nil, fail(code.TabNotFound, "no page is open%s; start with browser_open", where)
		return
	}
	c.note("tab_closed", "%s has closed; now in %s", c.tab.id, next.id)
	_ = c.use(ctx, next) // the failure is kept in noTab
}

// TabList is the result of Tabs.
type TabList struct {
	Tabs []Tab `json:"tabs"`
}

// Tab describes an open tab.
type Tab struct {
	TabID string `json:"tab_id"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Active marks the current tab, which calls use when they name none.
	Active bool `json:"active"`
	// As is the name of its cookie jar, once there is more than one.
	As string `json:"as,omitempty"`
	// Shared marks a tab of an attached browser's owner.
	Shared bool `json:"shared,omitempty"`
}

// Tabs lists the open tabs. It asks no page, so a hung one does not hold it.
func (b *Browser) Tabs(ctx context.Context) (*TabList, error) {
	ctx, _, leave, err := b.enter(ctx, order.NewTab, "")
	defer leave()
	if err == nil {
		err = b.checkSharedTabs(ctx)
	}
	if err != nil {
		return nil, b.explain(err)
	}
	b.mu.Lock()
	b.syncTabs()
	tabs, current, severalJars := slices.Clone(b.tabs), b.current, len(b.jars) > 0
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	list := &TabList{Tabs: []Tab{}}
	for _, t := range tabs {
		// A tab that is between documents has no title to give.
		title, _ := t.Title(ctx)
		address := t.State().URL
		b.hideTypedSoFar()
		list.Tabs = append(list.Tabs, Tab{TabID: t.id, URL: b.safeURL(address), Title: b.safeTitle(title), Active: t == current, Shared: t.State().Borrowed})
		if severalJars {
			list.Tabs[len(list.Tabs)-1].As = t.jar
		}
	}
	return list, nil
}
