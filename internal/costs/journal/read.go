package journal

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// maxLineBytes is more than a line of maxSteps can have.
const maxLineBytes = 1 << 20

// reader goes through a journal's lines.
type reader struct {
	since          time.Time
	input          *bufio.Reader
	schema         string
	skipped, newer int
}

// read shows visit each call once. The line is only lent, and a string of it holds all of its text in memory.
func (r *reader) read(ctx context.Context, dir string, visit func(*line)) error {
	names, err := store.Names(dir, suffix)
	if err != nil {
		return fmt.Errorf("the journal cannot be read: %w", err)
	}
	r.input, r.schema = bufio.NewReaderSize(nil, maxLineBytes), format.String()
	// A draft outlives its call's line for a moment, or for good after a kill in that moment.
	drafts := map[string]line{}
	for _, isDraft := range []bool{true, false} {
		for _, name := range names {
			if day, ours := dayIn(name); strings.Contains(name, draftMark) != isDraft || (ours && day.AddDate(0, 0, 1).Before(r.since)) {
				continue
			}
			err := r.file(ctx, filepath.Join(dir, name+suffix), func(l *line) {
				if isDraft {
					drafts[l.SpanID] = *l
				} else {
					delete(drafts, l.SpanID)
					visit(l)
				}
			})
			// A writer may have removed it since the listing.
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("the journal cannot be read: %w", err)
			}
		}
	}
	for _, spanID := range slices.Sorted(maps.Keys(drafts)) {
		visit(new(drafts[spanID]))
	}
	return nil
}

func (r *reader) file(ctx context.Context, path string, visit func(*line)) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r.input.Reset(file)
	var l line
	for ctx.Err() == nil {
		text, err := r.input.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = r.input.ReadSlice('\n')
			text = []byte("too long")
		}
		if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); len(text) > 0 && r.decode(text, &l) && !l.Time.Before(r.since) {
			visit(&l)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// decode counts the lines that it cannot use.
func (r *reader) decode(text []byte, l *line) bool {
	var err error
	if *l = (line{}); !readPlain(string(text), l) {
		*l = line{}
		err = json.Unmarshal(text, l)
	}
	if err == nil && l.Schema == r.schema && l.Tool != "" && figures.Plausible(l.Time) {
		return true
	}
	if errors.Is(format.Check("", l.Schema), store.ErrNewer) {
		r.newer++
	} else {
		r.skipped++
	}
	return false
}
