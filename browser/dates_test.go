package browser

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

func TestSameMoment(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"2031-03-09", "Mar 9, 2031"}: true, {"3/9/2031", "03/09/2031"}: true, {"2031-03-09", "09.03.31"}: true,
		{"14:30", "2:30 PM"}: true, {"12:05 am", "00:05:00"}: true, {"2031-03-09", "2031-03-09 00:00"}: true,
		{"03/04/2031", "04/03/2031"}: false, {"2031-03-09", "2031-09-03"}: false, {"2031-03-09", "Mar 10, 2031"}: false,
		{"14:30", "2:30 AM"}: false, {"14:30", "14:03"}: false, {"1.5", "1.05"}: false, {"1,000,005", "1,0,5"}: false,
		{"2031-03-09", "1931-03-09"}: false, {"2031-03-09", "0031-03-09"}: false, {"room 1 2 3", "hall 1 2 3"}: false,
	} {
		if sameMoment(pair[0], pair[1]) != same {
			t.Errorf("%q: want %t", pair, same)
		}
	}
}

func TestSplitAmong(t *testing.T) {
	for _, c := range []struct{ units, text, want string }{
		{"month day year", "2031-03-09", "03 09 2031"},
		{"day month year", "March 9, 2031", "09 03 2031"},
		{"day month year", "03/04/2031", "03 04 2031"},
		{"month *day year", "5", "- 05 -"},
		{"month *day year", "3/5/2031", "03 05 2031"},
		{"hour minute period", "14:30", "02 30 PM"},
		{"hour minute period", "12:05 am", "12 05 AM"},
		{"hour minute", "2:30 PM", "14 30"},
		{"month day year hour minute period", "2031-03-09T09:15", "03 09 2031 09 15 AM"},
		{"month day year hour minute", "2031-03-09", "03 09 2031 - -"},
		{"month day year month day year", "3/9/2031 - 3/12/2031", "03 09 2031 03 12 2031"},
		{"month day year month day year", "2031-03-09 to 2031-03-12", "03 09 2031 03 12 2031"},
		{"month year", "Mar 2031", "03 2031"},
		{"month day year", "14:30", "refused"},
		{"month day year", "2031-13-45", "refused"},
		{"month day year", "soon", "refused"},
	} {
		var segments []chrome.Segment
		for unit := range strings.FieldsSeq(c.units) {
			segments = append(segments, chrome.Segment{Unit: strings.TrimPrefix(unit, "*"), AimedAt: unit[0] == '*'})
		}
		texts, ok := splitAmong(c.text, segments)
		got := []string{"refused"}
		if ok {
			got = nil
		}
		for _, text := range texts {
			if text == nil {
				text = new("-")
			}
			got = append(got, *text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q into %s: %q", c.text, c.units, got)
		}
	}
}
