package flow

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// mend is the healed steps of one file, by their index in it.
type mend struct {
	file  *Source
	steps map[int]change
}

type change struct{ old, now flowfile.Step }

// mendsOf sorts healed steps by the file that they are written in. Of a flow that ran twice, the later healing counts.
func (s *Source) mendsOf(healed map[int]flowfile.Step) (mends []mend) {
	for _, index := range slices.Sorted(maps.Keys(healed)) {
		file := s.origins[index].file(s)
		at := slices.IndexFunc(mends, func(m mend) bool { return m.file.Path == file.Path })
		if at < 0 {
			at, mends = len(mends), append(mends, mend{file, map[int]change{}})
		}
		mends[at].steps[s.origins[index].index] = change{s.Steps[index], healed[index]}
	}
	return mends
}

// update writes healed steps, by their index, into the file as it now is. It keeps the file's mode, line endings and UTF-8 mark.
func (s *Source) update(healed map[int]change) error {
	// The lock is ours, so that none is left in a folder of the user's.
	lock := s.Path
	if !s.Saved {
		lock = filepath.Join(s.History.dir, "flow")
	}
	return store.Locked(lock, func() error {
		info, err := os.Stat(s.Path)
		if err != nil {
			return err
		}
		data, err := store.ReadBytes(s.Path, flowfile.MaxBytes)
		if err != nil {
			return err
		}
		text, err := store.Text(data)
		for index, step := range healed {
			if err == nil {
				text, err = flowfile.Update(s.Path, text, index, step.old, step.now)
			}
		}
		if err != nil {
			return err
		}
		if bytes.Contains(data, []byte("\r")) {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if bytes.HasPrefix(data, []byte("\uFEFF")) {
			text = "\uFEFF" + text
		}
		return store.Replace(s.Path, []byte(text), info.Mode().Perm())
	})
}
