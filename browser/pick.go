package browser

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// picks tells whether a step's target is left to a Picker.
func (s Step) picks() bool {
	return s.Pick != nil || (s.Intent != "" && !s.namesElement() && s.X == nil)
}

// picked is a Choice, with what its matches stand for.
type picked struct {
	Choice
	found []chrome.Described
}

func (a *attempt) pickerOf(target Step) (Picker, error) {
	if target.Pick != nil {
		return target.Pick, nil
	}
	if a.step.Pick != nil {
		return a.step.Pick, nil
	}
	if a.options.Recall != nil {
		// The attempt's own copy of the step keeps it, so that one Picker has all of the looks.
		if a.step.Pick = a.options.Recall(target.Intent); a.step.Pick != nil {
			return a.step.Pick, nil
		}
	}
	return nil, fail(code.NotFound, "no target is remembered for the intent %s; give a ref or a name with it", a.quote(target.Intent))
}

// askPicker gives a target's Picker one look at the page.
func (a *attempt) askPicker(ctx context.Context, target Step, last bool) (picked, error) {
	picker, err := a.pickerOf(target)
	if err != nil {
		return picked{}, err
	}
	var listed []chrome.Described
	choice, err := picker(ctx, Look{URL: a.safeURL(a.tab.State().URL), Last: last, Elements: func(like Element) ([]Element, error) {
		ctx, cancel := a.ask(ctx)
		defer cancel()
		var err error
		listed, err = a.tab.Survey(ctx, chrome.Element(like), last)
		elements := make([]Element, len(listed))
		for i, each := range listed {
			elements[i] = a.safeElement(each.Element)
		}
		return elements, err
	}})
	if err != nil {
		return picked{}, err
	}
	p := picked{Choice: choice}
	for _, i := range choice.Matches {
		if i < 0 || i >= len(listed) {
			return picked{}, fail(code.Internal, "the picker chose element %d of %d", i, len(listed))
		}
		if last || !choice.Healed {
			p.found = append(p.found, listed[i])
		}
	}
	return p, nil
}

// lastLook lets a Picker settle for less than it wanted, unless the page is still loading.
func (a *attempt) lastLook(ctx context.Context, target Step) (picked, error) {
	for deadline := time.Now().Add(chrome.SettleCap); a.tab.Loading() && time.Now().Before(deadline) && ctx.Err() == nil; {
		a.tab.AwaitChange(ctx, recheckEvery)
	}
	probeCtx, cancel := a.ask(ctx)
	defer cancel()
	a.tab.ProbeDeeply(probeCtx)
	atRest := !a.tab.Loading()
	p, err := a.askPicker(ctx, target, atRest)
	if !atRest {
		p.Reason = "the page is still loading"
	}
	if errors.Is(err, chrome.ErrDocumentGone) {
		err = fail(code.NotFound, "the page was replaced while %s was looked for; look again", a.label(target))
	}
	return p, err
}

// pick is locate for a target that a Picker chooses.
func (a *attempt) pick(ctx context.Context, target Step) (located, error) {
	var p picked
	probed := false
	done, err := a.until(ctx, func(ctx context.Context) (_ bool, err error) {
		if p, err = a.askPicker(ctx, target, false); err == nil && len(p.found) == 0 && !probed {
			if probed = true; a.tab.ProbeDeeply(ctx) {
				p, err = a.askPicker(ctx, target, false)
			}
		}
		return len(p.found) == 1, err
	})
	if err == nil && !done {
		p, err = a.lastLook(ctx, target)
	}
	if err != nil {
		return located{}, err
	}
	return a.take(target, p)
}

// take accepts a Picker's one match, or says why there is none.
func (a *attempt) take(target Step, p picked) (located, error) {
	wanted, reason := a.safe(cmp.Or(p.Wanted, a.label(target))), ""
	if p.Reason != "" {
		reason = "; " + p.Reason
	}
	var candidates []chrome.Candidate
	for _, each := range p.found {
		candidates = append(candidates, each.Candidate())
	}
	switch {
	case len(p.found) == 0:
		return located{}, fail(code.NotFound, "nothing matches %s%s", wanted, reason)
	case len(p.found) > 1:
		return located{}, fail(code.Ambiguous, "%s has %d matches: %s%s", wanted, len(p.found), a.list(candidates), reason)
	case p.Healed:
		a.told.Healed = true
		a.note("healed", "wanted %s; took %s %s%s", wanted, candidates[0].Role, a.quote(candidates[0].Name), a.safe(reason))
	}
	return located{p.found[0].Node, p.Healed}, nil
}

// describes tells whether the step's elements are to be told of.
func (a *attempt) describes() bool {
	s := a.step
	return a.options.Describe || len(a.options.Confirm) > 0 || s.Intent != "" || s.Pick != nil || s.PickTo != nil
}

// describe notes a target's element in the Attempt. A failure is left for the step itself to meet.
func (a *attempt) describe(ctx context.Context, target Step, node chrome.Node) {
	if !a.describes() {
		return
	}
	ctx, cancel := a.ask(ctx)
	defer cancel()
	told := a.describedAs(target)
	first := *told
	*told = nil
	if element, err := node.Describe(ctx, target.Near); err == nil && element.Role != "" {
		*told = new(a.safeElement(element))
	}
	// The pointer may have changed the element since the step first found it, and the next search will find it as it was.
	if now := *told; first != nil && now != nil && first.Role == now.Role && first.Path == now.Path && slices.Equal(first.Key, now.Key) && !a.step.kind().Waits {
		*told = first
	}
	if target.atPoint() {
		if box, err := node.Box(ctx); err == nil {
			a.told.Corner = &[2]float64{box[0], box[1]}
		}
	}
}

func (a *attempt) describedAs(target Step) **Element {
	// Only a drag's destination is a target without a kind.
	if target.Kind == "" {
		return &a.told.To
	}
	return &a.told.Target
}

func (a *attempt) safeElement(raw chrome.Element) Element {
	e := Element(raw)
	for _, text := range []*string{&e.Name, &e.Label, &e.Section, &e.Subject, &e.Page, &e.Frame, &e.Language, &e.Path} {
		*text = a.safe(*text)
	}
	for _, list := range []*[]string{&e.Near, &e.Slots, &e.Fields, &e.Key, &e.Peers} {
		*list = slices.Clone(*list)
		for i, text := range *list {
			(*list)[i] = a.safe(text)
		}
	}
	e.Attributes = map[string]string{}
	for name, value := range raw.Attributes {
		e.Attributes[name] = a.safe(value)
	}
	if e.Attributes["query"] = a.queryDigest(raw.Attributes["query"]); e.Attributes["query"] == "" {
		delete(e.Attributes, "query")
	}
	// Only a click turns a control either way, so no other step cares how it stands.
	if !a.step.kind().Clicks {
		delete(e.Attributes, "state")
	}
	return e
}

// queryDigest tells a link's query from others without holding it. A short value could be guessed
// from its digest, so there is none for a query that an extract would not show in full.
func (b *Browser) queryDigest(query string) string {
	if query == "" || b.options.RedactStrict || b.secrets.Scrub(policy.RedactLink(query)) != query {
		return ""
	}
	sum := sha256.Sum256([]byte(query))
	return hex.EncodeToString(sum[:4])
}
