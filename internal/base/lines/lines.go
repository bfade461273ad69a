// Package lines reads and writes the one-JSON-value-a-line framing that both doors use.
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

// MaxBytes is the longest line that is read.
const MaxBytes = 1 << 20

// Line is one line of input that is not blank.
type Line struct {
	// Text is only the start of a line that is TooLarge.
	Text     []byte
	TooLarge bool
	// Arrived is when its end came in, which may be long before its turn.
	Arrived time.Time
}

// stamped is a reader that notes when it last gave something.
type stamped struct {
	io.Reader
	last time.Time
}

func (s *stamped) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if n > 0 {
		s.last = time.Now()
	}
	return n, err
}

// Read delivers the lines of r until it ends or ctx does. It takes CRLF, a last
// line with no newline, and a byte order mark, also that of UTF-16, which is
// what Windows PowerShell writes. The goroutine stays in a blocked Read until r gives way.
func Read(ctx context.Context, r io.Reader) <-chan Line {
	out := make(chan Line)
	go func() {
		defer close(out)
		source := &stamped{Reader: r}
		input := bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
		for {
			line, err := readLine(input)
			if line.Arrived = source.last; len(line.Text) > 0 || line.TooLarge {
				select {
				case out <- line:
				case <-ctx.Done():
					return
				}
			}
			if err != nil {
				return
			}
		}
	}()
	return out
}

func readLine(input *bufio.Reader) (line Line, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = input.ReadSlice('\n'); !line.TooLarge {
			line.Text = append(line.Text, part...)
			line.TooLarge = len(bytes.TrimRight(line.Text, "\r\n")) > MaxBytes || len(line.Text) > 2*MaxBytes
		}
	}
	// Files that were joined bring their marks along.
	line.Text = bytes.TrimSpace(bytes.TrimPrefix(line.Text, []byte("\ufeff")))
	return line, err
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
