package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// recentBackups is how many of a config's backups are kept besides the first.
const recentBackups = 4

// write replaces a file, or the one that it links to, and notes the folders that it had to make.
func (j *job) write(path string, data []byte, mode fs.FileMode) error {
	if j.DryRun {
		return nil
	}
	path = linkTarget(path)
	for dir := filepath.Dir(path); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(j.manifest.Folders, dir) {
			j.manifest.Folders = append(j.manifest.Folders, dir)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return store.Replace(path, data, mode)
}

// linkTarget follows symbolic links, even to a file that is not there yet.
func linkTarget(path string) string {
	for range 40 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

func (j *job) remove(path string) error {
	if j.DryRun {
		return nil
	}
	return os.Remove(path)
}

// pruneFolders removes the folders that we made and that are empty now, the inner ones first.
func (j *job) pruneFolders() {
	slices.Sort(j.manifest.Folders)
	for _, dir := range slices.Backward(j.manifest.Folders) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = j.remove(dir)
		}
	}
	j.manifest.Folders = slices.DeleteFunc(j.manifest.Folders, func(dir string) bool { return !exists(dir) })
}

// backUp copies a config that is about to change, and returns where to. The copy lies
// beside it, except in a project, where it might be committed.
func (j *job) backUp(c *config) (string, error) {
	if len(c.raw) == 0 || j.DryRun {
		return "", nil
	}
	dir, stem := filepath.Dir(c.config), filepath.Base(c.config)+".leanbrowser-"
	if j.Project != "" {
		dir = filepath.Join(j.State, "install", "backups", c.name+"-"+hashOf(c.config)[:12])
	}
	pathOf := func(n int) string { return filepath.Join(dir, stem+strconv.Itoa(n)+".bak") }
	entries, _ := os.ReadDir(dir)
	newest := 0
	for _, entry := range entries {
		n, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), stem), ".bak"))
		if entry.Name() == filepath.Base(pathOf(n)) {
			newest = max(newest, n)
		}
	}
	if last, err := store.ReadBytes(pathOf(newest), maxConfig); err == nil && bytes.Equal(last, c.raw) {
		return pathOf(newest), nil
	}
	if err := j.write(pathOf(newest+1), c.raw, 0o600); err != nil {
		return "", fmt.Errorf("it cannot be backed up: %w", err)
	}
	if stale := newest + 1 - recentBackups; stale > 1 {
		_ = os.Remove(pathOf(stale))
	}
	return pathOf(newest + 1), nil
}

// hashText ignores line endings, which Git changes on its own.
func hashText(data []byte) string {
	if text, err := store.Text(data); err == nil {
		return hashOf(text)
	}
	return hashOf(string(data))
}

// hashFile returns "" if there is no file.
func hashFile(path string) (string, error) {
	data, err := store.ReadBytes(path, maxConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return hashText(data), err
}

// sameFile tells whether two paths lead to one file.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, err2 := os.Stat(b)
	return err == nil && err2 == nil && os.SameFile(first, second)
}
