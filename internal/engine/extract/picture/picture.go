// Package picture labels a screenshot and fits it to what models accept.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// One picture past these limits makes every later request of a host fail.
const (
	MaxEdge  = 1568
	maxBytes = 700_000
)

// Label is a box to outline, and the text to put at its corner.
type Label struct {
	Box  image.Rectangle
	Text string
}

// Finish draws labels on a PNG, and turns it into a JPEG if it is too large.
func Finish(shot []byte, labels []Label) (data []byte, mediaType string, err error) {
	// The limit is held against the base64 form, which is a third larger.
	const limit = maxBytes * 3 / 4
	if len(labels) == 0 && len(shot) <= limit {
		return shot, "image/png", nil
	}
	canvas, err := labelled(shot, labels)
	if err != nil {
		return nil, "", err
	}
	var out bytes.Buffer
	if len(shot) <= limit {
		if err := png.Encode(&out, canvas); err != nil || out.Len() <= limit {
			return out.Bytes(), "image/png", err
		}
	}
	for quality := 80; ; quality = quality * 2 / 3 {
		out.Reset()
		if err := jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality}); err != nil || out.Len() <= limit || quality <= 1 {
			return out.Bytes(), "image/jpeg", err
		}
	}
}

// File draws labels on a PNG, and encodes it as a media type, whatever its size.
func File(shot []byte, labels []Label, mediaType string) ([]byte, error) {
	canvas, err := labelled(shot, labels)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if mediaType == "image/jpeg" {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 90})
	} else {
		err = png.Encode(&out, canvas)
	}
	return out.Bytes(), err
}

func labelled(shot []byte, labels []Label) (*image.RGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Bounds(), decoded, image.Point{}, draw.Src)
	for _, label := range labels {
		label.draw(canvas)
	}
	return canvas, nil
}

func (l Label) draw(canvas *image.RGBA) {
	ink, box, face := image.NewUniform(color.RGBA{R: 0xd0, B: 0x50, A: 0xff}), l.Box, basicfont.Face7x13
	if !box.Overlaps(canvas.Bounds()) {
		return
	}
	corner := image.Pt(max(0, box.Min.X), max(0, box.Min.Y-face.Height))
	tag := image.Rectangle{corner, corner.Add(image.Pt(len(l.Text)*face.Advance+2, face.Height))}
	for _, part := range []image.Rectangle{tag,
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y)} {
		draw.Draw(canvas, part, ink, image.Point{}, draw.Src)
	}
	(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(corner.X+1, corner.Y+face.Ascent)}).DrawString(l.Text)
}
