package chrome

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// MaxDialogs is how many dialogs one document may open before the rest are dismissed unseen.
const MaxDialogs = 100

// setupWait bounds the wait for a frame or worker that may go before it has answered.
const setupWait = 10 * time.Second

// handler changes a tab, which is nil for the browser's own events. The lock is held.
type handler func(b *Browser, t *Tab, s cdp.Session, params jsonv2.Value)

// on decodes only the fields that E names, and drops an event that does not decode.
func on[E any](handle func(b *Browser, t *Tab, s cdp.Session, event E)) handler {
	return func(b *Browser, t *Tab, s cdp.Session, params jsonv2.Value) {
		var event E
		if len(params) == 0 || cdp.Decode(params, &event) == nil {
			handle(b, t, s, event)
		}
	}
}

func onTab[E any](handle func(t *Tab, event E)) handler {
	return on(func(_ *Browser, t *Tab, _ cdp.Session, event E) {
		if t != nil {
			handle(t, event)
		}
	})
}

var handlers = map[cdproto.MethodType]handler{
	"Target.attachedToTarget":        on((*Browser).attached),
	"Target.detachedFromTarget":      on((*Browser).detached),
	"Target.targetInfoChanged":       on((*Browser).targetChanged),
	"Tracing.dataCollected":          on((*Browser).traceCame),
	"Tracing.tracingComplete":        on((*Browser).traceEnded),
	"Runtime.bindingCalled":          on((*Browser).bindingCalled),
	"Page.downloadWillBegin":         on((*Browser).downloadEscaped),
	"Security.certificateError":      on((*Browser).certificateFailed),
	"Inspector.targetCrashed":        on((*Browser).crashed),
	"Browser.downloadWillBegin":      on((*Browser).downloadBegan),
	"Browser.downloadProgress":       on((*Browser).downloadProgressed),
	"Page.fileChooserOpened":         on((*Browser).chooserOpened),
	"Page.frameRequestedNavigation":  onTab((*Tab).navigationRequested),
	"Page.frameNavigated":            onTab((*Tab).navigated),
	"Page.navigatedWithinDocument":   onTab((*Tab).navigatedWithin),
	"Page.documentOpened":            onTab(func(t *Tab, e frameEvent) { t.dropWorld(e.Frame.ID); t.act.Changed = true }),
	"Page.frameDetached":             onTab(func(t *Tab, e frameEvent) { t.dropWorld(e.FrameID) }),
	"Page.frameStoppedLoading":       onTab((*Tab).stoppedLoading),
	"Page.domContentEventFired":      on(func(_ *Browser, t *Tab, s cdp.Session, _ struct{}) { t.reached(s, &t.doc.parsed) }),
	"Page.loadEventFired":            on(func(_ *Browser, t *Tab, s cdp.Session, _ struct{}) { t.reached(s, &t.doc.loaded) }),
	"Page.windowOpen":                onTab((*Tab).windowAsked),
	"Page.javascriptDialogOpening":   onTab((*Tab).dialogOpened),
	"Page.javascriptDialogClosed":    onTab((*Tab).dialogClosed),
	"Fetch.requestPaused":            on((*Browser).requestPaused),
	"Fetch.authRequired":             on((*Browser).authRequired),
	"Input.dragIntercepted":          onTab(func(t *Tab, e input.EventDragIntercepted) { t.act.drag = e.Data }),
	"Network.requestWillBeSent":      onTab((*Tab).requestBegan),
	"Network.responseReceived":       onTab((*Tab).responseCame),
	"Network.dataReceived":           onTab(func(t *Tab, e requestEvent) { t.traffic.dataCame(e.RequestID) }),
	"Network.loadingFinished":        onTab((*Tab).requestEnded),
	"Network.loadingFailed":          onTab((*Tab).requestEnded),
	"Network.webSocketFrameSent":     onTab(func(t *Tab, _ struct{}) { t.traffic.socketSent() }),
	"Network.webSocketFrameReceived": onTab(func(t *Tab, _ struct{}) { t.traffic.socketReceived() }),
}

