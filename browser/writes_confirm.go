package browser

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

const (
	// maxAskedWrites is how many addresses one question shows, and maxQuestions how many questions one step may raise.
	maxAskedWrites, maxQuestions = 5, 10
	maxMethodChars               = 16
)

// confirm puts a step's held writes to the person, until ctx ends or the answer is no.
// It runs beside the step, since a page may answer nothing while its write waits.
func (w *stepWrites) confirm(ctx context.Context, b *Browser, step, tabID string) {
	refusal := fmt.Sprintf("one step may ask only %d times", maxQuestions)
	for asked := 0; ; asked++ {
		held, err := w.claim.AwaitHeld(ctx)
		if err != nil {
			return
		}
		if asked == maxQuestions {
			break
		}
		text, shown := b.writeQuestion(step, held)
		answer, err := w.ask(ctx, b, Question{Topic: TopicWrite, Text: text, TabID: tabID})
		if !answer.Yes {
			if refusal = "the person said no"; err != nil {
				refusal = "there was no answer (" + classify(err).Message + ")"
			}
			break
		}
		w.claim.Send(ctx, shown)
	}
	w.refusal.Store(&refusal)
	w.claim.Refuse()
}

func (w *stepWrites) ask(ctx context.Context, b *Browser, q Question) (Answer, error) {
	if sending := w.sending.Load(); sending != nil {
		defer countdown.Pause(*sending)()
	}
	return (&call{Browser: b}).askPerson(ctx, q)
}

// writeQuestion shows the first of some writes, and tells how many. A yes covers those and no others.
func (b *Browser) writeQuestion(step string, held []chrome.Write) (text string, shown int) {
	var lines []string
	times := map[string]int{}
	for _, w := range held {
		method := w.Method
		if !slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}, method) {
			method = b.cite(method)
		}
		line := method + " " + b.citeAddress(w.URL)
		if times[line] == 0 && len(lines) == maxAskedWrites {
			break
		} else if times[line] == 0 {
			lines = append(lines, line)
		}
		times[line]++
		shown++
	}
	for i, line := range lines {
		if times[line] > 1 {
			lines[i] += fmt.Sprintf(" (%d times)", times[line])
		}
	}
	return fmt.Sprintf("Let the browser send this? It may change something at the site.\n%s\nThe agent's step: %s\nWhat is in quotes was written by the page or the agent.",
		strings.Join(lines, "\n"), step), shown
}

// citeAddress is cite for a request's URL, whose host neither a login before it nor the cut may hide.
func (b *Browser) citeAddress(url string) string {
	scheme, rest, _ := strings.Cut(b.safeURL(url), "://")
	host, path, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if over := len(host) - maxCited/2; over > 0 {
		host = "…" + strings.ToValidUTF8(host[over:], "")
	}
	return b.cite(scheme + "://" + host + "/" + path)
}

// stepForPerson names the step, its element as the page has it, and its page. It leaves out what is typed.
func (a *attempt) stepForPerson() string {
	s, words := a.step, a.step.Kind
	name := s.Name
	if a.told.Target != nil && a.told.Target.Name != "" {
		name = a.told.Target.Name
	}
	for _, part := range []string{s.Key, name, a.safeURL(s.URL)} {
		if part != "" {
			words += " " + a.cite(part)
		}
	}
	if target := a.told.Target; target != nil && len(target.Key) > 0 {
		words += " near " + a.cite(strings.Join(target.Key, ", "))
	}
	if s.Submit {
		words += " and submit"
	}
	if s.URL == "" {
		words += " on the page " + a.cite(a.address())
	}
	return words
}
