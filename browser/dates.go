package browser

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// dateLayouts are the ways of writing a date that can be read in one way only.
var dateLayouts = []string{"2006-1-2", "2006/1/2", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006", "2.1.2006"}

var rangeMark = regexp.MustCompile(`\s+(?:to|-)\s+|\s*[–~]\s*`)

// datesIn reads a date, or the two ends of a range. It returns nil for any other text.
func datesIn(text string) (dates []time.Time) {
	for _, part := range rangeMark.Split(text, 2) {
		part = fold.Spaces(strings.ReplaceAll(part, ",", " "))
		var readings []time.Time
		// With slashes the day and the month can be told apart only if one reading fails.
		for _, layout := range append(dateLayouts, "1/2/2006", "2/1/2006") {
			if date, err := time.Parse(layout, part); err == nil && !slices.Contains(readings, date) {
				readings = append(readings, date)
			}
		}
		if len(readings) != 1 {
			return nil
		}
		dates = append(dates, readings[0])
	}
	return dates
}

var (
	datePattern   = regexp.MustCompile(`(?i)\b(?:dd|mm|yyyy)([-/. ]+)(?:dd|mm)[-/. ]+(?:dd|yyyy|yy)\b`)
	patternLayout = strings.NewReplacer("yyyy", "2006", "yy", "06", "mm", "01", "dd", "02")
)

// inPattern writes dates as a placeholder such as "mm/dd/yyyy" shows, or returns "" if it has no pattern for each.
func inPattern(dates []time.Time, placeholder string) string {
	places := datePattern.FindAllStringIndex(placeholder, -1)
	if len(places) != len(dates) {
		return ""
	}
	var text strings.Builder
	for i, place := range places {
		if i > 0 {
			text.WriteString(placeholder[places[i-1][1]:place[0]])
		}
		text.WriteString(dates[i].Format(patternLayout.Replace(strings.ToLower(placeholder[place[0]:place[1]]))))
	}
	return text.String()
}

var momentPart = regexp.MustCompile(`\d+|\pL+`)

// monthNamed returns the number of the month that an English name or its start stands for, or zero.
func monthNamed(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(word)) {
			return int(month)
		}
	}
	return 0
}

var twelveHours = regexp.MustCompile(`(?i)(\d+)((?::\d\d)*)\s*([ap])\.?m\b`)

// numbersOfMoment lists the numbers in a date or a time: months by number, years by their last two digits, hours of 24.
func numbersOfMoment(text string) (numbers []int) {
	text = twelveHours.ReplaceAllStringFunc(norm.NFKC.String(text), func(clock string) string {
		parts := twelveHours.FindStringSubmatch(clock)
		hour, _ := strconv.Atoi(parts[1])
		return strconv.Itoa(hour%12+12*oneIf(strings.EqualFold(parts[3], "p"))) + parts[2]
	})
	for _, part := range momentPart.FindAllString(text, -1) {
		if n, err := strconv.Atoi(part); err == nil && len(part) == 4 {
			numbers = append(numbers, n%100)
		} else if err == nil {
			numbers = append(numbers, n)
		} else if month := monthNamed(part); month != 0 {
			numbers = append(numbers, month)
		}
	}
	return numbers
}

// sameMoment tells whether a date or a time is the one that was typed, written in another way.
func sameMoment(typed, shown string) bool {
	want, have := numbersOfMoment(typed), numbersOfMoment(shown)
	if len(want) < 3 && (len(want) != 2 || !strings.Contains(typed, ":")) {
		return false
	}
	// Neither other words nor another century may pass unseen.
	for _, part := range momentPart.FindAllString(typed+" "+shown, -1) {
		isYear, isWord := len(part) == 4 && unicode.IsDigit(rune(part[0])), !unicode.IsDigit(rune(part[0]))
		if (isYear && longYear.MatchString(typed) && !strings.Contains(typed, part)) || (isWord && monthNamed(part) == 0 && !momentWord.MatchString(part)) || (!isWord && len(part) == 3) {
			return false
		}
	}
	// Only a year in front or a month's name shows that the order is another. Else 04/03 is not 03/04.
	if reordered := datesIn(typed) != nil && (strings.ContainsFunc(typed+shown, unicode.IsLetter) || yearFirst.MatchString(typed) != yearFirst.MatchString(shown)); reordered && len(have) >= 3 {
		slices.Sort(want)
		slices.Sort(have[:3])
	}
	return len(have) >= len(want) && slices.Equal(want, have[:len(want)]) && !slices.ContainsFunc(have[len(want):], func(n int) bool { return n != 0 })
}

var (
	yearFirst  = regexp.MustCompile(`^\s*\d{4}`)
	longYear   = regexp.MustCompile(`\d{4}`)
	momentWord = regexp.MustCompile(`(?i)^([ap]m?|m|t|at|of|st|nd|rd|th|(mon|tue|wed|thu|fri|sat|sun)[a-z]*)$`)
)

// showsDay tells whether a text that may be in any language, and may lack the year, can be a date.
func showsDay(shown string, date time.Time) bool {
	numbers := numbersOfMoment(shown)
	hasYear := slices.ContainsFunc(momentPart.FindAllString(shown, -1), func(part string) bool { return len(part) == 4 && strings.Trim(part, digits) == "" })
	return slices.Contains(numbers, date.Day()) && (!hasYear || strings.Contains(shown, strconv.Itoa(date.Year()))) &&
		(slices.Contains(numbers, int(date.Month())) || (len(numbers) <= 2 && !slices.ContainsFunc(momentPart.FindAllString(shown, -1), func(word string) bool { return monthNamed(word) != 0 })))
}
