package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

// lockWait bounds the wait for another process's write.
const lockWait = 30 * time.Second

// Locked runs work while it holds the lock of a file's folder, which it creates.
// The lock ends with its process. Calls for one folder must not nest.
func Locked(path string, work func() error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("the state folder cannot be written (%w); set LEANBROWSER_HOME to one that can", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, ".lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another process has been writing in %s for %s; try again when it has ended", dir, lockWait)
	} else if err != nil {
		return err
	}
	return work()
}

// Replace gives a file new content, all or nothing. Through a symbolic link it
// replaces the link's target. The caller keeps other writers out, as Locked does.
func Replace(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := draftOf(path)
	_ = os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		// On Windows a virus scanner, or a reader, may hold either file for a moment.
		err = robustio.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows cannot
		_ = dir.Close()
	}
	return nil
}

// draftOf is a fixed name, so that what a kill leaves is cleared by the next write.
func draftOf(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
}

// Remove deletes a file under its lock. One that is absent gives fs.ErrNotExist, and no folder is made for it.
func Remove(path string) error {
	if _, err := os.Lstat(path); err != nil {
		return err
	}
	return Locked(path, func() error { return os.Remove(path) })
}

// Names lists a folder's files that end in a suffix, without it. A missing folder has none.
func Names(dir, suffix string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	names := []string{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

// NameError is the refusal of CheckName.
type NameError struct{ error }

// CheckName refuses a name, of a site or a flow say, that could not safely be a file's on every system.
func CheckName(what, name string) error {
	odd := strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.@+", r)
	})
	if odd || name == "" || utf8.RuneCountInString(name) > 60 || strings.Trim(name, ".-") != name {
		return NameError{fmt.Errorf("%.70q cannot name a %s; use up to 60 letters and digits, with - _ . @ + between them", name, what)}
	}
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	if slices.Contains([]string{"con", "prn", "aux", "nul"}, stem) || (len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && unicode.IsDigit(rune(stem[3]))) {
		return NameError{fmt.Errorf("%q cannot name a %s, since Windows reserves it; choose another", name, what)}
	}
	return nil
}
