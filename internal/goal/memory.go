package goal

import (
	"fmt"
	"maps"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

const (
	maxIdleMoves = 3
	maxVisits    = 5
)

// pastMove is a move that has been tried.
type pastMove struct {
	*move
	from    *page
	receipt receipts.Receipt
	retreat bool
	// left means that it led to another page or tab. It is known once the next page has been seen.
	left, changed bool
}

func (did *pastMove) stale() bool {
	return did.receipt.ErrorCode == code.StaleRef || did.receipt.ErrorCode == code.StaleSnapshot
}

// compare sets changed and left from the page that the move led to, and corrects that page's state by the receipt.
func (did *pastMove) compare(p *page) {
	r := did.receipt
	if unseen := r.Outcome == receipts.Rejected || r.Effect == receipts.None; unseen && !did.stale() && did.action != wait && did.action != scroll && p.url == did.from.url {
		// The core tells a move's effect from what changes by itself, such as a carousel.
		p.state = did.from.state
	} else if r.Effect == receipts.Changed && p.hash(false) == did.from.hash(false) {
		// A time that the move itself has changed is no clock.
		if p.state = did.from.state; p.hash(true) != did.from.hash(true) {
			p.state = p.hash(true)
		}
	}
	did.changed = p.state != did.from.state || p.tab != did.from.tab || (did.action == scroll && r.Effect == receipts.Changed)
	did.left = p.tab != did.from.tab || p.url != did.from.url || (r.Effect == receipts.Navigated && did.changed)
}

// memory keeps a run from going round in circles.
type memory struct {
	// bans hold the moves that are not offered again: in a state, at a URL, or anywhere.
	bans   map[ban]bool
	visits map[string]int
	// made holds the moves that have been made at a URL.
	made map[ban]bool
	// idle counts the moves in a row that changed nothing.
	idle int
	// depth is how many pages each tab has gone on from its first, and home the tab that the run began in.
	depth map[string]int
	home  string
	// entered holds the fields that have been given a value which is not shown.
	entered map[string]bool
	last    *pastMove
}

type ban struct{ where, move string }

func newMemory() memory {
	return memory{bans: map[ban]bool{}, made: map[ban]bool{}, visits: map[string]int{}, depth: map[string]int{}, entered: map[string]bool{}}
}

func (m *memory) banned(p *page, mv *move) bool {
	return m.bans[ban{p.state, mv.id}] || m.bans[ban{p.url, mv.id}] || m.bans[ban{"", mv.family()}]
}

// arrive learns from the page that a move led to.
func (m *memory) arrive(did *pastMove, p *page) {
	r, stale := did.receipt, did.stale()
	did.compare(p)
	m.made[ban{did.from.url, did.place()}] = true
	if m.idle++; did.changed && !stale {
		m.idle = 0
	}
	if r.Outcome == receipts.Unknown {
		m.bans[ban{"", did.family()}] = true
	}
	if (!did.changed || r.ErrorCode != "") && !stale {
		m.bans[ban{did.from.state, did.id}] = true
	}
	if did.action == back {
		m.depth[did.from.tab]--
	} else if did.left && p.tab == did.from.tab {
		m.depth[p.tab]++
	}
	if did.action == typing && !did.value.shown && r.Outcome != receipts.Rejected {
		m.entered[did.family()+did.value.key] = true
	}
	if m.last = did; did.action != scroll || p.state != did.from.state {
		m.visits[p.state]++
	}
}

// banLast keeps the last move from being made again on its page.
func (m *memory) banLast() {
	if m.last != nil && m.last.action != back && m.last.action != wait && m.last.action != scroll {
		m.bans[ban{m.last.from.url, m.last.id}] = true
	}
}

// refused tells whether a move would type a credential again, into a field that the site has emptied.
func (m *memory) refused(mv *move) bool {
	return mv.action == typing && mv.control != nil && mv.control.Value == "" && m.entered[mv.family()+mv.value.key]
}

// stuck gives the reason if the run is.
func (m *memory) stuck(p *page) string {
	switch {
	case m.idle >= maxIdleMoves:
		return fmt.Sprintf("%d moves in a row changed nothing", maxIdleMoves)
	case m.visits[p.state] >= maxVisits:
		return fmt.Sprintf("the same page has been seen %d times", maxVisits)
	}
	return ""
}

// wayBack is to the page before, or out of a tab that the run opened. There is none from the first page.
func (m *memory) wayBack(p *page) *move {
	way := &move{action: back, id: back, prior: unlikely, step: browser.Step{Kind: "back"}}
	if m.depth[p.tab] <= 0 {
		way.step.Kind = "close_tab"
	}
	if (m.depth[p.tab] <= 0 && p.tab == m.home) || p.dialog != nil || m.banned(p, way) {
		return nil
	}
	return way
}

// undo takes the last move back. A click that changed the page in place has no way back.
func (m *memory) undo(p *page) *move {
	switch last := m.last; {
	case last == nil || last.retreat || last.action == back || !last.changed || p.dialog != nil:
		return nil
	case last.left:
		return m.wayBack(p)
	case last.undo != nil:
		return &move{action: "undo", id: "undo " + last.id, target: last.target, step: *last.undo}
	}
	return nil
}

// resume forgets the signs of being stuck, once the user has had a hand in things. What is banned for good stays.
func (m *memory) resume() {
	maps.DeleteFunc(m.bans, func(b ban, _ bool) bool { return b.where != "" })
	clear(m.visits)
	clear(m.entered)
	m.idle, m.last = 0, nil
}

// skip counts a step in which no move was made.
func (m *memory) skip() { m.idle, m.last = m.idle+1, nil }
