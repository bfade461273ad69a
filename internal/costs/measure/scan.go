package measure

import (
	"cmp"
	"context"
	"hash/maphash"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// maxLineBytes bounds a row once its strings have been cut. A longer one counts as damaged.
const maxLineBytes = 64 << 20

// scan reads transcripts, and joins the rows of each message.
type scan struct {
	// messages are by the hash of their id.
	messages map[uint64]message
	seed     maphash.Seed
	// seen holds the folders that have been read, since links may lead to one twice.
	seen map[string]bool

	files, unreadable, skippedLines int
}

// walk reads the transcripts under a folder, and follows links.
func (s *scan) walk(ctx context.Context, dir string, ofSubagent bool) {
	target, _ := filepath.EvalSymlinks(dir)
	if s.seen[target] || ctx.Err() != nil {
		return
	}
	s.seen[target], ofSubagent = true, ofSubagent || holdsSubagents(dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.unreadable++
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			s.walk(ctx, path, ofSubagent)
		case !strings.EqualFold(filepath.Ext(path), ".jsonl"):
		case err == nil && info.Mode().IsRegular():
			s.file(ctx, path, ofSubagent)
		default:
			s.unreadable++
		}
	}
}

func holdsSubagents(dir string) bool { return filepath.Base(dir) == "subagents" }

func (s *scan) file(ctx context.Context, path string, ofSubagent bool) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		err = lines.Scan(ctx, &shortener{source: lines.UTF8(file)}, maxLineBytes, func(text []byte, _ bool) { s.add(text, ofSubagent) })
	}
	if err != nil {
		s.unreadable++
	} else {
		s.files++
	}
}

func (s *scan) add(text []byte, ofSubagent bool) {
	id, m, ok := readRow(text)
	if !ok {
		s.skippedLines++
	}
	if m == nil {
		return
	}
	m.main = m.main && !ofSubagent
	// A row with no id is a message of its own.
	key := maphash.String(s.seed, cmp.Or(id, strconv.Itoa(len(s.messages))+"\n"))
	if earlier, seen := s.messages[key]; seen {
		*m = earlier.with(*m)
	}
	s.messages[key] = *m
}
