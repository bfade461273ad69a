package browser

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// maxArrowPresses bounds the moving of a slider.
const maxArrowPresses = 1000

// checkRange refuses a number that a slider cannot reach, before the slider is moved.
func (a *attempt) checkRange(field chrome.Field, text string) error {
	want, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(want):
		return fail(code.ValueRejected, "%s takes a number", a.label(a.step))
	case field.Min != nil && want < *field.Min:
		return fail(code.ValueRejected, "%s goes no lower than %g", a.label(a.step), *field.Min)
	case field.Max != nil && want > *field.Max:
		return fail(code.ValueRejected, "%s goes no higher than %g", a.label(a.step), *field.Max)
	}
	return nil
}

// stepTo moves a slider with the arrow keys until it is at the value, or passes it.
func (a *attempt) stepTo(ctx context.Context, node chrome.Node, text string) error {
	want, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	read := func() (float64, error) {
		content, err := node.ReadBack(ctx, "", false)
		value, _ := strconv.ParseFloat(content.Value, 64)
		return value, err
	}
	now, err := read()
	// Some sliders know only one pair of arrows.
	for _, keys := range [][2]string{{"ArrowDown", "ArrowUp"}, {"ArrowLeft", "ArrowRight"}} {
		for presses := 0; err == nil && now != want && presses < maxArrowPresses; presses++ {
			was := now
			if err = a.tab.Press(ctx, chrome.MustChord(keys[oneIf(want > now)])); err == nil {
				now, err = read()
			}
			if err == nil && now == was {
				if err = a.tab.NextFrame(ctx); err == nil {
					now, err = read()
				}
			}
			if math.Abs(want-now) >= math.Abs(want-was) {
				break
			}
		}
	}
	return err
}
