package record

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/checks"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// A sign-in and a one-time dialog are what a site may not ask for again. Their steps are made optional.
// Too few fail an honest replay, and too many let a run pass that has not done its task.

const (
	signInWords = "login,logon,signin,signon,auth,authenticate,session,sso,unlock,anmelden,anmeldung,connexion,seconnecter,iniciarsesión,accedi,entrar,inloggen"
	// brushOffs are said to nothing that matters. closers may also end a task, and assents may confirm one.
	brushOffs = "got it,ok got it,dismiss,skip,skip tour,skip for now,no thanks,not now,later,maybe later,remind me later,don't show again,do not show again,end tour"
	closers   = "close,close dialog,close modal,x,times,xmark,hide,schließen,fermer,cerrar"
	assents   = "accept,agree,allow,reject,decline,ok,okay,continue,understand,understood,started,finish,done,cookies,trust,akzeptieren,accepter,aceptar"
)

func isOneOf(list, name string) bool {
	return slices.ContainsFunc(strings.Split(list, ","), func(each string) bool { return fold.Letters(each) == fold.Letters(name) })
}

// mentions tells whether a text has one of some words, which it may write as two.
func mentions(list, text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return !fold.InWord(r) })
	for i := range words {
		if isOneOf(list, words[i]) || isOneOf(list, strings.Join(words[i:min(i+2, len(words))], "")) {
			return true
		}
	}
	return false
}

func (d *draft) markOptional() {
	for i := range d.Steps {
		if from, ok := d.dismissal(i); ok {
			d.markDismissal(from, i)
		}
	}
	if from, to, ok := d.signIn(); ok {
		d.markSignIn(from, to)
	}
}

// followed tells whether the task goes on after a step.
func (d *draft) followed(i int) bool {
	return slices.ContainsFunc(d.Steps[i+1:], func(s flowfile.Step) bool { return !s.Kind().Waits })
}

func (d *draft) navigated(i int) bool {
	return d.Steps[i].Kind().Loads || d.attempts[i].Receipt.Effect == receipts.Navigated
}

func inDialog(e *browser.Element) bool { return e != nil && e.Attributes["layer"] == "dialog" }

// dismissal tells whether a step only sent something away, and which is the first of the steps that dealt with that.
func (d *draft) dismissal(i int) (from int, ok bool) {
	step, attempt := d.Steps[i], d.attempts[i]
	if i == 0 || step.Vars("name", "near", "css", "text") != nil || step.Arg("expect") != "" {
		return 0, false
	}
	if step.Kind().Answers {
		// A leave-page warning, or an alert with which the page greets.
		return i, d.Steps[i-1].Kind().Loads && attempt.Step.Secret == "" && !attempt.Concealed && d.followed(i)
	}
	lost, _ := checks.Difference(attempt)
	from, unasked := d.cameUnasked(i, lost)
	unasked = unasked && d.followed(i)
	if isEscape(attempt.Step) {
		return from, unasked && floats(lost) && checks.Caption(lost, attempt.After) != ""
	}
	return from, step.Kind().Clicks && attempt.Target != nil && d.clickDismisses(i, unasked)
}

// clickDismisses judges a click by its button's name, and by what it took away. unasked means that that had come with its page.
func (d *draft) clickDismisses(i int, unasked bool) bool {
	attempt, target := d.attempts[i], d.attempts[i].Target
	lost, gained := checks.Difference(attempt)
	// On a page that is too large to compare, the button's name has to tell.
	if (len(lost) == 0 && (attempt.Before != nil || d.navigated(i))) || (target.InRow && target.Namesakes > 0 && !inDialog(target)) {
		return false
	}
	closes := isOneOf(closers, target.Name) || target.Name == "×" || target.Name == "✕"
	switch brushesOff := isOneOf(brushOffs, target.Name); {
	case (brushesOff || closes) && (!attempt.Wrote || unasked):
		return true
	case brushesOff:
		return floats(lost) && d.followed(i)
	}
	wasLayer := inDialog(target) || (floats(lost) && len(gained) == 0)
	gone := checks.Shows(lost, target.Name) && checks.Shows(lost, target.Section) || checks.Hid(attempt, target.Name)
	return unasked && wasLayer && gone && (!attempt.Wrote || mentions(assents, target.Name))
}

func floats(phrases []browser.Phrase) bool {
	return slices.ContainsFunc(phrases, func(p browser.Phrase) bool { return p.Floating })
}

func isEscape(step browser.Step) bool { return strings.HasPrefix(strings.ToLower(step.Key), "esc") }

