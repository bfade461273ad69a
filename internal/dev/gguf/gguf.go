// Package gguf writes version 3 of llama.cpp's model format, for the models that tests and measurements serve.
package gguf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

// The types of a tensor's numbers.
const (
	F32  uint32 = 0
	BF16 uint32 = 30
)

const alignment = 32

// Model is a file in the making. The zero value is empty.
type Model struct {
	keys, infos bytes.Buffer
	keyCount    uint64
	data        [][]byte
	size        int
}

func put(to *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			put(to, uint64(len(text)), []byte(text))
		} else if err := binary.Write(to, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

func typeOf(value any) uint32 {
	return map[string]uint32{"uint32": 4, "int32": 5, "float32": 6, "bool": 7, "string": 8}[fmt.Sprintf("%T", value)]
}

// Set adds a key, whose value is a uint32, int32, float32, bool or string, or a []any of one of those.
func (m *Model) Set(key string, value any) {
	const array uint32 = 9
	m.keyCount++
	if list, ok := value.([]any); ok {
		put(&m.keys, key, array, typeOf(list[0]), uint64(len(list)))
		put(&m.keys, list...)
	} else {
		put(&m.keys, key, typeOf(value), value)
	}
}

// Tensor adds the weights of a name, row after row.
func (m *Model) Tensor(name string, width, rows int, numbers uint32, data []byte) {
	put(&m.infos, name+".weight", uint32(2), uint64(width), uint64(rows), numbers, uint64(m.size)) //nolint:gosec // sizes
	m.data, m.size = append(m.data, data), m.size+len(data)+padding(len(data))
}

func padding(size int) int { return -size & (alignment - 1) }

// Write writes the whole file.
func (m *Model) Write(w io.Writer) error {
	var head bytes.Buffer
	put(&head, []byte("GGUF"), uint32(3), uint64(len(m.data)), m.keyCount, m.keys.Bytes(), m.infos.Bytes())
	for _, part := range append([][]byte{head.Bytes()}, m.data...) {
		if _, err := io.Copy(w, io.MultiReader(bytes.NewReader(part), bytes.NewReader(make([]byte, padding(len(part)))))); err != nil {
			return err
		}
	}
	return nil
}
