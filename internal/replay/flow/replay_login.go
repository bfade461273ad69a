package flow

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// maxRenewals leaves room for another's login that has run out too, and then a sign-in.
const maxRenewals = 2

// loginUse is what a run has done with its Options.Login.
type loginUse struct {
	// state is the one that its browser has.
	state    *browser.StorageState
	renewals int
	// status is the HTTP status that the latest step got.
	status int
}

// signsOfLapse tell, after a step has failed, that the site does not know who is there.
var signsOfLapse = []struct {
	name  string
	shows func(*Replay, context.Context) bool
}{
	{"the site answered 401", func(r *Replay, _ context.Context) bool { return r.login.status == http.StatusUnauthorized }},
	{"the site went to its sign-in page", func(r *Replay, _ context.Context) bool { return r.sentToSignIn() }},
	{"the page asks for a password", func(r *Replay, ctx context.Context) bool { return !r.typesPassword() && r.asksForPassword(ctx) }},
	{"the page offers to sign in", (*Replay).offersSignIn},
}

// keepsLogin is false of a flow that signs in by itself, or that uses other cookie jars than the login's.
func (r *Replay) keepsLogin() bool {
	l := r.options.Login
	if l == nil || slices.ContainsFunc(r.source.Steps, func(s flowfile.Step) bool { return s.Arg("as") != "" }) {
		return false
	}
	own, err := l.Library.source(l.Site.LoginFlow)
	return err != nil || !slices.Contains(r.source.Paths(), own.Path)
}

// takeLogin gives the browser the latest login before the first step, and signs in first if that is known to be of no use.
func (r *Replay) takeLogin(ctx context.Context) error {
	if r.login.state != nil || !r.keepsLogin() {
		return nil
	}
	state, lapsed := r.options.Login.current()
	if r.login.state = state; lapsed {
		_, err := r.renewLogin(ctx, "there was none, or it was past its date")
		return err
	}
	return privateOf(r.b).UseLogin(ctx, state)
}

func (r *Replay) renewLogin(ctx context.Context, sign string) (renewed bool, _ error) {
	l := r.options.Login
	state, signedIn, err := l.renew(ctx, r.b, r.options, r.login.state)
	if state == nil {
		return false, err
	}
	r.login.state = state
	if r.login.renewals++; signedIn {
		r.login.renewals = maxRenewals
		r.run.Notes = append(r.run.Notes, "the login of "+l.Site.Name+" had run out ("+sign+"), so the flow "+l.Site.LoginFlow+" signed in, and the login is saved")
	}
	return true, privateOf(r.b).UseLogin(ctx, state)
}

// afterLapse takes the end of a step. If the login has run out it renews that, and returns the run to its
// start, unless something has been written. Otherwise it returns the step's error, or one that says what happened.
func (r *Replay) afterLapse(ctx context.Context, err error) (restarted bool, _ error) {
	if r.login.state == nil || ctx.Err() != nil {
		return false, err
	}
	sign := r.signOfLapse(ctx)
	if sign == "" {
		return false, err
	}
	renewed, outcome := false, "a new login has not helped"
	if r.login.renewals < maxRenewals {
		var signInErr error
		if renewed, signInErr = r.renewLogin(ctx, sign); signInErr != nil {
			renewed, outcome = false, code.Message(signInErr)
		}
	}
	if r.noteWrites(); renewed && r.mayRestart() {
		r.next, r.run.Steps = 0, r.run.Steps[:0]
		r.resetScopes()
		return true, nil
	} else if renewed {
		outcome = "the login is renewed, but the flow was not run again, since it has sent a write or opens no page first"
	}
	failure, failed := errors.AsType[*code.Error](err)
	if r.run.Steps[r.next].Status = Failed; !failed {
		return false, checkFailed("%s; %s", sign, outcome)
	}
	return false, code.Fail(failure.Code, "%s. Also, %s; %s", failure.Message, sign, outcome)
}

// signOfLapse names the sign that the login has run out, if any. A step that passed needs a stronger sign, and one that passed a check of its result has none.
func (r *Replay) signOfLapse(ctx context.Context) string {
	switch bound := r.steps[r.next]; r.run.Steps[r.next].Status {
	case Failed:
		for _, sign := range signsOfLapse {
			if sign.shows(r, ctx) {
				return sign.name
			}
		}
	case Passed:
		if bound.Check.URL+bound.Check.Text+bound.Step.Expect != "" {
			break
		} else if r.login.status == http.StatusUnauthorized && !r.source.Steps[r.next].Kind().Loads {
			return signsOfLapse[0].name
		} else if r.sentToSignIn() && r.asksForPassword(ctx) {
			return signsOfLapse[1].name
		}
	}
	return ""
}

// sentToSignIn tells whether the step ended at the site's URL, though the flow does not go there itself.
func (r *Replay) sentToSignIn() bool {
	page := pageOf(r.options.Login.Site.URL)
	return pageOf(r.run.Steps[r.next].URL) == page && !slices.ContainsFunc(r.steps, func(b flowfile.Bound) bool { return pageOf(b.Step.URL) == page })
}

// pageOf is an address's host and path.
func pageOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host) + strings.TrimRight(u.Path, "/")
}

// typesPassword tells whether the run has filled in such a field itself, as in a form for a new user.
func (r *Replay) typesPassword() bool {
	for i, step := range r.run.Steps {
		if step.Status == Passed && r.source.Steps[i].Kind().EntersText && (!r.typedPlain[i] || r.steps[i].Step.Secret != "") {
			return true
		}
	}
	return false
}

func (r *Replay) asksForPassword(ctx context.Context) bool {
	shown, err := r.b.Extract(ctx, browser.ExtractRequest{Format: "html", CSS: "input[type=password]"})
	return err == nil && strings.Contains(shown.Content, "<input")
}

func (r *Replay) offersSignIn(ctx context.Context) bool {
	screen, err := r.b.Observe(ctx, browser.ObserveRequest{})
	return err == nil && slices.ContainsFunc(screen.Refs, func(control browser.Ref) bool {
		return slices.Contains([]string{"signin", "login", "logon"}, fold.Letters(control.Name))
	})
}

// mayRestart tells whether the flow begins by loading a page, and has sent no write but what that page sends as it loads.
func (r *Replay) mayRestart() bool {
	first := slices.IndexFunc(r.source.Steps, func(s flowfile.Step) bool { return !s.Kind().Prepares })
	if first < 0 || first > r.next || !r.source.Steps[first].Kind().Loads {
		return false
	}
	return !slices.ContainsFunc(r.run.Steps[first+1:], func(step StepRun) bool { return step.Wrote })
}
