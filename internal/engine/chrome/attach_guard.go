package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// maxSocketRules is how many destinations of WebSockets one tab keeps open.
const maxSocketRules = 100

// speculationHeader names pages for Chrome to fetch ahead, which it does past interception.
const speculationHeader = "Speculation-Rules"

// guard stands in for the gate in a tab, or a frame in another process, of an
// attached Chrome. A dedicated worker's requests pass through its page's guard.
// The lock is held.
func (t *Tab) guard(ctx context.Context, s cdp.Session) cdp.Pending {
	setup := t.interceptOn(ctx, s)
	setup.Add(t.bypassServiceWorkers(ctx, s))
	setup.Add(cdp.Send(ctx, s, runtime.AddBinding, runtime.AddBindingParams{Name: scripts().binding}))
	setup.Add(cdp.Send(ctx, s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: scripts().attachHook, RunImmediately: new(true)}))
	if s == t.session {
		_ = t.browser.askAboutCertificates(t.life, s) // if it fails, no certificate is excused
		cdp.Post(s, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{})
	}
	return append(setup, t.shutSockets(ctx, s)...)
}

// guardWorker readies a dedicated worker, which is held, for its WebSockets. The lock is held.
func (t *Tab) guardWorker(s cdp.Session) {
	t.browser.sessions[s.ID], t.workers[s.ID] = t, true
	cdp.Post(s, network.Enable, networkWithoutBodies())
	_ = t.shutSockets(t.life, s)
	cdp.Post(s, runtime.Enable, cdp.Empty{})
	cdp.Post(s, runtime.AddBinding, runtime.AddBindingParams{Name: scripts().binding})
	cdp.Post(s, runtime.Evaluate, runtime.EvaluateParams{Expression: scripts().attachHook})
	cdp.Post(s, target.SetAutoAttach, autoAttach(""))
	cdp.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// shutSockets takes offline each WebSocket whose destination has not been admitted, since none can be intercepted.
// The lock is held.
func (t *Tab) shutSockets(ctx context.Context, s cdp.Session) cdp.Pending {
	if t.keepsSockets {
		return nil
	}
	set := cdp.Send(ctx, s, network.EmulateNetworkConditionsByRule, t.networkRules())
	return cdp.Pending{func() error {
		err := set.Wait()
		// An older Chrome lacks the command, or one of its parameters.
		if failure, ok := errors.AsType[*cdproto.Error](err); ok && (failure.Code == -32601 || failure.Code == -32602) {
			t.browser.update(func() { t.browser.attachment.socketsUnguarded = true })
			return nil
		}
		return err
	}}
}

// checkRequest lets a paused request go on, if it may. The lock is held.
func (t *Tab) checkRequest(s cdp.Session, e pausedEvent, onward fetch.ContinueRequestParams) {
	b := t.browser
	scheme, _, _ := strings.Cut(e.Request.URL, ":")
	if slices.Contains([]string{"data", "blob", "chrome-extension"}, scheme) || (scheme == "chrome" && e.Type != "Document") {
		// None of these leaves the browser; its PDF viewer is made of the last two.
		cdp.Post(s, fetch.ContinueRequest, onward)
		return
	}
	b.wg.Go(func() {
		if (scheme == "http" || scheme == "https") && b.attachment.Admit(b.life, e.Request.URL) == nil {
			b.update(func() { b.forward(t, s, e, onward) })
		} else {
			e.fail(s, network.ErrorReasonBlockedByClient)
		}
	})
}

// stopScripts stops the scripts of tabs that are about to close, under Config.WriteRule.
// An attached Chrome would send what they post as they go, since their interception ends with them.
func (b *Browser) stopScripts(ctx context.Context, ids ...target.ID) {
	if b.attachment == nil || b.config.WriteRule == nil {
		return
	}
	// A page that hangs does not answer.
	ctx, cancel := context.WithTimeout(ctx, leaveWait/3)
	defer cancel()
	var sent cdp.Pending
	b.update(func() {
		for _, t := range b.tabs {
			if !slices.Contains(ids, t.id) {
				continue
			}
			if t.claim != nil {
				t.claim.refuse()
			}
			for _, s := range t.frameSessions() {
				sent.Add(cdp.Send(ctx, s, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
			}
		}
	})
	_ = sent.Wait()
}

// attachHookCalled answers attachhook/, whose messages a page could forge.
func (b *Browser) attachHookCalled(t *Tab, s cdp.Session, e runtime.EventBindingCalled) {
	var said struct {
		ID     int    `json:"id"`
		Socket string `json:"socket"`
		Name   string `json:"name"`
		Data   string `json:"data"`
	}
	if b.attachment == nil || e.Name != scripts().binding || json.Unmarshal([]byte(e.Payload), &said) != nil {
		return
	}
	if said.Socket == "" {
		t.downloadLinkFollowed(said.Name, said.Data)
		return
	}
	b.wg.Go(func() {
		answer := fmt.Sprintf("dispatchEvent(new CustomEvent('%s%d',{detail:%t}))", e.Name, said.ID, t.admitSocket(said.Socket))
		cdp.Post(s, runtime.Evaluate, runtime.EvaluateParams{Expression: answer, ContextID: e.ExecutionContextID})
	})
}

// admitSocket judges a WebSocket's URL, and if it passes opens its destination for the tab.
func (t *Tab) admitSocket(address string) bool {
	b := t.browser
	origin, pattern := socketPattern(address)
	if pattern == "" {
		return false
	}
	if b.attachment.Admit(b.life, origin) != nil || b.RefusesSocket(origin) {
		if t.log != nil {
			b.update(func() { t.log.SocketRefused(origin) })
		}
		return false
	}
	ctx, cancel := context.WithTimeout(b.life, 2*time.Second)
	defer cancel()
	var renewed cdp.Pending
	b.update(func() {
		if !slices.Contains(t.sockets, pattern) {
			t.sockets = append(t.sockets[max(0, len(t.sockets)+1-maxSocketRules):], pattern)
		}
		renewed = t.renewSockets(ctx)
	})
	_ = renewed.Wait()
	return true
}

// renewSockets gives each of the tab's sessions the rules as they are now. The lock is held.
func (t *Tab) renewSockets(ctx context.Context) (renewed cdp.Pending) {
	for id, owner := range t.browser.sessions {
		if owner == t {
			renewed.Add(t.shutSockets(ctx, t.browser.conn.Session(id)))
		}
	}
	return renewed
}

// socketPattern returns a WebSocket's origin, and the URLPattern that matches that origin alone, or nothing.
func socketPattern(address string) (origin, pattern string) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "ws" && u.Scheme != "wss") || u.Host == "" || strings.Trim(u.Host, "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") != "" {
		return "", ""
	}
	host := u.Host
	if end := strings.IndexByte(host, ']'); end >= 0 {
		host = strings.ReplaceAll(host[:end], ":", `\:`) + host[end:]
	}
	return u.Scheme + "://" + u.Host + "/", u.Scheme + "://" + host + "/*"
}
