package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
)

type checkCommand struct {
	Claim        string `arg:"" help:"The statement to hold against the page."`
	URL          string `name:"url" required:"" placeholder:"URL" help:"The page to read."`
	DiscloseText bool   `help:"Allow the page's text to go to a judge that is not on this machine."`
	output
}

func (c checkCommand) Run(ctx context.Context, a *app.App) error {
	found, err := a.CheckClaim(ctx, goal.Claim{Text: c.Claim, URL: c.URL, Disclose: c.DiscloseText})
	if err != nil {
		return err
	}
	if a.Warn(found.Notices...); found.Truncated {
		a.Warn(browser.Notice{Kind: "limit", Text: "the page is longer than the judge takes, so it read the parts that share words with the claim, and then the top"})
	}
	return c.print(found, fmt.Sprintf("%s\nprobability %.2f\nurl %s\nsha256 %s\ncaptured_at %s\n%s\n",
		found.Verdict, found.Probabilities[found.Verdict], found.URL, found.SHA256, found.CapturedAt.Format(time.RFC3339), found.Note))
}
