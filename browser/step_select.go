package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/chrome"
)

// maxListPages bounds the scrolling of a list that draws only the options in sight.
const maxListPages = 200

func checkSelect(s Step) error {
	if len(s.Values) == 0 {
		return fail(codeInvalidParams, "select needs values: the labels of the options to choose")
	}
	return nil
}

func (a *attempt) choose(ctx context.Context) error {
	var control chrome.Dropdown
	var choice chrome.NativeChoice
	err := a.reach(ctx, a.step, forSelect, func(ctx context.Context, node chrome.Node) (err error) {
		if err := stillMeant(ctx, node); err != nil {
			return err
		}
		// An open list may lie over its control; the option is aimed at in its turn.
		if control, err = node.Dropdown(ctx); err != nil || control.Open {
			return err
		}
		if _, err := control.Node.Aim(ctx, chrome.Aiming{Loose: true}); err != nil || !control.Native {
			return err
		}
		// Options may still be on their way.
		if choice, err = control.Node.ChooseNative(ctx, a.step.Values, false); err == nil && choice.Missing != nil {
			return &chrome.Obstacle{Why: "without that option"}
		}
		return err
	})
	switch {
	case choice.Missing != nil && choice.Disabled:
		return fail(codeNotActionable, "the option %s is disabled", a.quote(*choice.Missing))
	case choice.Missing != nil && ctx.Err() == nil:
		return a.noSuchOption(*choice.Missing, choice.Options)
	case err != nil:
		return err
	case choice.Single:
		return fail(codeInvalidParams, "%s takes one value only", a.label(a.step))
	case choice.Several != "":
		return fail(codeAmbiguous, "several options are labelled %s; give the value of one: %s", a.quote(choice.Several), a.listOptions(choice.Options))
	case control.Native:
		return a.unread(a.chooseNative(ctx, control.Node, choice.Picked))
	}
	return a.unread(a.chooseCustom(ctx, control.Node))
}

func (a *attempt) chooseNative(ctx context.Context, control chrome.Node, labels []string) error {
	if err := a.begin(ctx); err != nil {
		return err
	}
	if _, err := a.dispatch(ctx, sending{target: control, brisk: true}, func(ctx context.Context) error {
		_, err := control.ChooseNative(ctx, a.step.Values, true)
		return err
	}); err != nil {
		return err
	}
	ctx, cancel := a.ask(ctx)
	defer cancel()
	chosen, known, err := control.Chosen(ctx)
	switch {
	case err != nil:
		return err
	case !known:
		return errInterrupted
	case slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(chosen, label) }):
		return fail(codeValueRejected, "the page set %s back to %s", a.label(a.step), a.listOptions(chosen))
	}
	return nil
}

// chooseCustom works a dropdown as a person does: open, search, pick, and see that it took.
func (a *attempt) chooseCustom(ctx context.Context, control chrome.Node) error {
	var labels []string
	typed := false
	for _, value := range a.step.Values {
		option, searched, err := a.findOption(ctx, control, value)
		if _, refused := errors.AsType[*Error](err); refused && !option.Several && option.Open {
			// An open list may cover its own control, and so stand in the way of the next try.
			_ = a.closeList(ctx, control)
		}
		if err != nil {
			return err
		}
		if labels, typed = append(labels, option.Label), typed || searched; option.Selected {
			continue
		}
		out, err := a.clickNode(ctx, option.Node, sending{})
		if err != nil {
			return err
		} else if out.Navigated && len(labels) == len(a.step.Values) {
			return nil
		}
	}
	if err := a.closeList(ctx, control); err != nil {
		return err
	}
	for _, label := range labels {
		known := true
		shown, err := a.until(ctx, func(ctx context.Context) (shows bool, err error) {
			shows, known, err = control.ShowsChoice(ctx, label, typed)
			return shows || !known, err
		})
		switch {
		case err != nil:
			return err
		case !known:
			return errInterrupted
		case !shown && len(labels) > 1:
			return fail(codeValueRejected, "%s does not show %s as chosen; it may take fewer values", a.label(a.step), a.quote(label))
		case !shown:
			return fail(codeValueRejected, "%s was clicked, but %s does not show it as chosen", a.quote(label), a.label(a.step))
		}
	}
	return nil
}

