package chrome

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Query describes a target by its name or by a selector.
type Query struct {
	Name, CSS, Near string
	// Roles are asked for when there is neither a name nor a selector.
	Roles []string
	// FromEnd keeps the last matches, and not the first, if there are too many.
	FromEnd bool
	// Hidden asks for hidden controls of that name when none is shown.
	Hidden bool
}

// Match is how a candidate's name fits the one that was asked for.
type Match string

// The matches, best first.
const (
	Exact Match = "exact"
	// Alias is another text of the control: its placeholder, tooltip or caption.
	Alias Match = "alias"
	// Loose differs only by a count or a shortcut hint.
	Loose Match = "loose"
	// Similar is no match, but worth showing.
	Similar Match = "similar"
)

// InRow is the least Near of a candidate that has the text's row or card to itself.
const InRow = 3

// Candidate is a node that a target could mean.
type Candidate struct {
	Node Node `json:"id"`
	// Role is "text" for anything that is not a control; Tag then tells what it is.
	Role  string `json:"role"`
	Tag   string `json:"tag"`
	Name  string `json:"name"`
	Match Match  `json:"match"`
	// Near is how closely it goes with the query's Near text; zero is not at all.
	Near int    `json:"near"`
	Row  string `json:"row"`
	// Action is what a link or a submit button does. Candidates that share one are interchangeable.
	Action string `json:"action"`
	// Word is set when the name is only words in an editor: their middle, from the node's top left corner.
	Word      *Point `json:"word"`
	Editable  bool   `json:"editable"`
	Disabled  bool   `json:"disabled"`
	Covered   bool   `json:"covered"`
	Hidden    bool   `json:"hidden"`
	OffScreen bool   `json:"offScreen"`
}

// ErrBadSelector means that a CSS selector does not parse.
var ErrBadSelector = errors.New("not a CSS selector")

type wireCandidates struct {
	probing     `json:",inline"`
	Candidates  []Candidate `json:"candidates"`
	Frames      []int64     `json:"frames"`
	BadSelector bool        `json:"badSelector"`
	// Rest is the part of a chain of selectors that goes on in Frames.
	Rest string `json:"rest"`
}

func (w *world) candidates(ctx context.Context, method string, arguments args) (wireCandidates, error) {
	wire, err := callProbing[wireCandidates](ctx, w, method, arguments)
	if wire.BadSelector {
		err = ErrBadSelector
	}
	return wire, err
}

// Find returns the candidates for a query in the whole page and its frames.
func (t *Tab) Find(ctx context.Context, query Query) ([]Candidate, error) {
	return onMain(ctx, t, func(w *world) ([]Candidate, error) { return w.find(ctx, query) })
}

func (w *world) find(ctx context.Context, query Query) ([]Candidate, error) {
	wire, err := w.candidates(ctx, "findTargets", args{"name": query.Name, "css": query.CSS, "roles": query.Roles, "near": query.Near, "fromEnd": query.FromEnd, "hidden": query.Hidden})
	if err != nil {
		return nil, err
	}
	query.CSS = cmp.Or(wire.Rest, query.CSS)
	inner, err := searchFrames(ctx, w, wire.Frames, func(ctx context.Context, child *world) ([]Candidate, error) { return child.find(ctx, query) })
	return append(wire.Candidates, slices.Concat(inner...)...), err
}

// searchFrames runs a search in some of w's frames, and returns the result of each. It passes over frames that are
// hung, loading or past the limit. Any other failure could hide a rival of the target, so it fails the search.
func searchFrames[R any](ctx context.Context, w *world, ids []int64, search func(context.Context, *world) (R, error)) ([]R, error) {
	found := make([]R, len(ids))
	errs := w.eachChild(ctx, ids, func(ctx context.Context, i int, child *world) (err error) {
		found[i], err = search(ctx, child)
		return err
	})
	for _, err := range errs {
		if err != nil && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, ErrDocumentGone) && !errors.Is(err, errTooManyFrames) {
			return found, err
		}
	}
	return found, context.Cause(ctx)
}

// At returns what is at a point of the screen; it is empty when the point is outside.
func (t *Tab) At(ctx context.Context, p Point) ([]Candidate, error) {
	return onMain(ctx, t, func(w *world) ([]Candidate, error) {
		for p := p; ; {
			wire, err := w.candidates(ctx, "targetAt", args{"x": p.X, "y": p.Y})
			if err != nil || len(wire.Frames) == 0 {
				return wire.Candidates, err
			}
			if w, err = w.child(ctx, wire.Frames[0]); err != nil {
				return nil, err
			}
			toParent, err := w.toParent(ctx)
			if err != nil {
				return nil, err
			}
			p = toParent.inverse().apply(p)
		}
	})
}

// Staleness says why the node no longer means what it did, or is empty when it does.
func (n Node) Staleness(ctx context.Context) (why string, err error) {
	if err = n.call(ctx, "staleness", nil, &why); errors.Is(err, ErrDocumentGone) {
		return Replaced().Why, nil
	}
	return why, err
}

// Visible tells whether the node is drawn.
func (n Node) Visible(ctx context.Context) (visible bool, err error) {
	if err = n.call(ctx, "isDrawn", nil, &visible); errors.Is(err, ErrDocumentGone) {
		return false, nil
	}
	return visible, err
}

// HasText tells whether text is shown in a node, or for no node anywhere in the tab. With show it scrolls there.
func (t *Tab) HasText(ctx context.Context, part Node, text string, show bool) (bool, error) {
	find := func(w *world) (bool, error) {
		if found, err := w.hasText(ctx, part.id, text, show); found || err != nil {
			return found, err
		}
		return t.findInPDFs(ctx, part, text, show)
	}
	if part.world != nil {
		return find(part.world)
	}
	return onMain(ctx, t, find)
}

func (w *world) hasText(ctx context.Context, id int64, text string, show bool) (bool, error) {
	type wireFound struct {
		probing `json:",inline"`
		Found   bool    `json:"found"`
		Frames  []int64 `json:"frames"`
	}
	wire, err := callProbing[wireFound](ctx, w, "findText", args{"id": id, "text": text, "show": show})
	if err != nil || wire.Found {
		return wire.Found, err
	}
	inner, err := searchFrames(ctx, w, wire.Frames, func(ctx context.Context, child *world) (bool, error) { return child.hasText(ctx, 0, text, show) })
	return slices.Contains(inner, true), err
}
