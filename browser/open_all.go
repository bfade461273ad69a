package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const maxPages = 10

// OpenAllRequest names pages to read side by side.
type OpenAllRequest struct {
	// URLs are ten at most, each as in OpenRequest.
	URLs []string `json:"urls"`
	// As names the cookie jar that they load in, or TabID a tab of that jar.
	As    string `json:"as,omitempty"`
	TabID string `json:"tab_id,omitempty"`
	// Query asks for the best matches in each page, in place of its main content.
	Query string `json:"query,omitempty"`
	// MaxChars bounds the content of all pages together: 12,000 by default, or less with a Query, and 60,000 at most.
	MaxChars int `json:"max_chars,omitempty"`
	// TimeoutMS is how long each page may take to load: 30 s by default, and at most.
	TimeoutMS int `json:"timeout_ms,omitempty"`
}

// Pages is the result of OpenAll, in the order of its URLs.
type Pages struct {
	Pages []Page `json:"pages"`
	// Notices are those that belong to no single page, such as of blocked requests and downloads.
	Notices   []Notice `json:"notices,omitempty"`
	Untrusted bool     `json:"untrusted"`
}

// Page is what was read at one URL, or why nothing was.
type Page struct {
	// URL is the address at which the load ended, or after an Error the one that was asked for.
	URL   string `json:"url"`
	Title string `json:"title"`
	// Content is Markdown without the addresses of links and pictures, or for a query lines of text.
	Content   string   `json:"content"`
	Truncated bool     `json:"truncated"`
	Notices   []Notice `json:"notices,omitempty"`
	Error     *Error   `json:"error,omitempty"`
}

// OpenAll reads several pages at once, in tabs that it closes again. A page that fails has an Error, and stops no other.
// The loads are no steps: they get no receipts, Options.OnAttempt is not told of them, and the open tabs stay as they were.
// No other call runs meanwhile, so none meets its tabs.
func (b *Browser) OpenAll(ctx context.Context, request OpenAllRequest) (*Pages, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	ctx, cancel := countdown.WithTimeout(ctx, callTimeout)
	defer cancel()
	var result *Pages
	err := b.Exclusively(ctx, func(ctx context.Context) error {
		ctx, c, leave, err := b.enter(ctx, order.NewTab, "")
		defer leave()
		if err == nil {
			result, err = c.openAll(ctx, request)
		}
		return err
	})
	if err != nil {
		return nil, b.explain(err)
	}
	return result, nil
}

func (r OpenAllRequest) check() error {
	if len(r.URLs) == 0 || len(r.URLs) > maxPages {
		return fail(code.InvalidParams, "urls must hold from 1 to %d addresses, not %d", maxPages, len(r.URLs))
	}
	if r.As != "" && r.TabID != "" {
		return fail(code.InvalidParams, "give as or tab_id, not both")
	}
	if limit := int(navigationTimeout.Milliseconds()); r.TimeoutMS < 0 || r.TimeoutMS > limit {
		return fail(code.InvalidParams, "timeout_ms must be from 1 to %d", limit)
	}
	if r.MaxChars != 0 && (r.MaxChars < snapshot.MinBudget || r.MaxChars > snapshot.MaxBudget) {
		return fail(code.InvalidParams, "max_chars must be from %d to %d", snapshot.MinBudget, snapshot.MaxBudget)
	}
	return cmp.Or(checkJarName(r.As), ObserveRequest{Query: r.Query}.check())
}

func (c *call) openAll(ctx context.Context, request OpenAllRequest) (_ *Pages, err error) {
	if c.jar, err = c.jarFor(request); err != nil {
		return nil, err
	}
	s, err := c.start(ctx)
	if err == nil {
		_, err = c.openJar(ctx, s, c.jar)
	}
	if err != nil {
		return nil, err
	}
	deadline, _ := ctx.Deadline()
	loadCtx, cancel := countdown.WithDeadline(ctx, deadline.Add(-min(replyReserve, time.Until(deadline)/10)))
	defer cancel()
	pages := make([]Page, len(request.URLs))
	var loading sync.WaitGroup
	var asking sync.Mutex
	for i, url := range request.URLs {
		visit := &attempt{call: &call{Browser: c.Browser, jar: c.jar, deadline: c.deadline, inOpenAll: true, askingAddress: &asking}, step: Step{Kind: "navigate", URL: url, TimeoutMS: request.TimeoutMS}}
		loading.Go(func() { pages[i] = visit.loadAndRead(loadCtx, s, request.Query) })
	}
	loading.Wait()
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, context.Cause(ctx)
	}
	budget := extractChars
	if request.Query != "" {
		budget = min(budget, queryChars*len(pages))
	}
	shareBudget(pages, cmp.Or(request.MaxChars, budget))
	return &Pages{Pages: pages, Notices: c.takeNotices(), Untrusted: true}, nil
}

