package chrome

import (
	"sync"
	"time"
)

// idleAfter is how long after its last use a tab's animations are slowed.
const idleAfter = 3 * time.Second

// idleness tracks the uses of a tab.
type idleness struct {
	sync.Mutex
	uses  int
	timer *time.Timer
	idle  bool
}

// hasWindow tells whether a person may see the browser's tabs for themselves.
func (b *Browser) hasWindow() bool { return b.config.Headed || b.attachment != nil }

// Use lets the tab animate until a little after done is called. A tab that a person may be watching always does.
func (t *Tab) Use() (done func()) {
	if t.browser.hasWindow() {
		return func() {}
	}
	state := &t.idleness
	state.Lock()
	defer state.Unlock()
	if state.uses++; state.timer != nil {
		state.timer.Stop()
	}
	t.setIdle(false)
	return func() {
		state.Lock()
		defer state.Unlock()
		if state.uses--; state.uses == 0 {
			state.timer = time.AfterFunc(idleAfter, func() {
				state.Lock()
				defer state.Unlock()
				t.setIdle(state.uses == 0)
			})
		}
	}
}

// setIdle is called with the idleness's lock held.
func (t *Tab) setIdle(idle bool) {
	if t.idleness.idle == idle {
		return
	}
	t.idleness.idle = idle
	for _, w := range t.liveWorlds() {
		w.notify(map[bool]string{true: "goIdle", false: "endIdle"}[idle])
	}
}
