package app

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
	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/journal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/measure"
)

func (a *App) journalDir() string { return filepath.Join(a.Home, "journal") }

func (a *App) addJournal(w *wiring) {
	if a.NoJournal {
		w.span = func(ctx context.Context) (context.Context, func(error)) { return ctx, func(error) {} }
		return
	}
	j := journal.New(a.journalDir(), a.Command, func(err error) {
		a.Tell("journal: calls go on, but may not be recorded (%v); --no-journal turns it off", err)
	})
	for i, tool := range w.table {
		w.table[i] = j.Watch(tool)
	}
	w.listen(j.OnAttempt)
	w.span = j.Span
}

// Stats sums up the journal.
func (a *App) Stats(ctx context.Context, since time.Time) (*journal.Stats, error) {
	return journal.Summarize(ctx, a.journalDir(), since)
}

// Transcripts says where Claude Code's are, and what their tokens cost.
type Transcripts struct {
	Dir    string `env:"LEANBROWSER_TRANSCRIPTS" placeholder:"DIR" predictor:"file" help:"Read the transcripts under this folder. The default is projects in CLAUDE_CONFIG_DIR or ~/.claude."`
	Prices string `env:"LEANBROWSER_PRICES" placeholder:"FILE" predictor:"file" help:"Use these prices in place of the built-in ones."`
}

// Measure reads them. Where the default folder is missing, the report is empty.
func (t Transcripts) Measure(ctx context.Context, since time.Time) (*measure.Report, error) {
	prices, err := measure.LoadPrices(ExpandHome(t.Prices))
	if err != nil {
		return nil, fmt.Errorf("--prices: %w", err)
	}
	dir := cmp.Or(t.Dir, filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), "~/.claude"), "projects"))
	report, err := measure.Read(ctx, ExpandHome(dir), since, prices)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && t.Dir == "":
		return measure.Empty(prices), nil
	case missing:
		return nil, code.Fail(code.NotFound, "--dir %s does not exist; name Claude Code's folder, or one that holds its .jsonl transcripts", t.Dir)
	}
	return report, err
}
