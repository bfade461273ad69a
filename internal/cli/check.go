package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/rhetoric"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type checkCommand struct {
	Claim        *string `arg:"" optional:"" help:"The statement to hold against the page. Without one, the page's rhetorical marks are counted."`
	URL          string  `name:"url" required:"" placeholder:"URL" help:"The page to read."`
	Marks        bool    `help:"Quote each rhetorical mark."`
	DiscloseText bool    `help:"Allow the page's text to go to a judge that is not on this machine."`
	output
}

func (c checkCommand) Run(ctx context.Context, a *app.App) error {
	if c.Claim == nil {
		return c.countMarks(ctx, a)
	} else if c.Marks {
		return app.Usagef("--marks is for a check with no claim; leave one of them out")
	}
	found, err := a.CheckClaim(ctx, goal.Claim{Text: *c.Claim, URL: c.URL, Disclose: c.DiscloseText})
	if err != nil {
		return err
	}
	warnOf(a, found.Capture, "the page is longer than the judge takes, so it read the parts that share words with the claim, and then the top")
	return c.print(found, fmt.Sprintf("%s\nprobability %.2f\n%s%s\n", found.Verdict, found.Probabilities[found.Verdict], captureLines(found.Capture), found.Note))
}

func (c checkCommand) countMarks(ctx context.Context, a *app.App) error {
	found, err := a.CountMarks(ctx, c.URL)
	if err != nil {
		return err
	}
	warnOf(a, found.Capture, "the page is too long to read whole, so only its first part is counted")
	if !c.Marks {
		found.Marks = nil
	}
	text := ""
	for _, family := range rhetoric.Families() {
		text += fmt.Sprintf("%s %d\n", family, found.Counts[family])
		for _, mark := range found.Marks {
			if mark.Family == family {
				text += fmt.Sprintf("  %s in %s\n", snapshot.Quote(mark.Text), snapshot.Quote(mark.Context))
			}
		}
	}
	return c.print(found, fmt.Sprintf("%swords %d\n%s%s\n", text, found.Words, captureLines(found.Capture), found.Note))
}

func warnOf(a *app.App, read goal.Capture, ifTruncated string) {
	if a.Warn(read.Notices...); read.Truncated {
		a.Warn(browser.Notice{Kind: "limit", Text: ifTruncated})
	}
}

func captureLines(read goal.Capture) string {
	return fmt.Sprintf("url %s\nsha256 %s\ncaptured_at %s\n", read.URL, read.SHA256, read.CapturedAt.Format(time.RFC3339))
}
