package goal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/underway"
)

// keptRuns is how many runs a journal keeps, with their pictures.
const keptRuns = 100

const maxPictureBytes = 16 << 20

var format = store.Format{Name: "goal-run", Version: 2}

// Journal is the folder of kept runs: ID.json for each, and its pictures under ID/.
type Journal struct{ dir string }

// NewJournal is that of a state folder. It touches no file.
func NewJournal(home string) Journal { return Journal{filepath.Join(home, "goals")} }

// newID sorts by age.
func newID(now time.Time) string {
	return strings.Replace(now.UTC().Format("20060102-150405.000"), ".", "-", 1) + uuid.NewString()[:5]
}

func (j Journal) path(id string) string { return filepath.Join(j.dir, id+".json") }

func (j Journal) lock(id string) underway.Lock {
	return underway.Lock(filepath.Join(j.dir, "."+id+".running"))
}

// IDs lists the kept runs, newest first.
func (j Journal) IDs() ([]string, error) {
	ids, err := store.Names(j.dir, ".json")
	slices.Reverse(ids)
	return ids, err
}

// Load reads a run. One that is not kept gives fs.ErrNotExist.
func (j Journal) Load(id string) (*Record, error) {
	if err := store.CheckName("run", id); err != nil {
		return nil, err
	}
	record := &Record{Inputs: []string{}, Secrets: []string{}, Steps: []Step{}}
	held, err := j.lock(id).HeldDuring(func() error { return format.Load(j.path(id), record) })
	if err != nil {
		return nil, err
	}
	if record.Status == Running && !held {
		record.Status, record.Reason = Interrupted, "its process ended before the run did"
	}
	return record, nil
}

// Picture reads the PNG or JPEG that a Look names.
func (j Journal) Picture(id, name string) ([]byte, error) {
	if err := errors.Join(store.CheckName("run", id), store.CheckName("picture", name)); err != nil {
		return nil, err
	}
	return store.ReadBytes(filepath.Join(j.dir, id, name), maxPictureBytes)
}

func (j Journal) save(record Record) error { return store.Save(format, j.path(record.ID), record) }

func (j Journal) savePicture(id string, n int, mimeType string, data []byte) (name string, err error) {
	name = fmt.Sprintf("%d.%s", n, strings.TrimPrefix(mimeType, "image/"))
	path := filepath.Join(j.dir, id, name)
	return name, store.Locked(path, func() error { return store.Replace(path, data, 0o600) })
}

// prune removes the oldest runs. One that is running stays, as does a file that is damaged, newer or not a run's.
func (j Journal) prune() error {
	ids, err := j.IDs()
	for _, id := range ids[min(len(ids), keptRuns):] {
		if record, unread := j.Load(id); unread == nil && record.Status != Running {
			_ = os.Remove(string(j.lock(id))) // a kill leaves it
			if failed := errors.Join(os.RemoveAll(filepath.Join(j.dir, id)), os.Remove(j.path(id))); !errors.Is(failed, fs.ErrNotExist) {
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}
