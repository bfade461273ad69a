package cli

import (
	"context"
	"path/filepath"

	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/journal"
)

type journalFlags struct {
	NoJournal bool `env:"LEANBROWSER_NO_JOURNAL" group:"Data" help:"Keep no journal of calls. It holds times, sizes, outcomes and hosts, and no page text."`
}

func (f *flags) journalDir() string { return filepath.Join(f.home(), "journal") }

func addJournal(f *flags, k *kit) error {
	if f.JournalFlags.NoJournal {
		k.span = func(ctx context.Context) (context.Context, func(error)) { return ctx, func(error) {} }
		return nil
	}
	j := journal.New(f.journalDir(), commandName(f.parsed), func(err error) {
		tell("journal: calls go on, but may not be recorded (%v); --no-journal turns it off", err)
	})
	for i, tool := range k.table {
		k.table[i] = j.Watch(tool)
	}
	k.onAttempt(j.OnAttempt)
	k.span = j.Span
	return nil
}