func (b *Browser) onEvent(msg *cdproto.Message) {
	s := b.conn.Session(msg.SessionID)
	if note := diaryHandlers[msg.Method]; note != nil && b.config.Diagnostics {
		b.mu.Lock()
		// What a worker logs, its page is told too.
		if t := b.sessions[s.ID]; t != nil && !t.workers[s.ID] {
			note(t.diary, s, msg.Params)
		}
		b.mu.Unlock()
	}
	if msg.Method == "Fetch.requestPaused" && s.ID == "" {
		b.update(func() { on((*Browser).anyRequestPaused)(b, nil, s, msg.Params) })
	} else if handle := handlers[msg.Method]; handle != nil {
		b.update(func() {
			if t := b.sessions[s.ID]; s.ID == "" || (t != nil && (!t.workers[s.ID] || msg.Method.Domain() != "Network")) {
				handle(b, t, s, msg.Params)
			}
		})
	}
}

type bindingEvent struct {
	Name    string                     `json:"name"`
	Payload string                     `json:"payload"`
	Context runtime.ExecutionContextID `json:"executionContextId"`
}

func (b *Browser) bindingCalled(t *Tab, s cdp.Session, e bindingEvent) {
	switch {
	case t == nil:
	case e.Name == happeningBinding:
		t.hookTold(e.Payload)
	default:
		b.guestCalled(t, s, e)
	}
}

type targetEvent struct {
	SessionID  target.SessionID `json:"sessionId"`
	TargetID   target.ID        `json:"targetId"`
	Waiting    bool             `json:"waitingForDebugger"`
	TargetInfo struct {
		URL      string               `json:"url"`
		Subtype  string               `json:"subtype"`
		Context  cdp.BrowserContextID `json:"browserContextId"`
		TargetID target.ID            `json:"targetId"`
		Type     string               `json:"type"`
		OpenerID target.ID            `json:"openerId"`
	} `json:"targetInfo"`
}

func (b *Browser) attached(parent *Tab, via cdp.Session, e targetEvent) {
	s, info := b.conn.Session(e.SessionID), e.TargetInfo
	if parent != nil && parent.diary != nil {
		parent.diary.workerCame(string(info.TargetID))
	}
	if parent != nil && info.Type == "worker" && b.guest != nil {
		parent.guardWorker(s)
		return
	}
	if parent != nil && info.Type != "iframe" {
		// Chrome holds a worker at its start whatever the filter says, so each must be attached to be let go.
		b.release(parent.life, s, via)
		return
	}
	if parent != nil {
		frame := cdp.FrameID(info.TargetID)
		b.sessions[s.ID], parent.remote[frame] = parent, s
		parent.dropWorld(frame)
		if ForOtherProgram(info.URL) {
			parent.happened(OtherScheme, info.URL)
		}
		b.inBackground(parent.life, func(ctx context.Context) cdp.Pending { return parent.prepareSession(ctx, s) })
		return
	}
	if b.guest != nil {
		b.sortOut(e)
	} else {
		b.admitTab(e, b.tabByID(info.OpenerID) == nil && b.creating > 0)
	}
}

// inBackground sends commands now, and leaves the wait for their answers to a goroutine.
func (b *Browser) inBackground(ctx context.Context, send func(context.Context) cdp.Pending) {
	ctx, cancel := context.WithTimeout(ctx, setupWait)
	sent := send(ctx)
	b.wg.Go(func() { _ = sent.Wait(); cancel() })
}

// release lets a held target run, and then detaches from it. It waits for nothing, since the target may be frozen.
func (b *Browser) release(ctx context.Context, s, parent cdp.Session) {
	b.inBackground(ctx, func(ctx context.Context) cdp.Pending {
		return append(cdp.Send(ctx, s, runtime.RunIfWaitingForDebugger, cdp.Empty{}), func() error {
			cdp.Post(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID})
			return nil
		})
	})
}

