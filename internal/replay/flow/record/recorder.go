// Package record turns the steps that a browser has done into a flow.
package record

import (
	"slices"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Recorder keeps attempts in memory. The zero value is ready, and it is safe for concurrent use.
type Recorder struct {
	mu       sync.Mutex
	attempts []browser.Attempt
	// phrases counts those of the pages that the attempts hold.
	phrases int
}

// maxAttempts leaves room for failed steps among a full flow's.
const maxAttempts = 2 * flowfile.MaxSteps

// maxPhrases bounds the memory of a long session. The steps past it get weaker checks.
const maxPhrases = 300_000

// Add takes whatever Options.OnAttempt is told, under Options.Describe.
func (r *Recorder) Add(attempt browser.Attempt) {
	if attempt.Receipt == nil || attempt.Receipt.Outcome == receipts.Rejected {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phrases += len(attempt.Before) + len(attempt.After); r.phrases > maxPhrases {
		attempt.Before, attempt.After = nil, nil
	}
	if len(r.attempts) <= maxAttempts {
		r.attempts = append(r.attempts, attempt)
	}
}

// Reset forgets all steps.
func (r *Recorder) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts, r.phrases = nil, 0
}

// Options shape a flow.
type Options struct {
	// Redact is the browser's.
	Redact func(string) string
	// PageErrors has each step that threw no uncaught error ask for none. That suits a developer's test, while most sites throw some that do no harm.
	PageErrors bool
}

// Flow returns the steps that succeeded as a flow, in which each of vars' values has become a var.
// The notes tell what was concealed or left out.
func (r *Recorder) Flow(vars []flowfile.Var, options Options) (f *flowfile.Flow, notes []string, err error) {
	r.mu.Lock()
	attempts := slices.Clone(r.attempts)
	r.mu.Unlock()
	return build(attempts, vars, options)
}
