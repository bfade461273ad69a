package chrome

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

const (
	// leaveWait bounds the closing of our tabs, which a signal must not wait long for.
	leaveWait = 1500 * time.Millisecond
	// claimWait is how long a new tab that names no opener is held, during an action, for one of our pages to report that it opened it.
	claimWait = 300 * time.Millisecond
)

// AttachOptions is what Attach needs beside a Config.
type AttachOptions struct {
	Endpoint *launch.Endpoint
	// Admit judges the URL of each request of our tabs. It is called from many goroutines.
	Admit func(ctx context.Context, url string) error
	// ShareTabs lists the owner's tabs among ours, as borrowed ones.
	ShareTabs bool
	// Apart keeps our tabs in a browser context of their own, with its own cookies.
	Apart bool
	// After is the Browser whose connection was lost, if any. The tabs that it left are closed.
	After *Browser
}

// attachment is the state of a Browser that someone else owns. The Browser's lock guards it.
type attachment struct {
	AttachOptions
	// own are the targets that we must close, and asking counts the requests for more that have no answer yet.
	own    map[target.ID]bool
	asking int
	// socketsUnguarded means that this Chrome cannot be made to shut WebSockets.
	socketsUnguarded bool
}

// Attach connects to a running Chrome, and opens no tab. ctx bounds only the start.
//
// Chrome can hold a popup until it is guarded only by holding every new tab,
// so the owner's are attached too, let go at once, and never sent anything else.
func Attach(ctx context.Context, config Config, options AttachOptions) (*Browser, error) {
	transport, err := options.Endpoint.Dial(ctx)
	if err != nil {
		return nil, err
	}
	b := newBrowser(config, cdp.New(transport, config.Fault))
	left := options.After
	options.After = nil
	b.attachment = &attachment{AttachOptions: options, own: map[target.ID]bool{}}
	b.conn.Start(b.onEvent)
	if left != nil {
		b.closeTargets(ctx, left.ownTargets())
	}
	if err := b.setUpAttached(ctx); err != nil {
		b.Close()
		if _, failed := errors.AsType[cdp.TransportError](err); errors.Is(err, ErrBrowserGone) && !failed {
			err = errors.New("it closed the connection")
		}
		return nil, fmt.Errorf("the browser at %s could not be used: %w", options.Endpoint, err)
	}
	return b, nil
}

func (b *Browser) setUpAttached(ctx context.Context) error {
	err := b.identify(ctx)
	if err != nil {
		return err
	}
	if b.config.DownloadDir != "" {
		if b.workspace, err = launch.OpenWorkspace(b.config.RunRoot, ""); err != nil {
			return err
		}
	}
	if b.attachment.Apart {
		if err := b.createOwnContext(ctx); err != nil {
			return fmt.Errorf("it gives no browser context to keep the saved login apart in (%w)", err)
		}
	}
	if b.attachment.ShareTabs {
		// Only this tells the address of a tab that has not been taken.
		if err := cdp.Do(ctx, b.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: target.Filter{{Type: "page"}}}); err != nil {
			return err
		}
	}
	return cdp.Do(ctx, b.root, target.SetAutoAttach, autoAttach("page"))
}

// closeOwnTabs closes our tabs and nothing else.
func (b *Browser) closeOwnTabs() {
	ctx, cancel := context.WithTimeout(context.Background(), leaveWait)
	defer cancel()
	b.removeHooks(ctx)
	_ = b.await(ctx, func() bool { return b.attachment.asking == 0 })
	// A tab that is closing may open one more.
	for closed := map[target.ID]bool{}; ctx.Err() == nil && b.Err() == nil; {
		open := b.ownTargets()
		if len(open) == 0 {
			break
		}
		fresh := slices.DeleteFunc(open, func(id target.ID) bool { return closed[id] })
		for _, id := range fresh {
			closed[id] = true
		}
		b.closeTargets(ctx, fresh)
		// Until they are gone, the connection is what guards them.
		_ = b.await(ctx, func() bool {
			return len(b.attachment.own) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(b.attachment.own)), func(id target.ID) bool { return !closed[id] })
		})
	}
	if b.context != "" {
		_ = cdp.Do(ctx, b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.context})
	}
}

// removeHooks ends the work of attachhook/ and pagehook/ in the borrowed tabs, where it would outlast the connection.
func (b *Browser) removeHooks(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, leaveWait/3)
	defer cancel()
	script := fmt.Sprintf(`(function tell(w) { try { w.dispatchEvent(new Event('%s')) } catch {} for (let i = 0; i < w.length; i++) tell(w[i]) })(globalThis)`, scripts().binding)
	var sent cdp.Pending
	b.update(func() {
		for id, t := range b.sessions {
			if t.borrowed && !t.untouched {
				sent.Add(cdp.Send(ctx, b.conn.Session(id), runtime.Evaluate, runtime.EvaluateParams{Expression: script}))
			}
		}
	})
	_ = sent.Wait()
}

func (b *Browser) ownTargets() []target.ID {
	return locked(b, func() []target.ID { return slices.Collect(maps.Keys(b.attachment.own)) })
}

func (b *Browser) closeTargets(ctx context.Context, ids []target.ID) {
	b.stopScripts(ctx, ids...)
	var sent cdp.Pending
	for _, id := range ids {
		sent.Add(cdp.Send(ctx, b.root, target.CloseTarget, target.CloseTargetParams{TargetID: id}))
	}
	_ = sent.Wait()
}

