// Package checks takes from a recorded step what a replay of it must show, and
// judges a replay by that. A check has to hold on another day and with other
// values, so it keeps no number, date or id. It does no I/O.
package checks

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/urlid"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// fewPhrases is the most that an answer has, as against a page of content.
const fewPhrases = 5

// Derive returns the check of a step that succeeded after some earlier ones. values are those of the flow's vars.
func Derive(earlier []flowfile.Step, step flowfile.Step, attempt browser.Attempt, values map[string]string) (check flowfile.Check) {
	effect := attempt.Receipt.Effect
	// The other kinds read their result back themselves, or have none.
	sends := attempt.Step.Submit || step.Kind().Triggers
	shows := effect != receipts.None && (sends || effect == receipts.Navigated)
	// Whatever the page makes of a write, its site must take it.
	if !shows && !attempt.Wrote {
		return check
	}
	if check.NoError = attempt.Status < 400 && !attempt.Dropped; check.NoError {
		for _, text := range errorsOf(attempt, values) {
			if summary := errorSummary(text, values); !slices.Contains(check.Despite, summary) {
				check.Despite = append(check.Despite, summary)
			}
		}
	}
	if !shows {
		return check
	}
	check.Changed = sends
	if effect == receipts.Navigated && step.Vars("url") == nil {
		check.URL = pattern(attempt.EndURL, values, step.Vars("name", "near", "css", "values") != nil)
		if route(attempt.Step.URL) == route(attempt.EndURL) && !strings.Contains(route(attempt.EndURL), "•") {
			check.URL = flowfile.Literal(route(attempt.EndURL))
		} else if !Matches(check.URL, attempt, attempt.EndURL) {
			check.URL = ""
		}
	}
	// A text that the caller expected says it better.
	if step.Arg("expect") == "" {
		check.Text = successText(Appeared(attempt), values)
	}
	return withChange(check, append(slices.Clip(earlier), step), attempt, values)
}

// route is the part of an address that names a page: its path, and a fragment that is one.
func route(address string) string {
	_, rest, isWeb := strings.Cut(address, "://")
	if !isWeb {
		return ""
	}
	rest, fragment, _ := strings.Cut(rest, "#")
	rest, _, _ = strings.Cut(rest, "?")
	_, path, _ := strings.Cut(rest, "/")
	if fragment, _, _ = strings.Cut(strings.TrimPrefix(fragment, "!"), "?"); strings.HasPrefix(fragment, "/") {
		path = strings.TrimSuffix(path, "/") + "/#" + fragment
	}
	return "/" + strings.Trim(path, "/")
}

func unescaped(segment string) string {
	if plain, err := url.PathUnescape(segment); err == nil {
		return plain
	}
	return segment
}

