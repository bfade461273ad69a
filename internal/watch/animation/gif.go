// Package animation writes pictures of a screen to a GIF as they come. Package image/gif
// would need them all in memory, and leave nothing if the process were killed.
package animation

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"
	"time"

	"golang.org/x/image/draw"
)

const (
	// maxSide is in pixels. A larger screen is scaled down.
	maxSide = 1280
	// A picture is shown for as long as it lasted, within these bounds. The last gets the longest.
	shortest, longest = 100 * time.Millisecond, 2 * time.Second
	trailer           = 0x3b
	// delayOffset is where a frame has its delay.
	delayOffset = 4
)

// ErrFull means that a picture was left out, since it would have passed the limit.
var ErrFull = errors.New("the animation is full")

// GIF is a looping animation of the size of its first picture. Its file is whole after each Add.
type GIF struct {
	file  io.WriterAt
	limit int64
	// end is where the trailer is, and frame where the last frame begins.
	end, frame int64
	// shown is the last picture, which came at since. next has room for another.
	shown, next *image.RGBA
	since       time.Time
}

// New returns an animation of at most limit bytes, and writes nothing yet.
func New(file io.WriterAt, limit int64) *GIF { return &GIF{file: file, limit: limit} }

// Add appends the part of a picture that differs from the last, if any does.
func (g *GIF) Add(picture image.Image, at time.Time) error {
	var data []byte
	if g.next == nil {
		g.next = image.NewRGBA(image.Rectangle{Max: fit(picture.Bounds().Size(), image.Pt(maxSide, maxSide))})
		// It is transparent, and so differs from any picture.
		g.shown, data = image.NewRGBA(g.next.Rect), header(g.next.Rect.Size())
	}
	place(g.next, picture)
	area := changedArea(g.shown, g.next)
	if area.Empty() {
		return nil
	}
	frame := g.end + int64(len(data))
	data = append(appendFrame(data, area, g.shown, g.next), trailer)
	if g.end+int64(len(data)) > g.limit {
		return ErrFull
	}
	// The old trailer goes last, so that a write which is cut short spoils nothing.
	if _, err := g.file.WriteAt(data[1:], g.end+1); err != nil {
		return err
	}
	_, err := g.file.WriteAt(data[:1], g.end)
	if err == nil && g.frame > 0 {
		_, err = g.file.WriteAt(appendDelay(nil, at.Sub(g.since)), g.frame+delayOffset)
	}
	g.end, g.frame, g.since, g.shown, g.next = g.end+int64(len(data))-1, frame, at, g.next, g.shown
	return err
}

// fit scales a size down into a room.
func fit(size, room image.Point) image.Point {
	scale := min(1, float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
}

// place puts a picture in the middle of a canvas.
func place(canvas *image.RGBA, picture image.Image) {
	size := fit(picture.Bounds().Size(), canvas.Rect.Size())
	area := image.Rectangle{Max: size}.Add(canvas.Rect.Size().Sub(size).Div(2))
	draw.Draw(canvas, canvas.Rect, image.Black, image.Point{}, draw.Src)
	if size == picture.Bounds().Size() {
		draw.Draw(canvas, area, picture, picture.Bounds().Min, draw.Over)
	} else {
		draw.ApproxBiLinear.Scale(canvas, area, picture, picture.Bounds(), draw.Over, nil)
	}
}

func changedArea(before, after *image.RGBA) (area image.Rectangle) {
	eachChange(after.Rect, before, after, func(x, y int, _ colour) { area = area.Union(image.Rect(x, y, x+1, y+1)) })
	return area
}

func eachChange(area image.Rectangle, before, after *image.RGBA, visit func(x, y int, c colour)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start, end := after.PixOffset(area.Min.X, y), after.PixOffset(area.Max.X, y)
		was, is := before.Pix[start:end], after.Pix[start:end]
		if bytes.Equal(was, is) {
			continue
		}
		for i := 0; i < len(is); i += 4 {
			if [4]byte(was[i:]) != [4]byte(is[i:]) {
				visit(area.Min.X+i/4, y, colour(is[i:]))
			}
		}
	}
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint16(data, uint16(n))
	}
	return data
}

func appendDelay(data []byte, d time.Duration) []byte {
	return appendNumbers(data, int(min(max(d, shortest), longest)/(10*time.Millisecond)))
}

// header says that there is no common palette, and that the animation repeats.
func header(size image.Point) []byte {
	return append(appendNumbers([]byte("GIF89a"), size.X, size.Y), "\x70\x00\x00\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"...)
}

// appendFrame gives each frame a palette of its own, and leaves transparent what has not changed.
func appendFrame(data []byte, area image.Rectangle, before, after *image.RGBA) []byte {
	colours := newHistogram()
	eachChange(area, before, after, func(_, _ int, c colour) { colours.count(c) })
	palette := colours.reduce()
	pixels := bytes.Repeat([]byte{transparent}, area.Dx()*area.Dy())
	eachChange(area, before, after, func(x, y int, c colour) { pixels[(y-area.Min.Y)*area.Dx()+x-area.Min.X] = colours.index(c) })

	const keptWithTransparency, ownPaletteOf256, bitsPerPixel = 0x05, 0x87, 8
	data = append(appendDelay(append(data, 0x21, 0xf9, 4, keptWithTransparency), longest), transparent, 0)
	data = append(appendNumbers(append(data, 0x2c), area.Min.X, area.Min.Y, area.Dx(), area.Dy()), ownPaletteOf256)
	for _, c := range palette {
		data = append(data, c[:]...)
	}
	var packed bytes.Buffer
	packer := lzw.NewWriter(&packed, lzw.LSB, bitsPerPixel)
	_, _ = packer.Write(pixels) // a Buffer takes all
	_ = packer.Close()
	data = append(data, bitsPerPixel)
	for block := range slices.Chunk(packed.Bytes(), 255) {
		data = append(append(data, byte(len(block))), block...)
	}
	return append(data, 0)
}
