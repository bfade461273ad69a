package rows

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

var marksFormat = store.Format{Name: "flow-rows", Version: 1}

// Entry is what became of a row.
type Entry struct {
	// Digests stand for the values that the row was run with, by var. The values themselves are not kept.
	Digests map[string]string `json:"digests"`
	Status  string            `json:"status"`
	Run     string            `json:"run,omitempty"`
	// Wrote means that its run sent the site a write.
	Wrote bool `json:"wrote,omitempty"`

	// present are the digests of the row that Match gave it to, which may differ outside the key.
	present map[string]string
}

type marksFile struct {
	Salt    string   `json:"salt"`
	Entries []*Entry `json:"rows"`
}

// Marks are the stored statuses of a CSV's rows. They know a row by its values, not by its place,
// so a CSV may be sorted or added to between runs.
type Marks struct {
	path string
	lock *flock.Flock
	file marksFile
}

// Open reads the marks, which may not be there yet. With hold, no other process can hold them until Close.
func Open(path string, hold bool) (*Marks, error) {
	m := &Marks{path: path, lock: flock.New(filepath.Join(filepath.Dir(path), ".running")), file: marksFile{Salt: rand.Text()}}
	if hold {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		if held, err := m.lock.TryLock(); err != nil {
			return nil, err
		} else if !held {
			return nil, errors.New("another process is running this flow for this CSV; wait for it to end")
		}
	}
	err := marksFormat.Load(path, &m.file)
	if err == nil && slices.Contains(m.file.Entries, nil) {
		err = store.Damaged(path, "a row is null")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close lets another process hold the marks.
func (m *Marks) Close() { _ = m.lock.Close() }

// Forget drops all entries, from the next Mark on.
func (m *Marks) Forget() { m.file.Entries = nil }

// Match returns the entry of each row, given as its values; a new row's has no Status. Two rows are
// the same when they agree in each var of key that both have, and rows that are alike are paired in order.
func (m *Marks) Match(rows []map[string]string, key []string) []*Entry {
	// An entry from before a var was added is compared without it.
	type group struct {
		vars    []string
		entries map[string][]*Entry
	}
	var groups []group
	for _, entry := range m.file.Entries {
		vars := slices.DeleteFunc(slices.Clone(key), func(name string) bool { return entry.Digests[name] == "" })
		at := slices.IndexFunc(groups, func(g group) bool { return slices.Equal(g.vars, vars) })
		if at < 0 {
			at, groups = len(groups), append(groups, group{vars, map[string][]*Entry{}})
		}
		id := identity(entry.Digests, vars)
		groups[at].entries[id] = append(groups[at].entries[id], entry)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return len(b.vars) - len(a.vars) })
	entries := make([]*Entry, len(rows))
	for i, values := range rows {
		digests := m.digests(values)
		entries[i] = &Entry{}
		for _, g := range groups {
			if id := identity(digests, g.vars); len(g.entries[id]) > 0 && (len(g.vars) > 0 || len(key) == 0) {
				entries[i], g.entries[id] = g.entries[id][0], g.entries[id][1:]
				break
			}
		}
		entries[i].present = digests
	}
	return entries
}

func (m *Marks) digests(values map[string]string) map[string]string {
	digests := map[string]string{}
	for name, value := range values {
		digests[name] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(m.file.Salt+value)))
	}
	return digests
}

// Alike returns for each row all the entries that agree with it in the vars of key.
func (m *Marks) Alike(rows []map[string]string, key []string) (alike [][]*Entry) {
	entries := map[string][]*Entry{}
	for _, entry := range m.file.Entries {
		id := identity(entry.Digests, key)
		entries[id] = append(entries[id], entry)
	}
	for _, values := range rows {
		alike = append(alike, entries[identity(m.digests(values), key)])
	}
	return alike
}

// Differences lists the vars in which the row of an entry that Match gave differs from what another was run with.
func (e *Entry) Differences(other *Entry) (names []string) {
	for name, digest := range e.present {
		if theirs := other.Digests[name]; theirs != "" && theirs != digest {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func identity(digests map[string]string, vars []string) (id string) {
	for _, name := range vars {
		id += digests[name] + " "
	}
	return id
}

// Mark stores the status of an entry that Match gave, and returns once that is on the disk.
func (m *Marks) Mark(entry *Entry, status, run string, wrote bool) error {
	if entry.Status == "" {
		m.file.Entries = append(m.file.Entries, entry)
	}
	entry.Digests, entry.Status, entry.Run, entry.Wrote = entry.present, status, run, wrote
	return store.Save(marksFormat, m.path, m.file)
}
