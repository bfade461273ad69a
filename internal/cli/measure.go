package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/measure"
)

// transcripts says where Claude Code's are, and what their tokens cost.
type transcripts struct {
	Dir    string `env:"LEANBROWSER_TRANSCRIPTS" placeholder:"DIR" predictor:"file" help:"Read the transcripts under this folder. The default is projects in CLAUDE_CONFIG_DIR or ~/.claude."`
	Prices string `env:"LEANBROWSER_PRICES" placeholder:"FILE" predictor:"file" help:"Use these prices in place of the built-in ones."`
}

func (t transcripts) measure(ctx context.Context, since time.Time) (*measure.Report, error) {
	prices, err := measure.LoadPrices(expandHome(t.Prices))
	if err != nil {
		return nil, fmt.Errorf("--prices: %w", err)
	}
	dir := cmp.Or(t.Dir, filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), "~/.claude"), "projects"))
	report, err := measure.Read(ctx, expandHome(dir), since, prices)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && t.Dir == "":
		return measure.Empty(prices), nil
	case missing:
		return nil, code.Fail(code.NotFound, "--dir %s does not exist; name Claude Code's folder, or one that holds its .jsonl transcripts", t.Dir)
	}
	return report, err
}

type measureCommand struct {
	transcripts
	period
	ShowPrices bool `help:"Print the built-in prices, as a file to edit for --prices."`
	output
}

func (c measureCommand) Run(ctx context.Context) error {
	if c.ShowPrices {
		_, err := fmt.Print(measure.ListPrices)
		return err
	}
	since, err := c.start()
	if err != nil {
		return err
	}
	collectOften()
	report, err := c.measure(ctx, since)
	if err != nil {
		return err
	}
	return c.print(report, report.String())
}
