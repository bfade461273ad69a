// Package store keeps files in the state folder. Each carries its format and
// version, and is replaced atomically under a lock, so a kill leaves the old
// one whole. A file that is damaged, or newer than this program, is never overwritten.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

// maxStored bounds a stored file, so that a stray huge one is refused quickly.
const maxStored = 64 << 20

// Why a file cannot be used. One that is absent gives fs.ErrNotExist.
var (
	errDamaged = errors.New("damaged")
	ErrNewer   = errors.New("from a newer leanbrowser-mcp")
)

// Format is a kind of file and its latest version. A file names it as "schema": "leanbrowser-NAME/VERSION".
type Format struct {
	Name    string
	Version int
}

func (f Format) String() string { return fmt.Sprintf("leanbrowser-%s/%d", f.Name, f.Version) }

// Damaged is the error for a file that cannot be understood.
func Damaged(path string, why any) error {
	return fmt.Errorf("%s is %w (%v), and was left as it is; mend it, or move it away", path, errDamaged, why)
}

// Check tells whether a file that names this schema can be read.
func (f Format) Check(path, schema string) error {
	digits, ours := strings.CutPrefix(schema, "leanbrowser-"+f.Name+"/")
	switch version, err := strconv.Atoi(digits); {
	case !ours || err != nil || version < 1:
		return Damaged(path, "its schema should be "+f.String())
	case version > f.Version:
		return fmt.Errorf("%s is %w (its format is version %d, and this one reads up to %d), and was left as it is; update leanbrowser-mcp", path, ErrNewer, version, f.Version)
	}
	return nil
}

// Load reads a JSON file of this format into a struct.
func (f Format) Load(path string, into any) error {
	text, err := ReadText(path, maxStored)
	if errors.Is(err, errNotText) {
		return Damaged(path, "it is not text")
	} else if err != nil {
		return err
	}
	var head struct {
		Schema string `json:"schema"`
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return Damaged(path, ExplainJSON(text, err))
	}
	if err := f.Check(path, head.Schema); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return Damaged(path, ExplainJSON(text, err))
	}
	return nil
}

// Save writes a struct, which has no schema field of its own, as a file of this format.
func Save[T any](f Format, path string, value T) error {
	return Update(f, path, func(stored *T) error { *stored = value; return nil })
}

// Jot is Save for a file that has one writer, and that a power cut may take. A kill still leaves the old one whole.
func (f Format) Jot(path string, value any) error {
	data, err := f.encode(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(draftOf(path), data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(draftOf(path), path)
}

// ErrUnchanged is what a change gives Update to say that there is nothing to write. It is no failure.
var ErrUnchanged = errors.New("unchanged")

// Update changes a file under its lock. change gets the zero value if there is no file yet, and its error leaves the file alone.
func Update[T any](f Format, path string, change func(*T) error) error {
	return Locked(path, func() error {
		var value T
		if err := f.Load(path, &value); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := change(&value); errors.Is(err, ErrUnchanged) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := f.encode(value)
		if err != nil {
			return err
		}
		if len(data) > maxStored {
			return fmt.Errorf("%s would pass the limit of %d MiB, and was left as it is", path, maxStored>>20)
		}
		return Replace(path, data, 0o600)
	})
}

func (f Format) encode(value any) ([]byte, error) {
	body, err := lines.Marshal(value)
	if err != nil {
		return nil, err
	}
	fields := string(body[1:]) + "\n"
	if fields[0] != '}' {
		fields = "," + fields
	}
	var out bytes.Buffer
	err = json.Indent(&out, fmt.Appendf(nil, `{"schema":%q%s`, f, fields), "", "  ")
	return out.Bytes(), err
}
