// Package reader returns a page's rows as records: it follows pagination,
// keeps readers for later, and serves the records format of browser_extract.
package reader

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader/records"
)

var format = store.Format{Name: "reader", Version: 1}

// savedReader is a reader as its file holds it.
type savedReader struct {
	Template
	CSS       string          `json:"css,omitempty"`
	Next      string          `json:"next,omitempty"`
	MaxPages  int             `json:"max_pages,omitempty"`
	SavedAt   time.Time       `json:"saved_at"`
	RebuiltAt time.Time       `json:"rebuilt_at,omitzero"`
	Recipe    records.Recipe  `json:"recipe"`
	Profile   records.Profile `json:"profile"`
}

// Store is the folder of readers.
type Store struct{ dir string }

// StoreIn returns the readers of a state folder, and touches no file.
func StoreIn(home string) Store { return Store{filepath.Join(home, "readers")} }

// path is where the reader of a name is, or would be.
func (s Store) path(name string) (string, error) {
	if err := store.CheckName("reader", name); err != nil {
		return "", code.Invalid("%v", err)
	}
	return filepath.Join(s.dir, name+".json"), nil
}

// Names lists the readers.
func (s Store) Names() ([]string, error) { return store.Names(s.dir, ".json") }

// load reads a reader.
func (s Store) load(name string) (*savedReader, error) {
	path, err := s.path(name)
	if err != nil {
		return nil, err
	}
	var saved savedReader
	if err = format.Load(path, &saved); errors.Is(err, fs.ErrNotExist) {
		return nil, s.missing(name)
	}
	if err == nil {
		if why := saved.check(); why != nil {
			err = store.Damaged(path, why)
		}
	}
	if err != nil {
		return nil, unusable(err)
	}
	return &saved, nil
}

func (saved *savedReader) check() error {
	if origin, _ := split(saved.URL); !strings.Contains(origin, "://") || strings.Contains(origin, "$") {
		return errors.New("its url must start with a scheme and a host, and no parameter may stand in those")
	}
	if saved.MaxPages < 0 || saved.MaxPages > maxPages {
		return errors.New("its max_pages is out of range")
	}
	if err := saved.Recipe.Check(); err != nil {
		return err
	}
	return saved.Profile.Check(&saved.Recipe)
}

func unusable(err error) error { return code.Fail(code.ReaderBroken, "%v", err) }

func (s Store) missing(name string) error {
	names, _ := s.Names()
	if len(names) == 0 {
		return code.Fail(code.NotFound, "there is no reader %q, nor any other; browser_extract with example and save_as makes one, as does the command extract --example --save-as", name)
	}
	if len(names) > 20 {
		return code.Fail(code.NotFound, "there is no reader %q; the nearest is %s", name, spell.Nearest(name, names))
	}
	return code.Fail(code.NotFound, "there is no reader %q; there is %s", name, strings.Join(names, ", "))
}

// save stores a reader, and tells whether it replaces another.
func (s Store) save(name string, saved *savedReader) (replaced bool, err error) {
	err = s.update(name, func(stored *savedReader) error {
		if replaced = !stored.SavedAt.IsZero() || stored.URL != ""; replaced {
			if why := stored.check(); why != nil {
				return store.Damaged(filepath.Join(s.dir, name+".json"), why)
			}
		}
		*stored = *saved
		return nil
	})
	return replaced, err
}

var errChanged = errors.New("it has been saved again or removed meanwhile")

// saveRebuilt stores a rebuilt recipe, unless the reader is no longer the one that was read.
func (s Store) saveRebuilt(name string, rebuilt *savedReader) error {
	return s.update(name, func(stored *savedReader) error {
		if !stored.SavedAt.Equal(rebuilt.SavedAt) {
			return errChanged
		}
		stored.CSS, stored.Recipe, stored.Profile, stored.RebuiltAt = rebuilt.CSS, rebuilt.Recipe, rebuilt.Profile, rebuilt.RebuiltAt
		return nil
	})
}

func (s Store) update(name string, change func(*savedReader) error) error {
	path, err := s.path(name)
	if err != nil {
		return err
	}
	return store.Update(format, path, change)
}

// Remove deletes a reader, even a damaged one.
func (s Store) Remove(name string) error {
	path, err := s.path(name)
	if err != nil {
		return err
	}
	if err = store.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return s.missing(name)
	}
	return err
}
