package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Finder makes Pickers. Its zero value has no rescue command.
type Finder struct {
	// Rescue is a program and its arguments, to be asked when scoring finds no clear winner.
	Rescue []string
}

// Picker finds a fingerprint's element.
func (finder Finder) Picker(f Fingerprint) browser.Picker {
	wanted := f.String()
	f = f.focused()
	return func(ctx context.Context, look browser.Look) (browser.Choice, error) {
		choice := browser.Choice{Wanted: wanted}
		elements, err := look.Elements(f.element())
		if err != nil {
			return choice, err
		}
		verdicts := judge(f, elements)
		for _, v := range winners(elements, verdicts) {
			choice.Matches, choice.Healed = append(choice.Matches, v.index), v.standing != exact
		}
		if len(choice.Matches) == 1 && (pair{f: f, e: elements[choice.Matches[0]]}).differs("state") {
			reason := fmt.Sprintf("it is there, but was %s when it was recorded and is not now, so a click would do the opposite; a check step sets it either way", snapshot.Escape(f.Attributes["state"]))
			return browser.Choice{Wanted: wanted, Reason: reason}, nil
		}
		if len(choice.Matches) == 1 && choice.Healed {
			choice.Reason = change(f, elements[choice.Matches[0]])
		}
		if !look.Last || len(choice.Matches) == 1 {
			return choice, nil
		}
		if len(choice.Matches) == 0 && len(verdicts) > 0 {
			choice.Reason = nearMiss(f, elements, verdicts)
		}
		offered := slices.DeleteFunc(verdicts, func(v verdict) bool { return v.standing == contrary })
		if len(finder.Rescue) == 0 || len(offered) == 0 {
			if len(choice.Matches) == 0 && choice.Reason != "" {
				choice.Reason += "; if it is the one, name it in the step or record the step again"
			}
			return choice, nil
		}
		index, err := finder.rescue(ctx, look.URL, f, elements, offered[:min(len(offered), maxOffered)])
		if err == nil {
			return browser.Choice{Wanted: wanted, Matches: []int{index}, Healed: true, Reason: "--rescue-cmd chose it"}, nil
		}
		if choice.Reason != "" {
			choice.Reason += "; "
		}
		choice.Reason += "--rescue-cmd " + err.Error()
		return choice, nil
	}
}

// change says what is new around a healed element. A new name speaks for itself.
func change(f Fingerprint, e browser.Element) string {
	switch {
	case e.Section != f.Section && e.Section != "":
		return "it is now under " + quote(e.Section)
	case e.Role != f.Role || e.Name != f.Name:
		return ""
	case len(f.Near) > 0 && len(e.Near) > 0 && f.Near[0] != e.Near[0]:
		return fmt.Sprintf("it was by %s and is now by %s", quote(f.Near[0]), quote(e.Near[0]))
	}
	return "the text around it has changed"
}

// nearMiss names the likeliest element and what speaks against it. One that was there before is the least likely.
func nearMiss(f Fingerprint, elements []browser.Element, verdicts []verdict) string {
	likeness := func(v verdict) float64 { return v.score - weigh(pair{f: f, e: elements[v.index]}.isPeer(), 3) }
	closest := slices.MaxFunc(verdicts, func(a, b verdict) int { return cmp.Compare(likeness(a), likeness(b)) })
	e := elements[closest.index]
	return fmt.Sprintf("the closest is %s %s, but %s", e.Role, quote(e.Name), closest.doubt)
}
