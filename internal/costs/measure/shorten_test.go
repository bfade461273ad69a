package measure

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

func TestLongStringsAreCutAndStayJSON(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("\\\"ua]\n\x01")), 1, 20, -1)
		short, long := text.Draw(t, "short"), strings.Repeat(text.Draw(t, "long"), maxString+1)
		line, _ := json.Marshal([]string{long, short})
		wanted, _ := json.Marshal([]string{long[:maxString], short})
		const torn = "[\"torn\\\n"
		got, err := io.ReadAll(&shortener{source: iotest.HalfReader(strings.NewReader(torn + string(line)))})
		if err != nil || string(got) != torn+string(wanted) {
			t.Fatalf("got %s (%v), want %s", got, err, wanted)
		}
	})
}
