package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
)

var errNotText = errors.New("not UTF-8 text")

// ReadBytes reads a file of up to limit bytes.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d KiB", path, limit>>10)
	}
	return data, err
}

// ReadText reads a file of up to limit bytes as Text does.
func ReadText(path string, limit int64) (string, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return "", err
	}
	text, err := Text(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Text reads bytes as editors save them: UTF-8 or UTF-16, with or without a
// byte order mark, with any line ending. Lines then end in \n.
func Text(data []byte) (string, error) {
	data, err := io.ReadAll(lines.UTF8(bytes.NewReader(data)))
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for at, r := range text {
		if r == 0 || (r == utf8.RuneError && !strings.HasPrefix(text[at:], "\uFFFD")) {
			return "", fmt.Errorf("line %d is %w; save the file as UTF-8", 1+strings.Count(text[:at], "\n"), errNotText)
		}
	}
	return text, nil
}

// PlainJSON blanks out the comments and trailing commas that people leave. Every other byte keeps its
// place, and a text with another fault is returned as it is, so that ExplainJSON finds the right line.
func PlainJSON(text string) string {
	if plain, err := hujson.Standardize([]byte(text + "\n")); err == nil {
		return string(plain)
	}
	return text
}

// ExplainJSON gives the line and cause of a decoding error, and none of the text, which may be secret.
func ExplainJSON(text string, err error) string {
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("line %d: not valid JSON", line(max(0, syntax.Offset-1)))
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("line %d: %s has the wrong type", line(kind.Offset), strings.TrimSpace("the value "+kind.Field))
	}
	return err.Error()
}
