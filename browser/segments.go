package browser

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/chrome"
)

var clockIn = regexp.MustCompile(`(?i)(?:^|[T\s,]+)(\d\d?):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\.?)?\s*$`)

// splitAmong gives each segment its part of a text, or nil to leave it as it is. It fails if the text does not fit them.
func splitAmong(text string, segments []chrome.Segment) (texts []*string, ok bool) {
	texts = make([]*string, len(segments))
	parts := momentPart.FindAllString(text, -1)
	aimedAt := slices.IndexFunc(segments, func(s chrome.Segment) bool { return s.AimedAt })
	byUnit, complete := unitsIn(text, slices.ContainsFunc(segments, func(s chrome.Segment) bool { return s.Unit == "period" }))
	for unit := range byUnit {
		complete = complete && slices.ContainsFunc(segments, func(s chrome.Segment) bool { return s.Unit == unit })
	}
	for i, segment := range segments {
		switch {
		case len(parts) <= 1 && aimedAt >= 0:
			if i == aimedAt {
				texts[i] = new(forSegment(strings.Join(parts, ""), segment))
			}
		case strings.TrimSpace(text) == "":
			texts[i] = new("")
		case complete && !hasTwo(segments, segment.Unit):
			if part, given := byUnit[segment.Unit]; given {
				texts[i] = new(forSegment(part, segment))
			}
		case len(parts) == len(segments):
			texts[i] = new(forSegment(parts[i], segment))
		default:
			return nil, false
		}
	}
	return texts, true
}

// hasTwo tells whether a unit comes twice, as in a range.
func hasTwo(segments []chrome.Segment, unit string) bool {
	first := slices.IndexFunc(segments, func(s chrome.Segment) bool { return s.Unit == unit })
	return slices.ContainsFunc(segments[first+1:], func(s chrome.Segment) bool { return s.Unit == unit })
}

// unitsIn reads a date that has one meaning, a time, or both. complete is false if that is not all of the text.
func unitsIn(text string, twelveHourClock bool) (byUnit map[string]string, complete bool) {
	byUnit = map[string]string{}
	if clock := clockIn.FindStringSubmatch(text); clock != nil {
		hour, _ := strconv.Atoi(clock[1])
		if clock[4] != "" && hour <= 12 {
			hour = hour%12 + 12*flag(strings.EqualFold(clock[4], "p"))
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
		return strings.HasPrefix(alphanumerics(segment.Text), alphanumerics(text))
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
