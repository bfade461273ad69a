package chrome

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// inspectorScript adds its functions to the page script's. The with statement stands in for its imports from that.
var inspectorScript = sync.OnceValue(func() string {
	return "function(){with (this.lent()) Object.assign(this, (() => {'use strict';\n" + bundle("inspector") + "return inspectorAPI})())}"
})

// inspect is call for a function of the inspector, which is sent to a document when it is first asked for.
func (w *world) inspect(ctx context.Context, method string, arguments args, result any) error {
	if !w.inspectable.Load() {
		ctx, done := w.bound(ctx)
		defer done()
		if _, err := w.checked(cdp.Call(ctx, w.session, callFunction, runtime.CallFunctionOnParams{FunctionDeclaration: inspectorScript(), ObjectID: w.api})); err != nil {
			return err
		}
		w.inspectable.Store(true)
	}
	return w.call(ctx, method, arguments, result)
}

// Fault is something wrong with an element, which Element names by a selector and Text by its words.
type Fault struct {
	Rule    string `json:"rule"`
	Problem string `json:"problem"`
	Element string `json:"element"`
	Text    string `json:"text"`
}

// Faults are those of one document.
type Faults struct {
	URL    string  `json:"url"`
	Faults []Fault `json:"faults"`
	// Cut means that some of it was not checked.
	Cut bool `json:"cut"`
	// The widths come only from LayoutFaults.
	ScreenWidth int `json:"screenWidth"`
	PageWidth   int `json:"pageWidth"`
}

// LayoutFaults checks the main document, and then the frames that have been read.
func (t *Tab) LayoutFaults(ctx context.Context) ([]Faults, error) {
	return t.faults(ctx, "layoutFaults")
}

// AccessibilityFaults checks the same documents as LayoutFaults.
func (t *Tab) AccessibilityFaults(ctx context.Context) ([]Faults, error) {
	return t.faults(ctx, "accessibilityFaults")
}

func (t *Tab) faults(ctx context.Context, method string) ([]Faults, error) {
	main, err := onMain(ctx, t, func(w *world) (found Faults, err error) {
		err = w.inspect(ctx, method, nil, &found)
		return found, err
	})
	if err != nil {
		return nil, err
	}
	all := []Faults{main}
	frames := slices.DeleteFunc(t.liveWorlds(), func(w *world) bool { return w.owner.IsZero() || w.pdf != nil })
	slices.SortFunc(frames, func(a, b *world) int { return cmp.Compare(a.owner.Key(), b.owner.Key()) })
	for _, w := range frames {
		var found Faults
		err := w.withFrameTimeout(ctx, func(ctx context.Context) error { return w.inspect(ctx, method, nil, &found) })
		if err == nil && found.URL != errorPage {
			all = append(all, found)
		}
		all[0].Cut = all[0].Cut || found.Cut || (err != nil && !errors.Is(err, ErrDocumentGone))
	}
	return all, context.Cause(ctx)
}

// StoredData is what the main document's origin has stored, but for cookies. Local and Session hold names and values.
type StoredData struct {
	Local     [][2]string `json:"local"`
	Session   [][2]string `json:"session"`
	Databases []string    `json:"databases"`
	Caches    []string    `json:"caches"`
	Workers   []string    `json:"workers"`
}

// StoredData asks the page.
func (t *Tab) StoredData(ctx context.Context) (StoredData, error) {
	return onMain(ctx, t, func(w *world) (stored StoredData, err error) {
		err = w.inspect(ctx, "storedData", nil, &stored)
		return stored, err
	})
}
