package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// maxListed is how many candidates an error shows.
const maxListed = 8

// label names a step's target in a message.
func (a *attempt) label(target Step) string {
	switch {
	case target.Pick != nil && target.Intent == "":
		if told := *a.describedAs(target); told != nil {
			return a.quote(told.Name)
		}
		return "the target"
	case target.picks():
		return "the target of " + a.quote(target.Intent)
	case target.Ref != "":
		return target.Ref
	case target.atPoint():
		return fmt.Sprintf("the point %g,%g", *target.X, *target.Y)
	case !target.hasTarget():
		return "the focused element"
	}
	label := a.quote(target.Name + target.CSS)
	if target.Name+target.CSS == "" {
		label = "the role " + a.quote(target.Role)
	} else if target.Role != "" {
		label += " with role " + a.quote(target.Role)
	}
	if target.Near != "" {
		label += " near " + a.quote(target.Near)
	}
	if target.Nth != 0 {
		label += fmt.Sprintf(" with nth %d", target.Nth)
	}
	return label
}

func (a *attempt) candidates(ctx context.Context, target Step, hidden bool) ([]chrome.Candidate, error) {
	if target.atPoint() {
		return a.tab.At(ctx, chrome.Point{X: *target.X, Y: *target.Y})
	}
	return a.tab.Find(ctx, chrome.Query{Name: target.Name, CSS: target.CSS, Roles: rolesFor(target.Role), Near: target.Near, FromEnd: target.Nth < 0, Hidden: hidden})
}

// located is the element that a target means.
type located struct {
	node   chrome.Node
	healed bool
}

// locate waits for a target to appear, and returns the one element that it means.
func (a *attempt) locate(ctx context.Context, target Step, suits suitability) (found located, err error) {
	switch {
	case target.Ref != "":
		found.node, err = a.nodeOf(target.Ref)
	case target.picks():
		found, err = a.pick(ctx, target)
	default:
		found.node, err = a.search(ctx, target, suits)
	}
	if err == nil {
		a.describe(ctx, target, found.node)
	}
	return found, err
}

// search is locate for a name, a selector or a point.
func (a *attempt) search(ctx context.Context, target Step, suits suitability) (chrome.Node, error) {
	var all, found []chrome.Candidate
	probed := false
	look := func(ctx context.Context, hidden bool) (err error) {
		if all, err = a.candidates(ctx, target, hidden); err == nil {
			found = best(all, target, suits)
		}
		return err
	}
	_, err := a.until(ctx, func(ctx context.Context) (bool, error) {
		err := look(ctx, false)
		if err == nil && len(found) == 0 && !probed {
			if probed = true; a.tab.ProbeDeeply(ctx) {
				err = look(ctx, false)
			}
		}
		// On a page that is still at work, a better match may yet come.
		return err == nil && len(found) > 0 && !found[0].Hidden && (!a.tab.busy || (found[0].Match != chrome.Loose && suits(found[0]) > 0)), err
	})
	if err == nil && len(found) == 0 {
		lookCtx, cancel := a.ask(ctx)
		defer cancel()
		a.tab.ProbeDeeply(lookCtx)
		err = look(lookCtx, true)
	}
	switch {
	case err != nil:
		return chrome.Node{}, err
	case len(found) == 0 && len(all) == 0:
		return chrome.Node{}, fail(code.NotFound, "nothing matches %s; browser_observe with a query shows what is there", a.label(target))
	case len(found) == 0:
		return chrome.Node{}, fail(code.NotFound, "nothing matches %s. Similar: %s", a.label(target), a.list(all))
	case found[0].Hidden && (!a.step.kind().Uploads || len(found) > 1):
		return chrome.Node{}, fail(code.NotActionable, "%s is hidden; first open the menu, tab or section that holds it", a.label(target))
	case len(found) > 1:
		return chrome.Node{}, fail(code.Ambiguous, "%s has %d matches; use a ref, or add role, near or nth: %s", a.label(target), len(found), a.list(found))
	case found[0].Match == chrome.Loose:
		a.note("matched", "%s", a.quote(found[0].Name))
	}
	if target.Kind != "" {
		a.word = found[0].Word
	}
	return found[0].Node, nil
}

