package flow

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	checkTimeoutMS = 5000
	recheckEvery   = 200 * time.Millisecond
)

func checkFailed(format string, args ...any) error {
	return code.Fail(code.ExpectationFailed, "it was done, but "+format, args...)
}

// wanted is the next step's check, in which a target that was healed has its present name.
func (r *Replay) wanted(attempt browser.Attempt) flowfile.Check {
	want, target := r.steps[r.next].Check, r.steps[r.next].Target
	if attempt.Healed && attempt.Target != nil && target != nil && want.Closed != "" && want.Closed == target.Name {
		want.Closed = attempt.Target.Name
	} else if name := r.renamed[want.Closed]; want.Closed != "" && name != "" {
		want.Closed = name
	}
	return want
}

// ignoringDuplicate clears the 4xx status with which a site says "exists already", as when a page creates a tag or else takes the one there is.
// It does so only if the step's check wants something added, and a later step checks the result.
func (r *Replay) ignoringDuplicate(attempt browser.Attempt) browser.Attempt {
	goesOn := slices.ContainsFunc(r.source.Steps[r.next+1:], func(s flowfile.Step) bool { return s.Check.Compares() || s.Check.Text+s.Arg("expect") != "" })
	if goesOn && r.steps[r.next].Check.Added != "" && slices.Contains([]int{http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity}, attempt.Status) {
		attempt.Status = 0
	}
	return attempt
}

// until has the browser watch the page for what the next step's check wants to see come or go.
func (r *Replay) until() func(browser.Attempt) bool {
	if r.steps[r.next].Check.Compares() {
		return func(attempt browser.Attempt) bool {
			want, attempt := r.wanted(attempt), r.ignoringDuplicate(attempt)
			return checks.Unmet(want, attempt) == "" || (want.NoError && checks.ErrorShown(attempt, r.values, want.Despite...) != "")
		}
	}
	if r.source.Steps[r.next].Opens != "" {
		return func(browser.Attempt) bool { return true }
	}
	// The answer to a dialog is compared with the page before the step that opens it, however large.
	if r.next+1 < len(r.steps) && r.source.Steps[r.next+1].Kind().Answers {
		return func(browser.Attempt) bool { return true }
	}
	return nil
}

// check judges a step that has been done. before is how often the page showed the check's text.
func (r *Replay) check(ctx context.Context, attempt browser.Attempt, before int, kept *StepRun) error {
	want, attempt := r.wanted(attempt), r.ignoringDuplicate(attempt)
	if want.NoPageError && attempt.PageError != "" {
		return checkFailed("the page threw %s", attempt.PageError)
	}
	if err := r.checkShown(ctx, want, attempt, before); err != nil {
		return err
	}
	if unmet := checks.Unmet(want, attempt); unmet != "" {
		return checkFailed("%s%s", unmet, answerIn(attempt))
	}
	for _, text := range checks.AbsentBefore(want, attempt) {
		kept.Notices = append(kept.Notices, browser.Notice{Kind: "unverified", Text: r.hide(quote(text) + " was to go, but the page did not show it before the step")})
	}
	if step := r.source.Steps[r.next]; want.Closed != r.steps[r.next].Check.Closed && flowfile.Fill(step.Check.Closed, nil) == step.Check.Closed {
		if healed, ok := r.healed[r.next]; ok {
			step = healed
		}
		step.Check.Closed = flowfile.Literal(want.Closed)
		r.healed[r.next] = step
	}
	return nil
}

// answerIn quotes what a page has said, if it is little enough to be the reason.
func answerIn(attempt browser.Attempt) string {
	if said := checks.NewText(attempt); len(said) > 0 && len(said) <= 2 {
		return "; it says " + quote(said[0].Text)
	}
	return ""
}

// checkShown judges all but what a check compares.
func (r *Replay) checkShown(ctx context.Context, want flowfile.Check, attempt browser.Attempt, before int) error {
	effect := receipts.None
	if attempt.Receipt != nil {
		effect = attempt.Receipt.Effect
	}
	if trouble := checks.ErrorShown(attempt, r.values, want.Despite...); want.NoError && trouble != "" {
		return checkFailed("%s", trouble)
	}
	// A slow page may yet show what it did, but only by what is not there already.
	there := want.URL == "" || checks.Matches(want.URL, attempt, attempt.EndURL)
	if want.Changed && effect == receipts.None && there && want.Text == "" && slices.Equal(attempt.Before, attempt.After) {
		return checkFailed("it changed nothing on the page")
	}
	if !there {
		if err := r.awaitAddress(ctx, want.URL, attempt); err != nil {
			return err
		}
	}
	if want.Text == "" || slices.ContainsFunc(attempt.Appeared, func(p browser.Phrase) bool { return checks.Count(p.Text, want.Text) > 0 }) {
		return nil
	}
	if effect == receipts.Navigated || !there {
		before = 0
	}
	shown, err := r.await(ctx, func() (bool, error) {
		now, err := r.count(ctx, "", want.Text)
		return now > before, err
	})
	if err != nil || shown {
		return err
	} else if before > 0 {
		return checkFailed("the page shows %s no more than it did before", quote(want.Text))
	}
	return checkFailed("the page does not show %s", quote(want.Text))
}

func quote(text string) string { return snapshot.Quote(snapshot.Shorten(text, 200)) }

// await asks until the answer is yes, for as long as the step's timeout_ms.
func (r *Replay) await(ctx context.Context, ask func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(r.timeoutOf(r.next))
	for {
		if met, err := ask(); met || err != nil || time.Now().After(deadline) {
			return met, err
		}
		select {
		case <-ctx.Done():
			return false, code.Fail(code.Timeout, "the run was stopped while the step was checked")
		case <-time.After(recheckEvery):
		}
	}
}

func (r *Replay) awaitAddress(ctx context.Context, pattern string, attempt browser.Attempt) error {
	address := attempt.EndURL
	reached, err := r.await(ctx, func() (bool, error) {
		list, err := r.b.Tabs(ctx)
		if err != nil {
			return false, err
		}
		if at := slices.IndexFunc(list.Tabs, func(tab browser.Tab) bool { return tab.Active }); at >= 0 {
			address = list.Tabs[at].URL
		}
		return checks.Matches(pattern, attempt, address), nil
	})
	if err == nil && !reached {
		return checkFailed("it ended at %s, not at a new page like %s", quote(address), quote(pattern))
	}
	return err
}

// count tells how often a page shows a text. A form that was refused still holds what was typed, so fields do not count.
func (r *Replay) count(ctx context.Context, tab, text string) (int, error) {
	seen, err := r.b.Observe(ctx, browser.ObserveRequest{TabID: tab, Scope: "page", MaxChars: snapshot.MaxBudget})
	if err == nil && seen.Truncated {
		seen, err = r.b.Observe(ctx, browser.ObserveRequest{TabID: tab, Query: snapshot.Shorten(text, 200), MaxChars: snapshot.MaxBudget})
	}
	if err != nil {
		return 0, err
	}
	var shown strings.Builder
	for _, line := range seen.Lines {
		if line.Note {
			continue
		}
		shown.WriteString("\n" + line.Prefix)
		for _, span := range line.Spans {
			if shown.WriteString(span.Text); span.Control != nil {
				shown.WriteString(" " + span.Control.Name + " " + strings.Join(span.Control.Options, " "))
			}
		}
	}
	return checks.Count(shown.String(), text), nil
}
