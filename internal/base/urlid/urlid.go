// Package urlid tells which segments of a URL's path name one record among many.
package urlid

import (
	"regexp"
	"strings"
	"unicode"
)

// Kind is what a segment looks like. Each is more surely an id than the one before.
type Kind int

// Stored flows and intents hold patterns that were made with these kinds, so no segment may change its kind.
const (
	// Word has no digit.
	Word Kind = iota
	// Possible has a digit, but may well be a word: v2, 2fa, oauth2.
	Possible
	// Code is an id with more than digits: 42.html, 42-a-title, PROJ-42, a date, a UUID, a hash.
	Code
	// Number is only digits.
	Number
)

var (
	numberAsWord = regexp.MustCompile(`(^|[-_.])\p{Nd}+($|[-_.])`)
	longEnding   = regexp.MustCompile(`(?i)(^|[^0-9a-z])([0-9]{6,}|[0-9a-f]{12,})(\.[a-z]+)?$`)
)

// Of returns the kind of an unescaped segment.
func Of(segment string) Kind {
	digits := 0
	for _, r := range segment {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	switch {
	case digits == 0:
		return Word
	case digits == len(segment):
		return Number
	case digits >= 3, numberAsWord.MatchString(segment), len(segment) >= 16, len(segment) >= 7 && strings.Trim(segment, "0123456789abcdef") == "":
		return Code
	}
	return Possible
}

// Long tells whether a segment ends in a number or a hash that is too long to be a row's place in a list.
func Long(segment string) bool { return longEnding.MatchString(segment) }
