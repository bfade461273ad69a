package urlid

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for want, segments := range map[Kind]string{
		Word:     "issues a-long-title-without-a-number deadbeef -",
		Possible: "v2 2fa oauth2 a8Xq",
		Code:     "42.html 42-a-title PROJ-7 2027-03-09 3f2a9bc abcdef1 a123 a-long-title-of-v2 ٤٢ 123e4567-e89b-12d3-a456-426614174000",
		Number:   "7 007 1234567",
	} {
		for segment := range strings.FieldsSeq(segments) {
			if got := Of(segment); got != want {
				t.Errorf("%s: %d, want %d", segment, got, want)
			}
		}
	}
}

func TestLong(t *testing.T) {
	for segment, want := range map[string]bool{"12345": false, "123456": true, "order-123456.pdf": true, "3f2a9bc": false, "3f2a9bc3f2a9": true, "x123456": false} {
		if Long(segment) != want {
			t.Errorf("%s: want %t", segment, want)
		}
	}
}
