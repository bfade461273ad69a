package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// ErrorShown says what error, other than those in despite, a step has brought onto the page, or returns "".
func ErrorShown(attempt browser.Attempt, values map[string]string, despite ...string) string {
	if attempt.Status >= 400 {
		return fmt.Sprintf("it led to HTTP %d", attempt.Status)
	} else if attempt.Dropped {
		return "the connection broke before its site had answered a write"
	}
	for _, text := range errorsOf(attempt, values) {
		if !slices.ContainsFunc(despite, func(known string) bool {
			return strings.EqualFold(errorSummary(known, values), errorSummary(text, values))
		}) {
			return "the page shows an error: " + quote(text)
		}
	}
	return ""
}

// errorSummary is the first words of a text, without the numbers and values that another run may change.
func errorSummary(text string, values map[string]string) string {
	text = flowfile.Fill(flowfile.Templater{Values: values, AnyCase: true}.Text(text), nil)
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(words[:min(len(words), 12)], " ")
}

// errorsOf returns the errors that a step brought. If a write loaded the page again, the few lines that differ are searched too.
func errorsOf(attempt browser.Attempt, values map[string]string) []string {
	texts := errorsAmong(attempt.Appeared, values)
	if c, known := changeOf(attempt); known && attempt.Wrote && attempt.Receipt != nil && attempt.Receipt.Effect == receipts.Navigated && len(c.gained) <= fewPhrases {
		texts = append(texts, errorsAmong(c.gained, values)...)
	}
	return texts
}

// errorsAmong returns the phrases that are marked as errors, or that answer in the words of one.
func errorsAmong(appeared []browser.Phrase, values map[string]string) (texts []string) {
	// Error words in a var's value do not count.
	vars := flowfile.Templater{Values: values, AnyCase: true}
	for _, phrase := range appeared {
		answer := phrase.Kind == "message" || (len(appeared) <= 3*fewPhrases && len(phrase.Text) <= 160 && (phrase.Kind == "text" || phrase.Kind == "heading"))
		quoted := slices.ContainsFunc(slices.Collect(maps.Values(values)), func(value string) bool { return strings.Contains(fold.Letters(value), fold.Letters(phrase.Text)) })
		if !quoted && (phrase.Kind == "error" || (answer && hasErrorWords(flowfile.Fill(vars.Text(phrase.Text), nil)))) {
			texts = append(texts, phrase.Text)
		}
	}
	return texts
}

func hasErrorWords(text string) bool {
	text = " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	for phrase := range strings.SplitSeq(errorWords, ",") {
		if strings.Contains(text, " "+phrase+" ") && !strings.Contains(text, " 0 "+phrase) && !strings.Contains(text, " no "+phrase) {
			return true
		}
	}
	return false
}

const errorWords = "error,failed,failure,invalid,incorrect,denied,forbidden,rejected,declined,refused,unauthorized,unable to,could not,couldn t,cannot,can t," +
	"went wrong,wrong password,try again,is required,must be,already,is taken,too long,too short,too many," +
	"not allowed,not valid,not saved,not sent,not added,not created,not updated,not deleted,not accepted,fehler,erreur,errore,erro"
