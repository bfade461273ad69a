package measure

import (
	"bufio"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

const maxModels = 1000

// scan reads transcripts into a merger.
type scan struct {
	messages *merger
	seed     maphash.Seed
	// models holds the names that a message's model stands for. The first is that of a row with none.
	models   []string
	modelIDs map[string]uint16

	input   *bufio.Reader
	outline outline
	rows    rowReader

	skippedLines, unreadable int
}

func newScan(room int) *scan {
	return &scan{messages: newMerger(room), seed: maphash.MakeSeed(), models: []string{"(unknown)"}, modelIDs: map[string]uint16{"": 0}, input: bufio.NewReaderSize(nil, 256<<10)}
}

// run shows visit the browser steps of the files, which lie under root.
func (s *scan) run(ctx context.Context, root string, paths []string, visit func(message)) error {
	for _, path := range paths {
		folders := strings.Split(filepath.Dir(strings.TrimPrefix(path, filepath.Dir(root))), string(filepath.Separator))
		if ctx.Err() != nil || s.file(ctx, path, slices.Contains(folders, "subagents")) != nil {
			s.unreadable++
		}
	}
	return s.messages.finish(ctx, func(m message) {
		if m.server != noServer {
			visit(m)
		}
	})
}

func (s *scan) file(ctx context.Context, path string, ofSubagent bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var source io.Reader = file
	// Windows PowerShell copies text as UTF-16.
	var first [1]byte
	if _, err := file.ReadAt(first[:], 0); err == nil && first[0] >= 0xfe {
		source = transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	}
	s.input.Reset(source)
	number := 0
	return eachOutline(s.input, &s.outline, func(text []byte) error {
		number++
		switch r, verdict := s.rows.read(text); verdict {
		case damaged:
			s.skippedLines++
		case modelCall:
			if r.sidechain = r.sidechain || ofSubagent; r.id == "" {
				r.id = fmt.Sprint(path, ":", number)
			}
			s.add(r)
		}
		return ctx.Err()
	})
}

func (s *scan) add(r row) {
	m := message{usage: r.usage, model: s.modelID(r.model), server: r.server, main: !r.sidechain}
	if !r.at.IsZero() {
		m.at = uint32(r.at.Unix())
	}
	s.messages.add(maphash.String(s.seed, r.id), m)
}

func (s *scan) modelID(name string) uint16 {
	name = figures.Name(name)
	id, known := s.modelIDs[name]
	if !known && len(s.models) < maxModels {
		id, s.models = uint16(len(s.models)), append(s.models, name)
		s.modelIDs[name] = id
	}
	return id
}

// finder lists transcripts. It follows links, and goes nowhere twice.
type finder struct {
	seen       map[string]bool
	paths      []string
	unreadable int
}

func (f *finder) walk(ctx context.Context, dir string) {
	target, _ := filepath.EvalSymlinks(dir)
	if f.seen[target] || ctx.Err() != nil {
		return
	}
	f.seen[target] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.unreadable++
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			f.walk(ctx, path)
		case !strings.EqualFold(filepath.Ext(path), ".jsonl"):
		case err == nil && info.Mode().IsRegular():
			f.paths = append(f.paths, path)
		default:
			f.unreadable++
		}
	}
}
