// Package browser drives a real Chrome for an agent: it reads pages as short
// text with refs, acts on exactly the element that was meant or refuses, and
// connects only where its Options allow.
//
// The methods mirror the tools of the MCP and JSONL doors. A method that fails
// returns an *Error, and with it whatever is known: a receipt, the finished
// steps, a fresh observation. Calls on one tab run in the order of their
// arrival, and calls on different tabs side by side.
package browser

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/idle"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/gate"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Browser is one agent's Chrome. It is safe for concurrent use.
type Browser struct {
	options  Options
	policy   *policy.Policy
	upstream *gate.Upstream
	// attached is nil unless Options.Attach is set.
	attached *attachment
	// parent is the Browser whose Fresh gave this one, if any, and hosts are the Chromes of those that this one gave.
	parent *Browser
	hosts  hosts
	// wrote means that a session ended with a write that TakeWrites has yet to report.
	wrote atomic.Bool
	// secrets are the values that were typed into secret fields.
	secrets secretValues
	queue   order.Queue
	life    context.Context
	// idleTimer is nil unless Options.Idle is set.
	idleTimer *idle.Timer
	// fault and resolve are seams for tests: see chrome.Config and gate.Options.
	fault   func(method string) error
	resolve func(ctx context.Context, host string) ([]netip.Addr, error)

	lastRef, lastSnapshot, lastExtract atomic.Int64
	// closing is held for all of Close, so that each call ends the very epoch that it replaces.
	closing sync.Mutex
	// starting is held while Chrome starts or stops.
	starting sync.Mutex
	// login is what useLogin has put in the place of Options.Storage. starting guards it.
	login    *StorageState
	sweeping sync.WaitGroup
	// unwatch ends Options.Watch for the session that is running. starting guards it.
	unwatch func()

	mu sync.Mutex
	// epoch is cancelled by Close, and with it every call that had arrived.
	epoch    context.Context
	endEpoch context.CancelCauseFunc
	session  *session
	// absence says why there is no session, if there has been one.
	absence *Error
	tabs    []*tab
	lastTab int
	// jars are the names of the cookie jars beside the default one. They outlast a crash, though their cookies do not.
	jars    []string
	current *tab
	// chosenBy is the ticket of the call that made the tab current.
	chosenBy    int64
	notices     []Notice
	blocked     blockedList
	attempts    int
	lastReceipt *receipts.Receipt
	// declined are the destinations that a person has said no to.
	declined []string
	// guards are by jar, since each agent that works beside others has its own.
	guards map[string]*guards
	// jarUses keep calls and a person apart, by jar.
	jarUses   map[string]*semaphore.Weighted
	handovers []*handover
	// steps are the latest, under Options.Watch.
	steps []live.Step
}

// Launch checks the options and returns a Browser. Chrome itself starts on the
// first call that needs it, and runs until Close is called or ctx ends.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	options, err := options.resolved()
	if err != nil {
		return nil, err
	}
	b := &Browser{options: options, life: ctx, guards: map[string]*guards{}, jarUses: map[string]*semaphore.Weighted{}}
	if b.policy, err = policy.New(policy.Config{Authority: options.Authority, Allow: options.Allow, Only: options.Only, Deny: options.Deny, Insecure: options.Insecure,
		ReadOnly: options.ReadOnly, Confirm: options.Confirm, Approved: options.Approved, HowToOpen: options.HowToOpen}); err != nil {
		return nil, err
	}
	if options.Attach != nil {
		b.attached, err = newAttachment(options)
	} else {
		b.upstream, err = gate.ParseUpstream(options.Proxy, os.Getenv)
	}
	if err != nil {
		return nil, err
	}
	b.epoch, b.endEpoch = context.WithCancelCause(ctx)
	b.idleTimer = idle.After(options.Idle, b.closeUnused)
	b.sweeping.Go(func() { launch.Sweep(b.runRoot()) })
	context.AfterFunc(ctx, func() { b.Close() })
	return b, nil
}

func (b *Browser) runRoot() string { return filepath.Join(b.options.Home, "run") }

func (b *Browser) pdfCache() string { return filepath.Join(b.options.Home, "cache", "pdfium") }

// Closed is the result of Close.
type Closed struct {
	Closed bool `json:"closed"`
}

// Close ends Chrome and removes its throwaway profile; in an attached one it
// closes only the tabs that it opened. It waits for no other
// call, but interrupts them all. It can be repeated, and a later Open starts afresh.
func (b *Browser) Close() Closed {
	b.end("the browser was closed", nil)
	return Closed{true}
}

// closeFor is Close with a reason, which the next call's reply gives as a notice.
func (b *Browser) closeFor(reason string) {
	b.end(reason, []Notice{notice("restart", "%s; lost are the earlier tabs, refs and unsaved state", reason)})
}

func (b *Browser) closeUnused() {
	b.mu.Lock()
	running := b.session != nil
	b.mu.Unlock()
	if running {
		b.closeFor(fmt.Sprintf("the browser was closed after %s without a call (--idle)", b.options.Idle))
	}
}

func (b *Browser) end(reason string, notices []Notice) {
	b.closing.Lock()
	defer b.closing.Unlock()
	closed := fail(code.BrowserClosed, "%s; browser_open starts a new one", reason)
	b.mu.Lock()
	b.endEpoch(closed)
	b.mu.Unlock()

	b.starting.Lock()
	defer b.starting.Unlock()
	b.stopWatch()
	b.mu.Lock()
	s := b.session
	b.session, b.absence, b.tabs, b.current, b.notices, b.blocked = nil, closed, nil, nil, notices, blockedList{}
	b.jars = nil
	b.epoch, b.endEpoch = context.WithCancelCause(b.life)
	b.mu.Unlock()
	if s != nil && s.close() {
		b.wrote.Store(true)
	}
	b.hosts.close()
	if b.attached != nil {
		b.attached.endpoint.Withdraw()
	}
	b.leaveGrid()
	b.sweeping.Wait()
}
