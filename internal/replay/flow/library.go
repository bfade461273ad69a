// Package flow keeps flows, replays them with no model, and keeps their runs.
package flow

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

const suffix = ".yaml"

// Library is the flows and runs of a state folder.
type Library struct {
	Home string
}

// Source is a flow's file. Its Flow and Text are there once it has been read.
type Source struct {
	// Flow has the steps of inner flows in the place of those that name them, and only the vars that a run may be given.
	*flowfile.Flow
	// Results are the vars that its steps read from pages, in their order.
	Results []flowfile.Var
	Text    string
	// Name is a saved flow's name, or a file's without its ending.
	Name, Path string
	// Saved means that it is in the library, and not a file of the user's.
	Saved bool
	// History is its runs.
	History History

	library Library
	// origins has one for each step.
	origins []origin
}

// Summary is a saved flow in a list.
type Summary struct {
	Name        string         `json:"name"`
	Path        string         `json:"path"`
	Description string         `json:"description"`
	Steps       int            `json:"steps"`
	Vars        []flowfile.Var `json:"vars"`
	// LastRun is without its steps, or nil.
	LastRun *Run `json:"last_run"`
	// Problem says why the file cannot be read, if it cannot.
	Problem string `json:"problem,omitempty"`
}

func (l Library) dir() string { return filepath.Join(l.Home, "flows") }

func (l Library) source(name string) (*Source, error) {
	if err := store.CheckName("flow", name); err != nil {
		return nil, code.Invalid("%v", err)
	}
	return &Source{Name: name, Path: filepath.Join(l.dir(), name+suffix), Saved: true, History: History{filepath.Join(l.Home, "flow-runs", name)}, library: l}, nil
}

// Named returns a saved flow, not yet read.
func (l Library) Named(name string) (*Source, error) {
	s, err := l.source(name)
	if err != nil {
		return nil, err
	}
	if _, err = os.Stat(s.Path); !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if _, err := os.Stat(filepath.Join(l.dir(), name+".yml")); err == nil {
		return nil, code.Fail(code.NotFound, "a saved flow's file must end in %s; rename %s.yml", suffix, filepath.Join(l.dir(), name))
	}
	if names, _ := store.Names(l.dir(), suffix); len(names) > 0 {
		return nil, code.Fail(code.NotFound, "there is no flow %s; the nearest is %s", name, spell.Nearest(name, names))
	}
	return nil, code.Fail(code.NotFound, "there is no flow %s, nor any other; an agent saves one with browser_flow, or it can be written by hand", name)
}

// Locate returns the saved flow of a name, or else the file at a path, not yet read.
func (l Library) Locate(nameOrPath string) (*Source, error) {
	s, err := l.Named(nameOrPath)
	if err == nil {
		return s, nil
	}
	extension := strings.ToLower(filepath.Ext(nameOrPath))
	if _, statErr := os.Stat(nameOrPath); statErr != nil && extension != ".yaml" && extension != ".yml" && filepath.Base(nameOrPath) == nameOrPath {
		return nil, err
	} else if statErr != nil {
		return nil, code.Fail(code.NotFound, "the flow file cannot be opened: %v", statErr)
	}
	path, err := filepath.Abs(nameOrPath)
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if path == filepath.Join(l.dir(), name+suffix) {
		return l.Named(name)
	}
	s = &Source{Name: name, Path: path, History: l.historyOfFile(path), library: l}
	// Runs that are kept under the path of a link stay there.
	if _, err := os.Stat(s.History.dir); err != nil {
		s.History = l.historyOfFile(withoutLinks(path))
	}
	return s, err
}

