package chrome

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	// typedBinding is the function through which handover/main.js tells what a person types.
	typedBinding = "tellTyped"
	// pressedWord is what it tells in place of an entry when a key or a button goes down.
	pressedWord = "pressed"
	// maxEntries is how many of the latest entries a Handover keeps. With more, they would push the stored secrets out of policy.Secrets.
	maxEntries = 400
)

// Handover is a person's time with a tab, the tabs that are related to it as popup and opener, and the popups to come.
// What they type is heard in the page, so it does not matter whether that comes through Send or through a window.
type Handover struct {
	browser *Browser
	// life ends with End, and open with StopInput.
	life, open context.Context
	end, shut  context.CancelFunc
	// sending is held for each Send, and guards drag.
	sending sync.Mutex
	drag    drag

	// uses keep the tabs' animations running.
	uses []func()

	// The browser's lock guards the rest.
	entries []entry
	// claim has the writes under Config.WriteRule, once the person has pressed something.
	claim *Claim
}

// entry is a field's value, or a run of keys. A later one with its id takes its place.
type entry struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// HandOver starts one, as an action of its tabs. End must be called, also after an error.
func (t *Tab) HandOver(ctx context.Context) (*Handover, error) {
	h := &Handover{browser: t.browser}
	h.life, h.end = context.WithCancel(context.Background())
	h.open, h.shut = context.WithCancel(h.life)
	ctx, cancel := context.WithTimeout(ctx, frameAnswer)
	defer cancel()
	ctx, done := t.unblocked(ctx)
	defer done()
	var own, others cdp.Pending
	var tabs []*Tab
	t.browser.update(func() {
		for _, other := range t.browser.tabs {
			if other.firstOpener() != t.firstOpener() || other.untouched {
				continue
			}
			tabs, other.handover = append(tabs, other), h
			other.beginAction()
			for _, s := range other.frameSessions() {
				if sent := other.hearTyping(ctx, s); s == t.session {
					own = sent
				} else {
					others.Add(sent)
				}
			}
		}
	})
	for _, each := range tabs {
		h.uses = append(h.uses, each.Use())
	}
	// A frame may have gone, and a page that is blocked now runs the script before it takes any input.
	_ = others.Wait()
	if refusal, refused := errors.AsType[*cdproto.Error](own.Wait()); refused {
		return h, refusal
	}
	return h, nil
}

func (t *Tab) firstOpener() *Tab {
	for t.Opener != nil {
		t = t.Opener
	}
	return t
}

// hearTyping puts handover/main.js into each document of a session, until the tab's Handover ends. The lock is held.
func (t *Tab) hearTyping(ctx context.Context, s cdp.Session) cdp.Pending {
	// Without Runtime, a new document gets no binding. It stays on, since turning it off would drop the page script's too.
	cdp.Post(s, runtime.Enable, cdp.Empty{})
	cdp.Post(s, runtime.SetMaxCallStackSizeToCapture, runtime.SetMaxCallStackSizeToCaptureParams{Size: 1})
	sent := cdp.Send(ctx, s, runtime.AddBinding, runtime.AddBindingParams{Name: typedBinding, ExecutionContextName: worldName})
	place := "picture"
	if t.browser.hasWindow() {
		place = "window"
	}
	return append(sent, t.runInFrames(ctx, s, strings.Replace(scripts().handover, "__PLACE__", place, 1), t.handover.life))
}