// admitTab takes on a tab that NewTab has asked for, or a popup. The lock is held.
func (b *Browser) admitTab(e targetEvent, asked bool) {
	info := e.TargetInfo
	opener := b.tabByID(info.OpenerID)
	if opener != nil && opener.wantsNoPopup() {
		b.refuseTab(e)
		return
	}
	if !asked && b.tabsInUse() >= MaxTabs-ReservedTabs {
		if opener != nil {
			opener.act.popupUntil = time.Time{}
		}
		b.refused++
		b.refuseTab(e)
		return
	}
	for _, t := range b.tabs {
		// A link opened with a modifier key names no opener.
		if opener == nil && !asked && time.Now().Before(t.act.popupUntil) {
			opener = t
		}
	}
	t := b.listTab(e, opener)
	// What a borrowed tab opens between our actions is its owner's doing.
	if t.borrowed = opener != nil && opener.borrowed && !opener.traffic.armed; b.guest != nil && !t.borrowed {
		b.guest.own[t.id] = true
	}
	if t.prepare(); !asked && info.OpenerID == "" {
		b.wg.Go(t.catchUp)
	}
	if opener != nil {
		t.beginAction()
		t.act.fresh = true
		if !opener.act.blankPopup {
			t.nav.expectedUntil = time.Now().Add(popupWait)
		}
		opener.act.Opened, opener.act.popupUntil, opener.orphanUntil = append(opener.act.Opened, t), time.Time{}, time.Time{}
	}
}

func (b *Browser) refuseTab(e targetEvent) {
	s := b.conn.Session(e.SessionID)
	if b.guest != nil {
		// With no one to answer them, its requests wait until it has closed.
		cdp.Post(s, fetch.Enable, fetch.EnableParams{})
	}
	// A popup that is still held would hold its opener too.
	cdp.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: e.TargetInfo.TargetID})
}

// catchUp learns of a document that came before the tab was set up: Chrome does not hold a tab that names no opener.
func (t *Tab) catchUp() {
	found, err := cdp.Call(t.life, t.session, cdp.Lean[struct {
		Tree frameEvent `json:"frameTree"`
	}](page.GetFrameTree), cdp.Empty{})
	t.browser.update(func() {
		if frame := found.Tree.Frame; err == nil && t.doc.number == 0 && strings.HasPrefix(frame.UnreachableURL+frame.URL, "http") {
			t.navigated(found.Tree)
			t.stoppedLoading(frameEvent{FrameID: frame.ID})
			t.nav = navigation{}
		}
	})
}

func (b *Browser) detached(_ *Tab, _ cdp.Session, e targetEvent) {
	if b.guest != nil {
		delete(b.guest.own, e.TargetID)
	}
	t := b.sessions[e.SessionID]
	switch {
	case t == nil:
	case t.session.ID == e.SessionID:
		b.dropTab(t)
	default:
		delete(t.workers, e.SessionID)
		delete(b.sessions, e.SessionID)
		t.dropSession(e.SessionID)
	}
}

func (*Browser) crashed(t *Tab, s cdp.Session, _ struct{}) {
	if s == t.session {
		t.end(ErrTabCrashed)
	} else {
		t.dropSession(s.ID)
	}
}

func (t *Tab) dropSession(id target.SessionID) {
	for frame, s := range t.remote {
		if s.ID == id {
			delete(t.remote, frame)
			t.dropWorld(frame)
		}
	}
}

type frameEvent struct {
	FrameID     cdp.FrameID `json:"frameId"`
	URL         string      `json:"url"`
	Type        string      `json:"type"`
	Reason      string      `json:"reason"`
	Disposition string      `json:"disposition"`
	Frame       struct {
		ID             cdp.FrameID `json:"id"`
		LoaderID       string      `json:"loaderId"`
		URL            string      `json:"url"`
		URLFragment    string      `json:"urlFragment"`
		UnreachableURL string      `json:"unreachableUrl"`
	} `json:"frame"`
}

func (t *Tab) isMain(frame cdp.FrameID) bool { return frame == cdp.FrameID(t.id) }

