package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// chooser works a dropdown as a person does: open, search or scroll, pick, and see that it took.
type chooser struct {
	*attempt
	control chrome.Node
	// inPlace means that the control is a group of options, and so is never clicked itself.
	inPlace bool
	// value is what is being looked for, option what the last look found, and offered all labels met.
	value   string
	option  chrome.Option
	offered []string
	// searched means that text was typed into the list's search field.
	searched bool
	// unfinished means that the time ran out before the end of the list.
	unfinished bool
}

func (a *attempt) chooseCustom(ctx context.Context, dropdown chrome.Dropdown) error {
	c := &chooser{attempt: a, control: dropdown.Node, inPlace: dropdown.InPlace}
	var picked []chrome.Option
	for i, value := range a.step.Values {
		option, err := c.pick(ctx, value, a.step.Values[i+1:])
		if err != nil || a.effect == receipts.Navigated && i == len(a.step.Values)-1 {
			return err
		}
		if option.Label != "" {
			picked = append(picked, option)
		}
	}
	// A list that stays open marks its choices, while its control may only count them.
	picked = slices.DeleteFunc(picked, func(option chrome.Option) bool {
		open, _ := asked(ctx, a, c.control.ListOpen)
		return open && c.isMarked(ctx, option.Label, false)
	})
	if err := a.closeList(ctx, c.control); err != nil {
		return err
	}
	for _, option := range picked {
		if err := c.verify(ctx, option); err != nil {
			return err
		}
	}
	return nil
}

// pick chooses one value. It returns no option if the value was only a step on the way to the rest, as in a tree.
func (c *chooser) pick(ctx context.Context, value string, rest []string) (chrome.Option, error) {
	if err := c.find(ctx, value); err != nil {
		if code.Of(err) != "" && !c.option.Several && !c.unfinished && (c.option.Open || c.searched) {
			// An open list may cover its own control, and so stand in the way of the next try.
			_ = c.giveUp(ctx)
		}
		return chrome.Option{}, err
	}
	option := c.option
	switch {
	case option.Branch && len(rest) > 0:
		return chrome.Option{}, c.unfold(ctx, option.Node)
	case option.Selected:
		return option, nil
	}
	if _, err := c.clickNode(ctx, option.Node, sending{}); err != nil || len(rest) == 0 {
		return option, err
	}
	// An option that stays and brings others with it was a branch, though it did not say so.
	_, err := asked(ctx, c.attempt, c.look)
	if err == nil && !c.option.Selected && len(c.option.Options) > len(option.Options) && !c.searched && !c.option.Node.IsZero() {
		return chrome.Option{}, nil
	}
	return option, nil
}

// look tells whether the list now shows the value.
func (c *chooser) look(ctx context.Context) (found bool, err error) {
	c.option, err = c.control.FindOption(ctx, c.value)
	if !c.option.Control.IsZero() {
		c.control = c.option.Control
	}
	c.offered = append(c.offered, c.option.Options...)
	return c.found(), err
}

func (c *chooser) found() bool {
	return !c.option.Node.IsZero() || c.option.Several || c.option.Selected
}

// find brings the option for a value into the list, each way in turn until one has.
func (c *chooser) find(ctx context.Context, value string) error {
	c.value, c.offered = value, nil
	_, err := asked(ctx, c.attempt, c.look)
	for _, way := range []func(context.Context) error{c.open, c.search, c.browse, c.await} {
		if err != nil || c.found() {
			break
		}
		if err = way(ctx); err == nil {
			_, err = asked(ctx, c.attempt, c.look)
		}
	}
	switch {
	case err != nil:
		return err
	case !c.found() && c.unfinished:
		c.advanced = true
		return fail(code.NotFound, "%s has not shown yet in the long list of %s; the same step scrolls on from here", c.quote(value), c.label(c.step))
	case !c.found() && len(c.offered) == 0 && !c.searched:
		return fail(code.NotFound, "%s showed no options when it was clicked; see the page, and click the option yourself", c.label(c.step))
	case !c.found():
		return c.noSuchOption(value, c.offered)
	case c.option.Several:
		return fail(code.Ambiguous, "several options are named %s; the list is open, so click one by its ref", c.quote(value))
	case c.option.Disabled && !c.option.Selected:
		return fail(code.NotActionable, "the option %s is disabled", c.quote(value))
	}
	return nil
}

func (c *chooser) open(ctx context.Context) (err error) {
	if !c.option.Open && !c.inPlace {
		_, err = c.clickNode(ctx, c.control, sending{})
	}
	return err
}

func (c *chooser) search(ctx context.Context) error {
	return c.searchFor(ctx, fold.Spaces(c.value))
}

func (c *chooser) searchFor(ctx context.Context, text string) error {
	if c.option.Search.IsZero() {
		return nil
	}
	field, err := asked(ctx, c.attempt, c.option.Search.Field)
	if err != nil || field.Value == text {
		return err
	}
	c.searched = true
	_, err = c.send(ctx, sending{target: field.Node, limit: typingLimit}, func(ctx context.Context) error {
		return c.enterText(ctx, field, chrome.Point{}, text)
	})
	return err
}

