package chrome

import (
	"context"

	"github.com/chromedp/cdproto/debugger"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/sources"
)

// MappedScripts returns the running scripts that name a source map, or none if the page does not answer.
// The debugger, which lists them as it starts, is on for no longer than that.
func (t *Tab) MappedScripts(ctx context.Context) []sources.Script {
	ctx, done := t.unblocked(ctx)
	defer done()
	var listed cdp.Pending
	t.browser.update(func() {
		t.mapped = nil
		for _, s := range t.frameSessions() {
			listed.Add(cdp.Send(ctx, s, debugger.Enable, debugger.EnableParams{}))
			cdp.Post(s, debugger.Disable, cdp.Empty{})
		}
	})
	_ = listed.Wait() // a frame may have gone meanwhile
	return take(t.browser, &t.mapped)
}

func (t *Tab) scriptParsed(script sources.Script) {
	if script.MapURL != "" {
		t.mapped = append(t.mapped, script)
	}
}
