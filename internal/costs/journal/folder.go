package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// Finished calls are appended to DAY.NNN.jsonl, which all processes share. A call that is
// acting has its line in DAY.running-SPAN.jsonl, where a kill leaves it. Days are UTC.
const (
	suffix    = ".jsonl"
	draftMark = ".running-"
	// blockBytes is what even the smallest file takes of a disk.
	blockBytes = 4096
	// retryAfter keeps a folder that cannot be written from being scanned at each call.
	retryAfter = 10 * time.Second
)

type limits struct {
	fileBytes, totalBytes int64
	days                  int
}

var defaultLimits = limits{fileBytes: 8 << 20, totalBytes: 128 << 20, days: 90}

// folder writes lines. It takes no lock that another process could hold, and never waits for the disk.
type folder struct {
	dir    string
	limits limits
	warn   func(error)
	warned sync.Once

	mu sync.Mutex
	// current is the file that was last appended to.
	current string
	retryAt time.Time
}

func dayOf(at time.Time) string { return at.UTC().Format(time.DateOnly) }

func draftName(began time.Time, spanID string) string {
	return dayOf(began) + draftMark + spanID + suffix
}

// dayIn is the day that starts the name of a file of ours.
func dayIn(name string) (time.Time, bool) {
	day, _, _ := strings.Cut(name, ".")
	at, err := time.Parse(time.DateOnly, day)
	return at, err == nil
}

func encode(l line) []byte {
	data, _ := json.Marshal(l) // a line has no value that could fail
	return append(data, '\n')
}

func (f *folder) report(err error) {
	if err != nil {
		f.warned.Do(func() { f.warn(err) })
	}
}

// draft writes a running call's line over its earlier one. The file is never empty in between.
func (f *folder) draft(name string, l line) {
	open := func() (*os.File, error) {
		return os.OpenFile(filepath.Join(f.dir, name), os.O_WRONLY|os.O_CREATE, 0o600)
	}
	file, err := open()
	if errors.Is(err, os.ErrNotExist) && os.MkdirAll(f.dir, 0o700) == nil {
		file, err = open()
	}
	if err == nil {
		data := encode(l)
		if _, err = file.Write(data); err == nil && l.Steps != nil {
			err = file.Truncate(int64(len(data)))
		}
		err = errors.Join(err, file.Close())
	}
	f.report(err)
}

// add appends a finished call's line, and then removes its draft, if it has one.
func (f *folder) add(l line, draft string, now time.Time) {
	f.report(f.append(encode(l), now))
	if draft != "" {
		_ = os.Remove(filepath.Join(f.dir, draft))
	}
}

func (f *folder) append(data []byte, now time.Time) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now.Before(f.retryAt) {
		return nil
	}
	file, size, err := f.open(f.current, 0)
	if err != nil || size >= f.limits.fileBytes || !strings.HasPrefix(f.current, dayOf(now)) {
		_ = file.Close()
		if f.current, err = f.rotate(now); err == nil {
			file, size, err = f.open(f.current, os.O_CREATE)
		}
		if err != nil {
			f.retryAt = now.Add(retryAfter)
			return err
		}
	}
	// A line that was torn must not take this one with it.
	var last [1]byte
	if _, err := file.ReadAt(last[:], size-1); err == nil && last[0] != '\n' {
		data = append([]byte{'\n'}, data...)
	}
	// One write to a file that is open for appending does not mix with another's.
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// open is done for each line, so that a journal may be deleted while servers run.
func (f *folder) open(name string, flag int) (*os.File, int64, error) {
	file, err := os.OpenFile(filepath.Join(f.dir, name), os.O_RDWR|os.O_APPEND|flag, 0o600)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// rotate picks the file to append to, and removes the oldest files to leave room for it.
func (f *folder) rotate(now time.Time) (string, error) {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return "", err
	}
	names, err := store.Names(f.dir, suffix)
	if err != nil {
		return "", err
	}
	today, number := dayOf(now)+".", 1
	oldest, room := now.AddDate(0, 0, -f.limits.days), f.limits.totalBytes-f.limits.fileBytes
	for _, name := range slices.Backward(names) {
		path := filepath.Join(f.dir, name+suffix)
		day, ours := dayIn(name)
		info, err := os.Stat(path)
		if !ours || err != nil {
			continue
		}
		if n, err := strconv.Atoi(strings.TrimPrefix(name, today)); err == nil && n >= number {
			if number = n; info.Size() < f.limits.fileBytes {
				continue
			}
			number++
		}
		if room -= max(info.Size(), blockBytes); room < 0 || day.Before(oldest) {
			_ = os.Remove(path)
		}
	}
	return fmt.Sprintf("%s%03d%s", today, number, suffix), nil
}
