package figures

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Since reads the start of a period: an age such as 7d, or a date or time, which is
// in the zone of now unless it names one. No text means the zero time.
func Since(text string, now time.Time) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15:04Z07:00"} {
		if at, err := time.ParseInLocation(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1)), now.Location()); err == nil {
			return at, nil
		}
	}
	if age, ok := parseAge(strings.ToLower(text)); ok {
		return now.Add(-age), nil
	}
	return time.Time{}, fmt.Errorf("%.40q is neither an age nor a date; give one such as 90m, 24h, 7d, 2w, 2026-10-25 or 2026-10-25T09:00", text)
}

func parseAge(text string) (time.Duration, bool) {
	if age, err := time.ParseDuration(text); err == nil {
		return age, age > 0
	}
	const day = 24 * time.Hour
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := map[string]time.Duration{"min": time.Minute, "minute": time.Minute, "h": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day}[strings.TrimSuffix(text[len(digits):], "s")]
	count, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	// Two centuries reach back far enough, and still fit a Duration.
	age := min(count*float64(unit), float64(200*365*day))
	return time.Duration(age), err == nil && age > 0
}

// quarter is the seconds of which every zone's offset is a multiple.
const quarter = 15 * 60

// Timeline gathers sums by the quarter hour, until it is known whether hours or days will show them best.
type Timeline[Sums any] map[int64]*Sums

// At returns the sums for a moment.
func (t Timeline[Sums]) At(moment time.Time) *Sums {
	key := moment.Unix() / quarter
	sums := t[key]
	if sums == nil {
		sums = new(Sums)
		t[key] = sums
	}
	return sums
}

// Series is sums over time. Periods in which nothing happened are left out.
type Series[Period any] struct {
	// Unit is "hour" for up to three days, and "day" for more.
	Unit    string   `json:"unit"`
	Periods []Period `json:"periods"`
}

// Series joins the quarters into the hours or days of a zone. join adds a quarter's sums to those of the period that begins at start.
func (t Timeline[Sums]) Series(zone *time.Location, join func(period *Sums, start time.Time, more Sums)) Series[Sums] {
	keys := slices.Sorted(maps.Keys(t))
	series := Series[Sums]{Unit: "hour", Periods: []Sums{}}
	if len(keys) > 0 && keys[len(keys)-1]-keys[0] > 72*4 {
		series.Unit = "day"
	}
	var last time.Time
	for i, key := range keys {
		at := time.Unix(key*quarter, 0).In(zone)
		start := at.Add(-time.Duration(at.Minute()) * time.Minute)
		if series.Unit == "day" {
			start = time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, zone)
		}
		if i == 0 || !start.Equal(last) {
			series.Periods, last = append(series.Periods, *new(Sums)), start
		}
		join(&series.Periods[len(series.Periods)-1], start, *t[key])
	}
	return series
}

// Plausible tells whether a time that was read from a file is one at which a browser could have run.
func Plausible(at time.Time) bool { return at.Year() >= 2000 && at.Year() < 2100 }
