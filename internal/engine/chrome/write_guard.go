package chrome

import (
	"context"
	"hash/maphash"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Under Config.WriteRule every request of the browser is paused, after its tab's mocks and logins and before the gate.
// A write that has a rule goes on only through a Claim. Which step sent it is a guess. That decides what is
// reported and whether a person is asked, but a wrong guess never lets a write go.

const (
	// maxStopped bounds each list of stopped writes, and maxKnownWrites each map of what is known about writes.
	maxStopped, maxKnownWrites = 100, 1000
	// pollsAfter is how often a page must send the same write by itself for the next to be taken for a poll.
	pollsAfter = 2
)

// WebSocket is the Method of a Write that is one. It is never held, since nobody would see what it then carries.
const WebSocket = "WebSocket"

// Write is a request that has a rule.
type Write struct {
	Method, URL string
	Rule        policy.WriteRule
	// Why is set once it has been stopped.
	Why StopReason
}

// StopReason says why a Write was not sent.
type StopReason int

// The reasons.
const (
	// Forbidden is a write that no person could have let go.
	Forbidden StopReason = iota + 1
	// Unclaimed is one that no step set off.
	Unclaimed
	// Refused is one that got no yes.
	Refused
	// Withdrawn is one that its page had given up when the yes came.
	Withdrawn
)

// writeGuard is what a Browser knows of the writes that it has stopped. The Browser's lock guards it.
type writeGuard struct {
	// unreported are those that no Claim has.
	unreported []Write
	// lost is the first of them, for TakeLostWrite, that was neither a poll nor a report.
	lost *Write
	// unsent are the network ids of all.
	unsent map[string]bool
}

// pausedWrite is a Write that waits in Chrome. A WebSocket has no session.
type pausedWrite struct {
	Write
	session cdp.Session
	event   pausedEvent
	onward  fetch.ContinueRequestParams
}

func onlyReads(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// forward lets a paused request go, unless it is a write that has a rule. The lock is held.
func (b *Browser) forward(t *Tab, s cdp.Session, e pausedEvent, onward fetch.ContinueRequestParams) {
	w := pausedWrite{Write{Method: e.Request.Method, URL: e.Request.URL}, s, e, onward}
	guarded := false
	if b.config.WriteRule != nil && !onlyReads(w.Method) {
		w.Rule, guarded = b.config.WriteRule(w.URL)
	}
	if guarded {
		b.judge(t, w)
	} else {
		cdp.Post(s, fetch.ContinueRequest, b.continueParams(w))
	}
}

// continueParams returns what lets a paused request go on, and notes a write for TakeWrites. The lock is held.
func (b *Browser) continueParams(w pausedWrite) fetch.ContinueRequestParams {
	if e := w.event; w.session == b.root && b.writeBegan(string(e.RequestID), e.Type, e.sent()) {
		w.onward.InterceptResponse = new(true)
	}
	return w.onward
}

// RefusesSocket tells whether a WebSocket's origin has a rule, and if so counts it as a write that was stopped.
func (b *Browser) RefusesSocket(origin string) bool {
	if b.config.WriteRule == nil {
		return false
	}
	w := pausedWrite{Write: Write{Method: WebSocket, URL: origin}}
	rule, guarded := b.config.WriteRule(origin)
	if w.Rule, w.event.Request.URL = rule, origin; guarded {
		b.update(func() { b.judge(nil, w) })
	}
	return guarded
}

// judge gives a write to the Claim of the step that set it off, or stops it. t is its tab, if that is known. The lock is held.
func (b *Browser) judge(t *Tab, w pausedWrite) {
	tabs := []*Tab{t}
	if t == nil {
		tabs = b.sendersOf(w.event)
	}
	mayGo, incidental := w.Rule.Confirm && w.Method != WebSocket, w.isReport(tabs)
	var claims []*Claim
	for _, t := range tabs {
		c := t.claim
		if mayGo && c != nil && c.covers(w) {
			c.agreed[w.chain()] = true
			cdp.Post(w.session, fetch.ContinueRequest, b.continueParams(w))
			return
		}
		own := t.claims(w)
		if incidental = t.doc.polls(w, own) || incidental; own && !incidental && !slices.Contains(claims, c) {
			claims = append(claims, c)
		}
	}
	if w.Why = Forbidden; mayGo {
		// If two steps may have sent it, a person could be shown the wrong one.
		if len(claims) == 1 && claims[0].hold(w) {
			return
		}
		if w.Why = Unclaimed; len(claims) == 1 {
			w.Why = Refused
		}
	}
	b.stopWrite(w, claims...)
	if claims == nil && !incidental && b.guard.lost == nil {
		b.guard.lost = &w.Write
	}
}

// claims tells whether a write may be the doing of the tab's step. What a page sends as it
// loads or as it goes is its own, but for a form that takes its place. The lock is held.
func (t *Tab) claims(w pausedWrite) bool {
	atRest := !t.act.leaves && !t.traffic.loading
	return t.claim != nil && t.claim.isOpen() && (t.claim.byPerson || w.event.Type == "Document" || atRest)
}

// isReport tells whether the write is analytics or the like, sent to a third party. A host that the operator has named is no third party.
func (w pausedWrite) isReport(tabs []*Tab) bool {
	r := w.event.sent()
	pages := []string{r.Headers.Origin}
	for _, t := range tabs {
		pages = append(pages, t.doc.url)
	}
	if w.Rule.Host != "" {
		pages = append(pages, w.URL)
	}
	return r.isReport(w.event.Type, pages...)
}

// sendersOf returns the tab that has a request's frame. A worker has none, so then it returns all that could use it. The lock is held.
func (b *Browser) sendersOf(e pausedEvent) (tabs []*Tab) {
	origin := e.requestHeader("Origin")
	for _, t := range b.tabs {
		_, inIt := t.doc.frames[e.FrameID]
		if _, remote := t.remote[e.FrameID]; inIt || remote || t.isMain(e.FrameID) {
			return []*Tab{t}
		}
		shows := !strings.HasPrefix(origin, "http") || originOf(t.doc.url) == origin
		for _, address := range t.doc.frames {
			shows = shows || originOf(address) == origin
		}
		if shows {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

var writeSeed = maphash.MakeSeed()

// polls tells whether the document keeps sending this very write by itself, as a heartbeat.
// One that a step has sent stays a step's, however often the page tries it again.
func (d *document) polls(w pausedWrite, inStep bool) bool {
	if w.event.Type == "Document" {
		return false
	}
	path, _, _ := strings.Cut(w.URL, "?")
	key := maphash.String(writeSeed, w.Method+" "+path+" "+string(w.event.Request.Body))
	if d.repeats == nil || len(d.repeats) >= maxKnownWrites {
		d.repeats = map[uint64]int{}
	}
	switch seen := d.repeats[key]; {
	case seen >= pollsAfter:
		return true
	case inStep:
		d.repeats[key] = -1
	case seen >= 0:
		d.repeats[key]++
	}
	return false
}

// stopWrite fails a write, and tells some claims of it, or else the next reply. The lock is held.
func (b *Browser) stopWrite(w pausedWrite, claims ...*Claim) {
	switch e := w.event; {
	case w.Method == WebSocket:
	case e.Type == "Document":
		// With any other reason, an error page would take the place of the form.
		e.fail(w.session, network.ErrorReasonAborted)
		b.formStopped(e)
	default:
		e.fail(w.session, network.ErrorReasonBlockedByClient)
	}
	if b.guard.unsent == nil || len(b.guard.unsent) >= maxKnownWrites {
		b.guard.unsent = map[string]bool{}
	}
	// Whoever redirected it has had it.
	b.guard.unsent[w.event.NetworkID] = w.event.Redirected == ""
	for _, c := range claims {
		c.stopped = keepWrite(c.stopped, w.Write)
	}
	if claims == nil {
		b.guard.unreported = keepWrite(b.guard.unreported, w.Write)
	}
}

func keepWrite(list []Write, w Write) []Write {
	if len(list) >= maxStopped || slices.Contains(list, w) {
		return list
	}
	return append(list, w)
}

// formStopped drops the FormResent happening of a form that was stopped, and closes a popup that was opened for its answer. The lock is held.
func (b *Browser) formStopped(e pausedEvent) {
	t := b.tabByID(target.ID(e.FrameID))
	if t == nil {
		return
	}
	t.happenings = slices.DeleteFunc(t.happenings, func(h Happening) bool { return h.Kind == FormResent })
	if t.isBlankPopup() {
		cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	}
}

// anySent tells whether any of some writes, by id, has not been stopped. The lock is held.
func (b *Browser) anySent(writes map[string]bool) bool {
	for id := range writes {
		if !b.guard.unsent[id] {
			return true
		}
	}
	return false
}

// TakeStoppedWrites returns those that were no step's, since the last call.
func (b *Browser) TakeStoppedWrites() []Write { return take(b, &b.guard.unreported) }

// TakeLostWrite returns the first of them since its own last call that was neither a poll nor a report, or nil.
func (b *Browser) TakeLostWrite() *Write { return take(b, &b.guard.lost) }

// stopEarlyWorkers ends the service workers that a kept profile woke before interception began, which never reaches them.
// Chrome starts each again when it is needed.
func (b *Browser) stopEarlyWorkers(ctx context.Context) error {
	var early []target.ID
	for first := true; ; first = false {
		found, err := cdp.Call(ctx, b.root, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "service_worker"}}})
		var running []target.ID
		for _, worker := range found.TargetInfos {
			if first || slices.Contains(early, worker.TargetID) {
				running = append(running, worker.TargetID)
			}
		}
		if early = running; err != nil || early == nil {
			return err
		}
		b.closeTargets(ctx, early)
		// No event tells of the end of a worker that is not attached.
		time.Sleep(10 * time.Millisecond)
	}
}