// pattern is a route with a wildcard for each segment that another run may change. chosen means that a var chose where it leads.
func pattern(address string, values map[string]string, chosen bool) string {
	segments := strings.Split(route(address), "/")
	for i, segment := range segments {
		plain, last := unescaped(segment), i == len(segments)-1
		folded := fold.Letters(plain)
		fromVar := slices.ContainsFunc(slices.Collect(maps.Values(values)), func(value string) bool {
			value = fold.Letters(value)
			return value != "" && (value == folded || (len(value) > 2 && strings.Contains(folded, value)) || (len(folded) > 7 && strings.HasPrefix(value, folded)))
		})
		switch {
		case segment == "" || segment == "#":
		case fromVar || (last && chosen):
			segments[i] = "*"
		case urlid.Of(plain) == urlid.Number:
			segments[i] = ":id"
		case strings.ContainsFunc(plain, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("-_.", r) }), strings.Count(plain, "-") > 1:
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// successText picks, from what appeared, the words that best show that the step worked.
func successText(appeared []browser.Phrase, values map[string]string) (best string) {
	// A page writes numbers and dates in its own way.
	vars := flowfile.Templater{Values: maps.Clone(values), AnyCase: true}
	maps.DeleteFunc(vars.Values, func(_, value string) bool { return !strings.ContainsFunc(value, unicode.IsLetter) })
	top := 0
	for _, phrase := range appeared {
		if phrase.Kind == "error" || phrase.Kind == "control" || isProgressText(phrase.Text) {
			continue
		}
		for _, run := range stableClauses(words(vars.Text(phrase.Text))) {
			if text, rank := rate(run, phrase.Kind, len(appeared), len(values) > 0); rank > top {
				best, top = text, rank
			}
		}
	}
	return best
}

// rate ranks a run of words as evidence, and trims it to the part that is.
func rate(run []string, kind string, among int, varied bool) (text string, rank int) {
	first, good := slices.IndexFunc(run, isVar), slices.IndexFunc(run, func(word string) bool { return isAmong(successWords, word) })
	answer := kind == "message" || (kind != "item" && among <= fewPhrases)
	switch {
	case good >= 0 && (answer || kind == "heading"):
		// The words around may depend on the values, unless they lead to one.
		from, to := good, good
		if first >= 0 && max(first-good, good-first) <= 4 {
			from, to = min(first, good), max(first, good)
		} else if !varied {
			from, to = max(0, good-3), good+3
		} else if good > 0 && isAmong("not", run[good-1]) {
			from--
		}
		run, rank = run[from:min(to+1, len(run))], 5
	case first >= 0 && answer:
		run, rank = run[max(0, first-2):first+1], 4
	case first >= 0:
		run, rank = run[first:first+1], 2
		if kind == "heading" {
			rank++
		}
	case answer && (!varied || len(run) > 1 || strings.ContainsAny(run[0], "!.。！")):
		run, rank = run[:min(len(run), 6)], 1
	}
	text = strings.TrimRightFunc(strings.Join(run, " "), func(r rune) bool { return r != '}' && (unicode.IsPunct(r) || r == ' ') })
	if utf8.RuneCountInString(fold.Letters(text)) < 2 && first < 0 {
		return "", 0
	}
	return text, rank
}

// words splits a template at its spaces, but not at those in a var's name.
func words(template string) (list []string) {
	for _, word := range strings.Fields(template) {
		if n := len(list) - 1; n >= 0 && isVar(list[n]) && strings.LastIndex(list[n], "${") > strings.LastIndex(list[n], "}") {
			list[n] += " " + word
		} else {
			list = append(list, word)
		}
	}
	return list
}

func isVar(word string) bool { return flowfile.Fill(word, nil) != strings.ReplaceAll(word, "$$", "$") }

// stableClauses returns the clauses of a line, cut at each word that another run may change.
func stableClauses(words []string) (runs [][]string) {
	var run []string
	afterNumber := false
	for _, word := range words {
		literal := flowfile.Fill(word, nil)
		number := strings.ContainsFunc(literal, unicode.IsDigit)
		// The word after a number is its unit, which is plural or not.
		unit := afterNumber && !isVar(word) && !isAmong(successWords, word)
		changing := number || unit || strings.ContainsAny(literal, "@/•…") || isAmong(timeWords, literal) || looksLikeCode(literal)
		if afterNumber = number; !changing {
			run = append(run, word)
		}
		if last, _ := utf8.DecodeLastRuneInString(word); len(run) > 0 && (changing || strings.ContainsRune(":,.;!|–—。、：", last)) {
			runs, run = append(runs, run), nil
		}
	}
	if len(run) > 0 {
		runs = append(runs, run)
	}
	return runs
}

// looksLikeCode tells a code of letters alone, such as a booking's, from a word.
func looksLikeCode(word string) bool {
	capitals := 0
	for _, r := range word {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals > 2 && !isAmong(successWords, word)
}

// isProgressText tells the words that show only while a page works.
func isProgressText(text string) bool {
	text = strings.ToLower(text)
	return strings.HasSuffix(text, "…") || strings.HasSuffix(text, "...") || strings.Contains(text, "loading") || strings.Contains(text, "please wait")
}

func isAmong(list, word string) bool {
	return !isVar(word) && slices.Contains(strings.Fields(list), fold.Letters(word))
}

const (
	successWords = "accepted added approved booked cancelled changed complete completed confirmed created deleted done placed posted published received " +
		"registered removed saved sent submitted subscribed success successful successfully thank thanks updated uploaded welcome"
	timeWords = "january february march april may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec " +
		"monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun today yesterday tomorrow now ago am pm utc " +
		"morning afternoon evening second seconds minute minutes hour hours"
)

// Caption picks from the lines of a dialog some words by which to know it on another day, as a template, or returns "".
func Caption(phrases, elsewhere []browser.Phrase) string {
	for _, headings := range []bool{true, false} {
		for _, p := range phrases {
			if p.Kind == "control" || (p.Kind == "heading") != headings {
				continue
			}
			for _, run := range stableClauses(words(flowfile.Literal(p.Text))) {
				if text := strings.TrimRightFunc(strings.Join(run[:min(len(run), 8)], " "), isPunctuation); len(fold.Letters(text)) >= 6 && !Shows(elsewhere, text) {
					return text
				}
			}
		}
	}
	return ""
}

// TellsOfSuccess tells whether a text has a word such as "saved".
func TellsOfSuccess(template string) bool {
	return slices.ContainsFunc(words(template), func(word string) bool { return isAmong(successWords, word) })
}
