package flowfile

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// piece is literal text, or a var when it has a name.
type piece struct {
	text, name string
	// raw puts the value in as it is, whatever the place.
	raw bool
}

// split reads a template. Before a {, each $$ is a dollar sign, and a $ that is left over starts a var.
func split(template string) (pieces []piece, err error) {
	literal := ""
	for {
		before, after, found := strings.Cut(template, "${")
		if !found {
			return append(pieces, piece{text: literal + template}), nil
		}
		stem := strings.TrimRight(before, "$")
		dollars := len(before) - len(stem) + 1
		literal += stem + strings.Repeat("$", dollars/2)
		if dollars%2 == 0 {
			literal, template = literal+"{", after
			continue
		}
		inside, rest, closed := strings.Cut(after, "}")
		name, raw := strings.CutSuffix(strings.TrimSpace(inside), ":raw")
		if !closed || CheckVarName(name) != nil {
			return nil, errors.New("a var is written ${name}; for the two characters ${ themselves, write $${")
		}
		pieces = append(pieces, piece{text: literal}, piece{name: name, raw: raw})
		literal, template = "", rest
	}
}

// VarsIn lists the vars that some templates name.
func VarsIn(templates ...string) (names []string) {
	for _, template := range templates {
		pieces, _ := split(template)
		for _, p := range pieces {
			if p.name != "" && !slices.Contains(names, p.name) {
				names = append(names, p.name)
			}
		}
	}
	return names
}

var dollarsBeforeBrace = regexp.MustCompile(`(\$+)\{`)

// Literal is the template that stands for just this text.
func Literal(text string) string { return dollarsBeforeBrace.ReplaceAllString(text, "$1$1{") }

// Fill is a template with its vars' values put in as they are.
func Fill(template string, values map[string]string) string {
	text, _ := expand(template, values, inText)
	return text
}

// Reference is the template that stands for a var's value.
func Reference(name string) string { return "${" + name + "}" }

// CheckVarName refuses a name that could not stand between ${ and }.
func CheckVarName(name string) error {
	odd := strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_-. ", r)
	})
	if odd || fold.Letters(name) == "" || strings.TrimSpace(name) != name || utf8.RuneCountInString(name) > 60 {
		return fmt.Errorf("%.40q cannot name a var; use up to 60 letters, digits, _ and -", name)
	}
	return nil
}

// place fits a value to where it goes, given the literal text before it.
type place func(before, value string) (string, error)

func inText(_, value string) (string, error) { return value, nil }

// inCSS writes escapes that hold both in a quoted string and in a name.
func inCSS(_, value string) (string, error) {
	var out strings.Builder
	for _, r := range value {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\%x `, r)
		}
	}
	return out.String(), nil
}

type urlPart int

const (
	urlStart urlPart = iota
	urlHost
	urlPath
	urlQuery
)

// partAfter tells which part of a URL follows its beginning.
func partAfter(before string) urlPart {
	_, rest, hasScheme := strings.Cut(before, "://")
	switch {
	case strings.ContainsAny(before, "?#"):
		return urlQuery
	case hasScheme && !strings.Contains(rest, "/"):
		return urlHost
	case strings.Contains(before, "/"):
		return urlPath
	}
	return urlStart
}

func escapeForURL(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

func inURL(before, value string) (string, error) {
	switch part := partAfter(before); {
	case part == urlStart, part == urlHost && strings.HasPrefix(value, "/"):
		return value, nil
	case part == urlHost && strings.ContainsAny(value, `/\?#@ `):
		return "", errors.New("is part of a host name, which cannot hold / \\ ? # @ or a space")
	case part == urlHost:
		return value, nil
	case part == urlPath && (value == "." || value == ".."):
		return "", errors.New("is part of a path, where . and .. would lead elsewhere")
	}
	return escapeForURL(value), nil
}

func expand(template string, values map[string]string, fit place) (string, error) {
	pieces, err := split(template)
	var out strings.Builder
	before := ""
	for _, p := range pieces {
		value := values[p.name]
		if p.name == "" {
			value, before = p.text, before+p.text
		} else if !p.raw {
			if value, err = fit(before, value); err != nil {
				return "", fmt.Errorf("the value of %s %w", p.name, err)
			}
		}
		out.WriteString(value)
	}
	return out.String(), err
}
