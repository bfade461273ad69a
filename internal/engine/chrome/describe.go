package chrome

import (
	"context"
	"slices"
	"strings"
)

// Element is browser.Element, before its text is made safe.
type Element struct {
	Role       string            `json:"role"`
	Name       string            `json:"name"`
	Label      string            `json:"label"`
	Near       []string          `json:"near"`
	InRow      bool              `json:"inRow"`
	Slots      []string          `json:"slots"`
	Section    string            `json:"section"`
	Outside    bool              `json:"outside"`
	Subject    string            `json:"subject"`
	Fields     []string          `json:"fields"`
	Peers      []string          `json:"peers"`
	Namesakes  int               `json:"namesakes"`
	Key        []string          `json:"key"`
	Attributes map[string]string `json:"attributes"`
	Page       string            `json:"page"`
	Frame      string            `json:"frame"`
	Language   string            `json:"language"`
	Path       string            `json:"path"`
	X          int               `json:"x"`
	Y          int               `json:"y"`
}

// Described is a node and its description.
type Described struct {
	Node    Node    `json:"id"`
	Element Element `json:"element"`
}

// Candidate is the node as an error lists it.
func (d Described) Candidate() Candidate {
	return Candidate{Node: d.Node, Role: d.Element.Role, Name: d.Element.Name, Row: strings.Join(d.Element.Near, " ")}
}

// Describe tells what a node is; near is text by which it was found. The Role is empty if the node has gone.
func (n Node) Describe(ctx context.Context, near string) (e Element, err error) {
	if err = n.call(ctx, "describeTarget", args{"near": near}, &e); err == nil {
		e.Frame, err = n.world.frameName(ctx)
	}
	return e, err
}

// frameName names the frames that lead to a world.
func (w *world) frameName(ctx context.Context) (name string, err error) {
	if w.owner.IsZero() {
		return "", nil
	}
	outer, err := w.owner.world.frameName(ctx)
	if err == nil {
		err = w.owner.call(ctx, "frameName", nil, &name)
	}
	if outer != "" {
		name = outer + " > " + name
	}
	return name, err
}

// Survey describes the elements of the whole page that have like's name, or with wide those that are most like it.
func (t *Tab) Survey(ctx context.Context, like Element, wide bool) ([]Described, error) {
	return onMain(ctx, t, func(w *world) ([]Described, error) { return w.survey(ctx, like, wide) })
}

func (w *world) survey(ctx context.Context, like Element, wide bool) ([]Described, error) {
	type wireSurvey struct {
		probing `json:",inline"`
		Found   []Described `json:"found"`
		Frames  []int64     `json:"frames"`
	}
	wire, err := callProbing[wireSurvey](ctx, w, "survey", args{"like": like, "wide": wide})
	var frame string
	if err == nil && len(wire.Found) > 0 {
		frame, err = w.frameName(ctx)
	}
	if err != nil {
		return nil, err
	}
	for i := range wire.Found {
		wire.Found[i].Element.Frame = frame
	}
	inner, err := searchFrames(ctx, w, wire.Frames, func(ctx context.Context, child *world) ([]Described, error) { return child.survey(ctx, like, wide) })
	return append(wire.Found, slices.Concat(inner...)...), err
}