// findOption opens, searches and scrolls a dropdown until it shows the option for a value.
func (a *attempt) findOption(ctx context.Context, control chrome.Node, value string) (option chrome.Option, searched bool, err error) {
	look := func(ctx context.Context) (_ bool, err error) {
		option, err = control.FindOption(ctx, value)
		return !option.Node.IsZero() || option.Several || option.Selected, err
	}
	lookNow := func() (bool, error) {
		ctx, cancel := a.ask(ctx)
		defer cancel()
		return look(ctx)
	}
	found, err := lookNow()
	if err == nil && !found && !option.Open {
		if _, err = a.clickNode(ctx, control, sending{}); err == nil {
			found, err = lookNow()
		}
	}
	offered := option.Options
	if err == nil && !found && !option.Search.IsZero() {
		if searched, err = true, a.searchFor(ctx, option.Search, value); err == nil {
			found, err = lookNow()
		}
	}
	for page, moved := 0, true; err == nil && !found && !searched && moved && !option.Last.IsZero() && page < maxListPages; page++ {
		if moved, err = a.scrollList(ctx, option.Last); err == nil {
			found, err = lookNow()
		}
	}
	if err == nil && !found {
		found, err = a.until(ctx, look)
	}
	switch {
	case err != nil:
	case !found && len(offered)+len(option.Options) == 0 && !searched:
		err = fail(codeNotFound, "%s showed no options when it was clicked; see the page, and click the option yourself", a.label(a.step))
	case !found:
		err = a.noSuchOption(value, append(offered, option.Options...))
	case option.Several:
		err = fail(codeAmbiguous, "several options are named %s; the list is open, so click one by its ref", a.quote(value))
	case option.Disabled && !option.Selected:
		err = fail(codeNotActionable, "the option %s is disabled", a.quote(value))
	}
	return option, searched, err
}

func (a *attempt) searchFor(ctx context.Context, search chrome.Node, value string) error {
	askCtx, cancel := a.ask(ctx)
	defer cancel()
	field, err := search.Field(askCtx)
	if err = errors.Join(err, a.begin(ctx)); err != nil {
		return err
	}
	_, err = a.dispatch(ctx, sending{target: search, limit: typingLimit}, func(ctx context.Context) error {
		return a.enterText(ctx, field, chrome.Point{}, strings.Join(strings.Fields(value), " "))
	})
	return err
}

func (a *attempt) scrollList(ctx context.Context, option chrome.Node) (moved bool, err error) {
	if err := a.begin(ctx); err != nil {
		return false, err
	}
	_, err = a.dispatch(ctx, sending{target: option, brisk: true}, func(ctx context.Context) (err error) {
		_, moved, err = a.tab.ScrollPane(ctx, option, chrome.Scroll{Screens: 1, InnerOnly: true})
		return err
	})
	return moved, err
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
			err := a.begin(ctx)
			if err == nil {
				_, err = a.dispatch(ctx, sending{target: control, brisk: true}, input)
			}
			return err
		}
	}
	toggle := func() error {
		askCtx, cancel := a.ask(ctx)
		defer cancel()
		at, err := a.poise(askCtx, control)
		if _, blocked := errors.AsType[*chrome.Obstacle](err); blocked {
			return nil
		} else if err == nil {
			_, err = a.dispatch(ctx, sending{target: control, brisk: true}, a.leftClick(at))
		}
		return err
	}
	for ways := []func() error{sent(control.Blur), sent(escape), toggle}; ; ways = ways[1:] {
		askCtx, cancel := a.ask(ctx)
		open, err := control.ListOpen(askCtx)
		cancel()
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

func (a *attempt) noSuchOption(value string, options []string) error {
	// Those that resemble the value come first.
	resembles := func(option string) int {
		option, value := strings.ToLower(option), strings.ToLower(value)
		return flag(option != "" && (strings.Contains(option, value) || strings.Contains(value, option)))
	}
	slices.SortStableFunc(options, func(x, y string) int { return resembles(y) - resembles(x) })
	return fail(codeNotFound, "%s has no option %s; it offers %s", a.label(a.step), a.quote(value), a.listOptions(options))
}

func (a *attempt) listOptions(options []string) string {
	const most = 15
	var quoted []string
	for _, option := range options {
		if text := a.quote(option); !slices.Contains(quoted, text) {
			quoted = append(quoted, text)
		}
	}
	switch {
	case len(quoted) == 0:
		return "nothing"
	case len(quoted) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(quoted[:most], ", "), len(quoted)-most)
	}
	return strings.Join(quoted, ", ")
}
