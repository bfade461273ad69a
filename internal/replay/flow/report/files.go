package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// Files are where a report goes. An empty path is none.
type Files struct{ CSV, JUnit string }

// Check refuses a path that is one of the inputs, by whichever name or link, or that cannot be replaced.
func (f Files) Check(inputs ...string) error {
	for _, file := range [][2]string{{"--out", f.CSV}, {"--junit", f.JUnit}} {
		flag, path := file[0], file[1]
		if path == "" {
			continue
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s %s is a folder, a pipe or a device; name a file", flag, path)
		}
		for _, input := range inputs {
			if same(path, input) {
				return fmt.Errorf("%s %s would overwrite %s, which this command needs; name another file", flag, path, input)
			}
		}
		inputs = append(inputs, path)
	}
	return nil
}

func same(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr == nil || secondErr == nil || filepath.Dir(a) == a {
		return firstErr == nil && secondErr == nil && os.SameFile(first, second)
	}
	return filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}

// Write replaces each file whole, and makes its folder if need be.
func (f Files) Write(r Report) error {
	return errors.Join(write("--out", f.CSV, r.CSV), write("--junit", f.JUnit, r.JUnit))
}

func write(flag, path string, content func() []byte) error {
	if path == "" {
		return nil
	}
	mode, err := modeOf(path)
	if err == nil {
		err = store.Replace(path, content(), mode)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", flag, err)
	}
	return nil
}

// modeOf creates a file that is absent, so that the user's umask decides.
func modeOf(path string) (fs.FileMode, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Mode().Perm(), nil
}
