package measure

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const (
	// No id, name or time is longer than maxString.
	maxString = 512
	// maxDepth reaches a content block, and the split of the cache writes.
	maxDepth = 4
	// maxOutline bounds what is left of a line.
	maxOutline = 4 << 20
)

// outline is a line of JSON without its bulk: long strings are emptied, and so
// are lists and objects that lie deep. A line of any length so needs little memory.
type outline struct {
	text  []byte
	depth int
	// inString means that a string is open. It starts at text[start], and has had length bytes so far.
	inString, escaped bool
	start, length     int
	overflowed        bool
}

// read takes in the next line. After io.EOF the outline is that of the last one.
func (o *outline) read(input *bufio.Reader) error {
	*o = outline{text: o.text[:0]}
	for {
		part, err := input.ReadSlice('\n')
		for len(part) > 0 && !o.overflowed {
			if o.inString {
				part = o.takeString(part)
			} else {
				part = o.takeStructure(part)
			}
			o.overflowed = len(o.text) > maxOutline
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (o *outline) keep(b ...byte) {
	if o.depth <= maxDepth {
		o.text = append(o.text, b...)
	}
}

// takeStructure goes as far as the next string, and returns the rest.
func (o *outline) takeStructure(part []byte) []byte {
	for i, b := range part {
		if b == '}' || b == ']' {
			o.depth--
		}
		o.keep(b)
		switch b {
		case '{', '[':
			o.depth++
		case '"':
			o.inString, o.start, o.length = true, len(o.text), 0
			return part[i+1:]
		}
	}
	return nil
}

// takeString goes as far as the next quote, and returns the rest.
func (o *outline) takeString(part []byte) []byte {
	body, rest, quoted := bytes.Cut(part, []byte{'"'})
	// The byte after the body is escaped by an odd run of backslashes, which may have begun in the last part.
	run := 0
	for run < len(body) && body[len(body)-1-run] == '\\' {
		run++
	}
	o.escaped = (run%2 == 1) != (o.escaped && run == len(body))
	if quoted && o.escaped {
		body, quoted, o.escaped = part[:len(body)+1], false, false
	}
	if o.length += len(body); o.length <= maxString {
		o.keep(body...)
	} else {
		o.text = o.text[:o.start]
	}
	if quoted {
		o.inString = false
		o.keep('"')
	}
	return rest
}

// eachOutline shows visit the outline of each line that is not blank, or nil for one that has none.
func eachOutline(input *bufio.Reader, o *outline, visit func(text []byte) error) error {
	for {
		readErr := o.read(input)
		// Files that were joined bring their byte order marks along.
		if text := bytes.TrimSpace(bytes.TrimPrefix(o.text, []byte("\ufeff"))); len(text) > 0 {
			if o.overflowed {
				text = nil
			}
			if err := visit(text); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}
