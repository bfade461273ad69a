package flow

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/sites"
)

// accountVar is the var of a login flow that is given the account's name.
const accountVar = "account"

// Login is the saved login that runs start with, of a site that has a flow to sign in again. Runs side by side share it.
type Login struct {
	Library Library
	Sites   sites.Store
	Site    sites.Site
	Account string

	// mu is held during a sign-in, so that the other runs wait for it.
	mu sync.Mutex
	// State is the login in use. Lapsed means that it is known to be of no use, being empty or past its date.
	State  *browser.StorageState
	Lapsed bool
	// untried means that no run has passed since the latest sign-in, so that another would not help.
	untried bool
	// failure is that of a sign-in. A second try with a wrong password could lock the account.
	failure error
}

func (l *Login) current() (state *browser.StorageState, lapsed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.State, l.Lapsed
}

// notePassed notes that a run has passed with a state.
func (l *Login) notePassed(state *browser.StorageState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.untried = l.untried && state != l.State
}

// err is the failure of a sign-in, which every further run would share. A nil Login has none.
func (l *Login) err() error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// allowSignIn allows one more sign-in, as a new command would.
func (l *Login) allowSignIn() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.untried, l.failure = false, nil
}

// renew returns a login in the place of one that has run out: what another run or process has got, or else that of a sign-in,
// which it then reports. It returns none if the stale one is itself new.
func (l *Login) renew(ctx context.Context, b *browser.Browser, options Options, stale *browser.StorageState) (_ *browser.StorageState, signedIn bool, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.State != stale {
		return l.State, false, nil
	}
	if saved, _, err := l.Sites.State(l.Site.Name, l.Account); err == nil && saved != nil && !reflect.DeepEqual(saved, l.State) {
		l.State, l.Lapsed = saved, false
		return saved, false, nil
	}
	if l.failure != nil || l.untried {
		return nil, false, l.failure
	}
	state, err := l.signIn(ctx, b, options)
	if err != nil {
		failure := code.Fail(cmp.Or(code.Of(err), code.ExpectationFailed), "the flow %s could not sign in to %s: %s", l.Site.LoginFlow, l.Site.Name, code.Message(err))
		if ctx.Err() == nil && failure.Code != code.BrowserCrashed {
			l.failure = failure
		}
		return nil, false, failure
	}
	l.State, l.Lapsed, l.untried = state, false, true
	return state, true, nil
}

// signIn runs the login flow in a browser of its own, and saves what that then holds.
func (l *Login) signIn(ctx context.Context, b *browser.Browser, options Options) (*browser.StorageState, error) {
	source, err := l.Library.LoginFlow(l.Site.LoginFlow)
	if err != nil {
		return nil, err
	}
	options = Options{Finder: options.Finder}
	if logins, _ := l.Sites.Logins(l.Site.Name); source.hasVar(accountVar) {
		options.Vars = map[string]string{accountVar: l.Account}
	} else if len(logins) > 1 {
		return nil, fmt.Errorf("the site has several logins, and the flow could be another's; give it the var %s, as in secret: %s-${%[1]s}", accountVar, l.Site.Name)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if b, err = privateOf(b).SignedOut(ctx); err != nil {
		return nil, err
	}
	defer b.Close()
	replay, err := Prepare(ctx, b, source, options)
	if err != nil {
		return nil, err
	}
	run, err := replay.Play(ctx)
	switch {
	case err != nil:
		return nil, err
	case run.Status == Paused:
		return nil, code.Fail(code.Timeout, "the call ran out of time; run the flow again")
	case run.Error != nil:
		return nil, run.Error
	case replay.asksForPassword(ctx):
		return nil, fmt.Errorf("its last page still asks for a password, and 'flow show %s --run last' shows the run", source.Name)
	}
	state, err := b.StorageState(ctx)
	if err == nil {
		_, err = l.Sites.SaveLogin(l.Site, l.Account, state)
	}
	if err != nil {
		return nil, err
	}
	// As it is stored, so that it compares equal to what is read later.
	state, _, err = l.Sites.State(l.Site.Name, l.Account)
	return state, err
}

// LoginFlow reads a saved flow that is to sign in with nobody there to give it values.
func (l Library) LoginFlow(name string) (*Source, error) {
	source, err := l.Load(name)
	if err != nil {
		return nil, err
	}
	given := map[string]string{}
	if source.hasVar(accountVar) {
		given[accountVar] = ""
	}
	if _, err := source.Values(given); err != nil {
		return nil, code.Invalid("%s: %v, and a login flow is given none; store a password with 'secret set', and write secret: NAME in place of text", source.Path, err)
	}
	return source, nil
}
