package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/doctor"
)

// judgeFlags hold no key: those are read from variables alone.
type judgeFlags struct {
	JudgeURL   string `name:"judge-url" env:"LEANBROWSER_JUDGE_URL" group:"Judge" placeholder:"URL" help:"A System One server, such as Kev; its key is LEANBROWSER_JUDGE_KEY. The default is the hosted one, if TYPESAFE_API_KEY is set."`
	LlamaURL   string `name:"llama-url" env:"LEANBROWSER_LLAMA_URL" group:"Judge" placeholder:"URL" help:"Judge by one token of the model in this llama-server."`
	JudgeModel string `env:"LEANBROWSER_JUDGE_MODEL" group:"Judge" placeholder:"NAME" help:"The model that a System One server is asked for. The default is jev-latest."`
	JudgePrice string `env:"LEANBROWSER_JUDGE_PRICE" group:"Judge" placeholder:"USD" help:"The price of a million input tokens. The default is 0.042, or 0 on loopback."`
	JudgeBar   string `env:"LEANBROWSER_JUDGE_BAR" group:"Judge" placeholder:"P" help:"The goal_done that is success. The default depends on the judge."`
}

// judge is the one that the operator has set. It contacts nothing, and without one gives judge.ErrNone.
func (f *flags) judge() (*judge.Judge, error) {
	j := f.JudgeFlags
	price, priceErr := optionalNumber("--judge-price", j.JudgePrice)
	bar, barErr := optionalNumber("--judge-bar", j.JudgeBar)
	if err := cmp.Or(priceErr, barErr); err != nil {
		return nil, usageError{err}
	}
	chosen, err := judge.New(judge.Config{URL: j.JudgeURL, LlamaURL: j.LlamaURL, Model: j.JudgeModel, Price: price, Bar: bar, Proxy: f.Proxy,
		Key: os.Getenv("LEANBROWSER_JUDGE_KEY"), HostedKey: os.Getenv("TYPESAFE_API_KEY"), HostedURL: os.Getenv("TYPESAFE_BASE_URL")})
	if err != nil && !errors.Is(err, judge.ErrNone) {
		err = usageError{err}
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

// checkJudge fails only for settings that cannot work. A judge that is away now may be there for a run.
func checkJudge(ctx context.Context, f *flags, report *doctor.Report) {
	j, err := f.judge()
	switch {
	case errors.Is(err, judge.ErrNone):
		report.Add("judge", "only goals need one, and "+err.Error(), nil)
	case err != nil:
		report.Add("judge", "", err)
	case !j.Local():
		report.Add("judge", j.Describe(ctx).String()+" (not contacted)", nil)
	default:
		report.Add("judge", j.Describe(ctx).String(), nil)
	}
}
