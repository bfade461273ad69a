package goal

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

const (
	// blockerBar is the probability from which a blocker is acted on.
	blockerBar = 0.6
	// worseBelow is the score of progress under which the last move made things worse.
	worseBelow = 0.5
	// runnerUpBar is what a second choice of action needs, when the first has no target.
	runnerUpBar = 0.25
)

// verdict is what to do next: end with a status, or make a move. With neither, the step is lost.
type verdict struct {
	status, reason string
	move           *move
	// retreat means that the move takes the last one back.
	retreat bool
}

// facts are what code knows beside the judge's answers.
type facts struct {
	situation
	bar, lastBar float64
	// provable is false where the judge's word cannot be success: under an expected text, or behind a dialog.
	provable bool
	// spent is the verdict of the budgets and the memory, if they end the run.
	spent verdict
	// undo takes the last move back, if anything can.
	undo *move
	// canSignIn means that there are credentials. refused tells whether a move would enter one again that the site has turned down.
	canSignIn bool
	refused   func(*move) bool
	// banned tells whether a move has been tried here in vain.
	banned func(*move) bool
}

type answers map[string]judge.Answer

func (a answers) blocker() string {
	if b := a[blocker]; b.Probabilities[b.Choice] >= blockerBar {
		return b.Choice
	}
	return none
}

// yes is 0 for a question that was not asked.
func (a answers) yes(id string) float64 { return *cmp.Or(a[id].Noul, new(0.0)) }

func (a answers) done() float64 { return a.yes(goalDone) }
func (a answers) worse() bool   { return a[progress].Score != nil && *a[progress].Score < worseBelow }

// decide is the whole of the policy between an answer and an action.
func decide(f facts, a answers) verdict {
	blocked := a.blocker()
	v, bar := f.next(a, blocked), f.bar
	if v.status == "" && f.spent.status != "" {
		v = f.spent
	}
	if v.status != "" {
		bar = f.lastBar
	}
	switch {
	case f.provable && a.done() >= bar && (blocked == none || blocked == consent):
		return verdict{status: Success, reason: fmt.Sprintf("the judge put goal_done at %.2f, and the bar is %.3g", a.done(), bar)}
	case v.status == Stuck && blocked == login:
		return verdict{status: NeedsUser, reason: "the sign-in did not get through; check the inputs and secrets, or sign in first"}
	case v.status == Stuck && blocked == consent:
		return verdict{status: NeedsUser, reason: "a consent banner is in the way, and the run found no way to answer it"}
	}
	return v
}

func (f facts) next(a answers, blocked string) verdict {
	m, stopped := f.chosen(a)
	switch {
	case blocked == challenge:
		return verdict{status: NeedsUser, reason: "the site asks for proof of a human, which a run never tries to give"}
	case blocked == missingInformation:
		return verdict{status: NeedsUser, reason: "the page needs information that the goal and the inputs do not give; add it as an input"}
	case blocked == login && !f.canSignIn:
		return verdict{status: NeedsUser, reason: "the site wants a sign-in; give a secret and inputs for it, or sign in first"}
	case blocked == login && m != nil && f.refused(m):
		// Trying on could lock the account.
		return verdict{status: Stuck}
	case blocked == errorPage && f.undo == nil && len(f.offer[back]) == 0:
		return verdict{status: Stuck, reason: "the page is an error page, and there is no way back"}
	case blocked == errorPage && f.undo == nil:
		return verdict{move: f.offer[back][0], reason: "the page is an error page"}
	case blocked == errorPage:
		return verdict{move: f.undo, retreat: true, reason: "the page is an error page"}
	case a.worse() && f.undo != nil:
		return verdict{move: f.undo, retreat: true, reason: "the last move made things worse"}
	case blocked == consent && m == nil && f.declining() != nil:
		return verdict{move: f.declining(), reason: "it declines the consent banner"}
	case stopped:
		return verdict{status: Stuck, reason: "the judge saw no move that leads to the goal"}
	case m == nil:
		return verdict{reason: "the judge named no target or value for it"}
	}
	return verdict{move: m}
}

// chosen is the judge's move. If its first action has no target, a likely second one that has is taken.
func (f facts) chosen(a answers) (m *move, stopped bool) {
	first, asked := a[action]
	if !asked {
		return f.chosenWhole(a)
	}
	if first.Choice == stop || first.Choice == none {
		return nil, true
	}
	order := []string{click, typing, choose, scroll, back, wait}
	slices.SortStableFunc(order, func(x, y string) int { return cmp.Compare(first.Probabilities[y], first.Probabilities[x]) })
	for _, name := range append([]string{first.Choice}, order...) {
		if m := f.completed(name, a); m != nil && (name == first.Choice || first.Probabilities[name] >= runnerUpBar) {
			return m, false
		}
	}
	return nil, false
}

func (f facts) completed(name string, a answers) *move {
	target, asked := a[name+targetSuffix]
	at := slices.IndexFunc(f.offer[name], func(m *move) bool { return !asked || m.key == target.Choice })
	if at < 0 {
		return nil
	}
	m := f.offer[name][at]
	if name != typing {
		return m
	}
	if at = slices.IndexFunc(f.values, func(v *value) bool { return v.key == a[typeValue].Choice }); at < 0 {
		return nil
	}
	return m.entering(f.values[at], a.yes(submitAfterType) >= 0.5)
}

var declines = lazy.Regexp(`^(reject|decline|refuse|deny|tout refuser|refuser|rechazar|(alle )?ablehnen)( all| optional| non-essential| additional| todo)?( cookies)?$|` +
	`^(accept |allow |use )?(only (necessary|essential|required)( cookies)?|(necessary|essential|required)( cookies)? only)$`)

// declining is the button that turns a banner down. Code never agrees to anything by itself.
func (f facts) declining() *move {
	at := slices.IndexFunc(f.offer[click], func(m *move) bool { return m.control != nil && declines().MatchString(fold.Search(m.control.Name)) })
	if at < 0 {
		return nil
	}
	return f.offer[click][at]
}