// createAttached opens a tab. Its id is noted even if ctx ends first, so that it is not left to the owner.
func (b *Browser) createAttached(ctx context.Context, params target.CreateTargetParams) (created target.CreateTargetResult, err error) {
	if err := context.Cause(ctx); err != nil {
		return created, err
	}
	// The owner's window keeps the keyboard.
	params.Background = new(true)
	var answer target.CreateTargetResult
	var failure error
	answered, abandoned := false, false
	b.update(func() {
		b.attachment.asking++
		wait := cdp.Begin(b.life, b.root, target.CreateTarget, params)
		b.wg.Go(func() {
			made, err := wait()
			b.update(func() {
				b.attachment.asking--
				if answer, failure, answered = made, err, true; err == nil {
					b.attachment.own[made.TargetID] = true
				}
				if err == nil && abandoned {
					cdp.Post(b.root, target.CloseTarget, target.CloseTargetParams(made))
				}
			})
		})
	})
	err = b.await(ctx, func() bool { return answered })
	b.update(func() {
		if abandoned = !answered; answered {
			created, err = answer, failure
		}
	})
	return created, err
}

// assignTab finds out whose a new tab is, which may have to wait for other events. The lock is held.
func (b *Browser) assignTab(e targetEvent) {
	a, info := b.attachment, e.TargetInfo
	// A link that is opened with a modifier key names no opener, and its page may tell of it later than Chrome does.
	orphan := info.URL == "" && slices.ContainsFunc(b.tabs, func(t *Tab) bool { return t.traffic.armed })
	if !e.Waiting || info.OpenerID != "" || (a.asking == 0 && (!orphan || b.isOurs(e))) {
		b.takeOrLeave(e)
		return
	}
	until := time.Time{}
	if orphan {
		until = time.Now().Add(claimWait)
	}
	latest := time.Now().Add(setupWait)
	b.wg.Go(func() {
		_ = b.awaitTime(b.life, func() time.Time {
			switch {
			case a.own[info.TargetID], a.asking == 0 && b.isOurs(e):
				return time.Time{}
			case a.asking > 0:
				return latest
			}
			return until
		})
		b.update(func() { b.takeOrLeave(e) })
	})
}

// isOurs tells whether we, or a page of ours, opened a new tab. The lock is held.
func (b *Browser) isOurs(e targetEvent) bool {
	info := e.TargetInfo
	if opener := b.tabByID(info.OpenerID); info.OpenerID != "" {
		return opener != nil && !opener.untouched || b.attachment.own[info.OpenerID]
	}
	return b.attachment.own[info.TargetID] || b.ownsContext(info.Context) || (e.Waiting && info.URL == "" && b.awaitingOrphan() != nil)
}

// takeOrLeave drives a new tab that is ours, lists one that the owner shares, and detaches from any other. The lock is held.
func (b *Browser) takeOrLeave(e targetEvent) {
	info, s := e.TargetInfo, b.conn.Session(e.SessionID)
	ours, asked := info.Subtype == "" && b.isOurs(e), b.attachment.own[info.TargetID]
	switch {
	case ours && info.OpenerID == "" && !asked:
		b.closeUnguarded(e)
	case ours:
		b.admitTab(e, asked)
	case info.Subtype == "" && b.attachment.ShareTabs:
		if e.Waiting {
			cdp.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		}
		t := b.listTab(e, nil)
		t.borrowed, t.untouched, t.doc.url = true, true, info.URL
	case e.Waiting:
		b.release(b.life, s, b.root)
	default:
		cdp.Post(b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID})
	}
}

// awaitingOrphan returns the tab whose page has asked for a tab that will name no opener. The lock is held.
func (b *Browser) awaitingOrphan() *Tab {
	if i := slices.IndexFunc(b.tabs, func(t *Tab) bool { return time.Now().Before(t.orphanUntil) }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

// closeUnguarded closes a tab of ours that names no opener. Chrome does not hold such a one, so its page has not been judged. The lock is held.
func (b *Browser) closeUnguarded(e targetEvent) {
	b.unguarded++
	b.attachment.own[e.TargetInfo.TargetID] = true
	if t := b.awaitingOrphan(); t != nil {
		t.orphanUntil, t.act.popupUntil = time.Time{}, time.Time{}
	}
	b.refuseTab(e)
}

// TakeUnguardedTabs returns how many tabs were closed since the last call because they could not be guarded from their start.
func (b *Browser) TakeUnguardedTabs() int { return take(b, &b.unguarded) }

func (b *Browser) targetChanged(_ *Tab, _ cdp.Session, e targetEvent) {
	if t := b.tabByID(e.TargetInfo.TargetID); t != nil && t.untouched {
		t.doc.url = e.TargetInfo.URL
	}
}

// Take starts to drive and guard a borrowed tab, at the size that it has. It does not wait for the page.
func (t *Tab) Take() {
	t.browser.update(func() {
		if t.untouched {
			t.untouched = false
			t.prepare()
		}
	})
}

// ShutsSockets tells whether an attached Chrome itself refuses the WebSockets that were not admitted, as far as is known.
func (b *Browser) ShutsSockets() bool {
	return locked(b, func() bool { return !b.attachment.socketsUnguarded })
}

// withOwner tells whether what happens in the tab now is its owner's doing: it is borrowed, and no action is under way. The lock is held.
func (t *Tab) withOwner() bool { return t.borrowed && !t.traffic.armed }
