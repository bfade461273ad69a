package browser

import (
	"cmp"
	"context"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	defaultFaults = 15
	// selectorChars and wordsChars bound the two ways in which an element is named.
	selectorChars, wordsChars = 200, 40
)

// ListRequest narrows what Layout, Accessibility and StoredData list. The zero value asks for the first entries of the current tab.
type ListRequest struct {
	TabID string `json:"tab_id,omitempty"`
	// Query keeps the entries that hold each of its words, in any case.
	Query string `json:"query,omitempty"`
	// Limit is 200 at most. The default is 15 faults, or 30 stored entries.
	Limit int `json:"limit,omitempty"`
}

// Faults is the result of Layout or Accessibility, redacted.
type Faults struct {
	TabID  string  `json:"tab_id"`
	Faults []Fault `json:"faults"`
	// Omitted counts, by rule, the elements whose faults matched but did not fit.
	Omitted map[string]int `json:"omitted"`
	// ScreenWidth and PageWidth come from Layout alone. A page that is wider than the screen scrolls sideways.
	ScreenWidth int `json:"screen_width,omitempty"`
	PageWidth   int `json:"page_width,omitempty"`
	// Truncated means that a limit left some of the page unchecked.
	Truncated bool `json:"truncated"`
	Untrusted bool `json:"untrusted"`
}

// Fault is something wrong with an element, or with Count elements that have the same selector.
type Fault struct {
	// Rule is one of those in docs/diagnostics.md.
	Rule    string `json:"rule"`
	Problem string `json:"problem"`
	// Element is a CSS selector made of its id, classes or attributes, and Text the start of its words.
	Element string `json:"element"`
	Text    string `json:"text,omitempty"`
	// Frame is the address of its frame, unless that is the main one.
	Frame string `json:"frame,omitempty"`
	Count int    `json:"count"`
}

// Layout tells what overflows, is cut off or is covered. It needs Options.Diagnostics.
func (b *Browser) Layout(ctx context.Context, request ListRequest) (*Faults, error) {
	return b.faults(ctx, request, (*chrome.Tab).LayoutFaults)
}

// Accessibility tells of faults of names, labels, contrast and order. It needs Options.Diagnostics.
func (b *Browser) Accessibility(ctx context.Context, request ListRequest) (*Faults, error) {
	return b.faults(ctx, request, (*chrome.Tab).AccessibilityFaults)
}

func (b *Browser) faults(ctx context.Context, request ListRequest, find func(*chrome.Tab, context.Context) ([]chrome.Faults, error)) (*Faults, error) {
	return inspectPage(ctx, b, request, func(ctx context.Context, c *call, hide *censor) (*Faults, error) {
		// Reading puts the script into each frame, and tells it of closed shadow roots and of listeners.
		if _, _, err := c.read(ctx, chrome.Scope{}); err != nil {
			return nil, err
		}
		documents, err := find(c.tab.Tab, ctx)
		if err != nil {
			return nil, err
		}
		main := documents[0]
		found := &Faults{TabID: c.tab.id, ScreenWidth: main.ScreenWidth, PageWidth: main.PageWidth, Truncated: main.Cut, Untrusted: true}
		matching := slices.DeleteFunc(hide.faults(documents), func(f Fault) bool { return !request.matches(f.Rule, f.Problem, f.Element, f.Text, f.Frame) })
		found.Faults, found.Omitted = someOfEachRule(matching, cmp.Or(request.Limit, defaultFaults))
		return found, nil
	})
}

func (r ListRequest) matches(parts ...string) bool {
	return InspectRequest{Query: r.Query}.matches(parts...)
}

// inspectPage runs an inspection that asks the page itself.
func inspectPage[R any](ctx context.Context, b *Browser, request ListRequest, work func(context.Context, *call, *censor) (*R, error)) (*R, error) {
	switch {
	case !b.options.Diagnostics:
		return nil, errNoDiagnostics
	case request.Limit < 0 || request.Limit > maxInspected:
		return nil, fail(code.InvalidParams, "limit must be from 1 to %d; a query narrows the list", maxInspected)
	case len(request.Query) > maxNameBytes:
		return nil, fail(code.InvalidParams, "query may have %d bytes at most", maxNameBytes)
	}
	return inTab(ctx, b, request.TabID, func(ctx context.Context, c *call) (*R, error) {
		if err := c.ready(ctx); err != nil {
			return nil, err
		}
		if state := c.tab.State(); state.Failure != "" {
			return nil, c.loadFailure(state.URL, state.Failure, state.Response)
		}
		hide, err := c.newCensor(ctx, c.tab.Log())
		if err != nil {
			return nil, err
		}
		return work(ctx, c, hide)
	})
}

// brief redacts and shortens a selector, a style or a name. Unlike censor.text, it does not look for "password: value" and the like.
func (z *censor) brief(text string, chars int) string {
	return snapshot.Shorten(z.scrub(z.usable(text)), chars)
}

// faults redacts the documents' faults, and counts those that are alike as one.
func (z *censor) faults(documents []chrome.Faults) (all []Fault) {
	for i, document := range documents {
		frame, index := "", map[chrome.Fault]int{}
		if i > 0 {
			frame = snapshot.Shorten(z.url(document.URL), urlChars)
		}
		for _, f := range document.Faults {
			alike := chrome.Fault{Rule: f.Rule, Problem: f.Problem, Element: f.Element}
			if _, ok := index[alike]; !ok {
				index[alike] = len(all)
				all = append(all, Fault{Rule: f.Rule, Problem: z.brief(f.Problem, messageChars), Element: z.brief(f.Element, selectorChars), Text: z.brief(f.Text, wordsChars), Frame: frame})
			}
			all[index[alike]].Count++
		}
	}
	return all
}

// someOfEachRule keeps, in their order, up to limit faults, taken from each rule in turn so that none crowds out the others.
func someOfEachRule(faults []Fault, limit int) (kept []Fault, omitted map[string]int) {
	turns, met, order := make([]int, len(faults)), map[string]int{}, make([]int, len(faults))
	for i, f := range faults {
		turns[i], order[i] = met[f.Rule], i
		met[f.Rule]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(turns[a], turns[b]) })
	chosen := order[:min(limit, len(order))]
	kept, omitted = []Fault{}, map[string]int{}
	for i, f := range faults {
		if slices.Contains(chosen, i) {
			kept = append(kept, f)
		} else {
			omitted[f.Rule] += f.Count
		}
	}
	return kept, omitted
}
