package chrome

import (
	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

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
	"Debugger.paused":                onTab((*Tab).debuggerPaused),
	"CSS.styleSheetAdded":            onTab((*Tab).styleSheetAdded),
	"WebMCP.toolsAdded":              onTab((*Tab).toolsAdded),
	"WebMCP.toolsRemoved":            onTab((*Tab).toolsRemoved),
	"WebMCP.toolResponded":           onTab((*Tab).toolResponded),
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
	"Page.screencastFrame":           onTab((*Tab).pictureCame),
	"Debugger.scriptParsed":          onTab((*Tab).scriptParsed),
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
	if b.guests.deliver(msg) {
		return
	}
	s := b.conn.Session(msg.SessionID)
	if b.config.Diagnostics {
		b.mu.Lock()
		// What a worker logs, its page is told too.
		if t := b.sessions[s.ID]; t != nil && !t.workers[s.ID] && t.logs(msg.Method) {
			t.log.Record(s, msg)
		}
		b.mu.Unlock()
	}
	if msg.Method == "Inspector.targetReloadedAfterCrash" {
		// A worker that has stayed attached is held again each time that it starts.
		cdp.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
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

func (b *Browser) bindingCalled(t *Tab, s cdp.Session, e runtime.EventBindingCalled) {
	switch {
	case t == nil:
	case e.Name == happeningBinding:
		t.pageHookCalled(e.Payload)
	case e.Name == typedBinding:
		t.handover.heard(e.Payload)
	default:
		b.attachHookCalled(t, s, e)
	}
}
