package browser

import (
	"fmt"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// keptSnapshots is how many of a tab's snapshots can be acted on.
	keptSnapshots = 8
	// rememberedSnapshots is how many are remembered, so that a stale one still leads to its tab.
	rememberedSnapshots = 64
)

// kept is an observation that was given out.
type kept struct {
	id       string
	document int
	spent    bool
	// rest is what its cursor continues.
	rest *listing
}

// listing is lines that did not fit one reply.
type listing struct {
	lines  []snapshot.Line
	next   snapshot.Position
	budget int
	title  string
	// below and failed are an Observation's ScreensBelow and LoadFailed.
	below  int
	failed bool
}

func (t *tab) issued(id string) bool {
	return slices.ContainsFunc(t.snapshots, func(s kept) bool { return s.id == id })
}

// keep gives out a new snapshot of the call's tab.
func (c *call) keep(document int, rest *listing) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.tab
	id := fmt.Sprintf("s%d", c.lastSnapshot.Add(1))
	t.snapshots = append(t.snapshots[max(0, len(t.snapshots)-rememberedSnapshots):], kept{id: id, document: document, rest: rest})
	for i := range t.snapshots {
		if t.snapshots[i].document != document || i < len(t.snapshots)-keptSnapshots {
			t.snapshots[i].spent, t.snapshots[i].rest = true, nil
		}
	}
	return id
}

// spend ends the tab's snapshots, so that a call that is sent twice acts once.
func (c *call) spend() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tab.spendSnapshots()
}

// spendSnapshots is called with the Browser's lock held.
func (t *tab) spendSnapshots() {
	for i := range t.snapshots {
		t.snapshots[i].spent, t.snapshots[i].rest = true, nil
	}
	t.extract = nil
}

// snapshot returns a snapshot of the call's tab that can still be acted on.
func (c *call) snapshot(id string) (kept, bool) {
	document := c.tab.State().Document
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.tab.snapshots, func(s kept) bool { return s.id == id && !s.spent && s.document == document })
	if i < 0 {
		return kept{}, false
	}
	return c.tab.snapshots[i], true
}

// refTable pairs the refs that were given out with the keys of their elements.
type refTable struct {
	byKey map[int64]string
	byRef map[string]int64
}

// refOf returns an element's ref, and gives it one when it is first shown.
func (c *call) refOf(key int64) string {
	table := &c.tab.refs
	ref, ok := table.byKey[key]
	if !ok {
		if table.byKey == nil {
			table.byKey, table.byRef = map[int64]string{}, map[string]int64{}
		}
		ref = fmt.Sprintf("e%d", c.lastRef.Add(1))
		table.byKey[key], table.byRef[ref] = ref, key
	}
	return ref
}

// prune forgets the refs of elements that have ended, and of documents that the tab no longer holds.
func (r *refTable) prune(ended []int64, holds func(key int64) bool) {
	drop := func(key int64) {
		delete(r.byRef, r.byKey[key])
		delete(r.byKey, key)
	}
	for _, key := range ended {
		drop(key)
	}
	for key := range r.byKey {
		if !holds(key) {
			drop(key)
		}
	}
}

// nodeOf returns the element that a ref was given to.
func (c *call) nodeOf(ref string) (chrome.Node, error) {
	if key, ok := c.tab.refs.byRef[ref]; ok {
		if node, ok := c.tab.Node(key); ok {
			return node, nil
		}
	}
	return chrome.Node{}, fail(code.StaleRef, "%s is not an element of the page in %s now; look again, or target it by name", ref, c.tab.id)
}
