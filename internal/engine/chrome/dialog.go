package chrome

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// MaxDialogs is how many dialogs one document may open before the rest are dismissed unseen.
const MaxDialogs = 100

// Dialog is an alert, confirm, prompt or beforeunload that waits for an answer.
type Dialog struct {
	Type          string `json:"type"`
	Message       string `json:"message"`
	DefaultPrompt string `json:"defaultPrompt"`
}

func (t *Tab) dialogOpened(dialog Dialog) {
	if t.dialogs++; t.dialogs > MaxDialogs {
		t.act.TooManyDialogs = true
		t.browser.wg.Go(func() {
			_ = cdp.Do(t.life, t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: dialog.Type == "beforeunload"})
		})
		return
	}
	t.dialog = &dialog
	t.interrupt(ErrDialog)
}

func (t *Tab) dialogClosed(e page.EventJavascriptDialogClosed) {
	if t.dialog == nil {
		return
	}
	if t.dialog.Type == "beforeunload" {
		t.nav.expectedUntil = time.Time{}
		if e.Result {
			t.nav.expectedUntil = time.Now().Add(requestWait)
		}
	}
	if t.handover != nil && e.Result && e.UserInput != t.dialog.DefaultPrompt {
		t.handover.keep(entry{Text: e.UserInput})
	}
	t.dialog = nil
	t.free, t.interrupt = context.WithCancelCause(t.life)
}

// AwaitQuestion waits until a dialog is open or an HTTP login is asked for.
func (t *Tab) AwaitQuestion(ctx context.Context) (dialog *Dialog, challenge *Challenge, err error) {
	ctx, done := within(ctx, t.life)
	defer done()
	err = t.browser.await(ctx, func() bool {
		dialog, challenge = t.dialog, t.doc.challenge
		return dialog != nil || challenge != nil
	})
	return dialog, challenge, err
}

// Answer closes the open dialog.
func (t *Tab) Answer(ctx context.Context, accept bool, text string) error {
	ctx, done := within(ctx, t.life)
	defer done()
	open := t.State().Dialog
	if err := cdp.Do(ctx, t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}); err != nil {
		return err
	}
	return t.browser.await(ctx, func() bool { return t.dialog != open })
}
