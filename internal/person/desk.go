// Package person holds the questions that wait for a person, and the calls that wait with them.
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
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
)

const (
	// patience is how long a question stays open.
	patience = 30 * time.Minute
	// unwatchedPatience is how long a command with no terminal waits for a watcher, since it may be running unattended.
	unwatchedPatience = time.Minute
)

// Desk holds one browser's open questions. Each goes to the host of the call that asks, and to the watchers;
// the first answer counts. The zero value is ready.
type Desk struct {
	// Terminal, if set, is the host of a command's questions, which come through no door.
	Terminal Show
	// Tell, if set, gives a line to whoever runs a command that has no terminal.
	Tell func(format string, args ...any)

	mu sync.Mutex
	// questions are those whose Ask has not returned.
	questions []*question
	// calls are those that have asked, and whose outcome no request has had.
	calls    []*call
	watchers []chan struct{}
	// changed is closed, and forgotten, whenever any of these changes.
	changed chan struct{}
}

// Open is a question that has no answer yet.
type Open struct {
	// ID cannot be guessed, and is never used again.
	ID string `json:"id"`
	browser.Question
	// Asker is the browser whose question it is.
	Asker live.Screen `json:"-"`
}

type question struct {
	Open
	// call is nil for a command's question.
	call *call
	// open is cancelled once the question is answered or withdrawn.
	open  context.Context
	close context.CancelFunc
	// answer and err are what Ask returns.
	answer browser.Answer
	err    error
	// unshown means that the host could not ask, and announced that a reply has sent the agent for a watcher.
	unshown, announced bool
}

// Show puts a question before a person, and returns without waiting. It takes the question away when ctx ends.
// The error of a reply means that the person could not be asked.
type Show func(ctx context.Context, q Open, reply func(browser.Answer, error))

var (
	errNoHost    = code.Fail(code.NotPermitted, "this host cannot ask its user")
	errNoAnswer  = code.Fail(code.NotPermitted, "no person answered in %.0f minutes, which counts as no", patience.Minutes())
	errUnwatched = code.Fail(code.NotPermitted, "no person answered, which counts as no; run the command in a terminal, or have `leanbrowser-mcp watch` open")
	// errNotOpen is for an answer that comes second, or after its question was withdrawn.
	errNotOpen = errors.New("that question is no longer open")
)

// Ask is a browser's Options.Ask. A door's call gets its answer only while a request is there for the outcome,
// so nothing is done behind the back of an agent that was told to wait.
func (d *Desk) Ask(ctx context.Context, asked browser.Question) (browser.Answer, error) {
	q := &question{Open: Open{rand.Text(), asked, live.Asker(ctx)}}
	q.call, _ = ctx.Value(callKey{}).(*call)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errNoAnswer)
	defer cancel()
	q.open, q.close = context.WithCancel(ctx)
	defer q.close()

	d.mu.Lock()
	defer d.mu.Unlock()
	show := d.Terminal
	if q.call != nil {
		show = q.call.host.Show
	}
	if show == nil && asked.Topic == browser.TopicAddress {
		return browser.Answer{}, errNoHost
	}
	d.questions = append(d.questions, q)
	defer d.change()
	defer func() { d.questions = slices.DeleteFunc(d.questions, is(q)) }()
	switch {
	case q.call != nil:
		q.call.noteQuestion(q)
	case show != nil:
		go show(q.open, q.Open, d.replyTo(q))
	default:
		defer d.awaitWatcher(q).Stop()
	}
	d.change()
	for ctx.Err() == nil && (q.isOpen() || (q.call != nil && !q.call.attended())) {
		d.await(ctx, nil)
	}
	err := context.Cause(ctx)
	if err == nil {
		return q.answer, q.err
	}
	if q.call != nil && !q.call.attended() {
		q.call.cancel(err)
	}
	return browser.Answer{}, err
}

func is[T comparable](one T) func(T) bool { return func(other T) bool { return other == one } }

func (q *question) isOpen() bool { return q.open.Err() == nil }

// settle gives a question its outcome, unless it has one. The lock is held.
func (d *Desk) settle(q *question, answer browser.Answer, err error) {
	if q.isOpen() {
		q.answer, q.err = answer, err
		q.close()
		d.change()
	}
}

// replyTo is how a host answers. If it cannot ask, the question is left to the watchers, but for one about an address.
func (d *Desk) replyTo(q *question) func(browser.Answer, error) {
	return func(answer browser.Answer, err error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if err == nil || q.Topic == browser.TopicAddress {
			d.settle(q, answer, err)
		} else {
			q.unshown = true
			d.change()
		}
	}
}

// awaitWatcher is for a command that has no terminal. The lock is held.
func (d *Desk) awaitWatcher(q *question) *time.Timer {
	if d.Tell != nil {
		d.Tell("%s; answer in `leanbrowser-mcp watch`", waitsFor[q.Topic])
	}
	return time.AfterFunc(unwatchedPatience, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if len(d.watchers) == 0 {
			d.settle(q, browser.Answer{}, errUnwatched)
		}
	})
}

// Questions returns the open ones, the oldest first.
func (d *Desk) Questions() []Open {
	d.mu.Lock()
	defer d.mu.Unlock()
	list := []Open{}
	for _, q := range d.questions {
		if q.isOpen() {
			list = append(list, q.Open)
		}
	}
	return list
}

// Answer closes a question. It must come from a person, never from a call or a page.
func (d *Desk) Answer(id string, answer browser.Answer) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.questions, func(q *question) bool { return q.ID == id && q.isOpen() })
	if i < 0 {
		return errNotOpen
	}
	if !answer.Fits(d.questions[i].Question) {
		return errors.New("a yes to that question needs one of its choices")
	}
	d.settle(d.questions[i], answer, nil)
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
		d.watchers = slices.DeleteFunc(d.watchers, is(changed))
		d.change()
	})
	return changed
}

// change wakes all who wait. The lock is held.
func (d *Desk) change() {
	if d.changed != nil {
		close(d.changed)
		d.changed = nil
	}
	for _, changed := range d.watchers {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

// await lets go of the lock until something changes, or ctx or done ends.
func (d *Desk) await(ctx context.Context, done <-chan struct{}) {
	if d.changed == nil {
		d.changed = make(chan struct{})
	}
	changed := d.changed
	d.mu.Unlock()
	defer d.mu.Lock()
	select {
	case <-changed:
	case <-ctx.Done():
	case <-done:
	}
}
