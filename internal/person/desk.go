// Package person holds the questions that wait for a person.
package person

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// patience is how long a question stays open.
const patience = 30 * time.Minute

// Desk holds one browser's open questions. Each goes to the host of the call that asks, and to the watchers;
// the first answer counts. The zero value is ready.
type Desk struct {
	mu       sync.Mutex
	open     []*question
	watchers []chan struct{}
}

// Open is a question that has no answer yet.
type Open struct {
	// ID cannot be guessed, and is never used again.
	ID string `json:"id"`
	browser.Question
}

type question struct {
	Open
	// answered has room for the one answer.
	answered chan browser.Answer
}

// Host asks the person behind a call, until ctx ends. An error means that it cannot.
type Host func(ctx context.Context, q Open) (browser.Answer, error)

type hostKey struct{}

// WithHost returns a context whose calls put their questions to a host.
func WithHost(ctx context.Context, host Host) context.Context {
	return context.WithValue(ctx, hostKey{}, host)
}

var (
	errNoHost   = code.Fail(code.NotPermitted, "this host cannot ask its user")
	errNoAnswer = code.Fail(code.NotPermitted, "nobody answered in %.0f minutes, which counts as no", patience.Minutes())
	// ErrNotOpen is for an answer that comes second, or after its question was withdrawn.
	ErrNotOpen = errors.New("that question is no longer open")
)

// Ask is a browser's Options.Ask.
func (d *Desk) Ask(ctx context.Context, asked browser.Question) (browser.Answer, error) {
	host, _ := ctx.Value(hostKey{}).(Host)
	if host == nil && asked.Topic == browser.TopicAddress {
		return browser.Answer{}, errNoHost
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errNoAnswer)
	defer cancel()
	q := &question{Open{rand.Text(), asked}, make(chan browser.Answer, 1)}
	d.mu.Lock()
	d.open = append(d.open, q)
	d.tellWatchers()
	d.mu.Unlock()
	defer d.close(q)
	if host != nil {
		go func() {
			if answer, err := host(ctx, q.Open); err == nil {
				_ = d.Answer(q.ID, answer)
			}
		}()
	}
	select {
	case answer := <-q.answered:
		return answer, nil
	case <-ctx.Done():
		return browser.Answer{}, context.Cause(ctx)
	}
}

func (d *Desk) close(q *question) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.open = slices.DeleteFunc(d.open, func(other *question) bool { return other == q })
	d.tellWatchers()
}

// Questions returns the open ones, the oldest first.
func (d *Desk) Questions() []Open {
	d.mu.Lock()
	defer d.mu.Unlock()
	list := make([]Open, len(d.open))
	for i, q := range d.open {
		list[i] = q.Open
	}
	return list
}

// Answer closes a question. It must come from a person, never from a call or a page.
func (d *Desk) Answer(id string, answer browser.Answer) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.open, func(q *question) bool { return q.ID == id })
	if i < 0 {
		return ErrNotOpen
	}
	if !answer.Fits(d.open[i].Question) {
		return errors.New("a yes to that question needs one of its choices")
	}
	d.open[i].answered <- answer
	d.open = slices.Delete(d.open, i, i+1)
	d.tellWatchers()
	return nil
}

// Watch returns a channel that has a value whenever Questions may have changed, until ctx ends.
// Watch only while a person looks: a call then waits for them, in place of sending its agent to fetch one.
func (d *Desk) Watch(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.watchers = append(d.watchers, changed)
	context.AfterFunc(ctx, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.watchers = slices.DeleteFunc(d.watchers, func(other chan struct{}) bool { return other == changed })
	})
	return changed
}

func (d *Desk) tellWatchers() {
	for _, changed := range d.watchers {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}
