package chrome

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// maxAdopted bounds the nodes that one probe hands to the page script.
const maxAdopted = 500

// delegateListeners is how many listeners tell a framework's root, which hears every event for what is in it, from a control.
const delegateListeners = 40

// doubts is what the page script could not see for itself: closed shadow roots and listeners.
type doubts struct {
	Hosts     int  `json:"hosts"`
	Listeners bool `json:"listeners"`
	// Asleep means that an application on a canvas waits to be asked for accessibility.
	Asleep bool `json:"asleep"`
}

// clickEvents make any element a control, and pointerEvents a shape in a drawing.
var (
	clickEvents   = strings.Fields("click dblclick")
	pointerEvents = strings.Fields("click dblclick contextmenu mousedown mouseup mouseover mouseenter pointerdown pointerup pointerover pointerenter touchstart")
)

type describedNode struct {
	BackendNodeID  cdp.BackendNodeID `json:"backendNodeId"`
	LocalName      string            `json:"localName"`
	FrameID        cdp.FrameID       `json:"frameId"`
	ShadowRootType string            `json:"shadowRootType"`
	ShadowRoots    []describedNode   `json:"shadowRoots"`
	Children       []describedNode   `json:"children"`
}

type description struct {
	Node describedNode `json:"node"`
}

var describeNode = cdp.Lean[description](dom.DescribeNode)

func (n describedNode) closedRoots(found []cdp.BackendNodeID) []cdp.BackendNodeID {
	if n.ShadowRootType == "closed" {
		found = append(found, n.BackendNodeID)
	}
	for _, inner := range slices.Concat(n.ShadowRoots, n.Children) {
		found = inner.closedRoots(found)
	}
	return found
}

// look runs a function of the page script, and again for as long as clearing its doubts brings news.
func look[R interface{ doubted() doubts }](ctx context.Context, w *world, method string, arguments args) (R, error) {
	for round := 0; ; round++ {
		var result R
		if err := w.call(ctx, method, arguments, &result); err != nil || round == 4 {
			return result, err
		}
		if news, err := w.probe(ctx, result.doubted()); err != nil || !news {
			return result, err
		}
	}
}

// doubting is embedded in the results of the functions that look may run.
type doubting struct {
	Doubts doubts `json:"doubts"`
}

func (d doubting) doubted() doubts { return d.Doubts }

func (w *world) probe(ctx context.Context, d doubts) (news bool, err error) {
	if d == (doubts{}) {
		return false, nil
	}
	ctx, done := w.bound(ctx)
	defer done()
	if d.Asleep {
		return true, w.call(ctx, "askForAccess", nil, nil)
	}
	var nodes, listening []cdp.BackendNodeID
	if d.Hosts > 0 {
		hosts, err := w.describeEach(ctx, "takeSuspects")
		if err != nil {
			return false, err
		}
		nodes = describedNode{Children: hosts}.closedRoots(nil)
	}
	if d.Listeners {
		if listening, err = w.newListeners(ctx); err != nil {
			return false, err
		}
	}
	return w.adopt(ctx, append(nodes, listening...))
}

func (w *world) release(objects ...runtime.RemoteObjectID) {
	for _, object := range objects {
		cdp.Post(w.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	}
}

// describeEach runs a function of the page script that returns nodes, and describes them.
func (w *world) describeEach(ctx context.Context, method string) ([]describedNode, error) {
	list, err := w.object(ctx, method, nil)
	if err != nil {
		return nil, err
	}
	defer w.release(list)
	type properties struct {
		Result []struct {
			Value remoteObject `json:"value"`
		} `json:"result"`
	}
	items, err := cdp.Call(ctx, w.session, cdp.Lean[properties](runtime.GetProperties), runtime.GetPropertiesParams{ObjectID: list, OwnProperties: new(true)})
	if err != nil {
		return nil, w.explain(err)
	}
	var waits []func() (description, error)
	for _, item := range items.Result {
		if object := item.Value.ObjectID; object != "" {
			waits = append(waits, cdp.Begin(ctx, w.session, describeNode, dom.DescribeNodeParams{ObjectID: object, Depth: new(int64(0))}))
			w.release(object)
		}
	}
	var nodes []describedNode
	for _, wait := range waits {
		if found, err := wait(); err == nil {
			nodes = append(nodes, found.Node)
		}
	}
	return nodes, context.Cause(ctx)
}

// resolve returns handles to nodes in a context; zero is the page's own. A node that has gone is left out.
func (w *world) resolve(ctx context.Context, nodes []cdp.BackendNodeID, in runtime.ExecutionContextID) (objects []runtime.RemoteObjectID) {
	type resolved struct {
		Object remoteObject `json:"object"`
	}
	var waits []func() (resolved, error)
	for _, node := range nodes {
		waits = append(waits, cdp.Begin(ctx, w.session, cdp.Lean[resolved](dom.ResolveNode), dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: in}))
	}
	for _, wait := range waits {
		if node, err := wait(); err == nil && node.Object.ObjectID != "" {
			objects = append(objects, node.Object.ObjectID)
		}
	}
	return objects
}

