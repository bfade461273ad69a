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

// probeRequest is what the page script cannot see for itself, and asks CDP for: closed shadow roots and listeners.
type probeRequest struct {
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

// closedRoots returns the closed shadow roots among some nodes and under them.
func closedRoots(nodes ...*cdp.Node) (found []cdp.BackendNodeID) {
	for _, n := range nodes {
		if n.ShadowRootType == "closed" {
			found = append(found, n.BackendNodeID)
		}
		found = append(found, closedRoots(slices.Concat(n.ShadowRoots, n.Children)...)...)
	}
	return found
}

// callProbing runs a function of the page script, and again for as long as the probes that it asks for find something new.
func callProbing[R interface{ requested() probeRequest }](ctx context.Context, w *world, method string, arguments args) (R, error) {
	for round := 0; ; round++ {
		var result R
		if err := w.call(ctx, method, arguments, &result); err != nil || round == 4 {
			return result, err
		}
		if changed, err := w.probe(ctx, result.requested()); err != nil || !changed {
			return result, err
		}
	}
}

// probing is embedded in the results of the functions that callProbing may run.
type probing struct {
	Probe probeRequest `json:"probe"`
}

func (d probing) requested() probeRequest { return d.Probe }

func (w *world) probe(ctx context.Context, d probeRequest) (changed bool, err error) {
	if d == (probeRequest{}) {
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
		nodes = closedRoots(hosts...)
	}
	if d.Listeners {
		if listening, err = w.newListeners(ctx); err != nil {
			return false, err
		}
	}
	return w.adopt(ctx, append(nodes, listening...))
}

// describeEach runs a function of the page script that returns nodes, and describes them.
func (w *world) describeEach(ctx context.Context, method string) ([]*cdp.Node, error) {
	list, err := w.object(ctx, method, nil)
	if err != nil {
		return nil, err
	}
	defer w.release(list)
	items, err := cdp.Call(ctx, w.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: list, OwnProperties: new(true)})
	if err != nil {
		return nil, w.explain(err)
	}
	var waits []func() (dom.DescribeNodeResult, error)
	for _, item := range items.Result {
		if item.Value != nil && item.Value.ObjectID != "" {
			object := item.Value.ObjectID
			waits = append(waits, cdp.Begin(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object, Depth: new(int64(0))}))
			w.release(object)
		}
	}
	var nodes []*cdp.Node
	for _, wait := range waits {
		if found, err := wait(); err == nil {
			nodes = append(nodes, found.Node)
		}
	}
	return nodes, context.Cause(ctx)
}

// resolve returns handles to nodes in a context; zero is the page's own. A node that has gone is left out.
func (w *world) resolve(ctx context.Context, nodes []cdp.BackendNodeID, in runtime.ExecutionContextID) (objects []runtime.RemoteObjectID) {
	var waits []func() (dom.ResolveNodeResult, error)
	for _, node := range nodes {
		waits = append(waits, cdp.Begin(ctx, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: in}))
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
	var waits []func() (domdebugger.GetEventListenersResult, error)
	for _, root := range w.resolve(ctx, roots, 0) {
		waits = append(waits, cdp.Begin(ctx, w.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: root, Depth: new(int64(-1))}))
		w.release(root)
	}
	for _, wait := range waits {
		found, _ := wait()
		count := map[cdp.BackendNodeID]int{}
		for _, listener := range found.Listeners {
			count[listener.BackendNodeID]++
		}
		for _, listener := range found.Listeners {
			if slices.Contains(events, listener.Type) && count[listener.BackendNodeID] < delegateListeners {
				nodes = append(nodes, listener.BackendNodeID)
			}
		}
	}
	return nodes
}

// adopt hands nodes to the page script, and tells whether any was new to it.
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
	changed, err := w.checked(cdp.Call(ctx, w.session, callFunction, params))
	return string(changed.Value) == "true", err
}

// ProbeDeeply searches the tab's documents whole for closed shadow roots, and
// tells whether it found new ones. It is slow, so it is kept for before a not_found.
func (t *Tab) ProbeDeeply(ctx context.Context) (changed bool) {
	for _, w := range t.liveWorlds() {
		_ = w.withFrameTimeout(ctx, func(ctx context.Context) error {
			ctx, done := w.bound(ctx)
			defer done()
			document, err := w.object(ctx, "smallDocument", nil)
			if err != nil {
				return err
			}
			defer w.release(document)
			tree, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)})
			if err != nil {
				return err
			}
			roots := closedRoots(tree.Node)
			adopted, err := w.adopt(ctx, roots[:min(len(roots), maxAdopted)])
			changed = changed || adopted
			return err
		})
	}
	return changed
}
