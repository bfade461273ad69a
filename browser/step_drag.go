package browser

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["drag"] = handler{check: checkDrag, run: (*attempt).drag} }

// maxPathPoints bounds a drag's path.
const maxPathPoints = 100

func checkDrag(s Step) error {
	_, err := parsePath(s.Path)
	switch {
	case err != nil:
		return err
	case !s.hasTarget() && s.Path == "":
		return s.lacksTarget()
	case s.To != "" && s.PickTo != nil:
		return fail(code.InvalidParams, "give To or PickTo, not both")
	case s.To == "" && s.PickTo == nil && s.DX == 0 && s.DY == 0 && s.Path == "":
		return fail(code.InvalidParams, "drag needs to (a ref or a name), or dx and dy, or path")
	}
	return nil
}

func parsePath(path string) (points []chrome.Point, err error) {
	numbers := strings.FieldsFunc(path, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	bad := fail(code.InvalidParams, `path is up to %d points as x,y with spaces between, such as "10,10 40,80 90,20"`, maxPathPoints)
	if len(numbers)%2 != 0 || len(numbers) > 2*maxPathPoints || (len(numbers) == 0 && path != "") {
		return nil, bad
	}
	for pair := range slices.Chunk(numbers, 2) {
		x, errX := strconv.ParseFloat(pair[0], 64)
		y, errY := strconv.ParseFloat(pair[1], 64)
		if errX != nil || errY != nil || !(math.Abs(x)+math.Abs(y) < maxPixels) {
			return nil, bad
		}
		points = append(points, chrome.Point{X: x, Y: y})
	}
	return points, nil
}

func (a *attempt) drag(ctx context.Context) error {
	destination := Step{Name: a.step.To, Pick: a.step.PickTo}
	if ref, ok := fold.Ref(a.step.To); ok {
		destination = Step{Ref: ref}
	}
	var onto chrome.Node
	if destination.hasTarget() {
		if err := a.reach(ctx, destination, preferring(""), func(ctx context.Context, node chrome.Node) error {
			onto = node
			_, err := node.Aim(ctx, chrome.Aiming{DisabledToo: true, Loose: true})
			return err
		}); err != nil {
			return err
		}
	}
	path, _ := parsePath(a.step.Path)
	if s := &a.step; len(path) > 0 && s.X == nil && (onto.IsZero() || !s.hasTarget()) {
		// A line that is drawn starts at its first point. What is carried somewhere is taken hold of anywhere.
		if s.picks() && s.Pick == nil {
			s.Pick, _ = a.pickerOf(*s)
		}
		s.X, s.Y, path = &path[0].X, &path[0].Y, path[1:]
	}
	source, from, err := a.pointAtTarget(ctx, forDrag)
	if err != nil {
		return err
	}
	if len(path) > 0 && !a.step.atPoint() {
		box, err := asked(ctx, a, source.Box)
		if err != nil {
			return err
		}
		for i := range path {
			path[i] = chrome.Point{X: box[0] + path[i].X, Y: box[1] + path[i].Y}
		}
	}
	_, err = a.dispatch(ctx, sending{target: source, limit: 4 * defaultTimeout}, func(ctx context.Context) error {
		if err := source.Deselect(ctx); err != nil {
			return err
		}
		return a.tab.Drag(ctx, from, path, func(last chrome.Point) (chrome.Point, error) { return a.dropPoint(ctx, destination, onto, last) })
	})
	return err
}

// dropPoint is where a drag ends. It is found once the drag has begun, since the page may have made room.
func (a *attempt) dropPoint(ctx context.Context, destination Step, onto chrome.Node, last chrome.Point) (chrome.Point, error) {
	if !onto.IsZero() {
		spot, err := onto.Aim(ctx, chrome.Aiming{DisabledToo: true, Loose: true, Through: true, Clear: a.step.DX == 0 && a.step.DY == 0})
		if obstacle, ok := errors.AsType[*chrome.Obstacle](err); ok {
			return last, fail(code.NotActionable, "the drag was called off: once it had begun, %s was not in reach (%s)", a.label(destination), a.quote(obstacle.Why))
		} else if err != nil {
			return last, err
		}
		last = spot.Screen
	}
	return chrome.Point{X: last.X + a.step.DX, Y: last.Y + a.step.DY}, nil
}
