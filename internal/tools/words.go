package tools

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode"
)

// word is one argument of a line, or with field the value of a field.
type word struct {
	field, text string
	quoted      bool
	// before is the space in front of it.
	before string
}

var (
	fieldStart = regexp.MustCompile(`^([a-z_]+)=`)
	refWord    = regexp.MustCompile(`^(@?e\d+|\[e\d+\])$`)
	// A quote closes a word only at its end, so 'Don't save' needs no escape.
	singleQuoted = regexp.MustCompile(`^'(.*?)'(?:\s|$)`)
	doubleQuoted = regexp.MustCompile(`^("(?:[^"\\]|\\.)*")(?:\s|$)`)
)

func (w word) isQuoted() bool { return w.quoted }
func (w word) isBare() bool   { return !w.quoted && w.field == "" }
func (w word) isRef() bool    { return w.isBare() && refWord.MatchString(w.text) }

func wordsOf(source string) (words []word, _ error) {
	for rest := strings.TrimRightFunc(source, unicode.IsSpace); rest != ""; {
		start := strings.TrimLeftFunc(rest, unicode.IsSpace)
		w := word{before: rest[:len(rest)-len(start)]}
		w.field, start = cutField(start)
		length, err := w.read(start)
		if err != nil {
			return nil, err
		}
		words, rest = append(words, w), start[length:]
	}
	return words, nil
}

// cutField takes off the field= that text may start with.
func cutField(text string) (field, rest string) {
	if match := fieldStart.FindStringSubmatch(text); match != nil {
		return match[1], text[len(match[0]):]
	}
	return "", text
}

// read takes the text that source starts with, and returns its length there.
func (w *word) read(source string) (length int, _ error) {
	if w.quoted = strings.IndexAny(source, `'"`) == 0; !w.quoted {
		if length = strings.IndexFunc(source, unicode.IsSpace); length < 0 {
			length = len(source)
		}
		w.text = source[:length]
		return length, nil
	}
	if match := singleQuoted.FindStringSubmatch(source); match != nil {
		w.text = match[1]
		return len(w.text) + 2, nil
	}
	match := doubleQuoted.FindStringSubmatch(source)
	if match == nil {
		return 0, errors.New(`a quote is not closed at the end of a word; in double quotes, write a line break as \n and a quote as \"`)
	}
	if json.Unmarshal([]byte(strings.ReplaceAll(match[1], "\t", `\t`)), &w.text) != nil {
		return 0, errors.New(`double quotes take only JSON's escapes; write a backslash as \\, or use single quotes`)
	}
	return len(match[1]), nil
}
