package journal

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// maxLineBytes is more than a line of maxSteps can have.
const maxLineBytes = 1 << 20

// read adds each call that began at since or later, once.
func (t *tally) read(ctx context.Context, dir string, since time.Time) error {
	names, err := store.Names(dir, suffix)
	if err != nil {
		return err
	}
	// A draft outlives its call's line for a moment, or for good after a kill in that moment.
	drafts := map[string]*line{}
	for _, isDraft := range []bool{true, false} {
		for _, name := range names {
			if day, ours := dayIn(name); strings.Contains(name, draftMark) != isDraft || (ours && day.AddDate(0, 0, 1).Before(since)) {
				continue
			}
			err := scan(ctx, filepath.Join(dir, name+suffix), func(text []byte, _ bool) {
				switch l := t.decode(text); {
				case l == nil || l.Time.Before(since):
				case isDraft:
					drafts[l.SpanID] = l
				default:
					delete(drafts, l.SpanID)
					t.add(l)
				}
			})
			// A writer may have removed it since the listing.
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	for _, spanID := range slices.Sorted(maps.Keys(drafts)) {
		t.add(drafts[spanID])
	}
	return nil
}

func scan(ctx context.Context, path string, visit func(text []byte, tooLarge bool)) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return lines.Scan(ctx, file, maxLineBytes, visit)
}

// decode counts a line that it cannot use, and returns nil for it.
func (t *tally) decode(text []byte) *line {
	l := new(line)
	err := json.Unmarshal(text, l)
	switch schemaErr := format.Check("", l.Schema); {
	case err == nil && schemaErr == nil && l.Tool != "" && figures.Plausible(l.Time):
		return l
	case errors.Is(schemaErr, store.ErrNewer):
		t.NewerLines++
	default:
		t.SkippedLines++
	}
	return nil
}
