package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	jsonv2 "github.com/go-json-experiment/json"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	worldName = "leanbrowser"
	// MaxFrames is how many frames of one tab are read.
	MaxFrames = 64
	// frameAnswer is how long a frame may keep the rest of its page waiting.
	frameAnswer = 3 * time.Second
	// frameTurn is added for each other frame, since those of one process answer in turn.
	frameTurn = 150 * time.Millisecond
)

var (
	errTooManyFrames = errors.New("too many frames")
	// errNoFrame means that an element holds no document, as an embed does whose file Chrome cannot show.
	errNoFrame = fmt.Errorf("no frame: %w", ErrDocumentGone)
)

// lastSerial numbers the documents of the whole process, so that no key is ever used twice.
var lastSerial atomic.Int64

// world is the page script in one document of one frame.
type world struct {
	tab     *Tab
	serial  int64
	frame   cdp.FrameID
	session cdp.Session
	// owner is the frame's element in its parent; it is zero for the main frame.
	owner     Node
	ownerNode cdp.BackendNodeID
	// life ends with the document.
	life context.Context
	end  context.CancelCauseFunc

	context runtime.ExecutionContextID
	// api is the script's entry. Unlike a context id, it cannot come to mean something else in another process.
	api runtime.RemoteObjectID
	// decoding is for the results of the page script.
	decoding jsonv2.Options
	// inspectable means that the inspector's functions have joined the script's.
	inspectable atomic.Bool
	// pdf is set if the document is a PDF.
	pdf *pdfDocument
	// silent marks a frame that has let frameAnswer pass; it then gets less.
	silent atomic.Bool
	// unread are the messages that it has shown since its screen was last read. The browser's lock guards them.
	unread []string
	// listeners are the nodes that the script has been told of.
	listeners map[cdp.BackendNodeID]bool
}

// Node is an element, or a piece of text, in one of a tab's documents.
type Node struct {
	world *world
	id    int64
}

// Key identifies the node among all that this process has seen.
func (n Node) Key() int64 { return n.world.serial<<32 | n.id }

// IsZero tells whether n is no node.
func (n Node) IsZero() bool { return n.world == nil }

// Node returns the node that has a key, if its document is still in the tab.
func (t *Tab) Node(key int64) (Node, bool) {
	for _, w := range t.liveWorlds() {
		if w.serial == key>>32 {
			return Node{w, key & (1<<32 - 1)}, true
		}
	}
	return Node{}, false
}

// Holds returns a test of whether a key's document is in the tab now.
func (t *Tab) Holds() func(key int64) bool {
	serials := map[int64]bool{}
	for _, w := range t.liveWorlds() {
		serials[w.serial] = true
	}
	return func(key int64) bool { return serials[key>>32] }
}

// dropWorld ends a frame's world and those of the frames in it. The lock is held.
func (t *Tab) dropWorld(frame cdp.FrameID) {
	w := t.worlds[frame]
	if w == nil {
		return
	}
	w.end(ErrDocumentGone)
	t.miss(w.unread)
	delete(t.worlds, frame)
	for id, inner := range t.worlds {
		if inner.owner.world == w {
			t.dropWorld(id)
		}
	}
}

func (t *Tab) dropWorlds() { t.dropWorld(cdp.FrameID(t.id)) }

func (t *Tab) mainWorld(ctx context.Context) (*world, error) {
	return t.world(ctx, cdp.FrameID(t.id), Node{}, 0)
}

// world returns a frame's world, and puts the script there if it is the first use.
func (t *Tab) world(ctx context.Context, frame cdp.FrameID, owner Node, ownerNode cdp.BackendNodeID) (*world, error) {
	b := t.browser
	b.mu.Lock()
	w := t.worlds[frame]
	if w != nil && w.api != "" {
		b.mu.Unlock()
		return w, nil
	}
	if len(t.worlds) > MaxFrames {
		b.mu.Unlock()
		return nil, errTooManyFrames
	}
	w = &world{tab: t, serial: lastSerial.Add(1), frame: frame, session: t.session, owner: owner, ownerNode: ownerNode, listeners: map[cdp.BackendNodeID]bool{}}
	if remote, ok := t.remote[frame]; ok {
		w.session = remote
	} else if owner.world != nil {
		w.session = owner.world.session
	}
	w.decoding = w.decodingOptions()
	w.life, w.end = context.WithCancelCause(context.Background())
	// It is listed before it is made, so that a navigation meanwhile ends it.
	t.dropWorld(frame)
	t.worlds[frame] = w
	b.mu.Unlock()

	ctx, done := w.bound(ctx)
	defer done()
	created, err := cdp.Call(ctx, w.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: worldName})
	if err != nil {
		return nil, w.explain(err)
	}
	asked := w.askForPDF(ctx, created.ExecutionContextID)
	cdp.Post(w.session, runtime.AddBinding, runtime.AddBindingParams{Name: happeningBinding, ExecutionContextName: worldName})
	entry, err := w.checked(cdp.Call(ctx, w.session, cdp.Lean[evaluated](runtime.Evaluate), runtime.EvaluateParams{Expression: scripts().page, ContextID: created.ExecutionContextID}))
	pdf := asked()
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	b.update(func() { w.context, w.api, w.pdf = created.ExecutionContextID, entry.ObjectID, pdf })
	return w, nil
}

// child returns the world of the frame that an element of w holds.
func (w *world) child(ctx context.Context, id int64) (*world, error) {
	owner := Node{w, id}
	for _, known := range w.tab.liveWorlds() {
		if known.owner == owner {
			return known, nil
		}
	}
	ctx, done := w.bound(ctx)
	defer done()
	element, err := w.object(ctx, "node", args{"id": id})
	if err != nil {
		return nil, err
	}
	defer w.release(element)
	found, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element})
	if err != nil {
		return nil, err
	}
	if found.Node.FrameID == "" {
		return nil, errNoFrame
	}
	return w.tab.world(ctx, found.Node.FrameID, owner, found.Node.BackendNodeID)
}

// eachChild visits some of w's frames side by side, and returns the error of each.
func (w *world) eachChild(ctx context.Context, ids []int64, visit func(ctx context.Context, i int, child *world) error) []error {
	errs := make([]error, len(ids))
	var wg sync.WaitGroup
	for i, id := range ids {
		if i >= MaxFrames {
			errs[i] = errTooManyFrames
			continue
		}
		wg.Go(func() {
			limited, cancel := context.WithTimeout(ctx, frameAnswer+time.Duration(len(ids))*frameTurn)
			defer cancel()
			child, err := w.child(limited, id)
			if errs[i] = err; err == nil {
				errs[i] = child.withFrameTimeout(ctx, func(ctx context.Context) error { return visit(ctx, i, child) })
			}
		})
	}
	wg.Wait()
	return errs
}

// withFrameTimeout runs work on a frame, without letting a hung one stall its page.
func (w *world) withFrameTimeout(ctx context.Context, work func(context.Context) error) error {
	limit := frameAnswer + time.Duration(len(w.tab.liveWorlds()))*frameTurn
	if w.silent.Load() {
		limit = frameAnswer / 10
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := work(ctx)
	w.silent.Store(errors.Is(err, context.DeadlineExceeded))
	return err
}

// bound returns a context that ends when the document does, or can no longer answer.
func (w *world) bound(ctx context.Context) (context.Context, func()) {
	ctx, doneTab := w.tab.unblocked(ctx)
	ctx, doneWorld := within(ctx, w.life)
	return ctx, func() { doneWorld(); doneTab() }
}

func (t *Tab) liveWorlds() []*world {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(t.worlds)), func(w *world) bool { return w.api == "" })
}