// runInFrames runs a script beside the page script in each document of a session, and in those that come before until ends.
func (t *Tab) runInFrames(ctx context.Context, s cdp.Session, source string, until context.Context) (wait func() error) {
	// The answer is needed to take the script away again, however late it comes.
	answer := cdp.Begin(t.life, s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: worldName, RunImmediately: new(true)})
	ran := make(chan error, 1)
	go func() {
		added, err := answer()
		if ran <- err; err == nil {
			context.AfterFunc(until, func() {
				cdp.Post(s, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
			})
		}
	}()
	return func() error {
		select {
		case err := <-ran:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// heard takes a report of handover/main.js. The lock is held.
func (h *Handover) heard(payload string) {
	var e entry
	switch {
	case h == nil:
	case payload == pressedWord:
		h.pressed()
	case cdp.Decode([]byte(payload), &e) == nil:
		h.keep(e)
	}
}

// pressed takes the tabs' writes from now on for the person's own. Were that so from the start,
// an ask step that nobody attends would let out what the page has been kept from sending. The lock is held.
func (h *Handover) pressed() {
	if h.claim != nil || h.browser.config.WriteRule == nil {
		return
	}
	h.claim = &Claim{browser: h.browser, agreed: map[string]bool{}, byPerson: true}
	for _, t := range h.browser.tabs {
		if t.handover == h {
			t.claim = h.claim
		}
	}
}

// StoppedWrites returns those of the person's that no yes could let go.
func (h *Handover) StoppedWrites() (stopped []Write) {
	if claim := locked(h.browser, func() *Claim { return h.claim }); claim != nil {
		stopped, _ = claim.Stopped()
	}
	return stopped
}

// keep is called with the lock held. An entry with no id replaces none.
func (h *Handover) keep(e entry) {
	h.entries = slices.DeleteFunc(h.entries, func(old entry) bool { return old.ID == e.ID && e.ID != "" })
	h.entries = append(h.entries[max(0, len(h.entries)+1-maxEntries):], e)
}

// Typed returns what the person has entered so far.
func (h *Handover) Typed() (texts []string) {
	h.browser.update(func() {
		for _, e := range h.entries {
			texts = append(texts, e.Text)
		}
	})
	return texts
}

// Has tells whether a tab is one of the Handover's.
func (h *Handover) Has(t *Tab) bool { return locked(h.browser, func() bool { return t.handover == h }) }

// AwaitClosed returns when ctx ends, or none of the tabs is left.
func (h *Handover) AwaitClosed(ctx context.Context) {
	_ = h.browser.await(ctx, func() bool {
		return !slices.ContainsFunc(h.browser.tabs, func(t *Tab) bool { return t.handover == h })
	})
}

// StopInput makes Send refuse, and waits for what it is sending.
func (h *Handover) StopInput() {
	h.shut()
	h.sending.Lock()
	defer h.sending.Unlock()
	if t := h.drag.tab; t != nil {
		// The button must not stay down.
		ctx, cancel := context.WithTimeout(t.life, frameAnswer)
		defer cancel()
		_ = h.drag.end(ctx, false)
		cdp.Post(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	}
	h.drag = drag{}
}

// End takes the tabs back. Typed is then complete, and the fields that were typed into are secret ones.
func (h *Handover) End() {
	h.StopInput()
	h.end()
	ctx, cancel := context.WithTimeout(h.browser.life, frameAnswer)
	defer cancel()
	var sent cdp.Pending
	tabs := slices.DeleteFunc(h.browser.Tabs(), func(t *Tab) bool { return !h.Has(t) })
	for _, t := range tabs {
		ctx, done := t.unblocked(ctx)
		defer done()
		for _, s := range locked(h.browser, t.frameSessions) {
			sent = append(sent, t.runInFrames(ctx, s, "globalThis.handover?.abort()", h.life))
		}
		for _, w := range t.liveWorlds() {
			w.notify("markTyped")
		}
	}
	// A frame's answer comes after all that it has told.
	_ = sent.Wait()
	h.browser.update(func() {
		for _, t := range h.browser.tabs {
			if t.handover == h {
				t.handover, t.claim, t.traffic.armed = nil, nil, false
			}
		}
		if h.claim != nil {
			for _, w := range h.claim.stopped {
				h.browser.guard.unreported = keepWrite(h.browser.guard.unreported, w)
			}
		}
	})
	for _, done := range h.uses {
		done()
	}
}

// logs tells whether an event is for the tab's diagnostics. Nothing that begins while a person has the tab is,
// since a page may log or send each key apart, which no redaction would recognise. The lock is held.
func (t *Tab) logs(event cdproto.MethodType) bool {
	return t.handover == nil || (event.Domain() == "Network" && event != "Network.requestWillBeSent" && event != "Network.webSocketCreated")
}
