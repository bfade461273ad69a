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

// fileUpdate is the healed steps of one file, by their index in it.
type fileUpdate struct {
	file  *Source
	steps map[int]change
}

type change struct{ old, now flowfile.Step }

// updatesOf sorts healed steps by the file that they are written in. Of a flow that ran twice, the later healing counts.
func (s *Source) updatesOf(healed map[int]flowfile.Step) (updates []fileUpdate) {
	for _, index := range slices.Sorted(maps.Keys(healed)) {
		file := s.origins[index].file(s)
		at := slices.IndexFunc(updates, func(m fileUpdate) bool { return m.file.Path == file.Path })
		if at < 0 {
			at, updates = len(updates), append(updates, fileUpdate{file, map[int]change{}})
		}
		updates[at].steps[s.origins[index].index] = change{s.Steps[index], healed[index]}
	}
	return updates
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

// storeHealedTargets writes the healed targets into the flows that hold them, once a run has passed.
func (r *Replay) storeHealedTargets() {
	for _, m := range r.source.updatesOf(r.healed) {
		name := "the file"
		if m.file != r.source {
			name = m.file.Path
		}
		if !m.file.Saved && !r.options.Update {
			r.run.Notes = append(r.run.Notes, name+" is as it was; --update writes the healed targets into it")
		} else if err := m.file.update(m.steps); err != nil {
			r.run.Notes = append(r.run.Notes, "the healed targets were not written: "+err.Error())
		} else {
			r.run.Updated = true
		}
	}
	// Further rows need not heal again.
	for index, step := range r.healed {
		r.source.Steps[index] = step
	}
}