func (t *Tab) navigationRequested(e frameEvent) {
	switch {
	case ForOtherProgram(e.URL):
		t.happened(OtherScheme, e.URL)
	case !strings.HasPrefix(e.URL, "http"):
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
		t.expectPopup(e.URL)
		t.orphanUntil = t.act.popupUntil
	case t.isMain(e.FrameID):
		t.nav.expectedUntil, t.act.reloads = time.Now().Add(requestWait), e.Reason == "reload"
	default:
		t.traffic.hold(requestWait / 10)
	}
}

func (t *Tab) navigated(e frameEvent) {
	frame := e.Frame
	t.browser.noteOrigin(frame.URL)
	if ForOtherProgram(frame.UnreachableURL) {
		t.otherSchemeStopped(frame.UnreachableURL, t.isMain(frame.ID))
	}
	if errors.Is(context.Cause(t.life), ErrTabClosed) {
		return
	}
	if !t.isMain(frame.ID) {
		t.act.Changed = t.act.Changed || t.worlds[frame.ID] != nil
		t.dropWorld(frame.ID)
		return
	}
	if t.diary != nil {
		t.diary.documentCame(frame.LoaderID)
	}
	if t.keepsSockets {
		t.keepsSockets = false
		t.renewSockets(t.life)
	}
	t.dropWorlds()
	t.doc = document{number: t.doc.number + 1, url: frame.URL + frame.URLFragment}
	if e.Type == "BackForwardCacheRestore" {
		// An attached Chrome may have that cache on, and such a page is not loaded again.
		t.doc.parsed, t.doc.loaded, t.nav.request = time.Now(), time.Now(), ""
	}
	if frame.UnreachableURL != "" {
		t.doc.url, t.doc.failure = frame.UnreachableURL, t.nav.failure
		if t.doc.failure == "" {
			t.doc.failure = "net::ERR_FAILED"
		}
		t.act.Failure = &Failure{URL: t.doc.url, Error: t.doc.failure}
	}
	if t.nav.responseOf == frame.LoaderID {
		t.doc.response, t.doc.challenge = t.nav.response, t.nav.challenge
	}
	t.countDocument()
	// A newer navigation may be under way already.
	if t.nav.request == frame.LoaderID || t.nav.request == "" {
		t.nav = navigation{}
	}
	t.dialogs, t.act.Navigated, t.act.fresh = 0, true, true
	t.traffic.newDocument()
}

func (t *Tab) navigatedWithin(e frameEvent) {
	if !t.isMain(e.FrameID) {
		return
	}
	t.nav.expectedUntil = time.Time{}
	if e.URL == t.doc.url {
		return
	}
	before, _, _ := strings.Cut(t.doc.url, "#")
	if after, _, _ := strings.Cut(e.URL, "#"); after != before {
		t.doc.response = nil
	}
	t.doc.url, t.act.Navigated = e.URL, true
}

func (t *Tab) stoppedLoading(e frameEvent) {
	if t.isMain(e.FrameID) {
		t.reached(t.session, &t.doc.parsed)
		t.reached(t.session, &t.doc.loaded)
		t.nav.request = ""
	}
}

func (t *Tab) reached(s cdp.Session, stage *time.Time) {
	if s == t.session && stage.IsZero() {
		*stage = time.Now()
	}
}

func (t *Tab) dialogOpened(dialog Dialog) {
	if t.dialogs++; t.dialogs > MaxDialogs {
		t.act.TooManyDialogs = true
		cdp.Post(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: dialog.Type == "beforeunload"})
		return
	}
	t.dialog = &dialog
	t.interrupt(ErrDialog)
}

func (t *Tab) dialogClosed(e struct {
	Result bool `json:"result"`
}) {
	if t.dialog == nil {
		return
	}
	if t.dialog.Type == "beforeunload" {
		t.nav.expectedUntil = time.Time{}
		if e.Result {
			t.nav.expectedUntil = time.Now().Add(requestWait)
		}
	}
	t.dialog = nil
	t.free, t.interrupt = context.WithCancelCause(t.life)
}
