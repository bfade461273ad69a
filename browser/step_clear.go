package browser

import (
	"context"
	"net/url"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func init() { handlers["clear"] = handler{run: (*attempt).clearSite} }

func (a *attempt) clearSite(ctx context.Context) error {
	state := a.tab.State()
	page, err := url.Parse(state.URL)
	if err != nil || (page.Scheme != "http" && page.Scheme != "https") || state.Failure != "" {
		return fail(code.NotActionable, "the tab shows no site; open a page of the one to clear")
	}
	if a.tab.InOwnersJar() {
		return errOwnersJar
	}
	origin := page.Scheme + "://" + page.Host
	if err := a.configureTab(ctx, func(ctx context.Context) error { return a.tab.ClearSite(ctx, origin) }); err != nil {
		return err
	}
	a.note("hint", "the cookies and storage of %s are gone; the page keeps what it has read of them until a reload", a.quote(origin))
	return nil
}
