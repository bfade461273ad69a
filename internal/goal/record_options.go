package goal

import (
	"strconv"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
)

// Options are the words that a judge was given, by question and then by key or level.
type Options map[string]map[string]string

// optionsOf takes from a request the words of the options that its kept answers name.
func (vs *values) optionsOf(request judge.Request, kept map[string]judge.Answer) Options {
	all := Options{}
	for _, q := range request.Questions {
		if _, asked := kept[q.ID]; !asked {
			continue
		} else if all[q.ID] == nil {
			all[q.ID] = map[string]string{}
		}
		keep := func(key string, words any) {
			_, named := kept[q.ID].Probabilities[key]
			if text, ok := words.(string); ok && (named || key == kept[q.ID].Choice || q.Type != judge.Choice) {
				all[q.ID][key] = text
			}
		}
		for _, option := range q.Options {
			keep(option.Name, option.Value)
		}
		for level, words := range q.Levels {
			keep(strconv.Itoa(level), words)
		}
	}
	return vs.fitToKeep(all)
}

var quotedWords = lazy.Regexp(`"(?:[^"\\]|\\.)+"`)

// fitToKeep returns a copy without what is concealed by now, and with ${NAME} for an input's value, which a judge may see but no record holds.
func (vs *values) fitToKeep(options Options) Options {
	if options == nil {
		return nil
	}
	fit := Options{}
	for id, byKey := range options {
		fit[id] = map[string]string{}
		for key, words := range byKey {
			fit[id][key] = vs.scrub(quotedWords().ReplaceAllStringFunc(words, vs.inputNamed))
		}
	}
	return fit
}

// inputNamed knows a value also when it has been cut short, or a field has changed its case or spacing.
func (vs *values) inputNamed(quoted string) string {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		text = quoted
	}
	letters, cut := fold.Letters(text), strings.HasSuffix(text, "…")
	for _, v := range vs.list {
		rest, begins := strings.CutPrefix(fold.Letters(v.text), letters)
		if v.source == fromInput && (text == v.text || (letters != "" && begins && (rest == "" || cut))) {
			return "${" + v.name + "}"
		}
	}
	return quoted
}
