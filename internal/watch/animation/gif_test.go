package animation

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func painted(width, height int, paint func(x, y int) color.RGBA) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetRGBA(i%width, i/width, paint(i%width, i/width))
	}
	return picture
}

func gradient(x, y int) color.RGBA { return color.RGBA{byte(x), byte(y), byte(x + y), 255} }

// played returns the file as package image/gif reads it, and what it shows in the end.
func played(t *testing.T, file *os.File) (*gif.GIF, *image.RGBA) {
	t.Helper()
	data, _ := os.ReadFile(file.Name())
	all, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(image.Rect(0, 0, all.Config.Width, all.Config.Height))
	for _, frame := range all.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	return all, screen
}

func newFile(t *testing.T) *os.File {
	file, err := os.Create(filepath.Join(t.TempDir(), "a.gif"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestTheFileIsWholeAfterEachPicture(t *testing.T) {
	page := func(mark int) *image.RGBA {
		return painted(200, 100, func(x, y int) color.RGBA {
			switch {
			case x/10 == mark && y/10 == 2:
				return color.RGBA{0, 0, 0, 255}
			case y > 50:
				return color.RGBA{248, 249, 250, 255}
			}
			return color.RGBA{255, 255, 255, 255}
		})
	}
	file, at := newFile(t), time.Now()
	g := New(file, 1<<20)
	for i, c := range []struct {
		picture *image.RGBA
		after   time.Duration
		delays  []int
	}{
		{page(1), 0, []int{200}},
		{page(1), 100 * time.Millisecond, []int{200}},
		{page(2), 200 * time.Millisecond, []int{30, 200}},
		{page(3), time.Millisecond, []int{30, 10, 200}},
		{page(4), time.Hour, []int{30, 10, 200, 200}},
	} {
		at = at.Add(c.after)
		if err := g.Add(c.picture, at); err != nil {
			t.Fatal(err)
		}
		all, screen := played(t, file)
		if !slices.Equal(all.Delay, c.delays) || !bytes.Equal(screen.Pix, c.picture.Pix) || all.LoopCount != 0 {
			t.Errorf("picture %d: delays %v, loops %d, the same pixels: %t", i, all.Delay, all.LoopCount, bytes.Equal(screen.Pix, c.picture.Pix))
		}
		if last := all.Image[len(all.Image)-1].Rect; i > 1 && last.Size() != image.Pt(20, 10) {
			t.Errorf("picture %d has %v, and not only what has changed", i, last)
		}
	}
}

func TestManyColoursStayClose(t *testing.T) {
	file, picture := newFile(t), painted(128, 128, gradient)
	if err := New(file, 1<<20).Add(picture, time.Now()); err != nil {
		t.Fatal(err)
	}
	_, screen := played(t, file)
	for i, want := range picture.Pix {
		if off := int(screen.Pix[i]) - int(want); max(off, -off) > 20 {
			t.Fatalf("byte %d is %d, want about %d", i, screen.Pix[i], want)
		}
	}
}

func TestPicturesOfOtherSizesAreFitted(t *testing.T) {
	file, red := newFile(t), color.RGBA{255, 0, 0, 255}
	g := New(file, 1<<20)
	white := func(int, int) color.RGBA { return color.RGBA{255, 255, 255, 255} }
	if err := errors.Join(g.Add(painted(2560, 200, white), time.Now()), g.Add(painted(200, 400, func(int, int) color.RGBA { return red }), time.Now())); err != nil {
		t.Fatal(err)
	}
	if _, screen := played(t, file); screen.Rect.Size() != image.Pt(1280, 100) || screen.RGBAAt(640, 99) != red || screen.RGBAAt(600, 50) != (color.RGBA{A: 255}) {
		t.Errorf("the screen is %v, with %v in the middle and %v beside it", screen.Rect, screen.RGBAAt(640, 99), screen.RGBAAt(600, 50))
	}
}

func TestTheLimitLeavesAWholeFile(t *testing.T) {
	const limit = 20_000
	file, added := newFile(t), 0
	g := New(file, limit)
	var err error
	for ; err == nil && added < 100; added++ {
		err = g.Add(painted(64, 64, func(x, y int) color.RGBA { return gradient(x*added, y) }), time.Now())
	}
	all, _ := played(t, file)
	if info, _ := file.Stat(); !errors.Is(err, ErrFull) || info.Size() > limit || len(all.Image) != added-1 {
		t.Errorf("%v after %d pictures, with %d frames in %d bytes", err, added, len(all.Image), info.Size())
	}
}
