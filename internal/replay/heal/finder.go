package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
	wanted, path := f.String(), f.Path
	f = f.narrowed()
	like := f.element()
	// With no path it would pass for a written one, which is not looked for behind a dialog.
	like.Path = cmp.Or(like.Path, path)
	return func(ctx context.Context, look browser.Look) (choice browser.Choice, err error) {
		elements, err := look.Elements(like)
		if err == nil {
			choice = finder.choose(ctx, look, rank(f, elements))
		}
		choice.Wanted = wanted
		return choice, err
	}
}

func (finder Finder) choose(ctx context.Context, look browser.Look, ranked []candidate) (choice browser.Choice) {
	best := winners(ranked)
	for _, c := range best {
		choice.Matches, choice.Healed = append(choice.Matches, c.index), c.grade != exact
	}
	switch {
	case len(best) == 1 && best[0].differs("state"):
		return browser.Choice{Reason: fmt.Sprintf("it is there, but was %s when it was recorded and is not now, so a click would do the opposite; a check step sets it either way",
			snapshot.Escape(best[0].f.Attributes["state"]))}
	case len(best) == 1 && choice.Healed:
		choice.Reason = best[0].whatChanged()
		return choice
	case len(best) == 1 || !look.Last || len(ranked) == 0:
		return choice
	case len(best) == 0:
		choice.Reason = nearMiss(ranked)
	}
	offered := slices.DeleteFunc(ranked, func(c candidate) bool { return c.grade == refused })
	if len(finder.Rescue) == 0 || len(offered) == 0 {
		if len(best) == 0 {
			choice.Reason += "; if it is the one, name it in the step or record the step again"
		}
		return choice
	}
	index, err := finder.rescue(ctx, look.URL, offered[:min(len(offered), maxOffered)])
	if err == nil {
		return browser.Choice{Matches: []int{index}, Healed: true, Reason: "--rescue-cmd chose it"}
	}
	choice.Reason = strings.TrimPrefix(choice.Reason+"; --rescue-cmd "+err.Error(), "; ")
	return choice
}

// whatChanged says what is new around a healed element. A new name speaks for itself.
func (p *pair) whatChanged() string {
	switch f, e := p.f, p.e; {
	case e.Section != f.Section && e.Section != "":
		return "it is now under " + quote(e.Section)
	case e.Role != f.Role || e.Name != f.Name:
		return ""
	case len(f.Near) > 0 && len(e.Near) > 0 && f.Near[0] != e.Near[0]:
		return fmt.Sprintf("it was by %s and is now by %s", quote(f.Near[0]), quote(e.Near[0]))
	}
	return "the text around it has changed"
}

// nearMiss names the likeliest element, and what speaks against it. A peer was there before, and so is less likely.
func nearMiss(ranked []candidate) string {
	likeness := func(c candidate) float64 { return c.likeness - 3*whole((*pair).isPeer)(c.pair) }
	closest := slices.MaxFunc(ranked, func(a, b candidate) int { return cmp.Compare(likeness(a), likeness(b)) })
	return fmt.Sprintf("the closest is %s %s, but %s", closest.e.Role, quote(closest.e.Name), closest.why)
}