func (c *call) jarFor(request OpenAllRequest) (string, error) {
	if request.TabID != "" {
		t, err := c.findTab(request.TabID)
		if err != nil {
			return "", err
		}
		return t.jar, nil
	}
	if request.As != "" {
		return request.As, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return defaultJar, c.errNoTabNamed()
}

// shareBudget cuts the pages to equal shares of a budget. What a short one leaves goes to the longer ones.
func shareBudget(pages []Page, budget int) {
	var shortestFirst []*Page
	for i := range pages {
		shortestFirst = append(shortestFirst, &pages[i])
	}
	slices.SortStableFunc(shortestFirst, func(a, b *Page) int { return utf8.RuneCountInString(a.Content) - utf8.RuneCountInString(b.Content) })
	for i, page := range shortestFirst {
		fitting, _ := pageOfText(page.Content, 0, budget/(len(pages)-i))
		page.Content, page.Truncated = fitting, page.Truncated || len(fitting) < len(page.Content)
		budget -= utf8.RuneCountInString(fitting)
	}
}

// loadAndRead loads the step's URL in a tab of its own, reads it, and closes the tab.
func (a *attempt) loadAndRead(ctx context.Context, s *session, query string) (page Page) {
	var err error
	defer func() {
		// No door's recovery reaches this goroutine.
		if p := recover(); p != nil {
			err = fail(code.Internal, "reading it failed inside (%T); open it alone", p)
		}
		a.noteHappenings()
		a.closeVisited(ctx, s)
		if err != nil {
			page = Page{URL: a.usableURL(a.step.URL), Error: a.explain(forClosedTab(err))}
		}
		for _, n := range a.notes {
			page.Notices = append(page.Notices, Notice{n.Kind, a.safe(n.Text)})
		}
	}()
	if err = a.loadPastDialogs(ctx); err == nil {
		page, err = a.readVisited(ctx, query)
	}
	return page
}

// forClosedTab replaces the advice that is for a tab which is still open.
func forClosedTab(err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, chrome.ErrSlowNavigation):
		return fail(code.Timeout, "the page did not answer in time")
	case errors.Is(err, chrome.ErrDialog):
		return fail(code.DialogOpen, "the page kept opening dialogs; open it alone to answer them")
	case errors.Is(err, chrome.ErrTabClosed), errors.Is(err, chrome.ErrDocumentGone):
		return fail(code.NavigationFailed, "the page left or closed before it was read; open it alone")
	}
	return err
}

// loadPastDialogs navigates, and dismisses the dialogs on the way.
func (a *attempt) loadPastDialogs(ctx context.Context) error {
	err := a.navigate(ctx)
	for errors.Is(err, errInterrupted) && a.tab.State().Dialog != nil {
		dialog := a.tab.State().Dialog
		a.note("dialog", "its %s %s was dismissed", dialog.Type, a.quote(dialog.Message))
		a.tab.Resume()
		_, err = a.dispatch(ctx, sending{quick: true}, func(ctx context.Context) error { return a.tab.Answer(ctx, false, "") })
	}
	if err != nil && !errors.Is(err, errInterrupted) {
		return err
	}
	switch state := a.tab.State(); {
	case state.Challenge != nil && state.Challenge.Document:
		a.forgetChallenge(state.Challenge)
		return fail(code.NavigationFailed, "it asks for an HTTP login; open it alone, and %s", howToLogIn)
	case state.URL == "about:blank" || state.URL == "":
		return fail(code.NavigationFailed, "it is no page, but a download or an empty answer")
	}
	return nil
}

func (a *attempt) readVisited(ctx context.Context, query string) (Page, error) {
	markup, doc, state, err := a.markup(ctx, "", "", (*chrome.Tab).DrawnMarkup)
	if err != nil {
		return Page{}, err
	}
	a.noteDocument(state, "")
	// A page without a title is still worth its content.
	title, _ := a.tab.Title(ctx)
	page := Page{URL: a.usableURL(state.URL), Title: a.safeTitle(title), Truncated: markup.Cut}
	if query != "" {
		page.Content = a.bestMatches(doc, query)
	} else {
		if share := keepMainContent(doc, markup); share > 0 {
			a.note("limit", "main content only, without %d%% of the page's text; query searches all", share)
		}
		doc.DropAddresses()
		page.Content, err = doc.Markdown()
	}
	// The format may have put together what shows a secret.
	page.Content = a.secrets.Scrub(page.Content)
	return page, err
}

func (c *call) bestMatches(doc *extract.Document, query string) string {
	var lines []snapshot.Line
	for text := range strings.SplitSeq(doc.Text(), "\n") {
		lines = append(lines, snapshot.Line{Spans: []snapshot.Span{{Text: text}}})
	}
	matches, _, _ := snapshot.Search(lines, query)
	var found strings.Builder
	for _, line := range matches {
		for _, span := range line.Spans {
			found.WriteString(span.Text)
		}
		fmt.Fprintln(&found)
	}
	return strings.TrimSuffix(found.String(), "\n")
}

// closeVisited closes the call's tab and those that its page opened, also once the call is cancelled.
func (c *call) closeVisited(ctx context.Context, s *session) {
	if c.tab == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyReserve)
	defer cancel()
	for _, open := range slices.Backward(s.chrome.Tabs()) {
		for origin := open; origin != nil; origin = origin.Opener {
			if origin == c.tab.Tab {
				_ = open.Close(ctx) // it fails only if Chrome is gone, or does not answer
			}
		}
	}
}
