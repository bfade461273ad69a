package picture

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"testing"
)

func encoded(t *testing.T, picture image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func finished(t *testing.T, shot []byte, wantFormat string, labels ...Label) image.Image {
	t.Helper()
	data, mediaType, err := Finish(shot, labels)
	if err != nil {
		t.Fatal(err)
	}
	picture, format, err := image.Decode(bytes.NewReader(data))
	if size := base64.StdEncoding.EncodedLen(len(data)); err != nil || format != wantFormat || mediaType != "image/"+format || size > maxBytes {
		t.Fatalf("%d bytes of %s, as %s: %v", size, format, mediaType, err)
	}
	return picture
}

func TestLabels(t *testing.T) {
	white := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(white, white.Bounds(), image.White, image.Point{}, draw.Src)
	picture := finished(t, encoded(t, white), "png",
		Label{image.Rect(50, 40, 150, 80), "e1"}, Label{image.Rect(-20, -20, 30, 30), "e2"}, Label{image.Rect(170, 105, 190, 120), "e3"})
	for what, test := range map[string]struct {
		at    image.Point
		inked bool
	}{
		"the edge": {image.Pt(149, 60), true}, "the inside": {image.Pt(100, 60), false}, "the tag": {image.Pt(50, 30), true},
		"the tag of a box that starts outside": {image.Pt(0, 0), true}, "the tag of a box that lies outside": {image.Pt(170, 95), false},
	} {
		if inked := color.GrayModel.Convert(picture.At(test.at.X, test.at.Y)) != (color.Gray{Y: 255}); inked != test.inked {
			t.Errorf("%s: inked is %t", what, inked)
		}
	}
}

func TestASmallPictureIsLeftAlone(t *testing.T) {
	shot := encoded(t, image.NewGray(image.Rect(0, 0, 10, 10)))
	if data, mediaType, err := Finish(shot, nil); !bytes.Equal(data, shot) || mediaType != "image/png" || err != nil {
		t.Errorf("got %s, %v", mediaType, err)
	}
}

func TestNoiseIsMadeToFit(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, MaxEdge, 700))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if got := finished(t, encoded(t, noise), "jpeg").Bounds(); got != noise.Bounds() {
		t.Errorf("the size changed to %v", got)
	}
}

func TestLabellingWhatIsNoPNGFails(t *testing.T) {
	if _, _, err := Finish([]byte("text"), []Label{{}}); err == nil {
		t.Error("no error")
	}
}
