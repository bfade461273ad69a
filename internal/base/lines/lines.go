// Package lines reads and writes the one-JSON-value-a-line framing of the doors, the journal and transcripts.
package lines

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the longest line that a door reads.
const MaxBytes = 1 << 20

// Line is one line of input that is not blank.
type Line struct {
	// Text is only the start of a line that is TooLarge.
	Text     []byte
	TooLarge bool
	// Arrived is when its end came in, which may be long before its turn.
	Arrived time.Time
}

// timedReader is a reader that notes when it last gave something.
type timedReader struct {
	io.Reader
	last time.Time
}

func (s *timedReader) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if n > 0 {
		s.last = time.Now()
	}
	return n, err
}

// Read delivers the lines of r, as Scan finds them, until it ends or ctx does. The goroutine stays in a blocked Read until r gives way.
func Read(ctx context.Context, r io.Reader) <-chan Line {
	out := make(chan Line)
	go func() {
		defer close(out)
		source := &timedReader{Reader: r}
		_ = Scan(ctx, source, MaxBytes, func(text []byte, tooLarge bool) {
			select {
			case out <- Line{bytes.Clone(text), tooLarge, source.last}:
			case <-ctx.Done():
			}
		})
	}()
	return out
}

// UTF8 drops a byte order mark, and decodes the text if the mark is that of UTF-16, which Windows PowerShell writes.
func UTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Scan calls visit with each line of r that is not blank, or with the start of one that has more than limit bytes.
// The text is valid only during the call. Scan takes what UTF8 does, CRLF, and a last line with no newline.
func Scan(ctx context.Context, r io.Reader, limit int, visit func(text []byte, tooLarge bool)) error {
	input := bufio.NewReader(UTF8(r))
	var line []byte
	for tooLarge := false; ctx.Err() == nil; {
		part, err := input.ReadSlice('\n')
		if !tooLarge {
			line = append(line, part...)
			tooLarge = len(bytes.TrimRight(line, "\r\n")) > limit || len(line) > 2*limit
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		// Where files were concatenated, a byte order mark can start any line.
		if text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(text) > 0 || tooLarge {
			visit(text, tooLarge)
		}
		if line, tooLarge = line[:0], false; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// ID returns the "id" of the object that text starts, even if text is cut short or broken further on.
func ID(text []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || key == json.Delim('}') || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" && utf8.Valid(value) && (value[0] == '"' || value[0] == '-' || (value[0] >= '0' && value[0] <= '9')) {
			return value
		}
	}
}

// Writer writes whole lines, from any goroutine.
type Writer struct {
	mu      sync.Mutex
	encoder *json.Encoder
}

// NewWriter returns a Writer on w.
func NewWriter(w io.Writer) *Writer {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &Writer{encoder: encoder}
}

// Write sends value as one line.
func (w *Writer) Write(value any) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.encoder.Encode(value)
}

// Marshal is compact JSON that leaves <, > and & as they are.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
