package browser

import (
	"encoding/json"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

const (
	// maxFruitless is how often in a row one action may fail or change nothing before it is refused.
	maxFruitless = 2
	// maxIdleWaiting is how long a model may wait, in all, on a page that does not change.
	maxIdleWaiting = 60 * time.Second
	// singlesBeforeHint is how many single actions it takes for a reply to mention batches.
	singlesBeforeHint = 3
)

// guards keep a model from going round in circles. Each refuses once, so one
// that means it can go on. The Browser's lock guards them.
type guards struct {
	last      string
	fruitless int
	waited    time.Duration
	singles   int
	hinted    bool
}

// ownGuards are those of the call's jar. The lock is held.
func (c *call) ownGuards() *guards {
	if c.guards[c.jar] == nil {
		c.guards[c.jar] = new(guards)
	}
	return c.guards[c.jar]
}

// admit refuses an action that has been fruitless too often.
func (g *guards) admit(action string) error {
	if action != g.last || g.fruitless < maxFruitless {
		return nil
	}
	g.fruitless = 0
	return fail(code.RepeatedAction, "this action has failed or changed nothing twice in a row, so it was not done again; try browser_observe with a query, another target, or browser_screenshot. If you mean it, send it once more")
}

func (g *guards) record(action string, fruitful bool) {
	if action != g.last {
		g.last, g.fruitless = action, 0
	}
	if g.fruitless++; fruitful {
		g.fruitless, g.waited = 0, 0
	}
}

// admitWait refuses a wait that would pass the limit; pause is its length if that is fixed.
func (g *guards) admitWait(pause time.Duration) error {
	if g.waited+pause <= maxIdleWaiting {
		return nil
	}
	g.waited = 0
	return fail(code.RepeatedAction, "a minute of waiting has changed nothing on this page; try reload, browser_screenshot or another way. If you mean it, send it once more")
}

// signature is equal for two attempts at the same action.
func (a *attempt) signature() string {
	step := a.step
	step.TimeoutMS = 0
	text, _ := json.Marshal(step)
	if a.tab != nil && step.URL == "" {
		return a.tab.id + string(text)
	}
	return string(text)
}

func (a *attempt) askGuards() error {
	if !a.guarded() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.step.kind().Waits {
		return a.ownGuards().admitWait(time.Duration(a.step.MS) * time.Millisecond)
	}
	// Only a call that repeats the last one goes in circles. Equal steps in one batch are meant.
	if a.acted {
		return nil
	}
	return a.ownGuards().admit(a.signature())
}

func (a *attempt) tellGuards(err error, took time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.step.kind().Waits {
		a.ownGuards().waited += took
		a.ownGuards().last = ""
	} else if a.guarded() {
		a.acted = true
		a.ownGuards().record(a.signature(), a.advanced || (err == nil && (a.effect != receipts.None || a.moved)))
	}
}

func (c *call) pageChanged() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ownGuards().waited = 0
}

func (c *call) hintAtBatching(how running, steps int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.ownGuards()
	g.hinted = g.hinted || steps > 1
	if g.singles += oneIf(how.alone); c.guarded() && !g.hinted && g.singles >= singlesBeforeHint {
		g.hinted = true
		c.note("hint", "browser_batch does several steps in one call, across pages")
	}
}

// guarded is false for the calls of a flow or a goal, which no model makes.
func (c *call) guarded() bool { return c.options.Guards && !c.inTurn }
