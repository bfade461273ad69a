package browser

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

var errOwnersJar = fail(code.NotPermitted, "that would change the tabs of the browser's owner too; open the page in a cookie jar of its own, as with browser_open as=dev")

// admitDebugStep says why a step of the group debug may not run. A flow may hold them on any server.
func (a *attempt) admitDebugStep() error {
	switch {
	case !a.step.kind().Debug:
	case !a.options.Diagnostics && !a.inTurn:
		return fail(code.NotPermitted, "%s is a step of the group debug; start the server with --dev or --tools debug, or set Options.Diagnostics", a.step.Kind)
	case a.tab != nil && a.tab.State().Borrowed:
		return fail(code.NotPermitted, "%s is its owner's, and takes no %s; open the page with a new_tab step", a.tab.id, a.step.Kind)
	}
	return nil
}

// configureTab does a step that changes the tab's mocks or storage, and so sets off nothing to wait for.
func (a *attempt) configureTab(ctx context.Context, change func(context.Context) error) error {
	ctx, cancel := a.ask(ctx)
	defer cancel()
	a.commit(ctx)
	if err := change(ctx); err != nil {
		return err
	}
	a.pending = false
	a.changed()
	return nil
}
