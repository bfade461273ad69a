package cli

import (
	"cmp"
	"context"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// paging is what the commands that print a page share.
type paging struct {
	MaxChars int `env:"LEANBROWSER_MAX_CHARS" placeholder:"N" help:"Print no more than this. The default is all."`
	output
}

// part is one reply, as a value for JSON and as text.
type part struct {
	value        any
	text, cursor string
}

// printPage opens a URL and prints what read gives, following cursors as far as --max-chars allows.
func (p paging) printPage(ctx context.Context, a *app.App, url string, read func(b *browser.Browser, maxChars int, cursor string) (part, error)) error {
	left := cmp.Or(p.MaxChars, math.MaxInt)
	if left < snapshot.MinBudget {
		return app.Usagef("--max-chars %d: give %d or more", left, snapshot.MinBudget)
	}
	return a.WithBrowser(ctx, func(b *browser.Browser) error {
		err := a.Open(ctx, b, url)
		if err != nil {
			return err
		}
		var got part
		var parts []part
		for more := true; more; {
			if got, err = read(b, min(left, snapshot.MaxBudget), got.cursor); err != nil {
				return err
			}
			cut := left <= snapshot.MaxBudget
			left -= utf8.RuneCountInString(got.text)
			more = got.cursor != "" && !cut && left >= snapshot.MinBudget
			if !more && got.text != "" && !strings.HasSuffix(got.text, "\n") {
				got.text += "\n"
			}
			parts = append(parts, got)
		}
		// Nothing is printed of a page that fails halfway.
		for _, each := range parts {
			if err := p.print(each.value, each.text); err != nil {
				return err
			}
		}
		if got.cursor != "" {
			a.Warn(browser.Notice{Kind: "limit", Text: "there is more than --max-chars allows"})
		}
		return nil
	})
}
