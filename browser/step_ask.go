package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func init() { handlers["ask"] = handler{check: checkAsk, run: (*attempt).askForHelp} }

func checkAsk(s Step) error {
	if strings.TrimSpace(s.Text) == "" {
		return fail(code.InvalidParams, "ask needs text that tells the person what to do, as in ask 'Sign in to the shop'")
	}
	return nil
}

// askForHelp hands the tab to the person until they say that they are done.
func (a *attempt) askForHelp(ctx context.Context) error {
	if a.options.Ask == nil {
		return errNobodyToAsk
	}
	if err := a.enterJar(ctx, a.tab, wholeJar); err != nil {
		return err
	}
	front := a.tab
	err := a.handOver(ctx, &handover{first: a.tab, asked: true}, func(h *handover) (err error) {
		front, err = a.awaitPerson(ctx, h)
		return err
	})
	cutOff := context.Cause(ctx)
	a.mu.Lock()
	for _, t := range a.tabs {
		if t.jar == a.jar && cutOff == nil {
			t.personHad = false // the step's own result tells of it
		}
	}
	a.mu.Unlock()
	if a.inJar.Release(wholeJar - 1); cutOff != nil {
		// The next call is to hear of the person, and not this one, whose reply nobody reads.
		a.tab, a.noTab = nil, cutOff
		return cutOff
	}
	switch {
	case errors.Is(a.tab.State().Err, chrome.ErrTabClosed):
		a.leaveClosedTab(ctx)
	case front != nil && front != a.tab && err == nil:
		err = a.use(ctx, front)
	}
	return err
}

// awaitPerson waits for the person, and then for what they last set off. It returns the tab that they ended in, if one is left.
func (a *attempt) awaitPerson(ctx context.Context, h *handover) (*tab, error) {
	before := a.tab.State()
	a.commit(ctx)
	a.changed()
	answer, err := a.askPerson(ctx, Question{Topic: TopicHandover, Text: a.handoverQuestion()})
	h.StopInput()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	a.pending = false
	a.mu.Lock()
	a.syncTabs()
	front := a.frontTab(h)
	a.mu.Unlock()
	if front != nil {
		// What went wrong on the person's way is no failure of the step.
		out, settleErr := front.Settle(ctx, chrome.Settling{Navigation: a.step.timeout(navigationTimeout), Answer: defaultTimeout})
		if a.told.Wrote, front.busy = out.Wrote, out.Busy && settleErr == nil; front.busy {
			a.notes = addNotice(a.notes, stillLoading)
		}
	}
	if after := a.tab.State(); after.Document != before.Document || after.URL != before.URL {
		a.effect = receipts.Navigated
	}
	if err == nil && !answer.Yes {
		err = fail(code.NotPermitted, "the person declined; do not ask again unless they want you to")
	}
	return front, err
}

func (a *attempt) handoverQuestion() string {
	where := "through `leanbrowser-mcp watch`"
	if a.attached != nil {
		where = "in your own Chrome or " + where
	} else if a.options.Headed {
		where = "in its window or " + where
	}
	return fmt.Sprintf("The agent hands you its tab, which is at %s.\nIt asks, in its own words: %s\nWork in it %s, then answer. The agent does not see what you type.",
		a.cite(a.address()), a.cite(a.step.Text), where)
}
