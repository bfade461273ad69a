package chrome

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webmcp"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

// setupWait bounds the wait for a frame or worker that may go before it has answered.
const setupWait = 10 * time.Second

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
	if parent != nil && parent.log != nil {
		parent.log.WorkerCame(string(info.TargetID))
	}
	if parent != nil && info.Type == "worker" && b.attachment != nil {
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
	switch {
	case b.attachment != nil:
		b.assignTab(e)
	case info.Type != "page":
		b.startWorker(s)
	default:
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
	if t.borrowed = opener != nil && opener.withOwner(); b.attachment != nil && !t.borrowed {
		b.attachment.own[t.id] = true
	}
	if t.prepare(); !asked && info.OpenerID == "" {
		b.wg.Go(t.catchUp)
	}
	if opener != nil {
		t.beginAction()
		t.act.fresh, t.claim = true, opener.claim
		if !opener.act.blankPopup {
			t.nav.expectedUntil = time.Now().Add(popupWait)
		}
		opener.act.Opened, opener.act.popupUntil, opener.orphanUntil = append(opener.act.Opened, t), time.Time{}, time.Time{}
	}
}

func (b *Browser) refuseTab(e targetEvent) {
	s := b.conn.Session(e.SessionID)
	if b.attachment != nil {
		// With no one to answer them, its requests wait until it has closed.
		cdp.Post(s, fetch.Enable, fetch.EnableParams{})
	}
	// A popup that is still held would hold its opener too.
	cdp.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: e.TargetInfo.TargetID})
}

func (b *Browser) detached(_ *Tab, _ cdp.Session, e targetEvent) {
	if b.attachment != nil {
		delete(b.attachment.own, e.TargetID)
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

// listTab lists a page that Chrome has attached, and sends it nothing. The lock is held.
func (b *Browser) listTab(e targetEvent, opener *Tab) *Tab {
	s := b.conn.Session(e.SessionID)
	t := &Tab{browser: b, id: e.TargetInfo.TargetID, context: e.TargetInfo.Context, session: s, Opener: opener, remote: map[cdp.FrameID]cdp.Session{}, worlds: map[cdp.FrameID]*world{}, workers: map[target.SessionID]bool{}}
	t.life, t.end = context.WithCancelCause(context.Background())
	t.free, t.interrupt = context.WithCancelCause(t.life)
	t.doc = document{url: "about:blank", parsed: time.Now(), loaded: time.Now()}
	t.traffic.reset()
	if opener != nil {
		t.handover = opener.handover
	}
	b.tabs, b.sessions[s.ID] = append(b.tabs, t), t
	if b.config.Diagnostics {
		t.log = tablog.NewRecorder()
	}
	return t
}

// prepare sets the tab up, and lets it run. The lock is held.
func (t *Tab) prepare() {
	b, s := t.browser, t.session
	var setup cdp.Pending
	if t.keepsSockets = t.borrowed && t.Opener == nil; !t.borrowed {
		setup = t.sendSize(t.life)
	}
	if !b.config.Attended && (b.attachment == nil || b.ownsContext(t.context)) {
		setup.Add(t.sendPlace(t.life))
	}
	setup.Add(cdp.Send(t.life, s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	setup.Add(t.prepareSession(t.life, s))
	b.wg.Go(func() {
		err := setup.Wait()
		b.update(func() { t.prepared, t.setupErr = true, err })
	})
}

// prepareSession sets up a tab or a frame in another process, and lets it run.
// Runtime and DOM answer calls without being enabled, so as a rule only Page and Network are on.
// The lock is held.
func (t *Tab) prepareSession(ctx context.Context, s cdp.Session) (setup cdp.Pending) {
	b := t.browser
	setup.Add(cdp.Send(ctx, s, page.Enable, page.EnableParams{}))
	setup.Add(cdp.Send(ctx, s, network.Enable, b.networkParams()))
	setup.Add(cdp.Send(ctx, s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}))
	if !b.config.Attended {
		// A borrowed tab has its document already.
		setup.Add(cdp.Send(ctx, s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: scripts().hook, RunImmediately: new(t.keepsSockets)}))
	}
	if b.config.Diagnostics || b.attachment != nil {
		cdp.Post(s, runtime.Enable, cdp.Empty{})
		// Else every Error that the page makes would record 200 frames.
		cdp.Post(s, runtime.SetMaxCallStackSizeToCapture, runtime.SetMaxCallStackSizeToCaptureParams{Size: 1})
	}
	if b.config.Diagnostics {
		cdp.Post(s, log.Enable, cdp.Empty{})
		cdp.Post(s, webmcp.Enable, cdp.Empty{})
	}
	if b.attachment == nil && len(b.logins)+len(t.mocks) > 0 {
		setup.Add(t.interceptOn(ctx, s))
		setup.Add(t.bypassServiceWorkers(ctx, s))
	}
	if b.attachment != nil {
		setup.Add(t.guard(ctx, s))
	}
	if b.windowedAgent != "" || (b.attachment != nil && b.config.UserAgent != "" && !t.borrowed) {
		setup.Add(cdp.Send(ctx, s, emulation.SetUserAgentOverride, b.userAgent("")))
	}
	if t.handover != nil && t.handover.life.Err() == nil {
		setup.Add(t.hearTyping(ctx, s))
	}
	setup.Add(t.emulateOn(ctx, s, Emulation{}))
	setup.Add(cdp.Send(ctx, s, target.SetAutoAttach, autoAttach("")))
	setup.Add(cdp.Send(ctx, s, runtime.RunIfWaitingForDebugger, cdp.Empty{}))
	return setup
}

func networkWithoutBodies() network.EnableParams {
	none, little := int64(0), int64(1)
	return network.EnableParams{MaxTotalBufferSize: &none, MaxResourceBufferSize: &none, MaxPostDataSize: &little}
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

// dropTab forgets a tab that has closed. The lock is held.
func (b *Browser) dropTab(t *Tab) {
	t.end(ErrTabClosed)
	t.dropWorlds()
	b.tabs = slices.DeleteFunc(b.tabs, func(other *Tab) bool { return other == t })
	for id, owner := range b.sessions {
		if owner == t {
			delete(b.sessions, id)
		}
	}
}