// cameUnasked tells whether what a step took away had come with its page. from is the first step that waited for it or, if so, clicked through it.
func (d *draft) cameUnasked(i int, lost []browser.Phrase) (from int, unasked bool) {
	awaits := func(at int) bool {
		given := d.attempts[at].Step
		return d.Steps[at].Kind().Waits && !given.Gone && checks.Shows(lost, given.Text+given.Name)
	}
	from = i
	for at := i - 1; at > 0; at-- {
		step, attempt := d.Steps[at], d.attempts[at]
		switch {
		case d.navigated(at) || step.Optional:
			return from, true
		case awaits(at), inDialog(attempt.Target) && !step.Kind().EntersText && step.Vars() == nil && !attempt.Wrote:
			from = at
		case !step.Kind().Waits:
			if from = i; awaits(i - 1) {
				from--
			}
			return from, false
		}
	}
	return from, true
}

func (d *draft) markDismissal(from, to int) {
	lost, _ := checks.Difference(d.attempts[to])
	for i := from; i <= to; i++ {
		// If it stays, a later step finds it in the way.
		d.Steps[i].Optional, d.Steps[i].Check = true, flowfile.Check{}
	}
	if isEscape(d.attempts[to].Step) {
		d.Steps[to].If = checks.Caption(lost, d.attempts[to].After)
	}
	// The step that it came with cannot count on it either. A message that answers a write is another matter.
	if check := &d.Steps[from-1].Check; checks.Shows(lost, check.Text) && (inDialog(d.attempts[to].Target) || d.navigated(from-1) || !d.attempts[from-1].Wrote) {
		check.Text = ""
	}
}

// signIn finds the steps that signed in before the task began.
func (d *draft) signIn() (from, to int, ok bool) {
	secret := slices.IndexFunc(d.attempts, isSecret)
	if secret < 1 {
		return 0, 0, false
	}
	if d.Steps[secret].Kind().Answers {
		return secret, secret, d.followed(secret)
	}
	from, fields := d.signInStart(secret)
	// On to the step that sends the form, and through a one-time code.
	for to = secret; to < len(d.Steps)-1; to++ {
		attempt, next := d.attempts[to], d.attempts[to+1]
		sent := attempt.Step.Submit || (d.Steps[to].Kind().Triggers && (attempt.Wrote || d.navigated(to) || d.Steps[to].Check.Closed != ""))
		asksCode := isSecret(next) && next.Target != nil && next.Target.Attributes["type"] != "password"
		if sent && !asksCode {
			break
		} else if to > secret && d.Steps[to].Kind().EntersText && !isSecret(d.attempts[to]) {
			return 0, 0, false
		}
	}
	// A form that sets a password is part of the task.
	begun := slices.ContainsFunc(d.Steps[:from], func(s flowfile.Step) bool { return s.Kind().Fills && !s.Optional })
	named := slices.ContainsFunc(d.attempts[secret:to+1], isAtSignIn)
	return from, to, named && !begun && fields <= 2 && d.followed(to)
}

func isSecret(a browser.Attempt) bool { return a.Concealed || a.Step.Secret != "" }

// signInStart goes back from the secret to the first field, which may have had a page to itself, and to the link that led there.
func (d *draft) signInStart(secret int) (from, fields int) {
	for from = secret; from > 1; from-- {
		row, attempt := d.Steps[from-1].Kind(), d.attempts[from-1]
		sameForm := (row.Fills || row.Waits || mentions("next,continue", attempt.Step.Name)) && attempt.URL == d.attempts[secret].URL
		if !sameForm && !isAtSignIn(attempt) {
			break
		} else if row.EntersText {
			fields++
		}
	}
	return from, fields
}

// isAtSignIn tells whether a step's target, its heading or its page is named for signing in.
func isAtSignIn(attempt browser.Attempt) bool {
	e := attempt.Target
	return e != nil && mentions(signInWords, strings.Join([]string{e.Name, e.Section, e.Page, e.Attributes["action"]}, " . "))
}

func (d *draft) markSignIn(from, to int) {
	for i := from; i <= to; i++ {
		d.Steps[i].Optional = true
	}
	for i := from - 1; i >= 0; i-- {
		if d.Steps[i].Kind().Waits {
			d.Steps[i].Optional = d.Steps[i].Arg("ms") == "" && d.Steps[i].Arg("gone") == ""
		} else if !d.Steps[i].Optional {
			// Whoever is signed in is led elsewhere.
			d.Steps[i].Check.URL, d.Steps[i].Check.Text = "", ""
			break
		}
	}
	// The page that greets a user differs from one day to the next.
	d.Steps[to].Check.Text, d.Steps[to].Check.Added = "", ""
}
