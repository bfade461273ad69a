package measure

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
)

// maxHeld is how many messages are in memory at once.
const maxHeld = 200_000

// message is what some rows of one id tell.
type message struct {
	usage
	// at is the Unix time of the earliest row, or 0.
	at     uint32
	model  uint16
	server uint8
	// main means that a row lies outside the subagents', which may hold copies of their parent's.
	main bool
}

func (m message) with(n message) message {
	return message{m.largest(n.usage), min(cmp.Or(m.at, n.at), cmp.Or(n.at, m.at)), cmp.Or(m.model, n.model), min(m.server, n.server), m.main || n.main}
}

// merger joins the rows of each message, which it knows by the hash of its id. It holds the hashes from
// low to high. When they outgrow its room it halves that range, and the rest wait in a temporary file.
type merger struct {
	room      int
	low, high uint64
	held      map[uint64]message

	file    *os.File
	waiting *bufio.Writer
	err     error
}

func newMerger(room int) *merger {
	return &merger{room: room, high: math.MaxUint64, held: map[uint64]message{}}
}

func (g *merger) add(key uint64, m message) {
	if key < g.low || key > g.high {
		g.putOff(key, m)
		return
	}
	if earlier, seen := g.held[key]; seen {
		m = earlier.with(m)
	}
	if g.held[key] = m; len(g.held) > g.room {
		g.high = g.low + (g.high-g.low)/2
		maps.DeleteFunc(g.held, func(key uint64, m message) bool {
			if key > g.high {
				g.putOff(key, m)
			}
			return key > g.high
		})
	}
}

const recordBytes = 36

func (g *merger) putOff(key uint64, m message) {
	// After the first range, rows come from the file itself.
	if g.low > 0 || g.err != nil {
		return
	}
	if g.file == nil {
		if g.file, g.err = os.CreateTemp("", "leanbrowser-measure"); g.err != nil {
			return
		}
		_ = os.Remove(g.file.Name()) // Windows cannot yet
		g.waiting = bufio.NewWriter(g.file)
	}
	last := uint32(m.model)<<16 | uint32(m.server)<<8
	if m.main {
		last++
	}
	record := binary.BigEndian.AppendUint64(g.waiting.AvailableBuffer(), key)
	for _, n := range [...]uint32{m.input, m.written, m.writtenForHour, m.reread, m.output, m.at, last} {
		record = binary.BigEndian.AppendUint32(record, n)
	}
	_, g.err = g.waiting.Write(record)
}

func (g *merger) takeUp() error {
	if err := g.waiting.Flush(); err != nil {
		return err
	}
	input := bufio.NewReaderSize(io.NewSectionReader(g.file, 0, math.MaxInt64), 64<<10)
	var record [recordBytes]byte
	n := func(i int) uint32 { return binary.BigEndian.Uint32(record[8+4*i:]) }
	for {
		if _, err := io.ReadFull(input, record[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		g.add(binary.BigEndian.Uint64(record[:]), message{usage{n(0), n(1), n(2), n(3), n(4)}, n(5), uint16(n(6) >> 16), uint8(n(6) >> 8), n(6)&1 == 1})
	}
}

// finish shows visit each message, and removes the temporary file.
func (g *merger) finish(ctx context.Context, visit func(message)) error {
	if g.file != nil {
		defer os.Remove(g.file.Name())
		defer g.file.Close()
	}
	for g.err == nil && ctx.Err() == nil {
		for _, m := range g.held {
			visit(m)
		}
		if clear(g.held); g.high == math.MaxUint64 {
			return nil
		}
		// The range's width is a power of two, so the last one ends at the very top.
		g.low, g.high = g.high+1, g.high+1+(g.high-g.low)
		g.err = g.takeUp()
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("so many messages need a temporary file (%w); set TMPDIR to a folder with room, or give --dir a part of the transcripts", g.err))
}
