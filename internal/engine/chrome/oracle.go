package chrome

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// This file is the tests' oracle, and the binary does not link it. It shares no judgement with the page script.

var oracleRoles = strings.Fields("link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox listbox slider spinbutton")

// offered is a control of Chrome's accessibility tree.
type offered struct {
	role, name string
	node       cdp.BackendNodeID
}

func (w *world) offeredControls(ctx context.Context) (controls []offered, err error) {
	text := func(v *accessibility.Value) (s string) {
		if v != nil {
			_ = cdp.Decode(v.Value, &s)
		}
		return s
	}
	tree, err := cdp.Call(ctx, w.session, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{FrameID: w.frame})
	for _, node := range tree.Nodes {
		if role := text(node.Role); slices.Contains(oracleRoles, role) && node.BackendDOMNodeID != 0 {
			controls = append(controls, offered{role, text(node.Name), node.BackendDOMNodeID})
		}
	}
	return controls, err
}

// isOverlooked tells whether a control is on the screen for a person to press, and yet is none of the listed ones.
// A person presses the control or its label; for a checkbox or a slider, also the small box around it.
const isOverlooked = `function({ids}, el) {
	const up = node => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
	const isIn = (node, outer) => !!node && (node === outer || isIn(up(node), outer));
	const listed = ids.map(id => this.node({id})).filter(Boolean);
	// What a native field, a player or a dropdown shows within its own box is told as its value.
	const isPartOf = own => own.matches('input,select,video,audio,[role=combobox],[role=listbox][aria-haspopup]') && isIn(el, own)
		&& el.getBoundingClientRect().top < own.getBoundingClientRect().bottom;
	// A dropdown that has the role on both its frame and its input is one control.
	const isTwinOf = own => [own, el].every(each => each.matches('[role=combobox]')) && isIn(own, el);
	if (listed.some(own => own === el || isPartOf(own) || isTwinOf(own))) return false;
	const painted = el.matches('input:is([type=checkbox],[type=radio],[type=range])');
	const around = painted ? [up(el), up(up(el))].filter(box => box !== document.body && box.getBoundingClientRect().height < 50) : [];
	return [el, ...(painted ? el.labels : []), ...around].some(part => part.checkVisibility({opacityProperty: true}) && [...part.getClientRects()].some(box =>
		box.width > 2 && box.height > 2 && isIn(part.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2), part)));
}`

// Overlooked returns each control that Chrome's accessibility tree offers and a person could reach, but that the view of the screen lacks.
func Overlooked(ctx context.Context, t *Tab) ([]string, error) {
	if state := t.State(); state.Dialog != nil || state.Failure != "" {
		return nil, nil
	}
	missing, err := overlookedNow(ctx, t)
	if len(missing) == 0 {
		return nil, err
	}
	// A control may have come between the view and the tree.
	again, err := overlookedNow(ctx, t)
	return slices.DeleteFunc(missing, func(control string) bool { return !slices.Contains(again, control) }), err
}

func overlookedNow(ctx context.Context, t *Tab) (missing []string, err error) {
	view, err := t.Read(ctx, Scope{View: true, Boxes: true})
	if err != nil {
		return nil, err
	}
	listed := map[*world][]int64{}
	for key := range view.Boxes {
		if node, ok := t.Node(key); ok {
			listed[node.world] = append(listed[node.world], node.id)
		}
	}
	// Of a frame, a person sees only the part that its parent shows, so the main document alone is judged.
	w, err := t.mainWorld(ctx)
	if err != nil || w.pdf != nil {
		return nil, err
	}
	controls, err := w.offeredControls(ctx)
	if err != nil {
		return nil, err
	}
	ids, _ := json.Marshal(args{"ids": append([]int64{}, listed[w]...)})
	for _, control := range controls {
		for _, object := range w.resolve(ctx, []cdp.BackendNodeID{control.node}, w.context) {
			verdict, err := w.checked(cdp.Call(ctx, w.session, callFunction, runtime.CallFunctionOnParams{
				FunctionDeclaration: isOverlooked, ObjectID: w.api, Arguments: []*runtime.CallArgument{{Value: ids}, {ObjectID: object}}}))
			w.release(object)
			if err != nil {
				return nil, err
			}
			if string(verdict.Value) == "true" {
				missing = append(missing, fmt.Sprintf("%s %q", control.role, control.name))
			}
		}
	}
	return missing, nil
}
