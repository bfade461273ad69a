package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// args are the arguments of a function of the page script.
type args = map[string]any

type evaluated struct {
	Result           runtime.RemoteObject      `json:"result"`
	ExceptionDetails *runtime.ExceptionDetails `json:"exceptionDetails"`
}

var callFunction = cdp.Lean[evaluated](runtime.CallFunctionOn)

func (w *world) checked(reply evaluated, err error) (runtime.RemoteObject, error) {
	if err != nil {
		return runtime.RemoteObject{}, w.explain(err)
	}
	if details := reply.ExceptionDetails; details != nil {
		return runtime.RemoteObject{}, fmt.Errorf("page script: %s", cmp.Or(details.Exception, &runtime.RemoteObject{}).Description)
	}
	return reply.Result, nil
}

// explain turns Chrome's ways of saying that a document is gone into ErrDocumentGone.
func (w *world) explain(err error) error {
	if ended := context.Cause(w.tab.life); ended != nil {
		return ended
	}
	if failure, ok := errors.AsType[*cdproto.Error](err); ok {
		for _, words := range []string{"context", "navigated or closed", "No frame", "Session with given id", "find object with given id", "Not attached"} {
			if strings.Contains(failure.Message, words) {
				w.tab.browser.update(func() {
					if w.tab.worlds[w.frame] == w {
						w.tab.dropWorld(w.frame)
					}
				})
				return ErrDocumentGone
			}
		}
	}
	return err
}

func (w *world) invocation(declaration, method string, arguments args) runtime.CallFunctionOnParams {
	name, _ := json.Marshal(method)
	body, _ := json.Marshal(arguments)
	return runtime.CallFunctionOnParams{FunctionDeclaration: declaration, ObjectID: w.api, Arguments: []*runtime.CallArgument{{Value: name}, {Value: body}}}
}

// A result crosses as one string, which is far cheaper than the protocol's own copying of an object.
const callAsJSON = `async function(m,a){return JSON.stringify(await this[m](a??{})??null)}`

// call runs a function of the page script and decodes its result, unless that is nil. A Node in it is sent as its id.
func (w *world) call(ctx context.Context, method string, arguments args, result any) error {
	ctx, done := w.bound(ctx)
	defer done()
	params := w.invocation(callAsJSON, method, arguments)
	params.AwaitPromise = new(true)
	reply, err := w.checked(cdp.Call(ctx, w.session, callFunction, params))
	if err != nil || result == nil {
		return err
	}
	var text string
	if err := cdp.Decode(reply.Value, &text); err != nil {
		return err
	}
	return jsonv2.Unmarshal([]byte(text), result, w.decoding)
}

// decodingOptions read an id as a Node of w, and accept the half surrogate pairs that pages hold.
func (w *world) decodingOptions() jsonv2.Options {
	return jsonv2.JoinOptions(jsontext.AllowInvalidUTF8(true), jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(func(text []byte, n *Node) error {
		var id int64
		err := jsonv2.Unmarshal(text, &id)
		*n = Node{world: w}.sibling(id)
		return err
	})))
}

// notify runs a function of the page script without waiting for it.
func (w *world) notify(method string) {
	cdp.Post(w.session, callFunction, w.invocation(`function(m){this[m]()}`, method, nil))
}

// object runs a function of the page script and returns a handle to its result.
func (w *world) object(ctx context.Context, method string, arguments args) (runtime.RemoteObjectID, error) {
	params := w.invocation(`function(m,a){return this[m](a)}`, method, arguments)
	reply, err := w.checked(cdp.Call(ctx, w.session, callFunction, params))
	if err == nil && reply.ObjectID == "" {
		err = ErrDocumentGone
	}
	return reply.ObjectID, err
}

func (n Node) call(ctx context.Context, method string, arguments args, result any) error {
	if arguments == nil {
		arguments = args{}
	}
	arguments["id"] = n.id
	return n.world.call(ctx, method, arguments, result)
}

// sibling returns the node of the same document that has an id, or no node for zero.
func (n Node) sibling(id int64) Node {
	if id == 0 {
		return Node{}
	}
	return Node{n.world, id}
}

// onMain runs work that changes nothing, again if the document is replaced meanwhile.
func onMain[R any](ctx context.Context, t *Tab, work func(*world) (R, error)) (result R, err error) {
	for range 20 {
		var w *world
		if w, err = t.mainWorld(ctx); err == nil {
			result, err = work(w)
		}
		if !errors.Is(err, ErrDocumentGone) {
			break
		}
	}
	return result, err
}

// callMain is call in the main frame, for a function that changes nothing.
func (t *Tab) callMain(ctx context.Context, method string, arguments args, result any) error {
	_, err := onMain(ctx, t, func(w *world) (any, error) { return nil, w.call(ctx, method, arguments, result) })
	return err
}

func (w *world) release(objects ...runtime.RemoteObjectID) {
	for _, object := range objects {
		cdp.Post(w.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	}
}