// newListeners returns the nodes with a telling listener that the script has not been told of.
//
// It asks from the page's own world, one root at a time. Asking from ours with
// Pierce gives the same list, but Chromium 156 crashes the tab soon afterwards.
func (w *world) newListeners(ctx context.Context) ([]cdp.BackendNodeID, error) {
	described, err := w.describeEach(ctx, "takeRoots")
	if err != nil {
		return nil, err
	}
	var roots, drawings []cdp.BackendNodeID
	for _, root := range described {
		if root.LocalName == "svg" {
			drawings = append(drawings, root.BackendNodeID)
		} else {
			roots = append(roots, root.BackendNodeID)
		}
	}
	known := w.listeners
	w.listeners = map[cdp.BackendNodeID]bool{}
	var nodes []cdp.BackendNodeID
	for _, node := range slices.Concat(w.listening(ctx, roots, clickEvents), w.listening(ctx, drawings, pointerEvents)) {
		if !known[node] && !w.listeners[node] {
			if len(nodes) == maxAdopted {
				continue
			}
			nodes = append(nodes, node)
		}
		w.listeners[node] = true
	}
	return nodes, context.Cause(ctx)
}

// listening returns the nodes under some roots that listen for any of the events.
func (w *world) listening(ctx context.Context, roots []cdp.BackendNodeID, events []string) (nodes []cdp.BackendNodeID) {
	type listeners struct {
		Listeners []struct {
			Type string            `json:"type"`
			Node cdp.BackendNodeID `json:"backendNodeId"`
		} `json:"listeners"`
	}
	var waits []func() (listeners, error)
	for _, root := range w.resolve(ctx, roots, 0) {
		waits = append(waits, cdp.Begin(ctx, w.session, cdp.Lean[listeners](domdebugger.GetEventListeners), domdebugger.GetEventListenersParams{ObjectID: root, Depth: new(int64(-1))}))
		w.release(root)
	}
	for _, wait := range waits {
		found, _ := wait()
		count := map[cdp.BackendNodeID]int{}
		for _, listener := range found.Listeners {
			count[listener.Node]++
		}
		for _, listener := range found.Listeners {
			if slices.Contains(events, listener.Type) && count[listener.Node] < delegateListeners {
				nodes = append(nodes, listener.Node)
			}
		}
	}
	return nodes
}

// adopt hands nodes to the page script, and tells whether any was news to it.
func (w *world) adopt(ctx context.Context, nodes []cdp.BackendNodeID) (bool, error) {
	if len(nodes) == 0 {
		return false, nil
	}
	objects := w.resolve(ctx, nodes, w.context)
	defer w.release(objects...)
	params := runtime.CallFunctionOnParams{FunctionDeclaration: `function(...nodes){return this.adopt(nodes)}`, ObjectID: w.api}
	for _, object := range objects {
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
	}
	news, err := w.checked(cdp.Call(ctx, w.session, callFunction, params))
	return string(news.Value) == "true", err
}

// ProbeDeeply searches the tab's documents whole for closed shadow roots, and
// tells whether it found new ones. It is slow, so it is kept for before a not_found.
func (t *Tab) ProbeDeeply(ctx context.Context) (news bool) {
	for _, w := range t.liveWorlds() {
		_ = w.patiently(ctx, func(ctx context.Context) error {
			ctx, done := w.bound(ctx)
			defer done()
			document, err := w.object(ctx, "smallDocument", nil)
			if err != nil {
				return err
			}
			defer w.release(document)
			tree, err := cdp.Call(ctx, w.session, describeNode, dom.DescribeNodeParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)})
			if err != nil {
				return err
			}
			roots := tree.Node.closedRoots(nil)
			found, err := w.adopt(ctx, roots[:min(len(roots), maxAdopted)])
			news = news || found
			return err
		})
	}
	return news
}
