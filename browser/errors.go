package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Error is a failed call.
type Error struct {
	// Code is one of those in docs/tools.md, to which more may come.
	Code string `json:"code"`
	// Message says what happened and what to try next.
	Message string `json:"message"`
	// Step is the index, from 0, of the step at which a batch stopped.
	Step *int `json:"step,omitempty"`
}

func (e *Error) Error() string { return (*code.Error)(e).Error() }

// As lets errors.As convert it to the error type of this module's internal packages. There is no need to call it.
func (e *Error) As(target any) bool {
	own, ok := target.(**code.Error)
	if ok {
		*own = (*code.Error)(e)
	}
	return ok
}

func fail(name, format string, args ...any) *Error { return (*Error)(code.Fail(name, format, args...)) }

// explain gives any failure its code and its advice, in words that are safe to show.
func (b *Browser) explain(err error) *Error {
	e := *classify(err)
	a := b.attached
	if a != nil && errors.Is(err, chrome.ErrBrowserGone) {
		e.Message = fmt.Sprintf("the connection to the browser at %s was lost; browser_open connects again", a.endpoint)
	}
	transport, failed := errors.AsType[cdp.TransportError](err)
	if failed {
		e.Message += fmt.Sprintf(" (%.200v)", transport)
	}
	if a != nil && (failed || e.Code == code.Internal || e.Code == code.LaunchFailed) {
		e.Message = a.credentials.Scrub(e.Message)
	}
	e.Message = strings.ReplaceAll(b.safe(e.Message), "\n", " ")
	return &e
}

func classify(err error) *Error {
	if e, ok := errors.AsType[*code.Error](err); ok {
		return (*Error)(e)
	}
	if refusal, ok := errors.AsType[*policy.Error](err); ok {
		return &Error{Code: refusal.Code, Message: refusal.Message}
	}
	if obstacle, ok := errors.AsType[*chrome.Obstacle](err); ok {
		if obstacle.Stale {
			return fail(code.StaleRef, "the element %s; look again, or target it by name", obstacle.Why)
		}
		return fail(code.NotActionable, "the element is %s", obstacle.Why)
	}
	switch {
	case errors.Is(err, chrome.ErrBrowserGone):
		return fail(code.BrowserCrashed, "Chrome has exited, and its tabs are lost; browser_open starts a new one")
	case errors.Is(err, chrome.ErrTabCrashed):
		return fail(code.BrowserCrashed, "the tab has crashed; browser_open or a reload step replaces it")
	case errors.Is(err, chrome.ErrTabClosed):
		return fail(code.TabNotFound, "the tab has closed; browser_tabs lists the others")
	case errors.Is(err, chrome.ErrDialog):
		return fail(code.DialogOpen, "a dialog blocks the page; answer it with a dialog step")
	case errors.Is(err, chrome.ErrDocumentGone):
		return fail(code.StaleRef, "the page was replaced meanwhile; look again")
	case errors.Is(err, chrome.ErrTooManyTabs):
		return fail(code.NotPermitted, "%d tabs are open, which is the limit; end one with a close_tab step", chrome.MaxTabs)
	case errors.Is(err, chrome.ErrBadSelector):
		return fail(code.InvalidParams, "css is not a valid CSS selector; to find something by its text, use name")
	case errors.Is(err, chrome.ErrSlowNavigation):
		return fail(code.Timeout, "the server has not answered in time; wait for the page, or open another URL")
	case errors.Is(err, context.DeadlineExceeded):
		return fail(code.Timeout, "the page does not answer; look again later, or browser_open a URL to replace the tab")
	case errors.Is(err, context.Canceled):
		return fail(code.Timeout, "the call was cancelled")
	}
	return fail(code.Internal, "%s; look at the page before trying again", snapshot.Shorten(err.Error(), 300))
}
