package app

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/sites"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/vault"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

func (a *App) Vault() *vault.Vault { return vault.Open(a.Home, a.NoKeyring) }

func (a *App) Sites() sites.Store { return sites.Store{Home: a.Home, Vault: a.Vault()} }

// addSites gives each value of --site a cookie jar of that name, and the last one the default jar too.
// It returns the last one's login, if a flow can renew that.
func (a *App) addSites(options *browser.Options) (renewable *flow.Login, _ error) {
	for i, value := range a.Site {
		if value == "" {
			continue
		}
		last := i == len(a.Site)-1
		site, state, login, err := a.savedLogin(value, last)
		if err != nil {
			return nil, err
		}
		if options.Jars == nil {
			options.Jars = map[string]*browser.StorageState{}
		}
		if options.Jars[value] = state; !last {
			continue
		}
		if options.Storage, options.Site = state, site.URL; site.LoginFlow != "" {
			// With no state, an attached browser would work among its owner's cookies.
			options.Storage = cmp.Or(state, &browser.StorageState{})
			renewable = &flow.Login{Library: a.Flows(), Sites: a.Sites(), Site: site, Account: cmp.Or(login.Account, sites.DefaultAccount),
				State: options.Storage, Lapsed: state == nil || login.Expired()}
		}
		return renewable, a.applySite(site, options)
	}
	return nil, nil
}

func (a *App) savedLogin(value string, last bool) (sites.Site, *browser.StorageState, sites.Login, error) {
	name, account, _ := strings.Cut(value, "/")
	site, err := a.Sites().Site(name)
	if err != nil {
		return site, nil, sites.Login{}, err
	}
	state, login, err := a.Sites().State(name, account)
	switch {
	case err != nil:
	case last && site.LoginFlow != "" && (state == nil || login.Expired()):
		a.Tell("%s has no login that is still good; its flow %s signs in when a flow is next run", name, site.LoginFlow)
	case state == nil:
		a.Tell("%s has no saved login; 'login %[1]s' saves one", name)
	case login.Expired():
		a.Tell("the login %s/%s has expired; 'login %[1]s --as %[2]s' renews it", name, login.Account)
	}
	return site, state, login, err
}

// applySite gives the browser a site's viewport and user agent, unless a flag or a variable sets them.
func (a *App) applySite(site sites.Site, options *browser.Options) (err error) {
	unset := func(name string) bool {
		return a.Source(name) == config.FromDefault || a.Source(name) == config.FromFile
	}
	if site.UserAgent != "" && unset("user-agent") {
		options.UserAgent = site.UserAgent
	}
	if site.Viewport != "" && unset("viewport") {
		options.Width, options.Height, err = parseViewport(site.Viewport)
	}
	return err
}

// AddSite names a site, or changes one. A viewport or a user agent is kept with it if a flag gave it,
// and so is a login flow that is not nil.
func (a *App) AddSite(ctx context.Context, name, url string, loginFlow *string) error {
	options, err := a.options()
	if err == nil {
		err = launch(ctx, options, func(*browser.Browser) error { return nil })
	}
	if err != nil {
		return err
	}
	rules, _ := policy.New(policy.Config{Authority: options.Authority, Allow: options.Allow, Only: options.Only, Deny: options.Deny, Approved: options.Approved})
	address, refusal := rules.CheckURL(url)
	if address == "" {
		return Usagef("--url: %w", refusal)
	}
	// A file that cannot be read is refused by Add.
	site, absent := a.Sites().Site(name)
	if site.URL = address; loginFlow != nil {
		site.LoginFlow = *loginFlow
	}
	if loginFlow != nil && *loginFlow != "" {
		if _, err := a.Flows().LoginFlow(*loginFlow); err != nil {
			return err
		}
	}
	if a.Source("viewport") == config.FromFlag {
		site.Viewport = a.Viewport
	}
	if a.Source("user-agent") == config.FromFlag {
		site.UserAgent = a.UserAgent
	}
	if err := a.Sites().Add(site); err != nil {
		return err
	}
	if absent != nil && site.LoginFlow != "" {
		a.Tell("%s is added; a flow that is run with --site %[1]s has %s sign in", name, site.LoginFlow)
	} else if absent != nil {
		a.Tell("%s is added; sign in with 'login %[1]s'", name)
	} else {
		a.Tell("%s is changed; its logins, and whatever was not given, are as they were", name)
	}
	if refusal != nil {
		a.Tell("A site opens no destination by itself, and as things are set: %v", refusal)
	}
	return nil
}

// Login saves an account's login: the storage state in a file, or with no file what the person leaves in a window. opened is as for sites.SignIn.
func (a *App) Login(ctx context.Context, name, account, stateFile string, opened func() <-chan struct{}) (sites.Login, error) {
	saved := a.Sites()
	site, err := saved.Site(name)
	if err == nil {
		err = saved.CheckSave(site, account)
	}
	if err != nil {
		return sites.Login{}, err
	}
	var state *browser.StorageState
	if stateFile != "" {
		state, err = a.importState(ExpandHome(stateFile))
	} else {
		state, err = a.signIn(ctx, site, opened)
	}
	if err != nil {
		return sites.Login{}, err
	}
	return saved.SaveLogin(site, account, state)
}

func (a *App) importState(path string) (*browser.StorageState, error) {
	text, err := store.ReadText(path, sites.MaxStateBytes)
	if err != nil {
		return nil, err
	}
	state, leftOut, err := sites.ParseState(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, part := range leftOut {
		a.Tell("%s is not kept", part)
	}
	a.Tell("%s holds the login as plain text; delete it if you no longer need it.", path)
	return state, nil
}

func (a *App) signIn(ctx context.Context, site sites.Site, opened func() <-chan struct{}) (state *browser.StorageState, err error) {
	options, err := a.options()
	if err == nil {
		err = a.applySite(site, &options)
	}
	if err != nil {
		return nil, err
	}
	if a.CDPURL+a.GridURL != "" {
		a.Tell("login opens a window of its own, and does not use --cdp-url or --grid-url.")
	}
	// A kept profile would put every other site's cookies into this login.
	options.Headed, options.Attended, options.Profile = true, true, ""
	// No agent has a hand in this window, and signing in is a write.
	options.ReadOnly, options.Confirm = nil, nil
	err = launch(ctx, options, func(b *browser.Browser) error {
		state, err = sites.SignIn(ctx, b, site, opened)
		return err
	})
	return state, err
}
