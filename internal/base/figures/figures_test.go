package figures

import (
	"fmt"
	"testing"
	"time"
)

func TestSpread(t *testing.T) {
	for _, c := range []struct {
		values []int64
		want   Spread
	}{
		{nil, Spread{}},
		{[]int64{-5, 0, 5e9}, Spread{0, 1<<32 - 1, 1<<32 - 1}},
		{[]int64{7}, Spread{7, 7, 7}},
		{[]int64{4, 1}, Spread{2.5, 4, 5}},
		{[]int64{10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, Spread{5.5, 9, 55}},
		{[]int64{11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, Spread{6, 10, 66}},
		{[]int64{4e9, 4e9}, Spread{4e9, 4e9, 8e9}},
	} {
		var sample Sample
		for _, value := range c.values {
			sample.Add(value)
		}
		if got := sample.Spread(); got != c.want {
			t.Errorf("%v: got %v, want %v", c.values, got, c.want)
		}
	}
}

func TestSince(t *testing.T) {
	now := time.Date(2026, 10, 25, 12, 0, 0, 0, time.FixedZone("", 2*3600))
	for text, want := range map[string]string{
		"90m": "2026-10-25T08:30", "1h30m": "2026-10-25T08:30", "7d": "2026-10-18T10:00", " 7 Days ": "2026-10-18T10:00", "1.5d": "2026-10-23T22:00", "2w": "2026-10-11T10:00",
		"2026-10-01": "2026-09-30T22:00", "2026-10-01 09:00": "2026-10-01T07:00", "2026-10-01T09:00:00.250Z": "2026-10-01T09:00", "999999999d": "1826-12-13T10:00",
		"7": "", "-7d": "", "0s": "", "d": "", "01/02/2026": "", "3 months": "", "yesterday": "", "NaN d": "", "2026-13-01": "",
	} {
		at, err := Since(text, now)
		if got := at.UTC().Format("2006-01-02T15:04"); (err != nil) != (want == "") || (err == nil && got != want) {
			t.Errorf("%q: got %s (%v), want %q", text, got, err, want)
		}
	}
}

func TestSeriesFollowsTheZone(t *testing.T) {
	india, timeline := time.FixedZone("", 5*3600+1800), Timeline[string]{}
	series := func(at string) string {
		moment, _ := time.Parse(time.DateTime, at)
		*timeline.At(moment) += "x"
		return fmt.Sprint(timeline.Series(india, func(period *string, start time.Time, more string) {
			if *period == "" {
				*period = start.Format("02T15:04")
			}
			*period += more
		}))
	}
	series("2026-10-01 18:29:00")
	series("2026-10-01 18:31:00")
	if got := series("2026-10-01 19:29:00"); got != "{hour [01T23:00x 02T00:00xx]}" {
		t.Error(got)
	}
	if got := series("2026-10-09 00:00:00"); got != "{day [01T00:00x 02T00:00xx 09T00:00x]}" {
		t.Error(got)
	}
}

func TestWording(t *testing.T) {
	got := fmt.Sprintln(Count(999), Count(1234567.5), Percent(0.9999), Percent(0.29), Percent(1), Millis(12.5), Millis(1500.0), Bytes(8000.0), Name("a\x1b[2J"))
	if want := "999 1,234,568 99.9% 29% 100% 13 ms 1.5 s 8.0 kB (unreadable)\n"; got != want {
		t.Errorf("got %s", got)
	}
}
