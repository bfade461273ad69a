package flow

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// update writes healed steps, by their index, into the file as it now is. It keeps the file's mode, line endings and UTF-8 mark.
func (s *Source) update(healed map[int]flowfile.Step) error {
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
				text, err = flowfile.Update(s.Path, text, index, s.Steps[index], step)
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
