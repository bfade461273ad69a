package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/login/sites"
)

type siteCommand struct {
	Add  siteAdd    `cmd:"" example:"site add shop --url https://shop.example/login" help:"Name a site. --viewport and --user-agent are kept with it."`
	List siteList   `cmd:"" example:"site list" help:"List the sites, with each login's age and expiry."`
	Show siteShow   `cmd:"" example:"site show shop" help:"Show a site and its logins, never their values."`
	Rm   siteRemove `cmd:"" example:"site rm shop/buyer" help:"Delete a site with its logins, or one login."`
}

type siteAdd struct {
	Name      string  `arg:"" help:"What to call it."`
	URL       string  `name:"url" required:"" placeholder:"URL" help:"The page that login opens."`
	LoginFlow *string `placeholder:"NAME" predictor:"flow" help:"The saved flow that signs in again when another flow finds that the login has run out. An empty name removes it."`
}

func (c siteAdd) Run(ctx context.Context, a *app.App) error {
	return a.AddSite(ctx, c.Name, c.URL, c.LoginFlow)
}

func expiryOf(login sites.Login) string {
	switch {
	case login.Expires == nil:
		return "no date set"
	case login.Expired():
		return "expired " + roughDuration(time.Since(*login.Expires)) + " ago"
	}
	return "in " + roughDuration(time.Until(*login.Expires))
}

type siteList struct {
	output
}

func (c siteList) Run(a *app.App) error {
	names, problems := a.Sites().Names()
	if len(names) == 0 && problems == nil && !c.JSON {
		tell("There are no sites; name one with 'site add NAME --url URL'.")
		return nil
	}
	shown, rows := []*sites.Overview{}, [][]string{{"SITE", "URL", "LOGIN", "AGE", "EXPIRES"}}
	for _, name := range names {
		site, err := a.Sites().Overview(name)
		if problems = errors.Join(problems, err); site == nil {
			continue
		}
		if shown = append(shown, site); len(site.Logins) == 0 {
			rows = append(rows, []string{name, site.URL, "none", "", ""})
		}
		for _, login := range site.Logins {
			rows = append(rows, []string{name, site.URL, login.Account, roughDuration(time.Since(login.Saved)), expiryOf(login)})
		}
	}
	return c.report(map[string]any{"sites": shown}, figures.Table(rows), problems)
}

type siteShow struct {
	Name string `arg:"" predictor:"site" help:"The site."`
	output
}

func (c siteShow) Run(a *app.App) error {
	name, _, _ := strings.Cut(c.Name, "/")
	site, problems := a.Sites().Overview(name)
	if site == nil {
		return problems
	}
	var rows [][]string
	for _, row := range [][]string{{"site", site.Name}, {"url", site.URL}, {"viewport", site.Viewport}, {"user agent", site.UserAgent}, {"login flow", site.LoginFlow}} {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	for _, login := range site.Logins {
		rows = append(rows, []string{"login", describeLogin(login) + "; age: " + roughDuration(time.Since(login.Saved))})
	}
	return c.report(site, figures.Table(rows), problems)
}

func describeLogin(login sites.Login) string {
	return fmt.Sprintf("%s (cookies: %d, storage items: %d); expiry: %s", login.Account, login.Cookies, login.StorageItems, expiryOf(login))
}

type siteRemove struct {
	Name string `arg:"" predictor:"site" help:"NAME, or NAME/ACCOUNT for one login."`
}

func (c siteRemove) Run(a *app.App) error {
	if name, account, one := strings.Cut(c.Name, "/"); one {
		return a.Sites().RemoveLogin(name, account)
	}
	return a.Sites().Remove(c.Name)
}
