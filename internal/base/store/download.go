package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

var reservedOnWindows = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// SafeName is a plain, visible file name on every system.
func SafeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsPrint(r) || r == unicode.ReplacementChar {
			return '_'
		}
		return r
	}, suggested)
	name = strings.TrimLeft(strings.TrimRight(name, ". "), ".-~ ")
	if ext := filepath.Ext(name); len(name) > 150 {
		if len(ext) > 20 {
			ext = ""
		}
		name = strings.ToValidUTF8(name[:150-len(ext)], "") + ext
	}
	if name == "" {
		return "download"
	}
	if reservedOnWindows.MatchString(name) {
		return "_" + name
	}
	return name
}

// SaveAs writes a file that CreateAs makes, with the mark that makes the system check what came from the web.
func SaveAs(source io.Reader, dir, name string) (path string, size int64, err error) {
	file, err := CreateAs(dir, name)
	if err != nil {
		return "", 0, err
	}
	_ = markAsDownloaded(file.Name()) // some file systems keep no mark
	size, err = io.Copy(file, source)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", 0, err
	}
	return file.Name(), size, nil
}

// CreateAs makes a new file in dir. If the name is taken, by a link too, it gets a number.
func CreateAs(dir, name string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ext := filepath.Ext(name)
	for n := 1; ; n++ {
		path := filepath.Join(dir, name)
		if n > 1 {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ext), n, ext))
		}
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}
