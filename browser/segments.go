package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

var clockIn = regexp.MustCompile(`(?i)(?:^|[T\s,]+)(\d\d?):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\.?)?\s*$`)

// splitAmong gives each segment its part of a text, or nil to leave it as it is. It fails if the text does not fit them.
func splitAmong(text string, segments []chrome.Segment) (texts []*string, ok bool) {
	texts = make([]*string, len(segments))
	parts := momentPart.FindAllString(text, -1)
	if i := slices.IndexFunc(segments, func(s chrome.Segment) bool { return s.AimedAt }); i >= 0 && len(parts) <= 1 {
		texts[i] = new(forSegment(strings.Join(parts, ""), segments[i]))
		return texts, true
	}
	if ends, half := rangeMark.Split(text, 2), len(segments)/2; len(ends) == 2 && half > 0 && segments[0].Unit == segments[half].Unit {
		first, fitsFirst := splitAmong(ends[0], segments[:half])
		second, fitsSecond := splitAmong(ends[1], segments[half:])
		return append(first, second...), fitsFirst && fitsSecond
	}
	count := func(unit string) (n int) {
		for _, segment := range segments {
			n += oneIf(segment.Unit == unit)
		}
		return n
	}
	byUnit, understood := unitsIn(text, count("period") > 0)
	for unit := range byUnit {
		understood = understood && count(unit) == 1
	}
	for i, segment := range segments {
		switch part, given := byUnit[segment.Unit]; {
		case len(parts) == 0:
			texts[i] = new("")
		case understood && given:
			texts[i] = new(forSegment(part, segment))
		case understood:
		// Any other text is in the field's own order. A year elsewhere shows that it is not.
		case len(parts) == len(segments) && (len(parts[i]) != 4 || segment.Unit == "year" || segment.Unit == "" || monthNamed(parts[i]) != 0):
			texts[i] = new(forSegment(parts[i], segment))
		default:
			return nil, false
		}
	}
	return texts, true
}

// unitsIn reads a date that has one meaning, a time, or both. complete is false if that is not all of the text.
func unitsIn(text string, twelveHourClock bool) (byUnit map[string]string, complete bool) {
	byUnit = map[string]string{}
	if clock := clockIn.FindStringSubmatch(text); clock != nil {
		hour, _ := strconv.Atoi(clock[1])
		if clock[4] != "" && hour <= 12 {
			hour = hour%12 + 12*oneIf(strings.EqualFold(clock[4], "p"))
		}
		if twelveHourClock && hour < 24 {
			hour, byUnit["period"] = (hour+11)%12+1, []string{"AM", "PM"}[hour/12]
		}
		if byUnit["hour"], byUnit["minute"] = strconv.Itoa(hour), clock[2]; clock[3] != "" {
			byUnit["second"] = clock[3]
		}
		text = strings.TrimSuffix(text, clock[0])
	}
	dates := datesIn(text)
	if len(dates) == 1 {
		byUnit["year"], byUnit["month"], byUnit["day"] = dates[0].Format("2006"), dates[0].Format("1"), dates[0].Format("2")
	}
	return byUnit, len(dates) == 1 || strings.TrimSpace(text) == ""
}

// forSegment writes a part in full, so that it cannot be taken for the start of a longer one.
func forSegment(part string, segment chrome.Segment) string {
	if month := monthNamed(part); month != 0 && segment.Unit == "month" {
		part = strconv.Itoa(month)
	}
	if len(part) == 1 && strings.Contains(digits, part) && segment.Unit != "" {
		return "0" + part
	}
	return part
}

// differing lists the segments that do not hold their texts.
func differing(segments []chrome.Segment, texts []*string) (indexes []int) {
	for i, segment := range segments {
		if texts[i] != nil && !segmentHolds(segment, *texts[i]) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func segmentHolds(segment chrome.Segment, text string) bool {
	want, notNumber := strconv.Atoi(text)
	shown, notShown := strconv.Atoi(segment.Text)
	switch {
	case text == "":
		return segment.Unit == "period" || (notShown != nil && monthNamed(segment.Text) == 0)
	case notNumber != nil:
		return strings.HasPrefix(fold.Letters(segment.Text), fold.Letters(text))
	case notShown == nil:
		return shown == want
	}
	return segment.Number == strconv.Itoa(want)
}

func describeSegments(segments []chrome.Segment) string {
	var units []string
	for _, segment := range segments {
		units = append(units, cmp.Or(segment.Unit, "?"))
	}
	return strings.Join(units, ", ")
}

func joinSegments(segments []chrome.Segment) string {
	var texts []string
	for _, segment := range segments {
		texts = append(texts, segment.Text)
	}
	return strings.Join(texts, " ")
}