// historyOfFile is in a folder that no saved flow can have, since no name has a =.
func (l Library) historyOfFile(path string) History {
	return History{filepath.Join(l.Home, "flow-runs", "file="+digest(path))}
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// rowsPath is the file that tells which rows of a CSV have been run, by whichever name or link the flow was reached then.
func (s *Source) rowsPath(csv string) string {
	histories := []History{s.History, s.library.historyOfFile(withoutLinks(s.Path))}
	own, _ := os.Stat(s.Path)
	names, _ := store.Names(s.library.dir(), suffix)
	for _, name := range names {
		if saved, err := s.library.source(name); err == nil {
			if other, err := os.Stat(saved.Path); err == nil && os.SameFile(own, other) {
				histories = append(histories, saved.History)
			}
		}
	}
	for _, history := range histories {
		if _, err := os.Stat(history.rowsPath(csv)); err == nil {
			return history.rowsPath(csv)
		}
	}
	// The last is found again by any name or link.
	return histories[len(histories)-1].rowsPath(csv)
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// Load reads a saved flow.
func (l Library) Load(name string) (*Source, error) {
	s, err := l.Named(name)
	if err != nil {
		return nil, err
	}
	return s, s.Read()
}

// Read reads the file, and those of the flows that it runs.
func (s *Source) Read() error {
	if err := s.parse(); err != nil {
		return err
	} else if err := s.include(nil); err != nil {
		return code.Invalid("%v", err)
	}
	return nil
}

// parse reads the file alone.
func (s *Source) parse() (err error) {
	if s.Text, err = store.ReadText(s.Path, flowfile.MaxBytes); err == nil {
		s.Flow, err = flowfile.Parse(s.Path, s.Text)
	}
	if err != nil {
		return code.Invalid("%v", err)
	}
	return nil
}

// Summary tells of a flow that has been read.
func (s *Source) Summary() Summary {
	summary := Summary{Name: s.Name, Path: s.Path, Vars: []flowfile.Var{}}
	if s.Flow != nil {
		summary.Description, summary.Steps = s.Description, len(s.Steps)
		for _, v := range s.Vars {
			if v.Sensitive() && v.Default != nil {
				v.Default = new(hiddenMark)
			}
			summary.Vars = append(summary.Vars, v)
		}
	}
	if run, err := s.History.Run(Last); err == nil {
		run.Steps, run.Page = []StepRun{}, nil
		summary.LastRun = run
	}
	return summary
}

// List returns the saved flows by name, those that cannot be read among them.
func (l Library) List() ([]Summary, error) {
	names, err := store.Names(l.dir(), suffix)
	list := []Summary{}
	for _, name := range names {
		if s, err := l.source(name); err == nil {
			err = s.Read()
			summary := s.Summary()
			if err != nil {
				summary.Problem = code.Message(err)
			}
			list = append(list, summary)
		}
	}
	return list, err
}

// Save stores a flow under a name. One that had the name is kept beside it, at the path that backup gives.
func (l Library) Save(name string, f *flowfile.Flow) (s *Source, backup string, err error) {
	if s, err = l.source(name); err != nil {
		return nil, "", err
	}
	if err = s.setText(flowfile.Encode(f)); err != nil {
		return nil, "", err
	}
	backup, err = s.store()
	return s, backup, err
}

// setText gives a flow a new text, which is not stored yet.
func (s *Source) setText(text string) (err error) {
	if len(text) > flowfile.MaxBytes {
		return code.Invalid("the flow would pass the limit of %d MiB; record the task in parts", flowfile.MaxBytes>>20)
	}
	s.Text = text
	if s.Flow, err = flowfile.Parse(s.Path, text); err != nil {
		return err
	}
	return s.include(nil)
}

// store writes a flow's text, and keeps what it replaces.
func (s *Source) store() (backup string, err error) {
	err = store.Locked(s.Path, func() error {
		if _, err := os.Stat(s.Path); err == nil {
			old := *s
			if err := old.parse(); err != nil {
				return code.Invalid("%s. It was not replaced; mend or delete it, or choose another name", code.Message(err))
			}
			backup = s.Path + ".bak"
			if err := store.Replace(backup, []byte(old.Text), 0o600); err != nil {
				return err
			}
		}
		return store.Replace(s.Path, []byte(s.Text), 0o600)
	})
	return backup, err
}

// Remove deletes a saved flow and its runs.
func (l Library) Remove(name string) error {
	s, err := l.Named(name)
	if err != nil {
		return err
	}
	return store.Locked(s.Path, func() error {
		return errors.Join(os.RemoveAll(s.History.dir), os.RemoveAll(s.Path+".bak"), os.Remove(s.Path))
	})
}
