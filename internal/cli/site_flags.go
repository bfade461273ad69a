package cli

import (
	"context"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/sites"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/vault"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/config"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/doctor"
)

type siteFlags struct {
	Site      []string `env:"LEANBROWSER_SITE" group:"Logins" placeholder:"NAME[/ACCOUNT]" predictor:"site" help:"Start with a site's saved login, viewport and user agent. Repeatable: the last one counts, and a tab opened with as NAME[/ACCOUNT] has that login."`
	NoKeyring bool     `env:"LEANBROWSER_NO_KEYRING" group:"Logins" help:"Keep the key of secrets and logins in a file, even where there is a keyring."`
}

func (f *flags) sites() sites.Book { return sites.Book{Home: f.home(), Vault: f.vault()} }

// addSite gives each value of --site a cookie jar of that name, and the last one the default jar too.
func addSite(f *flags, k *kit) error {
	values := f.SiteFlags.Site
	for i, value := range values {
		if value == "" {
			continue
		}
		site, state, err := f.savedLogin(value)
		if err != nil {
			return err
		}
		if k.options.Jars == nil {
			k.options.Jars = map[string]*browser.StorageState{}
		}
		if k.options.Jars[value] = state; i == len(values)-1 {
			k.options.Storage, k.options.Site = state, site.URL
			return f.lookLike(site, &k.options)
		}
	}
	return nil
}

func (f *flags) savedLogin(value string) (sites.Site, *browser.StorageState, error) {
	name, account, _ := strings.Cut(value, "/")
	site, err := f.sites().Site(name)
	if err != nil {
		return site, nil, err
	}
	state, login, err := f.sites().State(name, account)
	switch {
	case err != nil:
	case state == nil:
		tell("%s has no saved login; 'login %[1]s' saves one", name)
	case login.Expires != nil && time.Now().After(*login.Expires):
		tell("the login %s/%s has expired; 'login %[1]s --as %[2]s' renews it", name, login.Account)
	}
	return site, state, err
}

// lookLike gives the browser a site's viewport and user agent, unless a flag or a variable sets them.
func (f *flags) lookLike(site sites.Site, options *browser.Options) (err error) {
	unset := func(name string) bool {
		return f.source(name) == config.FromDefault || f.source(name) == config.FromFile
	}
	if site.UserAgent != "" && unset("user-agent") {
		options.UserAgent = site.UserAgent
	}
	if site.Viewport != "" && unset("viewport") {
		options.Width, options.Height, err = parseViewport(site.Viewport)
	}
	return err
}

func (f *flags) vault() *vault.Vault { return vault.Open(f.home(), f.SiteFlags.NoKeyring) }

func addSecrets(f *flags, k *kit) error {
	k.options.Secrets = f.vault()
	return nil
}

func checkVault(_ context.Context, f *flags, report *doctor.Report) {
	place, err := f.vault().KeyPlace()
	if err == nil {
		_, err = f.vault().Secrets()
	}
	report.Add("vault", place, err)
}
