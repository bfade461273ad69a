package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["select"] = handler{check: checkSelect, run: (*attempt).choose} }

func checkSelect(s Step) error {
	if (len(s.Values) == 0) == (strings.TrimSpace(s.Text) == "") {
		return fail(code.InvalidParams, "select needs values (the labels of the options to choose), or else text (words to highlight)")
	}
	return nil
}

func (a *attempt) choose(ctx context.Context) error {
	if len(a.step.Values) == 0 {
		return a.selectWords(ctx)
	}
	var control chrome.Dropdown
	var choice chrome.NativeChoice
	err := a.reach(ctx, a.step, forSelect, func(ctx context.Context, node chrome.Node) (err error) {
		if err := checkNotStale(ctx, node); err != nil {
			return err
		}
		// An open list may lie over its control; the option is aimed at in its turn.
		if control, err = node.Dropdown(ctx); err != nil || control.Open || control.Suggestions != nil {
			return err
		}
		if control.Link {
			return fail(code.NotActionable, "%s is a link, not a dropdown; name the dropdown, or give role and near", a.label(a.step))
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
		return fail(code.NotActionable, "the option %s is disabled", a.quote(*choice.Missing))
	case choice.Missing != nil && ctx.Err() == nil:
		return a.noSuchOption(*choice.Missing, choice.Options)
	case err != nil:
		return err
	case choice.Single:
		return fail(code.InvalidParams, "%s takes one value only", a.label(a.step))
	case choice.Several != "":
		return fail(code.Ambiguous, "several options are labelled %s; give the value of one: %s", a.quote(choice.Several), a.listOptions(choice.Options))
	case control.Suggestions != nil:
		return a.chooseSuggestion(ctx, control)
	case control.Native:
		return a.unread(a.chooseNative(ctx, control.Node, choice.Picked))
	}
	return a.unread(a.chooseCustom(ctx, control))
}

func (a *attempt) chooseNative(ctx context.Context, control chrome.Node, labels []string) error {
	if _, err := a.send(ctx, sending{target: control, quick: true}, func(ctx context.Context) error {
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
		return fail(code.ValueRejected, "the page set %s back to %s", a.label(a.step), a.listOptions(chosen))
	}
	return nil
}

// chooseSuggestion types the value of one of a datalist's options.
func (a *attempt) chooseSuggestion(ctx context.Context, control chrome.Dropdown) error {
	if len(a.step.Values) > 1 {
		return fail(code.InvalidParams, "%s takes one value only", a.label(a.step))
	}
	var labels []string
	for _, option := range control.Suggestions {
		if labels = append(labels, option.Label); !strings.EqualFold(option.Label, a.step.Values[0]) && !strings.EqualFold(option.Value, a.step.Values[0]) {
			continue
		}
		field, err := asked(ctx, a, control.Node.Field)
		if err == nil {
			err = a.fill(ctx, entry{Field: field, text: option.Value})
		}
		if err != nil {
			return err
		}
		_, err = a.send(ctx, sending{target: field.Node, quick: true}, field.Node.Blur)
		return err
	}
	return fail(code.NotFound, "%s suggests %s, but not %s; a type step enters any text", a.label(a.step), a.listOptions(labels), a.quote(a.step.Values[0]))
}

func (a *attempt) noSuchOption(value string, options []string) error {
	// Those that resemble the value come first.
	resembles := func(option string) int {
		option, value := strings.ToLower(option), strings.ToLower(value)
		return oneIf(option != "" && (strings.Contains(option, value) || strings.Contains(value, option)))
	}
	slices.SortStableFunc(options, func(x, y string) int { return resembles(y) - resembles(x) })
	return fail(code.NotFound, "%s has no option %s; it offers %s", a.label(a.step), a.quote(value), a.listOptions(options))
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
