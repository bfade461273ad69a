package journal

import (
	"hash/maphash"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/kind"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

const (
	// largeReply is twice a default view.
	largeReply = 8000
	// A sequence has at least this many steps.
	minSequence = 3
	// maxTraces bounds the servers that are followed at once.
	maxTraces = 1000
)

// cost is what some calls took.
type cost struct {
	// count is how many times the thing happened.
	count, calls int
	bytes, ms    int64
}

func (c *cost) add(calls int, bytes, ms int64) {
	c.count, c.calls, c.bytes, c.ms = c.count+1, c.calls+calls, c.bytes+max(bytes, 0), c.ms+max(ms, 0)
}

// patterns finds the calls that could have been saved.
type patterns struct {
	unbatched, looks, pictures, idleClicks, pauses cost
	// large is what replies had beyond largeReply, by tool.
	large     rows[cost]
	traces    map[string]*trace
	sequences map[sequenceKey]*sequence
}

// trace is where one server's calls have got to.
type trace struct {
	// acted means that its last call was an action that succeeded.
	acted bool
	// The rest describes the successful calls since its last browser_open.
	host         string
	kinds        maphash.Hash
	steps, calls int
}

// A sequence is the same kinds of step in the same order, from opening a page of one site.
type sequenceKey struct {
	host  string
	kinds uint64
}

type sequence struct {
	steps int
	// cost counts its runs, and the calls that a flow would have saved in all but the first.
	cost
}

var kindsSeed = maphash.MakeSeed()

func (h *patterns) add(l *line, steps []stepRecord) {
	for _, step := range steps {
		if step.Target == "time" && step.Failure == "" {
			h.pauses.add(0, 0, step.DurationMS)
		}
	}
	if l.Operation != toolCall {
		return
	}
	t := h.traces[l.TraceID]
	if t == nil {
		if len(h.traces) >= maxTraces {
			h.endTraces()
		}
		t = &trace{}
		h.traces[l.TraceID] = t
	}
	acted := t.acted
	if t.acted = l.Failure == "" && len(steps) > 0; l.Failure != "" {
		return
	}
	switch {
	case l.Tool == "browser_screenshot":
		h.pictures.add(1, 0, l.DurationMS)
	case l.Tool == "browser_observe" && acted:
		h.looks.add(1, l.BytesOut, l.DurationMS)
	case l.Tool == "browser_act" && kind.Of(l.Kind).Clicks && l.Effect == receipts.None:
		h.idleClicks.add(1, l.BytesOut, l.DurationMS)
	case l.Tool == "browser_act" && acted:
		h.unbatched.add(1, l.BytesOut, 0)
	case l.BytesOut > largeReply:
		h.large.of(l.Tool).add(0, l.BytesOut-largeReply, 0)
	}
	if l.Tool == "browser_open" {
		h.endSequence(t)
		t.host = l.Host
		t.kinds.SetSeed(kindsSeed)
	}
	if l.Tool == "browser_open" || l.Tool == "browser_act" || l.Tool == "browser_batch" {
		t.calls, t.steps = t.calls+1, t.steps+len(steps)
		for _, step := range steps {
			_, _ = t.kinds.WriteString(step.Kind)
		}
	}
}

func (h *patterns) endSequence(t *trace) {
	if t.host != "" && t.steps >= minSequence {
		key := sequenceKey{t.host, t.kinds.Sum64()}
		if r := h.sequences[key]; r != nil {
			r.add(t.calls-1, 0, 0)
		} else if len(h.sequences) < 10*maxRows {
			h.sequences[key] = &sequence{t.steps, cost{count: 1}}
		}
	}
	t.steps, t.calls = 0, 0
}

func (h *patterns) endTraces() {
	for _, t := range h.traces {
		h.endSequence(t)
	}
	clear(h.traces)
}
