package browser

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["dialog"] = handler{check: checkType, run: (*attempt).answer} }

const howToLogIn = "a dialog step gives it, with user:password as text or in a secret"

func (a *attempt) answer(ctx context.Context) error {
	// The text may be a password, until it is known to be for the page's own prompt.
	a.told.Concealed = a.step.Text != ""
	waitCtx, cancel := context.WithTimeout(ctx, a.step.timeout(defaultTimeout))
	defer cancel()
	dialog, challenge, err := a.tab.AwaitQuestion(waitCtx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fail(code.NotFound, "no alert, confirm, prompt or HTTP login is open; a dialog that the page draws is answered by clicking its buttons")
	case err != nil:
		return err
	case dialog == nil:
		return a.logIn(ctx, challenge)
	case a.step.Secret != "":
		return fail(code.InvalidParams, "a secret answers only an HTTP login, and the open dialog is the page's %s", dialog.Type)
	}
	text := a.step.Text
	if text == "" {
		text = dialog.DefaultPrompt
	} else if dialog.Type != "prompt" {
		return fail(code.InvalidParams, "the open dialog (%s) takes no text", dialog.Type)
	}
	a.told.Concealed = false
	a.tab.Resume()
	a.changed()
	_, err = a.dispatch(ctx, sending{quick: true}, func(ctx context.Context) error {
		return a.tab.Answer(ctx, a.step.Accept == nil || *a.step.Accept, text)
	})
	return err
}

func (a *attempt) logIn(ctx context.Context, challenge *chrome.Challenge) error {
	if a.step.Accept != nil && !*a.step.Accept {
		a.commit(ctx)
		a.tab.DismissChallenge()
		a.pending = false
		a.forgetChallenge(challenge)
		return nil
	}
	user, password, err := a.loginFor(challenge.Origin)
	if err != nil {
		return err
	}
	a.forgetChallenge(challenge)
	a.changed()
	err = a.load(ctx, func(ctx context.Context) error { return a.tab.LogIn(ctx, challenge, user, password) })
	if again := a.tab; again != nil && again.State().Challenge != nil && again.State().Challenge.Origin == challenge.Origin && challenge.Document {
		again.LogOut(challenge.Origin)
		return fail(code.ValueRejected, "%s did not accept that user and password", a.quote(challenge.Origin))
	}
	if err == nil && !challenge.Document {
		a.note("unverified", "the login goes with further requests to %s; repeat the step that asked for it, or reload", a.quote(challenge.Origin))
	}
	return err
}

// forgetChallenge keeps a batch from telling of a challenge that it has answered.
func (a *attempt) forgetChallenge(challenge *chrome.Challenge) {
	a.noteHappenings()
	asked, _ := a.happeningNotice(chrome.Happening{Kind: chrome.LoginAsked, Text: challenge.Origin})
	a.notes = slices.DeleteFunc(a.notes, func(n Notice) bool { return n == asked })
}

// loginFor returns the step's user and password, if an origin may have them, and keeps them out of replies.
func (a *attempt) loginFor(origin string) (user, password string, err error) {
	both, hide := a.step.Text, a.secrets.Add
	if a.step.Secret != "" {
		secret, err := a.namedSecret()
		if err != nil {
			return "", "", err
		}
		if !secret.isFor(origin) {
			return "", "", fail(code.NotPermitted, "the secret %s is only for %s, and the login is asked by %s; nothing was sent", secret.Name, strings.Join(secret.Origins, ", "), a.quote(origin))
		}
		if both, err = a.secretValue(secret); err != nil {
			return "", "", err
		}
		hide = a.secrets.Keep
	}
	user, password, found := strings.Cut(both, ":")
	if !found {
		return "", "", fail(code.InvalidParams, "%s asks for an HTTP login; give user:password as text or in a secret, or accept:false", a.quote(origin))
	}
	// A page that shows the request's headers has both in base64.
	a.secrets.Keep(both)
	hide(password)
	return user, password, nil
}
