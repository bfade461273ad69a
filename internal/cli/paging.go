package cli

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// paging is what the commands that print a page share.
type paging struct {
	MaxChars int `env:"LEANBROWSER_MAX_CHARS" placeholder:"N" help:"Print no more than this. The default is all."`
	output
}

// printPages prints one page as it is. Several stand in the order given, each under its address, and those that fail are told of.
func (p paging) printPages(ctx context.Context, a *app.App, urls []string, concurrency int, read app.PartReader) error {
	pages, err := a.ReadPages(ctx, urls, concurrency, p.MaxChars, read)
	if err != nil {
		return err
	}
	if len(pages) == 1 {
		a.Warn(pages[0].AllNotices()...)
		return p.printPage(pages[0], "")
	}
	var failed error
	for _, page := range pages {
		for _, notice := range page.AllNotices() {
			tell("%s: %s: %s", page.URL, notice.Kind, notice.Text)
		}
		if page.Err == nil {
			err = p.printPage(page, "==> "+page.URL+" <==\n")
		} else {
			tell("%s: %v", page.URL, page.Err)
			failed, err = exitCode(exitFailed), p.print(ordered.Object{{Name: "url", Value: page.URL}, {Name: "error", Value: failureOf(page.Err)}}, "")
		}
		if err != nil {
			return err
		}
	}
	return failed
}

// printPage prints all the parts of a page, or none.
func (p paging) printPage(page app.Page, heading string) error {
	if page.Err != nil {
		return page.Err
	}
	first, last := &page.Parts[0], &page.Parts[len(page.Parts)-1]
	if last.Text != "" && !strings.HasSuffix(last.Text, "\n") {
		last.Text += "\n"
	}
	first.Text = heading + first.Text
	for _, part := range page.Parts {
		if err := p.print(part.Value, part.Text); err != nil {
			return err
		}
	}
	return nil
}