// list shows candidates with refs, and with their rows where the names do not tell them apart.
func (a *attempt) list(candidates []chrome.Candidate) string {
	named, rows := map[string]int{}, map[string]int{}
	for _, c := range candidates {
		named[c.Name]++
		rows[c.Name+c.Row]++
	}
	var items []string
	for _, c := range candidates[:min(len(candidates), maxListed)] {
		control := &snapshot.Control{Key: c.Node.Key(), Role: c.Role, Name: snapshot.Shorten(a.safe(c.Name), 80)}
		if c.Disabled {
			control.States = []string{"disabled"}
		}
		item := snapshot.Render([]snapshot.Line{{Spans: []snapshot.Span{{Control: control}}}}, snapshot.Position{}, defaultChars, func(*snapshot.Control) string { return a.refOf(control.Key) }).Text
		if named[c.Name] > rows[c.Name+c.Row] && c.Row != "" {
			item += " in " + snapshot.Quote(snapshot.Shorten(a.safe(c.Row), 60))
		} else if named[c.Name] > 1 && c.OffScreen {
			item += " off the screen"
		}
		items = append(items, item)
	}
	if len(candidates) > maxListed {
		items = append(items, "…")
	}
	return strings.Join(items, ", ")
}

// reach locates a target and runs prepare on it until no obstacle is left. A
// name is resolved again after each obstacle, as the page may redraw it.
func (a *attempt) reach(ctx context.Context, target Step, suits suitability, prepare func(context.Context, chrome.Node) error) error {
	found, err := a.locate(ctx, target, suits)
	if err != nil {
		return err
	}
	var obstacle *chrome.Obstacle
	done, err := a.until(ctx, func(lookCtx context.Context) (_ bool, err error) {
		// A healed choice took the step's whole time, so it stands for as long as its element does.
		if obstacle != nil && target.Ref == "" && (obstacle.Stale || !found.healed) {
			if found, err = a.locate(ctx, target, suits); err != nil {
				return false, err
			}
		}
		err = prepare(lookCtx, found.node)
		if errors.Is(err, chrome.ErrDocumentGone) {
			err = chrome.Replaced()
		}
		if errors.As(err, &obstacle) {
			a.leaveBlockingField(lookCtx, obstacle)
			return obstacle.Stale && target.Ref != "", nil
		}
		obstacle = nil
		return err == nil, err
	})
	switch {
	case err != nil || (done && obstacle == nil):
		return err
	case obstacle.Stale && target.Ref != "":
		return fail(code.StaleRef, "%s %s; look again, or target it by name", target.Ref, snapshot.Escape(obstacle.Why))
	case obstacle.Stale:
		return fail(code.NotActionable, "%s keeps being redrawn; wait for the page to rest", a.label(target))
	}
	a.told.Covered = obstacle.Cause == chrome.Covered
	return fail(code.NotActionable, "%s is %s%s", a.label(target), snapshot.Escape(obstacle.Why), adviceOn[obstacle.Cause])
}

var adviceOn = map[chrome.Cause]string{
	chrome.Covered:  "; close or answer that first",
	chrome.Disabled: "; do first what the page asks for",
	chrome.Hidden:   "; first open the menu, tab or section that holds it",
}

// unread says so when a step that reads its value back has lost the chance to.
func (a *attempt) unread(err error) error {
	if errors.Is(err, errInterrupted) {
		a.note("unverified", "%s could not be read back, since the page moved on", a.label(a.step))
	}
	return err
}

// checkNotStale is the check of a node's meaning for a step that aims at something else, or at nothing.
func checkNotStale(ctx context.Context, node chrome.Node) error {
	why, err := node.Staleness(ctx)
	if why != "" {
		return &chrome.Obstacle{Stale: true, Why: why}
	}
	return err
}
