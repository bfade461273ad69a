// Package underway tells why a kept run has no end yet. The process that makes
// a run holds a lock, which ends with it, so a kill needs nobody to record it.
package underway

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/socket"
)

// What is said of a run, of a flow or a goal, that has not come to its own end.
const (
	Running = "running"
	// Stopped is by its caller: Ctrl-C, the dashboard's Stop, or a host that cancelled the call.
	Stopped = "stopped"
	// Interrupted means that its process went without a word.
	Interrupted = "interrupted"
)

// patience outlasts readers, which hold the lock for a moment to try it.
const patience = 10 * time.Second

// Lock is the file that stands for one run.
type Lock string

// Hold is called before the run is first written, and release after it is last written.
func (l Lock) Hold() (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return nil, err
	}
	lock, err := socket.Lock(string(l), patience)
	if err != nil {
		return nil, err
	}
	return func() { _, _ = lock.Close(), os.Remove(string(l)) }, nil
}

// HeldDuring reads a run and tells whether it was under way. It looks on both sides, as the run may begin or end meanwhile.
func (l Lock) HeldDuring(read func() error) (held bool, err error) {
	held = socket.Held(string(l))
	err = read()
	return held || socket.Held(string(l)), err
}

// IsStopped tells that a context's owner has ended it, and no time limit.
func IsStopped(ctx context.Context) bool { return errors.Is(context.Cause(ctx), context.Canceled) }
