package chrome

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/dom"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// transform is a projective map of the plane, which is what any CSS transform does to a frame.
type transform [3][3]float64

// squareTo maps the unit square onto a quad that is given clockwise from its top left corner.
func squareTo(q [8]float64) transform {
	dx1, dy1, dx2, dy2 := q[2]-q[4], q[3]-q[5], q[6]-q[4], q[7]-q[5]
	sx, sy := q[0]-q[2]+q[4]-q[6], q[1]-q[3]+q[5]-q[7]
	det := dx1*dy2 - dx2*dy1
	g, h := (sx*dy2-dx2*sy)/det, (dx1*sy-sx*dy1)/det
	return transform{
		{q[2] - q[0] + g*q[2], q[6] - q[0] + h*q[6], q[0]},
		{q[3] - q[1] + g*q[3], q[7] - q[1] + h*q[7], q[1]},
		{g, h, 1},
	}
}

func (m transform) apply(p Point) Point {
	w := m[2][0]*p.X + m[2][1]*p.Y + m[2][2]
	return Point{(m[0][0]*p.X + m[0][1]*p.Y + m[0][2]) / w, (m[1][0]*p.X + m[1][1]*p.Y + m[1][2]) / w}
}

func (m transform) rect(r Rect) Rect {
	a, b := m.apply(Point{r[0], r[1]}), m.apply(Point{r[2], r[3]})
	return Rect{min(a.X, b.X), min(a.Y, b.Y), max(a.X, b.X), max(a.Y, b.Y)}
}

// after is the map that applies first, then m.
func (m transform) after(first transform) (product transform) {
	for i := range 3 {
		for j := range 3 {
			product[i][j] = m[i][0]*first[0][j] + m[i][1]*first[1][j] + m[i][2]*first[2][j]
		}
	}
	return product
}

// inverse is the adjugate: a projective map does not change when it is scaled.
func (m transform) inverse() (adjugate transform) {
	for i := range 3 {
		for j := range 3 {
			adjugate[j][i] = m[(i+1)%3][(j+1)%3]*m[(i+2)%3][(j+2)%3] - m[(i+1)%3][(j+2)%3]*m[(i+2)%3][(j+1)%3]
		}
	}
	return adjugate
}

var errFrameHidden = errors.New("its frame is not drawn")

// toProcessRoot maps a subframe's viewport to that of the outermost frame in its parent's process.
func (w *world) toProcessRoot(ctx context.Context) (transform, error) {
	parent := w.owner.world
	bound, done := parent.bound(ctx)
	defer done()
	box := cdp.Begin(bound, parent.session, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: w.ownerNode})
	var size [2]float64
	err := w.call(ctx, "size", nil, &size)
	model, boxErr := box()
	if err != nil {
		return transform{}, err
	}
	var q [8]float64
	if boxErr == nil {
		copy(q[:], model.Model.Content)
	}
	if size[0]*size[1] == 0 || (q[2]-q[4])*(q[7]-q[5]) == (q[6]-q[4])*(q[3]-q[5]) {
		return transform{}, cmp.Or(context.Cause(bound), errFrameHidden)
	}
	return squareTo(q).after(transform{{1 / size[0], 0, 0}, {0, 1 / size[1], 0}, {0, 0, 1}}), nil
}

// toParent maps a subframe's viewport to its parent's.
func (w *world) toParent(ctx context.Context) (transform, error) {
	own, err := w.toProcessRoot(ctx)
	parent := w.owner.world
	if err != nil || parent.owner.IsZero() || parent.session != parent.owner.world.session {
		return own, err
	}
	outer, err := parent.toProcessRoot(ctx)
	return outer.inverse().after(own), err
}
