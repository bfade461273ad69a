package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
)

// Judge is the one that the operator has set. It contacts nothing, and without one gives judge.ErrNone.
func (a *App) Judge() (*judge.Judge, error) {
	price, priceErr := optionalNumber("--judge-price", a.JudgePrice)
	bar, barErr := optionalNumber("--judge-bar", a.JudgeBar)
	if err := cmp.Or(priceErr, barErr); err != nil {
		return nil, Usage(err)
	}
	c := judge.Config{URL: a.JudgeURL, LlamaURL: a.LlamaURL, Model: a.JudgeModel, Price: price, Bar: bar, Proxy: a.Proxy,
		Key: os.Getenv("LEANBROWSER_JUDGE_KEY"), HostedKey: os.Getenv("TYPESAFE_API_KEY"), HostedURL: os.Getenv("TYPESAFE_BASE_URL")}
	if a.LlamaURL != "" {
		switch ours, err := a.Models().Server(); {
		case err != nil:
			return nil, err
		case ours.URL == a.LlamaURL && !ours.Running:
			// Another program may have its port by now, and must not be sent a page.
			return nil, model.ErrStopped
		case ours.URL == a.LlamaURL:
			c.Key, c.Fitted = ours.Key, ours.Bar
		}
	}
	chosen, err := judge.New(c)
	if err != nil && !errors.Is(err, judge.ErrNone) {
		err = Usage(err)
	}
	return chosen, err
}

func optionalNumber(flag, text string) (*float64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, fmt.Errorf("%s %.40q: give a number, as in 0.5", flag, text)
	}
	return &number, nil
}

// AskJudge sends the judge one request.
func (a *App) AskJudge(ctx context.Context, request judge.Request) (*judge.Reply, error) {
	j, err := a.Judge()
	if err != nil {
		return nil, err
	}
	reply, err := j.Ask(ctx, request)
	return reply, judgeFailure(err)
}

// CheckClaim has the judge weigh a claim against its page.
func (a *App) CheckClaim(ctx context.Context, claim goal.Claim) (found *goal.Finding, err error) {
	j, err := a.Judge()
	if err != nil {
		return nil, err
	}
	if err := claim.Check(j); err != nil {
		return nil, Usage(err)
	}
	err = a.WithBrowser(ctx, func(b *browser.Browser) error {
		found, err = claim.Weigh(ctx, b, j)
		return judgeFailure(err)
	})
	return found, err
}

// CountMarks counts a page's rhetorical marks.
func (a *App) CountMarks(ctx context.Context, url string) (found *goal.MarkCount, err error) {
	err = a.WithBrowser(ctx, func(b *browser.Browser) error {
		found, err = goal.CountMarks(ctx, b, url)
		return err
	})
	return found, err
}

// judgeFailure gives its code to an error that came from the judge.
func judgeFailure(err error) error {
	if err == nil || code.Of(err) != "" {
		return err
	}
	return code.Fail(code.JudgeFailed, "%v", err)
}