// browse unfolds and scrolls through the whole list. A search may go by something else than the labels, so it is undone first.
func (c *chooser) browse(ctx context.Context) error {
	if len(c.offered) == 0 {
		return nil
	}
	err := c.undoSearch(ctx)
	deadline := time.Now().Add(max(c.step.timeout(0), searchScrolling))
	defer func() { c.unfinished = time.Now().After(deadline) }()
	for err == nil && time.Now().Before(deadline) {
		// A tree is unfolded whole, since another branch may hold a namesake.
		if !c.option.Folded.IsZero() && (!c.found() || c.option.Tree) {
			if err = c.unfold(ctx, c.option.Folded); err == nil {
				_, err = asked(ctx, c.attempt, c.look)
			}
			continue
		}
		if c.found() || c.option.Last.IsZero() {
			break
		}
		panes, err := asked(ctx, c.attempt, func(ctx context.Context) ([]chrome.Pane, error) { return c.tab.Panes(ctx, c.option.Last, false) })
		if err != nil || panes[0].Page {
			return err
		}
		if more, err := c.seek(ctx, pane{Pane: panes[0]}, deadline, func(ctx context.Context) (bool, error) {
			found, err := c.look(ctx)
			return found || !c.option.Folded.IsZero(), err
		}); err != nil || !more {
			return err
		}
	}
	return err
}

// giveUp leaves the dropdown as it was. A list that a search has emptied may call itself closed, and still hold the search.
func (c *chooser) giveUp(ctx context.Context) error {
	if c.searched {
		if _, err := c.send(ctx, sending{target: c.control, quick: true}, c.control.Blur); err != nil {
			return err
		}
	}
	return c.closeList(ctx, c.control)
}

// undoSearch opens the list anew. It empties the search only if that has stayed, since some lists then drop their value.
func (c *chooser) undoSearch(ctx context.Context) error {
	if !c.searched {
		return nil
	}
	reopen := func(ctx context.Context) error {
		c.option.Open, _ = asked(ctx, c.attempt, c.control.ListOpen)
		return c.open(ctx)
	}
	empty := func(ctx context.Context) error {
		if c.option.Search.IsZero() {
			return nil
		}
		field, err := asked(ctx, c.attempt, c.option.Search.Field)
		if err != nil || field.Value != fold.Spaces(c.value) {
			return err
		}
		return c.searchFor(ctx, "")
	}
	err := c.giveUp(ctx)
	for _, next := range []func(context.Context) error{reopen, empty} {
		if err == nil {
			err = next(ctx)
		}
		if err == nil {
			_, err = asked(ctx, c.attempt, c.look)
		}
	}
	return err
}

func (c *chooser) unfold(ctx context.Context, option chrome.Node) error {
	arrow, err := asked(ctx, c.attempt, option.Unfolder)
	if err == nil && !arrow.IsZero() {
		_, err = c.clickNode(ctx, arrow, sending{})
	}
	return err
}

// await waits for options that come late.
func (c *chooser) await(ctx context.Context) error {
	if c.unfinished {
		return nil
	}
	err := c.search(ctx)
	if err == nil {
		_, err = c.until(ctx, c.look)
	}
	return err
}

// verify sees that the closed dropdown has taken an option.
func (c *chooser) verify(ctx context.Context, option chrome.Option) error {
	var showing chrome.Showing
	_, err := c.briefly(ctx, func(ctx context.Context) (_ bool, err error) {
		showing, err = c.control.Shows(ctx, option.Label, c.searched)
		return showing == chrome.ShowsLabel || showing == chrome.ShowsNoMore, err
	})
	open, _ := asked(ctx, c.attempt, c.control.ListOpen)
	switch {
	case err != nil || showing == chrome.ShowsLabel:
		return err
	case showing == chrome.ShowsNoMore:
		return errInterrupted
	case showing == chrome.ShowsOther || (option.Stateless && !open):
		c.note("unverified", "%s was clicked, but %s does not show that label", c.quote(option.Label), c.label(c.step))
		return nil
	case showing != chrome.ShowsOption && !open && !c.inPlace && c.isMarked(ctx, option.Label, true):
		return nil
	case len(c.step.Values) > 1:
		return fail(code.ValueRejected, "%s does not show %s as chosen; it may take fewer values", c.label(c.step), c.quote(option.Label))
	}
	return fail(code.ValueRejected, "%s was clicked, but %s does not show it as chosen", c.quote(option.Label), c.label(c.step))
}

// isMarked tells whether the list marks a label as chosen. With reopen, the list is opened for that and closed again.
func (c *chooser) isMarked(ctx context.Context, label string, reopen bool) bool {
	if reopen {
		if _, err := c.clickNode(ctx, c.control, sending{quick: true}); err != nil {
			return false
		}
		defer func() { _ = c.closeList(ctx, c.control) }()
	}
	c.value = label
	_, err := asked(ctx, c.attempt, c.look)
	return err == nil && !c.option.Node.IsZero() && (c.option.Selected || (reopen && c.option.Marked))
}

// closeList shuts a popup that stays open, the gentlest way first: some lists apply their choice only as they close.
func (a *attempt) closeList(ctx context.Context, control chrome.Node) error {
	escape := func(ctx context.Context) error {
		if ready, err := control.ReadyEscape(ctx); err != nil || !ready {
			return err
		}
		return a.tab.Press(ctx, chrome.MustChord("Escape"))
	}
	sent := func(input func(context.Context) error) func() error {
		return func() error {
			_, err := a.send(ctx, sending{target: control, quick: true}, input)
			return err
		}
	}
	toggle := func() error {
		askCtx, cancel := a.ask(ctx)
		defer cancel()
		at, err := a.pointAt(askCtx, control)
		if _, blocked := errors.AsType[*chrome.Obstacle](err); blocked {
			return nil
		} else if err == nil {
			_, err = a.dispatch(ctx, sending{target: control, quick: true}, a.leftClick(at))
		}
		return err
	}
	for ways := []func() error{sent(control.Blur), sent(escape), toggle}; ; ways = ways[1:] {
		open, err := asked(ctx, a, control.ListOpen)
		if err != nil || !open {
			return err
		}
		if len(ways) == 0 {
			a.note("hint", "the list of %s is still open", a.label(a.step))
			return nil
		}
		if err := ways[0](); err != nil {
			return err
		}
	}
}
