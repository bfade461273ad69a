package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/live"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Topic is what a Question is about.
type Topic string

// The topics, to which more may come.
const (
	// TopicAddress asks whether a loopback or private address may be opened.
	TopicAddress Topic = "address"
	// TopicWrite asks whether a request that is held may be sent.
	TopicWrite Topic = "write"
	// TopicHandover gives the tab to the person. Yes means that they are done.
	TopicHandover Topic = "handover"
)

// Question is what Options.Ask puts to a person.
type Question struct {
	Topic Topic `json:"topic"`
	// Text is plain text to show the person. Anything in it from a page or a caller is quoted and shortened.
	Text string `json:"text"`
	// Choices are the ways of saying yes. Without any, the question is one of yes or no.
	Choices []string `json:"choices,omitempty"`
	// TabID is the tab that waits for the answer, if there is one yet.
	TabID string `json:"tab_id,omitempty"`
}

// Answer is a person's reply to a Question. The zero value is no.
type Answer struct {
	Yes bool `json:"yes"`
	// Choice is one of the question's Choices. If it has any, a Yes without one counts as no.
	Choice string `json:"choice,omitempty"`
}

// Fits reports whether the answer is valid for the question: a no, or a yes with one of its Choices if it has any.
func (a Answer) Fits(q Question) bool {
	return !a.Yes || len(q.Choices) == 0 || slices.Contains(q.Choices, a.Choice)
}

var errNobodyToAsk = fail(code.NotPermitted, "this needs a person's answer, and nobody can be asked")

// askPerson waits for an answer, which after an error is no. It fills in the call's tab.
//
// The call's time limit stands still meanwhile, as does any other that is made with package countdown,
// so ctx must be under none of context.WithTimeout's. The call keeps its tab, and holds --idle off.
func (c *call) askPerson(ctx context.Context, q Question) (Answer, error) {
	if c.options.Ask == nil {
		return Answer{}, errNobodyToAsk
	}
	if c.tab != nil && q.TabID == "" {
		q.TabID = c.tab.id
	}
	defer countdown.Pause(ctx)()
	answer, err := c.options.Ask(live.WithAsker(ctx, screen{c.Browser}), q)
	switch {
	case ctx.Err() != nil:
		if withdrawn := context.Cause(ctx); code.Is(withdrawn, code.WaitingForPerson) {
			// Nobody waits for this call's reply, so the next one tells.
			c.mu.Lock()
			defer c.mu.Unlock()
			c.notices = addNotice(c.notices, notice("prompt", "%s", code.Message(withdrawn)))
		}
		return Answer{}, context.Cause(ctx)
	case err != nil || !answer.Fits(q):
		return Answer{}, err
	}
	return answer, nil
}

// maxCited is room for a sentence or an address.
const maxCited = 200

// uncited takes out of a page's text what could pass for the end of its quotation.
var uncited = strings.NewReplacer("“", "'", "”", "'", "„", "'", "‟", "'", "＂", "'", "″", "'", `"`, "'", "\u200c", "", "\u200d", "")

// cite marks a page's or a caller's text inside a Question, so that it cannot pass for our words:
// one line in quotes, cut, without secrets, and without control or bidi characters.
func (b *Browser) cite(text string) string {
	line := fold.Spaces(uncited.Replace(b.safe(text)))
	return `"` + snapshot.Shorten(b.secrets.Scrub(line), maxCited) + `"`
}
