package browser

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func init() { handlers["mock"] = handler{check: checkMock, run: (*attempt).mock} }

// maxMocks is how many one tab may have.
const maxMocks = 20

func (s Step) mockStatus() int {
	if s.Status == nil {
		return http.StatusOK
	}
	return *s.Status
}

func checkMock(s Step) error {
	switch status := s.mockStatus(); {
	case len(s.URL) > maxNameBytes || !slices.ContainsFunc([]string{"*", "http://", "https://", "http*"}, func(start string) bool { return strings.HasPrefix(s.URL, start) }):
		return fail(code.InvalidParams, "url must fit a request's whole address, with * for any text, as in */api/orders, and have %d bytes at most", maxNameBytes)
	case s.Gone && (s.Status != nil || s.Text != "" || s.MS != 0):
		return fail(code.InvalidParams, "gone removes the mock of a url, and takes no status, text or ms")
	case status != 0 && (status < 200 || status > 599 || status/100 == 3):
		return fail(code.InvalidParams, "status must be from 200 to 599 and no redirect, or 0 to fail the request")
	case s.Text != "" && (status == 0 || status == http.StatusNoContent):
		return fail(code.InvalidParams, "status %d has no body, so it takes no text", status)
	}
	return nil
}

func (a *attempt) mock(ctx context.Context) error {
	s, mocks := a.step, a.tab.Mocks()
	known := slices.ContainsFunc(mocks, func(m chrome.Mock) bool { return m.Pattern == s.URL })
	switch {
	case s.Gone && !known:
		return fail(code.NotFound, "this tab has no mock of that url; give it just as the mock notice shows it")
	case !known && len(mocks) >= maxMocks:
		return fail(code.NotPermitted, "this tab has %d mocks, which is the limit; remove one with gone", maxMocks)
	case s.Text != "":
		if err := a.admitMockText(); err != nil {
			return fail(code.NotPermitted, "a mock may have a status here, but no text: %s", classify(err).Message)
		}
	}
	return a.configureTab(ctx, func(ctx context.Context) error {
		if s.Gone {
			return a.tab.RemoveMock(ctx, s.URL)
		}
		return a.tab.AddMock(ctx, chrome.Mock{Pattern: s.URL, Status: s.mockStatus(), Delay: time.Duration(s.MS) * time.Millisecond, Body: s.Text, Trusts: onLoopback})
	})
}

// noteMocks reminds each reply of the tab's mocks, and of its being offline.
func (c *call) noteMocks() {
	if c.tab == nil {
		return
	}
	var told []string
	if c.tab.Emulation().Offline {
		told = append(told, "offline, until emulate online")
	}
	for _, m := range c.tab.Mocks() {
		answer := "fails"
		if m.Status != 0 {
			answer = fmt.Sprintf("gets %d", m.Status)
		}
		use := figures.Counted(m.Answered, "request") + " so far"
		if m.Withheld > 0 {
			use += fmt.Sprintf("; %d got no text, which is only for a fetch or XHR of a loopback page", m.Withheld)
		}
		told = append(told, fmt.Sprintf("%s %s (%s)", c.quote(m.Pattern), answer, use))
	}
	if told != nil {
		// It comes first, so that no limit leaves it out.
		c.notes = slices.Insert(c.notes, 0, notice("mock", "%s", strings.Join(told, "; ")))
	}
}
