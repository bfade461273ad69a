package lines

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

func readAll(r io.Reader) (texts []string) {
	for line := range Read(context.Background(), r) {
		if line.TooLarge {
			line.Text = []byte("too large")
		}
		texts = append(texts, string(line.Text))
	}
	return texts
}

func TestLinesSurviveEveryWayOfSavingThem(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.StringMatching(`\{[a-z é日😀"\\]{0,20}\}`)).Draw(t, "lines")
		var text string
		for i, line := range want {
			if text += line; i < len(want)-1 || rapid.Bool().Draw(t, "ends") {
				text += rapid.SampledFrom([]string{"\n", "\r\n", " \n\n\t\r\n", "\n\ufeff"}).Draw(t, "break")
			}
		}
		encoding := rapid.IntRange(0, 3).Draw(t, "encoding")
		switch encoding {
		case 1:
			text = "\ufeff" + text
		case 2, 3:
			text, _ = unicode.UTF16(encoding == 2, unicode.UseBOM).NewEncoder().String(text)
		}
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got := readAll(r); !slices.Equal(got, want) {
				t.Fatalf("got %q from %q", got, text)
			}
		}
	})
}

func TestTheLimitOnALine(t *testing.T) {
	full := strings.Repeat("x", MaxBytes)
	got := readAll(strings.NewReader(full + "\r\n" + full + "y\nnext\n" + strings.Repeat(full, 3)))
	if !slices.Equal(got, []string{full, "too large", "next", "too large"}) {
		t.Errorf("got %.20q", got)
	}
	if line := <-Read(t.Context(), strings.NewReader(strings.Repeat(full, 5))); len(line.Text) > 2*MaxBytes {
		t.Errorf("%d bytes of a line were kept", len(line.Text))
	}
}

func TestArrivedIsNotWhenALineIsTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, input := time.Now(), Read(t.Context(), strings.NewReader("first\nsecond\nthird\n"))
		for line := range input {
			if !line.Arrived.Equal(start) {
				t.Errorf("%s arrived after %v", line.Text, line.Arrived.Sub(start))
			}
			time.Sleep(time.Hour)
		}
	})
}

func TestID(t *testing.T) {
	for text, want := range map[string]string{
		`{"id":"a b"}`: `"a b"`, `{"params":{"id":1},"id":-2.50}`: `-2.50`, `{"id":12345678901234567890,"params":{"te`: `12345678901234567890`,
		`{"id":null}`: "", `{"id":[1]}`: "", `{"id":true}`: "", `{"id":"cut`: "", `[{"id":1}]`: "", `{}`: "", ``: "", "{\"id\":\"\xff\"}": "",
	} {
		if got := string(ID([]byte(text))); got != want {
			t.Errorf("ID(%s) = %s, want %s", text, got, want)
		}
	}
}

func TestWriterKeepsLinesWhole(t *testing.T) {
	var out bytes.Buffer
	var writers sync.WaitGroup
	w := NewWriter(&out)
	for range 50 {
		writers.Go(func() {
			if err := w.Write("<a>\n"); err != nil {
				t.Error(err)
			}
		})
	}
	if writers.Wait(); out.String() != strings.Repeat(`"<a>\n"`+"\n", 50) {
		t.Errorf("got %q", &out)
	}
}
